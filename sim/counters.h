// What a run counts. The report, the JSON and `.require` all read these, so they cannot disagree.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { ARCH_CPU = 1, ARCH_GPU = 2, ARCH_BOTH = ARCH_CPU | ARCH_GPU } Arch;

// id, name, the machines that count it, meaning.
// clang-format off
#define COUNTERS(X) \
    X(CYCLES, "cycles", ARCH_BOTH, "cycles from each launch's start to its end") \
    X(SLOTS, "slots", ARCH_BOTH, "chances to issue: instructions plus all stalls") \
    X(INSTRUCTIONS, "instructions", ARCH_BOTH, "issues; warp instructions on a GPU") \
    X(THREAD_INSTRUCTIONS, "thread_instructions", ARCH_BOTH, "issues times their active lanes") \
    X(FLOPS, "flops", ARCH_BOTH, "floating-point operations; a multiply-add is two") \
    X(BRANCHES, "branches", ARCH_BOTH, "branches, calls and returns issued") \
    X(DIVERGENT_BRANCHES, "divergent_branches", ARCH_BOTH, "branches whose lanes went both ways") \
    X(MISPREDICTIONS, "mispredictions", ARCH_CPU, "branches that the predictor got wrong") \
    X(LOAD_REQUESTS, "load_requests", ARCH_GPU, "warp loads from global or local memory") \
    X(LOAD_SECTORS, "load_sectors", ARCH_GPU, "sectors that those loads touched") \
    X(STORE_REQUESTS, "store_requests", ARCH_GPU, "warp stores to global or local memory") \
    X(STORE_SECTORS, "store_sectors", ARCH_GPU, "sectors that those stores touched") \
    X(IDEAL_SECTORS, "ideal_sectors", ARCH_GPU, "the fewest sectors that could hold the lanes' bytes") \
    X(SHARED_REQUESTS, "shared_requests", ARCH_GPU, "warp accesses to shared memory") \
    X(SHARED_WAVEFRONTS, "shared_wavefronts", ARCH_GPU, "passes over the banks that those took") \
    X(BANK_CONFLICTS, "bank_conflicts", ARCH_GPU, "those passes beyond the fewest possible") \
    X(ATOMICS, "atomics", ARCH_BOTH, "atomic operations, one for each thread") \
    X(ATOMIC_CONFLICTS, "atomic_conflicts", ARCH_GPU, "those that waited for another to the same place") \
    X(L1_HITS, "l1_hits", ARCH_BOTH, "accesses that L1 held; sectors loaded, on a GPU") \
    X(L1_MISSES, "l1_misses", ARCH_BOTH, "those that it did not") \
    X(L2_HITS, "l2_hits", ARCH_BOTH, "reads that L2 held; sectors, on a GPU") \
    X(L2_MISSES, "l2_misses", ARCH_BOTH, "those that it did not") \
    X(L3_HITS, "l3_hits", ARCH_CPU, "reads that L3 held") \
    X(L3_MISSES, "l3_misses", ARCH_CPU, "those that it did not") \
    X(DRAM_READ_BYTES, "dram_read_bytes", ARCH_BOTH, "bytes read from DRAM") \
    X(DRAM_WRITE_BYTES, "dram_write_bytes", ARCH_BOTH, "bytes written to DRAM") \
    X(WARP_CYCLES, "warp_cycles", ARCH_GPU, "the cycles that each warp lived, summed")

// Why a slot issued nothing: id, name in JSON, the machines that have it, words for a report.
#define STALLS(X) \
    X(DEPENDENCY, "dependency", ARCH_BOTH, "waiting for a result") \
    X(MEMORY, "memory", ARCH_BOTH, "waiting for memory") \
    X(SHARED, "shared", ARCH_GPU, "waiting for shared memory") \
    X(BRANCH, "branch", ARCH_BOTH, "after a branch") \
    X(BARRIER, "barrier", ARCH_GPU, "at a barrier") \
    X(UNIT_BUSY, "unit_busy", ARCH_BOTH, "arithmetic unit busy") \
    X(MEMORY_BUSY, "memory_busy", ARCH_BOTH, "load-store unit busy") \
    X(STAGES, "stages", ARCH_CPU, "fetch, decode and store") \
    X(IDLE, "idle", ARCH_BOTH, "no threads to run")
// clang-format on

#define X(id, name, arch, meaning) COUNT_##id,
typedef enum { COUNTERS(X) COUNTER_COUNT } Counter;
#undef X
#define X(id, name, arch, meaning) STALL_##id,
typedef enum { STALLS(X) STALL_COUNT } Stall;
#undef X

typedef struct {
    uint64_t count[COUNTER_COUNT];
    uint64_t stalls[STALL_COUNT];
} Counters;

typedef struct {
    const char *name;
    Arch arch;
    const char *meaning;
} CounterInfo;

const CounterInfo *counter_info(Counter counter);
const CounterInfo *stall_info(Stall stall);
// The others are counted even by a run that only computes results.
bool counter_needs_timing(Counter counter);

void counters_add(Counters *sum, const Counters *part);
void counters_subtract(Counters *sum, const Counters *part);
