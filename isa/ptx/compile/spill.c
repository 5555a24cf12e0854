#include "isa/ptx/compile/spill.h"

typedef struct {
    Routine *routine;
    Symbols *symbols;
    GArray *steps;   // as rewritten so far
    uint32_t *place; // for a value's first cell: its offset in the frame, or a predicate's cell
} Spiller;

static Operand brief_value(Routine *routine, unsigned words) {
    Operand value = routine_value(routine, words);
    routine_cell(routine, value.index)->is_brief = true;
    return value;
}

static Step frame_access(Spiller *s, Cells cells, Operand value, bool stores) {
    const Routine *routine = s->routine;
    uint32_t first = routine_cell(routine, cells.first)->first;
    Step step = step_local_access(s->symbols, stores ? OP_ST : OP_LD, value, routine_frame(routine),
                                  s->place[first] + 4 * (cells.first - first));
    step.code.vector = cells.count;
    return step;
}

// Carries spilled cells into `value`, or back from it.
static void carry(Spiller *s, Cells cells, Operand value, bool back, int line) {
    Step step;
    Operand word = register_at(s->place[cells.first]);
    if (value.kind == OPERAND_REGISTER) {
        step = frame_access(s, cells, value, back);
    } else if (back) {
        step = step_of(OP_SELP, TYPE_B32, word, immediate(1), immediate(0), value);
    } else {
        step = step_of(OP_SETP, TYPE_B32, value, word, immediate(1), NO_OPERAND);
        step.code.compare = COMPARE_EQUAL;
    }
    step.code.line = line;
    g_array_append_val(s->steps, step);
}

static void rewrite(Spiller *s, Step step, const bool *spilled) {
    Touch written[2];
    Operand results[2];
    unsigned count = 0;
    FOR_EACH_TOUCH (touch, &step) {
        Cell cell = *routine_cell(s->routine, touch->cells.first);
        if (!touch->operand || !spilled[cell.first])
            continue;
        Operand value = brief_value(s->routine, cell.is_predicate ? 0 : touch->cells.count);
        touch->operand->index = value.index;
        if (!touch->writes || step_is_guarded(&step))
            carry(s, touch->cells, value, false, step.code.line);
        if (touch->writes) {
            written[count] = *touch;
            results[count++] = value;
        }
    }
    g_array_append_val(s->steps, step);
    for (unsigned i = 0; i < count; i++)
        carry(s, written[i].cells, results[i], true, step.code.line);
}

void routine_spill(Routine *routine, const bool *spilled, Symbols *symbols) {
    uint32_t cells = routine->cells->len;
    g_autofree uint32_t *place = g_new0(uint32_t, cells);
    for (uint32_t first = 0; first < cells; first++) {
        Cell value = *routine_cell(routine, first);
        if (spilled[first])
            place[first] = value.is_predicate
                               ? routine_value(routine, 1).index
                               : (uint32_t)routine_reserve_frame(routine, 4 * (uint64_t)value.words,
                                                                 4U * value.words);
    }
    g_autoptr(GArray) before = routine->steps;
    Spiller spiller = {routine, symbols, g_array_new(false, false, sizeof(Step)), place};
    for (unsigned i = 0; i < before->len; i++)
        rewrite(&spiller, g_array_index(before, Step, i), spilled);
    routine->steps = spiller.steps;
}
