/*!
[config]
name: nvidia-kernel-call-unoptimised
#@ note: NVIDIA 580 cannot build a call of a kernel without optimisation.
clc_version_min: 12
build_options: -cl-opt-disable
!*/

kernel void entry()
{
}

kernel void caller()
{
    entry();
}
