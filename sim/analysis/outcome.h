// How a run ended, and how two runs compare.
#pragma once

#include "sim/claims/claims.h"

typedef struct {
    Run *run;
    bool bundled;     // its program is one of gpusim's own
    bool finished;    // false after a fault, a limit or Ctrl-C
    bool only_unsafe; // `expects` failed for overruns or what --check found, and no wrong answer
    Verdict expects, requirements;
} Outcome;

const Program *outcome_program(const Outcome *outcome);

// For a run that has finished: checks its .expect and .require lines. An overrun that a card would
// survive, and all that --check finds, counts as a failed .expect. `earlier`, which may be NULL,
// saves checking one answer twice.
void outcome_judge(Outcome *outcome, const Outcome *earlier, Diagnostics *diagnostics);

// It finished, and broke no .expect or .require. Only then does its time mean anything.
bool outcome_is_sound(const Outcome *outcome);

enum { TIE = -1 };

typedef struct {
    int winner;     // 0, 1 or TIE
    double speedup; // the longer time over the shorter; infinite if that is zero
} Race;

typedef struct {
    Race total, kernel; // with and without copies and launches
    bool estimated;     // either run is
} Comparison;

// False, since there is no winner, unless there are two outcomes and both are sound and timed.
bool outcomes_compare(const Outcome *outcomes, unsigned count, Comparison *comparison);

typedef enum { MATCH_ABSENT, MATCH_OTHER_SHAPE, MATCH_DIFFERENT, MATCH_IDENTICAL } MatchKind;

typedef struct {
    MatchKind kind;
    uint64_t differing; // elements whose bits differ
    double largest_difference;
} Match;

// Sets one of the first run's arrays against the second run's of the same name. MATCH_ABSENT
// unless it is an output of both.
Match outcomes_match(const Outcome *first, const Outcome *second, unsigned array);
