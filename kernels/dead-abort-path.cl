/*!
[config]
name: assert-style spin that never runs, ahead of a barrier
clc_version_min: 12
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: main
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 50 31 92 13 50 31 92 13
arg_in: 1 buffer int[8] 5 3 9 1 7 2 8 4
!*/

void require_positive(global const int *v)
{
    for (int n = 0; n < 3; n++)
        if (v[n] <= 0) {
            printf("bad slot %d\n", n);
            while (1) { }
        }
}
kernel void k(global int *res, global const int *val)
{
    if (get_local_id(0) % 4 == 0)
        require_positive(val);
    barrier(CLK_LOCAL_MEM_FENCE);
    int lane = get_local_id(0) % 4;
    res[get_global_id(0)] = val[lane] * 10 + lane;
}
