// Under `--default-stream per-thread`, NVIDIA's headers call these names, in which stream 0 means
// the thread's own.
#include "cudart/runtime.h"

#define OWN (stream ? stream : cudaStreamPerThread)
#define PER_THREAD(name, parameters, arguments)                                                    \
    cudaError_t name##_ptsz parameters {                                                           \
        return name arguments;                                                                     \
    }
#define KIND enum cudaMemcpyKind kind
#define STREAM cudaStream_t stream
#define LAUNCH                                                                                     \
    (const void *function, dim3 grid, dim3 block, void **arguments, size_t shared, STREAM)

// clang-format off
PER_THREAD(cudaLaunchKernel, LAUNCH, (function, grid, block, arguments, shared, OWN))
PER_THREAD(cudaLaunchCooperativeKernel, LAUNCH, (function, grid, block, arguments, shared, OWN))
PER_THREAD(cudaMallocAsync, (void **pointer, size_t bytes, STREAM), (pointer, bytes, OWN))
PER_THREAD(cudaFreeAsync, (void *pointer, STREAM), (pointer, OWN))
PER_THREAD(cudaMemPrefetchAsync,
           (const void *pointer, size_t bytes, struct cudaMemLocation to, unsigned flags, STREAM),
           (pointer, bytes, to, flags, OWN))
PER_THREAD(cudaStreamQuery, (STREAM), (OWN))
PER_THREAD(cudaStreamSynchronize, (STREAM), (OWN))
PER_THREAD(cudaStreamWaitEvent, (STREAM, cudaEvent_t event, unsigned flags), (OWN, event, flags))
PER_THREAD(cudaLaunchHostFunc, (STREAM, cudaHostFn_t function, void *data), (OWN, function, data))
PER_THREAD(cudaEventRecord, (cudaEvent_t event, STREAM), (event, OWN))
PER_THREAD(cudaEventRecordWithFlags, (cudaEvent_t event, STREAM, unsigned flags), (event, OWN, flags))
PER_THREAD(cudaStreamAddCallback, (STREAM, cudaStreamCallback_t callback, void *data, unsigned flags),
           (OWN, callback, data, flags))
PER_THREAD(cudaStreamAttachMemAsync, (STREAM, void *pointer, size_t bytes, unsigned flags),
           (OWN, pointer, bytes, flags))
PER_THREAD(cudaStreamGetDevice, (STREAM, int *device), (OWN, device))
PER_THREAD(cudaStreamGetFlags, (STREAM, unsigned *flags), (OWN, flags))
PER_THREAD(cudaStreamGetPriority, (STREAM, int *priority), (OWN, priority))
PER_THREAD(cudaStreamIsCapturing, (STREAM, enum cudaStreamCaptureStatus *status), (OWN, status))
// clang-format on

cudaError_t __cudaLaunchKernel_ptsz LAUNCH {
    return cudaLaunchKernel_ptsz(function, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *config, const void *function,
                                     void **arguments) {
    REQUIRE(config, cudaErrorInvalidValue);
    cudaLaunchConfig_t own = *config;
    own.stream = config->stream ? config->stream : cudaStreamPerThread;
    return cudaLaunchKernelExC(&own, function, arguments);
}

static cudaError_t then_wait(cudaError_t error) {
    return error ? error : cudaStreamSynchronize(cudaStreamPerThread);
}

// A copy or a memset has two forms, with a stream and without. Only a copy then waits.
#define BARE(...) __VA_ARGS__
#define BOTH_FORMS(name, finish, parameters, arguments)                                            \
    PER_THREAD(name##Async, (BARE parameters, STREAM), (BARE arguments, OWN))                      \
    cudaError_t name##_ptds parameters {                                                           \
        return finish(name##Async(BARE arguments, cudaStreamPerThread));                           \
    }

// clang-format off
BOTH_FORMS(cudaMemcpy, then_wait, (void *to, const void *from, size_t bytes, KIND),
           (to, from, bytes, kind))
BOTH_FORMS(cudaMemcpy2D, then_wait,
           (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
            size_t height, KIND),
           (to, to_pitch, from, from_pitch, width, height, kind))
BOTH_FORMS(cudaMemcpy3D, then_wait, (const struct cudaMemcpy3DParms *copy), (copy))
BOTH_FORMS(cudaMemcpyToSymbol, then_wait,
           (const void *symbol, const void *from, size_t bytes, size_t offset, KIND),
           (symbol, from, bytes, offset, kind))
BOTH_FORMS(cudaMemcpyFromSymbol, then_wait,
           (void *to, const void *symbol, size_t bytes, size_t offset, KIND),
           (to, symbol, bytes, offset, kind))
BOTH_FORMS(cudaMemset, BARE, (void *to, int value, size_t bytes), (to, value, bytes))
BOTH_FORMS(cudaMemset2D, BARE, (void *to, size_t pitch, int value, size_t width, size_t height),
           (to, pitch, value, width, height))
BOTH_FORMS(cudaMemset3D, BARE, (struct cudaPitchedPtr to, int value, struct cudaExtent extent),
           (to, value, extent))
// clang-format on
