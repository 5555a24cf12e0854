#include "cudart/api/device.h"

#include "cudart/api/stream.h"
#include "cudart/check/checks.h"
#include "cudart/check/order.h"
#include "cudart/module.h"
#include "isa/bits.h"

enum { MAX_STACK_BYTES = 512 << 10, STACK_ALIGNMENT = 16 };

static struct {
    unsigned flags;
    enum cudaFuncCache cache;
} settings;

void device_reset_settings(void) {
    settings.flags = settings.cache = 0;
    runtime.limits[cudaLimitStackSize] = 1024;
    runtime.limits[cudaLimitPrintfFifoSize] = (size_t)runtime.machine.gpu.sms << 16;
    runtime.limits[cudaLimitMallocHeapSize] = 8 << 20;
    runtime.limits[cudaLimitDevRuntimePendingLaunchCount] = 2048;
    runtime.limits[cudaLimitMaxL2FetchGranularity] = 64;
    runtime.limits[cudaLimitPersistingL2CacheSize] =
        ((size_t)runtime.machine.l2.kib << 10) * 3 / 16;
    runtime.heap = NULL;
    runtime.has_printed = false;
}

cudaError_t cudaGetDeviceCount(int *count) {
    return GIVE(count, 1);
}

cudaError_t cudaGetDevice(int *device) {
    return GIVE(device, 0);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
    REQUIRE(wanted, cudaErrorInvalidValue);
    return GIVE(device, 0);
}

cudaError_t cudaSetDevice(int device) {
    API_CALL;
    return device == 0 ? cudaSuccess
                       : answer_why(cudaErrorInvalidDevice, __func__, "there is only device 0");
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    cudaError_t error = cudaSetDevice(device);
    return error || !flags ? error : cudaSetDeviceFlags(device_flags);
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device) {
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    REQUIRE(id && length > 0, cudaErrorInvalidValue);
    g_strlcpy(id, "0000:00:00.0", length);
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    return GIVE(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    return GIVE(version, CUDART_VERSION);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    API_CALL;
    REQUIRE(flags <= cudaDeviceMask && count_bits(flags & cudaDeviceScheduleMask) <= 1,
            cudaErrorInvalidValue);
    settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    API_CALL;
    return GIVE(flags, settings.flags | cudaDeviceMapHost);
}

static bool is_limit(enum cudaLimit limit) {
    return (unsigned)limit < LIMIT_KINDS && limit != cudaLimitDevRuntimeSyncDepth;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    DEVICE_CALL;
    REQUIRE(is_limit(limit), cudaErrorUnsupportedLimit);
    REQUIRE(limit != cudaLimitStackSize || value <= MAX_STACK_BYTES, cudaErrorInvalidValue);
    if ((limit == cudaLimitMallocHeapSize && runtime.heap) ||
        (limit == cudaLimitPrintfFifoSize && runtime.has_printed))
        return answer_why(cudaErrorInvalidValue, __func__, "a kernel has used that memory already");
    runtime.limits[limit] = limit == cudaLimitStackSize ? round_up(value, STACK_ALIGNMENT) : value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    DEVICE_CALL;
    REQUIRE(is_limit(limit), cudaErrorUnsupportedLimit);
    return GIVE(value, runtime.limits[limit]);
}

// Only a preference, which the machine's own keys overrule.
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config) {
    DEVICE_CALL;
    REQUIRE(config <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    settings.cache = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config) {
    DEVICE_CALL;
    return GIVE(config, settings.cache);
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
    REQUIRE(config <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config) {
    API_CALL;
    return GIVE(config, runtime.machine.gpu.shared_bank_bytes == 8 ? cudaSharedMemBankSizeEightByte
                                                                   : cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    REQUIRE(device == 0 && peer == 0, cudaErrorInvalidDevice);
    return GIVE(can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    REQUIRE(!flags, cudaErrorInvalidValue);
    return answer(peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return answer(peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessNotEnabled);
}

cudaError_t cudaDeviceSynchronize(void) {
    DEVICE_CALL;
    order_host_waits_all();
    return schedule_host_waits(schedule_end());
}

// After a fault, not even this gives the process its card back.
cudaError_t cudaDeviceReset(void) {
    API_CALL;
    schedule_host_waits(schedule_end());
    order_host_waits_all();
    checks_tell_leaks();
    cudaGetLastError();
    if (runtime.fault)
        runtime.fault = cudaErrorDevicesUnavailable;
    allocation_free_all();
    stream_forget_all();
    module_reset();
    device_reset_settings();
    return cudaSuccess;
}

cudaError_t cudaProfilerStart(void) {
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void) {
    return cudaSuccess;
}

// The names that textbooks use.
#define OLD_NAME(name, parameters, ...)                                                            \
    cudaError_t cudaThread##name parameters {                                                      \
        return cudaDevice##name(__VA_ARGS__);                                                      \
    }
// clang-format off
OLD_NAME(Synchronize, (void), )
OLD_NAME(SetLimit, (enum cudaLimit limit, size_t value), limit, value)
OLD_NAME(GetLimit, (size_t *value, enum cudaLimit limit), value, limit)
OLD_NAME(SetCacheConfig, (enum cudaFuncCache config), config)
OLD_NAME(GetCacheConfig, (enum cudaFuncCache *config), config)
// clang-format on

cudaError_t cudaThreadExit(void) {
    return cudaDeviceReset();
}
