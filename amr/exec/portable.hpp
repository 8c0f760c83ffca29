// Marks for code that is compiled twice: by the host compiler and by nvcc.
#pragma once

#ifdef __CUDACC__
#define SQUALL_INLINE __device__ __forceinline__
#define SQUALL_RARE __device__ __noinline__
#define SQUALL_SHARED __host__ __device__ inline
#define SQUALL_LAMBDA
#define SQUALL_UNROLL _Pragma("unroll")
#define SQUALL_ROLLED _Pragma("unroll 1")
#define SQUALL_PER_THREAD
#else
/// Kernel code.
#define SQUALL_INLINE inline __attribute__((always_inline))
/// Kernel code that is kept out of line, so that it does not weigh on a hot loop.
#define SQUALL_RARE __attribute__((noinline))
/// Code that both kernels and the host call.
#define SQUALL_SHARED inline
/// Follows the parameters of a lambda in a hot loop.
#define SQUALL_LAMBDA __attribute__((always_inline))
#define SQUALL_UNROLL _Pragma("GCC unroll 16")
#define SQUALL_ROLLED _Pragma("GCC unroll 1")
/// For a team's `Private` planes: registers on the GPU, and memory that is cleared once on the CPU.
#define SQUALL_PER_THREAD static thread_local
#endif
