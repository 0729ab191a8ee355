#pragma once

/*
 * The miscompilation behind miniTest1: in each function that stores a constant to global memory, a
 * 64-bit product with a constant factor of 256 or more loses its top half. The caller frees it.
 */
char *narrow_products(const char *source);
