// Rows, operators and conditions. Array elements and loops have files of their own.
#include "isa/eval/row.h"

#include <math.h>
#include <string.h>

#define MAX_STEPS_A_CONSTANT 1e8

Evaluator *evaluator_new(const Scope *scope, Diagnostics *diagnostics) {
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){.scope = *scope,
                             .diagnostics = diagnostics,
                             .in_scope = (1U << scope->variable_count) - 1,
                             .buffers = g_ptr_array_new_with_free_func(g_free)};
    evaluator->variable_size[ELEMENT_NUMBER] = 1;
    for (unsigned v = 0; v < scope->variable_count; v++) {
        evaluator->variable_size[v] = (double)scope->variable_size[v];
        evaluator->variable_size[ELEMENT_NUMBER] *= evaluator->variable_size[v];
    }
    return evaluator;
}

void evaluator_free(Evaluator *evaluator) {
    g_ptr_array_unref(evaluator->buffers);
    g_clear_pointer(&evaluator->loop_memos, g_hash_table_unref);
    g_free(evaluator);
}

double *span_buffer(Evaluator *evaluator, Span span) {
    GPtrArray *buffers = evaluator->buffers;
    while (buffers->len <= span.level)
        g_ptr_array_add(buffers, g_new0(double, MAX_ROW_LENGTH));
    return buffers->pdata[span.level];
}

const double *row_values(Evaluator *evaluator, Row row, Span span) {
    if (row.values)
        return row.values;
    double *values = span_buffer(evaluator, span);
    if (row.step == 0) {
        double group[OPERATOR_GROUP];
        for (unsigned e = 0; e < OPERATOR_GROUP; e++)
            group[e] = row.base;
        for (unsigned e = 0; e < span.length; e += OPERATOR_GROUP)
            memcpy(values + e, group, sizeof group);
    } else {
        for (unsigned e = 0; e < span.length; e++)
            values[e] = row_at(row, e);
    }
    return values;
}

void evaluator_format_variables(const Evaluator *evaluator, const Expr *first, const Expr *second,
                                unsigned element, GString *out) {
    size_t start = out->len;
    for (unsigned v = 0; v < MAX_EXPR_VARIABLES; v++) {
        const char *name = expr_variable_name(first, v);
        if (!name && second)
            name = expr_variable_name(second, v);
        if (name)
            g_string_append_printf(out, "%s%s = %.0f", out->len == start ? " (where " : ", ", name,
                                   row_at(evaluator->variables[v], element));
    }
    if (out->len > start)
        g_string_append_c(out, ')');
}

static void fail(Evaluator *evaluator, const Expr *expr, DiagnosticKind kind, const char *message) {
    const Program *program = evaluator->scope.program;
    if (evaluator->failed)
        return;
    evaluator->failed = true;
    if (program)
        program_diagnose(program, evaluator->diagnostics, kind, expr->place, "%s", message);
    else
        diagnostics_add(evaluator->diagnostics, kind, NULL, expr->place, "%s", message);
}

void evaluator_refuse(Evaluator *evaluator, const Expr *expr, unsigned element, const char *what,
                      double value, const char *rule) {
    g_autoptr(GString) message = g_string_new(what);
    g_string_append(message, " is ");
    number_format(value, TYPE_F64, message);
    evaluator_format_variables(evaluator, expr, NULL, element, message);
    g_string_append_printf(message, ", but %s", rule);
    fail(evaluator, expr, DIAG_SYNTAX, message->str);
}

bool evaluator_spend(Evaluator *evaluator, const Expr *expr, double steps, double repeats) {
    evaluator->steps += steps;
    double needed = MAX(evaluator->steps, steps * repeats);
    if (needed > evaluator->scope.max_steps) {
        g_autofree char *message = g_strdup_printf(
            "this expression would take too long to compute: the limit is %.0e steps",
            evaluator->scope.max_steps);
        fail(evaluator, expr, DIAG_LIMIT, message);
    }
    return !evaluator->failed;
}

static bool is_integer_line(Row row) {
    return !row.values && fabs(row.base) < 0x1p40 && fabs(row.step) < 0x1p40 &&
           is_exact_integer(row.base);
}

// Sums and multiples of lines are lines. A factor must be positive, or a -0 would be lost.
static bool combine_lines(ExprOp op, Row a, Row b, Row *line) {
    if (!is_integer_line(a) || !is_integer_line(b))
        return false;
    if (op == EXPR_ADD || op == EXPR_SUBTRACT)
        line->step = operator_apply(op, a.step, b.step);
    else if (op == EXPR_MULTIPLY && ((a.step == 0 && a.base > 0) || (b.step == 0 && b.base > 0)))
        line->step = a.step * b.base + a.base * b.step;
    else
        return false;
    line->base = operator_apply(op, a.base, b.base);
    return is_integer_line(*line);
}

static void require_integers(Evaluator *evaluator, const Expr *expr, Row row, Span span) {
    if (is_integer_line(row))
        return;
    for (unsigned e = 0; e < span.length && !evaluator->failed; e++)
        if (is_wanted(span, e) && !is_exact_integer(row_at(row, e))) {
            g_autofree char *what =
                g_strdup_printf("an operand of '%s'", expr_op_info(expr->op)->spelling);
            evaluator_refuse(evaluator, expr, e, what, row_at(row, e),
                             "it must be a whole number of at most 53 bits");
        }
}

// `a` lies at most one level above the span, and `b` higher still.
static Row apply(Evaluator *evaluator, ExprOp op, Row a, Row b, Span span) {
    if (is_uniform(a) && is_uniform(b))
        return uniform(operator_apply(op, a.base, b.base));
    Row line = {0};
    if (combine_lines(op, a, b, &line))
        return line;
    const double *left = row_values(evaluator, a, span_above(span, 1));
    const double *right =
        expr_op_info(op)->arguments > 1 ? row_values(evaluator, b, span_above(span, 2)) : left;
    double *results = span_buffer(evaluator, span);
    operator_apply_rows(op, left, right, span.length, results);
    return (Row){.values = results};
}

static Row evaluate_operator(Evaluator *evaluator, const Expr *expr, Span span) {
    Row operands[2] = {0};
    for (unsigned i = 0; i < MIN(expr->argument_count, 2); i++) {
        operands[i] = evaluate(evaluator, expr->arguments[i], span_above(span, 1 + i));
        if (operator_takes_bits(expr->op))
            require_integers(evaluator, expr, operands[i], span);
    }
    return apply(evaluator, expr->op, operands[0], operands[1], span);
}

// Evaluates a tree for only those elements whose condition is `truth`. The result lies above the
// span, whose own buffer marks them.
static Row evaluate_where(Evaluator *evaluator, const Expr *expr, Row condition, bool truth,
                          Span span) {
    if (is_uniform(condition))
        return (condition.base != 0) == truth ? evaluate(evaluator, expr, span_above(span, 1))
                                              : uniform(0);
    double *wanted = span_buffer(evaluator, span);
    unsigned count = 0;
    for (unsigned e = 0; e < span.length; e++) {
        unsigned chosen = (unsigned)is_wanted(span, e) & ((row_at(condition, e) != 0) == truth);
        wanted[e] = chosen;
        count += chosen;
    }
    span.wanted = wanted;
    return count > 0 ? evaluate(evaluator, expr, span_above(span, 1)) : uniform(0);
}

static Row evaluate_logic(Evaluator *evaluator, const Expr *expr, Span span) {
    Row a = evaluate(evaluator, expr->arguments[0], span_above(span, 1));
    Row b =
        evaluate_where(evaluator, expr->arguments[1], a, expr->op == EXPR_AND, span_above(span, 2));
    return apply(evaluator, expr->op, a, b, span);
}

static Row evaluate_choice(Evaluator *evaluator, const Expr *expr, Span span) {
    Row condition = evaluate(evaluator, expr->arguments[0], span_above(span, 1));
    if (is_uniform(condition))
        return evaluate(evaluator, expr->arguments[condition.base != 0 ? 1 : 2], span);
    const double *sides[2];
    for (unsigned truth = 0; truth < 2; truth++) {
        Span above = span_above(span, 2 + 2 * truth);
        Row side = evaluate_where(evaluator, expr->arguments[2 - truth], condition, truth, above);
        sides[truth] = row_values(evaluator, side, above);
    }
    double *results = span_buffer(evaluator, span);
    for (unsigned e = 0; e < span.length; e++)
        results[e] = sides[row_at(condition, e) != 0][e];
    return (Row){.values = results};
}

Row evaluate(Evaluator *evaluator, const Expr *expr, Span span) {
    const Scope *scope = &evaluator->scope;
    switch (expr->op) {
    case EXPR_NUMBER: return uniform(expr->value);
    case EXPR_VARIABLE: return evaluator->variables[expr->index];
    case EXPR_COUNTER:
        g_assert(scope->counter);
        return uniform(scope->counter(scope->counters, expr->name));
    case EXPR_ELEMENT:
    case EXPR_INITIAL: return evaluate_element(evaluator, expr, span);
    case EXPR_RANDOM: return evaluate_random(evaluator, expr, span);
    case EXPR_AND:
    case EXPR_OR: return evaluate_logic(evaluator, expr, span);
    case EXPR_CHOOSE: return evaluate_choice(evaluator, expr, span);
    case EXPR_SUM:
    case EXPR_PRODUCT:
    case EXPR_MIN_OVER:
    case EXPR_MAX_OVER: return evaluate_loop(evaluator, expr, span);
    default: return evaluate_operator(evaluator, expr, span);
    }
}

// Lets a row run on through several short dimensions, by listing every variable's values. The
// lists take the lowest buffers.
static void list_variables(Evaluator *evaluator) {
    const Scope *scope = &evaluator->scope;
    uint64_t period = 1; // elements for which the variable keeps a value
    for (unsigned v = scope->variable_count; v-- > 0;) {
        double *values = span_buffer(evaluator, (Span){.level = v});
        uint64_t value = (uint64_t)evaluator->variables[v].base;
        g_assert(period > 0);
        uint64_t kept = evaluator->first_element % period;
        for (unsigned e = 0; e < evaluator->length; e++) {
            values[e] = (double)value;
            if (++kept == period) {
                kept = 0;
                value = value + 1 < scope->variable_size[v] ? value + 1 : 0;
            }
        }
        evaluator->variables[v] = (Row){.values = values};
        period *= scope->variable_size[v];
    }
}

unsigned evaluator_next_row(Evaluator *evaluator) {
    const Scope *scope = &evaluator->scope;
    evaluator->first_element += evaluator->length;
    double first = (double)evaluator->first_element;
    double remaining = evaluator->variable_size[ELEMENT_NUMBER] - first;
    evaluator->length = (unsigned)MIN(remaining, MAX_ROW_LENGTH);
    if (evaluator->length == 0 || scope->variable_count == 0)
        return evaluator->length;
    evaluator->variables[ELEMENT_NUMBER] = (Row){.base = first, .step = 1};
    uint64_t rest = evaluator->first_element;
    for (unsigned v = scope->variable_count; v-- > 0; rest /= scope->variable_size[v])
        evaluator->variables[v] = uniform((double)(rest % scope->variable_size[v]));

    unsigned last = scope->variable_count - 1;
    while (last > 0 && scope->variable_size[last] == 1)
        last--;
    if (last > 0 && scope->variable_size[last] < SHORT_ROW_LENGTH) {
        list_variables(evaluator);
    } else {
        evaluator->variables[last].step = 1;
        remaining = evaluator->variable_size[last] - evaluator->variables[last].base;
        evaluator->length = (unsigned)MIN(remaining, MAX_ROW_LENGTH);
    }
    return evaluator->length;
}

bool evaluator_compute(Evaluator *evaluator, const Expr *expr, double values[MAX_ROW_LENGTH]) {
    double steps = evaluator->variable_size[ELEMENT_NUMBER];
    if (evaluator->first_element == 0 &&
        !evaluator_spend(evaluator, expr, steps * (double)expr_node_count(expr), 1))
        return false;
    Span span = {.length = evaluator->length, .level = evaluator->scope.variable_count};
    Row row = evaluate(evaluator, expr, span);
    for (unsigned e = 0; e < span.length; e++)
        values[e] = row_at(row, e);
    return !evaluator->failed;
}

bool expr_constant(const Expr *expr, const Program *program, Diagnostics *diagnostics,
                   double *value) {
    Scope scope = {.program = program, .max_steps = MAX_STEPS_A_CONSTANT};
    g_autoptr(Evaluator) evaluator = evaluator_new(&scope, diagnostics);
    *value = row_at(evaluate(evaluator, expr, (Span){.length = 1}), 0);
    return !evaluator->failed;
}
