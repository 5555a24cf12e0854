#include "sim/job.h"

#include "isa/evaluate.h"
#include "sim/host/host_memory.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Program *program;
    const Array *array;
    char *elements;
    Diagnostics *diagnostics;
} Filling;

// The index of the first number that became an infinity, else `count`.
static size_t first_overflow(const double *numbers, const float *stored, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isinf(stored[i]) && !isinf(numbers[i]))
            return i;
    return count;
}

static bool store(const Filling *filling, uint64_t first, const double *numbers, size_t count) {
    const Array *array = filling->array;
    void *stored = filling->elements + first * type_bytes(array->type);
    size_t fitted = type_from_doubles(array->type, numbers, count, stored);
    if (array->type == TYPE_F32)
        fitted = first_overflow(numbers, stored, count);
    if (fitted == count)
        return true;
    g_autofree char *misfit = array_misfit_text(array, first + fitted, numbers[fitted]);
    program_diagnose(filling->program, filling->diagnostics, DIAG_DATA,
                     array->formula ? array->formula->place : (Place){array->line, 0}, "%s",
                     misfit);
    return false;
}

static bool fill_from_formula(const Filling *filling, const Job *job, uint64_t seed) {
    const Array *array = filling->array;
    Scope scope = {.program = job->program,
                   .variable_count = array->rank,
                   .variable_size = array->size,
                   .current = (const void *const *)job->initial,
                   .initial = (const void *const *)job->initial,
                   .random_key = random_key(seed, array->name),
                   .random_is_f32 = array->type == TYPE_F32,
                   .max_steps = MAX_FORMULA_STEPS};
    g_autoptr(Evaluator) evaluator = evaluator_new(&scope, filling->diagnostics);
    bool floored = !type_is_float(array->type) && expr_contains(array->formula, EXPR_RANDOM);
    double row[MAX_ROW_LENGTH];
    for (uint64_t first = 0; first < array->elements;) {
        unsigned length = evaluator_next_row(evaluator);
        if (!evaluator_compute(evaluator, array->formula, row))
            return false;
        for (unsigned e = 0; floored && e < length; e++)
            row[e] = floor(row[e]);
        if (!store(filling, first, row, length))
            return false;
        first += length;
    }
    return true;
}

static bool allocate(Job *job, unsigned index, Diagnostics *diagnostics) {
    const Array *array = &job->program->arrays[index];
    job->initial[index] = host_allocate(array_bytes(array));
    if (!job->initial[index])
        program_diagnose(job->program, diagnostics, DIAG_LIMIT, (Place){array->line, 0},
                         "this computer has no memory left for the %" PRIu64 " bytes of %s",
                         array_bytes(array), array->name);
    return job->initial[index] != NULL;
}

static bool fill(Job *job, unsigned index, uint64_t seed, Diagnostics *diagnostics) {
    const Array *array = &job->program->arrays[index];
    Filling filling = {job->program, array, job->initial[index], diagnostics};
    return array->formula ? fill_from_formula(&filling, job, seed)
                          : store(&filling, 0, array->values, array->elements);
}

Job *job_new(const Program *program, uint64_t seed, Diagnostics *diagnostics) {
    return job_new_given(program, seed, NULL, diagnostics);
}

Job *job_new_given(const Program *program, uint64_t seed, void **given, Diagnostics *diagnostics) {
    g_autoptr(Job) job = g_new(Job, 1);
    *job = (Job){.program = program,
                 .initial = g_new0(void *, program->array_count),
                 .array_count = program->array_count};
    // All are allocated before any is filled, so that a refusal is quick.
    g_autofree bool *to_fill = g_new0(bool, program->array_count + 1);
    for (unsigned i = 0; i < program->array_count; i++) {
        job->initial[i] = given ? g_steal_pointer(&given[i]) : NULL;
        to_fill[i] = !job->initial[i] && (program->arrays[i].formula || program->arrays[i].values);
        if (to_fill[i] && !allocate(job, i, diagnostics))
            return NULL;
    }
    for (unsigned i = 0; i < program->array_count; i++)
        if (to_fill[i] && !fill(job, i, seed, diagnostics))
            return NULL;
    return g_steal_pointer(&job);
}

void job_free(Job *job) {
    if (!job)
        return;
    for (unsigned i = 0; i < job->array_count; i++)
        g_free(job->initial[i]);
    g_free((void *)job->initial);
    g_free(job);
}
