// Runs programs on the simulator and on a real card, and says on standard error which differ.
//
//   gpusim-card-check             the generated cases, and every bundled program
//   gpusim-card-check WORD...     those whose names match, as in 'cvt.*'; or .s files
//
// Standard output is a new tests/data/card-answers.txt. A program that differs is left in the
// current folder as NAME.s, with its outputs in NAME.simulated and NAME.card.
#include "cuda_ref/card.h"
#include "cuda_ref/match.h"
#include "isa/assemble.h"
#include "sim/bundle.h"
#include "sim/run/run.h"
#include "tests/card_cases.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Card *card;
    Machine machine;
    Diagnostics *diagnostics;
    unsigned tried, failed;
} Checker;

static void keep(const char *name, const char *extension, const char *bytes, size_t size) {
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *path = g_strconcat(base, extension, NULL);
    if (!g_file_set_contents(path, bytes, (gssize)size, NULL))
        fprintf(stderr, "cannot write %s\n", path);
}

// A generated case is held to every bit, unless it estimates.
static bool judge(const CardCase *tried, bool is_generated, const Run *run,
                  const CardResult *result) {
    const Program *program = run_job(run)->program;
    g_autoptr(GString) ours = g_string_new(NULL);
    g_autoptr(GString) theirs = g_string_new(NULL);
    bool all_match = true;
    for (unsigned i = 0; i < program->array_count; i++) {
        const Array *array = &program->arrays[i];
        if (!array_is_output(array))
            continue;
        Match match =
            match_elements(program, i, run_array(run, i), result->arrays[i], array->elements);
        bool matches = is_generated && !tried->is_estimate
                           ? match.matches && match.rule == MATCH_EXACT
                           : match.matches && match.rule != MATCH_UNREPEATABLE;
        g_autoptr(GString) verdict = g_string_new(NULL);
        match_describe(&match, verdict);
        if (!matches || !is_generated)
            fprintf(stderr, "%s %s %s: %s\n", matches ? "ok" : "FAILED", tried->name, array->name,
                    verdict->str);
        all_match &= matches;
        g_string_append_len(ours, run_array(run, i), (gssize)array_bytes(array));
        g_string_append_len(theirs, result->arrays[i], (gssize)array_bytes(array));
    }
    if (!all_match) {
        keep(tried->name, ".s", tried->source, strlen(tried->source));
        keep(tried->name, ".simulated", ours->str, ours->len);
        keep(tried->name, ".card", theirs->str, theirs->len);
    }
    return all_match;
}

static bool try_case(Checker *checker, const CardCase *tried, bool is_generated) {
    Diagnostics *diagnostics = checker->diagnostics;
    g_autoptr(Program) program = assemble(tried->name, tried->source, NULL, 0, diagnostics);
    g_autoptr(Job) job = program ? job_new(program, 1, diagnostics) : NULL;
    g_autoptr(Run) run =
        job ? run_new(job, &checker->machine, &(RunOptions){.timing = TIMED_OFF}, diagnostics)
            : NULL;
    if (!run || run_advance(run, UINT64_MAX, diagnostics) != RUN_FINISHED)
        return false;
    g_autoptr(CardResult) result =
        card_run(checker->card, job, &(CardOptions){.untimed = true}, diagnostics);
    if (result && is_generated) {
        g_autofree char *digest = card_case_digest(tried);
        g_autofree char *answer =
            card_case_answer(tried, program, (const void *const *)result->arrays);
        printf("%s %s %s\n", tried->name, digest, answer);
        fflush(stdout);
    }
    return result && judge(tried, is_generated, run, result);
}

static void report(Checker *checker, const char *name) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < checker->diagnostics->len; i++)
        diagnostic_format(checker->diagnostics->pdata[i], text);
    if (text->len)
        fprintf(stderr, "FAILED %s: %s", name, text->str);
    g_ptr_array_set_size(checker->diagnostics, 0);
}

static void check_case(Checker *checker, const CardCase *tried, bool is_generated) {
    checker->tried++;
    checker->failed += !tried->source || !try_case(checker, tried, is_generated);
    report(checker, tried->name);
}

static void check_program(Checker *checker, char *name) {
    g_autoptr(Source) source = source_open(BUNDLE_PROGRAMS, name, NULL, checker->diagnostics);
    check_case(checker, &(CardCase){name, source ? source->text : NULL, false}, false);
}

static bool is_chosen(const char *name, char **words) {
    for (char **word = words; *word; word++)
        if (g_pattern_match_simple(*word, name))
            return true;
    return !*words;
}

static void check_chosen(Checker *checker, char **words) {
    g_autoptr(GPtrArray) cases = card_cases();
    for (unsigned i = 0; i < cases->len; i++)
        if (is_chosen(((const CardCase *)cases->pdata[i])->name, words))
            check_case(checker, cases->pdata[i], true);
    g_auto(GStrv) bundled = bundle_names(BUNDLE_PROGRAMS);
    for (char **name = bundled; *name; name++)
        if (is_chosen(*name, words))
            check_program(checker, *name);
    for (char **word = words; *word; word++)
        if (source_has_extension(BUNDLE_PROGRAMS, *word))
            check_program(checker, *word);
}

int main(int argc, char **argv) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Card) card = card_open(diagnostics);
    Checker checker = {.card = card, .diagnostics = diagnostics};
    if (!card || !machine_load("h100", ARCH_GPU, &checker.machine, diagnostics)) {
        report(&checker, argv[0]);
        return STATUS_MISSING;
    }
    printf("# %s, %s\n", card_properties(card)->name, card_properties(card)->driver);
    check_chosen(&checker, argv + MIN(argc, 1));
    fprintf(stderr, "%u of %u programs match\n", checker.tried - checker.failed, checker.tried);
    return checker.failed || !checker.tried;
}
