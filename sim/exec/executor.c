#include "sim/exec/executor.h"

Fault *executor_fault(Executor *x, const Op *op, FaultKind kind, unsigned lane) {
    x->events |= EVENT_FAULT;
    x->fault = (Fault){.kind = kind,
                       .pc = (uint32_t)(op - x->plan->ops),
                       .thread = x->warp->first_thread + lane,
                       .block = x->block};
    return &x->fault;
}

void executor_diagnose_fault(const void *executor, Diagnostics *out) {
    const Executor *x = executor;
    fault_diagnose(x->plan, &x->fault, out);
}

uint64_t operand_value(const Plan *plan, const Warp *warp, const Op *op, const OperandSlot *slot,
                       unsigned lane) {
    bool result = slot->role == ROLE_RESULT;
    if (slot->type == TYPE_PRED)
        return warp_predicate(warp, result ? (Predicate){op->dst, 0} : op->flags[slot->index]) >>
                   lane &
               1;
    Row row = result ? (Row){BANK_WARP, op->dst} : op->raw[slot->index];
    const uint32_t *words =
        (row.bank == BANK_WARP ? warp_rows(plan, warp) : plan->literals) + row.offset + lane;
    return words[0] | (slot->registers > 1 ? (uint64_t)words[plan->width] << 32 : 0);
}

Issue executor_preview(const Executor *x, const Warp *warp) {
    const Op *op = &x->plan->ops[warp->pc];
    Issue issue = {.pc = warp->pc,
                   .lanes = warp->active,
                   .mask = warp->active & warp_predicate(warp, op->guard),
                   .executor = x};
    for (const OperandSlot *slot = op->slots; slot < op->slots + op->slot_count; slot++)
        *(slot->role == ROLE_RESULT ? &issue.old_result : &issue.sources[slot->index]) =
            operand_value(x->plan, warp, op, slot, lowest_bit(warp->active));
    return issue;
}
