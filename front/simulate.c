#include "front/simulate.h"

#include "front/interrupt.h"
#include "front/progress.h"
#include "sim/analysis/wording.h"

enum { SLICE_INSTRUCTIONS = 1000000 };

static char *describe_progress(const Run *run) {
    RunProgress progress = run_progress(run);
    unsigned launches = run_job(run)->program->launch_count;
    Words launch = words(" in launch %u/%u", progress.launch + 1, launches);
    return g_strdup_printf("%s instructions, %s/%s blocks%s",
                           words_count(progress.instructions).text,
                           words_count(progress.blocks_done).text,
                           words_count(progress.blocks).text, launches > 1 ? launch.text : "");
}

static void update(Progress *line, const Run *run) {
    if (!progress_is_due(line))
        return;
    g_autofree char *progress = describe_progress(run);
    progress_show(line, "%s at line %d: %s", run_machine(run)->name, run_progress(run).line,
                  progress);
}

static RunState advance_to_end(Run *run, const Watch *watch, Diagnostics *diagnostics) {
    Progress line = progress_begin(!watch_prints(watch));
    RunState state;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    while ((state = run_advance(run, SLICE_INSTRUCTIONS, diagnostics)) == RUN_GOING &&
           !interrupt_noted() && !watch_is_broken(watch))
        update(&line, run);
    if (!watch_has_file(watch))
        interrupt_set_mode(INTERRUPT_AT_ONCE);
    progress_erase(&line);
    return state;
}

bool simulate_to_end(Run *run, const Watch *watch, Diagnostics *diagnostics) {
    RunState state = advance_to_end(run, watch, diagnostics);
    if (interrupt_noted()) {
        g_autofree char *progress = describe_progress(run);
        program_diagnose(run_job(run)->program, diagnostics, DIAG_INTERRUPTED,
                         (Place){run_progress(run).line, 0}, "interrupted on %s after %s",
                         run_machine(run)->name, progress);
    }
    return state == RUN_FINISHED && !interrupt_noted();
}

void simulate(Outcome *outcome, const Outcome *earlier, const Watch *watch,
              Diagnostics *diagnostics) {
    if (simulate_to_end(outcome->run, watch, diagnostics))
        outcome_judge(outcome, earlier, diagnostics);
}

RunState simulate_quietly(Run *run, Diagnostics *diagnostics) {
    RunState state = RUN_GOING;
    while (state == RUN_GOING && !interrupt_noted())
        state = run_advance(run, SLICE_INSTRUCTIONS, diagnostics);
    return state;
}
