#include "cudart/check/order.h"

// A clock holds, for each stream, the serial of its last work that is known to be done.
static struct {
    Clock *host, *all;
    Clock *blocking; // of the streams that the default one waits for
    unsigned streams;
    uint64_t serial;
} order;

static uint64_t reading(const Clock *clock, unsigned stream) {
    return clock && stream < clock->len ? g_array_index(clock, uint64_t, stream) : 0;
}

static void advance(Clock **clock, unsigned stream, uint64_t serial) {
    if (serial <= reading(*clock, stream))
        return;
    if (!*clock)
        *clock = g_array_new(false, true, sizeof(uint64_t));
    g_array_set_size(*clock, MAX((*clock)->len, stream + 1));
    g_array_index(*clock, uint64_t, stream) = serial;
}

static void join(Clock **clock, const Clock *other) {
    for (unsigned stream = other ? other->len : 0; stream--;)
        advance(clock, stream, reading(other, stream));
}

Ticket order_add(WorkStream *stream) {
    if (!runtime.checks)
        return (Ticket){0};
    const WorkStream *standard = schedule_default_stream();
    if (!stream->number)
        stream->number = ++order.streams;
    join(&stream->clock, order.host);
    if (schedule_is_blocking(stream))
        join(&stream->clock, stream == standard ? order.blocking : standard->clock);
    advance(&stream->clock, stream->number, ++order.serial);
    if (schedule_is_blocking(stream))
        join(&order.blocking, stream->clock);
    advance(&order.all, stream->number, order.serial);
    return (Ticket){stream->number, order.serial};
}

bool order_precedes(Ticket earlier, const WorkStream *stream) {
    return earlier.serial <= reading(stream->clock, earlier.stream);
}

bool order_precedes_host(Ticket earlier) {
    return earlier.serial <= reading(order.host, earlier.stream);
}

void order_record(Clock **event, WorkStream *stream) {
    order_add(stream);
    g_clear_pointer(event, g_array_unref);
    join(event, stream->clock);
}

void order_stream_waits(WorkStream *stream, const Clock *event) {
    join(&stream->clock, event);
    order_add(stream);
}

void order_host_waits_event(const Clock *event) {
    join(&order.host, event);
}

void order_host_waits_stream(const WorkStream *stream) {
    join(&order.host, stream == schedule_default_stream() ? order.blocking : stream->clock);
}

void order_host_waits_all(void) {
    join(&order.host, order.all);
}
