#include "viz/views/history.h"

History history_of(const Side *side) {
    const Grid *grid = run_grid(side_run(side));
    unsigned count, launch = side->moment.launch;
    const Record *records = playback_records(side->playback, &count);
    History history = {.side = side, .launch_index = launch};
    history.launch = &side->program->launches[launch];
    history.kernel = &side->program->kernels[history.launch->kernel];
    history.plan = grid && grid->plan->launch == history.launch ? grid->plan : NULL;
    const RunResult *result = run_result(side_run(side));
    for (unsigned i = 0; i < MIN(launch, result->launch_count); i++)
        history.start_cycle += result->launches[i].counters.count[COUNT_CYCLES];
    history.begun = side_cycle(side) > history.start_cycle;
    history.now = history.begun ? side_cycle(side) - 1 : history.start_cycle;
    if (count)
        history.first = history.end = records + count;
    while (count && history.first > records && history.first[-1].launch == launch)
        history.first--;
    return history;
}

const Record *history_writer(const History *history, const Record *end, Threads threads,
                             unsigned location) {
    for (const Record *record = end; record != history->first;) {
        record--;
        if (!record->issue.mask || !threads_equal(record_threads(record), threads))
            continue;
        Uses uses = instruction_uses(&history->kernel->code[record->issue.pc]);
        for (unsigned i = 0; i < uses.write_count; i++)
            if (uses.writes[i] == location)
                return record;
    }
    return NULL;
}

// The prefetcher's misses in L3 are counted with the access that set it off, but do not delay that.
MemoryLevel record_source(const Machine *machine, const Record *record) {
    const Issue *issue = &record->issue;
    uint64_t cycles = issue->stages[STAGE_FINISH] - issue->stages[STAGE_EXECUTE];
    MemoryLevel level = LEVEL_L1;
    while (level < LEVEL_DRAM &&
           (!machine_has_level(machine, level) || issue->misses[level - LEVEL_L1]))
        level++;
    bool l3_had_it = issue->hits[2] && issue->hits[2] >= issue->misses[1] &&
                     cycles < machine->dram.latency_cycles;
    return level == LEVEL_DRAM && l3_had_it ? LEVEL_L3 : level;
}
