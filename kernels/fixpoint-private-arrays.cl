/*!
[config]
name: do-while fixpoint over private arrays through helper loops
clc_version_min: 12
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 4 0 0

[test]
name: main
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 4
!*/

void wipe(ulong *w, ulong n) { for (ulong j = 0; j < n; j++) w[j] = 0; }
void absorb(ulong *into, ulong *from, ulong n) { for (ulong j = 0; j < n; j++) into[j] = from[j] | into[j]; }

kernel void k(global int *dense)
{
    ulong want[2], have[2];
    want[0] = get_global_id(0) * 5; want[1] = 0;
    have[0] = 0; have[1] = 0;
    do {
        wipe(have, 2);
        absorb(have, want, 2);
    } while (have[0] != want[0]);
    if (popcount(have[0]) + popcount(have[1]) > 2)
        atomic_add(dense, 1);
}
