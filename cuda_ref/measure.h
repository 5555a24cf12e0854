// Setting a finished simulation against a card: the one that is present, or a recording of one.
#pragma once

#include "cuda_ref/recording.h"
#include "sim/run/run.h"

typedef struct {
    char *array;
    bool matches;
    char *how; // "bit for bit", "3 elements differ", ...
} OutputCheck;

typedef struct {
    const Measurement *measurement; // the recording owns it
    GArray *outputs;                // of OutputCheck
    char *twin;                     // its name; NULL unless measurement->twin holds its time
    char *twin_trouble;             // why a twin did not run; else NULL
} Reading;

// The result's times, without its outputs.
Measurement *measurement_of(const Card *card, const Job *job, const CardResult *result);

// Likewise, for what a case's program printed on the card.
CaseMeasurement *case_measurement_of(const Card *card, const CaseProgram *program, const char *name,
                                     CaseOutput output, unsigned repetitions);

// Runs the run's job on the card, and adds it to the recording. Returns NULL after a diagnostic.
Reading *reading_from_card(Card *card, const Run *run, Recording *recording,
                           Diagnostics *diagnostics);

// The measurement must be of the run's job.
Reading *reading_from_measurement(const Measurement *measurement, const Run *run);

void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

// The program's own outputs; the twin's are in measurement->twin.
bool reading_matches(const Reading *reading);

// Adds a diagnostic for each output that does not match, the twin's too.
void reading_diagnose(const Reading *reading, Diagnostics *diagnostics);

// The simulated time that a measurement's `interval` stands against: kernels and their launches.
double simulated_interval_seconds(const RunResult *result);
