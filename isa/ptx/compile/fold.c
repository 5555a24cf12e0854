// Does at no cost what ptxas does: reads a copied value from where it came, works out what is
// constant, and makes one instruction of two where the card has one for both.
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/compile/reach.h"

static bool is_plain(Operand operand) {
    return !operand.negated && !operand.absolute;
}

static bool is_literal(Operand operand, uint64_t bits) {
    return operand.kind == OPERAND_IMMEDIATE && operand.bits == bits;
}

// Keeps where a step is, and changes what it computes.
static void become(Step *step, Opcode opcode, Type type, Operand a, Operand b, Operand c) {
    Step changed = step_of(opcode, type, step->code.dst[0], a, b, c);
    changed.code.guard = step->code.guard;
    changed.code.line = step->code.line;
    changed.group = step->group;
    *step = changed;
}

// Where a cell was copied from, or no operand.
static Operand origin_of(const Walk *walk, uint32_t cell) {
    const Step *writer = walk_writer(walk, cell);
    if (!writer)
        return NO_OPERAND;
    const Instruction *code = &writer->code;
    bool inverts = code->opcode == OP_NOT && code->type == TYPE_PRED;
    if (code->opcode != OP_MOV && !inverts)
        return NO_OPERAND;
    Operand origin = operand_word(code->src[0], cell - code->dst[0].index);
    origin.negated ^= inverts;
    return walk_still_holds(walk, writer, origin, 1) ? origin : NO_OPERAND;
}

static Operand origin_of_pair(const Walk *walk, uint32_t cell) {
    Operand low = origin_of(walk, cell), high = origin_of(walk, cell + 1);
    if (low.kind != high.kind)
        return NO_OPERAND;
    if (low.kind == OPERAND_IMMEDIATE)
        return immediate(low.bits | high.bits << 32);
    if (low.kind == OPERAND_REGISTER) {
        uint32_t first = routine_cell(walk->routine, low.index)->first;
        if (routine_cell(walk->routine, high.index)->first != first || (low.index - first) % 2)
            return NO_OPERAND;
    }
    return low.kind != OPERAND_SPECIAL && operand_word(low, 1).index == high.index ? low
                                                                                   : NO_OPERAND;
}

static void propagate_copies(const Walk *walk, Step *step) {
    FOR_EACH_TOUCH (touch, step) {
        Operand *operand = touch->operand;
        if (!operand || touch->writes || touch->cells.count != type_registers(touch->type) ||
            (step->code.vector > 1 && operand == &step->code.src[1]))
            continue;
        Operand origin = touch->cells.count == 1 ? origin_of(walk, operand->index)
                                                 : origin_of_pair(walk, operand->index);
        if (!origin.kind || (operand == &step->code.guard && origin.kind != OPERAND_PREDICATE))
            continue;
        origin.negated ^= operand->negated;
        origin.absolute = operand->absolute;
        *operand = origin;
    }
}

// False for an instruction that is left to run.
static bool evaluate(const Instruction *code, uint64_t *value) {
    uint64_t a = code->src[0].bits, b = code->src[1].bits;
    switch (code->opcode) {
    case OP_ADD: *value = a + b; return true;
    case OP_SUB: *value = a - b; return true;
    case OP_MUL: *value = a * b; return true;
    case OP_AND: *value = a & b; return true;
    case OP_OR: *value = a | b; return true;
    case OP_XOR: *value = a ^ b; return true;
    case OP_NOT: *value = ~a; return true;
    case OP_SHL: *value = b < 64 ? a << b : 0; return true;
    default: return false;
    }
}

static bool changes_nothing(const Instruction *code) {
    if (code->opcode == OP_AND)
        return type_bytes(code->type) == 4 && is_literal(code->src[1], UINT32_MAX);
    return (code->opcode == OP_ADD || code->opcode == OP_XOR) && is_literal(code->src[1], 0);
}

static void fold_constants(Step *step) {
    Instruction *code = &step->code;
    if (type_is_float(code->type) || code->type == TYPE_PRED)
        return;
    bool known = true;
    for (const Operand *src = code->src; src < code->src + MAX_SOURCES; src++)
        known &= src->kind == OPERAND_NONE || (src->kind == OPERAND_IMMEDIATE && is_plain(*src));
    uint64_t value;
    if (known && evaluate(code, &value))
        become(step, OP_MOV, code->type,
               immediate(type_bytes(code->type) == 8 ? value : (uint32_t)value), NO_OPERAND,
               NO_OPERAND);
    else if (changes_nothing(code))
        become(step, OP_MOV, code->type, code->src[0], NO_OPERAND, NO_OPERAND);
}

// A parameter at a known place is a constant operand.
static void fold_parameter_load(const Walk *walk, Step *step) {
    Instruction *code = &step->code;
    if (code->opcode != OP_LD || code->symbol != PARAMETERS_SYMBOL ||
        code->src[0].kind != OPERAND_IMMEDIATE)
        return;
    Type type = code->type;
    Operand slot = {.kind = OPERAND_CONSTANT,
                    .index = (uint32_t)code->src[0].bits + (uint32_t)code->offset};
    if ((uint64_t)slot.index + type_bytes(type) > walk->routine->function->entry.parameter_bytes)
        return;
    bool narrow = type_bytes(type) < 4;
    become(step, narrow ? OP_CVT : OP_MOV, narrow ? TYPE_S32 : type, slot, NO_OPERAND, NO_OPERAND);
    code->from_type = narrow ? type : TYPE_NONE;
    code->timing = TIMING_INTEGER;
}

static void simplify(const Walk *walk, Step *step) {
    propagate_copies(walk, step);
    fold_constants(step);
    fold_parameter_load(walk, step);
}

// The arithmetic that gave an operand of this type, if it would give the same here.
static const Step *producer(const Walk *walk, Operand operand, Type type) {
    Step *writer =
        operand.kind == OPERAND_REGISTER ? (Step *)walk_writer(walk, operand.index) : NULL;
    if (!writer || !step_is_arithmetic(writer) || writer->code.saturate)
        return NULL;
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(&writer->code, slots);
    bool same = writer->code.dst[0].index == operand.index &&
                slots[0].registers == type_registers(type) &&
                walk_writer(walk, operand.index + slots[0].registers - 1) == writer;
    for (const OperandSlot *slot = slots + 1; same && slot < slots + count; slot++)
        same = walk_still_holds(walk, writer, writer->code.src[slot->index], slot->registers);
    return same ? writer : NULL;
}

static bool serves_only_this(const Walk *walk, const Step *writer) {
    return walk_in_block(walk, writer) && walk->cells[writer->code.dst[0].index].reads == 1;
}

static void absorb_signs(const Walk *walk, Instruction *code) {
    for (Operand *src = code->src; src < code->src + MAX_SOURCES; src++) {
        const Step *writer = is_plain(*src) ? producer(walk, *src, code->type) : NULL;
        const Instruction *sign = writer ? &writer->code : NULL;
        if (!sign || (sign->opcode != OP_NEG && sign->opcode != OP_ABS) ||
            sign->type != code->type || sign->flush_to_zero != code->flush_to_zero)
            continue;
        *src = sign->src[0];
        src->negated = sign->opcode == OP_NEG;
        src->absolute = sign->opcode == OP_ABS;
    }
}

// A product that is only ever added goes into each of its sums.
static bool contract_floats(const Walk *walk, Step *step, unsigned side) {
    Instruction *code = &step->code;
    Operand term = code->src[side], other = code->src[1 - side];
    const Step *product = producer(walk, term, code->type);
    if (!step->contracts || !product || !product->contracts || product->code.opcode != OP_MUL ||
        product->code.flush_to_zero != code->flush_to_zero || term.absolute ||
        !walk_in_block(walk, product) || !walk_is_only_added(walk, product))
        return false;
    bool subtracts = code->opcode == OP_SUB;
    code->opcode = OP_FMA;
    code->src[0] = product->code.src[0];
    code->src[1] = product->code.src[1];
    code->src[2] = other;
    code->src[0].negated ^= term.negated ^ (subtracts && side == 1);
    code->src[2].negated ^= subtracts && side == 0;
    return true;
}

// read/half.c writes a * b as fma(a, b, -0), a + b as fma(a, 1, b), and a - b as the sum of a and b
// with its signs flipped. Flipping the signs of a product's first factor does the same.
static void contract_halves(const Walk *walk, Step *step) {
    Instruction *code = &step->code;
    Step *before = step - 1;
    bool subtracts = before->group == step->group && before->code.opcode == OP_XOR;
    Operand *terms[] = {&code->src[0], subtracts ? &before->code.src[0] : &code->src[2]};
    for (unsigned side = 0; side < 2 && !is_literal(code->src[2], HALF_PAIR_SIGNS); side++) {
        const Step *product = producer(walk, *terms[side], TYPE_B32);
        if (!product || !product->contracts || product->code.opcode != code->opcode ||
            !is_literal(product->code.src[2], HALF_PAIR_SIGNS) || !serves_only_this(walk, product))
            continue;
        Operand first = code->src[0];
        *terms[side] = product->code.src[0];
        code->src[1] = product->code.src[1];
        if (side == 1) {
            code->src[0] = code->src[2];
            code->src[2] = first;
        }
        step->contracts = false;
        return;
    }
}

// A wide product is worked out again for each address, and a shift is a multiplication that the
// adder can do.
static bool contract_integers(const Walk *walk, Step *step, unsigned side) {
    Type type = step->code.type;
    Operand other = step->code.src[1 - side];
    const Step *writer = producer(walk, step->code.src[side], type);
    if (!writer || step->code.opcode != OP_ADD || type_is_float(writer->code.type))
        return false;
    const Instruction *product = &writer->code;
    Operand a = product->src[0], b = product->src[1];
    if (product->opcode == OP_MUL_WIDE) {
        become(step, OP_MAD_WIDE, product->type, a, b, other);
    } else if (product->opcode == OP_MUL && serves_only_this(walk, writer)) {
        become(step, OP_MAD, type, a, b, other);
    } else if (product->opcode == OP_SHL && b.kind == OPERAND_IMMEDIATE && b.bits < 31 &&
               walk_in_block(walk, writer)) {
        become(step, OP_MAD, type, a, immediate(UINT64_C(1) << b.bits), other);
        step->code.timing = TIMING_INTEGER;
    } else {
        return false;
    }
    return true;
}

// An index that is widened and then shifted is one wide multiplication.
static void widen_shift(const Walk *walk, Step *step) {
    Operand amount = step->code.src[1];
    const Step *writer = producer(walk, step->code.src[0], step->code.type);
    Type from = writer && writer->code.opcode == OP_CVT ? writer->code.from_type : TYPE_NONE;
    if ((from == TYPE_S32 || from == TYPE_U32) && !type_is_float(writer->code.type) &&
        amount.kind == OPERAND_IMMEDIATE && amount.bits < 31)
        become(step, OP_MUL_WIDE, from, writer->code.src[0], immediate(1U << amount.bits),
               NO_OPERAND);
}

static void absorb_offset(const Walk *walk, Instruction *code) {
    const Step *writer = producer(walk, code->src[0], code->by_offset ? TYPE_U32 : TYPE_U64);
    if (!writer || writer->code.opcode != OP_ADD || type_is_float(writer->code.type) ||
        writer->code.src[1].kind != OPERAND_IMMEDIATE)
        return;
    uint64_t bits = writer->code.src[1].bits;
    int64_t distance = code->by_offset ? (int32_t)bits : (int64_t)bits;
    if (distance == (int32_t)distance &&
        distance + code->offset == (int32_t)(distance + code->offset)) {
        code->src[0] = writer->code.src[0];
        code->offset += (int32_t)distance;
    }
}

// A shuffle across the whole warp needs no bounds beside its selector.
static void drop_bounds(const Walk *walk, Instruction *code) {
    const Step *writer = producer(walk, code->src[1], TYPE_U32);
    if (writer && is_literal(writer->code.src[1], code->opcode == OP_SHFL_UP ? 0 : 31)) {
        code->src[1] = writer->code.src[0];
        code->bounded = false;
    }
}

// A card's comparison can combine its outcome with another predicate.
static void join_comparison(const Walk *walk, Step *step) {
    const Step *before = routine_step(walk->routine, walk->at - 1);
    uint32_t outcome = before->code.dst[0].index;
    if (before->code.opcode == OP_SETP &&
        (step->code.src[0].index == outcome || step->code.src[1].index == outcome))
        step->group = before->group;
}

static void combine(const Walk *walk, Step *step) {
    Instruction *code = &step->code;
    Opcode opcode = code->opcode;
    bool adds = opcode == OP_ADD || opcode == OP_SUB;
    if (type_is_float(code->type) && (adds || opcode == OP_MUL || opcode == OP_FMA ||
                                      opcode == OP_SETP || opcode == OP_MIN || opcode == OP_MAX))
        absorb_signs(walk, code);
    if (adds) {
        for (unsigned side = 0; side < 2; side++)
            if ((type_is_float(code->type) ? contract_floats : contract_integers)(walk, step, side))
                break;
    } else if (step->contracts && (opcode == OP_FMA_F16X2 || opcode == OP_FMA_BF16X2)) {
        contract_halves(walk, step);
    } else if (opcode == OP_SHL && type_bytes(code->type) == 8) {
        widen_shift(walk, step);
    } else if (code->timing == TIMING_MEMORY) {
        absorb_offset(walk, code);
    } else if (code->bounded) {
        drop_bounds(walk, code);
    } else if (code->type == TYPE_PRED && step_is_arithmetic(step)) {
        join_comparison(walk, step);
    }
}

void routine_forward_copies(Routine *routine) {
    routine_walk(routine, simplify);
    routine_remove_unused(routine);
}

void routine_fold(Routine *routine) {
    routine_forward_copies(routine);
    if (routine->function->unit->is_debug)
        return;
    routine_walk(routine, combine);
    routine_remove_unused(routine);
}
