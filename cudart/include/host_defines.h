// CUDA's qualifiers, as clang's attributes. Outside a .cu file they mean nothing, so that a header
// can be shared with plain C and C++.
#pragma once

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __grid_constant__
#define CUDARTAPI
#ifndef CUDART_CB
#define CUDART_CB
#endif

#ifdef __CUDA__

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// clang has no managed variables. The runtime knows them by the section of their host copies.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#elif defined __APPLE__
#define __managed__ __device__ __attribute__((section("__DATA,gpusim_managed")))
#else
#define __managed__ __device__ __attribute__((section("gpusim_managed")))
#endif

// A keyword from clang 15 on. Before, it must vanish: libstdc++ uses it inside __attribute__.
#if !__has_feature(cuda_noinline_keyword)
#define __noinline__
#endif

// Without debug information of its own, a function's instructions count for the caller's line.
#define GPUSIM_INLINE __inline__ __attribute__((always_inline, nodebug))

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define GPUSIM_INLINE __inline__

#endif

#define GPUSIM_DEVICE static GPUSIM_INLINE __device__
#define GPUSIM_BOTH static GPUSIM_INLINE __host__ __device__

// A template gives way to a program's own function of that name, such as the atomicAdd for doubles
// that older programs bring along.
#define GPUSIM_REPLACEABLE template <class = void> GPUSIM_DEVICE

// `gpusim cc` looks for this prefix among the compiler's errors.
#define GPUSIM_UNSUPPORTED(text) __attribute__((unavailable("gpusim-unsupported: " text)))
