/*!
[config]
name: clang-swizzle-in-literal
#@ note: Clang, in PoCL 7.1, Intel's CPU runtime 2026.2 and others, crashes on a swizzled literal within a vector literal.
clc_version_min: 12
!*/

kernel void entry(global int4 *out)
{
    *out = (int4)((int2)(1), ((int4)(1)).even);
}
