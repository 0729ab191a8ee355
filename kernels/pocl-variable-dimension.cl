/*!
[config]
name: pocl-variable-dimension
#@ note: PoCL 7.1 cannot launch a kernel that asks for the offset in a variable dimension.
kernel_name: offset
global_size: 2 0 0
local_size: 2 0 0

[test]
arg_in: 0 buffer uint[2] 0 1
arg_out: 0 buffer uint[2] 0 0
!*/

kernel void offset(global uint *a)
{
    a[get_global_id(0)] = get_global_offset(a[get_global_id(0)] % 3);
}
