// What the views ask of one run, and its selection.
#include "viz/session/session.h"

#include <string.h>

const char *side_title(const Session *session, const Side *side) {

    const char *slash = strrchr(side->program->file, '/');
    if (!session_has_rivals(session))
        return arch_title(side->machine->arch);
    return slash ? slash + 1 : side->program->file;
}

Words side_subject(const Session *session, const Side *side) {
    return words("%s%s", session_has_rivals(session) ? "" : "The ", side_title(session, side));
}

const Run *side_finished_run(const Side *side) {
    const Ending *ending = survey_ending(side_survey(side));
    return ending && ending->outcome.finished ? ending->outcome.run : NULL;
}

GArray *side_list_warps(const Side *side) {
    GArray *warps = g_array_new(false, false, sizeof(WarpState));
    run_list_warps(side_run(side), side->focus.unit, warps);
    return warps;
}

int side_find_line(const Side *side, int number) {
    const Program *program = side->program;
    for (const Kernel *kernel = program->kernels; kernel < program->kernels + program->kernel_count;
         kernel++)
        for (unsigned pc = 0; pc < kernel->length; pc++)
            if (side_line_number(side, kernel->code[pc].line) == number)
                return kernel->code[pc].line;
    return NONE;
}

void side_select_nothing(Side *side) {
    unsigned unit = side->focus.unit;
    side->focus = NO_FOCUS;
    side->focus.unit = unit;
}

void side_select_thread(Side *side, uint64_t thread) {
    side->focus.warp = (int)(thread / side_warp_size(side));
    side->focus.lane = (int)(thread % side_warp_size(side));
}

unsigned side_warp_size(const Side *side) {
    return run_warp_size(side_run(side));
}

const Incident *side_incident(const Side *side) {
    Survey *survey = side_survey(side);
    uint64_t cycle = side_cycle(side);
    if (side->moment.phase != PHASE_KERNEL ||
        (cycle >= survey_horizon(survey) && !survey_ending(survey)))
        return NULL;
    const Incident *next = journal_next(survey_journal(survey), (Instant){.cycle = cycle});
    return next && next->site.at.cycle == cycle ? next : NULL;
}

const IssueSite *side_fault(const Side *side) {
    const Incident *incident = side_incident(side);
    return incident ? &incident->site : NULL;
}

const Diagnostic *side_failure(const Side *side) {
    const Ending *ending = survey_ending(side_survey(side));
    bool there = ending && side->moment.phase >= PHASE_KERNEL &&
                 side_cycle(side) >= survey_horizon(side_survey(side));
    return there && ending->diagnostics->len ? ending->diagnostics->pdata[0] : NULL;
}

bool side_selects(const Side *side, uint64_t block, uint32_t first_thread) {
    const Focus *focus = &side->focus;
    return (focus->block == NONE || (uint64_t)focus->block == block) &&
           (focus->warp == NONE || (unsigned)focus->warp == first_thread / side_warp_size(side));
}

const Instruction *side_instruction(const Side *side, const Record *record) {
    const Program *program = side->program;
    return &program->kernels[program->launches[record->launch].kernel].code[record->issue.pc];
}

const Record *side_selected_record(const Side *side, uint32_t events) {
    unsigned count;
    const Record *records = playback_records(side->playback, &count), *latest = NULL;
    const Focus *focus = &side->focus;
    while (count--) {
        const Record *record = &records[count];
        if ((record->events & events) != events ||
            !side_selects(side, record->block, record->first_thread))
            continue;
        if ((int64_t)record->issue.cycle == focus->issue_cycle)
            return record;
        if (!latest && (focus->line == NONE || side_instruction(side, record)->line == focus->line))
            latest = record;
        if (latest && focus->issue_cycle == NONE)
            break;
    }
    return latest;
}
