// # two writes
K { out[0] = G; } // problem data-race: work-item 1 writes byte 0 of 'out' at line 6, and work-item 0 writes it at line 6

// # two writes of the same value
K {
    out[0] = 7;
    ((global int4 *)out)[1] = (int4)(1, in[2], 3, in[4]);
    ((global int3 *)out)[2] = in[1]; // open uninitialised
}

// # the same first write and another second
K {
    out[0] = 0;
    out[0] = G; // problem data-race
}
// @ more

// # missing barrier, not an uninitialised read
K {
    local int tile[4];
    tile[L] = G; // problem data-race: reads it at line
    out[G] = tile[3 - L];
}
// @ more

// # missing second barrier
K {
    local int tile[4];
    for (int i = 0; i < 2; i++) {
        tile[L] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[G] += tile[3 - L]; // problem data-race: writes it at line 9
    }
}

// # barrier for the wrong memory
K {
    int x = out[G / 4];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L == 0)
        out[G / 4] = x + 1; // problem data-race: another work-item reads
}

// # barriers do not order groups
K {
    if (G == 0)
        out[0] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    raw[G] = out[0]; // problem data-race: in another work-group
}

// # atomic beside a plain read
K {
    atomic_inc(out); // problem data-race: reads it at line 8
    raw[G] = out[0];
}

// # write before an async copy with no barrier
K {
    local int tile[4];
    tile[L] = G;
    event_t e = async_work_group_copy(out + G / 4 * 4, tile, 4, 0);
    wait_group_events(1, &e); // problem data-race: an async copy
}

// # exchange through barriers
void sync(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
K {
    local int tile[4];
    tile[L] = G;
    for (int d = 2; d; d /= 2) {
        for (int i = 0; i < L; i++)
            ((global char *)raw)[G] = i;
        sync();
        if (L < d)
            tile[L] += tile[L + d];
    }
    out[G + 8] = G;
    sync();
    out[G] = tile[0] + out[(G ^ 1) + 8] + get_group_id(0);
}

// # async copies
K {
    local int tile[4];
    event_t e = async_work_group_strided_copy(tile, in, 4, 2, 0);
    wait_group_events(1, &e);
    tile[L] += G;
    barrier(CLK_LOCAL_MEM_FENCE);
    e = async_work_group_copy(out + G / 4 * 4, tile, 4, 0);
    wait_group_events(1, &e);
}

// # some return before the barrier
K {
    if (L == 3)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // problem barrier-divergence: only 3 out of 4 work-items
}

// # different barriers
K {
    if (L == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
    else
        barrier(CLK_LOCAL_MEM_FENCE); // problem barrier-divergence
}

// # one barrier through different calls
void sync(void) { barrier(CLK_LOCAL_MEM_FENCE); } // problem barrier-divergence: another call
K {
    if (L == 0)
        sync();
    else
        sync();
}

// # one barrier in different turns
K {
    for (int i = 0; i < 4; i++)
        if (i == L)
            barrier(CLK_LOCAL_MEM_FENCE); // problem barrier-divergence: another turn
}

// # atomics that commute
K {
    atomic_add(out, G);
    atomic_dec(out);
    atomic_max(out + 1, G);
    atomic_or(out + 2, 1 << G);
    out[8 + G] = atomic_xchg(out + 16 + G, 1);
}

// # atomics that a barrier puts in order
K {
    local int n;
    if (L == 0)
        atomic_xchg(&n, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L == 1)
        out[G] = atomic_inc(&n);
}

// # counter that is set, added to and read between barriers
K {
    local int n;
    if (L == 0)
        n = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&n, G);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = n;
}

// # tickets
K { out[G + 1] = atomic_inc(out); } // open atomic-order

// # tickets of groups
K { if (L == 0) out[G + 1] = atomic_inc(out); } // open atomic-order

// # last exchange
K { atomic_xchg(out, G); } // open atomic-order

// # sum mixed with or
K {
    if (G == 0)
        atomic_add(out, 1);
    atomic_or(out, 1); // open atomic-order
}

// # slots that are claimed and summed
K {
    local int n, slots[4];
    n = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[atomic_inc(&n)] = G; // open atomic-order
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = slots[0] + slots[1] + slots[2] + slots[3];
}

// # loop with no exit
K {
    for (uint i = 0;; i++) // problem endless-loop: no path
        out[G] = i;
}

// # loop that changes nothing
int f(int x) { int y = x + 1; return y; }
K {
    int i = 0;
    while (i < 5) // problem endless-loop: nothing changed
        for (int k = 0; k < 3; k++)
            out[G] = f(k);
}

// # counter that wraps
K {
    for (uchar i = 0; i < in[30] * 10; i++) // problem endless-loop
        out[G] = i;
}

// # endless goto
K {
again:
    if (in[1])
        goto again; // problem endless-loop
}

// # endless loop around a barrier
K {
    while (in[1]) // problem endless-loop
        barrier(CLK_LOCAL_MEM_FENCE);
}

// # loop that another work-item ends
K {
    local int n;
    n = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (n < 9) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (L == 3)
            n++;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// # loop that another work-item ends by a private count
K {
    local int done;
    int count = 0;
    done = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (!done) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (L == 3 && ++count == 9)
            done = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// # waiting for a later work-item
K {
    if (G == 7)
        atomic_inc(out);
    while (!atomic_add(out, 0)) // unsupported: waits for a work-item
        ;
}

// # more steps than the budget
K { for (uint i = 0; i < UINT_MAX; i++) out[G] += 1; }
// @ too-large

// # something that OpenCL C does not have
K { __builtin_trap(); } // unsupported: trap

// # recursion
int f(int n) { return n ? f(n - 1) : 0; } // problem recursion
K { out[G] = f(G); }

// # a race across a barrier names the fence that it lacks
K { out[G] = G; barrier(CLK_LOCAL_MEM_FENCE); out[8 + G] = out[G ^ 1]; } // problem data-race: that has CLK_GLOBAL_MEM_FENCE
