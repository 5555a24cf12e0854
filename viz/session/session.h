// What the window shows: one or two runs on one simulated clock, and what is selected in them.
// Views read it, and may write `focus`, `hover` and `overlays`. transport.h moves the clock.
#pragma once

#include "sim/analysis/wording.h"
#include "sim/playback/playback.h"

enum { MAX_SIDES = 2, NONE = -1 };

typedef enum { VIEW_RACE, VIEW_CPU, VIEW_GPU, VIEW_MEMORY, VIEW_CHARTS, VIEW_COUNT } ViewKind;
#define VIEW_NAMES "race cpu gpu memory charts"

// What can be laid over an array. Each is a bit of Session.overlays.
typedef enum { OVERLAY_BLOCKS, OVERLAY_WARPS, OVERLAY_UNITS, OVERLAY_NUMBERS } Overlay;
#define OVERLAY_NAMES "blocks warps sms numbers"

// A part of a view, which can fill it.
typedef enum {
    PANEL_ALL,
    PANEL_PIPELINE,
    PANEL_CHIP,
    PANEL_SM,
    PANEL_WARP,
    PANEL_ACCESS,
    PANEL_ARRAYS,
    PANEL_ROOFLINE,
    PANEL_STALLS,
    PANEL_OCCUPANCY,
    PANEL_TIMELINE,
    PANEL_FINDINGS,
} Panel;
#define PANEL_NAMES                                                                                \
    "all pipeline chip sm warp access arrays roofline stalls occupancy timeline findings"

// What the same job took on a real card. All 0 without a measurement.
typedef struct {
    double copy_in_seconds, launch_seconds, kernel_seconds, copy_out_seconds;
} Measured;

// What is selected in a run. Any field but `unit` may be NONE.
typedef struct {
    unsigned unit;       // the SM or core, whose issues playback_records() has
    int64_t block;       // with `warp`, one warp; alone, all of the block's
    int warp, lane;      // within the block; within the warp
    int64_t issue_cycle; // pins that warp's issue of this cycle, until the clock next moves
    int array;
    int64_t element;
    int line;
} Focus;

#define NO_FOCUS ((Focus){0, NONE, NONE, NONE, NONE, NONE, NONE, NONE})

typedef struct {
    const Job *job;
    const Program *program;
    const Machine *machine;
    bool bundled; // its program is one of gpusim's own
    Playback *playback;
    Moment moment; // where the clock finds it
    Focus focus;
    Measured measured;
    bool at_fault;
} Side;

// What a list of settings asks to have simulated. The loader leaves each side's playback unset.
typedef struct {
    Side sides[MAX_SIDES];
    unsigned side_count;
    RunOptions options;
    GPtrArray *notes; // strings worth knowing that are not errors; may be NULL
    void *owner;      // of all that the sides point to
    GDestroyNotify free_owner;
} Setup;

// Settings are a command line's words after the command: {"matadd.s", "-D", "N=8", NULL}.
typedef bool Loader(const char *const *settings, Setup *setup, Diagnostics *diagnostics);

// Calls the loader, and starts each side's playback. After a failure the setup is empty.
bool setup_load(Setup *setup, Loader *loader, const char *const *settings,
                Diagnostics *diagnostics);
void setup_clear(Setup *setup);

typedef struct Session Session;

// A tour. While there is one, its words stand above the caption and the clicker turns its pages.
typedef struct {
    const char *title, *text; // borrowed
    unsigned page, page_count;
    unsigned last_filmed;                                     // the page that a film goes on to
    void (*turn)(void *context, Session *session, int pages); // NULL without a tour
    // A turn only says which settings it wants. A Reloader takes them, and calls `arrive` once they
    // are loaded.
    char *const *wanted;
    void (*arrive)(void *context, Session *session);
    bool animated;
    void *context;
} Guide;

struct Session {
    Side sides[MAX_SIDES];
    unsigned side_count;
    unsigned active; // the side that is stepped, and whose source is shown
    double seconds;  // the simulated clock, from the start of the first copy

    ViewKind view; // set by view_show(), with the next two
    // The view shows both sides, copies and all. Otherwise it shows the active side's kernels, and
    // the other side is left behind.
    bool whole;
    IssueTest *is_event; // what "next event" stops at; NULL for any issue of the selected unit

    unsigned overlays;
    Focus hover; // what the pointer is over, in the active side; cleared before each frame
    bool source_hidden;
    Panel enlarged;
    GHashTable *breakpoints; // a set of lines, each as its text's address in Program.lines
    Guide guide;

    char **settings;       // that were last loaded
    unsigned loads;        // how many have succeeded
    Diagnostics *problems; // why the last load failed; empty if it did not

    Loader *loader;
    Setup setup;
    struct Transport *transport;
};

// It has no sides until a load succeeds.
Session *session_new(Loader *loader);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// Starts afresh: paused at the start, with nothing selected. A failure changes only `problems`.
bool session_load(Session *session, const char *const *settings);

// The same for a setup that is already loaded, which is exchanged for the session's old one.
void session_adopt(Session *session, Setup *setup, const char *const *settings);

// Whether it shows those very settings, with no failed load since.
bool session_has_loaded(const Session *session, const char *const *settings);

// Selects as --only does: a number for sm, core, block, warp, thread, line or element; a name for
// array; 1 or 2 for run, which makes that side active; a panel's name, which enlarges it.
bool session_select(Session *session, const char *key, const char *value, Diagnostics *diagnostics);

static inline Side *session_side(Session *session) {
    return &session->sides[session->active];
}

static inline bool session_shows(const Session *session, unsigned side) {
    return side < session->side_count && (session->whole || side == session->active);
}

static inline bool session_has_overlay(const Session *session, Overlay overlay) {
    return session->overlays >> overlay & 1;
}

// Two programs on one kind of machine.
static inline bool session_has_rivals(const Session *session) {
    return session->side_count > 1 &&
           session->sides[0].machine->arch == session->sides[1].machine->arch;
}

static inline void session_toggle_panel(Session *session, Panel panel) {
    session->enlarged = session->enlarged == panel ? PANEL_ALL : panel;
}

static inline Run *side_run(const Side *side) {
    return playback_run(side->playback);
}

static inline Survey *side_survey(const Side *side) {
    return playback_survey(side->playback);
}

static inline uint64_t side_cycle(const Side *side) {
    return playback_cycle(side->playback);
}

// The launch at the clock, and its kernel.
static inline const Launch *side_launch(const Side *side) {
    return &side->program->launches[side->moment.launch];
}

static inline const Kernel *side_kernel(const Side *side) {
    return &side->program->kernels[side_launch(side)->kernel];
}

// A program's lines run on from one file to the next. This is the number that the user knows.
static inline int side_line_number(const Side *side, int line) {
    return program_origin(side->program, line).line;
}

// The reverse: the first line with that number that has an instruction, or NONE.
int side_find_line(const Side *side, int number);

// Cycles are numbered from 0, as in a trace, and the one on show is the latest to be simulated.
static inline uint64_t cycle_on_show(uint64_t simulated_cycles) {
    return simulated_cycles - (simulated_cycles > 0);
}

// What tells it from the other side: "CPU", "GPU" or its program's name.
const char *side_title(const Session *session, const Side *side);

Words side_subject(const Session *session, const Side *side); // of a sentence: "The GPU"

// The run ahead, once it has come to the program's end. Otherwise NULL.
const Run *side_finished_run(const Side *side);

GArray *side_list_warps(const Side *side); // the selected unit's, as WarpStates

void side_select_nothing(Side *side);                 // but the unit
void side_select_thread(Side *side, uint64_t thread); // its warp and its lane

// The threads that Focus.warp counts in.
unsigned side_warp_size(const Side *side);

// The fault that it has stopped just short of, or NULL.
const IssueSite *side_fault(const Side *side);
const Incident *side_incident(const Side *side); // the same, which the run may survive

// Once it is at its end: the fault, limit or failed claim that it ended with. Otherwise NULL.
const Diagnostic *side_failure(const Side *side);

// Whether the block and the warp that begins with that thread are among those selected.
bool side_selects(const Side *side, uint64_t block, uint32_t first_thread);

// The pinned issue; or else the latest that has all of these EVENT_ bits, of the selected warp and
// line. NULL if the recent history has none.
const Record *side_selected_record(const Side *side, uint32_t events);

const Instruction *side_instruction(const Side *side, const Record *record);
