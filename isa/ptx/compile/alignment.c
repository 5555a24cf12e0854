// A cell starts with no alignment at all, a modulus of 0, and loses bits to each step that writes
// it, until none takes more.
#include "isa/ptx/compile/alignment.h"

enum { MOST_ROUNDS = 12 }; // keeps the work linear; compilers' loops settle in three or four

static const Alignment unknown = {1, 0};

// The modulus is the largest power of two that divides each of those or-ed into `multiples`.
static Alignment aligned(unsigned multiples, unsigned residue) {
    multiples |= MAX_ACCESS_BYTES;
    unsigned modulus = multiples & -multiples;
    return (Alignment){(uint8_t)modulus, (uint8_t)(residue % modulus)};
}

Alignment alignment_of(const Alignment *cells, Operand operand) {
    if (operand.negated || operand.absolute)
        return unknown;
    if (operand.kind == OPERAND_IMMEDIATE)
        return aligned(0, (unsigned)operand.bits);
    return operand.kind == OPERAND_REGISTER ? cells[operand.index] : unknown;
}

static Alignment sum(Alignment a, Alignment b) {
    return aligned(a.modulus | b.modulus, (unsigned)a.residue + b.residue);
}

static Alignment product(Alignment a, Alignment b) {
    return aligned(
        (unsigned)(a.modulus * b.modulus | a.modulus * b.residue | b.modulus * a.residue),
        (unsigned)a.residue * b.residue);
}

static Alignment either(Alignment a, Alignment b) {
    return a.modulus ? aligned(a.modulus | b.modulus | (a.residue ^ b.residue), a.residue) : b;
}

static Alignment masked(Alignment a, Alignment b) {
    unsigned zeros =
        MAX(aligned(a.modulus | a.residue, 0).modulus, aligned(b.modulus | b.residue, 0).modulus);
    return aligned(MAX(zeros, MIN(a.modulus, b.modulus)), a.residue & b.residue);
}

static Alignment of_result(const Alignment *cells, const Instruction *code) {
    Alignment a = alignment_of(cells, code->src[0]), b = alignment_of(cells, code->src[1]),
              c = alignment_of(cells, code->src[2]);
    if (type_is_float(code->type) || code->saturate)
        return unknown;
    if (!a.modulus || !b.modulus || !c.modulus)
        return (Alignment){0};
    bool by_constant = code->src[1].kind == OPERAND_IMMEDIATE && code->src[1].bits < 32;
    switch (code->opcode) {
    case OP_MOV: return a;
    case OP_ADD: return sum(a, b);
    case OP_SUB: return sum(a, aligned(b.modulus, -(unsigned)b.residue));
    case OP_MUL: return product(a, b);
    case OP_MAD: return sum(product(a, b), c);
    case OP_SHL: return by_constant ? product(a, aligned(0, 1U << code->src[1].bits)) : unknown;
    case OP_AND: return masked(a, b);
    case OP_OR: return aligned(a.modulus | b.modulus, a.residue | b.residue);
    case OP_SELP: return either(a, b);
    default: return unknown;
    }
}

// Returns whether any cell lost bits.
static bool follow_step(Alignment *cells, Step *step) {
    bool changed = false;
    FOR_EACH_TOUCH (touch, step)
        for (uint32_t word = 0; touch->writes && word < touch->cells.count; word++) {
            Alignment *cell = &cells[touch->cells.first + word], before = *cell;
            bool is_lowest = touch->operand == &step->code.dst[0] && word == 0;
            Alignment result = is_lowest ? of_result(cells, &step->code) : unknown;
            *cell = result.modulus ? either(before, result) : before;
            changed |= cell->modulus != before.modulus;
        }
    return changed;
}

// Returns whether there were any.
static bool give_up_on_unwritten(const Routine *routine, Alignment *cells) {
    bool any = false;
    for (uint32_t cell = 0; cell < routine->cells->len; cell++) {
        any |= !cells[cell].modulus;
        cells[cell] = cells[cell].modulus ? cells[cell] : unknown;
    }
    return any;
}

Alignment *alignment_find(const Routine *routine) {
    Alignment *cells = g_new0(Alignment, routine->cells->len);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        bool changed = false;
        for (unsigned i = 0; i < routine->steps->len; i++)
            changed |= follow_step(cells, routine_step(routine, i));
        if (!changed && !give_up_on_unwritten(routine, cells))
            return cells;
    }
    for (uint32_t cell = 0; cell < routine->cells->len; cell++)
        cells[cell] = unknown;
    return cells;
}
