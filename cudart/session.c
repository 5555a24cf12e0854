#include "cudart/session.h"

#include "cudart/allocation.h"
#include "cudart/check/checks.h"
#include "cudart/check/guard.h"
#include "cudart/check/stray.h"
#include "cudart/host_clock.h"
#include "cudart/pages.h"
#include "cudart/pick.h"
#include "cudart/schedule.h"
#include "front/cuda/hosted.h"
#include "front/interrupt.h"
#include "front/results.h"
#include "front/self.h"
#include "front/shortage.h"
#include "front/simulate.h"
#include "sim/analysis/wording.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    Options options;
    RunOptions run_options;
    Watch *watch;
    pid_t process; // that is to report; a child that it forks is not
    bool simulating, unfinished;
} session;

#define NOTABLE_SHARE 0.05

static void explain_time(const RunResult *result, Reply *reply) {
    double parts = result->kernel_seconds + result->launch_seconds + result->copy_in_seconds +
                   result->copy_out_seconds;
    if (parts > (1 + NOTABLE_SHARE) * result->total_seconds)
        reply_note(reply, "kernels and copies overlapped; one after another they would take %s",
                   words_estimate(result->estimated, words_seconds(parts)).text);
    if (pages_fault_seconds() > NOTABLE_SHARE * result->total_seconds)
        reply_note(reply,
                   "managed pages took %s to migrate as they were touched, which counts as "
                   "copies; cudaMemPrefetchAsync moves them faster",
                   words_seconds(pages_fault_seconds()).text);
}

// A fault makes the result wrong; what only --check finds, unsafe.
static void judge(Outcome *outcome, const Diagnostics *diagnostics) {
    bool wrong = false, unsafe = false;
    for (unsigned i = 0; i < diagnostics->len; i++)
        switch (((const Diagnostic *)diagnostics->pdata[i])->kind) {
        case DIAG_OUT_OF_BOUNDS:
        case DIAG_ASSERT:
        case DIAG_FAULT: wrong = true; break;
        case DIAG_RACE:
        case DIAG_UNINITIALISED:
        case DIAG_UNWRITTEN:
        case DIAG_BARRIER:
        case DIAG_LEAK: unsafe = true; break;
        default: break;
        }
    outcome->expects = wrong || unsafe ? VERDICT_FAILED : VERDICT_NOT_CHECKED;
    outcome->only_unsafe = unsafe && !wrong;
}

static void report_run(Reply *reply) {
    Run *run = live_run(runtime.live);
    schedule_host_works(pages_follow_host_everywhere());
    live_set_total_seconds(runtime.live, schedule_end());
    Results results = {.outcomes = {{.run = run,
                                     .finished = !session.unfinished,
                                     .bundled = g_getenv(BUNDLED_VARIABLE) != NULL}},
                       .charts = {watch_end_run(session.watch)},
                       .count = 1};
    judge(&results.outcomes[0], reply->diagnostics);
    watch_finish(g_steal_pointer(&session.watch), reply);
    if (runtime.printed->len)
        reply_note(reply, "what the last kernels printed was lost, as on a card, since the program "
                          "never waited for them; call cudaDeviceSynchronize()");
    if (!session.unfinished)
        explain_time(run_result(run), reply);
    host_clock_note(run, reply);
    if (reply->json || run_result(run)->launch_count)
        results_reply(&results, session.options.given & TAKES(PROFILE), reply);
    else
        g_string_append_printf(reply->text, "%s ran no kernel.\n", run_job(run)->program->file);
    g_free(results.charts[0]);
}

static void send_reply(Reply *reply) {
    const char *path = g_getenv(REPLY_VARIABLE);
    fflush(stdout);
    if (path && hosted_reply_save(path, reply))
        return;
    g_autofree char *output = reply_output(reply);
    g_autofree char *errors = reply->json ? g_strdup("") : reply_errors(reply);
    fprintf(stderr, "%s%s%s", *output && !reply->json ? "\n" : "", output, errors);
}

static void report(bool with_run) {
    if (session.process != getpid())
        return;
    session.process = 0;
    if (with_run && pick_wanted())
        pick_explain_miss(runtime.reply.diagnostics);
    else if (with_run)
        report_run(&runtime.reply);
    session_note_repeats(&runtime.reply);
    send_reply(&runtime.reply);
}

// A library's destructor runs after the program's own, which may still call CUDA.
__attribute__((destructor)) static void report_at_exit(void) {
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(runtime_lock());
    if (runtime.live) {
        guard_lower();
        if (session.process == getpid())
            checks_tell_leaks();
        report(true);
    } else if (g_getenv(REPLY_VARIABLE)) {
        Reply reply = reply_new();
        reply_note(&reply, "the program never used the GPU");
        send_reply(&reply);
        reply_clear(&reply);
    }
}

void session_report_crash(int signal_number, const void *address) {
    if (session.simulating)
        return;
    guard_lower();
    stray_diagnose_crash(signal_number, address);
    report(true);
}

static bool read_options(Reply *reply) {
    Options *options = &session.options;
    Diagnostics *diagnostics = reply->diagnostics;
    bool parsed = hosted_options(options, diagnostics);
    if (options->given & TAKES(JSON))
        reply_use_json(reply);
    runtime.code_is_demanded = options->given & TAKES(CODE);
    return parsed &&
           hosted_settings(options, &runtime.machine, &runtime.code, &session.run_options,
                           diagnostics) &&
           pick_read(options, diagnostics);
}

static bool begin_run(Reply *reply) {
    RunOptions *run_options = &session.run_options;
    if (pick_wanted())
        run_options->timing = TIMED_OFF;
    run_options->warp_size = runtime.machine.gpu.warp_size;
    runtime.live = live_new(self_name(), &runtime.machine, run_options);
    runtime.sources = sources_new(live_program(runtime.live));
    if (g_getenv(SOURCE_VARIABLE))
        sources_add(runtime.sources, g_getenv(SOURCE_VARIABLE), g_getenv(BUNDLED_VARIABLE));
    WatchedRun run = {live_program(runtime.live), &runtime.machine};
    session.watch = watch_new(&run, 1, run_options, &session.options, reply);
    if (session.watch)
        live_observe(runtime.live, watch_begin_run(session.watch, 0));
    runtime.checks = run_options->check;
    checks_begin();
    live_explain_strays(runtime.live, stray_in_kernel);
    return session.watch != NULL;
}

static void tell_shortage(void) {
    Reply reply = shortage_reply(runtime.reply.json);
    send_reply(&reply);
}

void session_begin(void) {
    shortage_on_memory(tell_shortage);
    runtime.reply = reply_new();
    session.process = getpid();
    if (!read_options(&runtime.reply) || !begin_run(&runtime.reply)) {
        report(false);
        _exit((int)diagnostics_status(runtime.reply.diagnostics));
    }
    session_watch_signals();
}

bool session_simulate(Diagnostics *diagnostics) {
    session.simulating = true;
    bool finished = simulate_to_end(live_run(runtime.live), session.watch, diagnostics);
    interrupt_set_mode(INTERRUPT_SILENT);
    session.simulating = false;
    session.unfinished |= !finished;
    return finished;
}

void session_stop(Diagnostics *diagnostics) {
    ExitStatus status = diagnostics_status(diagnostics);
    runtime_catch_up();
    session_tell(diagnostics);
    session.unfinished = true;
    report(run_result(live_run(runtime.live))->launch_count && !pick_wanted());
    fflush(NULL);
    _exit((int)status);
}

void session_refuse(const char *format, ...) {
    API_CALL;
    Diagnostics *diagnostics = diagnostics_new();
    va_list arguments;
    va_start(arguments, format);
    diagnostics_addv(diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE, format, arguments);
    va_end(arguments);
    session_stop(diagnostics);
}
