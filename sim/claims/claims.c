#include "sim/claims/claims.h"

#include "isa/evaluate.h"
#include "isa/operator.h"
#include "isa/text.h"
#include "sim/claims/mixed_types.h"
#include "sim/claims/rounding.h"
#include "sim/claims/writers.h"
#include "sim/host/workers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

// With no tol=, a float may be off by this many times its type's epsilon, relatively.
enum { DEFAULT_EPSILONS = 4 };

enum { ELEMENTS_WORTH_A_THREAD = 1 << 14 };

// Errors below this share of the largest expected value look like rounding.
#define ROUNDING_ERROR_SHARE 1e-3

typedef struct {
    const Claim *claim;
    Type precision; // TYPE_F32, TYPE_F64, or TYPE_NONE for exact values
    uint64_t checked, wrong;
    double largest_expected, largest_error, tolerance_needed;
    bool only_whole_numbers_wrong;
    GString *message; // about the first that is wrong
    int64_t index;    // of that element, or -1 if the left side is no element
} Tally;

// Counters and stalls in one list: the name that .require knows, and the field of Counters.
typedef struct {
    const char *name;
    Arch arch;
    size_t offset;
    Counter counter; // COUNTER_COUNT for a stall
} NamedCounter;

#define COUNTER(id, name, arch, meaning)                                                           \
    {name, arch, offsetof(Counters, count[COUNT_##id]), COUNT_##id},
#define STALL(id, name, arch, meaning)                                                             \
    {"stall_" name, arch, offsetof(Counters, stalls[STALL_##id]), COUNTER_COUNT},
static const NamedCounter named_counters[] = {COUNTERS(COUNTER) STALLS(STALL)};

static const NamedCounter *find_counter(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_counters); i++)
        if (strcmp(named_counters[i].name, name) == 0)
            return &named_counters[i];
    return NULL;
}

static double read_counter(const void *counters, const char *name) {
    return (double)*(const uint64_t *)((const char *)counters + find_counter(name)->offset);
}

// The tree's first counter that none of these machines counts, or NULL.
static const Expr *missing_counter(const Expr *expr, Arch machines, bool timed) {
    if (expr->op == EXPR_COUNTER) {
        const NamedCounter *named = find_counter(expr->name);
        bool counted =
            named && (named->arch & machines) && (timed || !counter_needs_timing(named->counter));
        return counted ? NULL : expr;
    }
    const Expr *missing = NULL;
    for (unsigned i = 0; !missing && i < expr->argument_count; i++)
        missing = missing_counter(expr->arguments[i], machines, timed);
    return missing;
}

static const Expr *claim_missing_counter(const Claim *claim, Arch machines, bool timed) {
    const Expr *missing = missing_counter(claim->left, machines, timed);
    return missing ? missing : missing_counter(claim->right, machines, timed);
}

bool claims_valid(const Program *program, Diagnostics *diagnostics) {
    bool valid = true;
    for (unsigned i = 0; i < program->requirement_count; i++) {
        const Expr *unknown = claim_missing_counter(&program->requirements[i], ARCH_BOTH, true);
        if (!unknown)
            continue;
        Suggestion suggestion = {.wrong = unknown->name};
        for (size_t c = 0; c < G_N_ELEMENTS(named_counters); c++)
            suggestion_offer(&suggestion, named_counters[c].name);
        g_autofree char *hint = suggestion_text(&suggestion);
        program_diagnose(program, diagnostics, DIAG_SYNTAX, unknown->place,
                         "there is no counter called '%s'%s", unknown->name, hint);
        valid = false;
    }
    return valid;
}

bool claims_all_counted(const Program *program, const Machine *machine, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < program->requirement_count; i++) {
        const Expr *missing = claim_missing_counter(&program->requirements[i], machine->arch, true);
        if (missing) {
            program_diagnose(program, diagnostics, DIAG_USAGE, missing->place,
                             "%s does not count %s", machine->name, missing->name);
            return false;
        }
    }
    return true;
}

static bool is_element(const Expr *expr) {
    return expr->op == EXPR_ELEMENT || expr->op == EXPR_INITIAL;
}

// A bit for the type of each array whose values, not counting indices, the tree reads.
static unsigned array_types(const Expr *expr, const Program *program) {
    if (is_element(expr))
        return 1U << program->arrays[expr->index].type;
    unsigned types = 0;
    for (unsigned i = 0; i < expr->argument_count; i++)
        types |= array_types(expr->arguments[i], program);
    return types;
}

static Type claim_precision(const Claim *claim, const Program *program) {
    unsigned types = array_types(claim->left, program);
    if (types == 0)
        types = array_types(claim->right, program);
    if (types & 1U << TYPE_F32)
        return TYPE_F32;
    return types & 1U << TYPE_F64 ? TYPE_F64 : TYPE_NONE;
}

static bool is_near(const Tally *tally, double got, double expected) {
    if (got == expected || (isnan(got) && isnan(expected)))
        return true;
    double error = fabs(got - expected), tolerance = tally->claim->tolerance;
    if (tolerance >= 0)
        return isfinite(error) && error <= tolerance * MAX(1, fabs(expected));
    if (tally->precision == TYPE_NONE)
        return false;
    double epsilon = tally->precision == TYPE_F32 ? FLT_EPSILON : DBL_EPSILON;
    if (isfinite(error) && error <= DEFAULT_EPSILONS * epsilon * fabs(expected))
        return true;
    // At the ends of the range, even a correctly rounded result is relatively far off.
    return tally->precision == TYPE_F32 && got == (float)expected;
}

static bool holds(const Tally *tally, double got, double expected) {
    if (tally->claim->relation == EXPR_EQUAL)
        return is_near(tally, got, expected);
    return !isnan(got) && operator_apply(tally->claim->relation, got, expected) != 0;
}

// "C[3][17]" for an element of an array; any other left side as it is written. Returns as
// Tally.index.
static int64_t format_left(Evaluator *evaluator, const Program *program, const Expr *left,
                           unsigned element, GString *out) {
    if (left->op != EXPR_ELEMENT) {
        expr_format(left, program, out);
        return -1;
    }
    const Array *array = &program->arrays[left->index];
    int64_t index = 0;
    g_string_append(out, array->name);
    for (unsigned d = 0; d < left->argument_count; d++) {
        double indices[MAX_ROW_LENGTH];
        if (!evaluator_compute(evaluator, left->arguments[d], indices))
            return -1;
        g_string_append_printf(out, "[%.0f]", indices[element]);
        index = index * (int64_t)array->size[d] + (int64_t)indices[element];
    }
    return index;
}

static void describe_miss(Tally *tally, Evaluator *evaluator, const Program *program,
                          unsigned element, double got, double expected) {
    const Claim *claim = tally->claim;
    GString *out = tally->message;
    tally->index = format_left(evaluator, program, claim->left, element, out);
    evaluator_format_variables(evaluator, claim->left, claim->right, element, out);
    // An f32's digits are enough, unless they would hide the difference.
    bool brief = tally->precision == TYPE_F32 && (float)got != (float)expected &&
                 isinf((float)expected) == isinf(expected);
    g_string_append(out, " is ");
    number_format(got, brief ? TYPE_F32 : TYPE_F64, out);
    g_string_append(out, ", expected ");
    if (claim->relation != EXPR_EQUAL)
        g_string_append_printf(out, "%s ", expr_op_info(claim->relation)->spelling);
    number_format(expected, brief ? TYPE_F32 : TYPE_F64, out);
}

static void count_miss(Tally *tally, double got, double expected) {
    double error = isfinite(got - expected) ? fabs(got - expected) : INFINITY;
    tally->wrong++;
    tally->largest_error = MAX(tally->largest_error, error);
    tally->tolerance_needed = MAX(tally->tolerance_needed, error / MAX(1, fabs(expected)));
    // An f32 holds these exactly, so rounding does not explain a miss.
    tally->only_whole_numbers_wrong &=
        is_exact_integer(got) && is_exact_integer(expected) && fabs(expected) < 0x1p24;
}

static void summarise(const Tally *tally) {
    if (tally->checked > 1)
        g_string_append_printf(tally->message, "; %" PRIu64 " of %" PRIu64 " %s wrong",
                               tally->wrong, tally->checked, tally->wrong == 1 ? "is" : "are");
    if (tally->claim->relation == EXPR_EQUAL && tally->precision != TYPE_NONE &&
        !tally->only_whole_numbers_wrong &&
        tally->largest_error < ROUNDING_ERROR_SHARE * tally->largest_expected)
        g_string_append_printf(tally->message, "; if that is only rounding, tol=1e%d allows it",
                               (int)floor(log10(tally->tolerance_needed)) + 1);
}

// NULL if the claim allows for none, or says how much.
static RoundingBound *rounding_allowed(const Tally *tally) {
    const Claim *claim = tally->claim;
    bool rounds =
        claim->relation == EXPR_EQUAL && claim->tolerance < 0 && tally->precision != TYPE_NONE;
    return rounds ? rounding_bound_new(claim->right) : NULL;
}

// Computes both sides of the row, and marks the elements that hold. What a sum may be off by is
// worked out only after a miss.
static bool judge_row(const Tally *tally, Evaluator *evaluator, const RoundingBound *bound,
                      double *got, double *expected, unsigned length, bool *held) {
    if (!evaluator_compute(evaluator, tally->claim->left, got) ||
        !evaluator_compute(evaluator, tally->claim->right, expected))
        return false;
    bool all_held = true;
    for (unsigned e = 0; e < length; e++)
        all_held &= held[e] = holds(tally, got[e], expected[e]);
    if (all_held || !bound)
        return true;
    double magnitude[MAX_ROW_LENGTH], roundings[MAX_ROW_LENGTH];
    if (!evaluator_compute(evaluator, bound->magnitude, magnitude) ||
        !evaluator_compute(evaluator, bound->roundings, roundings))
        return false;
    for (unsigned e = 0; e < length; e++)
        held[e] |=
            rounding_explains(tally->precision, got[e], expected[e], magnitude[e], roundings[e]);
    return true;
}

// Inputs are never copied back, so a kernel that overwrites one cannot move the goal.
static bool stays_on_host(const Array *array) {
    return array->role == ARRAY_IN || array->role == ARRAY_CONST;
}

// Most claims hold, and host threads can show that together, taking rows in turn.
typedef struct {
    const Claim *claim;
    Scope scope;
    unsigned shares;
    atomic_bool doubted;
} Proof;

static void prove_share(void *context, unsigned share, G_GNUC_UNUSED unsigned worker) {
    Proof *proof = context;
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    g_autoptr(Evaluator) evaluator = evaluator_new(&proof->scope, unheard);
    Tally tally = {.claim = proof->claim,
                   .precision = claim_precision(proof->claim, proof->scope.program)};
    g_autoptr(RoundingBound) bound = rounding_allowed(&tally);
    double got[MAX_ROW_LENGTH], expected[MAX_ROW_LENGTH];
    bool held[MAX_ROW_LENGTH];
    for (unsigned row = 0, length; !proof->doubted && (length = evaluator_next_row(evaluator)) > 0;
         row++)
        if (row % proof->shares == share &&
            (!judge_row(&tally, evaluator, bound, got, expected, length, held) ||
             memchr(held, false, length)))
            proof->doubted = true;
}

// False leaves it to check_claim(), whose words do not depend on the threads.
static bool proved_by_threads(const Claim *claim, Scope scope, unsigned threads) {
    double elements = 1;
    for (unsigned v = 0; v < claim->variable_count; v++)
        elements *= (double)claim->variable_size[v];
    Proof proof = {claim, scope, (unsigned)MIN(threads, elements / ELEMENTS_WORTH_A_THREAD), false};
    if (proof.shares < 2)
        return false;
    proof.scope.max_steps /= proof.shares;
    Workers *workers = workers_new(proof.shares);
    workers_run(workers, prove_share, &proof, proof.shares);
    workers_free(workers);
    return !proof.doubted;
}

static bool check_claim(const Claim *claim, Scope scope, DiagnosticKind kind, GArray *wrong,
                        Diagnostics *diagnostics) {
    g_autoptr(Evaluator) evaluator = evaluator_new(&scope, diagnostics);
    g_autoptr(GString) message = g_string_new(NULL);
    Tally tally = {.claim = claim,
                   .precision = claim_precision(claim, scope.program),
                   .only_whole_numbers_wrong = true,
                   .message = message};
    g_autoptr(RoundingBound) bound = rounding_allowed(&tally);
    double got[MAX_ROW_LENGTH], expected[MAX_ROW_LENGTH];
    bool held[MAX_ROW_LENGTH];
    for (unsigned length; (length = evaluator_next_row(evaluator)) > 0; tally.checked += length) {
        if (!judge_row(&tally, evaluator, bound, got, expected, length, held))
            return false;
        for (unsigned e = 0; e < length; e++) {
            if (fabs(expected[e]) > tally.largest_expected && isfinite(expected[e]))
                tally.largest_expected = fabs(expected[e]);
            if (held[e])
                continue;
            if (tally.wrong == 0)
                describe_miss(&tally, evaluator, scope.program, e, got[e], expected[e]);
            count_miss(&tally, got[e], expected[e]);
        }
    }
    if (tally.wrong == 0)
        return true;
    summarise(&tally);
    program_diagnose(scope.program, diagnostics, kind, (Place){claim->line, 0}, "%s", message->str);
    if (wrong && tally.index >= 0 && !stays_on_host(&scope.program->arrays[claim->left->index])) {
        WrongElement element = {(unsigned)claim->left->index, (uint64_t)tally.index,
                                diagnostics->pdata[diagnostics->len - 1]};
        g_array_append_val(wrong, element);
    }
    return false;
}

static Verdict check_claims(const Run *run, const Claim *claims, unsigned count,
                            DiagnosticKind kind, GArray *wrong, Diagnostics *diagnostics) {
    const Job *job = run_job(run);
    const Program *program = job->program;
    g_autoptr(GPtrArray) current = g_ptr_array_new();
    for (unsigned i = 0; i < program->array_count; i++) {
        bool on_host = stays_on_host(&program->arrays[i]);
        g_ptr_array_add(current, on_host ? job->initial[i] : (void *)run_array(run, i));
    }
    Scope scope = {.program = program,
                   .current = (const void *const *)current->pdata,
                   .initial = (const void *const *)job->initial,
                   .counter = read_counter,
                   .counters = &run_result(run)->counters,
                   .max_steps = MAX_FORMULA_STEPS};
    Verdict verdict = VERDICT_NOT_CHECKED;
    bool complete = true;
    for (unsigned i = 0; i < count; i++) {
        const Claim *claim = &claims[i];
        Arch arch = run_machine(run)->arch;
        if (claim_missing_counter(claim, arch, true))
            continue;
        const Expr *uncounted = claim_missing_counter(claim, arch, run_result(run)->timed);
        scope.variable_count = claim->variable_count;
        scope.variable_size = claim->variable_size;
        if (uncounted)
            program_diagnose(program, diagnostics, DIAG_USAGE, uncounted->place,
                             "this cannot be checked, since --timing off does not count %s",
                             uncounted->name);
        else if (!proved_by_threads(claim, scope, run_options(run)->threads) &&
                 !check_claim(claim, scope, kind, wrong, diagnostics))
            verdict = VERDICT_FAILED;
        else if (verdict == VERDICT_NOT_CHECKED)
            verdict = VERDICT_HELD;
        complete &= !uncounted;
    }
    return complete || verdict == VERDICT_FAILED ? verdict : VERDICT_NOT_CHECKED;
}

bool claims_see_the_same(const Run *first, const Run *second) {
    const Program *program = run_job(first)->program;
    if (run_job(first) != run_job(second))
        return false;
    for (unsigned i = 0; i < program->array_count; i++)
        if (!stays_on_host(&program->arrays[i]) && memcmp(run_array(first, i), run_array(second, i),
                                                          array_bytes(&program->arrays[i])) != 0)
            return false;
    return true;
}

// Of those from `first` on, the first about a wrong answer, or NULL.
static Diagnostic *first_miss(const Diagnostics *diagnostics, unsigned first) {
    for (unsigned i = first; i < diagnostics->len; i++)
        if (((Diagnostic *)diagnostics->pdata[i])->kind == DIAG_EXPECT)
            return diagnostics->pdata[i];
    return NULL;
}

Verdict claims_check_expects(const Run *run, Diagnostics *diagnostics) {
    const Program *program = run_job(run)->program;
    unsigned said = diagnostics->len;
    Verdict verdict =
        check_claims(run, program->expects, program->expect_count, DIAG_EXPECT, NULL, diagnostics);
    Diagnostic *miss = first_miss(diagnostics, said);
    if (miss)
        mention_mixed_types(program, miss);
    return verdict;
}

Verdict claims_explain_expects(const Run *run, Diagnostics *diagnostics) {
    const Program *program = run_job(run)->program;
    g_autoptr(GArray) wrong = g_array_new(false, false, sizeof(WrongElement));
    unsigned said = diagnostics->len;
    Verdict verdict =
        check_claims(run, program->expects, program->expect_count, DIAG_EXPECT, wrong, diagnostics);
    if (wrong->len)
        name_writers(run, &g_array_index(wrong, WrongElement, 0), wrong->len);
    Diagnostic *miss = first_miss(diagnostics, said);
    if (miss)
        mention_mixed_types(program, miss);
    if (miss && !run_checks(run))
        diagnostic_append(miss, "; --check looks for races and uninitialised reads");
    return verdict;
}

Verdict claims_check_requirements(const Run *run, Diagnostics *diagnostics) {
    const Program *program = run_job(run)->program;
    return check_claims(run, program->requirements, program->requirement_count, DIAG_REQUIRE, NULL,
                        diagnostics);
}
