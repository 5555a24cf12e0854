// One build: each source is compiled in a workspace, by nvcc or clang, and the objects are linked
// with gpusim's runtime.
#pragma once

#include "cli/cc/early_listing.h"
#include "cli/cc/toolchain.h"
#include "front/cuda/workspace.h"

// So that the runtime can name the lines of host code: a call that became a jump would have none.
#define LINE_TABLES "-g1"
#define KEEP_CALLS "-fno-optimize-sibling-calls"

typedef enum { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA } Language;

typedef struct {
    const Flags *flags;
    Toolchain *tools;
    Workspace *workspace;
    bool for_card;           // for NVIDIA's runtime and a real GPU, with every launch timed
    GString *messages;       // all that the tools have said, unchanged
    Strings *dependencies;   // the files that have been read
    EarlyListings *listings; // NULL unless the program is about to run from SASS
    Diagnostics *diagnostics;
} Build;

// Returns NULL after a diagnostic.
Build *build_new(const Flags *flags, Diagnostics *diagnostics);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

Language build_language(const Build *build, const char *input);

// These return a file in the workspace, or NULL after a diagnostic.

// `goal` is GOAL_OBJECT, GOAL_PTX or GOAL_PREPROCESSED.
const char *build_compile(Build *build, const char *source, Goal goal);

// Makes a program, an archive or a device link of all the inputs. In link.c.
const char *build_link(Build *build, Goal goal);

// Runs a tool and adds what it says to the messages. A failure is diagnosed as one to do `what`.
bool build_run(Build *build, const Strings *argv, const char *what);

// The same, but leaves a failure's messages in `said` and its diagnosis to the caller.
bool build_try(Build *build, const Strings *argv, GString *said);
bool build_fail(Build *build, const GString *said, const char *what);

// Those of the flags that are for ptxas. The second appends them, for machine_code_of_ptx().
Strings *build_ptxas_flags(const Build *build);
void build_note_ptxas_flags(const Build *build, GString *ptx);

// For nvcc.c and clang.c

typedef struct {
    const char *source;
    Language language;
    Goal goal;
    const char *output;
    const char *rules[2]; // to list what the host's pass, and the device's, have read
} Unit;

bool nvcc_compile(Build *build, const Unit *unit);
bool clang_compile(Build *build, const Unit *unit);

// Returns the object that registers the objects' relocatable device code, or NULL.
const char *nvcc_link_device(Build *build, const Strings *objects);

// -D, -U and -I, as gcc and clang take them.
void add_preprocessor_flags(const Build *build, Strings *argv);
