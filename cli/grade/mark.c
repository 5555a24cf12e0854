#include "cli/grade/mark.h"

#include "cli/grade/cuda.h"
#include "front/simulate.h"
#include "isa/graded.h"
#include "sim/analysis/findings.h"

#include <math.h>
#include <string.h>

enum { MOST_PRINTED = 2000, MOST_PROBLEMS = 10, LONGEST_QUOTE = 300 };

typedef struct {
    const Run *run;            // NULL unless it finished
    const Diagnostics *bugs;   // what is wrong with the submission, apart from its answer
    Diagnostics *wrong, *slow; // the .expect and .require lines that fail
    double credit;             // the share of their points that the other checks earn
    GString *printed;
} Verdicts;

// What a check that applies to the case says against the run, or NULL.
static const Diagnostic *objection(const Check *check, const Diagnostics *failures) {
    for (unsigned i = 0; failures && i < failures->len; i++) {
        const Diagnostic *failure = failures->pdata[i];
        if (!failure->place.line || check_has_line(check, failure->place.line))
            return failure;
    }
    return NULL;
}

static bool answer_is_wrong(const Spec *spec, const Case *one, const Verdicts *verdicts) {
    for (unsigned i = 0; i < spec->checks->len; i++)
        if (check_applies(spec->checks->pdata[i], one) &&
            objection(spec->checks->pdata[i], verdicts->wrong))
            return true;
    return false;
}

// An output that was never written costs only its own .expect, if that has failed already.
static double credit_despite(const Diagnostics *bugs, bool is_wrong, const Spec *spec) {
    double credit = 1;
    for (unsigned i = 0; i < bugs->len; i++) {
        DiagnosticKind kind = ((Diagnostic *)bugs->pdata[i])->kind;
        if (kind == DIAG_OUT_OF_BOUNDS) // which would have stopped the same kernel in assembly
            return 0;
        if (kind != DIAG_UNWRITTEN || !is_wrong)
            credit = spec->bug_credit;
    }
    return credit;
}

static json_t *mark_check(const Spec *spec, unsigned number, const Case *one,
                          const Verdicts *verdicts) {
    const Check *check = spec->checks->pdata[number];
    const Program *program = one->program;
    const Diagnostic *failure = objection(check, verdicts->wrong);
    bool must_wait = check_has_claim(check, program->requirements, program->requirement_count) &&
                     answer_is_wrong(spec, one, verdicts);
    failure = failure || must_wait ? failure : objection(check, verdicts->slow);
    const char *message = !verdicts->run ? "it did not run to the end"
                          : failure      ? failure->message
                          : must_wait    ? "this counts only once the answer is right"
                          : verdicts->credit >= 1
                              ? NULL
                              : "this holds, but perhaps by luck: see the error";
    double most = check->points / check->case_count;
    double share = !verdicts->run || failure || must_wait ? 0 : verdicts->credit;
    return json_pack("{si so sf sf sb so}", "check", (int)number, "name", text_to_json(check->name),
                     "score", most * share, "max_score", most, "passed", !message, "message",
                     text_to_json(message));
}

// The specification's lines are not quoted, since its comments are the lecturer's own.
static void describe_bug(const Diagnostic *bug, const Case *one, GString *out) {
    Diagnostic shown = *bug;
    if (shown.source_line && strlen(shown.source_line) > LONGEST_QUOTE)
        shown.source_line = NULL;
    g_autofree char *code = NULL;
    if (shown.source_line && g_strcmp0(bug->file, one->program->file) == 0)
        shown.source_line = code =
            g_strchomp(g_strndup(bug->source_line, strcspn(bug->source_line, ";#")));
    if (code && strstr(code, "//"))
        *strstr(code, "//") = '\0';
    diagnostic_format(&shown, out);
}

// The machine and the data are the lecturer's choice, and so may the launches be.
static bool student_can_mend(const Spec *spec, const Finding *finding) {
    static const char *const of_set_up[] = {"copy-bound", "no-pipeline", NULL};
    static const char *const of_launches[] = {"launch-bound", "too-few-blocks", NULL};
    return !g_strv_contains(of_set_up, finding->kind) &&
           !(spec->keep_launches && g_strv_contains(of_launches, finding->kind));
}

static void advise(const Spec *spec, const Run *run, bool is_slow, GString *out) {
    const Program *program = run_job(run)->program;
    Findings findings = is_slow ? findings_of(run) : (Findings){0};
    for (unsigned i = 0; i < findings.count; i++) {
        if (!student_can_mend(spec, &findings.items[i]))
            continue;
        FileLine origin = program_origin(program, findings.items[i].line);
        if (origin.line && origin.file == program->file)
            g_string_append_printf(out, "Line %d. ", origin.line);
        g_string_append_printf(out, "%s\n", findings.items[i].message);
    }
}

// A student whose host code launches another shape would otherwise look for the bug in vain.
static void explain_launch(const Spec *spec, const Program *program, GString *out) {
    const Launch *launch = program->launches;
    if (!program->launch_count || !program->kernels->is_cuda ||
        program_origin(program, launch->line).file == program->file)
        return;
    g_string_append_printf(out,
                           "Host code is not run: %s was launched with grid=(%u, %u, %u) "
                           "block=(%u, %u, %u).\n",
                           program->kernels[launch->kernel].name, launch->grid.x, launch->grid.y,
                           launch->grid.z, launch->block.x, launch->block.y, launch->block.z);
    if (!spec->keep_launches)
        g_string_append(out,
                        "For another shape, add a comment: // .launch NAME grid=... block=...\n");
}

// The first thing to mend: its kind, and its message.
static void put_status(json_t *mark, const Verdicts *verdicts, bool is_wrong) {
    const char *status = "passed", *problem = NULL;
    size_t i;
    const json_t *check;
    json_array_foreach (json_object_get(mark, "checks"), i, check)
        if (!problem && !flag_in(check, "passed")) {
            status = diagnostic_kind_name(is_wrong ? DIAG_EXPECT : DIAG_REQUIRE);
            problem = text_in(check, "message");
        }
    const Diagnostic *bug = problem && verdicts->bugs->len ? verdicts->bugs->pdata[0] : NULL;
    if (bug && (verdicts->credit < 1 || is_wrong)) {
        status = diagnostic_kind_name(bug->kind);
        problem = bug->message;
    }
    json_object_set_new(mark, "problem", text_to_json(problem));
    json_object_set_new(mark, "status", json_string(status));
}

static json_t *mark_case(const Spec *spec, const Case *one, const Verdicts *verdicts,
                         const Program *launched) {
    json_t *checks = json_array();
    for (unsigned i = 0; i < spec->checks->len; i++)
        if (check_applies(spec->checks->pdata[i], one))
            json_array_append_new(checks, mark_check(spec, i, one, verdicts));
    const Counters *counters = verdicts->run ? &run_result(verdicts->run)->counters : NULL;
    json_t *mark = json_pack(
        "{so sb so so? so? so so}", "name", text_to_json(one->name), "hidden", one->hidden,
        "machine", text_to_json(one->machine.name), "cycles",
        counters ? json_integer((json_int_t)counters->count[COUNT_CYCLES]) : NULL, "instructions",
        counters ? json_integer((json_int_t)counters->count[COUNT_INSTRUCTIONS]) : NULL, "checks",
        checks, "diagnostics", diagnostics_to_json(verdicts->bugs));
    bool is_wrong = answer_is_wrong(spec, one, verdicts);
    put_status(mark, verdicts, is_wrong);
    g_autoptr(GString) feedback = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(verdicts->bugs->len, MOST_PROBLEMS); i++)
        describe_bug(verdicts->bugs->pdata[i], one, feedback);
    if (launched && (is_wrong || verdicts->bugs->len))
        explain_launch(spec, launched, feedback);
    if (verdicts->run)
        advise(spec, verdicts->run, g_str_equal(text_in(mark, "status"), "require"), feedback);
    if (verdicts->printed && verdicts->printed->len)
        g_string_append_printf(feedback, "It printed:\n%.*s%s\n", MOST_PRINTED,
                               g_strchomp(verdicts->printed->str),
                               verdicts->printed->len > MOST_PRINTED ? "..." : "");
    json_object_set_new(mark, "feedback", text_to_json(feedback->str));
    return mark;
}

json_t *mark_failure(const Spec *spec, const Case *one, const Diagnostics *problems) {
    return mark_case(spec, one, &(Verdicts){.bugs = problems}, NULL);
}

static bool run_to_end(Run *run, GString *printed, Diagnostics *bugs) {
    RunState state = simulate_quietly(run, bugs);
    run_take_remarks(run, printed, bugs);
    return state == RUN_FINISHED;
}

// The machine is made while the answers are out of the job. So it has zeros in their place, and a
// kernel finds nothing there even if it guesses their address.
static Run *run_without_answers(Job *job, const Case *one, GPtrArray *answers, Diagnostics *bugs) {
    g_ptr_array_set_size(answers, (int)one->program->array_count);
    for (unsigned i = 0; i < answers->len; i++)
        if (array_is_answer(one->program, &one->program->arrays[i]))
            answers->pdata[i] = g_steal_pointer(&job->initial[i]);
    return run_new(job, &one->machine, &one->run_options, bugs);
}

static json_t *mark_job(const Spec *spec, const Case *one, Job *job, Diagnostics *bugs) {
    g_autoptr(Diagnostics) wrong = diagnostics_new(), slow = diagnostics_new();
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Run) run = run_without_answers(job, one, answers, bugs);
    Verdicts verdicts = {.bugs = bugs, .wrong = wrong, .slow = slow, .printed = printed};
    if (run && run_to_end(run, printed, bugs)) {
        for (unsigned i = 0; i < answers->len; i++)
            if (answers->pdata[i])
                job->initial[i] = g_steal_pointer(&answers->pdata[i]);
        claims_check_expects(run, wrong);
        claims_check_requirements(run, slow);
        verdicts.run = run;
        verdicts.credit = credit_despite(bugs, answer_is_wrong(spec, one, &verdicts), spec);
    }
    return mark_case(spec, one, &verdicts, job->program);
}

json_t *mark_work(const Spec *spec, Case *one, const Work *work) {
    g_autoptr(Diagnostics) bugs = diagnostics_new();
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
    Submission submission = {work->file, work->text, true, spec->keep_launches};
    g_autoptr(Program) program =
        work->module ? cuda_bind(work->module, work->file, work->text, spec, one, contents, bugs)
                     : assemble_submission(one->program, &submission, bugs);
    if (!program || !run_possible(program, &one->machine, bugs))
        return mark_failure(spec, one, bugs);
    g_ptr_array_set_size(contents, (int)program->array_count);
    for (unsigned i = 0; i < one->job->array_count; i++)
        contents->pdata[i] = g_steal_pointer(&one->job->initial[i]);
    g_autoptr(Job) job = job_new_given(program, DEFAULT_SEED, contents->pdata, bugs);
    return job ? mark_job(spec, one, job, bugs) : mark_failure(spec, one, bugs);
}

// Shares such as a third do not add up exactly.
static json_t *points_to_json(double points) {
    return json_real(round(points * 1e6) / 1e6);
}

json_t *marks_total(const Spec *spec, const char *file, json_t *marks) {
    g_autofree double *scores = g_new0(double, spec->checks->len);
    const json_t *mark, *check, *worst = NULL;
    size_t i, c;
    json_array_foreach (marks, i, mark) {
        json_array_foreach (json_object_get(mark, "checks"), c, check)
            scores[(size_t)number_in(check, "check")] += number_in(check, "score");
        worst = !worst && *text_in(mark, "problem") ? mark : worst;
    }
    json_t *totals = json_array();
    double score = 0;
    for (c = 0; c < spec->checks->len; c++) {
        json_array_append_new(totals, points_to_json(scores[c]));
        score += scores[c];
    }
    return json_pack("{so so so ss ss? so so}", "file", text_to_json(file), "score",
                     points_to_json(score), "max_score", points_to_json(spec_points(spec)),
                     "status", worst ? text_in(worst, "status") : "passed", "problem",
                     worst ? text_in(worst, "problem") : NULL, "scores", totals, "cases", marks);
}
