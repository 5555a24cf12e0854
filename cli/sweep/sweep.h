// A sweep: the experiment of `gpusim run`, at each point of a grid.
#pragma once

#include "cli/experiment.h"
#include "cli/pictures.h"
#include "cli/sweep/grid.h"
#include "cuda_ref/recording.h"
#include "sim/analysis/figures.h"

// What is kept of a run once its memory is freed. Points that need the same run share one.
typedef struct {
    char *program, *machine;
    char *name; // as much of those two as tells it from the sweep's other runs
    Arch arch;
    bool teaching; // the machine is no model of a real one
    bool sound, interrupted;
    RunResult result; // without its launches and profile
    Figures figures;
    const Recording *recording;  // of the real card that the machine models; may be NULL
    const Measurement *measured; // of this job on that card; may be NULL
    Diagnostics *diagnostics;
    json_t *json; // under --json
} Sample;

enum { BOTH_SIDES = MAX_OUTCOMES };

typedef struct {
    const Sample *samples[MAX_OUTCOMES]; // NULL if the point was refused, or never reached
    Diagnostics *refusal;                // NULL if it was never reached
} Point;

typedef enum {
    METRIC_TIME,
    METRIC_KERNEL,
    METRIC_SPEEDUP,
    METRIC_GFLOPS,
    METRIC_BANDWIDTH,
    METRIC_IPC,
    METRIC_OCCUPANCY,
    METRIC_COUNTER, // and on, one for each Counter
    METRIC_COUNT = METRIC_COUNTER + COUNTER_COUNT
} Metric;

typedef struct {
    const char *file;
    Grid grid;
    Metric metric;
    Point *points;
    GHashTable *samples;      // owns them
    GHashTable *recordings;   // by machine's name; owns them
    unsigned sides;           // runs at each point; 0 if no point could run
    Arch archs[MAX_OUTCOMES]; // of each side
} Sweep;

// run.c

// Fills in the points, and adds their notes and diagnostics to the reply in the points' order.
void sweep_run(Sweep *sweep, const Options *options, Reply *reply);
void sweep_clear(Sweep *sweep);

// complaints.c

void sweep_diagnose(const Sweep *sweep, Diagnostics *diagnostics);

// cuda.c

// Builds and runs the sample's program, a .cu file, and fills in the rest of the sample.
void sweep_measure_cuda(Sample *sample, const Options *options, bool wants_json);

// figures.c

const char *metric_name(Metric metric);
const char *metric_title(Metric metric);

// NAN if there is no sample, it is unsound, or it has no such figure.
double sample_value(const Sample *sample, Metric metric);

// The same figure from a real card: METRIC_TIME or METRIC_KERNEL, where one was recorded. Else NAN.
double sample_measured(const Sample *sample, Metric metric);

// Whether any point has that figure from a real card, on one side or, for BOTH_SIDES, on either.
bool sweep_has_measured(const Sweep *sweep, unsigned side, Metric metric);
#define MEASURED_REMARK "Measured times are recorded with warm caches; simulated ones start cold."

// The first run's time (METRIC_TIME or METRIC_KERNEL) over the second's, or NAN.
double point_speedup(const Point *point, Metric time);

// The faster of the two; NULL for a tie, or if they cannot be compared.
const Sample *point_winner(const Point *point, Metric time);

bool point_estimated(const Point *point);
const char *point_status(const Point *point); // "ok", "failed" or "not run"

// The name that one side's runs share over `count` points, or else a word for the side.
const char *side_name(const Sweep *sweep, unsigned side, unsigned first, unsigned count);

// Whether another run won at the nearest earlier point, along a numeric first axis, that had a
// winner. That point goes in `before`.
bool winner_changes_at(const Sweep *sweep, unsigned point, Metric time, unsigned *before);

// ", with K=8, gpu.sms=2" or "": a point's values on those axes, but for the machines and programs,
// which the runs' names tell. Free it with g_free.
char *sweep_settings(const Sweep *sweep, unsigned point, unsigned first_axis, unsigned end_axis);

// "desktop-cpu against gtx980, with K=8". Free it with g_free.
char *sweep_describe(const Sweep *sweep);

// Whether a GPU is set against a CPU that is only a teaching machine.
bool sweep_has_weak_rival(const Sweep *sweep);

// table.c, export.c and plot.c

void sweep_write_table(const Sweep *sweep, GString *out);
void sweep_write_csv(const Sweep *sweep, GString *out);
void sweep_write_json(const Sweep *sweep, json_t *object);
void sweep_plot(const Sweep *sweep, const Picture *picture, Diagnostics *diagnostics);
