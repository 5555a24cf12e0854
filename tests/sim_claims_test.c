#include "sim/claims/claims.h"
#include "tests/simulate.h"

typedef struct {
    Verdict verdict;
    DiagnosticKind kind;
    char message[256];
} Outcome;

static Outcome judge_on(const char *machine, const char *directives, const char *code) {
    g_autofree char *text =
        g_strdup_printf("%s\n.launch k grid=1 block=1\n.kernel k\n%s\nexit\n", directives, code);
    g_autoptr(Simulation) s = simulate(machine, text);
    Outcome outcome = {.verdict = VERDICT_NOT_CHECKED};
    if (claims_valid(s->program, s->diagnostics))
        outcome.verdict = s->program->requirement_count > 0
                              ? claims_check_requirements(s->run, s->diagnostics)
                              : claims_check_expects(s->run, s->diagnostics);
    if (s->diagnostics->len > 0) {
        outcome.kind = first_diagnostic(s)->kind;
        g_strlcpy(outcome.message, first_diagnostic(s)->message, sizeof outcome.message);
    }
    return outcome;
}

static Outcome judge(const char *directives) {
    return judge_on("edu-gpu", directives, "");
}

static Verdict verdict_on_value(const char *type, const char *got, const char *expected) {
    g_autofree char *text =
        g_strdup_printf(".inout Y %s[1] = %s\n.expect Y[0] = %s", type, got, expected);
    return judge(text).verdict;
}

#define CHECK_HOLDS(type, got, expected)                                                           \
    CHECK_EQUAL(verdict_on_value(type, got, expected), VERDICT_HELD)
#define CHECK_FAILS(type, got, expected)                                                           \
    CHECK_EQUAL(verdict_on_value(type, got, expected), VERDICT_FAILED)

TEST(a_program_with_no_claims_is_not_checked) {
    CHECK_EQUAL(judge(".out Y f32[4]").verdict, VERDICT_NOT_CHECKED);
}

TEST(a_failure_names_the_first_wrong_element_and_counts_the_rest) {
    Outcome outcome = judge(".inout C s32[4][600] = i >= 2 && j > 594 ? 0 : i + j\n"
                            ".expect C[i][j] = i + j");
    CHECK_EQUAL(outcome.verdict, VERDICT_FAILED);
    CHECK_EQUAL(outcome.kind, DIAG_EXPECT);
    CHECK_TEXT(outcome.message,
               "C[2][595] (where i = 2, j = 595) is 0, expected 597; 10 of 2400 are wrong");
    CHECK_TEXT(judge(".inout L f32[10] = i\n.expect L[9] < L[0]").message,
               "L[9] is 9, expected < 0");
}

static Outcome judge_code(const char *code) {
    return judge_on("edu-gpu", ".inout Y f32[1] = 2\n.expect Y[0] = 99", code);
}

TEST(a_wrong_answer_points_to_a_float_that_is_read_as_an_integer_or_the_reverse) {
    CHECK_CONTAINS(judge_code("ld.f32 r1, Y[0]\nadd.s32 r1, r1, 1").message,
                   "; line 6 reads r1 as s32, but line 5 wrote it as f32");
    CHECK_CONTAINS(judge_code("mov.s32 r1, 3\nmov.f32 r2, r1\nst.f32 Y[0], r2").message,
                   "; line 7 reads r2 as f32, but line 5 wrote it as s32");
    const char *sound[] = {"mov.s32 r1, 0\nst.f32 Y[0], r1",
                           "mov.s32 r1, 3\ncvt.f32.s32 r1, r1\nst.f32 Y[0], r1",
                           "ld.f32 r1, Y[0]\nand.b32 r1, r1, 1\nadd.s32 r1, r1, 1",
                           "ld.f32 r1, Y[0]\n@p0 bra 1f\nmov.s32 r1, 3\nexit\n1: st.f32 Y[0], r1"};
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
        CHECK(g_str_has_suffix(judge_code(sound[i]).message, "expected 99"));
}

TEST(by_default_floats_may_be_a_few_roundings_off_and_integers_not_at_all) {
    CHECK_HOLDS("f32", "1 / 3", "1 / 3");
    CHECK_HOLDS("f32", "1.0000002", "1");
    CHECK_FAILS("f32", "1.000001", "1");
    CHECK_FAILS("f32", "0", "1e-30");
    CHECK_FAILS("f32", "1e-40", "0");
    CHECK_HOLDS("f32", "1e-44", "1e-44");
    CHECK_HOLDS("f64", "0.1 + 0.2", "0.3");
    CHECK_FAILS("f64", "f32(1 / 3)", "1 / 3");
    CHECK_FAILS("s32", "1000000001", "1000000000");
}

TEST(a_tolerance_is_absolute_below_one_and_relative_above) {
    CHECK_HOLDS("f32", "0.009", "0 tol=0.01");
    CHECK_FAILS("f32", "0.011", "0 tol=0.01");
    CHECK_HOLDS("f32", "1009", "1000 tol=0.01");
    CHECK_FAILS("f32", "1011", "1000 tol=0.01");
    CHECK_FAILS("f32", "1 / 3", "1 / 3 tol=0");
}

TEST(nans_and_infinities_must_match) {
    CHECK_FAILS("f32", "0 / 0", "1 tol=1e30");
    CHECK_FAILS("f32", "1", "0 / 0 tol=1e30");
    CHECK_HOLDS("f32", "0 / 0", "0 / 0");
    CHECK_HOLDS("f32", "1 / 0", "1 / 0");
    CHECK_FAILS("f32", "-1 / 0", "1 / 0 tol=1");
    CHECK_FAILS("f32", "1e38", "1 / 0");
    CHECK_EQUAL(judge(".inout Y f32[1] = 0 / 0\n.expect Y[0] != 1").verdict, VERDICT_FAILED);
}

TEST(only_a_miss_that_looks_like_rounding_suggests_a_tolerance) {
    CHECK_TEXT(judge(".inout Y f32[1] = 100.003\n.expect Y[0] = 100").message,
               "Y[0] is 100.003, expected 100; if that is only rounding, tol=1e-4 allows it");
    CHECK_TEXT(judge(".inout Y f32[1] = 99999\n.expect Y[0] = 100000").message,
               "Y[0] is 99999, expected 100000");
    CHECK_TEXT(judge(".inout Y f32[1] = 0.5\n.expect Y[0] = 0.75").message,
               "Y[0] is 0.5, expected 0.75");
}

TEST(products_are_right_whichever_way_the_matrices_lie) {
    static const char *const terms[] = {"A[i][k] * B[k][j]", "A[i][k] * T[j][k]",
                                        "A[i * 20 + k] * B[k * 30 + j]"};
    for (size_t t = 0; t < G_N_ELEMENTS(terms); t++) {
        g_autofree char *text =
            g_strdup_printf(".in A f32[3][20] = i + j\n.in B s8[20][30] = j - i\n"
                            ".in T f64[30][20] = i - j\n"
                            ".inout C s32[3][30] = 20 * i * j + 190 * (j - i) - 2470\n"
                            ".expect C[i][j] = sum(k, 20, %s)",
                            terms[t]);
        CHECK_EQUAL(judge(text).verdict, VERDICT_HELD);
    }
}

TEST(a_condition_protects_the_side_that_it_does_not_choose) {
    Outcome outcome = judge(".in X s32[600] = 599 - i\n.inout Y s32[600] = i > 0 ? 600 - i : 0\n"
                            ".expect Y[i] = i > 0 ? X[i - 1] : 0\n"
                            ".expect (Y[i] >= 0) = (i == 599 || X[i + 1] >= 0)\n"
                            ".expect Y[i] >= (i % 2 == 0 && X[i / 2] < 0)\n"
                            ".expect X[i] = 599 - X[X[i]]");
    CHECK_TEXT(outcome.message, "");
    CHECK_EQUAL(outcome.verdict, VERDICT_HELD);
}

TEST(a_bad_index_names_the_array_the_index_and_the_variables) {
    Outcome outcome = judge(".in X f32[2][40]\n.out Y f32[40]\n"
                            ".expect Y[i] = sum(k, 2, X[k][i + k])");
    CHECK_EQUAL(outcome.kind, DIAG_SYNTAX);
    CHECK_TEXT(outcome.message,
               "the second index of X is 40 (where i = 39, k = 1), but it must be from 0 to 39");
    CHECK_CONTAINS(judge(".out Y f32[4]\n.expect Y[i] = Y[i / 2]").message,
                   "the index of Y is 0.5 (where i = 1), but it must be a whole number");
}

TEST(inputs_and_initial_values_mean_the_hosts_copy) {
    Outcome outcome = judge_on("edu-cpu",
                               ".in X s32[1] = 1\n.inout Y s32[1] = 2\n"
                               ".expect X[0] = 1\n.expect Y[0] = 7\n.expect initial(Y[0]) = 2",
                               "st.s32 X[0], 7\nst.s32 Y[0], 7");
    CHECK_EQUAL(outcome.verdict, VERDICT_HELD);
}

TEST(a_requirement_reads_counters_and_gives_both_sides) {
    CHECK_EQUAL(judge_on("edu-gpu", ".require instructions = 3", "nop\nnop").verdict, VERDICT_HELD);
    CHECK_EQUAL(judge(".require stall_idle + stall_branch < slots").verdict, VERDICT_HELD);
    Outcome outcome = judge_on("edu-gpu", ".require instructions <= 4 / 2", "nop\nnop");
    CHECK_EQUAL(outcome.kind, DIAG_REQUIRE);
    CHECK_TEXT(outcome.message, "instructions is 3, expected <= 2");
}

TEST(a_requirement_is_skipped_on_a_machine_that_lacks_its_counter) {
    CHECK_EQUAL(judge_on("edu-cpu", ".require load_sectors > 9", "").verdict, VERDICT_NOT_CHECKED);
    CHECK_EQUAL(judge_on("edu-gpu", ".require load_sectors > 9", "").verdict, VERDICT_FAILED);
}

TEST(a_misspelt_counter_is_refused_with_a_suggestion) {
    CHECK_TEXT(judge(".require stall_memroy < 9").message,
               "there is no counter called 'stall_memroy'; did you mean 'stall_memory'?");
}

TEST(host_threads_find_one_wrong_element_in_any_row) {
    enum { THREADS = 3, ROWS = 200 };
    static const int wrong_rows[] = {0, 1, 2, ROWS - 1, ROWS}; // the last is no row
    for (size_t i = 0; i < G_N_ELEMENTS(wrong_rows); i++) {
        g_autofree char *text =
            g_strdup_printf(".inout Y f32[%d][300] = i == %d && j == 299\n.expect Y[i][j] = 0\n"
                            ".launch k grid=1 block=1\n.kernel k\nexit\n",
                            ROWS, wrong_rows[i]);
        g_autoptr(Simulation) s = simulate_with("edu-gpu", text, (RunOptions){.threads = THREADS});
        CHECK_EQUAL(claims_check_expects(s->run, s->diagnostics),
                    wrong_rows[i] < ROWS ? VERDICT_FAILED : VERDICT_HELD);
        CHECK_EQUAL(s->diagnostics->len, wrong_rows[i] < ROWS);
    }
}
