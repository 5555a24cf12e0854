// The parts of CUDA that a build can be refused for, and how they show themselves.
#pragma once

#include "isa/diagnostic.h"

// Whether -lNAME should reach the linker. A binary CUDA library is refused. One that gpusim's
// runtime replaces, or that Makefiles name out of habit, is left out; a call into it fails later.
bool library_is_wanted(const char *name, Diagnostics *diagnostics);

// Adds a diagnostic if the messages of a compiler or linker that failed show such a part.
bool diagnose_unsupported(const char *messages, Diagnostics *diagnostics);
