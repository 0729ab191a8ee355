// # scans and reductions of a work-group
K {
    out[G] = work_group_scan_inclusive_add(G);
    out[G + 8] = work_group_scan_exclusive_max(G % 3 - 1) + 0 * work_group_reduce_min(G);
    out[G + 16] = work_group_broadcast(G, 2) + 10 * !!work_group_any(G == 5) + 100 * !!work_group_all(G < 4);
}
// @ options -cl-std=CL2.0
// @ gives 0 1 3 6 4 9 15 22 -2147483648 -1 0 1 -2147483648 0 1 1 102 102 102 102 16

// # true may be any number but zero
K { out[G] = work_group_any(G == 5); } // open unspecified
// @ options -cl-std=CL2.0
// @ allows 4 1 -1
// @ forbids 4 0
// @ forbids 0 1

// # a reduction that some skip
K {
    if (L != 2)
        out[G] = work_group_reduce_add(G); // problem barrier-divergence: only 3 out of 4
}
// @ options -cl-std=CL2.0

// # a reduction is no barrier
K {
    local int tile[4];
    tile[L] = G;
    int sum = work_group_reduce_add(1);
    out[G] = tile[3 - L] + sum; // problem data-race
}
// @ options -cl-std=CL2.0

// # a broadcast from different work-items
K { out[G] = work_group_broadcast(G, L); } // problem bad-argument: another argument 2
// @ options -cl-std=CL2.0

// # a broadcast from outside
K { out[G] = work_group_broadcast(G, 4); } // problem bad-argument: takes no part
// @ options -cl-std=CL2.0

// # a sum of floats in any order
K { out[G] = as_int(work_group_reduce_add(L == 0 ? 16777216.0f : 1.0f)); } // open rounding
// @ options -cl-std=CL2.0
// @ allows 0 16777216.0 16777218.0 16777220.0
// @ forbids 0 16777240.0

// # ids of sub-groups
K {
    out[G] = get_sub_group_local_id() + 10 * get_sub_group_id() + 100 * get_sub_group_size() +
             1000 * get_num_sub_groups() + 10000 * get_max_sub_group_size();
}
// @ options -cl-std=CL2.0
// @ launch 6 6
// @ gives 42400 42401 42402 42403 42210 42211

// # the size that the kernel asks of Intel
__attribute__((intel_reqd_sub_group_size(8))) K { out[G] = sub_group_reduce_add(G); }
// @ options -cl-std=CL2.0
// @ launch 8 8
// @ gives 28

// # sub-groups that take different paths
K {
    if (get_sub_group_id() == 0)
        out[G] = sub_group_scan_inclusive_add(G);
    else
        out[G] = sub_group_broadcast(G, 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
}
// @ options -cl-std=CL2.0
// @ launch 8 8
// @ gives 0 1 3 6 5 5 5 5

// # a sub-group that parts
K {
    if (L < 6)
        out[G] = sub_group_reduce_add(G); // problem barrier-divergence: only 2 out of 4 work-items of the sub-group
}
// @ options -cl-std=CL2.0
// @ launch 8 8

// # exchange within a sub-group
K {
    local int tile[8];
    tile[L] = G;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[L ^ 3];
}
// @ options -cl-std=CL2.0
// @ launch 8 8
// @ gives 3 2 1 0 7

// # exchange between sub-groups
K {
    local int tile[8];
    tile[L] = G;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[L ^ 4]; // problem data-race
}
// @ options -cl-std=CL2.0
// @ launch 8 8

// # shuffles
K {
    out[G] = sub_group_shuffle(G, 3 - L) + 10 * sub_group_shuffle_xor(G, 1);
    int up = sub_group_shuffle_up(G, 1), down = sub_group_shuffle_down(G, 2);
    out[G + 8] = (L > 0 ? up : 0) + 10 * (L < 2 ? down : 0) + 100 * sub_group_rotate(G, -1);
}
// @ options -cl-std=CL2.0
// @ gives 13 2 31 20 57 46 75 64 320 30 101 202

// # a shuffle from outside
K { out[G] = sub_group_shuffle_down(G, 1); } // open sub-group
// @ options -cl-std=CL2.0
// @ free 2

// # ballots
K {
    uint4 odd = sub_group_ballot(G & 1);
    out[G] = odd.x + 100 * sub_group_ballot_exclusive_scan(odd) + 1000 * sub_group_ballot_find_msb(odd) +
             10000 * (!!sub_group_elect() + (get_sub_group_lt_mask().x & 2));
}
// @ options -cl-std=CL2.0
// @ gives 13010 3010 23110 23110

// # clusters
K { out[G] = sub_group_clustered_reduce_mul(G + 1, 2); }
// @ options -cl-std=CL2.0
// @ gives 2 2 12 12

// # a cluster of three
K { out[G] = sub_group_clustered_reduce_add(G, 3); } // problem bad-argument: power of two
// @ options -cl-std=CL2.0

// # those that are active after a branch
K {
    if (G & 1)
        out[G] = sub_group_non_uniform_reduce_add(G); // open sub-group
    out[G + 8] = sub_group_reduce_add(G);
}
// @ options -cl-std=CL2.0
// @ gives 0 4 0 4 0 12 0 12 6
// @ free 4

// # Intel's shuffles and blocks
K {
    uint2 v = intel_sub_group_block_read2((const global uint *)in + 8 * get_group_id(0));
    v.x = intel_sub_group_shuffle_down(v.x, v.y, 3);
    v.y = intel_sub_group_shuffle_xor(v.y, 1);
    intel_sub_group_block_write2((global uint *)out + 8 * get_group_id(0), v);
}
// @ gives 3 4 5 6 5 4 7 6 11

// # a block past the end
K { out[G] = intel_sub_group_block_read8((const global uint *)in + 36).s0; } // problem out-of-bounds

// # a block that is written out of line
K { intel_sub_group_block_write((global uint *)out + 1 + 4 * get_group_id(0), 1); } // problem misaligned

// # two copies in flight
K {
    local int a[4], b[4] __attribute__((aligned(8)));
    event_t first = async_work_group_copy(a, in, 4, 0);
    event_t second = async_work_group_copy((local int2 *)b, (global const int2 *)in + 4, 2, 0);
    wait_group_events(1, &first);
    out[G] = a[L];
    wait_group_events(1, &second);
    out[G] += b[L];
}
// @ gives 8 10 12 14

// # the wrong copy is waited for
K {
    local int a[4], b[4];
    event_t first = async_work_group_copy(a, in, 4, 0), second = async_work_group_copy(b, in, 4, 0);
    wait_group_events(1, &first);
    if (b[L]) // problem uninitialised
        out[G] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    wait_group_events(1, &second);
}
