// The one expression language of sizes, operands, data, .expect and .require. Every value is a
// double; true is 1 and false is 0. Parameters are already numbers by the time a tree is built.
#pragma once

#include "isa/diagnostic.h"
#include "isa/type.h"

#include <stdint.h>

enum { MAX_EXPR_ARGUMENTS = 4, MAX_EXPR_VARIABLES = 16, MAX_EXPR_DEPTH = 200 };

typedef enum {
    EXPR_NUMBER,   // `value`
    EXPR_VARIABLE, // number `index`, called `name`
    EXPR_COUNTER,  // the run's counter called `name`
    EXPR_ELEMENT,  // of array `index`; the arguments are an index a dimension, or one row-major
    EXPR_INITIAL,  // likewise, as it was before the first launch: initial(Y[i])
    EXPR_RANDOM,   // in [0, 1), or in [lo, hi) with two arguments; `index` tells a formula's apart

    // Operators, with C's precedence. `%` takes the sign of its left side, as in C.
    EXPR_NEGATE,
    EXPR_NOT,
    EXPR_COMPLEMENT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_BIT_AND,
    EXPR_BIT_XOR,
    EXPR_BIT_OR,
    EXPR_AND, // these three evaluate only the side that they need
    EXPR_OR,
    EXPR_CHOOSE, // a ? b : c

    EXPR_DIV, // div(a, b): towards zero
    EXPR_CEIL,
    EXPR_FLOOR,
    EXPR_ROUND,
    EXPR_ABS,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_SQRT,
    EXPR_EXP,
    EXPR_LOG,
    EXPR_LOG2,
    EXPR_POW,
    EXPR_SIN,
    EXPR_COS,
    EXPR_TANH,
    EXPR_F32, // f32(a): rounded to single precision

    // sum(k, COUNT, body) binds variable `index`, called `name`, to 0 .. COUNT - 1. The arguments
    // are COUNT and the body. min and max with three arguments are read in the same way.
    EXPR_SUM,
    EXPR_PRODUCT,
    EXPR_MIN_OVER,
    EXPR_MAX_OVER,
    EXPR_OP_COUNT
} ExprOp;

typedef enum { FORM_LEAF, FORM_PREFIX, FORM_INFIX, FORM_CHOICE, FORM_CALL, FORM_LOOP } ExprForm;

typedef struct {
    const char *spelling; // "+", "ceil", "sum"; NULL for a leaf
    ExprForm form;
    unsigned arguments;  // in the tree
    unsigned precedence; // of an infix operator: from 1 for ||, higher binds tighter
} ExprOpInfo;

const ExprOpInfo *expr_op_info(ExprOp op);

typedef struct Expr {
    ExprOp op;
    double value;
    unsigned index;
    char *name;
    unsigned argument_count;
    struct Expr *arguments[MAX_EXPR_ARGUMENTS];
    Place place;
} Expr;

// Frees the name and arguments too. NULL is allowed.
void expr_free(Expr *expr);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expr, expr_free)

// A bit for each variable that the tree reads and does not bind itself. A random number is drawn
// afresh for every value of every variable, so it sets them all.
uint32_t expr_free_variables(const Expr *expr);

// What the tree calls that free variable; NULL if it does not read it.
const char *expr_variable_name(const Expr *expr, unsigned variable);

bool expr_contains(const Expr *expr, ExprOp op);
size_t expr_node_count(const Expr *expr);

struct Program;

// Appends source text that parses to the same tree.
void expr_format(const Expr *expr, const struct Program *program, GString *out);

// Appends the shortest decimal that reads back as the same value of that type; or inf, -inf, nan.
void number_format(double value, Type type, GString *out);

// Likewise for a double, but always as an expression: an infinity is (1 / 0).
void number_format_source(double value, GString *out);
