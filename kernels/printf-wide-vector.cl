/*!
[config]
name: printf of vectors wider than a register
clc_version_min: 12
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: main
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer long[16] 101 112 123 134 145 156 167 178 189 200 211 222 233 244 255 266
#@ expect_stdout: "W4 101,112,123,134\n"
#@ expect_stdout: "W8 189,200,211,222,233,244,255,266\n"
#@ expect_stdout: "W16 101,112,123,134,145,156,167,178,189,200,211,222,233,244,255,266\n"
!*/

kernel void k(global int *done, global const long *src)
{
    printf("W4 %v4ld\n", vload4(0, src));
    printf("W8 %v8ld\n", vload8(1, src));
    printf("W16 %v16ld\n", vload16(0, src));
    done[0] = 1;
}
