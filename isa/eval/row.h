// The inside of the evaluator, which its files share.
#pragma once

#include "isa/evaluate.h"
#include "isa/operator.h"

// A subtree's values along a row. With no list of them they are base + step * element: uniform if
// the step is 0, and otherwise exact integers, as indices mostly are.
typedef struct {
    const double *values;
    double base, step;
} Row;

// The elements to compute, and where. A subtree at some level leaves its values in that level's
// buffer, and may overwrite all higher ones.
typedef struct {
    const double *wanted; // non-zero for each element that a condition chose; NULL for all
    unsigned length;      // at least one of these is wanted
    unsigned level;
} Span;

// After the named variables comes the row-major number of the element, which `random` reads.
enum { ELEMENT_NUMBER = MAX_EXPR_VARIABLES, VARIABLE_COUNT };

// Below this, walking the tree costs more than the arithmetic.
enum { SHORT_ROW_LENGTH = 16 };

struct Evaluator {
    Scope scope;
    Diagnostics *diagnostics;
    bool failed;
    uint64_t first_element; // of the row
    unsigned length;
    Row variables[VARIABLE_COUNT];
    double variable_size[VARIABLE_COUNT];
    uint32_t in_scope; // a bit for each variable
    double steps;
    GPtrArray *buffers;
    GHashTable *loop_memos; // by Expr
};

static inline Row uniform(double value) {
    return (Row){.base = value};
}

static inline bool is_uniform(Row row) {
    return !row.values && row.step == 0;
}

static inline double row_at(Row row, unsigned element) {
    if (row.values)
        return row.values[element];
    return row.step == 0 ? row.base : row.base + row.step * element;
}

static inline bool is_wanted(Span span, unsigned element) {
    return !span.wanted || span.wanted[element] != 0;
}

static inline Span span_above(Span span, unsigned levels) {
    span.level += levels;
    return span;
}

double *span_buffer(Evaluator *evaluator, Span span);

// The row as a list, which is written to the span's buffer unless there already is one.
const double *row_values(Evaluator *evaluator, Row row, Span span);

// After a failure these return rows that mean nothing, and report no more.
Row evaluate(Evaluator *evaluator, const Expr *expr, Span span);
Row evaluate_element(Evaluator *evaluator, const Expr *expr, Span span);
Row evaluate_random(Evaluator *evaluator, const Expr *expr, Span span);
Row evaluate_loop(Evaluator *evaluator, const Expr *loop, Span span);

// Reports "<what> is <value>, but <rule>", with the variables' values at that element.
void evaluator_refuse(Evaluator *evaluator, const Expr *expr, unsigned element, const char *what,
                      double value, const char *rule);

// Counts steps that are about to be taken. Fails if they pass the limit, or would once they have
// been taken `repeats` times.
bool evaluator_spend(Evaluator *evaluator, const Expr *expr, double steps, double repeats);
