// The CUDA runtime, through programs that `gpusim cc` builds from tests/data.
#include "sim/run/capture.h"
#include "sim/run/run.h"
#include "tests/cuda_course.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define DATA SOURCE_DIR "/tests/data/"

static const Scratch *folder(void) {
    static Scratch *made;
    return made ? made : (made = course_folder("runtime"));
}

// Builds each program once. False if the test is skipped.
static bool build_with(const char *flags, const char *source, const char *compiler,
                       const char *program) {
    g_autofree char *path = g_build_filename(folder(), program, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!course_can_build(compiler))
        return false;
    g_autofree char *quoted = g_shell_quote(source);
    g_autoptr(Process) built = course_shell(folder(), "gpusim cc --compiler %s %s %s -o %s",
                                            compiler, flags, quoted, program);
    REQUIRE(CHECK_TEXT(built->status ? built->err : "", ""));
    return true;
}

static bool build(const char *source, const char *compiler, const char *program) {
    return build_with("", source, compiler, program);
}

#define NEEDS_CASES(compiler)                                                                      \
    if (!build(DATA "cuda/runtime_cases.cu", compiler, "cases-" compiler))                         \
    return

static Process *run_case(const char *flags, const char *arguments) {
    return course_shell(folder(), "GPUSIM_FLAGS='%s' exec ./cases-clang %s", flags, arguments);
}

static void check_output(const char *flags, const char *arguments, const char *expected) {
    g_autoptr(Process) process = run_case(flags, arguments);
    CHECK_EQUAL(process->status, 0);
    CHECK_TEXT(process->out, expected);
}

static char *recording(const char *path) {
    char *text = NULL;
    REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char **stable_lines(const char *text) {
    g_autoptr(GRegex) varying = g_regex_new("^#.*\\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *stable = g_regex_replace_literal(varying, text, -1, 0, "", 0, NULL);
    return g_strsplit(stable, "\n", -1);
}

TEST(use_and_misuse_get_the_answers_of_an_h100) {
    if (!build(DATA "runtime_probe.cu", "nvcc", "probe"))
        return;
    g_autoptr(Process) probe = course_shell(folder(), "./probe");
    g_autofree char *card = recording(DATA "runtime_probe.h100.txt");
    g_auto(GStrv) got = stable_lines(probe->out);
    g_auto(GStrv) expected = stable_lines(card);
    CHECK_EQUAL(g_strv_length(got), g_strv_length(expected));
    for (unsigned i = 0; got[i] && expected[i]; i++)
        CHECK_TEXT(got[i], expected[i]);
    CHECK_CONTAINS(probe->out, "# is.numRegs = 10\n"); // from the cubin
    CHECK_CONTAINS(probe->err, "what the last kernels printed was lost");
    CHECK_CONTAINS(probe->err, "was already freed at line");
}

// Below this, a time is mostly the card's launch costs, which vary.
#define SHORT_US 50

static double microseconds(const char *line) {
    return g_ascii_strtod(strrchr(line, ':') + 1, NULL);
}

TEST(overlap_and_migration_take_about_as_long_as_on_an_h100) {
    if (!build(DATA "stream_probe.cu", "clang", "streams"))
        return;
    g_autoptr(Process) probe = course_shell(folder(), "./streams 16 1");
    g_autofree char *card = recording(DATA "stream_probe.h100.txt");
    g_auto(GStrv) got = g_strsplit(probe->out, "\n", -1);
    g_auto(GStrv) expected = g_strsplit(card, "\n", -1);
    REQUIRE(CHECK_EQUAL(g_strv_length(got), g_strv_length(expected)));
    for (unsigned i = 0; *expected[i]; i++) {
        // The card shares its bus between the directions, reads only parts of mapped pages, and
        // copied pageable memory in more slowly than when it was calibrated.
        bool is_rough = g_regex_match_simple("in beside out|mapped|prefers|pageable (in|copy)",
                                             expected[i], 0, 0);
        double real = microseconds(expected[i]), factor = is_rough ? 1.8 : 1.3;
        bool holds = real < SHORT_US
                         ? CHECK_BETWEEN(microseconds(got[i]), 1, SHORT_US)
                         : CHECK_BETWEEN(microseconds(got[i]), real / factor, real * factor);
        if (!holds)
            CHECK_TEXT(got[i], expected[i]);
    }
    CHECK_CONTAINS(probe->err, "cudaMemPrefetchAsync moves them faster");
}

TEST(nvidias_headers_read_the_properties_that_the_machine_has) {
    // With this flag, they also call the runtime by other names.
    if (!build_with("--default-stream per-thread", DATA "cuda/runtime_cases.cu", "nvcc",
                    "cases-nvcc"))
        return;
    g_autoptr(Process) process =
        course_shell(folder(), "GPUSIM_FLAGS='--gpu t4 --set gpu.sms=7 --set gpu.clock_mhz=900' "
                               "./cases-nvcc device && ./cases-nvcc boxes && ./cases-nvcc total");
    CHECK_TEXT(process->out, "7.5, 7 SMs, 64 KiB, 16 blocks, 900000 kHz\n"
                             ".HIJ..MNO.......WXY..\\]^......\n40 42\n");
}

TEST(the_report_has_a_row_for_each_kernel_and_the_students_own_lines) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("--profile", "gather");
    CHECK(g_regex_match_simple("\ngather<double> +1 .* 256 +256 ", process->err, 0, 0));
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *flat = g_regex_replace_literal(spaces, process->err, -1, 0, " ", 0, NULL);
    CHECK_CONTAINS(flat,
                   "runtime_cases.h. Uncoalesced: a warp's load from source touches 32 sectors");
    CHECK_CONTAINS(flat, " Line 4 of ");
    CHECK_CONTAINS(flat, " 4 to[i] = source[i * stride];");
}

TEST(json_gives_each_findings_file_and_line) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process =
        course_shell(folder(), "GPUSIM_FLAGS=--json ./cases-clang gather 2>&1");
    CHECK_TEXT(process_string(process, "runs.0.launches.0.kernel"), "gather<double>");
    CHECK_TEXT(process_string(process, "runs.0.findings.0.kind"), "uncoalesced");
    CHECK_CONTAINS(process_string(process, "runs.0.findings.0.file"), "runtime_cases.h");
    CHECK_EQUAL(process_number(process, "runs.0.findings.0.line"), 4);
}

TEST(a_trace_follows_the_launch_that_only_picks) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("--code ptx --trace --only launch=2", "launches 3");
    CHECK_CONTAINS(process->out, "Launch 2: count\n");
    CHECK_CONTAINS(process->out, "counter");
    CHECK(!strstr(process->out, "Launch 3"));
}

TEST(an_overrun_is_named_after_the_parameter_and_the_program_goes_on) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "add 5 32");
    CHECK_TEXT(process->out, "200\n");
    CHECK_CONTAINS(process->err, "reads A[128], but A has 128 elements");
}

TEST(a_bad_launch_is_shown_at_its_line_though_the_program_never_checks) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "add 4 2000");
    CHECK_TEXT(process->out, "0\n");
    CHECK_CONTAINS(process->err, "add<<<4, 2000>>> did not run (cudaErrorInvalidValue)");
    CHECK_CONTAINS(process->err, "|     add<<<blocks, threads>>>(");
}

TEST(a_failed_assertion_is_printed_as_a_card_prints_it) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "assert");
    CHECK_CONTAINS(process->err, "block: [0,0,0], thread: [0,0,0] Assertion `value > 0` failed.\n");
    CHECK(!strstr(process->err, "error:"));
}

TEST(a_captured_launch_keeps_the_words_of_its_assertion) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process =
        course_shell(folder(), "GPUSIM_CAPTURE=insist ./cases-clang assert");
    CHECK_EQUAL(process->status, 0);
    g_autofree char *path = g_build_filename(folder(), "insist", NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = NULL;
    g_autoptr(Job) job = capture_load(path, &program, diagnostics);
    Machine gpu;
    REQUIRE(job && machine_load("edu-gpu", ARCH_GPU, &gpu, diagnostics));
    g_autoptr(Run) run = run_new(job, &gpu, &(RunOptions){0}, diagnostics);
    REQUIRE(run && run_advance(run, UINT64_MAX, diagnostics) != RUN_FINISHED);
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostic_format(diagnostics->pdata[0], text);
    CHECK(g_str_has_suffix(text->str, "Assertion `value > 0` failed.\n"));
    CHECK(!strstr(text->str, "error:"));
}

TEST(a_host_pointer_given_to_a_kernel_is_named) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "host");
    CHECK_CONTAINS(process->err, "counter leads to the host's memory");
}

TEST(a_launch_after_an_event_costs_in_full_and_the_next_is_queued) {
    NEEDS_CASES("clang");
    check_output("--set gpu.launch_us=3000 --set gpu.queued_launch_us=1000", "events", "4.0\n");
}

TEST(host_threads_can_launch_at_once) {
    NEEDS_CASES("clang");
    check_output("", "threads", "200\n");
}

TEST(a_trial_of_a_launch_neither_undoes_another_threads_writes_nor_shows_it_its_own) {
    NEEDS_CASES("clang");
    check_output("--code ptx --check --timing off", "beside", "0 0 50000\n0 0 50000\n0 0 50000\n");
    check_output("--gpu h100 --timing off", "beside", "0 0 50000\n0 0 50000\n0 0 50000\n");
}

TEST(every_migration_is_counted_among_many_managed_allocations) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("--code ptx --json", "fro 100");
    CHECK_TEXT(process->out, "300\n");
    CHECK_CONTAINS(process->err, "\"copy_in_bytes\": 204800,"); // each of 1 KiB, twice
    CHECK_CONTAINS(process->err, "\"copy_out_bytes\": 204800,");
}

TEST(a_stream_waits_for_anothers_event_and_its_callback_sees_the_work) {
    NEEDS_CASES("clang");
    check_output("", "streams", "3 1\n");
}

TEST(a_managed_variable_has_its_first_value_before_any_call) {
    NEEDS_CASES("clang");
    check_output("", "total", "40 42\n");
}

TEST(malloc_in_a_kernel_keeps_to_the_heaps_limit) {
    NEEDS_CASES("clang");
    check_output("", "heap", "1\n");
}

TEST(device_pointers_are_the_same_in_every_run) {
    NEEDS_CASES("clang");
    g_autoptr(Process) first = run_case("", "address");
    check_output("", "address", first->out);
}

TEST(gigabytes_that_are_hardly_touched_take_little_room) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "little");
    CHECK_EQUAL(process->status, 0);
    CHECK_BETWEEN(process->peak_mib, 1, MAX(200, least_peak_mib() + 10));
}

TEST(the_report_says_what_the_hosts_clock_measured) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process = run_case("", "launches 1000");
    CHECK_TEXT(process->out, "1000\n");
    CHECK_CONTAINS(process->err, "with gettimeofday measure this computer");
}

TEST(a_program_that_crashes_still_gets_its_report) {
    NEEDS_CASES("clang");
    g_autoptr(Process) aborted = run_case("", "crash 0");
    CHECK_EQUAL(aborted->status, -SIGABRT);
    CHECK_CONTAINS(aborted->err, "h100 takes");
    g_autoptr(Process) touched = run_case("", "crash 1");
    CHECK_EQUAL(touched->status, -SIGSEGV);
    CHECK_CONTAINS(touched->err, "[0], which is in the GPU's memory");
}

TEST(what_cannot_go_on_ends_the_program_with_its_status) {
    NEEDS_CASES("clang");
    static const struct {
        const char *flags, *arguments, *message;
        int status;
    } cases[] = {
        {"", "driver", "cuInit is not supported yet", STATUS_BAD_INPUT},
        {"", "spin", "endless loop", STATUS_WRONG_PROGRAM},
        {"--max-instructions 100", "gather", "limit of 100 instructions", STATUS_LIMIT},
        {"--gpu h101", "device", "h101", STATUS_BAD_INPUT},
        {"--seed 1", "device", "GPUSIM_FLAGS cannot hold '--seed'", STATUS_BAD_INPUT},
        {"--gpu \"h100", "device", "quotation mark", STATUS_BAD_INPUT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = run_case(cases[i].flags, cases[i].arguments);
        CHECK_EQUAL(process->status, cases[i].status);
        CHECK_CONTAINS(process->err, cases[i].message);
    }
}

TEST(a_captured_launch_is_a_job_of_named_matrices_that_a_cpu_can_run) {
    NEEDS_CASES("clang");
    g_autoptr(Process) process =
        course_shell(folder(), "GPUSIM_CAPTURE=launch ./cases-clang add 4 32");
    CHECK_EQUAL(process->status, 0);
    CHECK_TEXT(process->out, "");
    g_autofree char *path = g_build_filename(folder(), "launch", NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = NULL;
    g_autoptr(Job) job = capture_load(path, &program, diagnostics);
    REQUIRE(job && CHECK_EQUAL(program->array_count, 3));
    const Array *sum = &program->arrays[2];
    CHECK_TEXT(sum->name, "C");
    CHECK(sum->type == TYPE_F32 && sum->rank == 2 && sum->size[0] == 4 && sum->size[1] == 32);
    CHECK(program->arrays[0].role == ARRAY_IN && sum->role == ARRAY_OUT);
    Machine cpu;
    REQUIRE(machine_load("edu-cpu", ARCH_CPU, &cpu, diagnostics));
    g_autoptr(Run) run = run_new(job, &cpu, &(RunOptions){0}, diagnostics);
    REQUIRE(run && run_advance(run, UINT64_MAX, diagnostics) == RUN_FINISHED);
    CHECK_EQUAL(((const float *)run_array(run, 2))[100], 200);
}

TEST(a_file_that_is_no_capture_is_refused) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Program *program;
    CHECK(!capture_load(DATA "runtime_probe.cu", &program, diagnostics));
    CHECK(!capture_load(DATA "absent", &program, diagnostics));
    CHECK_EQUAL(diagnostics_status(diagnostics), STATUS_BAD_INPUT);
}
