// The API that allocates, frees and describes memory.
#include "cudart/api/stream.h"
#include "cudart/check/checks.h"
#include "cudart/check/footprint.h"
#include "cudart/check/naming.h"
#include "cudart/pages.h"
#include "cudart/session.h"
#include "isa/bits.h"

enum { PITCH_BYTES = 512, HOST_ALLOC_FLAGS = 7, HOST_REGISTER_FLAGS = 15 };

static cudaError_t allocate(const char *call, MemoryKind kind, void **pointer, size_t bytes) {
    DEVICE_CALL;
    REQUIRE(pointer, cudaErrorInvalidValue);
    Allocation *allocation = bytes ? allocation_new(kind, bytes, NULL) : NULL;
    *pointer = allocation ? allocation->address : NULL;
    if (allocation) {
        allocation->made_by = caller_now();
        checks_allocated(allocation);
    }
    if (allocation || !bytes)
        return cudaSuccess;
    // Where a card would have had room, an error would make a right program look wrong.
    if (bytes <= allocation_free_bytes()) {
        Diagnostics *diagnostics = diagnostics_new();
        diagnostics_add(diagnostics, DIAG_LIMIT, NULL, NOWHERE,
                        "this computer has too little memory for a %s of %s", call,
                        words_plural(bytes, "byte").text);
        session_stop(diagnostics);
    }
    return answer_why(cudaErrorMemoryAllocation, call, "%s has no room for %s",
                      kind == MEMORY_DEVICE ? runtime.machine.name : "this computer",
                      words_plural(bytes, "byte").text);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return allocate("cudaMalloc", MEMORY_DEVICE, pointer, bytes);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    cudaError_t error = allocate(__func__, MEMORY_DEVICE, pointer, bytes);
    if (!error && bytes)
        footprints_call(__func__, found, allocation_at(*pointer), USE_ALLOCATE);
    return error;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    DEVICE_CALL;
    size_t bytes;
    REQUIRE(pitch && width <= INT32_MAX, cudaErrorInvalidValue);
    *pitch = round_up(width, PITCH_BYTES);
    REQUIRE(g_size_checked_mul(&bytes, *pitch, height), cudaErrorMemoryAllocation);
    cudaError_t error = allocate("cudaMallocPitch", MEMORY_DEVICE, pointer, bytes);
    if (!error && bytes)
        allocation_at(*pointer)->pitch = *pitch;
    return error;
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent) {
    size_t rows;
    REQUIRE(pointer && g_size_checked_mul(&rows, extent.height, extent.depth),
            cudaErrorInvalidValue);
    *pointer = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue);
    return allocate("cudaMallocManaged", MEMORY_MANAGED, pointer, bytes);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    DEVICE_CALL;
    REQUIRE(flags <= HOST_ALLOC_FLAGS, cudaErrorInvalidValue);
    cudaError_t error = allocate("cudaHostAlloc", MEMORY_PINNED, pointer, bytes);
    if (!error && bytes)
        allocation_at(*pointer)->flags = flags;
    return error;
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return allocate("cudaMallocHost", MEMORY_PINNED, pointer, bytes);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    DEVICE_CALL;
    REQUIRE(pointer && bytes && bytes <= PTRDIFF_MAX && flags <= HOST_REGISTER_FLAGS &&
                !address_is_ours(pointer),
            cudaErrorInvalidValue);
    REQUIRE(allocation_register(pointer, bytes, NULL), cudaErrorHostMemoryAlreadyRegistered);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
    DEVICE_CALL;
    Allocation *allocation = allocation_at(pointer);
    REQUIRE(allocation, cudaErrorHostMemoryNotRegistered);
    REQUIRE(allocation->kind == MEMORY_REGISTERED && allocation->address == pointer &&
                !allocation->is_variable,
            cudaErrorInvalidValue);
    allocation_free(allocation);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
    DEVICE_CALL;
    const Allocation *allocation = allocation_at(on_host);
    REQUIRE(allocation && allocation_on_host(allocation) && !flags, cudaErrorInvalidValue);
    return GIVE(on_device, on_host);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
    DEVICE_CALL;
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(allocation && allocation_is_pinned(allocation), cudaErrorInvalidValue);
    return GIVE(flags, allocation->flags | cudaHostAllocMapped);
}

// NULL if nothing is wrong.
static char *why_not_freed(const Allocation *allocation, const uint8_t *pointer, bool pinned) {
    const Allocation *freed = allocation ? NULL : allocation_freed_at(pointer);
    if (freed)
        return g_strdup_printf("%s was already freed%s; free it only once",
                               naming_allocation(freed).text,
                               naming_at(caller_line(freed->freed_by)).text);
    if (!allocation || !allocation->made_by)
        return g_strdup(address_is_ours(pointer)
                            ? "the pointer is not one that an allocating call gave"
                            : "CUDA did not allocate this; memory from malloc needs free()");
    if (allocation->address != pointer)
        return g_strdup_printf("the pointer leads to %s; pass the start of the allocation",
                               naming_element(allocation, pointer - allocation->address).text);
    if (pinned != (allocation->kind == MEMORY_PINNED))
        return g_strdup_printf("%s, allocated%s, needs %s", naming_allocation(allocation).text,
                               naming_at(caller_line(allocation->made_by)).text,
                               pinned ? "cudaFree" : "cudaFreeHost");
    return NULL;
}

// With no stream, it waits for all work.
static cudaError_t release(const char *call, void *pointer, bool pinned, WorkStream *stream) {
    DEVICE_CALL;
    if (!pointer)
        return cudaSuccess;
    Allocation *allocation = allocation_at(pointer);
    g_autofree char *why = why_not_freed(allocation, pointer, pinned);
    if (why)
        return answer_misuse(cudaErrorInvalidValue, DIAG_FAULT, call, why);
    if (allocation->kind == MEMORY_MANAGED)
        schedule_host_works(pages_follow_host(allocation));
    if (stream)
        footprints_call(call, stream, allocation, USE_FREE);
    else
        order_host_waits_all();
    cudaError_t error = stream ? cudaSuccess : schedule_host_waits(schedule_end());
    if (!error)
        allocation_free(allocation);
    return error;
}

cudaError_t cudaFree(void *pointer) {
    return release("cudaFree", pointer, false, NULL);
}

cudaError_t cudaFreeHost(void *pointer) {
    return release("cudaFreeHost", pointer, true, NULL);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    return release("cudaFreeAsync", pointer, false, found);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    DEVICE_CALL;
    if (free_bytes)
        *free_bytes = allocation_free_bytes();
    if (total_bytes)
        *total_bytes = (size_t)runtime.machine.memory_mib << 20;
    return cudaSuccess;
}

// A compiler without __managed__ leaves such a variable in the program's own memory.
static bool is_managed(const Allocation *allocation) {
    return allocation && (allocation->kind == MEMORY_MANAGED ||
                          (allocation->kind == MEMORY_REGISTERED && allocation->is_variable));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    API_CALL;
    const Allocation *allocation = allocation_at(pointer);
    struct cudaPointerAttributes is = {.device = cudaInvalidDeviceId,
                                       .hostPointer = (void *)pointer};
    if (allocation)
        is = (struct cudaPointerAttributes){
            .type = is_managed(allocation)           ? cudaMemoryTypeManaged
                    : allocation_on_host(allocation) ? cudaMemoryTypeHost
                                                     : cudaMemoryTypeDevice,
            .devicePointer = (void *)pointer,
            .hostPointer = allocation_on_host(allocation) ? (void *)pointer : NULL};
    if (!attributes)
        return GIVE(attributes, is);
    // Before CUDA 13, the structure reserves nothing.
    memcpy(attributes, &is, offsetof(struct cudaPointerAttributes, reserved));
    return cudaSuccess;
}

// NULL unless the whole range is managed.
static Allocation *managed_range(const void *pointer, size_t bytes, size_t *offset) {
    Allocation *allocation = allocation_at(pointer);
    if (!is_managed(allocation))
        return NULL;
    *offset = (const uint8_t *)pointer - allocation->address;
    return bytes <= allocation->bytes - *offset ? allocation : NULL;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    size_t offset;
    Allocation *managed = managed_range(pointer, bytes, &offset);
    bool to_gpu = location.type == cudaMemLocationTypeDevice;
    REQUIRE(managed && location.type && !flags, cudaErrorInvalidValue);
    REQUIRE(!to_gpu || location.id == 0, cudaErrorInvalidDevice);
    schedule_host_works(pages_follow_host(managed));
    if (managed->pages)
        schedule_copy(found, to_gpu, pages_prefetch(managed, offset, bytes, to_gpu));
    return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    DEVICE_CALL;
    size_t offset;
    Allocation *managed = managed_range(pointer, bytes, &offset);
    REQUIRE(managed && advice >= cudaMemAdviseSetReadMostly &&
                advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue);
    schedule_host_works(pages_follow_host(managed));
    if (managed->pages)
        pages_advise(managed, offset, bytes, advice, location.type == cudaMemLocationTypeDevice);
    return cudaSuccess;
}

// A card that can share pages with the host while it runs has no need to know.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    size_t offset;
    REQUIRE(managed_range(pointer, bytes, &offset) && flags <= cudaMemAttachSingle,
            cudaErrorInvalidValue);
    return cudaSuccess;
}
