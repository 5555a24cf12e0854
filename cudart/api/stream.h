// Streams and events, as the program holds them.
#pragma once

#include "cudart/schedule.h"

// NULL if the handle names none.
WorkStream *stream_named(cudaStream_t handle);

// After a reset, no earlier handle is valid.
void stream_forget_all(void);

// For a function of the API: declares `stream`, or fails the call.
#define FIND_STREAM(stream, handle)                                                                \
    WorkStream *stream = stream_named(handle);                                                     \
    REQUIRE(stream, cudaErrorInvalidResourceHandle)
