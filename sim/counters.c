#include "sim/counters.h"

#define X(id, name, arch, meaning) {name, arch, meaning},
static const CounterInfo counters[] = {COUNTERS(X)};
static const CounterInfo stalls[] = {STALLS(X)};
#undef X

const CounterInfo *counter_info(Counter counter) {
    return &counters[counter];
}

const CounterInfo *stall_info(Stall stall) {
    return &stalls[stall];
}

bool counter_needs_timing(Counter counter) {
    return counter != COUNT_INSTRUCTIONS && counter != COUNT_THREAD_INSTRUCTIONS &&
           counter != COUNT_FLOPS && counter != COUNT_BRANCHES;
}

void counters_add(Counters *sum, const Counters *part) {
    for (int i = 0; i < COUNTER_COUNT; i++)
        sum->count[i] += part->count[i];
    for (int i = 0; i < STALL_COUNT; i++)
        sum->stalls[i] += part->stalls[i];
}

void counters_subtract(Counters *sum, const Counters *part) {
    for (int i = 0; i < COUNTER_COUNT; i++)
        sum->count[i] -= part->count[i];
    for (int i = 0; i < STALL_COUNT; i++)
        sum->stalls[i] -= part->stalls[i];
}
