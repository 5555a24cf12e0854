// gpusim debug
#include "cli/command.h"
#include "cli/debug/breakpoint.h"
#include "cli/experiment.h"
#include "front/interrupt.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void debug_job(const Job *job, Playback *playback, const Options *options, Reply *reply) {
    g_autoptr(GPtrArray) breakpoints = g_ptr_array_new_with_free_func(breakpoint_free);
    g_autoptr(GPtrArray) displays = g_ptr_array_new_with_free_func(display_free);
    g_autoptr(Diagnostics) errors = diagnostics_new();
    Debugger d = {.program = job->program,
                  .playback = playback,
                  .arch = run_machine(playback_run(playback))->arch,
                  .breakpoints = breakpoints,
                  .displays = displays,
                  .errors = errors};
    const char *script = option_text(options, OPTION_COMMANDS, NULL);
    interrupt_set_mode(INTERRUPT_DEFERRED);
    info_launch(&d, "");
    if (!script && isatty(STDIN_FILENO))
        puts("Try 'break LINE', 'continue', 'next', 'print' and 'who'; 'help' lists them all.");
    debugger_start(&d);
    if (script) {
        g_autofree char *line = g_strconcat("source ", script, NULL);
        debugger_execute(&d, line);
    } else {
        console_run(&d);
    }
    debugger_release(&d);
    reply->status = d.refused ? STATUS_BAD_INPUT : d.verdict;
}

// One machine is debugged: the GPU, unless the options name only a CPU.
static bool choose_arch(Options *options, Diagnostics *diagnostics) {
    static char *cpu[] = {"cpu", NULL}, *gpu[] = {"gpu", NULL};
    if (options->given & TAKES(ARCH))
        return g_ascii_strcasecmp(option_text(options, OPTION_ARCH, ""), "both") != 0 ||
               refuse_usage(diagnostics, "one machine is debugged at a time: --arch cpu or gpu");
    options->values[OPTION_ARCH] = options->given & TAKES(CPU) ? cpu : gpu;
    options->given |= TAKES(ARCH);
    return true;
}

static void perform(const char *file, const Options *given, Reply *reply) {
    Options options = *given;
    if (options.given & TAKES(JSON)) {
        refuse_usage(reply->diagnostics, "'debug' prints text, and has no --json");
        return;
    }
    g_autoptr(Experiment) experiment =
        choose_arch(&options, reply->diagnostics) ? experiment_new(file, &options, reply) : NULL;
    if (!experiment || (!experiment->jobs[0]->program->launch_count &&
                        !refuse_usage(reply->diagnostics, "%s launches no kernel", file)))
        return;
    experiment->run_options.observer.brief = true;
    g_autoptr(Playback) playback = playback_new(experiment->jobs[0], experiment->runs[0].machine,
                                                &experiment->run_options, reply->diagnostics);
    if (!playback)
        return;
    g_autofree char *so_far = reply_errors(reply);
    fputs(so_far, stderr);
    g_ptr_array_set_size(reply->notes, 0);
    reply->diagnostics_shown = reply->diagnostics->len;
    debug_job(experiment->jobs[0], playback, &options, reply);
}

const Command debug_command = {
    .name = "debug",
    .argument = "FILE",
    .summary = "step forwards and backwards through a run, in a terminal",
    .details = "A debugger with gdb's commands, for a program or for one launch of a CUDA\n"
               "program, on the GPU unless --arch or --cpu says otherwise. It stops at faults,\n"
               "and 'who C[5]' goes back to the instruction that last wrote an element.\n"
               "Type 'help' there. Commands can also come from a pipe.\n",
    .examples = "  gpusim debug matadd.s -D M=4 -D N=64\n"
                "  gpusim debug homework.cu --kernel reduce -- 4096\n"
                "  printf 'continue\\nwho C[5]\\nlanes r0\\n' | gpusim debug matadd.s\n",
    .options = (EXPERIMENT_OPTIONS & ~(TAKES(TIMING) | TAKES(THREADS) | TAKES(VS))) |
               TAKES(COMMANDS) | TAKES(OPTIMISED),
    .perform = perform,
};
