// The commands on .cu files. Each build costs a second or so, so the tests share a cache, and most
// use one program and clang.
#include "cli/cuda/output_match.h"
#include "front/cuda/signature.h"
#include "tests/cuda_course.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

// Scales N numbers twice over. Its argument says how it is to end.
static const char scale[] =
    "#include <stdio.h>\n"
    "#include <unistd.h>\n"
    "#include \"factor.h\"\n"
    "__global__ void fill(int *v) { v[threadIdx.x] = threadIdx.x; }\n"
    "__global__ void scale(int *v) {\n"
    "    v[threadIdx.x] *= FACTOR;\n"
    "}\n"
    "int main(int argc, char **argv) {\n"
    "    int n = atoi(argv[1]), *v, last;\n"
    "    char end = argc > 2 ? *argv[2] : 0;\n"
    "    cudaMalloc(&v, n * sizeof *v);\n"
    "    fill<<<1, n>>>(end == 'n' ? NULL : v + (end == 'o'));\n"
    "    scale<<<1, n>>>(v);\n"
    "    scale<<<1, n / 2>>>(v);\n"
    "    cudaMemcpy(&last, v + n - 1, sizeof last, cudaMemcpyDeviceToHost);\n"
    "    printf(\"%s %d\\n\", argv[0], last);\n"
    "    if (end == 'w') fclose(fopen(\"waiting\", \"w\")), pause();\n"
    "    if (end == 'd') last = *v;\n"
    "    if (end == 'c') last = *(volatile int *)argv[argc];\n"
    "    return end == 'f' ? 7 : last < 0;\n"
    "}\n";

#define SCALE "scale.cu --compiler clang "

static const Scratch *course(void) {
    static Scratch *folder;
    if (!folder) {
        folder = course_folder("scale");
        scratch_write(folder, "scale.cu", scale);
        scratch_write(folder, "factor.h", "#define FACTOR 3\n");
    }
    return folder;
}

static void check_classic(const char *compiler) {
    if (!course_can_build(compiler))
        return;
    g_autoptr(Process) sum = course_shell(
        course(), "echo 1 2 3 4 5 6 10 20 30 40 50 60 | gpusim run classic.cu --compiler %s -- 2 3",
        compiler);
    CHECK_EQUAL(sum->status, 0);
    CHECK(g_str_has_prefix(sum->out, "11 22 33\n44 55 66\n\nclassic.cu (bundled)"));
    CHECK_CONTAINS(sum->out, "h100");
    g_autoptr(Process) wide =
        course_shell(course(), "gpusim run classic.cu --compiler %s -- 1 2000", compiler);
    CHECK(wide->status != 0);
    CHECK(g_str_has_prefix(wide->err, "classic.cu:"));
    CHECK_CONTAINS(wide->err, "at most 1024 threads");
    CHECK(g_str_has_prefix(wide->out, "0 0 0"));
}

TEST(the_classic_program_adds_and_its_wide_launch_fails_with_nvcc) {
    check_classic("nvcc");
}

TEST(the_classic_program_adds_and_its_wide_launch_fails_with_clang) {
    check_classic("clang");
}

TEST(json_holds_the_output_and_every_launch) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) run = course_shell(course(), "gpusim run " SCALE "--json -- 64");
    CHECK_EQUAL(run->status, 0);
    CHECK_TEXT(process_string(run, "stdout"), "./scale 189\n");
    CHECK_TEXT(process_string(run, "runs.0.machine"), "h100");
    CHECK_TEXT(process_string(run, "runs.0.launches.2.kernel"), "scale");
}

TEST(a_program_that_fails_or_crashes_gives_status_1) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) failed = course_shell(course(), "gpusim run " SCALE "--json -- 64 f");
    CHECK_EQUAL(failed->status, 1);
    CHECK_EQUAL(process_number(failed, "exit_status"), 7);
    g_autoptr(Process) crashed = course_shell(course(), "gpusim run " SCALE "-- 64 c");
    CHECK_EQUAL(crashed->status, 1);
    CHECK_CONTAINS(crashed->err, "signal 11");
    g_autoptr(Process) stray = course_shell(course(), "gpusim run " SCALE "-- 64 d");
    CHECK_EQUAL(stray->status, 1);
    CHECK_CONTAINS(stray->err, "scale.cu:18: error: device pointer");
}

// Its temporary files must be gone afterwards.
static Process *signal_a_waiting_program(int signal_number) {
    Process *run = course_start(course(), "mkdir -p tmp; TMPDIR=$PWD/tmp exec gpusim run " SCALE
                                          "--json -- 64 w");
    g_autofree char *sign = g_build_filename(course(), "waiting", NULL);
    g_autofree char *temporary = g_build_filename(course(), "tmp", NULL);
    for (int tries = 0; tries < 6000 && unlink(sign) != 0; tries++)
        g_usleep(10000);
    kill(run->pid, signal_number);
    process_finish(run);
    CHECK_EQUAL(rmdir(temporary), 0);
    return run;
}

TEST(sigterm_leaves_no_temporary_folder) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) run = signal_a_waiting_program(SIGTERM);
    CHECK_EQUAL(run->status, -SIGTERM);
}

TEST(ctrl_c_ends_the_program_too) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) run = signal_a_waiting_program(SIGINT);
    CHECK_EQUAL(run->status, 130);
    CHECK_TEXT(process_string(run, "diagnostics.0.kind"), "interrupted");
    CHECK_EQUAL(json_array_size(process_field(run, "diagnostics")), 1);
}

// Under -v, the commands of a build name its temporary folder, which is new each time.
TEST(a_build_is_reused_until_a_header_changes) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "scale.cu", scale);
    scratch_write(folder, "factor.h", "#define FACTOR 3\n");
    const char *command = "sleep 0.02; gpusim run " SCALE "--cflags -v -- 2";
    g_autoptr(Process) first = course_shell(folder, "%s", command);
    g_autoptr(Process) second = course_shell(folder, "touch factor.h; %s", command);
    CHECK_CONTAINS(first->err, "#$ ");
    CHECK_TEXT(second->err, first->err);
    scratch_write(folder, "factor.h", "#define FACTOR 5\n");
    g_autoptr(Process) changed = course_shell(folder, "%s", command);
    CHECK(g_str_has_prefix(second->out, "./scale 3\n"));
    CHECK(g_str_has_prefix(changed->out, "./scale 5\n"));
}

TEST(a_kernel_answers_to_its_name_with_or_without_namespace_and_template_arguments) {
    const char *const right[] = {"sum", "sum<lab::pair>", "lab::sum", "lab::sum<lab::pair>"};
    const char *const wrong[] = {"", "su", "um", "lab", "pair", "sum<int>"};
    for (size_t i = 0; i < G_N_ELEMENTS(right); i++)
        CHECK(signature_answers_to("lab::sum<lab::pair>", right[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        CHECK(!signature_answers_to("lab::sum<lab::pair>", wrong[i]));
}

TEST(a_picked_launch_races_on_a_cpu) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) race = course_shell(
        course(), "gpusim run " SCALE "--arch both --kernel scale --launch 2 --json -- 64");
    CHECK_EQUAL(race->status, 0);
    CHECK_TEXT(process_string(race, "stdout"), "./scale 189\n");
    CHECK_TEXT(process_string(race, "runs.0.arch"), "cpu");
    CHECK_EQUAL(process_number(race, "runs.1.launches.0.block.0"), 32);
    CHECK(json_is_true(process_field(race, "comparison.outputs_agree.v")));
    g_autoptr(Process) missed = course_shell(course(), "gpusim run " SCALE "--kernel scal -- 64");
    CHECK_EQUAL(missed->status, 2);
    CHECK_CONTAINS(missed->err, "fill, scale");
}

TEST(a_fault_in_or_before_the_picked_launch_is_told_once) {
    if (!course_can_build("clang"))
        return;
    for (int launch = 1; launch <= 2; launch++) {
        g_autoptr(Process) race = course_shell(
            course(), "gpusim run " SCALE "--arch both --launch %d --json -- 64 n", launch);
        CHECK_EQUAL(race->status, 1);
        CHECK_EQUAL(json_array_size(process_field(race, "diagnostics")), 1);
    }
}

TEST(an_overrun_that_a_card_would_survive_is_told_of_a_picked_launch_too) {
    if (!course_can_build("clang"))
        return;
    const char *const commands[] = {"run --arch both", "sweep --launch 1 --set gpu.sms=1,2"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Process) process =
            course_shell(course(), "gpusim %s " SCALE "--json -- 64 o", commands[i]);
        CHECK_EQUAL(process->status, 1);
        CHECK_EQUAL(json_array_size(process_field(process, "diagnostics")), 1);
        CHECK_CONTAINS(process->err, "scale.cu:4: error: out of bounds: thread 63");
    }
}

TEST(a_sweep_fills_in_arguments_and_gives_each_point_the_same_input) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) sweep = course_shell(
        course(), "seq 8 | gpusim sweep classic.cu --compiler clang -D N=1,2 --set gpu.sms=1,2 "
                  "--json -- 2 {N}");
    CHECK_EQUAL(sweep->status, 0);
    CHECK_TEXT(process_string(sweep, "points.0.runs.0.stdout"), "4\n6\n");
    CHECK_TEXT(process_string(sweep, "points.3.runs.0.stdout"), "6 8\n10 12\n");
}

TEST(disasm_sets_instructions_under_their_source_without_running) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) listing = course_shell(course(), "gpusim disasm " SCALE "--kernel scale");
    CHECK_EQUAL(listing->status, 0);
    CHECK(g_str_has_prefix(listing->out, "; scale(int*)\n"));
    CHECK_CONTAINS(listing->out, "; scale.cu:6  v[threadIdx.x] *= FACTOR;\n");
    CHECK(!strstr(listing->out, "fill"));
}

TEST(the_window_takes_a_launch_and_the_programs_arguments) {
#if HAVE_VIZ
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) view =
        course_shell(course(), "gpusim view " SCALE
                               "--launch 2 --view gpu --snapshot s.svg -- 64 && test -s s.svg");
    CHECK_EQUAL(view->status, 0);
    CHECK_CONTAINS(view->out, "Warp");
#else
    test_skip("configured --without-viz");
#endif
}

// The mock driver is the card that gpusim sees, and gpusim's own runtime stands in for NVIDIA's.
// The nvcc on the PATH is a script outside the toolkit, as some packages install it.
TEST(compare_times_each_launch_of_a_second_build) {
    if (!course_can_build("nvcc"))
        return;
    scratch_write(
        course(), "nvcc-script",
        "#!/bin/sh\nPATH=${PATH#*:}:${CUDA_HOME:-/usr/local/cuda}/bin exec nvcc \"$@\"\n");
    g_autoptr(Process) compared =
        course_shell(course(),
                     "mkdir card; for v in 11.0 12 13; do ln -s '%s' card/libcudart.so.$v; done; "
                     "install nvcc-script card/nvcc; seq 8 | PATH=$PWD/card:$PATH "
                     "LD_LIBRARY_PATH='" MOCK_DRIVER_FOLDER
                     "':$PWD/card gpusim compare classic.cu --json -- 2 2",
                     MOCK_DRIVER_FOLDER "/../../libgpusim-cudart.so");
    CHECK_EQUAL(compared->status, 0);
    CHECK_TEXT(process_string(compared, "measured_stdout"), "6 8\n10 12\n");
    CHECK(json_is_true(process_field(compared, "matches")));
    CHECK_TEXT(process_string(compared, "kernels.0.kernel"), "matadd");
    CHECK_BETWEEN(process_number(compared, "measured_seconds"),
                  process_number(compared, "runs.0.kernel_seconds"),
                  2 * process_number(compared, "simulated_seconds"));
}

static bool outputs_match(const char *simulated, const char *measured, const char *again) {
    OutputMatch match = output_match(simulated, measured, again);
    output_match_clear(&match);
    return match.matches;
}

TEST(outputs_may_differ_in_rounding_times_and_order_but_not_in_results) {
    CHECK(outputs_match("sum 1.000001\n", "sum 1.000002\n", "sum 1.000002\n"));
    CHECK(outputs_match("took  9.5 ms\n", "took 12.25 ms\n", "took 12.25 ms\n"));
    CHECK(outputs_match("at 0x10\n", "at 0x7f\n", "at 0x8f\n"));
    CHECK(outputs_match("1\n2\n", "2\n1\n", "2\n1\n"));
    CHECK(!outputs_match("sum 1.001\n", "sum 1.002\n", "sum 1.002\n"));
    CHECK(!outputs_match("sum 1000001\n", "sum 1000002\n", "sum 1000002\n"));
    CHECK(!outputs_match("sum -1.5\n", "sum 1.5\n", "sum 1.5\n"));
    CHECK(!outputs_match("items 3\n", "items 4\n", "items 4\n"));
    CHECK(!outputs_match("1\n3\n", "2\n1\n", "1\n2\n"));
    CHECK(!outputs_match("1\n", "1\n2\n", "1\n2\n"));
}

TEST(options_for_the_other_kind_of_file_are_refused) {
    static const char *const cases[][2] = {
        {"run matadd.s --kernel k", "--kernel is for a .cu file"},
        {"run matadd.s -- 3", "unexpected argument '3'"},
        {"run classic 3 4", "follow '--'"},
        {"run classic.cu --seed 2", "--seed is for a .s file"},
        {"run classic.cu --cflags -c", "--cflags cannot choose"},
        {"run classic.cu --compiler gcc", "must be nvcc or clang"},
        {"run clasic.cu", "did you mean 'classic'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = gpusim(NULL, "%s", cases[i][0]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, cases[i][1]);
    }
}
