// The CUDA programs under cases/, which the simulator is validated on. Each times its own kernels,
// on a card and on the simulator alike, and prints a line for each case; see cases/harness.cuh.
#pragma once

#include "sim/bundle.h"
#include "sim/counters.h"

// The model has been shaped with the first set's errors in view, and never with the second's.
typedef enum { SET_TUNING, SET_UNTOUCHED, SET_COUNT } CaseSet;
const char *case_set_name(CaseSet set); // "tuning"

typedef struct {
    char *name; // "course"
    CaseSet set;
    Source *source;  // with the harness in it, so that it stands alone
    uint64_t digest; // of its own code
    char **cases;    // "course/vecadd_2m"; the program takes what follows the slash
} CaseProgram;

// Of CaseProgram, which it owns: all of them, set by set.
GPtrArray *case_programs(void);

typedef struct {
    double seconds; // of the second of two launches, between events
    uint64_t hash;  // of the output
    double sum;     // weighted by position
} CaseOutput;

// Reads the line that a program printed for one case.
bool case_output_read(const char *printed, CaseOutput *output);

// Their sums agree as closely as approximate functions and fused multiply-adds allow.
bool case_outputs_match(const CaseOutput *first, const CaseOutput *second);

// One of Nsight Compute's counters, and the simulator's that stands against it.
typedef struct {
    const char *key; // in a recording
    const char *title, *heading;
    Counter counter;
    const char *metrics[2]; // ncu's, which add up to it; the second may be NULL
} CardCounter;

enum { CARD_COUNTER_COUNT = 8 };
extern const CardCounter card_counters[CARD_COUNTER_COUNT];

// One case on a card.
typedef struct {
    char *name;
    uint64_t digest;     // of the program that ran
    char *driver, *date; // the date may be NULL
    unsigned repetitions;
    CaseOutput output;
    bool profiled;
    uint64_t counts[CARD_COUNTER_COUNT]; // of one launch, if so
} CaseMeasurement;

void case_measurement_free(CaseMeasurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseMeasurement, case_measurement_free)

// Finds one launch's counters in what `ncu --csv --page raw` printed, if that has `launches` rows.
bool case_counts_read(const char *printed, unsigned launches, unsigned launch,
                      uint64_t counts[CARD_COUNTER_COUNT]);

// How far a simulated launch's counter is from the card's, as a share of that; for L1's hits, the
// difference in their rate. NAN where there is too little of it to compare.
double case_counter_error(const CaseMeasurement *card, const Counters *simulated, unsigned counter);
