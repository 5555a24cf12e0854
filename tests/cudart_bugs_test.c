// The seeded CUDA bugs of tests/data/bugs, and what gpusim says of each.
#include "front/cuda/machine_code.h"
#include "tests/cuda_course.h"

#include <string.h>

#define BUGS SOURCE_DIR "/tests/data/bugs/"
#define ALWAYS "--code ptx"
#define CHECKED "--check"

typedef struct {
    const char *name, *flags;
    const char *kind, *words; // of its first diagnostic
} Bug;

static const Bug bugs[] = {
    {"no_guard", ALWAYS, "out-of-bounds", "thread 36 of block 1 writes out[100]"},
    {"before_start", ALWAYS, "out-of-bounds", "reads in[-1]"},
    {"short_allocation", ALWAYS, "out-of-bounds", "out has 25 elements"},
    {"wrong_stride", ALWAYS, "out-of-bounds", "writes image[32]"},
    {"shared_overrun", ALWAYS, "out-of-bounds", "reads tile[64]"},
    {"no_shared_bytes", ALWAYS, "out-of-bounds", "gives ring no bytes"},
    {"local_overrun", ALWAYS, "out-of-bounds", "thread 8 of block 0 reads local_array_1[8]"},
    {"negative_bin", ALWAYS, "out-of-bounds", "updates bins[-23]"},
    {"misaligned", ALWAYS, "misaligned", "from in[1]"},
    {"stack_overflow", ALWAYS, "out-of-bounds", "overflows its stack"},
    {"failed_assert", ALWAYS, "assert", "28 threads"},
    {"host_pointer", ALWAYS, "out-of-bounds", "out leads to the host's memory"},
    {"shallow_copy", ALWAYS, "out-of-bounds", "leads to the host's memory"},
    {"null_pointer", ALWAYS, "out-of-bounds", "out is NULL"},
    {"use_after_free", ALWAYS, "out-of-bounds", "writes out[0], but d_out was allocated at line"},
    {"device_pointer", ALWAYS, "fault", "host code touches d_out[5]"},
    {"read_after_free", ALWAYS, "fault", "use after free: host code touches out[5]"},
    {"double_free", ALWAYS, "fault", "d_in was already freed at line"},
    {"plain_free", ALWAYS, "fault", "needs cudaFree"},
    {"free_of_host", ALWAYS, "fault", "needs free()"},
    {"copy_overrun", ALWAYS, "out-of-bounds", "needs 400 bytes of its destination from d_in[0]"},
    {"memset_overrun", ALWAYS, "out-of-bounds", "there are only 400"},
    {"wrong_way", ALWAYS, "fault", "copies from d_in to host memory"},
    {"quoted_symbol", ALWAYS, "fault", "with no & or quotes"},
    {"huge_block", ALWAYS, "launch", "fill<<<1, 2048>>> did not run"},
    {"no_such_device", CHECKED, "fault", "cudaErrorInvalidDevice"},
    {"leak", CHECKED, "leak", "d_step is never freed (1,200 bytes in 3 allocations)"},
    {"heap_overrun", CHECKED, "out-of-bounds", "writes byte 40 of a block"},
    {"heap_after_free", CHECKED, "out-of-bounds", "which was freed at line"},
    {"heap_double_free", ALWAYS, "out-of-bounds", "double free"},
    {"heap_bad_free", ALWAYS, "out-of-bounds", "bad free"},
    {"heap_leak", CHECKED, "leak", "160 bytes in 4 blocks"},
    {"read_too_soon", CHECKED, "race", "tile["},
    {"write_too_soon", CHECKED, "race", "so put another __syncthreads() after line"},
    {"many_writers", CHECKED, "race", "leader"},
    {"warp_in_step", CHECKED, "race", "so put __syncwarp() between"},
    {"no_atomic", CHECKED, "race", "sum"},
    {"in_place", CHECKED, "race", "use a second array"},
    {"no_fence", CHECKED, "race", "parts[0]"},
    {"two_streams", CHECKED, "race", "while fill, launched at line"},
    {"copy_in_flight", CHECKED, "race", "(100 elements in all)"},
    {"free_in_flight", CHECKED, "race", "cudaFreeAsync frees d_out[0], while fill"},
    {"no_synchronise", CHECKED, "race", "host code reads out[5], while fill"},
    {"result_too_soon", CHECKED, "race", "reads byte 20 of h_out, while cudaMemcpyAsync"},
    {"buffer_reused", CHECKED, "race", "host code writes h_in[0]"},
    {"never_cleared", CHECKED, "uninitialised", "counts[0]"},
    {"managed_unset", CHECKED, "uninitialised", "counts[16]"},
    {"short_copy", CHECKED, "uninitialised", "in[25]"},
    {"ragged_tile", CHECKED, "uninitialised", "tile["},
    {"too_few_blocks", CHECKED, "unwritten", "out[64]"},
    {"barrier_in_if", CHECKED, "barrier", "block 1"},
    {"barrier_in_loop", CHECKED, "barrier", "block 0"},
    {"narrow_mask", ALWAYS, "fault", "mask 0x0000ffff"},
    {"wide_mask", ALWAYS, "deadlock", "16 wait at line"},
};

static const Scratch *folder(void) {
    static Scratch *made;
    return made ? made : (made = course_folder("bugs"));
}

// Builds it once, under the compiler's name. False if the test is skipped.
static bool build(const char *compiler, const char *flags) {
    g_autofree char *path = g_build_filename(folder(), compiler, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!course_can_build(compiler))
        return false;
    g_autofree char *source = g_shell_quote(BUGS "bugs.cu");
    g_autoptr(Process) built = course_shell(folder(), "gpusim cc --compiler %s %s %s -o %s",
                                            compiler, flags, source, compiler);
    REQUIRE(CHECK_TEXT(built->status ? built->err : "", ""));
    return true;
}

// Its `json` is the report, which follows the diagnostics on standard error.
static Process *run_case(const char *compiler, const char *flags, const char *name,
                         const char *twin) {
    Process *process = course_shell(folder(), "GPUSIM_FLAGS='--json %s' exec ./%s %s %s", flags,
                                    compiler, name, twin);
    const char *report = strstr(process->err, "{\n  \"schema\"");
    process->json = report ? json_loads(report, 0, NULL) : NULL;
    REQUIRE(CHECK_TEXT(process->json ? "" : process->err, ""));
    return process;
}

static char *contents(const char *path) {
    char *text = NULL;
    REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void check_caught(const char *compiler, const Bug *bug, char **lines) {
    g_autoptr(Process) process = run_case(compiler, bug->flags, bug->name, "");
    double line = process_number(process, "diagnostics.0.line");
    g_autofree char *mark = g_strdup_printf("// <-.* %s\\b", bug->name);
    bool marked = line >= 1 && line <= g_strv_length(lines) &&
                  g_regex_match_simple(mark, lines[(int)line - 1], 0, 0);
    CHECK_TEXT(marked ? bug->name : process_string(process, "diagnostics.0.message"), bug->name);
    CHECK_TEXT(process_string(process, "diagnostics.0.kind"), bug->kind);
    CHECK_CONTAINS(process_string(process, "diagnostics.0.message"), bug->words);
}

static void check_clean(const char *compiler, const char *name, const char *twin) {
    g_autoptr(Process) process = run_case(compiler, CHECKED, name, twin);
    const char *alarm = process_string(process, "diagnostics.0.message");
    CHECK_TEXT(alarm ? alarm : name, name);
    CHECK(g_str_has_suffix(process->out, "cudaSuccess\n"));
}

static void check_all(const char *compiler) {
    g_autofree char *source = contents(BUGS "bugs.cu");
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    for (const Bug *bug = bugs; bug < bugs + G_N_ELEMENTS(bugs); bug++) {
        check_caught(compiler, bug, lines);
        check_clean(compiler, bug->name, "mended");
    }
}

// Optimised, so that host lines must be found through inlined calls.
#define NEEDS_NVCC                                                                                 \
    if (!build("nvcc", "-O2"))                                                                     \
    return
#define NEEDS_CLANG                                                                                \
    if (!build("clang", ""))                                                                       \
    return

TEST(with_nvcc_each_seeded_bug_is_caught_at_its_line_and_its_twin_raises_nothing) {
    NEEDS_NVCC;
    check_all("nvcc");
}

TEST(with_clang_each_seeded_bug_is_caught_at_its_line_and_its_twin_raises_nothing) {
    NEEDS_CLANG;
    check_all("clang");
}

static void check_default_run(const char *compiler, const Bug *bug) {
    g_autoptr(Process) plain = run_case(compiler, "", bug->name, "");
    g_autoptr(Process) from_ptx = run_case(compiler, ALWAYS, bug->name, "");
    g_autofree char *said = json_dumps(json_object_get(plain->json, "diagnostics"), 0);
    g_autofree char *wanted = json_dumps(json_object_get(from_ptx->json, "diagnostics"), 0);
    CHECK_TEXT(said, wanted);
    CHECK_TEXT(plain->out, from_ptx->out);
}

TEST(a_default_run_reports_what_ptx_does_and_keeps_to_machine_code_without_a_fault) {
    g_autoptr(Diagnostics) lack = diagnostics_new();
    if (!machine_code_has_tools(false, lack)) {
        test_skip("nvdisasm is not installed");
        return;
    }
    NEEDS_NVCC;
    for (const Bug *bug = bugs; bug < bugs + G_N_ELEMENTS(bugs); bug++)
        if (strcmp(bug->flags, ALWAYS) == 0)
            check_default_run("nvcc", bug);
    g_autoptr(Process) mended = run_case("nvcc", "", "local_overrun", "mended");
    CHECK_TEXT(process_string(mended, "runs.0.code"), "sass");
    g_autoptr(Process) faulty = run_case("nvcc", "", "local_overrun", "");
    CHECK_CONTAINS(process_string(faulty, "runs.0.fallbacks.0.reason"), "met a fault");
    g_autoptr(Process) demanded = run_case("nvcc", "--code sass", "local_overrun", "");
    CHECK_TEXT(process_string(demanded, "runs.0.code"), "sass");
}

TEST(the_program_the_tests_and_the_manual_have_the_same_seeded_bugs) {
    NEEDS_CLANG;
    g_autoptr(Process) listed = course_shell(folder(), "./clang --list");
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *manual = contents(SOURCE_DIR "/docs/bugs.md");
    for (const Bug *bug = bugs; bug < bugs + G_N_ELEMENTS(bugs); bug++) {
        g_autofree char *shown = g_strdup_printf("`%s`", bug->name);
        g_string_append_printf(names, "%s\n", bug->name);
        CHECK_CONTAINS(manual, shown);
    }
    CHECK_TEXT(listed->out, names->str);
}

TEST(a_run_that_survives_an_overrun_is_called_wrong) {
    NEEDS_CLANG;
    g_autoptr(Process) process = course_shell(folder(), "./clang no_guard");
    CHECK_TEXT(process->out, "cudaSuccess\n");
    CHECK(g_regex_match_simple("\nResult +WRONG\n", process->err, 0, 0));
}

static void check_calls(const char *flags) {
    g_autofree char *source = g_shell_quote(SOURCE_DIR "/tests/data/cuda/calls.cu");
    g_autoptr(Process) right = course_shell(
        folder(), "gpusim cc --compiler nvcc %s %s -o calls && GPUSIM_FLAGS=--check ./calls 0",
        flags, source);
    CHECK_TEXT(right->out, "43\n14\n49\n11\n1\n");
    CHECK_TEXT(strstr(right->err, "error") ? right->err : "", "");
    g_autoptr(Process) wrong = course_shell(folder(), "GPUSIM_FLAGS='" ALWAYS "' ./calls 1");
    CHECK_CONTAINS(wrong->err, "cu:10: error: out of bounds: thread 0 of block 0 writes first[8],");
    CHECK(g_regex_match_simple(":15: error: .* writes local_array_.\\[8], but", wrong->err, 0, 0));
    CHECK_CONTAINS(wrong->err, "in launch 3 reads local_array_1[4], but");
    CHECK_CONTAINS(wrong->err, "in launch 3 reads local_array_2[4], but");
}

TEST(an_overrun_into_the_next_array_is_caught_in_a_function_that_is_not_inlined) {
    if (!course_can_build("nvcc"))
        return;
    check_calls("");
    check_calls("-G");
}

TEST(check_tells_what_is_ordered_or_written_from_what_nearly_is) {
    static const char *const cases[][2] = {
        {"default", "reads in[0], while put"},
        {"interleaved", "thread 0 of block 0 in launch 2 writes out[62]"},
        {"atomics", "updates it"},
        {"chunks", "host code reads managed[32]"},
        {"query", "host code reads managed[0]"},
        {"callback", "host code reads managed[0]"},
        {"readers", "host code writes managed[3], while copy"},
        {"flag", "host code reads pinned[0]"},
        {"registered", "while cudaMemcpyAsync"},
        {"late", "in[47]"},
        {"pitched", "cudaMemcpy2D(host"},
        {"backwards", "cudaMemcpy goes the wrong way"},
        {"repeated", "came 5 times"},
        {"heap", "(480 times)"},
        {"handler", "host code reads managed[0]"},
    };
    if (!course_can_build("clang"))
        return;
    g_autofree char *source = g_shell_quote(SOURCE_DIR "/tests/data/cuda/host_checks.cu");
    g_autoptr(Process) built =
        course_shell(folder(), "gpusim cc --compiler clang %s -o edges", source);
    REQUIRE(CHECK_TEXT(built->status ? built->err : "", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_clean("edges", cases[i][0], "right");
        g_autoptr(Process) wrong = run_case("edges", CHECKED, cases[i][0], "wrong");
        CHECK_CONTAINS(wrong->err, cases[i][1]);
    }
}

TEST(gpusim_run_passes_check_on_and_a_finding_gives_status_1) {
    if (!course_can_build("clang"))
        return;
    scratch_write(folder(), "early.cu",
                  "__global__ void one(int *out) { *out = 1; }\n"
                  "int main(int argc, char **) {\n"
                  "    int *value;\n"
                  "    argc > 1 ? cudaMalloc(&value, 4) : cudaMallocManaged(&value, 4);\n"
                  "    one<<<1, 1>>>(value);\n"
                  "    return *value - 1;\n"
                  "}\n");
    const char *run = "gpusim run early.cu --compiler clang --json";
    g_autoptr(Process) plain = course_shell(folder(), "%s", run);
    CHECK_EQUAL(plain->status, 0);
    g_autoptr(Process) checked = course_shell(folder(), "%s --check", run);
    CHECK_EQUAL(checked->status, 1);
    CHECK_TEXT(process_string(checked, "diagnostics.0.kind"), "race");
    CHECK_TEXT(process_string(checked, "diagnostics.1.kind"), "leak");
    g_autoptr(Process) crashed = course_shell(folder(), "%s -- device", run);
    CHECK_EQUAL(crashed->status, 1);
    CHECK_EQUAL(process_number(crashed, "diagnostics.0.line"), 6);
    CHECK(!process_field(crashed, "diagnostics.1"));
}
