/*!
[config]
name: pocl-divergent-nested-loops
#@ note: PoCL 7.1 gets an inner loop wrong under an outer one whose length differs between work-items.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] 0 0
arg_out: 0 buffer uint[2] 0xb15c3957 0x9a07ff7b
arg_in: 1 uint 0xe6cb7d63
!*/

kernel void entry(global uint *out, uint d)
{
    for (uint w = 0; w < get_global_id(0) % 3U + 1U; w++)
        for (uint head = 0; head < 3U; head++)
            d *= 5U;
    out[get_global_id(0)] = d;
}
