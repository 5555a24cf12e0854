// What CUDA kernels have to say without failing: the text that they print, and the overruns that
// they survive. Any host thread may add to it, and the order in which they do changes nothing.
#pragma once

#include "isa/diagnostic.h"

#include <stdint.h>

enum { MOST_PRINTED_BYTES = 64 << 20 }; // between two takings

typedef struct Remarks Remarks;

Remarks *remarks_new(void);
void remarks_free(Remarks *remarks);

void remarks_print(Remarks *remarks, uint64_t block, const GString *text);
bool remarks_overflowed(const Remarks *remarks); // for when no thread is adding

typedef void RemarkDescriber(const void *context, Diagnostics *out);

// Keeps one overrun for each `site`: that of the lowest `thread`, numbered through the whole grid.
// Calls `describe` only for one that it keeps.
void remarks_add_overrun(Remarks *remarks, uint64_t site, uint64_t thread,
                         RemarkDescriber *describe, const void *context);

// The same for an assertion that so many threads have failed. Its description gets their total.
void remarks_add_assertion(Remarks *remarks, uint64_t site, uint64_t thread, unsigned threads,
                           RemarkDescriber *describe, const void *context);

// With `overruns` NULL, those stay.
void remarks_take(Remarks *remarks, GString *printed, Diagnostics *overruns);
void remarks_forget(Remarks *remarks);
