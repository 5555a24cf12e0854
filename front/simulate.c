#include "front/simulate.h"

#include "front/interrupt.h"
#include "sim/analysis/wording.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SLICE_INSTRUCTIONS = 1000000, FIRST_UPDATE_US = 500000, UPDATE_INTERVAL_US = 100000 };

typedef struct {
    bool wanted;
    int64_t due_us;
    int length; // of what the terminal shows now
} ProgressLine;

static char *describe_progress(const Run *run) {
    RunProgress progress = run_progress(run);
    unsigned launches = run_job(run)->program->launch_count;
    Words launch = words(" in launch %u/%u", progress.launch + 1, launches);
    return g_strdup_printf("%s instructions, %s/%s blocks%s",
                           words_count(progress.instructions).text,
                           words_count(progress.blocks_done).text,
                           words_count(progress.blocks).text, launches > 1 ? launch.text : "");
}

// A line that wrapped could not be overwritten.
static int usable_columns(void) {
    struct winsize size;
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80) - 1;
}

static void show(ProgressLine *line, const char *text) {
    int columns = usable_columns();
    fprintf(stderr, "\r%-*.*s", MIN(line->length, columns), columns, text);
    line->length = (int)strlen(text);
}

static void update(ProgressLine *line, const Run *run) {
    if (!line->wanted || g_get_monotonic_time() < line->due_us)
        return;
    g_autofree char *progress = describe_progress(run);
    g_autofree char *text = g_strdup_printf("%s at line %d: %s", run_machine(run)->name,
                                            run_progress(run).line, progress);
    show(line, text);
    line->due_us = g_get_monotonic_time() + UPDATE_INTERVAL_US;
}

static void erase(ProgressLine *line) {
    if (!line->length)
        return;
    line->length += (int)strlen("^C"); // which the terminal may have echoed
    show(line, "");
    fputc('\r', stderr);
}

static RunState advance_to_end(Run *run, const Watch *watch, Diagnostics *diagnostics) {
    ProgressLine line = {.wanted = isatty(STDERR_FILENO) && !watch_prints(watch),
                         .due_us = g_get_monotonic_time() + FIRST_UPDATE_US};
    RunState state;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    while ((state = run_advance(run, SLICE_INSTRUCTIONS, diagnostics)) == RUN_GOING &&
           !interrupt_noted() && !watch_is_broken(watch))
        update(&line, run);
    if (!watch_has_file(watch))
        interrupt_set_mode(INTERRUPT_AT_ONCE);
    erase(&line);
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
