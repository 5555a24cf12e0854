// gpusim grade, with submissions in assembly.
#include "cli/grade/mark.h"
#include "tests/cuda_course.h"
#include "tests/grade_class.h"
#include "tests/test.h"

#include <string.h>
#include <unistd.h>

#define LOAD "    ld.s32      r2, x[r1]\n"
#define STORE "    st.s32      y[r0], r2\n"
#define OWN_LAUNCH ".launch reverse(X, Y, N) grid=ceil(N/BLOCK) block=BLOCK\n"

static Scratch *new_class(const char *more_spec) {
    Scratch *folder = scratch_new();
    g_autofree char *spec = g_strconcat(reverse_spec, more_spec, NULL);
    scratch_write(folder, "spec.s", spec);
    scratch_write(folder, "c/good.s", reverse_assembly);
    return folder;
}

static void submit(const Scratch *folder, const char *name, const char *old, const char *changed) {
    g_autofree char *path = g_strconcat("c/", name, NULL);
    scratch_write_changed(folder, path, reverse_assembly, old, changed);
}

static char *read_back(const Scratch *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("no such file");
}

TEST(points_are_shared_among_cases_and_speed_counts_only_with_the_right_answer) {
    g_autoptr(Scratch) folder = new_class("");
    submit(folder, "fixed_size.s", "N - 1, r0", "999, r0");
    submit(folder, "slow.s", LOAD, LOAD LOAD LOAD);
    submit(folder, "no_loads.s", LOAD, "mov.s32 r2, 0\n");
    submit(folder, "no_launch.s", OWN_LAUNCH, "");
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json");
    CHECK_EQUAL(process->status, 1);
    CHECK_TEXT(grade_of(process, "c/good.s"), "[10] passed: ");
    CHECK_TEXT(grade_of(process, "c/no_launch.s"), "[10] passed: ");
    CHECK_CONTAINS(grade_of(process, "c/fixed_size.s"), "[2] out-of-bounds");
    CHECK_CONTAINS(grade_of(process, "c/slow.s"), "[6] require: load_sectors");
    CHECK_CONTAINS(grade_of(process, "c/no_loads.s"), "[0] expect: Y[0]");
    g_autoptr(Process) alone = gpusim(folder, "grade spec.s c/good.s");
    CHECK_EQUAL(alone->status, 0);
    CHECK_CONTAINS(alone->out, "c/good.s: 10 of 10 points");
    CHECK_CONTAINS(alone->out, "2/2  Right; in full");
}

TEST(feedback_advises_only_what_the_student_can_change) {
#define SLOW                                                                                       \
    ".in X f32[4096]\n.launch k grid=1 block=32\n.require cycles < 9\n.kernel k\n"                 \
    "ld.f32 r0, X[%threadIdx.x]\nadd.f32 r0, r0, 1\n"
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "free.s", SLOW);
    scratch_write(folder, "fixed.s", ".grade launches=fixed\n" SLOW);
#undef SLOW
    g_autoptr(Process) own = gpusim(folder, "grade free.s free.s");
    g_autoptr(Process) fixed = gpusim(folder, "grade fixed.s free.s");
    CHECK_CONTAINS(own->out, "Too few blocks");
    CHECK(!strstr(own->out, "Bound by copies"));
    CHECK_CONTAINS(fixed->out, "FAIL");
    CHECK(!strstr(fixed->out, "Too few blocks"));
}

TEST(a_right_answer_by_luck_earns_only_the_bug_credit) {
    const char *racy = STORE "    ld.s32 r3, y[0]\n    setp.lt.s32 p1, r3, 0\n@p1 trap\n";
    g_autoptr(Scratch) folder = new_class(""), lenient = new_class(".grade bug_credit=0.5\n");
    submit(folder, "race.s", STORE, racy);
    submit(lenient, "race.s", STORE, racy);
    submit(folder, "uninitialised.s", STORE, "    add.s32 r2, r2, r9\n" STORE);
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json");
    g_autoptr(Process) half = gpusim(lenient, "grade spec.s c --json");
    CHECK_CONTAINS(grade_of(process, "c/race.s"), "[2] race"); // one thread cannot race
    CHECK_CONTAINS(grade_of(half, "c/race.s"), "[6] race");
    CHECK_CONTAINS(grade_of(process, "c/uninitialised.s"), "[0] uninitialised");
}

TEST(an_output_that_is_never_written_costs_only_its_own_check) {
    g_autoptr(Scratch) folder = new_class(".out Z s32[1]\n.points 3\n.expect Z[0] = 7\n");
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json");
    CHECK_CONTAINS(grade_of(process, "c/good.s"), "[6] ");
}

TEST(a_submission_cannot_alter_the_checks_or_the_data_that_they_see) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write_changed(folder, "spec.s", reverse_spec, "Y[i] = Want[i]", "Y[i] = X[N - 1 - i]");
    scratch_write(folder, "c/index.s",
                  ".param i = 0\n.launch k\n.kernel k\n ld.s32 r0, X[N - 1]\n st.s32 Y[0], r0\n");
    submit(folder, "counter.s", LOAD, LOAD LOAD LOAD ".param load_sectors = 0\n");
    submit(folder, "input.s", LOAD, "    mov.s32 r2, 5\n    st.s32 x[r1], r2\n");
    submit(folder, "address.s", LOAD, "    mov.s32 r2, 5\n lea r4, x[r1]\n st.s32 [r4], r2\n");
    submit(folder, "data.s", LOAD, "    mov.s32 r2, r1\n.case N=1\n.points 100\n");
    submit(folder, "formula.s", LOAD, "    ld.s32 r2, T[r0]\n.tmp T s32[N] = X[N - 1 - i]\n");
    submit(folder, "open.s", STORE, STORE ".tmp T s32[2] = {1,\n");
    scratch_write(folder, "c/.machines/edu-gpu.ini", "a student's machine\n");
    g_autofree char *inside = g_build_filename(folder, "c", ".machines", NULL);
    g_autoptr(Process) all = gpusim(inside, "grade ../../spec.s .. --json");
    CHECK_CONTAINS(grade_of(all, "../index.s"), "[2] ");
    CHECK_CONTAINS(grade_of(all, "../counter.s"), "[6] require");
    CHECK_CONTAINS(grade_of(all, "../input.s"), "[0] expect");
    CHECK_CONTAINS(grade_of(all, "../address.s"), "[0] expect");
    CHECK_CONTAINS(grade_of(all, "../data.s"), "[0] expect");
    CHECK_CONTAINS(grade_of(all, "../formula.s"), "cannot be filled by a formula");
    CHECK_CONTAINS(grade_of(all, "../open.s"), "[0] syntax: this '{' has no '}'");
}

TEST(an_answer_can_be_read_neither_by_name_nor_by_address) {
    g_autoptr(Scratch) folder = new_class("");
    const char *by_address =
        "    lea r4, y[r0]\n    add.u64 r4, r4, 1 << 40\n    ld.s32 r2, [r4]\n";
    submit(folder, "name.s", LOAD, "    ld.s32 r2, Want[r0]\n");
    submit(folder, "argument.s", "reverse(X,", "reverse(Want,");
    submit(folder, "address.s", LOAD, by_address);
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json");
    CHECK_CONTAINS(grade_of(process, "c/name.s"), "[0] syntax: 'Want' holds the answer");
    CHECK_CONTAINS(grade_of(process, "c/argument.s"), "[0] syntax: 'Want' holds the answer");
    CHECK_CONTAINS(grade_of(process, "c/address.s"), "[0] expect: Y[0] (where i = 0) is 0");
    scratch_write_changed(folder, "spec.s", reverse_spec, ".answer", ".in");
    g_autoptr(Process) exposed = gpusim(folder, "grade spec.s c/address.s --json");
    CHECK_TEXT(grade_of(exposed, "c/address.s"), "[10] passed: "); // so the address was right
}

TEST(a_broken_huge_or_endless_submission_fails_alone) {
    g_autoptr(Scratch) folder = new_class(".grade --max-instructions 20000\n");
    g_autofree char *huge = g_strnfill((1 << 20) + 1, ';');
    g_autofree char *link = g_build_filename(folder, "c", "link.s", NULL);
    scratch_write(folder, "c/huge.s", huge);
    scratch_write(folder, "c/empty.s", "");
    scratch_write(folder, "c/essay.pdf", "%PDF");
    scratch_write(folder, "c/ada/work/sum.s", reverse_assembly);
    scratch_write(folder, "c/ada/notes.txt", "");
    scratch_write(folder, "c/ben/notes.txt", "");
    scratch_write(folder, "c/__MACOSX/good.s", "");
    submit(folder, "grid.s", "ceil(N/BLOCK)", "(2000000000, 60000)");
    submit(folder, "block.s", "block=BLOCK", "block=2048");
    submit(folder, "typo.s", "ld.s32", "lx.s32");
    REQUIRE(symlink("good.s", link) == 0);
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json --threads 3");
    CHECK_EQUAL(json_array_size(process_field(process, "submissions")), 10);
    CHECK_TEXT(grade_of(process, "c/good.s"), "[10] passed: ");
    CHECK_TEXT(grade_of(process, "c/ada/work/sum.s"), "[10] passed: ");
    CHECK_CONTAINS(grade_of(process, "c/ben"), "[0] file: there is no .s or .cu file");
    CHECK_CONTAINS(grade_of(process, "c/huge.s"), "[0] limit: this file is larger");
    CHECK_CONTAINS(grade_of(process, "c/empty.s"), "[0] syntax: this file has no kernel");
    CHECK_CONTAINS(grade_of(process, "c/essay.pdf"), "must end in .s or .cu");
    CHECK_CONTAINS(grade_of(process, "c/link.s"), "[0] file: this is a link");
    CHECK_CONTAINS(grade_of(process, "c/grid.s"), "[0] limit: stopped at the limit of 20000");
    CHECK_CONTAINS(grade_of(process, "c/block.s"), "[0] launch: impossible launch");
    CHECK_CONTAINS(grade_of(process, "c/typo.s"), "[0] syntax: unknown instruction");
    g_autoptr(Process) one_by_one = gpusim(folder, "grade spec.s c --json --threads 1");
    CHECK_TEXT(one_by_one->out, process->out);
}

TEST(a_submission_whose_process_is_ended_keeps_the_cases_that_it_finished) {
    g_autoptr(Scratch) folder = new_class(".grade seconds=1 --max-instructions 1e15\n");
    submit(folder, "late.s", "ceil(N/BLOCK)", "(N > 1000 ? 2e9 : ceil(N/BLOCK), 1)");
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --json");
    CHECK_CONTAINS(grade_of(process, "c/late.s"), "[4] limit: grading this takes more");
    CHECK_TEXT(grade_of(process, "c/good.s"), "[10] passed: ");
}

TEST(a_specification_chooses_machines_data_files_and_whose_launches_count) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "lab/x.csv", "5\n6\n7\n");
    scratch_write(folder, "lab/spec.s",
                  ".grade --cpu basic-cpu launches=fixed\n.param N = 9\n.in X s32[N]\n"
                  ".out Y s32[N]\n.launch reverse(X, Y, N) block=N\n.case --in X=x.csv\n"
                  ".case --in X=x.csv --cpu edu-cpu\n.expect Y[i] = 7 - i\n");
    submit(folder, "own.s", "block=BLOCK", "block=1");
    g_autoptr(Process) process = gpusim(folder, "grade lab/spec.s c --json");
    CHECK_TEXT(grade_of(process, "c/own.s"), "[1] passed: ");
    CHECK_TEXT(process_string(process, "submissions.0.cases.0.machine"), "basic-cpu");
    CHECK_TEXT(process_string(process, "submissions.0.cases.1.machine"), "edu-cpu");
}

TEST(a_specification_that_holds_its_solution_runs_and_passes) {
    g_autoptr(Scratch) folder = new_class(strstr(reverse_assembly, ".kernel"));
    g_autoptr(Process) run = gpusim(folder, "run spec.s --arch gpu");
    g_autoptr(Process) itself = gpusim(folder, "grade spec.s spec.s");
    scratch_write(folder, "c/good.s", ".kernel other\n");
    g_autoptr(Process) other = gpusim(folder, "grade spec.s c/good.s");
    CHECK_EQUAL(run->status, 0);
    CHECK_EQUAL(itself->status, 0);
    CHECK_CONTAINS(other->out, "unknown kernel 'reverse'");
    CHECK(!strstr(other->out, "PRIVATE"));
}

TEST(a_mistake_in_the_specification_is_named_and_nobody_is_graded) {
    static const char *const mistakes[][2] = {
        {".case M=3\n", "spec.s:13: error: -D M names no .param"},
        {".case cc M=3\n", "spec.s:13: error: -D M names no .param"},
        {".case N = 3\n", "spec.s:13: error: this case is already called 'N'"},
        {".points 2\n", "spec.s:13: error: nothing can earn these points"},
        {".points many\n", ".points needs a number"},
        {".points 1 \"open\n", "a quote is not closed"},
        {".points 1 only=huge\n.expect Y[0] > 0\n", "no .case is called 'huge'"},
        {".grade launch=fixed\n", "'launch=fixed' is no setting"},
        {".grade format=2\n", "format 2 needs a later one"},
        {".grade --arch cpu\n", "edu-cpu does not count load_sectors"},
        {".grade --gpu none\n", "spec.s:13: error: there is no file or bundled machine"},
        {".grade --timing off\n", ".grade does not take --timing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(Scratch) folder = new_class(mistakes[i][0]);
        g_autoptr(Process) process = gpusim(folder, "grade spec.s c");
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, mistakes[i][1]);
        CHECK_TEXT(process->out, "");
    }
}

TEST(a_mistake_on_the_command_line_is_not_put_down_to_the_specification) {
    g_autoptr(Scratch) folder = new_class("");
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --gpu none");
    CHECK_CONTAINS(process->err, "gpusim: error: there is no file or bundled machine");
}

TEST(grades_that_cannot_be_written_outweigh_a_failed_check) {
    g_autoptr(Scratch) folder = new_class("");
    submit(folder, "no_loads.s", LOAD, "mov.s32 r2, 0\n");
    g_autoptr(Process) process = course_shell(folder, "gpusim grade spec.s c --csv > /dev/full");
    CHECK_CONTAINS(process->err, "cannot write to standard output");
    CHECK_EQUAL(process->status, 2);
}

TEST(names_stay_text_in_a_spreadsheet_and_on_a_terminal) {
    g_autoptr(Scratch) folder = new_class("");
    scratch_write(folder, "=1+1,\"x\".s", reverse_assembly);
    scratch_write(folder, "-\x1b[2J\xff.s", reverse_assembly);
    g_autoptr(Process) csv = gpusim(folder, "grade spec.s '=1+1,\"x\".s' --csv");
    CHECK_TEXT(csv->out, "file,score,max_score,status,\"Right; in full\",\"'=Few loads\",problem\n"
                         "\"'=1+1,\"\"x\"\".s\",10,10,passed,6,4,\"\"\n");
    g_autoptr(Process) table = gpusim(folder, "grade spec.s .");
    CHECK_EQUAL(table->status, 0);
    CHECK_CONTAINS(table->out, "./-?[2J\uFFFD.s");
}

TEST(a_students_feedback_shows_only_the_points_of_a_hidden_case) {
    g_autoptr(Scratch) folder = new_class("");
    submit(folder, "ada/w.s", "N - 1, r0", "999, r0");
    submit(folder, "ada_w.s", LOAD, LOAD);
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --feedback out");
    g_autofree char *text = read_back(folder, "out/ada_w.s.txt");
    g_autofree char *namesake = read_back(folder, "out/ada_w.s-2.txt");
    CHECK_EQUAL(process->status, 1);
    CHECK_CONTAINS(text, "c/ada/w.s:12: error: out of bounds");
    CHECK_CONTAINS(text, "A hidden case\n  FAIL");
    CHECK(!strstr(text, "4099"));
    CHECK_CONTAINS(namesake, "c/ada_w.s: 10 of 10");
}

TEST(gradescope_gets_a_test_for_each_check_of_each_case) {
    g_autoptr(Scratch) folder = new_class("");
    submit(folder, "good.s", LOAD, LOAD LOAD LOAD);
    scratch_write(folder, "c/README.txt", "");
    g_autoptr(Process) process = gpusim(folder, "grade spec.s c --gradescope results.json");
    g_autofree char *text = read_back(folder, "results.json");
    g_autoptr(json_t) results = json_loads(text, 0, NULL);
    const json_t *tests = json_object_get(results, "tests"), *last = json_array_get(tests, 3);
    CHECK_EQUAL(process->status, 0);
    CHECK_EQUAL(number_in(results, "score"), 6);
    CHECK_EQUAL(json_array_size(tests), 4);
    CHECK_TEXT(text_in(json_array_get(tests, 0), "visibility"), "visible");
    CHECK_TEXT(text_in(last, "visibility"), "after_published");
    CHECK_TEXT(text_in(last, "status"), "failed");
    CHECK_EQUAL(number_in(last, "max_score"), 4);
    scratch_write(folder, "c/second.s", reverse_assembly);
    g_autoptr(Process) two = gpusim(folder, "grade spec.s c --gradescope results.json");
    g_autofree char *refusal = read_back(folder, "results.json");
    CHECK_EQUAL(two->status, 0);
    CHECK_CONTAINS(refusal, "submit just one");
}
