// Where an expression's data comes from: the elements of arrays, and random numbers.
#include "isa/eval/row.h"

#include <inttypes.h>

typedef struct {
    const Array *array;
    const char *elements; // NULL for zeros
    unsigned rank;
    const uint64_t *size;
    Row indices[MAX_DIMENSIONS];
} Lookup;

static bool is_index(double value, uint64_t size) {
    return value >= 0 && value < (double)size && is_exact_integer(value);
}

// Whether the elements are evenly spaced and all exist, which their two ends decide.
static bool find_line(const Lookup *lookup, unsigned length, int64_t *first, int64_t *stride) {
    for (unsigned d = 0; d < lookup->rank; d++) {
        Row index = lookup->indices[d];
        uint64_t size = lookup->size[d];
        if (index.values || !is_index(index.base, size) ||
            !is_index(row_at(index, length - 1), size))
            return false;
        *first = *first * (int64_t)size + (int64_t)index.base;
        *stride = *stride * (int64_t)size + (length > 1 ? (int64_t)index.step : 0);
    }
    return true;
}

static void refuse_index(Evaluator *evaluator, const Expr *expr, const Lookup *lookup,
                         unsigned dimension, unsigned element) {
    static const char *const ordinals[MAX_DIMENSIONS] = {"first ", "second ", "third ", "fourth "};
    double index = row_at(lookup->indices[dimension], element);
    g_autofree char *what = g_strdup_printf(
        "the %sindex of %s", lookup->rank > 1 ? ordinals[dimension] : "", lookup->array->name);
    g_autofree char *rule =
        is_exact_integer(index)
            ? g_strdup_printf("it must be from 0 to %" PRIu64, lookup->size[dimension] - 1)
            : g_strdup("it must be a whole number; div(a, b) divides with no fraction");
    evaluator_refuse(evaluator, expr, element, what, index, rule);
}

static Row gather(Evaluator *evaluator, const Expr *expr, const Lookup *lookup, Span span) {
    Type type = lookup->array->type;
    size_t bytes = type_bytes(type);
    double *values = span_buffer(evaluator, span);
    for (unsigned e = 0; e < span.length; e++) {
        values[e] = 0;
        if (!is_wanted(span, e))
            continue;
        uint64_t place = 0;
        for (unsigned d = 0; d < lookup->rank; d++) {
            double index = row_at(lookup->indices[d], e);
            if (!is_index(index, lookup->size[d])) {
                refuse_index(evaluator, expr, lookup, d, e);
                return uniform(0);
            }
            place = place * lookup->size[d] + (uint64_t)index;
        }
        if (lookup->elements)
            type_to_doubles(type, lookup->elements + place * bytes, 1, 1, &values[e]);
    }
    return (Row){.values = values};
}

Row evaluate_element(Evaluator *evaluator, const Expr *expr, Span span) {
    const Scope *scope = &evaluator->scope;
    const Array *array = &scope->program->arrays[expr->index];
    Lookup lookup; // not cleared, which would cost as much as the rest of a short row
    lookup.array = array;
    lookup.elements = (expr->op == EXPR_INITIAL ? scope->initial : scope->current)[expr->index];
    lookup.rank = expr->argument_count;
    lookup.size = lookup.rank == 1 ? &array->elements : array->size;
    for (unsigned d = 0; d < lookup.rank; d++)
        lookup.indices[d] = evaluate(evaluator, expr->arguments[d], span_above(span, 1 + d));

    int64_t first = 0, stride = 0;
    if (!find_line(&lookup, span.length, &first, &stride))
        return gather(evaluator, expr, &lookup, span);
    if (!lookup.elements)
        return uniform(0);
    double *values = span_buffer(evaluator, span);
    type_to_doubles(array->type, lookup.elements + first * type_bytes(array->type), stride,
                    stride == 0 ? 1 : span.length, values);
    return stride == 0 ? uniform(values[0]) : (Row){.values = values};
}

// Number `count` of the SplitMix64 sequence that starts at `key`.
static uint64_t mix(uint64_t key, uint64_t count) {
    uint64_t bits = key + (count + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

uint64_t random_key(uint64_t seed, const char *array_name) {
    uint64_t key = mix(seed, 0);
    for (const char *letter = array_name; *letter; letter++)
        key = mix(key, (unsigned char)*letter);
    return key;
}

// Every term of an enclosing loop draws a number of its own.
static double draw(const Evaluator *evaluator, uint64_t key, unsigned element) {
    const Row *variables = evaluator->variables;
    uint64_t bits = mix(key, (uint64_t)(int64_t)row_at(variables[ELEMENT_NUMBER], element));
    for (unsigned v = evaluator->scope.variable_count; evaluator->in_scope >> v != 0; v++)
        if (evaluator->in_scope >> v & 1)
            bits = mix(bits, (uint64_t)row_at(variables[v], element));
    // Scaled to below the greatest f32 under 1, so that no rounding gives 1.
    return (double)(bits >> 11) * (0x1p-53 * (1 - 0x1p-24));
}

Row evaluate_random(Evaluator *evaluator, const Expr *expr, Span span) {
    Row bounds[2] = {uniform(0), uniform(1)};
    for (unsigned i = 0; i < MIN(expr->argument_count, 2); i++)
        bounds[i] = evaluate(evaluator, expr->arguments[i], span_above(span, 1 + i));
    uint64_t key = mix(evaluator->scope.random_key, expr->index);
    double *values = span_buffer(evaluator, span);
    for (unsigned e = 0; e < span.length; e++) {
        double low = row_at(bounds[0], e), high = row_at(bounds[1], e);
        double value = low + (high - low) * draw(evaluator, key, e);
        double stored = evaluator->scope.random_is_f32 ? (float)value : value;
        values[e] = low < high && stored >= high ? low : value;
    }
    return (Row){.values = values};
}
