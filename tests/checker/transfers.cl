// # vectors at offsets
K {
    if (G < 2)
        vstore3(vload3(G + 1, in + 1), G, out + 1);
}
// @ gives 0 4 5 6 7 8 9 0

// # vstore past the end
K {
    int a[5];
    vstore3((int3)(1), 1, a); // problem out-of-bounds: writes 12 bytes
}

// # halves that are stored
K {
    ushort h[8];
    vstore_half(2049.0f, 0, (half *)h);
    vstore_half_rtp(2049.0f, 1, (half *)h);
    vstore_half2_rtz((float2)(1e6f, -2051), 1, (half *)h);
    vstore_half_rtn(-2049.0, 4, (half *)h);
    vstore_half3((float3)(1e6f, 0x1p-24f, -0.0f), 0, (half *)h + 5);
    out[G] = h[G];
}
// @ gives 0x6800 0x6801 0x7bff 0xe801 0xe801 0x7c00 1 0x8000

// # a denormal half is kept
K {
    ushort h = 1;
    out[G] = as_int(vload_half(0, (half *)&h));
}
// @ gives 0x33800000

// # the embedded profile may flush it
K {
    ushort h = 1;
    out[G] = as_int(vload_half(0, (half *)&h)); // open denormal
}
// @ device embedded
// @ allows 0 0 0x33800000

// # three aligned halves take the room of four
K {
    ushort8 h = 7;
    vstorea_half3((float3)(1), 1, (half *)&h);
    out[G] = G ? ((ushort *)&h)[G] : vloada_half3(1, (half *)&h).z;
}
// @ gives 1 7 7 7 0x3c00 0x3c00 0x3c00 7

// # misaligned vstorea_half
K { vstorea_half3((float3)(1), G, (global half *)out + 2); } // problem misaligned: multiple of 8

// # a range through a half
K {
    ushort h;
    vstore_half_rtz(6.0f / in[2], 0, (half *)&h); // open rounding
    out[G] = as_int(vload_half(0, (half *)&h));
}
// @ allows 0 3.0 2.998046875
// @ forbids 0 3.001953125 2.99609375
