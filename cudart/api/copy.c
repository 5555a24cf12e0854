// The API that copies and fills memory. Every form is a box of rows.
#include "cudart/api/stream.h"
#include "cudart/check/checks.h"
#include "cudart/check/footprint.h"
#include "cudart/check/naming.h"
#include "cudart/module.h"
#include "cudart/pages.h"
#include "cudart/session.h"

#include <string.h>

typedef struct cudaExtent Extent;

// One end of a copy.
typedef struct {
    const uint8_t *pointer;
    size_t pitch, slice_bytes;
    Allocation *allocation; // NULL in the program's own memory
    size_t offset, span;    // that the box takes of it
} End;

typedef enum { BLOCKING, ASYNCHRONOUS } Manner;

static End flat(const void *pointer, size_t pitch) {
    return (End){.pointer = pointer, .pitch = pitch};
}

static End solid(struct cudaPitchedPtr box, struct cudaPos at) {
    size_t slice_bytes = box.pitch * box.ysize;
    return (End){.pointer =
                     (uint8_t *)((uintptr_t)box.ptr + at.z * slice_bytes + at.y * box.pitch + at.x),
                 .pitch = box.pitch,
                 .slice_bytes = slice_bytes};
}

static bool is_empty(Extent box) {
    return !box.width || !box.height || !box.depth;
}

static char *why_nowhere(const void *pointer, const char *role) {
    const Allocation *freed = allocation_freed_at(pointer);
    if (freed)
        return g_strdup_printf("its %s, %s, was freed%s; free it after its last use", role,
                               naming_allocation(freed).text,
                               naming_at(caller_line(freed->freed_by)).text);
    return g_strdup_printf("its %s is %s", role, pointer ? "outside every allocation" : "NULL");
}

// Finds where the box lies. Returns what is wrong with that, or NULL.
static char *locate(End *end, const char *role, Extent box) {
    end->allocation = allocation_at(end->pointer);
    const Allocation *in = end->allocation;
    if (!in)
        return !end->pointer || address_is_ours(end->pointer) ? why_nowhere(end->pointer, role)
                                                              : NULL;
    double span = (double)(box.depth - 1) * (double)end->slice_bytes +
                  (double)(box.height - 1) * (double)end->pitch + (double)box.width;
    end->offset = end->pointer - in->address;
    if (span > (double)(in->bytes - end->offset))
        return g_strdup_printf("it needs %.0f bytes of its %s from %s on, but there are only %zu "
                               "in what was allocated%s; mend one of the sizes, which count bytes",
                               span, role, naming_element(in, (int64_t)end->offset).text,
                               in->bytes - end->offset, naming_at(caller_line(in->made_by)).text);
    end->span = (size_t)span;
    return NULL;
}

static uint8_t *row_of(const End *end, size_t slice, size_t row) {
    bool direct = !end->allocation || allocation_is_pinned(end->allocation);
    uint8_t *first = direct ? (uint8_t *)end->pointer : end->allocation->data + end->offset;
    return first + slice * end->slice_bytes + row * end->pitch;
}

static bool on_gpu(const End *end) {
    return end->allocation && !allocation_is_pinned(end->allocation);
}

static void mark_copied(const End *end) {
    if (end->allocation)
        pages_copied(end->allocation, end->offset, end->span);
}

static void follow_host_if_managed(const End *end) {
    if (end->allocation && end->allocation->kind == MEMORY_MANAGED)
        schedule_host_works(pages_follow_host(end->allocation));
}

// Work within the GPU is a kernel of the driver's, which DRAM's bandwidth bounds.
static void schedule_inner_work(WorkStream *stream, uint64_t traffic_bytes) {
    const Machine *machine = &runtime.machine;
    double rate = machine->dram.gb_per_s * 1e9 * machine->dram.efficiency_percent / 100;
    if (run_result(live_run(runtime.live))->timed)
        schedule_kernel(stream, UINT64_MAX, schedule_launch_seconds(stream),
                        (double)traffic_bytes / rate);
}

// Returns whether the host must wait, as it must for pageable memory even if it asks not to.
static bool schedule_transfer(WorkStream *stream, const End *to, const End *from, uint64_t bytes,
                              Manner manner) {
    if (on_gpu(to) && on_gpu(from)) {
        schedule_inner_work(stream, 2 * bytes);
        return false;
    }
    bool pinned = to->allocation && from->allocation;
    if (on_gpu(to) || on_gpu(from))
        schedule_copy(stream, on_gpu(to), live_copy(runtime.live, on_gpu(to), bytes, pinned));
    return manner == BLOCKING || !pinned;
}

static bool in_device_memory(const End *end) {
    return end->allocation && !allocation_on_host(end->allocation);
}

static char *why_wrong_way(const End *to, const End *from, enum cudaMemcpyKind kind) {
    static const char *const kinds[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    const End *ends[] = {from, to};
    Words places[2];
    for (int i = 0; i < 2; i++)
        places[i] = on_gpu(ends[i]) ? naming_allocation(ends[i]->allocation) : words("host memory");
    return g_strdup_printf(
        "it says %s, but copies from %s to %s; %s", kinds[kind], places[0].text, places[1].text,
        on_gpu(to) || on_gpu(from) ? "the destination comes first, and the kind must match"
                                   : "pass the device pointer itself, with no &");
}

// A card goes by where the pointers lead, once those that should be its own are.
static cudaError_t locate_both(const char *call, End *to, End *from, Extent box,
                               enum cudaMemcpyKind kind) {
    g_autofree char *problem = locate(to, "destination", box);
    if (problem || (problem = locate(from, "source", box)))
        return answer_misuse(cudaErrorInvalidValue, DIAG_OUT_OF_BOUNDS, call, problem);
    bool within = kind == cudaMemcpyDeviceToDevice;
    bool inwards = kind == cudaMemcpyHostToDevice, outwards = kind == cudaMemcpyDeviceToHost;
    bool refused =
        ((within || inwards) && !to->allocation) || ((within || outwards) && !from->allocation);
    bool backwards = (inwards && in_device_memory(from) && !on_gpu(to)) ||
                     (outwards && in_device_memory(to) && !on_gpu(from));
    g_autofree char *why = refused || backwards ? why_wrong_way(to, from, kind) : NULL;
    if (refused)
        return answer_misuse(cudaErrorInvalidValue, DIAG_FAULT, call, why);
    if (backwards)
        session_diagnose(DIAG_FAULT, caller_line(caller_now()), "%s goes the wrong way: %s", call,
                         why);
    return cudaSuccess;
}

static size_t row_offset(const End *end, size_t slice, size_t row) {
    return end->offset + slice * end->slice_bytes + row * end->pitch;
}

// With no `from`, it is a memset.
static void check_rows(const char *call, WorkStream *stream, const End *to, const End *from,
                       Extent box) {
    if (!runtime.checks || runtime.fault)
        return;
    int line = caller_line(caller_now());
    Allocation *source = from ? from->allocation : NULL;
    checks_follow_host(source);
    footprints_begin(stream, call, false, line);
    for (size_t slice = 0; slice < box.depth; slice++)
        for (size_t row = 0; row < box.height; row++)
            checks_copy((Spot){to->allocation, row_offset(to, slice, row)},
                        (Spot){source, source ? row_offset(from, slice, row) : 0}, box.width, line);
    footprints_end();
}

// By CUDA's rules, which promise less than the schedule gives: a copy from pageable memory has only
// been staged when an asynchronous call returns.
static bool ends_with_call(const End *to, const End *from, Manner manner) {
    return manner == BLOCKING ? !in_device_memory(to) || !in_device_memory(from) : !to->allocation;
}

static cudaError_t copy(const char *call, End to, End from, Extent box, enum cudaMemcpyKind kind,
                        cudaStream_t stream, Manner manner) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    REQUIRE(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    if (is_empty(box))
        return cudaSuccess;
    if (box.width > to.pitch || box.width > from.pitch)
        return answer_misuse(cudaErrorInvalidPitchValue, DIAG_OUT_OF_BOUNDS, call,
                             "a row is wider than its pitch");
    cudaError_t error = locate_both(call, &to, &from, box, kind);
    if (error)
        return error;
    follow_host_if_managed(&to);
    follow_host_if_managed(&from);
    check_rows(call, found, &to, &from, box);
    if (ends_with_call(&to, &from, manner))
        order_host_waits_stream(found);
    for (size_t slice = 0; slice < box.depth && !runtime.fault; slice++)
        for (size_t row = 0; row < box.height; row++)
            memmove(row_of(&to, slice, row), row_of(&from, slice, row), box.width);
    mark_copied(&to);
    mark_copied(&from);
    if (to.allocation)
        to.allocation->uploaded |= !on_gpu(&from);
    bool waits = schedule_transfer(found, &to, &from, box.width * box.height * box.depth, manner);
    return waits ? schedule_host_waits(schedule_ready(found)) : cudaSuccess;
}

static cudaError_t copy_bytes(const char *call, void *to, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind, cudaStream_t stream, Manner manner) {
    return copy(call, flat(to, bytes), flat(from, bytes), (Extent){bytes, 1, 1}, kind, stream,
                manner);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return copy_bytes(__func__, to, from, bytes, kind, NULL, BLOCKING);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy_bytes(__func__, to, from, bytes, kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    REQUIRE(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, NULL);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind) {
    return copy(__func__, flat(to, to_pitch), flat(from, from_pitch), (Extent){width, height, 1},
                kind, NULL, BLOCKING);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy(__func__, flat(to, to_pitch), flat(from, from_pitch), (Extent){width, height, 1},
                kind, stream, ASYNCHRONOUS);
}

static cudaError_t copy_solid(const struct cudaMemcpy3DParms *is, cudaStream_t stream,
                              Manner manner) {
    REQUIRE(is && !is->srcArray && !is->dstArray, cudaErrorInvalidValue);
    return copy("cudaMemcpy3D", solid(is->dstPtr, is->dstPos), solid(is->srcPtr, is->srcPos),
                is->extent, is->kind, stream, manner);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
    return copy_solid(copy, NULL, BLOCKING);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy_solid(copy, stream, ASYNCHRONOUS);
}

static cudaError_t fill(End to, int value, Extent box, cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    if (is_empty(box))
        return cudaSuccess;
    g_autofree char *problem = box.width > to.pitch ? g_strdup("a row is wider than its pitch")
                                                    : locate(&to, "destination", box);
    if (problem)
        return answer_misuse(cudaErrorInvalidValue, DIAG_OUT_OF_BOUNDS, "cudaMemset", problem);
    if (!to.allocation)
        return answer_misuse(cudaErrorInvalidValue, DIAG_FAULT, "cudaMemset",
                             "its destination is host memory, which needs memset");
    follow_host_if_managed(&to);
    check_rows("cudaMemset", found, &to, NULL, box);
    if (!stream && allocation_on_host(to.allocation))
        order_host_waits_stream(found);
    for (size_t slice = 0; slice < box.depth; slice++)
        for (size_t row = 0; row < box.height; row++)
            allocation_fill(to.allocation, row_offset(&to, slice, row), value, box.width);
    mark_copied(&to);
    schedule_inner_work(found, box.width * box.height * box.depth);
    return cudaSuccess;
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pointer, int value, Extent extent,
                              cudaStream_t stream) {
    return fill(solid(pointer, (struct cudaPos){0}), value, extent, stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pointer, int value, Extent extent) {
    return cudaMemset3DAsync(pointer, value, extent, NULL);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill(flat(pointer, pitch), value, (Extent){width, height, 1}, stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset2DAsync(pointer, pitch, value, width, height, NULL);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
    return cudaMemset2DAsync(pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
    return cudaMemsetAsync(pointer, value, bytes, NULL);
}

#define FIND_VARIABLE(variable, symbol, call)                                                      \
    const Allocation *variable = module_variable(symbol);                                          \
    if (!variable)                                                                                 \
    return answer_misuse(                                                                          \
        cudaErrorInvalidSymbol, DIAG_FAULT, call,                                                  \
        "pass the __device__ or __constant__ variable itself, with no & or quotes")

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    DEVICE_CALL;
    FIND_VARIABLE(variable, symbol, __func__);
    return GIVE(pointer, variable->address);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    DEVICE_CALL;
    FIND_VARIABLE(variable, symbol, __func__);
    return GIVE(bytes, variable->bytes);
}

// `usual` says which way it goes.
static cudaError_t copy_variable(enum cudaMemcpyKind usual, const void *symbol, void *other,
                                 size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                                 cudaStream_t stream, Manner manner) {
    DEVICE_CALL;
    bool inwards = usual == cudaMemcpyHostToDevice;
    const char *call = inwards ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol";
    FIND_VARIABLE(variable, symbol, call);
    REQUIRE(kind == usual || kind >= cudaMemcpyDeviceToDevice, cudaErrorInvalidMemcpyDirection);
    REQUIRE(offset <= variable->bytes, cudaErrorInvalidValue);
    void *own = variable->address + offset;
    return copy_bytes(call, inwards ? own : other, inwards ? other : own, bytes, kind, stream,
                      manner);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    return copy_variable(cudaMemcpyHostToDevice, symbol, (void *)from, bytes, offset, kind, NULL,
                         BLOCKING);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_variable(cudaMemcpyHostToDevice, symbol, (void *)from, bytes, offset, kind, stream,
                         ASYNCHRONOUS);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return copy_variable(cudaMemcpyDeviceToHost, symbol, to, bytes, offset, kind, NULL, BLOCKING);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_variable(cudaMemcpyDeviceToHost, symbol, to, bytes, offset, kind, stream,
                         ASYNCHRONOUS);
}
