/*!
[config]
name: nvidia-printf-before-vector
#@ note: NVIDIA 580 drops the text before a vector.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
#@ expect_stdout: "t 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1\n"
!*/

kernel void entry()
{
    printf("t %v16hho\n", (uchar16)(1));
}
