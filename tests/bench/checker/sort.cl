/*!
[config]
name: bitonic sorts of 256 over 32768 values

[test]
kernel_name: k
dimensions: 1
global_size: 32768 0 0
local_size: 256 0 0
arg_in: 0 buffer int[32768] random
#@ compare: 0
!*/
kernel void k(global int *keys)
{
    local int tile[256];
    int l = get_local_id(0);
    tile[l] = keys[get_global_id(0)];
    for (int size = 2; size <= 256; size *= 2) {
        for (int d = size / 2; d > 0; d /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int other = l ^ d;
            if (other > l && (tile[l] > tile[other]) == !(l & size)) {
                int t = tile[l];
                tile[l] = tile[other];
                tile[other] = t;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[get_global_id(0)] = tile[l];
}
