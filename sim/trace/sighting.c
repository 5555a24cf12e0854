#include "sim/trace/sighting.h"

#include "sim/analysis/profile.h"
#include "sim/analysis/wording.h"
#include "sim/exec/executor.h"

#include <string.h>

Sighting sighting_of(const Issue *issue) {
    const Executor *x = issue->executor;
    const Plan *plan = x->plan;
    Sighting sighting = {.cycle = issue->cycle,
                         .block = x->block->index,
                         .stall = main_stall(issue->stalls),
                         .launch = plan_launch_index(plan) + 1,
                         .kernel = plan->launch->kernel,
                         .unit = issue->unit,
                         .scheduler = issue->scheduler,
                         .slot = issue->slot,
                         .pc = issue->pc,
                         .first_thread = x->warp->first_thread,
                         .warp = x->warp->first_thread / plan->warp_size,
                         .lanes = issue->lanes,
                         .mask = issue->mask,
                         .line =
                             program_origin(plan->program, plan->kernel->code[issue->pc].line).line,
                         .mispredicted = issue->mispredicted};
    memcpy(sighting.stages, issue->stages, sizeof sighting.stages);
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        sighting.stalled += stall == STALL_STAGES ? 0 : issue->stalls[stall];
    if (sighting.stall == STALL_STAGES) // which every instruction has, with no pipeline
        sighting.stall = issue->stalls[STALL_MEMORY] ? STALL_MEMORY : STALL_UNIT_BUSY;
    for (unsigned level = 0; level < G_N_ELEMENTS(issue->misses); level++)
        sighting.levels_missed = issue->misses[level] ? level + 1 : sighting.levels_missed;
    return sighting;
}

void sighting_write_remarks(const Sighting *sighting, GString *out) {
    static const char *const misses[] = {"", "L1 miss, ", "L2 miss, ", "L3 miss, "};
    size_t start = out->len;
    if (!sighting->mask)
        g_string_append(out, "guard false, ");
    if (sighting->mispredicted)
        g_string_append(out, "wrong guess, ");
    if (sighting->levels_missed)
        g_string_append(out, misses[sighting->levels_missed]);
    if (sighting->stalled) {
        append_number(out, sighting->stalled, 0);
        g_string_append(out, sighting->stalled == 1 ? " slot " : " slots ");
        g_string_append(out, stall_info(sighting->stall)->meaning);
    } else if (out->len > start) {
        g_string_truncate(out, out->len - strlen(", "));
    }
}
