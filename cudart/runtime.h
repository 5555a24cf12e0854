// What the parts of the CUDA runtime share. Every call does its work at once, under one lock, and
// only its time follows the streams: see schedule.h. CUDA's API has no context argument, so unlike
// the simulator this library keeps its state in globals.
#pragma once

#include "cudart/cuda_api.h"
#include "front/cuda/sources.h"
#include "front/reply.h"
#include "sim/run/live.h"

enum { LIMIT_KINDS = cudaLimitPersistingL2CacheSize + 1 };

typedef struct {
    Machine machine;
    Code code;             // that kernels are to run from, if they can
    bool code_is_demanded; // by --code, so a tool that is missing is an error
    bool checks;           // --check was given
    Live *live;
    Sources *sources;
    Reply reply;
    size_t limits[LIMIT_KINDS];
    // A kernel's fault, which the host learns of when it next waits, and then from every call.
    cudaError_t fault;
    bool fault_seen;
    GString *printed; // by kernels, and held back likewise
    bool has_printed;
    struct Allocation *heap; // for malloc() in kernels, from its first use
} Runtime;

extern Runtime runtime;

// Takes the lock, and starts the runtime if this is the first call.
GRecMutex *runtime_enter(void);
void runtime_leave(GRecMutex **lock);
GRecMutex *runtime_lock(void);

// Returns the error, and keeps it for cudaGetLastError(). Under --check, it is a diagnostic too.
cudaError_t answer(cudaError_t error);

// The same for an error that has had its diagnostic.
cudaError_t answer_told(cudaError_t error);

// The same, with a note for the report, since few programs check.
cudaError_t answer_why(cudaError_t error, const char *call, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// The same for what no correct program does, which is a diagnostic at the call's line.
cudaError_t answer_misuse(cudaError_t error, DiagnosticKind kind, const char *call,
                          const char *why);

// Shows what kernels have printed, and returns their fault if there was one.
cudaError_t runtime_catch_up(void);

// Each function of the API begins with one of these. The second is for those that a fault stops.
#define API_CALL                                                                                   \
    GRecMutex *lock G_GNUC_UNUSED __attribute__((cleanup(runtime_leave))) = runtime_enter()
#define DEVICE_CALL                                                                                \
    API_CALL;                                                                                      \
    if (runtime.fault_seen)                                                                        \
    return answer(runtime.fault)

#define REQUIRE(condition, error)                                                                  \
    if (!(condition))                                                                              \
    return answer(error)

// Stores a result where the program asked for it.
#define GIVE(where, value)                                                                         \
    ((where) ? (*(where) = (value), cudaSuccess) : answer(cudaErrorInvalidValue))
