// Under --check: host code that touches managed or pinned memory before it has waited for the work
// that uses it. Between calls, those pages are protected. The first touch of each is recorded and
// then let through, and the next call judges what was recorded.
#pragma once

#include <stdbool.h>

void guard_raise(void); // as a call returns
void guard_lower(void); // as one begins

// For SIGSEGV. False if the guard did not cause it.
bool guard_admit(void *address);
