// What `compare` and `validate` set the simulator against: the card that is present, or a
// recording.
#pragma once

#include "cuda_ref/accuracy.h"
#include "cuda_ref/measure.h"
#include "front/options.h"
#include "front/reply.h"
#include "sim/analysis/wording.h"

#define REFERENCE_OPTIONS (TAKES(GPU) | TAKES(SET) | TAKES(MEASURED) | TAKES(SAVE))

typedef struct {
    Card *card;           // NULL if the measurements are recorded ones
    Recording *recording; // with a card: what it measures, after what the file of --save held
    bool shipped;         // the recording is one of gpusim's own
    const char *save;     // the value of --save, or NULL
    Machine machine;      // to simulate
} Reference;

// Returns NULL after a diagnostic.
Reference *reference_open(const Options *options, Reply *reply);
// The same with no machine, and never a shipped recording unless --measured names it.
Reference *reference_open_card(const Options *options, Reply *reply);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

// Measures a finished run's job on the card. Returns NULL after a diagnostic.
Reading *reference_measure(Reference *reference, const Run *run, Reply *reply);

// Writes the file of --save, if there is one.
void reference_save(const Reference *reference, Reply *reply);

typedef struct {
    const char *driver, *date; // the date may be NULL
} Provenance;

static inline Provenance provenance_of(const Measurement *measurement) {
    return (Provenance){measurement->driver, measurement->date};
}

// The lines "Simulated: ..." and "Measured: ...".
void reference_describe(const Reference *reference, Provenance provenance, GString *out);
json_t *reference_to_json(const Reference *reference, Provenance provenance);

// Its times, outputs and twin.
json_t *reading_to_json(const Reading *reading);

// "+12%", for a simulated time that is so much too long.
Words words_error(double error);

Words words_case(const Timed *timed); // "matmul, N=256" or "course/softmax"
