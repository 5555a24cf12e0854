// The ways in which programs and compilers ask for a launch.
#include "cudart/launch.h"
#include "cudart/session.h"

#include <string.h>

enum { MOST_NESTED = 8, MOST_PARAMETER_BYTES = 32764 };

// <<< >>> gives its shape before its arguments are worked out, and they may launch kernels too.
static _Thread_local struct {
    LaunchShape shapes[MOST_NESTED];
    unsigned count;
    uint8_t *parameters; // from cudaSetupArgument()
} pending;

static cudaError_t launch(const void *function, const LaunchShape *shape, void **arguments) {
    DEVICE_CALL;
    Function *found = module_function(function);
    if (!found)
        return answer_why(cudaErrorInvalidResourceHandle, "a launch",
                          "that is no __global__ function");
    const PtxEntry *entry = found->entry;
    REQUIRE(arguments || !entry->parameter_count, cudaErrorInvalidValue);
    g_autofree uint8_t *parameters = g_malloc0(entry->parameter_bytes + 1);
    for (unsigned i = 0; i < entry->parameter_count; i++)
        memcpy(parameters + entry->parameters[i].offset, arguments[i], entry->parameters[i].bytes);
    return launch_function(found, shape, parameters);
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return launch(function, &(LaunchShape){grid, block, shared_bytes, stream, false}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                        void **arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
    return launch(function, &(LaunchShape){grid, block, shared_bytes, stream, true}, arguments);
}

// The attributes that are passed over only tune the card.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments) {
    REQUIRE(config, cudaErrorInvalidValue);
    LaunchShape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes,
                         config->stream, false};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *is = &config->attrs[i];
        shape.cooperative |= is->id == cudaLaunchAttributeCooperative && is->val.cooperative;
        if (is->id == cudaLaunchAttributeClusterDimension &&
            is->val.clusterDim.x * is->val.clusterDim.y * is->val.clusterDim.z > 1)
            session_refuse("thread block clusters are not supported yet");
    }
    return launch(function, &shape, arguments);
}

// nvcc launches by a handle, for which the function's own address serves.
cudaError_t __cudaGetKernel(const void **handle, const void *function) {
    return GIVE(handle, function);
}

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    REQUIRE(pending.count < MOST_NESTED, cudaErrorInvalidConfiguration);
    pending.shapes[pending.count++] = (LaunchShape){grid, block, shared_bytes, stream, false};
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    return cudaConfigureCall(grid, block, shared_bytes, stream);
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream) {
    REQUIRE(pending.count, cudaErrorMissingConfiguration);
    const LaunchShape *shape = &pending.shapes[--pending.count];
    *grid = shape->grid;
    *block = shape->block;
    *shared_bytes = shape->shared_bytes;
    *stream = shape->stream;
    return cudaSuccess;
}

// Before CUDA 9, and in clang when it finds no toolkit, arguments are handed over one by one.
cudaError_t cudaSetupArgument(const void *argument, size_t bytes, size_t offset) {
    REQUIRE(bytes <= MOST_PARAMETER_BYTES && offset <= MOST_PARAMETER_BYTES - bytes,
            cudaErrorInvalidValue);
    if (!pending.parameters)
        pending.parameters = g_malloc0(MOST_PARAMETER_BYTES);
    memcpy(pending.parameters + offset, argument, bytes);
    return cudaSuccess;
}

cudaError_t cudaLaunch(const void *function) {
    g_autofree uint8_t *parameters = g_steal_pointer(&pending.parameters);
    REQUIRE(pending.count, cudaErrorMissingConfiguration);
    LaunchShape shape = pending.shapes[--pending.count];
    DEVICE_CALL;
    Function *found = module_function(function);
    REQUIRE(found, cudaErrorInvalidResourceHandle);
    REQUIRE(parameters || !found->entry->parameter_count, cudaErrorInvalidValue);
    return launch_function(found, &shape, parameters);
}
