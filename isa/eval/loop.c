// sum, product, min and max over a variable. A loop runs in one of two directions:
//
//   across  the row stays as it is, and takes in one term for all of its elements at each step
//   along   each element in turn gets a row of its own terms
//
// Both take the terms in order, so they give the same bits; the choice is only about speed.
#include "isa/eval/row.h"

#include <string.h>

// A loop's latest total. While the other variables of its body keep their values, it can be used
// again or extended, which makes a softmax's divisor or a prefix sum cost linear time.
typedef struct {
    uint32_t variables, body_variables; // free ones, of the whole loop and of its body
    double steps_a_term;
    double variable_values[VARIABLE_COUNT];
    double terms, total;
} Memo;

static bool has(uint32_t variables, unsigned variable) {
    return variables >> variable & 1;
}

static Memo *find_memo(Evaluator *evaluator, const Expr *loop) {
    if (!evaluator->loop_memos)
        evaluator->loop_memos = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Memo *memo = g_hash_table_lookup(evaluator->loop_memos, loop);
    if (!memo) {
        const Expr *body = loop->arguments[1];
        memo = g_new(Memo, 1);
        *memo = (Memo){.variables = expr_free_variables(loop),
                       .body_variables = expr_free_variables(body) & ~(1U << loop->index),
                       .steps_a_term = (double)expr_node_count(body),
                       .total = operator_empty_total(loop->op)};
        g_hash_table_insert(evaluator->loop_memos, (void *)loop, memo);
    }
    return memo;
}

// The loop will run again each time that one of its variables changes, which lets a hopeless one
// be refused at its start.
static double times_run(const Evaluator *evaluator, const Memo *memo) {
    uint32_t variables = memo->variables & evaluator->in_scope;
    double times = 1;
    for (unsigned v = 0; variables >> v != 0; v++)
        if (has(evaluator->in_scope, v))
            times *= evaluator->variable_size[v];
    return times;
}

static uint32_t varying_variables(const Evaluator *evaluator) {
    uint32_t varying = 0;
    for (unsigned v = 0; v < VARIABLE_COUNT; v++)
        varying |= (uint32_t)!is_uniform(evaluator->variables[v]) << v;
    return varying;
}

// How many array lookups jump through memory as one of these variables counts up.
static unsigned strided_lookups(const Expr *expr, uint32_t variables, bool in_last_index) {
    if (in_last_index && expr->op == EXPR_MULTIPLY)
        return (expr_free_variables(expr) & variables) != 0;
    bool is_lookup = expr->op == EXPR_ELEMENT || expr->op == EXPR_INITIAL;
    unsigned count = 0;
    for (unsigned i = 0; i < expr->argument_count; i++)
        if (is_lookup && i + 1 < expr->argument_count)
            count += (expr_free_variables(expr->arguments[i]) & variables) != 0;
        else
            count += strided_lookups(expr->arguments[i], variables, in_last_index || is_lookup);
    return count;
}

static bool across_is_quicker(const Expr *loop, uint32_t varying, double terms, unsigned length) {
    if (terms < SHORT_ROW_LENGTH || length < SHORT_ROW_LENGTH)
        return terms < length;
    const Expr *body = loop->arguments[1];
    return strided_lookups(body, varying, false) <= strided_lookups(body, 1U << loop->index, false);
}

// What a loop's variable hides while the loop runs.
typedef struct {
    Row row;
    double size;
    uint32_t in_scope;
} Hidden;

static Hidden enter(Evaluator *evaluator, const Expr *loop, double terms) {
    unsigned v = loop->index;
    Hidden hidden = {evaluator->variables[v], evaluator->variable_size[v], evaluator->in_scope};
    evaluator->in_scope |= 1U << v;
    evaluator->variable_size[v] = terms;
    return hidden;
}

static void leave(Evaluator *evaluator, const Expr *loop, Hidden hidden) {
    evaluator->variables[loop->index] = hidden.row;
    evaluator->variable_size[loop->index] = hidden.size;
    evaluator->in_scope = hidden.in_scope;
}

static Row run_across(Evaluator *evaluator, const Expr *loop, const Memo *memo, double terms,
                      Span span) {
    row_values(evaluator, uniform(operator_empty_total(loop->op)), span);
    double *totals = span_buffer(evaluator, span);
    double steps = terms * memo->steps_a_term * span.length;
    if (!evaluator_spend(evaluator, loop, steps, times_run(evaluator, memo) / span.length))
        return uniform(0);
    Hidden hidden = enter(evaluator, loop, terms);
    Span above = span_above(span, 1);
    for (uint64_t k = 0; k < (uint64_t)terms && !evaluator->failed; k++) {
        evaluator->variables[loop->index] = uniform((double)k);
        Row term = evaluate(evaluator, loop->arguments[1], above);
        operator_fold_rows(loop->op, totals, row_values(evaluator, term, above), span.length);
    }
    leave(evaluator, loop, hidden);
    return (Row){.values = totals};
}

static void forget_if_stale(const Evaluator *evaluator, const Expr *loop, Memo *memo,
                            double terms) {
    bool stale = terms < memo->terms;
    for (unsigned v = 0; v < VARIABLE_COUNT && memo->body_variables >> v != 0; v++)
        if (has(memo->body_variables, v)) {
            stale |= memo->variable_values[v] != evaluator->variables[v].base;
            memo->variable_values[v] = evaluator->variables[v].base;
        }
    if (stale) {
        memo->terms = 0;
        memo->total = operator_empty_total(loop->op);
    }
}

// One total, when every variable that the body reads is uniform.
static double run_along(Evaluator *evaluator, const Expr *loop, Memo *memo, double terms,
                        unsigned level) {
    forget_if_stale(evaluator, loop, memo, terms);
    double steps = (terms - memo->terms) * memo->steps_a_term;
    if (!evaluator_spend(evaluator, loop, steps, times_run(evaluator, memo)))
        return 0;
    Hidden hidden = enter(evaluator, loop, terms);
    while (memo->terms < terms && !evaluator->failed) {
        Span span = {.length = (unsigned)MIN(terms - memo->terms, MAX_ROW_LENGTH), .level = level};
        evaluator->variables[loop->index] = (Row){.base = memo->terms, .step = 1};
        Row row = evaluate(evaluator, loop->arguments[1], span);
        memo->total =
            operator_fold(loop->op, memo->total, row_values(evaluator, row, span), span.length);
        memo->terms += span.length;
    }
    leave(evaluator, loop, hidden);
    return memo->total;
}

static Row run_along_each(Evaluator *evaluator, const Expr *loop, Memo *memo, Row counts,
                          Span span) {
    uint32_t varying = varying_variables(evaluator);
    Row outer[VARIABLE_COUNT];
    memcpy(outer, evaluator->variables, sizeof outer);
    double *totals = span_buffer(evaluator, span);
    for (unsigned e = 0; e < span.length && !evaluator->failed; e++) {
        if (!is_wanted(span, e))
            continue;
        for (unsigned v = 0; varying >> v != 0; v++)
            if (has(varying, v))
                evaluator->variables[v] = uniform(row_at(outer[v], e));
        totals[e] = run_along(evaluator, loop, memo, MAX(row_at(counts, e), 0), span.level + 2);
    }
    memcpy(evaluator->variables, outer, sizeof outer);
    return (Row){.values = totals};
}

// A count may be negative, which gives no terms, as in a C loop.
static void require_whole_counts(Evaluator *evaluator, const Expr *loop, Row counts, Span span) {
    for (unsigned e = 0; e < span.length && !evaluator->failed; e++) {
        double count = row_at(counts, e);
        if (is_wanted(span, e) && !is_exact_integer(count) && !(count > 0x1p53))
            evaluator_refuse(evaluator, loop->arguments[0], e, "the number of terms", count,
                             "it must be a whole number");
    }
}

Row evaluate_loop(Evaluator *evaluator, const Expr *loop, Span span) {
    Row counts = evaluate(evaluator, loop->arguments[0], span_above(span, 1));
    require_whole_counts(evaluator, loop, counts, span);
    if (evaluator->failed)
        return uniform(0);
    Memo *memo = find_memo(evaluator, loop);
    if (is_uniform(counts)) {
        double terms = MAX(counts.base, 0);
        uint32_t varying = memo->body_variables & varying_variables(evaluator);
        if (varying == 0)
            return uniform(run_along(evaluator, loop, memo, terms, span.level));
        if (across_is_quicker(loop, varying, terms, span.length))
            return run_across(evaluator, loop, memo, terms, span);
    }
    return run_along_each(evaluator, loop, memo, counts, span);
}
