// A machine in CUDA's words.
#include "cudart/api/device.h"

#include <math.h>

// A compute capability is a set of limits, and these two tell them apart. Any other machine is
// given the first.
static const struct {
    unsigned shared_kib, max_blocks;
    int major, minor;
    int channel_bits; // of its kind of DRAM
} capabilities[] = {{228, 32, 9, 0, 128}, {100, 24, 8, 9, 32}, {100, 16, 8, 6, 32},
                    {164, 32, 8, 0, 128}, {64, 16, 7, 5, 32},  {64, 32, 6, 0, 128},
                    {96, 32, 5, 2, 32}};

static void describe_generation(const Machine *machine, struct cudaDeviceProp *is) {
    size_t found = G_N_ELEMENTS(capabilities) - 1;
    while (found && (capabilities[found].shared_kib != machine->gpu.shared_kib ||
                     capabilities[found].max_blocks != machine->gpu.max_blocks))
        found--;
    is->major = capabilities[found].major;
    is->minor = capabilities[found].minor;
    // Programs take the bandwidth as twice the clock times the width.
    is->memoryBusWidth = capabilities[found].channel_bits * (int)machine->dram.channels;
    is->memoryClockRate = (int)lround(machine->dram.gb_per_s * 1e6 * 8 / 2 / is->memoryBusWidth);
}

struct cudaDeviceProp device_properties(const Machine *machine) {
    const GpuSpec *gpu = &machine->gpu;
    int threads = (int)MIN(gpu->max_block_threads, 1024);
    struct cudaDeviceProp is = {
        .clockRate = (int)lround(machine->clock_mhz * 1000),
        .multiProcessorCount = (int)gpu->sms,
        .warpSize = (int)gpu->warp_size,
        .singleToDoublePrecisionPerfRatio =
            (int)lround(machine->units[TIMING_FP32].rate / machine->units[TIMING_FP64].rate),

        .maxThreadsPerBlock = threads,
        .maxThreadsDim = {threads, threads, MIN(threads, 64)},
        .maxGridSize = {INT32_MAX, UINT16_MAX, UINT16_MAX},
        .maxThreadsPerMultiProcessor = (int)(gpu->max_warps * gpu->warp_size),
        .maxBlocksPerMultiProcessor = (int)gpu->max_blocks,
        .regsPerBlock = (int)gpu->registers,
        .regsPerMultiprocessor = (int)gpu->registers,

        .sharedMemPerBlock = (size_t)MIN(gpu->shared_block_kib, 48) << 10,
        .sharedMemPerBlockOptin = (size_t)gpu->shared_block_kib << 10,
        .sharedMemPerMultiprocessor = (size_t)gpu->shared_kib << 10,
        .reservedSharedMemPerBlock = gpu->shared_reserved_bytes,
        .totalGlobalMem = (size_t)machine->memory_mib << 20,
        .totalConstMem = 64 << 10,
        .l2CacheSize = (int)(machine->l2.kib << 10),
        .globalL1CacheSupported = machine->l1.kib > 0,
        .localL1CacheSupported = machine->l1.kib > 0,
        .memPitch = INT32_MAX,
        .textureAlignment = 512,
        .texturePitchAlignment = 32,
        .surfaceAlignment = 512,

        .asyncEngineCount = 2,
        .deviceOverlap = 1,
        .concurrentKernels = 1,
        .streamPrioritiesSupported = 1,
        .computePreemptionSupported = 1,
        .cooperativeLaunch = 1,
        .unifiedAddressing = 1,
        .canMapHostMemory = 1,
        .hostRegisterSupported = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
        .memoryPoolsSupported = 1,
    };
    g_snprintf(is.name, sizeof is.name, "%s (simulated by gpusim)", machine->name);
    describe_generation(machine, &is);
    return is;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    API_CALL;
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    return GIVE(properties, device_properties(&runtime.machine));
}

// The attributes that are not listed are of features that gpusim lacks.
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    API_CALL;
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    REQUIRE(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue);
    struct cudaDeviceProp is = device_properties(&runtime.machine);
#define CUDA_ATTRIBUTE(name, code, field) [code] = (int)is.field,
    const int values[cudaDevAttrMax] = {
#include "cudart/attributes.def"
    };
    return GIVE(value, values[attribute]);
}
