// The C library in kernels. The simulator supplies vprintf, to which clang turns printf, and
// __assertfail, malloc and free. Programs count on nvcc to include the host's headers too.
#pragma once

#include "../host_defines.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void *block) __attribute__((nothrow));
__device__ void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, size_t character_bytes);

// Named by the table of virtual functions of an abstract class.
inline __device__ void __cxa_pure_virtual() {
    __builtin_trap();
}
}

GPUSIM_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                 const char *function) {
    __assertfail(condition, file, line, function, 1);
}

// What assert calls on macOS.
GPUSIM_DEVICE void __assert_rtn(const char *function, const char *file, int line,
                                const char *condition) {
    __assertfail(condition, file, line, function, 1);
}

GPUSIM_DEVICE void *memcpy(void *to, const void *from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}

GPUSIM_DEVICE void *memset(void *to, int byte, size_t bytes) {
    return __builtin_memset(to, byte, bytes);
}

GPUSIM_DEVICE long long clock64() {
    long long cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
    return cycles;
}

GPUSIM_DEVICE clock_t clock() {
    return clock64();
}

GPUSIM_DEVICE void __trap() {
    asm volatile("trap;");
}

GPUSIM_DEVICE void __brkpt() {
    asm volatile("brkpt;");
}

GPUSIM_DEVICE void __nanosleep(unsigned ns) {
    asm volatile("nanosleep.u32 %0;" : : "r"(ns));
}

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

// clang's own <new> builds the device's new and delete on malloc and free.
#include <new>
