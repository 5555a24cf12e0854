#include "sim/exec/overrun.h"

enum {
    PAGE_BYTES = 2 << 20,    // a card maps global memory in these
    SHARED_UNIT_BYTES = 128, // and gives a block its shared memory in these,
    MARGIN_BYTES = 1024,     // after this much that it reserves; a thread's stack is as large
};

static int64_t place_in_space(Target target) {
    return (int64_t)target.region->physical + target.offset;
}

static bool is_mapped(const Plan *plan, Target target) {
    const Kernel *kernel = plan->kernel;
    const Region *region = target.region;
    int64_t place = place_in_space(target);
    if (region->space == SPACE_SHARED)
        return place >= -MARGIN_BYTES &&
               place < (int64_t)round_up(kernel->shared_bytes, SHARED_UNIT_BYTES);
    if (region->space == SPACE_LOCAL || !region->address)
        return target.offset >= -MARGIN_BYTES &&
               target.offset < (int64_t)region->bytes + MARGIN_BYTES;
    uint64_t address = region->address + (uint64_t)target.offset;
    return address / PAGE_BYTES >= region->address / PAGE_BYTES &&
           address < round_up(region->address + region->bytes, PAGE_BYTES);
}

bool overrun_has_storage(const Plan *plan, const Op *op, Target target) {
    int64_t place = place_in_space(target);
    Space space = target.region->space;
    uint64_t bytes = space == SPACE_SHARED ? plan->kernel->shared_bytes : plan->kernel->local_bytes;
    return (space == SPACE_SHARED || space == SPACE_LOCAL) && place >= 0 &&
           (uint64_t)place + access_bytes(op) <= bytes;
}

static FaultKind fault_on_card(const Plan *plan, const Op *op, Target target) {
    const Region *region = target.region;
    // Machine code's stack grows downwards.
    if (region && region->space == SPACE_LOCAL && plan->kernel->stack_bytes &&
        (plan->kernel->machine_code
             ? target.offset < 0
             : target.offset > 0 && region->bytes == plan->kernel->local_bytes))
        return FAULT_CALL_DEPTH;
    if (!region || !is_mapped(plan, target) || !may_access(plan, op->instruction, region->space))
        return FAULT_OUT_OF_BOUNDS;
    return target_is_aligned(op, target) ? FAULT_NONE : FAULT_MISALIGNED;
}

bool survive_overrun(Executor *x, const Op *op, FaultKind kind, Target target, unsigned lane) {
    const Plan *plan = x->plan;
    // A .s file is held to its arrays' bounds even when it is compiled.
    FaultKind fatal =
        plan->kernel->is_cuda && !plan->program->written && kind == FAULT_OUT_OF_BOUNDS
            ? fault_on_card(plan, op, target)
            : kind;
    Fault earlier = x->fault;
    Fault *fault = executor_fault(x, op, fatal ? fatal : kind, lane);
    fault->region = target.region;
    fault->value = target.offset;
    if (fatal)
        return false;
    x->events &= ~(uint32_t)EVENT_FAULT;
    const Instruction *instruction = op->instruction;
    uint64_t site =
        (uint64_t)instruction->line << 32 | (uint64_t)instruction->opcode << 24 | target.region->id;
    if (!x->watcher) // whose steps are only a trial
        remarks_add_overrun(plan->memory->remarks, site,
                            x->block->index * plan->threads + fault->thread,
                            executor_diagnose_fault, x);
    if (x->events & EVENT_OVERRUN)
        x->fault = earlier;
    x->events |= EVENT_OVERRUN;
    return true;
}
