// Running the real gpusim as a user would, for the tests and the benchmarks.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// For openpty().
#ifdef HAVE_PTY_H
#include <pty.h>
#else
#include <util.h>
#endif

// The path of a new, empty folder. Freeing it removes the folder and all that it holds.
typedef char Scratch;
Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

// Writes a file there, with any folders that its name has.
void scratch_write(const Scratch *scratch, const char *name, const char *text);

typedef struct {
    GPid pid;
    int out_file, err_file; // where its output is gathered
    gint64 start_us;
    // Once it has finished:
    int status; // its exit status, or minus the signal that killed it
    char *out, *err;
    json_t *json; // NULL unless `out` is exactly one JSON value
    double seconds, peak_mib;
} Process;

void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

// Runs gpusim to its end in `folder`, or in an empty one for NULL. The formatted arguments are
// split into words as a shell would split them.
Process *gpusim(const Scratch *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same on the mock driver, so that a real card changes nothing. `setting` is one of the mock's
// variables, as "NAME=value".
Process *gpusim_on_mock(const char *setting, const Scratch *folder, const char *arguments);

// gpusim() in two steps. `out` and `err` are descriptors for it to write to, or -1 to gather that.
Process *process_start(const Scratch *folder, const char *arguments, int out, int err);
Process *process_start_with(const Scratch *folder, const char *arguments, char **environment);
Process *process_start_shell(const Scratch *folder, const char *script, char **environment);
void process_finish(Process *process);

// Runs it with a terminal for its standard error, and presses Ctrl-C once that shows something.
Process *gpusim_interrupted(const Scratch *folder, const char *arguments, char **shown);

// The part of its JSON at a path such as "runs.0.cycles". Where there is none, these give NULL,
// NULL and NAN.
json_t *process_field(const Process *process, const char *path);
const char *process_string(const Process *process, const char *path);
double process_number(const Process *process, const char *path);

// A process begins as a copy of this one, which counts towards its peak. No less can be measured.
double least_peak_mib(void);
