// The API that asks about a kernel: its attributes and its occupancy.
#include "cudart/module.h"
#include "sim/gpu/occupancy.h"

#define FIND_FUNCTION(found, host)                                                                 \
    Function *found = module_function(host);                                                       \
    REQUIRE(found, cudaErrorInvalidResourceHandle)

static unsigned blocks_on_an_sm(Function *function, unsigned threads, size_t dynamic_bytes) {
    Kernel kernel = *function_plain_kernel(function);
    kernel.shared_bytes += dynamic_bytes;
    bool fits = threads <= runtime.machine.gpu.max_block_threads &&
                dynamic_bytes <= (size_t)function->max_dynamic_shared_bytes;
    return fits ? occupancy_of(&runtime.machine, &kernel, threads).blocks : 0;
}

static int largest_block(Function *function) {
    const GpuSpec *gpu = &runtime.machine.gpu;
    unsigned threads = gpu->max_block_threads, bound = function->entry->max_threads;
    while (threads > gpu->warp_size && !blocks_on_an_sm(function, threads, 0))
        threads -= gpu->warp_size;
    return (int)(bound ? MIN(bound, threads) : threads);
}

static size_t constant_bytes(void) {
    const Program *program = live_program(runtime.live);
    size_t bytes = 0;
    for (unsigned i = 0; i < program->array_count; i++)
        bytes += program->arrays[i].role == ARRAY_CONST ? array_bytes(&program->arrays[i]) : 0;
    return bytes;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) {
    DEVICE_CALL;
    FIND_FUNCTION(found, function);
    Kernel kernel = *function_plain_kernel(found);
    struct cudaFuncAttributes is = {.sharedSizeBytes = found->static_shared_bytes,
                                    .constSizeBytes = constant_bytes(),
                                    .localSizeBytes = kernel.local_bytes,
                                    .maxThreadsPerBlock = largest_block(found),
                                    .numRegs = (int)kernel_charged_registers(&kernel),
                                    .ptxVersion = (int)found->architecture,
                                    .binaryVersion = (int)found->architecture,
                                    .maxDynamicSharedSizeBytes = found->max_dynamic_shared_bytes,
                                    .preferredShmemCarveout = found->carveout_percent};
    return GIVE(attributes, is);
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute,
                                 int value) {
    DEVICE_CALL;
    FIND_FUNCTION(found, function);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                cudaErrorInvalidValue);
        found->carveout_percent = value;
        return cudaSuccess;
    }
    REQUIRE(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
                value + found->static_shared_bytes <= runtime.machine.gpu.shared_block_kib << 10,
            cudaErrorInvalidValue);
    found->max_dynamic_shared_bytes = value;
    return cudaSuccess;
}

static cudaError_t accept_preference(const void *function, bool is_valid) {
    DEVICE_CALL;
    FIND_FUNCTION(found, function);
    return answer(is_valid ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache config) {
    return accept_preference(function, config <= cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, enum cudaSharedMemConfig config) {
    return accept_preference(function, config <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *function, int block_threads, size_t shared_bytes, unsigned flags) {
    DEVICE_CALL;
    FIND_FUNCTION(found, function);
    REQUIRE(block_threads > 0 && flags <= cudaOccupancyDisableCachingOverride,
            cudaErrorInvalidValue);
    return GIVE(blocks, (int)blocks_on_an_sm(found, block_threads, shared_bytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                          int block_threads, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, function, block_threads, shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *function,
                                                      int blocks, int block_threads) {
    DEVICE_CALL;
    FIND_FUNCTION(found, function);
    REQUIRE(blocks > 0 && block_threads > 0 &&
                blocks_on_an_sm(found, block_threads, 0) >= (unsigned)blocks,
            cudaErrorInvalidValue);
    size_t share = ((size_t)runtime.machine.gpu.shared_kib << 10) / blocks;
    size_t left = share - block_shared_bytes(&runtime.machine, function_plain_kernel(found));
    return GIVE(shared_bytes, MIN(left, (size_t)found->max_dynamic_shared_bytes));
}
