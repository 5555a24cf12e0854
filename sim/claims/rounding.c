#include "sim/claims/rounding.h"

#include <float.h>
#include <math.h>

// For the operations around and inside the sum.
enum { OTHER_ROUNDINGS = 8 };

// A node like `model`, whose arguments and name are borrowed.
static Expr *copy_node(RoundingBound *bound, const Expr *model) {
    Expr *node = g_memdup2(model, sizeof *model);
    g_ptr_array_add(bound->nodes, node);
    return node;
}

static Expr *number(RoundingBound *bound, double value) {
    return copy_node(bound, &(Expr){.op = EXPR_NUMBER, .value = value});
}

static Expr *apply(RoundingBound *bound, ExprOp op, const Expr *first, Expr *second) {
    return copy_node(bound, &(Expr){.op = op,
                                    .argument_count = second ? 2 : 1,
                                    .arguments = {(Expr *)first, second},
                                    .place = first->place});
}

static Expr *magnitude(RoundingBound *bound, const Expr *expr) {
    Expr *const *arguments = expr->arguments;
    Expr *node = copy_node(bound, expr);
    unsigned first = 0;
    switch (expr->op) {
    case EXPR_NEGATE:
    case EXPR_ABS:
    case EXPR_F32: return magnitude(bound, arguments[0]);
    case EXPR_DIVIDE:
        return apply(bound, EXPR_DIVIDE, magnitude(bound, arguments[0]),
                     apply(bound, EXPR_ABS, arguments[1], NULL));
    case EXPR_SUBTRACT: node->op = EXPR_ADD; break;
    case EXPR_ADD:
    case EXPR_MULTIPLY: break;
    case EXPR_MIN:
    case EXPR_MAX:
        // A bound such as min(x, 1e30) must not make the allowance huge.
        if (expr_contains(arguments[0], EXPR_SUM) != expr_contains(arguments[1], EXPR_SUM))
            return magnitude(bound, arguments[expr_contains(arguments[1], EXPR_SUM)]);
        node->op = EXPR_MAX;
        break;
    case EXPR_SUM:
    case EXPR_CHOOSE: first = 1; break; // after the count or the condition
    default: return apply(bound, EXPR_ABS, expr, NULL);
    }
    for (unsigned i = first; i < expr->argument_count; i++)
        node->arguments[i] = magnitude(bound, arguments[i]);
    return node;
}

// One for each term of each sum.
static Expr *additions(RoundingBound *bound, const Expr *expr) {
    if (!expr_contains(expr, EXPR_SUM))
        return number(bound, 0);
    if (expr->op == EXPR_SUM && !expr_contains(expr->arguments[1], EXPR_SUM))
        return apply(bound, EXPR_MAX, expr->arguments[0], number(bound, 0));
    if (expr->op == EXPR_CHOOSE || expr_op_info(expr->op)->form == FORM_LOOP) {
        Expr *node = copy_node(bound, expr);
        node->op = expr->op == EXPR_CHOOSE ? EXPR_CHOOSE : EXPR_SUM;
        for (unsigned i = 1; i < expr->argument_count; i++)
            node->arguments[i] = additions(bound, expr->arguments[i]);
        return node;
    }
    Expr *total = number(bound, 0);
    bool is_conditional = expr->op == EXPR_AND || expr->op == EXPR_OR;
    for (unsigned i = 0; !is_conditional && i < expr->argument_count; i++)
        total = apply(bound, EXPR_ADD, total, additions(bound, expr->arguments[i]));
    return total;
}

RoundingBound *rounding_bound_new(const Expr *formula) {
    if (!expr_contains(formula, EXPR_SUM))
        return NULL;
    RoundingBound *bound = g_new(RoundingBound, 1);
    bound->nodes = g_ptr_array_new_with_free_func(g_free);
    bound->magnitude = magnitude(bound, formula);
    bound->roundings =
        apply(bound, EXPR_ADD, additions(bound, formula), number(bound, OTHER_ROUNDINGS));
    return bound;
}

void rounding_bound_free(RoundingBound *bound) {
    g_ptr_array_unref(bound->nodes);
    g_free(bound);
}

bool rounding_explains(Type type, double got, double expected, double magnitude, double roundings) {
    bool single = type == TYPE_F32;
    double unit = (single ? FLT_EPSILON : DBL_EPSILON) / 2; // the relative error of one rounding
    // Whole numbers add up exactly while they fit the significand, so a lost term always shows.
    if (got == trunc(got) && expected == trunc(expected) && magnitude == trunc(magnitude) &&
        magnitude * unit <= 1)
        return false;
    // The expected value is a sum of doubles itself, and as far off as a kernel's of f64.
    double each = single ? unit * magnitude + FLT_TRUE_MIN : 2 * unit * magnitude + DBL_TRUE_MIN;
    return isfinite(each) && fabs(got - expected) <= roundings * each;
}
