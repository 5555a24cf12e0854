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
PER_THREAD(cudaMemcpyAsync, (void *to, const void *from, size_t bytes, KIND, STREAM),
           (to, from, bytes, kind, OWN))
PER_THREAD(cudaMemsetAsync, (void *to, int value, size_t bytes, STREAM), (to, value, bytes, OWN))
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
// clang-format on

cudaError_t __cudaLaunchKernel_ptsz LAUNCH {
    return cudaLaunchKernel_ptsz(function, grid, block, arguments, shared, stream);
}

static cudaError_t then_wait(cudaError_t error) {
    return error ? error : cudaStreamSynchronize(cudaStreamPerThread);
}

cudaError_t cudaMemcpy_ptds(void *to, const void *from, size_t bytes, KIND) {
    return then_wait(cudaMemcpyAsync(to, from, bytes, kind, cudaStreamPerThread));
}

cudaError_t cudaMemcpyToSymbol_ptds(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, KIND) {
    return then_wait(
        cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, cudaStreamPerThread));
}

cudaError_t cudaMemcpyFromSymbol_ptds(void *to, const void *symbol, size_t bytes, size_t offset,
                                      KIND) {
    return then_wait(
        cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, cudaStreamPerThread));
}

cudaError_t cudaMemset_ptds(void *pointer, int value, size_t bytes) {
    return cudaMemsetAsync(pointer, value, bytes, cudaStreamPerThread);
}
