/*!
[config]
name: intel-build-recursion
#@ note: Intel's CPU runtime 2026.2 overflows its stack while it builds this.
clc_version_min: 11
!*/

kernel void entry(global uint *in)
{
    for (uint right = 0; abs_diff(in[get_global_id(0)], in[1]); right++)
        for (; min(in[1], 1U); right++)
            atomic_max(&in[4], 1U);
}
