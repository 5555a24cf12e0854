// A .cu file given to a command: building it, and running its host code.
#pragma once

#include "cli/cc/build.h"
#include "cli/cc/child.h"
#include "cuda_ref/card.h"
#include "front/options.h"
#include "front/reply.h"
#include "sim/bundle.h"
#include "sim/machine.h"

typedef struct {
    char *name; // as a report gives it
    bool bundled;
    const Options *options;
    Flags *flags; // the first input is the file itself
    Build *build;
    char *program;        // NULL until it is linked
    const char *machine;  // a file to take the place of --gpu and --set; or NULL
    const char *code;     // what stands for --code if that is not given; or NULL
    const char *variable; // NAME=VALUE for its environment; or NULL
    bool replied;         // its last run gave a report, which explains a crash
} Host;

// Finds the file and a compiler, and reads -D, --compiler and --cflags. `for_card` is as in Build.
// Returns NULL after a diagnostic.
Host *host_new(const char *name, const Options *options, bool for_card, Diagnostics *diagnostics);
// Likewise for one that is built into gpusim.
Host *host_of_bundled(const Source *source, const Options *options, bool for_card,
                      Diagnostics *diagnostics);
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

// Has it built for the card's own architecture, unless -arch says otherwise.
void host_suit_card(Host *host, const CardProperties *card);

// Sets `machine`, for one that may have been made from a card's own properties.
bool host_use_machine(Host *host, const Machine *machine);

// Builds the program, and prints what the compiler says.
bool host_link(Host *host);

// Both steps, for the simulator.
Host *host_build(const char *name, const Options *options, Diagnostics *diagnostics);

typedef struct {
    ChildInput input;
    const char *const *profiler; // a command to run it under, up to a NULL; or NULL
    GString *out, *err;          // gather what it prints; NULL lets that through
    bool out_to_err;             // as for a Child
    const char *variables[3];    // more NAME=VALUE for its environment, up to the first NULL
    OptionSet withheld;          // options that its runtime is not to get
    int status;                  // afterwards, as child_run() gives it
} HostRun;

// Runs it with the arguments after "--". A program built for the simulator adds its report, notes
// and diagnostics to the reply. False if it did not start, or was interrupted.
bool host_run(Host *host, HostRun *run, Reply *reply);

// Adds a diagnostic for a status other than 0, unless the reply already has its cause.
void host_diagnose_status(const Host *host, int status, Reply *reply);
