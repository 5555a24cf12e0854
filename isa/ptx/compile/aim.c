// Finds which variable each access to shared or local memory is meant for, so that an overrun from
// one into the next can be told. The reader marks a variable's address by giving the immediate its
// symbol as `index`; this pass follows those marks through the arithmetic, and fills in the
// addresses.
//
// A generic pointer goes where this pass cannot follow, into calls and memory, so its upper half
// names the variable. Two pointers to one byte must still be equal. So if any in the kernel is made
// from an unknown variable, all of that space's name only the whole space.
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/compile/reach.h"

// What a cell points into: a symbol, or one of these. FRAME is a part of the routine's frame that
// has no symbol. Below HANDED, it is whatever the generic pointer in cell `HANDED - aim` does.
enum { UNSEEN = 0, NUMBER = -1, SEVERAL = -2, FRAME = -3, HANDED = -4 };

static int either(int a, int b) {
    if (a == UNSEEN || b == UNSEEN)
        return a == UNSEEN ? b : a;
    return a == b ? a : SEVERAL;
}

static int aim_of(const int *aims, Operand operand) {
    if (operand.kind == OPERAND_REGISTER)
        return aims[operand.index];
    return operand.kind == OPERAND_IMMEDIATE && operand.index ? (int)operand.index : NUMBER;
}

// A pointer stays one when a number is added to it.
static int moved(int pointer, int distance) {
    if (pointer == UNSEEN || distance == UNSEEN)
        return UNSEEN;
    return distance == NUMBER ? pointer : SEVERAL;
}

static int aim_of_result(const int *aims, const Step *step) {
    const Instruction *code = &step->code;
    int a = aim_of(aims, code->src[0]), b = aim_of(aims, code->src[1]);
    int c = aim_of(aims, code->src[2]);
    if (step->narrows && a == NUMBER)
        return step->handed[0] ? HANDED - (int)step->handed[0] : SEVERAL;
    switch (code->opcode) {
    case OP_LEA:
    case OP_MOV:
    case OP_CVT: return a;
    case OP_SELP: return either(a, b);
    case OP_ADD: return a == NUMBER || (a == FRAME && b > 0) ? b : moved(a, b);
    case OP_SUB: return moved(a, b);
    case OP_MAD:
    case OP_MAD_WIDE: return moved(moved(c, a), b);
    default: return step_is_arithmetic(step) ? moved(moved(moved(NUMBER, a), b), c) : NUMBER;
    }
}

static bool follow_marks(Routine *routine, int *aims) {
    bool changed = false;
    for (unsigned i = 0; i < routine->steps->len; i++) {
        Step *step = routine_step(routine, i);
        FOR_EACH_TOUCH (touch, step)
            FOR_EACH_CELL (cell, touch->cells) {
                if (!touch->writes || cell == routine->frame_cell)
                    break;
                int aim = either(aims[cell],
                                 cell == touch->cells.first ? aim_of_result(aims, step) : NUMBER);
                changed |= aim != aims[cell];
                aims[cell] = aim;
            }
    }
    return changed;
}

// The caller frees them.
static int *find_aims(Routine *routine, const Symbols *symbols) {
    int *aims = g_new0(int, routine->cells->len);
    aims[routine->frame_cell] = FRAME;
    for (bool changed = symbols->list->len > 1; changed;)
        changed = follow_marks(routine, aims);
    return aims;
}

// A cell with the same value as this one, which is set once, before the first label; or 0.
static uint32_t lasting_cell(const Walk *walk, uint32_t cell) {
    uint32_t first_label = 1;
    while (first_label < walk->at && !routine_step(walk->routine, first_label)->label)
        first_label++;
    for (uint32_t at = walk->at; walk->cells[cell].only_write &&
                                 walk->cells[cell].only_write < at &&
                                 routine_cell(walk->routine, cell)->fixed == ANY_REGISTER;) {
        at = walk->cells[cell].only_write;
        const Instruction *code = &routine_step(walk->routine, at)->code;
        if (at < first_label)
            return cell;
        if (code->opcode != OP_MOV || code->src[0].kind != OPERAND_REGISTER)
            break;
        cell = code->src[0].index + (cell - code->dst[0].index);
    }
    return 0;
}

static void find_handed(const Walk *walk, Step *step) {
    Operand pointer = step->code.src[0];
    if (!step->narrows || pointer.kind != OPERAND_REGISTER ||
        routine_cell(walk->routine, pointer.index)->words != 2)
        return;
    step->handed[1] = lasting_cell(walk, pointer.index + 1);
    step->handed[0] = step->handed[1] ? lasting_cell(walk, pointer.index) : 0;
}

static Space space_of(const Symbols *symbols, int symbol) {
    SymbolKind kind = symbols_at(symbols, symbol)->kind;
    return kind == SYMBOL_SHARED ? SPACE_SHARED
                                 : (kind == SYMBOL_LOCAL ? SPACE_LOCAL : SPACE_CONST);
}

static bool widens(const Instruction *code) {
    return code->opcode == OP_LEA && code->symbol != PARAMETERS_SYMBOL;
}

void routine_survey_pointers(Routine *routine, Symbols *symbols) {
    if (!symbols->shared && !symbols->local) // no generic address is made
        return;
    routine_walk(routine, find_handed);
    g_autofree int *aims = find_aims(routine, symbols);
    for (unsigned i = 0; i < routine->steps->len; i++) {
        const Instruction *code = &routine_step(routine, i)->code;
        int a = aim_of(aims, code->src[0]), b = aim_of(aims, code->src[1]);
        if (widens(code) && (a == NUMBER || a == SEVERAL))
            symbols->names_pointers[space_of(symbols, code->symbol)] = false;
        if (code->opcode == OP_SUB && a > 0 && b > 0 && a != b) // it shows how they are laid out
            symbols->names_pointers[space_of(symbols, a)] = false;
    }
}

typedef struct {
    Routine *routine;
    Symbols *symbols;
    uint32_t *upper_half; // of a handed pointer, by its lower
    GArray *steps;        // that replace the routine's
} Aimer;

// It is fused to the arithmetic beside it, since a card has no such instruction.
static Operand add_step(Aimer *aimer, const Step *beside, Step step) {
    const Step *last = &g_array_index(aimer->steps, Step, aimer->steps->len - 1);
    step.group =
        step_is_arithmetic(last) && !step_is_arithmetic(beside) ? last->group : beside->group;
    step.code.line = beside->code.line;
    step.code.timing = TIMING_INTEGER;
    g_array_append_val(aimer->steps, step);
    return step.code.dst[0];
}

// The generic address of the step's offset, from that of another in the same variable.
static Operand rebase(Aimer *aimer, const Step *step, Operand origin, Operand its_offset) {
    Operand distance = add_step(aimer, step,
                                step_of(OP_SUB, TYPE_U32, routine_value(aimer->routine, 1),
                                        step->code.src[0], its_offset, NO_OPERAND));
    return add_step(aimer, step,
                    step_of(OP_MAD_WIDE, TYPE_S32, routine_value(aimer->routine, 2), distance,
                            immediate(1), origin));
}

static Operand address_in_handed(Aimer *aimer, const Step *step, uint32_t lower_half) {
    Operand pointer = routine_value(aimer->routine, 2);
    add_step(aimer, step, step_move(TYPE_U32, pointer, register_at(lower_half)));
    add_step(
        aimer, step,
        step_move(TYPE_U32, operand_word(pointer, 1), register_at(aimer->upper_half[lower_half])));
    return rebase(aimer, step, pointer, pointer);
}

static Operand address_in_variable(Aimer *aimer, const Step *step, int symbol) {
    Step start = step_of(OP_LEA, TYPE_NONE, routine_value(aimer->routine, 2), immediate(0),
                         NO_OPERAND, NO_OPERAND);
    start.code.symbol = symbol;
    return rebase(aimer, step, add_step(aimer, step, start),
                  immediate(symbols_at(aimer->symbols, symbol)->index));
}

// A recursive routine's arrays have no fixed place, and so no elements.
static bool is_variable(const Symbols *symbols, int aim, Space space) {
    return aim > 0 && space_of(symbols, aim) == space &&
           (space == SPACE_SHARED || symbols_at(symbols, aim)->elements);
}

static void aim_pointer(Aimer *aimer, Step *step, int aim) {
    Space space = space_of(aimer->symbols, step->code.symbol);
    if (!aimer->symbols->names_pointers[space] ||
        (aim >= HANDED && !is_variable(aimer->symbols, aim, space)))
        return;
    Step move = step_move(TYPE_U64, step->code.dst[0],
                          aim > 0 ? address_in_variable(aimer, step, aim)
                                  : address_in_handed(aimer, step, (uint32_t)(HANDED - aim)));
    move.code.guard = step->code.guard;
    move.code.line = step->code.line;
    step->code = move.code;
}

static void aim_access(Aimer *aimer, Step *step, int aim) {
    Instruction *code = &step->code;
    Symbols *symbols = aimer->symbols;
    if (is_variable(symbols, aim, code->space)) {
        code->symbol = aim;
    } else if (aim < HANDED && symbols->names_pointers[code->space]) {
        code->src[0] = address_in_handed(aimer, step, (uint32_t)(HANDED - aim));
        code->symbol = NO_SYMBOL;
        code->by_offset = false;
    } else {
        code->symbol = symbols_whole(symbols, code->space);
    }
}

static void fill_in_addresses(Instruction *code, const Symbols *symbols) {
    for (Operand *src = code->src; src < code->src + MAX_SOURCES; src++)
        if (src->kind == OPERAND_IMMEDIATE && src->index) {
            const Symbol *variable = symbols_at(symbols, (int)src->index);
            src->bits += variable->kind == SYMBOL_SHARED ? variable->index : 0;
            src->index = 0;
        }
}

void routine_aim_accesses(Routine *routine, Symbols *symbols) {
    g_autofree int *aims = find_aims(routine, symbols);
    g_autofree uint32_t *upper_half = g_new0(uint32_t, routine->cells->len);
    g_autoptr(GArray) old = routine->steps;
    Aimer aimer = {routine, symbols, upper_half, g_array_new(false, false, sizeof(Step))};
    for (unsigned i = 0; i < old->len; i++)
        upper_half[routine_step(routine, i)->handed[0]] = routine_step(routine, i)->handed[1];
    for (unsigned i = 0; i < old->len; i++) {
        Step *step = routine_step(routine, i);
        Instruction *code = &step->code;
        int aim = aim_of(aims, code->src[0]);
        fill_in_addresses(code, symbols);
        if (code->timing == TIMING_MEMORY && aim > 0)
            symbols_learn_type(symbols, aim, code->type);
        if (code->by_offset && (code->space == SPACE_SHARED || code->space == SPACE_LOCAL))
            aim_access(&aimer, step, aim);
        else if (widens(code))
            aim_pointer(&aimer, step, aim);
        g_array_append_vals(aimer.steps, step, 1);
    }
    routine->steps = aimer.steps;
}
