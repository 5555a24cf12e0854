#include "sim/playback/record.h"

Record record_of(const Issue *issue) {
    const Executor *x = issue->executor;
    const Op *op = &x->plan->ops[issue->pc];
    Record record = {.issue = *issue,
                     .launch = plan_launch_index(x->plan),
                     .block = x->block->index,
                     .first_thread = x->warp->first_thread,
                     .events = x->events};
    record.issue.executor = NULL;
    if (op->slot_count && op->slots[0].role == ROLE_RESULT)
        record.result = operand_value(x->plan, x->warp, op, op->slots, lowest_bit(issue->lanes));
    if (x->events & EVENT_ACCESSED) {
        const Region *region = op->region;
        if (!region)
            region = plan_find_region(x->plan, issue->sources[0] + (uint64_t)(int64_t)op->offset);
        record.region = region ? *region : (Region){.name = "", .type = TYPE_U8};
        record.access = x->access;
    }
    return record;
}
