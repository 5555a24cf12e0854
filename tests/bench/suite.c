// The CUDA programs that are too slow for the tests: the validation cases, whose sums must be those
// of a real H100 by every route and, in the tuning set, whose estimated times must be near the
// exact ones; and the maths library on the simulator.
#include "cuda_ref/recording.h"
#include "sim/analysis/wording.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DATA SOURCE_DIR "/tests/data/"

static const char *const compilers[] = {"nvcc", "clang"};

// NULL if that fails, after saying why.
static Process *run_program(Bench *bench, const Scratch *folder, const char *file,
                            const char *options, const char *argument) {
    g_autofree char *path = g_shell_quote(file);
    g_autoptr(Process) process = gpusim(folder, "run %s %s -- %s", path, options, argument);
    if (process->status == 0)
        return g_steal_pointer(&process);
    printf("FAILED with status %d: %s %s\n%s%s", process->status, file, argument, process->out,
           process->err);
    bench->failures++;
    return NULL;
}

typedef struct {
    Bench *bench;
    const Scratch *folder; // one for all, so that builds are reused
    const CaseProgram *program;
    const char *name;
} Subject;

// Its sum is NAN if it failed. `code`, which may be NULL, gets what its kernels ran from.
static CaseOutput run_case(const Subject *subject, const char *options, Words *code) {
    g_autofree char *file =
        g_strdup_printf(SOURCE_DIR "/cuda_ref/cases/%s/%s.cu", case_set_name(subject->program->set),
                        subject->program->name);
    g_autoptr(Process) process =
        run_program(subject->bench, subject->folder, file, words("%s --json", options).text,
                    strchr(subject->name, '/') + 1);
    CaseOutput output;
    if (!process || !case_output_read(process_string(process, "stdout"), &output))
        return (CaseOutput){NAN, 0, NAN};
    if (code)
        *code = words("%s", process_string(process, "runs.0.code"));
    return output;
}

static void check_sum(const Subject *subject, const char *label, const char *options,
                      const CaseOutput *expected) {
    Words code = {""};
    CaseOutput output = run_case(subject, options, &code);
    bool agrees = case_outputs_match(&output, expected);
    printf("%s from %-5s sum off by %.0e, %s%s\n", label, code.text,
           fabs(output.sum / expected->sum - 1),
           output.hash == expected->hash ? "same bits" : "other bits", agrees ? "" : ": FAILED");
    subject->bench->failures += !agrees;
}

// Against the card's sum or, for a case that no card has run, that of nvcc's PTX.
static void check_sums(const Subject *subject, const CaseMeasurement *card) {
    static const char *const routes[][2] = {
        {"nvcc", "ptx"}, {"nvcc", "sass"}, {"clang", "ptx"}, {"clang", "sass"}};
    CaseOutput expected = card ? card->output : (CaseOutput){.sum = NAN};
    for (size_t i = !card; i < G_N_ELEMENTS(routes); i++) {
        Words label = words("suite: %-5s %-4s %-32s", routes[i][0], routes[i][1], subject->name);
        if (!bench_wants(subject->bench, label.text))
            continue;
        if (isnan(expected.sum))
            expected = run_case(subject, "--compiler nvcc --code ptx --timing off", NULL);
        check_sum(subject, label.text,
                  words("--compiler %s --code %s --timing off", routes[i][0], routes[i][1]).text,
                  &expected);
    }
}

// Takes minutes in all, so it runs only when asked for by name.
static void check_time(const Subject *subject) {
    Bench *bench = subject->bench;
    Words label = words("events: %-32s", subject->name);
    if (!g_strv_contains((const char *const *)bench->words, "events:") ||
        !bench_wants(bench, label.text))
        return;
    double quick = run_case(subject, "--timing auto", NULL).seconds;
    double exact = run_case(subject, "--timing exact", NULL).seconds;
    bool agrees = fabs(quick / exact - 1) <= 0.03;
    printf("%s %8.2f us, %+5.1f%% from exact (at most 3%%)%s\n", label.text, quick * 1e6,
           100 * (quick / exact - 1), agrees ? "" : ": FAILED");
    bench->failures += !agrees;
}

static void check_maths(Bench *bench, const Scratch *folder, const char *compiler) {
    g_autofree char *label = g_strdup_printf("maths: %-5s", compiler);
    if (!bench_wants(bench, label))
        return;
    g_autoptr(Process) process =
        run_program(bench, folder, DATA "cuda/maths.cu",
                    words("--compiler %s --timing off", compiler).text, "");
    if (process)
        printf("%s within CUDA's bounds\n", label);
}

// The mock driver is the card that gpusim sees, and gpusim's own runtime stands in for NVIDIA's.
static void check_recording(Bench *bench, const Scratch *folder) {
    const char *label = "record: a CUDA case on a mock card";
    if (!bench_wants(bench, label))
        return;
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(Process) process = process_start_shell(
        folder,
        "mkdir card; for v in 11.0 12 13; do ln -s '" MOCK_DRIVER_FOLDER
        "/../../libgpusim-cudart.so' card/libcudart.so.$v; done; "
        "set -- '" GPUSIM_PROGRAM "' validate --code ptx --program course/launch_1; "
        "LD_LIBRARY_PATH='" MOCK_DRIVER_FOLDER "':$PWD/card \"$@\" --save a.rec && "
        "\"$@\" --measured a.rec",
        environment);
    process_finish(process);
    printf("%s %s%s\n", label, process->status ? "FAILED: " : "is saved and read again",
           process->status ? process->err : "");
    bench->failures += process->status != 0;
}

void bench_suite(Bench *bench) {
    g_autoptr(Source) source = bundle_open(BUNDLE_RECORDINGS, "h100");
    g_autoptr(Diagnostics) unused = diagnostics_new();
    g_autoptr(Recording) recording = recording_read(source, unused);
    g_autoptr(GPtrArray) programs = case_programs();
    g_autoptr(Scratch) folder = scratch_new();
    check_recording(bench, folder);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
        check_maths(bench, folder, compilers[i]);
    for (unsigned i = 0; i < programs->len; i++) {
        const CaseProgram *program = programs->pdata[i];
        for (char **name = program->cases; *name; name++) {
            Subject subject = {bench, folder, program, *name};
            check_sums(&subject, recording_find_case(recording, program, *name));
            if (program->set == SET_TUNING)
                check_time(&subject);
        }
    }
}
