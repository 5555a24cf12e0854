// What came of one or two runs, as the report or the JSON of `gpusim run`.
#pragma once

#include "front/reply.h"
#include "sim/analysis/report.h"

typedef struct {
    Outcome outcomes[MAX_OUTCOMES];
    char *charts[MAX_OUTCOMES];
    unsigned count; // of the runs that began
} Results;

void results_reply(const Results *results, bool profiles, Reply *reply);
