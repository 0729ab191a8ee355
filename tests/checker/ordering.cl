// # a lock
K {
    global atomic_int *lock = (global atomic_int *)out + 1;
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_device)) // open atomic-order
        ;
    out[0] += G; // open atomic-order
    atomic_store_explicit(lock, 0, memory_order_release, memory_scope_device); // open atomic-order
}
// @ options -cl-std=CL2.0
// @ gives 28 0

// # a lock that does not release
K {
    global atomic_int *lock = (global atomic_int *)out + 1;
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_device))
        ;
    out[0] += G; // problem data-race
    atomic_store_explicit(lock, 0, memory_order_relaxed, memory_scope_device);
}
// @ options -cl-std=CL2.0

// # a lock of a flag, with the default order
K {
    local atomic_flag lock;
    local int sum;
    if (L == 0) {
        atomic_flag_clear(&lock);
        sum = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_flag_test_and_set(&lock))
        ;
    sum += G; // open atomic-order
    atomic_flag_clear(&lock);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = sum;
}
// @ options -cl-std=CL2.0
// @ gives 6 6 6 6 22

// # a lock whose scope is too narrow
K {
    global atomic_int *lock = (global atomic_int *)out;
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_work_group)) // problem data-race: scope
        ;
    atomic_store_explicit(lock, 0, memory_order_release, memory_scope_work_group);
}
// @ options -cl-std=CL2.0

// # the last work-group sums the others' parts, through fences
K {
    global atomic_int *done = (global atomic_int *)out + 1;
    raw[G] = G;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (L != 0)
        return;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (atomic_fetch_add_explicit(done, 1, memory_order_relaxed) == 1) { // open atomic-order
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
        for (int i = 0; i < 8; i++)
            out[0] += raw[i];
    }
}
// @ options -cl-std=CL2.0
// @ gives 28 2
// @ free 1

// # the same without the acquire
K {
    global atomic_int *done = (global atomic_int *)out + 1;
    raw[G] = G;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (L == 0 && atomic_fetch_add_explicit(done, 1, memory_order_release) == 1)
        out[0] = raw[0]; // problem data-race
}
// @ options -cl-std=CL2.0

// # a store after the release
K {
    global atomic_int *ready = (global atomic_int *)out + 1;
    if (G == 0) {
        atomic_store(ready, 1);
        out[0] = 1;
    } else if (atomic_load(ready)) {
        raw[G] = out[0]; // problem data-race
    }
}
// @ options -cl-std=CL2.0

// # waiting for a later work-item of the group
K {
    local atomic_int ready;
    if (L == 0)
        atomic_init(&ready, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L == 3)
        atomic_store(&ready, 1);
    while (!atomic_load(&ready)) // warning atomic-order: waits for another
        ;
    out[G] = 5;
}
// @ options -cl-std=CL2.0
// @ gives 5 5
// @ more

// # a load that releases
K { out[G] = atomic_load_explicit((global atomic_int *)out + 9, in[3]); } // problem bad-argument: cannot release
// @ options -cl-std=CL2.0

// # the loop of a volatile read and cmpxchg
K {
    volatile global int *best = out;
    int seen;
    do
        seen = *best; // open atomic-order
    while (seen < G && atomic_cmpxchg(best, seen, G) != seen); // open atomic-order
    out[G + 1] = G;
}
// @ gives 7 0 1
// @ free 1

// # the same with a plain read
K {
    int seen;
    do
        seen = out[0]; // problem data-race
    while (atomic_cmpxchg(out, seen, seen + 1) != seen);
}

// # compare and exchange that nobody else meets
K {
    int expected = G % 2;
    bool done = atomic_compare_exchange_strong((global atomic_int *)out + G, &expected, 7);
    out[G + 8] = done + 2 * expected;
}
// @ options -cl-std=CL2.0
// @ gives 7 0 7 0 7 0 7 0 1 0

// # a weak one may fail
K {
    int expected = 0;
    atomic_compare_exchange_weak((global atomic_int *)out + G, &expected, 7); // open atomic-order
}
// @ options -cl-std=CL2.0
// @ allows 0 0 7
// @ forbids 0 8

// # a counter that is set with no barrier after
K {
    local int n;
    if (L == 0)
        n = 0;
    atomic_inc(&n); // problem data-race
}

// # a counter that an atomic sets, and others add to after a barrier
K {
    local atomic_int n;
    if (L == 0)
        atomic_store(&n, 10);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&n, L);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = atomic_load(&n);
}
// @ options -cl-std=CL2.0
// @ gives 16 16

// # a sum is determined beside its tickets
K { out[G + 1] = atomic_add(out, 2); } // open atomic-order
// @ free 8
// @ forbids 0 14

// # two tickets of one work-item need not be neighbours
K {
    int first = atomic_inc(out); // open atomic-order
    out[G + 1] = atomic_inc(out) - first; // open atomic-order
}
// @ free 8

// # all set the same flag
K { atomic_xchg(out, 1); }
// @ gives 1

// # minimum and maximum keep their signs apart
K {
    atomic_min(out, 3 - G);
    atomic_max((global uint *)out + 1, 3 - G);
}
// @ gives -4 -1

// # 64 bits
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
K { atom_add((global long *)out, 1L << 31); }
// @ gives 0 4

// # a ticket decides where to store
K { raw[atomic_inc(out + 1)] = G; out[0] = 3; } // warning atomic-order: not known to stay in bounds
// @ gives 3 8
