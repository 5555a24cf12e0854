// What the student calls a kernel and its parameters. PTX has only mangled names, so the rest is
// looked up in the source; it serves only to word messages and draw arrays.
#pragma once

#include "isa/ptx/module.h"

typedef struct {
    char *name; // NULL if the source does not say
    Type type;  // of the value, or of what it points to; TYPE_NONE for a structure
    bool is_pointer;
} Parameter;

typedef struct {
    char *name; // "reduce<float>"
    char *word; // "reduce"
    Parameter *parameters;
} Signature;

// `line` is near the kernel's definition, or 0.
Signature signature_of(const char *mangled, unsigned parameter_count, const Program *program,
                       int line);
void signature_clear(Signature *signature, unsigned parameter_count);

// Gives each named parameter a symbol, so that instructions can be shown with its name, and
// the debugger's variables and functions their plain names.
void signature_name_slots(const Signature *signature, const PtxEntry *entry, Kernel *kernel);

// Records in that symbol what the parameter points to, for findings.
void signature_note_target(Kernel *kernel, unsigned parameter, const Array *target);

// The line with the kernel's <<< >>>, if there is just one; or else `otherwise`.
int signature_launch_line(const Signature *signature, const Program *program, int otherwise);

// Free these two with g_free. The second is a function's or variable's name, without a result,
// parameters or long template arguments.
char *signature_demangle(const char *mangled);
char *signature_plain_name(const char *mangled);

// Whether a user who typed `wanted` may mean this kernel: "sum" does for "lab::sum<float>".
bool signature_answers_to(const char *plain_name, const char *wanted);
