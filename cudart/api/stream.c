#include "cudart/api/stream.h"

#include "cudart/check/order.h"
#include "cudart/pages.h"

enum { GREATEST_PRIORITY = -5 };

typedef struct CUevent_st {
    double seconds;
    bool recorded, timed;
    Clock *clock;
} Event;

static GHashTable *streams, *events;

static void stream_free(void *stream) {
    g_clear_pointer(&((WorkStream *)stream)->clock, g_array_unref);
    g_free(stream);
}

static void event_free(void *event) {
    g_clear_pointer(&((Event *)event)->clock, g_array_unref);
    g_free(event);
}

static GHashTable *set(GHashTable **handles) {
    if (!*handles)
        *handles =
            g_hash_table_new_full(NULL, NULL, handles == &streams ? stream_free : event_free, NULL);
    return *handles;
}

void stream_forget_all(void) {
    g_hash_table_remove_all(set(&streams));
    g_hash_table_remove_all(set(&events));
}

WorkStream *stream_named(cudaStream_t handle) {
    static _Thread_local WorkStream per_thread;
    if (!handle || handle == cudaStreamLegacy)
        return schedule_default_stream();
    return handle == cudaStreamPerThread ? &per_thread : g_hash_table_lookup(set(&streams), handle);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    DEVICE_CALL;
    REQUIRE(stream && flags <= cudaStreamNonBlocking, cudaErrorInvalidValue);
    WorkStream made = {.flags = flags, .priority = CLAMP(priority, GREATEST_PRIORITY, 0)};
    g_hash_table_add(set(&streams), *stream = g_memdup2(&made, sizeof made));
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    DEVICE_CALL;
    REQUIRE(g_hash_table_remove(set(&streams), stream), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    return GIVE(flags, found->flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    return GIVE(priority, found->priority);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    return GIVE(device, 0);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    return GIVE(status, cudaStreamCaptureStatusNone);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    cudaError_t error = schedule_host_asks(schedule_ready(found));
    if (!error)
        order_host_waits_stream(found);
    return error;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    order_host_waits_stream(found);
    return schedule_host_waits(schedule_ready(found));
}

static cudaError_t check_callback(cudaStream_t stream, bool is_valid, cudaError_t *fault) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    REQUIRE(is_valid, cudaErrorInvalidValue);
    *fault = runtime.fault;
    order_add(found);
    order_host_waits_stream(found); // a callback may tell the other threads
    return cudaSuccess;
}

// The stream's earlier work is done already. The lock is not held, so other threads can go on.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
    cudaError_t fault = cudaSuccess, error = check_callback(stream, callback && !flags, &fault);
    if (callback && !error)
        callback(stream, fault, data);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    cudaError_t fault = cudaSuccess, error = check_callback(stream, function != NULL, &fault);
    if (function && !error && !fault)
        function(data);
    return error;
}

#define CHECK_EVENT(event)                                                                         \
    REQUIRE((event) && g_hash_table_contains(set(&events), event), cudaErrorInvalidResourceHandle)

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    DEVICE_CALL;
    REQUIRE(event && flags < 2 * cudaEventInterprocess, cudaErrorInvalidValue);
    Event made = {.timed = !(flags & cudaEventDisableTiming)};
    g_hash_table_add(set(&events), *event = g_memdup2(&made, sizeof made));
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    DEVICE_CALL;
    REQUIRE(g_hash_table_remove(set(&events), event), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    CHECK_EVENT(event);
    REQUIRE(!flags, cudaErrorInvalidValue);
    schedule_host_works(pages_follow_host(NULL));
    schedule_until(found, 0);
    event->seconds = found->done_seconds;
    event->recorded = true;
    order_record(&event->clock, found);
    found->ends_in_event = event->timed;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    DEVICE_CALL;
    FIND_STREAM(found, stream);
    CHECK_EVENT(event);
    REQUIRE(!flags, cudaErrorInvalidValue);
    schedule_until(found, event->seconds);
    order_stream_waits(found, event->clock);
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    DEVICE_CALL;
    CHECK_EVENT(event);
    cudaError_t error = schedule_host_asks(event->seconds);
    if (!error)
        order_host_waits_event(event->clock);
    return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    DEVICE_CALL;
    CHECK_EVENT(event);
    order_host_waits_event(event->clock);
    return schedule_host_waits(event->seconds);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    DEVICE_CALL;
    CHECK_EVENT(start);
    CHECK_EVENT(stop);
    REQUIRE(start->recorded && stop->recorded && start->timed && stop->timed,
            cudaErrorInvalidResourceHandle);
    cudaError_t error = schedule_host_asks(MAX(start->seconds, stop->seconds));
    if (error == cudaErrorNotReady)
        return answer_why(error, "cudaEventElapsedTime",
                          "an event has yet to happen; call cudaEventSynchronize first");
    if (!run_result(live_run(runtime.live))->timed)
        reply_note(&runtime.reply, "under --timing off, no time passes between events");
    return error ? error : GIVE(milliseconds, (float)((stop->seconds - start->seconds) * 1e3));
}
