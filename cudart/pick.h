// --kernel and --launch: saving one launch, with the memory that it can reach, as an ordinary job.
#pragma once

#include "cudart/module.h"
#include "front/options.h"

bool pick_read(const Options *options, Diagnostics *diagnostics);
bool pick_wanted(void);

// As session_simulate(), for each launch that live_launch() has accepted. At the chosen one the
// program ends, unless it was asked to go on.
bool pick_simulate(const Function *function, const Launch *from_ptx, const uint8_t *parameters,
                   Diagnostics *diagnostics);

// For a program that has ended: says why, if it never came to that launch.
void pick_explain_miss(Diagnostics *diagnostics);
