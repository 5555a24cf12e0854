// The CPU view's parts, and the picture of a core that they all draw from.
#pragma once

#include "viz/views/parts.h"
#include "viz/views/registers.h"

#define NOT_YET UINT64_MAX

// An instruction on its way through the core.
typedef struct {
    const Record *record; // NULL if it has been fetched, but the model has yet to turn to it
    const Instruction *instruction; // NULL if it is not yet known which it is
    uint32_t pc;
    Threads threads;
    uint64_t stages[STAGE_COUNT]; // as in an Issue, or NOT_YET
    // On a wrong path: the branch that was guessed wrongly, and the first cycle without it.
    const Record *branch;
    uint64_t flush_cycle;
} Flight;

typedef struct {
    History history;
    const CpuSpec *cpu;
    GArray *flights;               // that have been fetched, oldest first
    unsigned oldest;               // the first that has not left before now
    unsigned counts[STAGE_COUNT];  // of those on the right path that are in each stage
    const Flight *in[STAGE_COUNT]; // the latest to enter each, if any is there
    const Flight *accessing;       // the oldest that is at work in memory
    const Flight *pinned;
    const IssueSite *fault; // if it is this core's
} CpuScene;

typedef struct {
    int scroll_rows;
    uint32_t pinned_pc; // several instructions may share Focus.issue_cycle
} CpuState;

CpuScene cpu_scene(const Side *side, const CpuState *state);
void cpu_scene_clear(CpuScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CpuScene, cpu_scene_clear)

static inline const Flight *cpu_flight(const CpuScene *scene, unsigned index) {
    return &g_array_index(scene->flights, Flight, index);
}

// Of a superscalar core's window, not counting those that retire in this cycle.
static inline unsigned cpu_window_used(const CpuScene *scene) {
    const unsigned *counts = scene->counts;
    return counts[STAGE_FETCH] + counts[STAGE_DECODE] + counts[STAGE_EXECUTE] +
           counts[STAGE_MEMORY];
}

// STAGE_COUNT if it is in none.
Stage flight_stage(const Flight *flight, uint64_t cycle);

// Whether it has been recorded, and its guard let a lane through.
bool flight_acts(const Flight *flight);
bool flight_accesses(const Flight *flight);

// Out of order, two of the stages are only waits in the window.
bool stage_is_a_wait(const CpuSpec *cpu, Stage stage);

bool flight_reads_register(const Flight *flight);
bool flight_writes_register(const Flight *flight);

// The stage in which loads and stores use the memory.
Stage memory_stage(const CpuSpec *cpu);

// An instruction that a flight depends on, and the register between them.
typedef struct {
    const Record *writer; // NULL if there is none
    unsigned location;
} Dependence;

// The operand that came last.
Dependence flight_awaits(const CpuScene *scene, const Flight *flight);

// The instruction that hands over this operand without waiting to write it back, if any does.
const Record *flight_forwarder(const CpuScene *scene, const Flight *flight, unsigned location);
Dependence flight_forward(const CpuScene *scene, const Flight *flight); // the first such

// The cycle from which others can use an instruction's result.
uint64_t result_cycle(const CpuSpec *cpu, const Record *record);

// The level that an access gets its line from. A store that needs none counts as L1's.
MemoryLevel access_level(const CpuScene *scene, const Flight *flight);

// Whether a load takes far longer than its cache would, since it is behind earlier misses.
bool access_is_held_up(const CpuScene *scene, const Flight *flight);

const char *stage_name(const CpuSpec *cpu, Stage stage);
Colour stage_colour(const Ui *ui, Stage stage);
Words words_flight(const CpuScene *scene, const Flight *flight);

enum { DATAPATH_HEIGHT = 288 };
void cpu_draw_datapath(Ui *ui, Box box, const CpuScene *scene);
void cpu_draw_word(Ui *ui, Box box, const CpuScene *scene, const Flight *flight, Colour colour);
void cpu_draw_registers(Ui *ui, Box box, const CpuScene *scene);
void cpu_draw_chart(Ui *ui, Box box, const CpuScene *scene);

void cpu_write_caption(const CpuScene *scene, GString *out);

// What held an instruction up or helped it on, so far: "waits for r2", "L1 miss".
Words cpu_remark(const CpuScene *scene, const Flight *flight);
void cpu_tell_story(const CpuScene *scene, const Flight *flight, GString *out);

// While the pointer is in the box: tells that story, and lights its line.
void cpu_explain_flight(Ui *ui, Box box, const CpuScene *scene, const Flight *flight);
