// --check, beyond the seeded bugs: what it leaves unchanged, and what it must not call a bug.
#include "sim/analysis/outcome.h"
#include "sim/bundle.h"
#include "tests/cuda_course.h"
#include "tests/simulate.h"

#include <string.h>

// The messages of a checked run, a line each.
static char *findings_with(const char *machine, const char *source, RunOptions options) {
    options.check = true;
    g_autoptr(Simulation) s = simulate_with(machine, source, options);
    if (s->state == RUN_FINISHED)
        outcome_judge(&(Outcome){.run = s->run}, NULL, s->diagnostics);
    GString *said = g_string_new(NULL);
    for (unsigned i = 0; i < s->diagnostics->len; i++)
        g_string_append_printf(said, "%s\n", ((Diagnostic *)s->diagnostics->pdata[i])->message);
    return g_string_free(said, false);
}

static void check_clean(const char *source) {
    g_autofree char *said = findings_with("edu-gpu", source, (RunOptions){0});
    CHECK_TEXT(said, "");
}

static void check_finds(const char *source, const char *part) {
    g_autofree char *said = findings_with("edu-gpu", source, (RunOptions){0});
    CHECK_CONTAINS(said, part);
}

TEST(no_bundled_program_raises_anything) {
    g_auto(GStrv) names = bundle_names(BUNDLE_PROGRAMS);
    for (char **name = names; *name; name++) {
        g_autoptr(Process) process =
            gpusim(NULL, "run %s -D N=70 --arch gpu --timing off --check", *name);
        CHECK_TEXT(process->err, "");
        check_equal(process->status, 0, *name, __FILE__, __LINE__);
    }
}

// It changes its array in place, so a rehearsal that was not undone would show.
static const char racy[] =
    ".inout A s32[3000] = i\n.repeat t, 3\n.launch k grid=11 block=256\n.end\n"
    ".kernel k\nmad.s32 r0, %blockIdx.x, 256, %threadIdx.x\n"
    "ld.s32 r1, A[r0 + 1]\nmad.s32 r1, r1, 3, 1\nst.s32 A[r0], r1\n";

TEST(checking_changes_no_result_and_no_counter) {
    const char *machines[] = {"edu-gpu", "edu-cpu", "desktop-cpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Simulation) plain = simulate(machines[i], racy);
        g_autoptr(Simulation) checked =
            simulate_with(machines[i], racy, (RunOptions){.check = true});
        CHECK(!memcmp(&plain->result->counters, &checked->result->counters, sizeof(Counters)));
        CHECK(!memcmp(simulation_array(plain, "A"), simulation_array(checked, "A"), 12000));
    }
}

TEST(findings_depend_on_neither_machine_nor_timing_nor_host_threads) {
    g_autofree char *first = findings_with("edu-gpu", racy, (RunOptions){.threads = 1});
    g_autofree char *threaded = findings_with("edu-gpu", racy, (RunOptions){.threads = 4});
    g_autofree char *untimed = findings_with("edu-cpu", racy, (RunOptions){.timing = TIMED_OFF});
    // Each of 11 * 256 threads but the first overwrites what another reads, in three launches.
    CHECK_CONTAINS(first, "(8445 such accesses)");
    CHECK_TEXT(threaded, first);
    CHECK_TEXT(untimed, first);
}

TEST(a_read_is_remembered_until_the_last_block_writes) {
    check_finds(".inout A s32[1] = 0\n.launch k grid=50 block=32\n.kernel k\nld.s32 r1, A[0]\n"
                "mad.s32 r0, %blockIdx.x, 32, %threadIdx.x\nsetp.eq.s32 p0, r0, 1599\n"
                "@p0 st.s32 A[0], 1\n",
                "thread 31 of block 49 writes A[0] at line 7 and thread 0 of block 0 reads it");
}

TEST(bytes_of_one_word_do_not_race_but_a_word_races_with_its_bytes) {
    const char *bytes = ".inout A u32[8] = 0\n.launch k grid=1 block=32\n.kernel k\nlea r2, A[0]\n"
                        "%s\nmad.wide.u32 r2, %%laneid, 1, r2\nst.u8 [r2], r2\n";
    g_autofree char *alone = g_strdup_printf(bytes, "nop");
    g_autofree char *with_word = g_strdup_printf(bytes, "ld.u32 r1, A[7]");
    check_clean(alone);
    check_finds(with_word, "writes A[7] at line 7");
}

TEST(threads_may_all_store_one_value) {
    check_clean(".out Found s32[1]\n.launch k grid=3 block=64\n.kernel k\nst.s32 Found[0], 1\n");
}

TEST(a_grid_may_repeat_flags_and_a_warps_result_but_not_all_of_its_work) {
#define FILL(grid) ".out C s32[64] = 0\n.launch k grid=" grid " block=64\n.kernel k\n"
    check_clean(FILL("3") "st.s32 C[%threadIdx.x], 1\n");
    check_clean(FILL("32") "mad.s32 r0, %blockIdx.x, 2, %warpid\nst.s32 C[r0], r0\n");
    check_finds(FILL("3") "st.s32 C[%threadIdx.x], %threadIdx.x\n",
                "each of the 3 blocks stores the same values in the same elements of C");
    check_finds(FILL("1") ".repeat n, 64\nst.s32 C[n], n\n.end\n", "each of the 64 threads");
    check_clean(FILL("1") ".repeat n, 64\nbar.sync\nst.s32 C[n], n\n.end\n");
#undef FILL
}

TEST(a_races_fix_suits_the_threads_that_are_furthest_apart) {
#define SHIFT(launch)                                                                              \
    ".inout A s32[99] = i\n.launch k " launch "\n.kernel k\n"                                      \
    "mad.s32 r0, %blockIdx.x, 32, %threadIdx.x\nld.s32 r1, A[r0 + 1]\nst.s32 A[r0], r1\n"
    check_finds(SHIFT("grid=1 block=32"), "so put bar.warp.sync between them");
    check_finds(SHIFT("grid=1 block=64"), "put bar.sync between them\n");
    check_finds(SHIFT("grid=2 block=32"), "of block 0 reads it at line 5, in either order (63 such "
                                          "accesses); no barrier spans blocks");
#undef SHIFT
}

TEST(a_race_from_one_trip_of_a_loop_to_the_next_asks_for_a_second_barrier) {
#define ROTATE(first, second)                                                                      \
    ".out A s32[64]\n.launch k grid=1 block=64\n.kernel k\n.shared t s32[64]\nmov.s32 r0, 0\n"     \
    "sub.s32 r1, 63, %threadIdx.x\nagain: st.s32 t[%threadIdx.x], r0\n" first                      \
    "ld.s32 r2, t[r1]\n" second "add.s32 r0, r0, 1\nsetp.lt.s32 p0, r0, 3\n@p0 bra again\n"        \
    "st.s32 A[r1], r2\n"
    check_finds(ROTATE("bar.sync\n", ""), "so put another bar.sync after line 9");
    check_finds(ROTATE("bar.warp.sync\n", ""), "put bar.sync between them");
    check_finds(ROTATE("setp.gt.s32 p1, r0, 5\n@!p1 bra past\nbar.sync\npast: ", "bar.sync\n"),
                "put bar.sync between them");
    check_finds(ROTATE("", "bar.sync\n"), "put bar.sync between them");
    check_clean(ROTATE("bar.sync\n", "bar.sync\n"));
#undef ROTATE
}

TEST(a_barrier_for_some_threads_orders_just_those) {
    const char *source = ".launch k grid=1 block=96\n.kernel k\n.shared s s32[1]\n"
                         "setp.eq.s32 p0, %%threadIdx.x, 0\n@p0 st.s32 s[0], 1\n"
                         "setp.eq.s32 p0, %%warpid, 0\n@p0 bar.arrive 1, 64\n"
                         "setp.eq.s32 p0, %%warpid, 1\n@p0 bar.sync 1, 64\n"
                         "setp.eq.s32 p0, %%warpid, %d\n@p0 ld.s32 r1, s[0]\n";
    g_autofree char *consumer = g_strdup_printf(source, 1), *bystander = g_strdup_printf(source, 2);
    check_clean(consumer);
    check_finds(bystander, "thread 64 reads it at line 11");
}

TEST(order_passes_along_a_chain_of_flags) {
    check_clean(".inout Flag s32[21] = i == 20\n.inout Sum s32[1] = 0\n.launch k grid=20 block=1\n"
                ".expect Sum[0] = 20\n.kernel k\nmov.s32 r0, %blockIdx.x\n"
                "wait: ld.volatile.s32 r1, Flag[r0 + 1]\nsetp.eq.s32 p0, r1, 0\n@p0 bra wait\n"
                "ld.s32 r1, Sum[0]\nadd.s32 r1, r1, 1\nst.s32 Sum[0], r1\nmembar\n"
                "st.volatile.s32 Flag[r0], 1\n");
}

TEST(garbage_that_is_copied_or_selected_away_is_no_error) {
    check_clean(".tmp T f32[32]\n.out C f32[32]\n.launch k grid=1 block=32\n.kernel k\n"
                ".shared s f32[32]\nld.f32 r1, s[%laneid]\nst.f32 T[%laneid], r1\n"
                "add.f32 r1, r1, r9\nsetp.lt.s32 p0, %laneid, 0\nselp.f32 r1, r1, 2, p0\n"
                "setp.gt.f32 p1, r8, 0\nand.pred p1, p1, p0\n@!p1 st.f32 C[%laneid], r1\n");
}

TEST(findings_follow_the_fault_that_they_explain) {
    check_finds(
        ".out C s32[4]\n.launch k grid=1 block=1\n.kernel k\nst.s32 C[r0 - 1], 1\n",
        "(0 to 3)\nuninitialised: line 4 reads r0 before it is set, and thread 0 of block 0 "
        "uses it in an index");
}

static const char wrong[] = ".out C s32[2][40]\n.out D s32[3]\n.launch k grid=2 block=40\n"
                            ".expect C[i][j] = i == 1 && j == 7\n.expect D[i] = 1\n.kernel k\n"
                            "mad.s32 r0, %blockIdx.x, 40, %threadIdx.x\nst.s32 C[r0], 0\n";

TEST(a_failed_expect_names_the_writer_or_none_and_suggests_checking) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "wrong.s", wrong);
    g_autoptr(Process) plain = gpusim(folder, "run wrong.s --json");
    CHECK_CONTAINS(process_string(plain, "diagnostics.0.message"),
                   "that element was written by thread 7 of block 1 at line 8; --check looks for");
    CHECK_CONTAINS(process_string(plain, "diagnostics.1.message"), "no thread wrote that element");
    g_autoptr(Process) checked = gpusim(folder, "run wrong.s --check");
    CHECK(!strstr(checked->err, "--check"));
}

TEST(run_and_sweep_fail_on_a_race_whose_answer_is_right) {
    const char *bug = "'" SOURCE_DIR "/tests/data/bugs/block_totals_without_atomic.s' --arch cpu";
    g_autoptr(Process) plain = gpusim(NULL, "run %s", bug);
    g_autoptr(Process) checked = gpusim(NULL, "run %s --check --json", bug);
    g_autoptr(Process) swept = gpusim(NULL, "sweep %s --check --set cpu.forwarding=on,off", bug);
    CHECK_EQUAL(plain->status, 0);
    CHECK_EQUAL(checked->status, 1);
    CHECK_TEXT(process_string(checked, "diagnostics.0.kind"), "race");
    CHECK_EQUAL(swept->status, 1);
    CHECK_CONTAINS(swept->err, "race: ");
}

// Just the lines of idioms.cu that end with a kind of diagnostic are reported, as that kind.
TEST(cuda_idioms_pass_and_their_near_misses_do_not) {
    const char *path = SOURCE_DIR "/tests/data/cuda/idioms.cu";
    if (!course_can_build("clang"))
        return;
    g_autofree char *text = NULL;
    REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) expected = g_string_new(NULL), got = g_string_new(NULL);
    for (int i = 0; lines[i]; i++)
        if (strstr(lines[i], "; // "))
            g_string_append_printf(expected, "%d %s\n", i + 1, strrchr(lines[i], ' ') + 1);
    g_autoptr(Process) process =
        course_shell(course_folder("idioms"),
                     "gpusim run '%s' --compiler clang --timing off --check --json", path);
    json_t *diagnostics = process_field(process, "diagnostics");
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        json_t *each = json_array_get(diagnostics, i);
        g_string_append_printf(got, "%d %s\n",
                               (int)json_integer_value(json_object_get(each, "line")),
                               json_string_value(json_object_get(each, "kind")));
    }
    CHECK_TEXT(got->str, expected->str);
}
