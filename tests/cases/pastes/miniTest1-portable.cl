kernel void miniTest1(global ulong *result, global uint *limbs)
{
    limbs[0] = 0x32974b6;
    limbs[1] = 0x6695f8a;
    limbs[2] = 0x3cc840c;
    limbs[3] = 0xc8998;
    limbs[4] = 0x4f06406;
    limbs[5] = 0x438d148;
    limbs[6] = 0x29e81a2;
    limbs[7] = 0x784c484;
    limbs[8] = 0x6ad6038;
    limbs[9] = 0x1383ee;

    uint a[10];
    for (int i = 0; i < 10; i++)
        a[i] = limbs[i];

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
