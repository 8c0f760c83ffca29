// A team works on one patch, a plane at a time. On the GPU it is a block with a thread for each
// column of cells; on the CPU it is one thread that sweeps the plane in SIMD vectors.
//
// A `Plane` is visible to the whole team, after a `sync`. A `Private` is visible to one column: on
// the GPU it is that thread's registers.
#pragma once

#ifdef __CUDACC__
#include "amr/kernels/team_gpu.cuh"
#else
#include "amr/kernels/team_cpu.hpp"
#endif
