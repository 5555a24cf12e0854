// What CUDA promises about the order of work, kept as vector clocks. Work runs here in the order of
// the calls, so a missing synchronisation changes no result; this is how --check still sees it.
// Without --check, nothing is kept. All host threads count as one.
#pragma once

#include "cudart/schedule.h"

// One launch, copy or memset.
typedef struct {
    unsigned stream; // from 1
    uint64_t serial;
} Ticket;

// Adds work to a stream.
Ticket order_add(WorkStream *stream);

// Whether that work is sure to have ended, before the stream's latest begins or the host goes on.
bool order_precedes(Ticket earlier, const WorkStream *stream);
bool order_precedes_host(Ticket earlier);

// An event is the clock that it was last recorded with. It starts as NULL.
void order_record(Clock **event, WorkStream *stream);
void order_stream_waits(WorkStream *stream, const Clock *event);

void order_host_waits_event(const Clock *event);
void order_host_waits_stream(const WorkStream *stream);
void order_host_waits_all(void);
