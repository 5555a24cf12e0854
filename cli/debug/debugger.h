// The state of a debugging session, and its commands. A command prints its answer, or returns
// false after adding to `errors`.
#pragma once

#include "cli/debug/format.h"
#include "front/options.h"
#include "sim/playback/sweep.h"

typedef enum {
    STANDING_AT_ISSUE,
    STANDING_BETWEEN, // two cycles, before all of the second one's issues
    STANDING_AT_FAULT,
    STANDING_AT_END,
} Standing;

typedef struct {
    const Program *program;
    Playback *playback;
    Arch arch;
    Instant at;
    Standing standing;
    GByteArray *overwritten; // by the stores that are on show; NULL while the run moves
    ThreadId focus;
    unsigned frame;
    GPtrArray *breakpoints, *displays;
    unsigned breakpoints_made, displays_made;
    int next_listed, first_listed; // lines; the first is 0 after a move
    Diagnostics *errors;
    ExitStatus verdict; // on the program, from what has been seen of it
    bool refused, quit;
    unsigned nesting; // of `source`
} Debugger;

typedef bool DebugHandler(Debugger *d, const char *arguments);

// commands.c

// Runs a line and prints its errors. Returns whether an empty line should repeat it.
bool debugger_execute(Debugger *d, const char *line);

// The words that could complete the line, whose last word starts at `start`. They are owned.
GPtrArray *debugger_completions(Debugger *d, const char *line, size_t start);

// Takes the first word of the text, if it is this one.
bool take_word(const char **text, const char *word);

// console.c

void console_run(Debugger *d);
DebugHandler debug_source;

// position.c

void debugger_go(Debugger *d, Instant at, Standing standing);
void debugger_release(Debugger *d); // before anything else moves the run
void debugger_focus_on(Debugger *d, const IssueSite *site);
void debugger_focus_on_running(Debugger *d, int line); // at that line, if a thread is
Viewpoint debugger_view(const Debugger *d);            // in the chosen frame
bool debugger_require_thread(Debugger *d, const Viewpoint *view);

// Takes "thread T", "warp W" and "block B" from the text, in any order. `threads` gets how many
// from `id` on are meant, and `any` whether there was one of those words.
bool take_threads(Debugger *d, const char **text, ThreadId *id, uint32_t *threads, bool *any);
DebugHandler debug_thread, debug_warp, debug_lane, debug_block, debug_frame, debug_up, debug_down;

// motion.c

bool debugger_start(Debugger *d); // at the first issue
DebugHandler debug_run, debug_start, debug_continue, debug_step, debug_next, debug_stepi,
    debug_nexti, debug_finish, debug_until, debug_reverse_continue, debug_reverse_step,
    debug_reverse_next, debug_reverse_stepi, debug_reverse_nexti, debug_reverse_finish, debug_who;

// source.c

Words words_line(const Program *program, int line); // "line 12", or with another file's name

// Says where the chosen thread is, and what is on display. `exactly` adds a CUDA instruction.
void show_position(Debugger *d, bool with_thread, bool exactly);
void show_diagnostic(Debugger *d, const Diagnostic *diagnostic);

// The program's line that a number, FILE:LINE, label, kernel or function names. 0 after an error.
int find_line(Debugger *d, const char *text);
GPtrArray *places_named(const Program *program);     // labels, kernels and functions; owned
bool is_foreign(const Kernel *kernel, uint32_t pc);  // in a function from a header or library
bool is_prologue(const Kernel *kernel, uint32_t pc); // that, or before a function's first statement
DebugHandler debug_list, debug_disassemble, debug_backtrace;

// print.c

void show_displays(Debugger *d);
void show_named(const Viewpoint *view, const char *name, char format);
void show_type(const Datum *datum);
void display_free(void *display);
DebugHandler debug_print, debug_examine, debug_lanes, debug_whatis, debug_display, debug_undisplay,
    info_display;

// variables.c

DebugHandler info_registers, info_locals, info_args, info_shared, info_arrays;

// warps.c

DebugHandler info_warps, info_lanes, info_threads, info_blocks, info_launch;
