// Makes one vector load of the loads from shared memory that between them read 8 or 16 aligned
// bytes. They must be of one line and one array, so that a report about them names the same.
#include "isa/ptx/compile/alignment.h"
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/compile/reach.h"

enum { FARTHEST_STEPS = 96, MOST_ELEMENTS = 4 };

typedef struct {
    unsigned elements;
    int32_t offset;
    Step *loads[MOST_ELEMENTS];
} Vector;

static bool is_scalar_shared_load(const Step *step) {
    const Instruction *code = &step->code;
    return code->opcode == OP_LD && code->space == SPACE_SHARED && code->by_offset &&
           code->vector == 1 && type_bytes(code->type) >= 4 && !code->is_volatile &&
           !step_is_guarded(step);
}

// They differ only in their offsets and results.
static bool are_alike(const Instruction *a, const Instruction *b) {
    return a->symbol == b->symbol && a->type == b->type && a->line == b->line &&
           a->src[0].kind == b->src[0].kind && a->src[0].index == b->src[0].index &&
           a->src[0].bits == b->src[0].bits;
}

// Whether a later load may move up past the step.
static bool lets_pass(Step *step, Operand base) {
    return (step_is_arithmetic(step) || (step->code.opcode == OP_LD && !step->code.is_volatile)) &&
           !(base.kind == OPERAND_REGISTER && step_writes(step, base.index));
}

// Returns whether every element is loaded, from `first` on.
static bool find_loads(Vector *vector, Step *first) {
    int64_t size = type_bytes(first->code.type);
    unsigned found = 0;
    for (Step *step = first; step - first < FARTHEST_STEPS && found < vector->elements; step++) {
        int64_t distance = (int64_t)step->code.offset - vector->offset, element = distance / size;
        if (is_scalar_shared_load(step) && are_alike(&first->code, &step->code) && distance >= 0 &&
            distance % size == 0 && element < vector->elements && !vector->loads[element]) {
            vector->loads[element] = step;
            found++;
        }
        if (!lets_pass(step, first->code.src[0])) // as a routine's last step does not
            break;
    }
    return found == vector->elements;
}

// Then a vector is inside the array or outside it, as each of its elements is.
static bool is_made_of(const Symbol *array, unsigned bytes) {
    return array->elements && array->index % bytes == 0 &&
           array->elements * type_bytes(array->type) % bytes == 0;
}

// The widest that the load is the first part of, or one of no elements.
static Vector find_vector(Step *load, const Alignment *alignments, const Symbols *symbols) {
    const Instruction *code = &load->code;
    Alignment base = alignment_of(alignments, code->src[0]);
    unsigned size = type_bytes(code->type);
    for (unsigned bytes = base.modulus; bytes > size; bytes /= 2) {
        unsigned within = (base.residue + (unsigned)code->offset) % bytes;
        int64_t offset = (int64_t)code->offset - within;
        Vector vector = {.elements = bytes / size, .offset = (int32_t)offset};
        if (within % size == 0 && offset >= INT32_MIN &&
            is_made_of(symbols_at(symbols, code->symbol), bytes) && find_loads(&vector, load))
            return vector;
    }
    return (Vector){0};
}

// Returns the vector load, and leaves moves in the places of its parts.
static Step merge(Routine *routine, const Vector *vector) {
    Step whole = *vector->loads[0];
    unsigned words = type_registers(whole.code.type);
    whole.code.vector = vector->elements;
    whole.code.dst[0] = routine_value(routine, vector->elements * words);
    for (unsigned i = 0; i < vector->elements; i++) {
        Step *part = vector->loads[i];
        *part = step_move(whole.code.type, part->code.dst[0],
                          operand_word(whole.code.dst[0], i * words));
        part->code.line = whole.code.line;
    }
    return whole;
}

void routine_merge_loads(Routine *routine, const Symbols *symbols) {
    g_autofree Alignment *alignments = alignment_find(routine);
    g_autoptr(GArray) old = routine->steps;
    GArray *steps = g_array_sized_new(false, false, sizeof(Step), old->len);
    for (unsigned i = 0; i < old->len; i++) {
        Step *step = routine_step(routine, i);
        Vector vector =
            is_scalar_shared_load(step) ? find_vector(step, alignments, symbols) : (Vector){0};
        if (vector.elements) {
            Step whole = merge(routine, &vector);
            g_array_append_val(steps, whole);
        }
        g_array_append_vals(steps, step, 1);
    }
    routine->steps = steps;
    if (steps->len > old->len)
        routine_forward_copies(routine);
}
