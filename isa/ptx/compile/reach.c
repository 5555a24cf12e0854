#include "isa/ptx/compile/reach.h"

#include "isa/ptx/compile/liveness.h"

bool step_writes(Step *step, uint32_t cell) {
    FOR_EACH_TOUCH (touch, step)
        if (touch->writes && cell - touch->cells.first < touch->cells.count)
            return true;
    return false;
}

static bool is_open_sum(const Step *step) {
    return step->contracts && (step->code.opcode == OP_ADD || step->code.opcode == OP_SUB);
}

static void take_histories(Routine *routine, History *cells) {
    g_autofree bool *written = g_new0(bool, routine->cells->len);
    for (uint32_t i = 0; i < routine->steps->len; i++) {
        Step *step = routine_step(routine, i);
        FOR_EACH_TOUCH (touch, step)
            FOR_EACH_CELL (cell, touch->cells) {
                cells[cell].reads += !touch->writes;
                cells[cell].sums += !touch->writes && is_open_sum(step);
                if (touch->writes)
                    cells[cell].only_write = written[cell] || step_is_guarded(step) ? 0 : i;
                written[cell] |= touch->writes;
            }
    }
    Liveness liveness = liveness_of(routine);
    for (uint32_t cell = 0; cell < routine->cells->len; cell++)
        if (liveness_start(&liveness, cell) == 0)
            cells[cell].only_write = 0;
    liveness_clear(&liveness);
}

void routine_walk(Routine *routine, void (*visit)(const Walk *walk, Step *step)) {
    g_autofree History *cells = g_new0(History, routine->cells->len);
    take_histories(routine, cells);
    for (Walk walk = {routine, cells, 1, 1}; walk.at < routine->steps->len; walk.at++) {
        Step *step = routine_step(routine, walk.at);
        if (step->label)
            walk.block_start = walk.at;
        visit(&walk, step);
        FOR_EACH_TOUCH (touch, step)
            FOR_EACH_CELL (cell, touch->cells)
                cells[cell].latest_write = touch->writes ? walk.at : cells[cell].latest_write;
    }
}

const Step *walk_writer(const Walk *walk, uint32_t cell) {
    const History *history = &walk->cells[cell];
    uint32_t index =
        history->latest_write >= walk->block_start ? history->latest_write : history->only_write;
    const Step *writer = routine_step(walk->routine, index);
    return index && !step_is_guarded(writer) ? writer : NULL;
}

static uint32_t index_of(const Walk *walk, const Step *step) {
    return (uint32_t)(step - routine_step(walk->routine, 0));
}

bool walk_in_block(const Walk *walk, const Step *writer) {
    return index_of(walk, writer) >= walk->block_start && index_of(walk, writer) < walk->at;
}

bool walk_still_holds(const Walk *walk, const Step *writer, Operand operand, unsigned words) {
    if (operand.kind != OPERAND_REGISTER && operand.kind != OPERAND_PREDICATE)
        return operand.kind != OPERAND_SPECIAL || !special_changes(operand.index);
    for (uint32_t cell = operand.index; cell < operand.index + words; cell++) {
        const History *history = &walk->cells[cell];
        // A fixed register is needed for other things, but for the stack's.
        if (routine_cell(walk->routine, cell)->fixed != ANY_REGISTER)
            return cell == walk->routine->stack_cell;
        if (walk_in_block(walk, writer) ? history->latest_write >= index_of(walk, writer)
                                        : !history->only_write)
            return false;
    }
    return true;
}

// Either the register has no other kind of reader at all, or none comes before it is written again.
bool walk_is_only_added(const Walk *walk, const Step *writer) {
    uint32_t cell = writer->code.dst[0].index;
    if (walk->cells[cell].sums == walk->cells[cell].reads)
        return true;
    Step *step = routine_step(walk->routine, index_of(walk, writer) + 1);
    for (; !step->label && !step_leaves(step); step++)
        FOR_EACH_TOUCH (touch, step)
            if (cell - touch->cells.first < touch->cells.count &&
                (touch->writes || !is_open_sum(step)))
                return touch->writes && !step_is_guarded(step);
    return false;
}
