// Grades submissions side by side, each in a process of its own, so that whatever one does, it
// fails alone. The limits are on work, never on the wall clock, so a busy host changes no grade.
#pragma once

#include "cli/cc/toolchain.h"
#include "cli/grade/roster.h"
#include "cli/grade/spec.h"

// A sanitizer reserves terabytes, so with one, memory is not limited.
#ifdef __has_feature
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true
#else
#define SANITIZED false
#endif

#define CRASH_MESSAGE "gpusim crashed on this file"

// A JSON array with a result for each entry of the roster. `tools` is needed only for CUDA. Returns
// NULL after a diagnostic if the host failed, since that must not cost a student any points.
json_t *pool_grade(Spec *spec, const GPtrArray *roster, Toolchain *tools, unsigned processes,
                   Diagnostics *diagnostics);

// The work of one such process, in worker.c. It writes a line of JSON to its standard error for
// each case, or else one string that says how the host failed. `folder` is its own.
_Noreturn void worker_run(Spec *spec, const char *path, Toolchain *tools, const char *folder);
