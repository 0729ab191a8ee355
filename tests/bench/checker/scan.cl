/*!
[config]
name: scans of 256 over 131072 values

[test]
kernel_name: k
dimensions: 1
global_size: 131072 0 0
local_size: 256 0 0
arg_in: 0 buffer uint[131072] repeat 0
arg_in: 1 buffer uint[131072] random
#@ compare: 0
!*/
kernel void k(global uint *out, global const uint *in)
{
    local uint sums[256];
    int l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    for (int d = 1; d < 256; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = l >= d ? sums[l - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[l] += before;
    }
    out[get_global_id(0)] = sums[l];
}
