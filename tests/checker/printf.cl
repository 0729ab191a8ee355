// # integers
K { if (G == 0) out[0] = printf("%d|%5i|%-4u|%#o|%04X|%+ld|%hhd|%hu|%.3x|%c|%%\n", -1, 2, 3, 8, 255, 1L << 40, 200, -1, 10, 'a'); }
// @ prints -1|    2|3   |010|00FF|+1099511627776|-56|65535|00a|a|%\n
// @ gives 0

// # floats and strings
K { if (G == 0) printf("%f %.2e %G %6.3s %F %f\n", 0.1f, 1234.0, 1e-9f, "string", INFINITY, -0.0f); }
// @ prints 0.100000 1.23e+03 1E-09    str INF -0.000000\n

// # vectors
K { if (G == 0) printf("%#v2hhx %v3hld %.1v2hlf %v2lg %v2hd\n", (uchar2)(250, 1), (int3)(1, -2, 3), (float2)(1, 2), (double2)(0.5), (short2)(-1)); }
// @ prints 0xfa,0x1 1,-2,3 1.0,2.0 0.5,0.5 -1,-1\n

// # range that prints alike
K { if (G == 0) printf("%.3f\n", 1.0f / in[3]); }
// @ prints 0.333\n

// # range that does not
K { if (G == 0) printf("%.9f\n", 1.0f / in[3]); } // open rounding

// # tie
K { if (G == 0) printf("%.0f\n", 0.5f); } // open printf

// # hexadecimal float
K { if (G == 0) printf("%a\n", 3.0f); } // open printf

// # padded infinity
K { if (G == 0) printf("%12f\n", INFINITY); } // open printf

// # call that another execution may make
K { if (G == 0 && 3.0f / in[3] > 1) printf("more\n"); } // open rounding

// # argument of another size
K { printf("%d\n", get_global_id(0)); } // problem bad-argument: %d does not fit

// # argument of another kind
K { printf("%f\n", 1); } // problem bad-argument: %f does not fit

// # vector of another type
K { printf("%v2hx\n", (uint2)(1)); } // problem bad-argument: does not fit

// # vector without a length
K { printf("%v2d\n", (int2)(1)); } // problem bad-argument: is not defined

// # conversion that OpenCL lacks
K { constant char *f = "%n\n"; printf(f, out); } // problem bad-argument: is not defined

// # too few arguments
K { constant char *f = "%d %d\n"; printf(f, 1); } // problem bad-argument: has no argument

// # string from a buffer
K { printf("%s\n", (global const char *)in); } // problem bad-argument: needs a string literal
