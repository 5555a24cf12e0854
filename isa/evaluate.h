// Evaluates expressions for every value of their variables, a row of consecutive values at a time,
// so that the cost of walking the tree is shared by hundreds of elements.
#pragma once

#include "isa/program.h"

enum { MAX_ROW_LENGTH = 512 };

// A step is one node of a tree for one value of the variables. A term of a matrix product is 7.
#define MAX_FORMULA_STEPS 5e12

// What an expression can see. The pointers are borrowed.
typedef struct {
    const Program *program;
    unsigned variable_count;
    const uint64_t *variable_size;
    // Each array's elements for A[i] and for initial(A[i]); NULL for an array of zeros.
    const void *const *current, *const *initial;
    double (*counter)(const void *counters, const char *name);
    const void *counters;
    uint64_t random_key;
    bool random_is_f32; // so it must stay below its upper bound once it is rounded
    double max_steps;
} Scope;

typedef struct Evaluator Evaluator;

Evaluator *evaluator_new(const Scope *scope, Diagnostics *diagnostics);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

// Moves to the next row, with the last variable changing fastest. Returns its length, or 0 after
// the last. With no variables there is one row, of one element.
unsigned evaluator_next_row(Evaluator *evaluator);

// The expression's value for each element of the row. Returns false after a diagnostic.
bool evaluator_compute(Evaluator *evaluator, const Expr *expr, double values[MAX_ROW_LENGTH]);

// Appends " (where i = 3, j = 17)" for the variables of one or two trees, if they have any, at
// that element of the row. `second` may be NULL.
void evaluator_format_variables(const Evaluator *evaluator, const Expr *first, const Expr *second,
                                unsigned element, GString *out);

// The value of a tree with no arrays, counters, random numbers or free variables. If it has none
// (a loop count that is fractional or too large, a bit operation on a fraction), adds a diagnostic
// that quotes the program's line and returns false.
bool expr_constant(const Expr *expr, const Program *program, Diagnostics *diagnostics,
                   double *value);

// The key of an array's random numbers.
uint64_t random_key(uint64_t seed, const char *array_name);
