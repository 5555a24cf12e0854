// What the parts of the Race view share.
#pragma once

#include "sim/playback/derivation.h"
#include "viz/heat_map.h"
#include "viz/scale.h"
#include "viz/views/view.h"

enum { RECENT_PARTS = 32 }; // throughput is averaged over one of so many parts of a run

// How a side stands at the clock's time.
typedef struct {
    Side *side;
    GArray *samples;      // of Sample
    const Ending *ending; // NULL while the run ahead is still going
    bool running;         // a kernel
    bool done, failed;    // it has finished; it has gone as far as it could without finishing
    uint64_t threads;     // that have begun on a GPU, or are being executed on a CPU
    double work_share;    // of all its threads' instructions; NAN while that total is not known
} Standing;

typedef struct {
    Standing standings[MAX_SIDES];
    unsigned count;
    Counter measure; // of throughput: flops, or else thread instructions

    char *verdict; // NULL until every run ahead has ended
    bool compared;
    Comparison comparison;

    GHashTable *ranges; // from an Array to the ValueRange that it ends with
} RaceState;

// race_standing.c

void race_take_stock(RaceState *race, Session *session);
void race_clear(void *state);

// Whether every side is done or has failed, so that there is a verdict.
bool race_is_over(const RaceState *race);

// In billions a second, between two times on the clock.
double race_throughput(const RaceState *race, const Standing *standing, double from_seconds,
                       double to_seconds);

// race_words.c

Words race_place(Dim3 size, uint64_t index);            // "5" or "(1, 2)"
Words race_element(const Array *array, uint64_t index); // "C[3][17]"
Words race_status(const Standing *standing);            // "Copying A and B to the GPU"

// "thread 100 of block 37, in warp 3 on SM 1"
void race_write_author(const Side *side, const FirstWrite *write, GString *out);
void race_write_caption(Ui *ui, GString *out);

// race_arrays.c

// The first write to that element of the array; NULL if the run ahead has seen none.
const FirstWrite *race_first_write(const Side *side, int array, int64_t element);

// Selects the element in every side that has such an array, and makes this side the active one.
void race_select(Session *session, Side *side, int array, int64_t element);

// The selected array, or else the first that is drawn; NONE if no kernel writes any.
int race_main_array(const Side *side);

void race_draw_arrays(Ui *ui, Box box, const Standing *standing);

// race_overlay.c

// OVERLAY_NUMBERS stands for none: elements are coloured by their values.
Overlay race_overlay(const Session *session);

// Whether a selected write's block, and its warp, are marked: not if they are all that there is.
bool race_marks_block(const Side *side, const FirstWrite *write);
bool race_marks_warp(const Side *side, const FirstWrite *write);

// Draws a placed map, with what the overlay and the selection lay over it.
void race_draw_map(Ui *ui, HeatMap *map, const Standing *standing, int array);

// The other parts.

Look race_phase_look(const Ui *ui, const Side *side, Phase phase);
void race_draw_lane(Ui *ui, Box box, const Standing *standing);
void race_draw_chart(Ui *ui, Box title, Box box);
void race_draw_thread(Ui *ui, Box title, Box box);
