// gpusim lab, the labs that it hands out, and the tutorial.
#include "sim/analysis/wording.h"
#include "tests/cuda_course.h"
#include "tests/lesson.h"

#include <string.h>

// Each has a starter in assembly and, from FIRST_GPU_LAB on, one in CUDA.
static const char *const starters[] = {NULL,    "poly",    "total", "series", "accounts",
                                       "twice", "product", "scale", "network"};
enum { FIRST_GPU_LAB = 3, LABS = G_N_ELEMENTS(starters) - 1 };

// The folder that `gpusim lab` makes.
static char *hand_out(const Scratch *scratch, unsigned lab) {
    g_autoptr(Process) process = gpusim(scratch, "lab %u", lab);
    CHECK_EQUAL(process->status, 0);
    return g_strdup_printf("%s/lab%u", scratch, lab);
}

// The handout has each starter graded once the answers have put the solution in its place.
static void follow_lab(unsigned lab) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = hand_out(scratch, lab);
    g_autofree char *source = g_shell_quote(SOURCE_DIR);
    g_autoptr(Process) link = course_shell(folder, "ln -s %s/labs/%u/solution .", source, lab);
    CHECK_EQUAL(link->status, 0);
    lesson_follow(folder, words("labs/%u/handout.md", lab).text,
                  words("labs/%u/solution/answers.md", lab).text);
}

TEST(each_handout_gives_the_figures_of_its_answers_and_each_solution_passes) {
    for (unsigned lab = 1; lab <= LABS; lab++)
        follow_lab(lab);
}

TEST(the_tutorial_prints_what_it_quotes) {
    g_autoptr(Scratch) folder = scratch_new();
    lesson_follow(folder, "docs/tutorial.md", NULL);
}

static void check_starter_fails(unsigned lab, const char *extension) {
    static const char *const honest_failures[] = {"expect", "require", "unwritten", NULL};
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = hand_out(scratch, lab);
    g_autoptr(Process) process =
        gpusim(folder, "grade spec.s %s.%s --compiler clang --json", starters[lab], extension);
    REQUIRE(process->status == 1);
    CHECK(g_strv_contains(honest_failures, process_string(process, "submissions.0.status")));
    CHECK_BETWEEN(process_number(process, "submissions.0.score"), 0, 3);
    CHECK_EQUAL(process_number(process, "submissions.0.max_score"), 10);
}

TEST(each_starter_in_assembly_runs_but_fails) {
    for (unsigned lab = 1; lab <= LABS; lab++)
        check_starter_fails(lab, "s");
}

TEST(each_starter_in_cuda_runs_but_fails) {
    if (!course_can_build("clang"))
        return;
    for (unsigned lab = FIRST_GPU_LAB; lab <= LABS; lab++)
        check_starter_fails(lab, "cu");
}

TEST(running_a_starter_in_place_of_its_host_code_says_what_is_missing) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = hand_out(scratch, FIRST_GPU_LAB);
    g_autoptr(Process) process = gpusim(folder, "run series.cu --compiler clang");
    CHECK_EQUAL(process->status, 2);
    CHECK_CONTAINS(process->err, "the program has no main()");
}

TEST(a_trace_and_a_picture_go_by_the_lines_of_the_included_kernel) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = hand_out(scratch, 5);
    const char *program = "main.cu --compiler clang --gpu edu-gpu";
    g_autoptr(Process) trace =
        gpusim(folder, "run %s --trace --only block=0 --only warp=0", program);
    CHECK(g_regex_match_simple("bra line [1-7]\\b", trace->out, 0, 0));
    CHECK(!g_regex_match_simple("bra line \\d\\d", trace->out, 0, 0));
#if HAVE_VIZ
    g_autoptr(Process) view =
        gpusim(folder, "view %s --view memory --only line=6 --snapshot a.png", program);
    CHECK_CONTAINS(view->out, "32 sectors where 4 would do");
#endif
}

TEST(lab_lists_them_all_and_refuses_any_other) {
    g_autoptr(Process) list = gpusim(NULL, "lab --json");
    CHECK_EQUAL(json_array_size(process_field(list, "labs")), LABS);
    CHECK_TEXT(process_string(list, "labs.0.title"), "The instruction cycle");
    CHECK_CONTAINS(process_string(list, "text"), "  5  Coalescing\n");
    const char *names[] = {"0", "9", "1/solution", "one"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Process) process = gpusim(NULL, "lab %s", names[i]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, "give a number from 1 to 8");
    }
}

TEST(a_lab_comes_without_its_solution_or_answers) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process = course_shell(folder, "gpusim lab 3 >/dev/null && echo * */*");
    CHECK_TEXT(process->out,
               "lab3 lab3/handout.md lab3/main.cu lab3/series.cu lab3/series.s lab3/spec.s\n");
}

TEST(lab_overwrites_nothing_but_restores_what_is_missing) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "lab2/total.s", "; my work\n");
    g_autoptr(Process) process =
        course_shell(folder, "ln -s nowhere lab2/spec.s && gpusim lab 2 && cat lab2/total.s && "
                             "test -L lab2/spec.s -a ! -e lab2/spec.s -a -s lab2/handout.md");
    CHECK_EQUAL(process->status, 0);
    CHECK_CONTAINS(process->out, "lab2/total.s is already there");
    CHECK_CONTAINS(process->out, "; my work\n");

    scratch_write(folder, "lab1", "a file\n");
    g_autoptr(Process) blocked = gpusim(folder, "lab 1");
    CHECK_EQUAL(blocked->status, 2);
    CHECK_CONTAINS(blocked->err, "cannot make the folder lab1");
}
