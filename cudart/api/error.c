// How a call fails, and the API that asks about it.
#include "cudart/check/naming.h"
#include "cudart/session.h"

static _Thread_local cudaError_t last_error;

cudaError_t answer_told(cudaError_t error) {
    if (error != cudaSuccess && error != cudaErrorNotReady)
        last_error = error;
    return error;
}

cudaError_t answer(cudaError_t error) {
    // Programs ask for peer access to learn whether they have it.
    if (runtime.checks && error && error != runtime.fault && error != cudaErrorNotReady &&
        error != cudaErrorPeerAccessNotEnabled) {
        API_CALL;
        session_diagnose(DIAG_FAULT, caller_line(caller_now()), "a CUDA call failed with %s: %s",
                         cudaGetErrorName(error), cudaGetErrorString(error));
    }
    return answer_told(error);
}

cudaError_t answer_why(cudaError_t error, const char *call, const char *format, ...) {
    enum { MOST_NOTES = 10 };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (runtime.checks)
        return answer_misuse(error, DIAG_FAULT, call, why);
    if (runtime.reply.notes->len < MOST_NOTES)
        reply_note(&runtime.reply, "%s%s failed with %s: %s", call,
                   naming_at(caller_line(caller_now())).text, cudaGetErrorName(error), why);
    return answer(error);
}

cudaError_t answer_misuse(cudaError_t error, DiagnosticKind kind, const char *call,
                          const char *why) {
    session_diagnose(kind, caller_line(caller_now()), "%s failed with %s: %s", call,
                     cudaGetErrorName(error), why);
    return answer_told(error);
}

cudaError_t cudaPeekAtLastError(void) {
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

#define UNKNOWN_CODE "unrecognized error code"

const char *cudaGetErrorName(cudaError_t error) {
    switch (error) {
#define CUDA_ERROR(name, code, text)                                                               \
    case name:                                                                                     \
        return #name;
#include "cudart/errors.def"
#undef CUDA_ERROR
    }
    return UNKNOWN_CODE;
}

const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
#define CUDA_ERROR(name, code, text)                                                               \
    case name:                                                                                     \
        return text;
#include "cudart/errors.def"
#undef CUDA_ERROR
    }
    return UNKNOWN_CODE;
}
