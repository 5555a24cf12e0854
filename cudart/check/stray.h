// Addresses that lead nowhere: where each came from, and the likely fix.
#pragma once

#include "cudart/module.h"

// For the launch that is about to run, whose parameters explain its stray addresses.
void stray_begin_launch(const Function *function, const uint8_t *parameters);

// A StrayExplainer.
const char *stray_in_kernel(const char *verb, uint64_t address, GString *out);

// Says why a signal ended host code. `address` is the one that it touched, if it was SIGSEGV.
void stray_diagnose_crash(int signal_number, const void *address);
