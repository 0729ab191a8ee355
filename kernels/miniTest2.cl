/*!
[config]
name: miniTest2
#@ note: The twin of miniTest1 whose limbs stay in private memory. The same driver got it right.
clc_version_min: 12
kernel_name: miniTest2
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: main
arg_out: 0 buffer ulong[1] 0x9ff9976db7ce4
#@ expect_stdout: "0x9ff9976db7ce4\n"
!*/

kernel void miniTest2(global ulong *result)
{
    uint a[10];
    a[0] = 0x32974b6;
    a[1] = 0x6695f8a;
    a[2] = 0x3cc840c;
    a[3] = 0xc8998;
    a[4] = 0x4f06406;
    a[5] = 0x438d148;
    a[6] = 0x29e81a2;
    a[7] = 0x784c484;
    a[8] = 0x6ad6038;
    a[9] = 0x1383ee;

    ulong d = (ulong)(a[0] * 2) * a[9] + (ulong)(a[1] * 2) * a[8] + (ulong)(a[2] * 2) * a[7] +
              (ulong)(a[3] * 2) * a[6] + (ulong)(a[4] * 2) * a[5];
    d >>= 26;
    d += (ulong)(a[1] * 2) * a[9] + (ulong)(a[2] * 2) * a[8] + (ulong)(a[3] * 2) * a[7] +
         (ulong)(a[4] * 2) * a[6] + (ulong)a[5] * a[5];

    ulong c = (ulong)a[0] * a[0];
    ulong product = (ulong)(d & 0x3FFFFFF) * 0x3D10;
    c += product;

    printf("0x%x%08x\n", (uint)(c >> 32), (uint)c);
    result[0] = c;
}
