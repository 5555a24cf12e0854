// What a name means to a thread: a variable, an argument, an array, a .param or a register.
#pragma once

#include "cli/debug/datum.h"
#include "isa/variable.h"

// False after a diagnostic that says why the name is unknown, or has no value here.
bool name_look_up(const Viewpoint *view, const char *name, Datum *datum, Diagnostics *diagnostics);

// Every name that could be looked up here, but for registers. They are borrowed.
GPtrArray *names_visible(const Viewpoint *view);

// The CUDA function that an instruction is in, or NULL if the kernel lists none.
const Variable *function_at(const Kernel *kernel, uint32_t pc);

// Whether this is the variable that its name means here.
bool variable_is_visible(const Viewpoint *view, const Variable *variable);

// Whether the kernel was built with its local variables.
bool kernel_has_locals(const Kernel *kernel);
