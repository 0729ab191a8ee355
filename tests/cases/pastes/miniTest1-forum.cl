typedef unsigned long long uint64_t;

__kernel void miniTest1(__global uint *buffer)
{
    uint *limbs = (uint *)buffer;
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

    uint64_t d = (uint64_t)(a[0] * 2) * a[9] + (uint64_t)(a[1] * 2) * a[8] + (uint64_t)(a[2] * 2) * a[7] +
              (uint64_t)(a[3] * 2) * a[6] + (uint64_t)(a[4] * 2) * a[5];
    d >>= 26;
    d += (uint64_t)(a[1] * 2) * a[9] + (uint64_t)(a[2] * 2) * a[8] + (uint64_t)(a[3] * 2) * a[7] +
         (uint64_t)(a[4] * 2) * a[6] + (uint64_t)a[5] * a[5];

    uint64_t c = (uint64_t)a[0] * a[0];
    uint64_t product = (uint64_t)(d & 0x3FFFFFF) * 0x3D10;
    c += product;

    printf("0x%x%08x\n", (uint)(c >> 32), (uint)c);
}
