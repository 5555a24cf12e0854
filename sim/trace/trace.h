// A run's issues as lines of text, or as Chrome trace events for Perfetto. Each call appends to a
// string, which the caller empties as it goes.
#pragma once

#include "sim/trace/selection.h"

typedef enum { TRACE_TEXT, TRACE_EVENTS } TraceFormat;

typedef struct Trace Trace;

// What goes before the first run of a file, and after the last.
const char *trace_prologue(TraceFormat format);
const char *trace_epilogue(TraceFormat format);

// `index` keeps the runs of one file apart.
Trace *trace_begin(TraceFormat format, unsigned index, const Program *program,
                   const Machine *machine, GString *out);
void trace_add(Trace *trace, const Sighting *sighting);
void trace_end(Trace *trace); // and frees it
