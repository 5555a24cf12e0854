// How far rounding can move a sum that a kernel adds up in floating point, in any order. Where
// terms cancel, that has nothing to do with the size of the result, so no fixed tolerance serves.
#pragma once

#include "isa/evaluate.h"

typedef struct {
    Expr *magnitude; // the formula, with every term counted as positive
    Expr *roundings; // the most that can touch one term
    GPtrArray *nodes;
} RoundingBound;

// Borrows the formula. Returns NULL if it has no sum().
RoundingBound *rounding_bound_new(const Expr *formula);
void rounding_bound_free(RoundingBound *bound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoundingBound, rounding_bound_free)

// Whether rounding to that float type explains the difference, given the values of the two trees.
bool rounding_explains(Type type, double got, double expected, double magnitude, double roundings);
