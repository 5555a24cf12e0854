// The three ways to run a CUDA program: whole, for its figures alone, and up to one launch.
#include "cli/cuda/commands.h"
#include "front/interrupt.h"
#include "front/watch.h"
#include "sim/run/capture.h"

#include <stdio.h>
#include <unistd.h>

// What it prints goes where a user would expect: to the terminal, or else into `json`.
static void run_in_the_open(Host *host, HostRun run, Reply *reply, json_t *json) {
    const char *earlier = json_string_value(json_object_get(json, "stdout")); // with --vs
    g_autoptr(GString) out = g_string_new(earlier);
    run.out = json ? out : NULL;
    if (host_run(host, &run, reply))
        host_diagnose_status(host, run.status, reply);
    if (json)
        json_object_update_new(json, json_pack("{so si ss}", "stdout", text_to_json(out->str),
                                               "exit_status", run.status, "compiler",
                                               toolchain_name(host->build->tools)));
}

void cuda_run(const char *file, const Options *options, Reply *reply) {
    if (!options_suit_files(file, NULL, options, reply->diagnostics) ||
        !cuda_settings_are_valid(options, reply))
        return;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autoptr(Host) host = host_build(file, options, reply->diagnostics);
    if (host)
        run_in_the_open(host, (HostRun){.input = INPUT_OURS}, reply, reply->json);
    if (reply->text->len)
        g_string_prepend_c(reply->text, '\n');
}

// The runtime's diagnostics, which come back in the reply, are on the program's standard error too.
static void pass_on_errors(GString *err, const Diagnostics *diagnostics) {
    for (unsigned i = 0; i < diagnostics->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        diagnostic_format(diagnostics->pdata[i], text);
        g_string_replace(err, text->str, "", 1);
    }
    fputs(err->str, stderr);
}

static void take_diagnostics(Reply *spent, Diagnostics *diagnostics) {
    g_ptr_array_extend_and_steal(diagnostics, g_ptr_array_ref(spent->diagnostics));
    reply_clear(spent);
}

json_t *cuda_measure(Host *host, GString *out, Diagnostics *diagnostics) {
    g_autoptr(GString) err = g_string_new(NULL);
    HostRun run = {.input = INPUT_REPLAYED, .out = out, .err = err, .withheld = PICK_OPTIONS};
    Reply own = reply_new();
    reply_use_json(&own);
    if (host_run(host, &run, &own) && run.status) {
        pass_on_errors(err, own.diagnostics);
        host_diagnose_status(host, run.status, &own);
    }
    json_t *measured = json_incref(json_array_get(json_object_get(own.json, "runs"), 0));
    if (!own.diagnostics->len && !json_array_size(json_object_get(measured, "launches")))
        refuse_usage(own.diagnostics, "%s ran no kernel", host->name);
    take_diagnostics(&own, diagnostics);
    return measured;
}

static void run_quietly(Host *host, HostRun run, Reply *reply) {
    g_autoptr(GString) out = g_string_new(NULL), err = g_string_new(NULL);
    run.out_to_err = isatty(STDIN_FILENO); // someone who is to type its input must see its prompts
    run.out = run.out_to_err ? NULL : out;
    run.err = err;
    if (!host_run(host, &run, reply))
        return;
    pass_on_errors(err, reply->diagnostics);
    reply->diagnostics_shown = 0;
    host_diagnose_status(host, run.status, reply);
}

// Only `run` shows what the program prints, so only there does it go on to its end.
static Job *capture(Host *host, const char *cpu_file, LoadedProgram *loaded, Reply *reply) {
    bool goes_on = options_are_for(host->options, "run");
    const char *file = workspace_path(host->build->workspace, "launch");
    g_autofree char *variable = g_strconcat(CAPTURE_VARIABLE "=", file, NULL);
    g_autofree char *cpu_variable = g_strconcat(CPU_CAPTURE_VARIABLE "=", cpu_file, NULL);
    HostRun run = {.input =
                       host->options->given & TAKES(VS) || !goes_on ? INPUT_REPLAYED : INPUT_OURS,
                   .variables = {variable, cpu_variable, goes_on ? GO_ON_VARIABLE "=1" : NULL},
                   .withheld = WATCH_OPTIONS | TAKES(PROFILE)};
    if (options_are_for(host->options, "debug")) {
        run.variables[2] = DEBUG_VARIABLE "=1";
        // A pipe holds the debugger's commands, unless a file does.
        run.input = isatty(STDIN_FILENO) || host->options->given & TAKES(COMMANDS) ? INPUT_OURS
                                                                                   : INPUT_NONE;
    }
    Reply own = reply_new();
    if (goes_on)
        run_in_the_open(host, run, &own, reply->json);
    else
        run_quietly(host, run, &own);
    bool saved = g_file_test(file, G_FILE_TEST_EXISTS) && !interrupt_noted();
    if (!saved && !own.diagnostics->len)
        refuse_usage(own.diagnostics, "%s ran no kernel", host->name);
    if (reply->diagnostics_shown == reply->diagnostics->len)
        reply->diagnostics_shown += own.diagnostics_shown;
    take_diagnostics(&own, reply->diagnostics);
    loaded->bundled = host->bundled;
    Job *job = saved ? capture_load(file, &loaded->program, reply->diagnostics) : NULL;
    if (job && goes_on && !reply->json && !reply->text->len)
        g_string_append_c(reply->text, '\n');
    return job;
}

static unsigned capture_for(Arch arch, Host *host, LoadedProgram *loaded, Job **jobs,
                            Reply *reply) {
    const char *cpu_file = arch & ARCH_CPU ? workspace_path(host->build->workspace, "cpu") : "";
    if (arch == ARCH_CPU)
        host->code = code_name(CODE_PTX);
    jobs[0] = capture(host, cpu_file, loaded, reply);
    if (!jobs[0] || !g_file_test(cpu_file, G_FILE_TEST_EXISTS))
        return jobs[0] != NULL;
    if (arch == ARCH_BOTH) {
        jobs[1] = jobs[0];
        loaded[1] = loaded[0];
    } else {
        job_free(jobs[0]);
        program_free(loaded->program);
    }
    jobs[0] = capture_load(cpu_file, &loaded->program, reply->diagnostics);
    return jobs[0] ? 1 + (arch == ARCH_BOTH) : 0;
}

unsigned cuda_capture_for(Arch arch, const char *file, const Options *options,
                          LoadedProgram *loaded, Job **jobs, Reply *reply) {
    InterruptMode mode = interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autoptr(Host) host = host_build(file, options, reply->diagnostics);
    unsigned count = host ? capture_for(arch, host, loaded, jobs, reply) : 0;
    interrupt_set_mode(mode);
    if (count)
        reply_note(reply, "this is one launch of %s; the rest of %s is not timed",
                   loaded->program->kernels[0].name, host->name);
    return count;
}

Job *cuda_capture(const char *file, const Options *options, LoadedProgram *loaded, Reply *reply) {
    Job *job = NULL;
    cuda_capture_for(ARCH_GPU, file, options, loaded, &job, reply);
    return job;
}
