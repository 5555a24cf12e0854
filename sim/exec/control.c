#include "sim/exec/control.h"

#include "sim/exec/divergence.h"
#include "sim/exec/print.h"
#include "sim/exec/team.h"

static uint32_t pc_of(const Executor *x, const Op *op) {
    return (uint32_t)(op - x->plan->ops);
}

static uint32_t lanes_with_value(const uint32_t *row, uint32_t mask, uint32_t value) {
    uint32_t lanes = 0;
    FOR_EACH_BIT (lane, mask)
        lanes |= (uint32_t)(row[lane] == value) << lane;
    return lanes;
}

void executor_reach_join(Executor *x) {
    warp_settle(x->plan, x->warp);
}

void control_resume(Executor *x, Warp *warp) {
    if (warp == x->warp || warp->active)
        return;
    warp_settle(x->plan, warp);
    if (warp->active) {
        x->block->running_warps++;
        x->events |= EVENT_RELEASED;
    }
}

// Ends an instruction after which the selected warp may have nothing to run.
static void finish(Executor *x, const Op *op) {
    if (x->warp->group_count)
        warp_settle(x->plan, x->warp);
    if (x->plan->gathers_lanes && !x->warp->active)
        team_release_gathered(x);
    if (!x->warp->active && --x->block->running_warps == 0 && x->block->live_threads &&
        !(x->events & EVENT_FAULT))
        executor_fault(x, op, FAULT_DEADLOCK, 0);
}

static void jump(Executor *x, const Op *op, uint32_t mask, uint32_t target) {
    Warp *warp = x->warp;
    x->events |= EVENT_TAKEN;
    if (mask == warp->active) {
        warp->pc = target;
        return;
    }
    x->events |= EVENT_DIVERGED;
    warp_expect_join(warp, op->instruction->join);
    warp_park(warp, warp->pc, warp->active & ~mask, WAIT_NONE);
    warp_park(warp, target, mask, WAIT_NONE);
    warp->active = 0;
    warp_settle(x->plan, warp);
}

static void branch(Executor *x, const Op *op, uint32_t mask) {
    Warp *warp = x->warp;
    uint32_t target = instruction_target(op->instruction);
    bool backwards = target < warp->pc;
    jump(x, op, mask, target);
    if (!backwards)
        return;
    x->events |= EVENT_LOOPED;
    warp->trips += op->instruction->may_spin ? TRIPS_PER_TURN / SPINS_PER_TURN : 1;
    if (warp->trips >= TRIPS_PER_TURN) {
        warp->trips = 0;
        x->events |= EVENT_YIELDED;
        if (!op->instruction->keeps_turn)
            warp_yield(warp);
    }
}

static void jump_to_address(Executor *x, const Op *op, uint32_t mask) {
    Warp *warp = x->warp;
    const uint32_t *addresses = executor_row(x, op->src[0]);
    uint32_t rest = warp->active & ~mask;
    x->events |= EVENT_TAKEN | (rest ? EVENT_DIVERGED : 0);
    warp_park(warp, warp->pc, rest, WAIT_NONE);
    while (mask) {
        unsigned first = lowest_bit(mask);
        uint32_t lanes = lanes_with_value(addresses, mask, addresses[first]);
        uint32_t pc = kernel_pc_at(x->plan->kernel, addresses[first] + (uint32_t)op->offset);
        if (pc == NO_PC) {
            executor_fault(x, op, FAULT_TRAP, first);
            return;
        }
        warp_park(warp, pc, lanes, WAIT_NONE);
        mask &= ~lanes;
        x->events |= mask ? EVENT_DIVERGED : 0;
    }
    warp->active = 0;
    warp_settle(x->plan, warp);
}

static void expect_join(Executor *x, const Op *op, uint32_t mask) {
    (void)mask;
    warp_expect_join(x->warp, instruction_target(op->instruction));
}

static void leave_join(Executor *x, const Op *op, uint32_t mask) {
    warp_leave_joins(x->warp, instruction_target(op->instruction), mask);
}

static void test_divergence(Executor *x, const Op *op, uint32_t mask) {
    Warp *warp = x->warp;
    uint32_t wanted = (executor_row(x, op->src[0])[lowest_bit(mask)] & warp->live) | mask;
    bool diverged = wanted & ~(mask & warp_predicate(warp, op->flags[1]));
    warp_set_predicate(warp, op->dst, diverged ? UINT32_MAX : 0, mask);
}

// The group has already stepped past its barrier, and any parts fused to that.
static void release_group(const Plan *plan, Warp *warp, Group *group, uint32_t votes) {
    const Op *op = &plan->ops[group->pc - 1];
    while (op->instruction->fused)
        op--;
    group->wait = WAIT_NONE;
    if (op->write_count)
        FOR_EACH_BIT (lane, group->lanes)
            warp_rows(plan, warp)[op->dst + lane] = votes;
}

static void release_if_complete(Executor *x, unsigned number) {
    Block *block = x->block;
    uint32_t needed = block->barriers[number].needed;
    if (block->barriers[number].arrived < (needed ? needed : block->live_threads))
        return;
    if (x->sync_watcher)
        x->sync_watcher->barrier_completes(x->sync_watcher, number);
    block->barriers[number].arrived = 0;
    block->barriers_in_use &= ~(1U << number);
    for (uint32_t w = 0; w < x->plan->layout.warps; w++) {
        Warp *warp = block_warp(x->plan, block, w);
        for (unsigned g = 0; g < warp->group_count; g++)
            if (warp->groups[g].wait == WAIT_BARRIER + number)
                release_group(x->plan, warp, &warp->groups[g], block->barriers[number].votes);
        control_resume(x, warp);
    }
    block->barriers[number].votes = 0;
}

// Lanes that name different barriers arrive one set at a time.
static void barrier(Executor *x, const Op *op, uint32_t mask) {
    Warp *warp = x->warp;
    Block *block = x->block;
    const uint32_t *numbers = executor_row(x, op->src[0]);
    bool waits = op->instruction->opcode != OP_BAR_ARRIVE;
    uint32_t votes = op->write_count ? warp_predicate(warp, op->flags[2]) : 0;
    warp->active &= waits ? ~mask : UINT32_MAX;
    while (mask) {
        unsigned first = lowest_bit(mask);
        uint32_t number = numbers[first], lanes = mask;
        if (number >= MAX_BARRIERS) {
            executor_fault(x, op, FAULT_BARRIER_NUMBER, first)->value = number;
            return;
        }
        if (op->src[0].bank != BANK_LITERALS)
            lanes = lanes_with_value(numbers, mask, number);
        mask &= ~lanes;
        warp_park(warp, warp->pc, waits ? lanes : 0, WAIT_BARRIER + number);
        block->barriers[number].votes += count_bits(lanes & votes);
        block->barriers_in_use |= 1U << number;
        block->barriers[number].arrived += count_bits(lanes);
        block->barriers[number].needed = executor_row(x, op->src[1])[first];
        release_if_complete(x, number);
    }
    finish(x, op);
}

// Threads that have exited count as arrived, so their going may complete what others wait at.
static void retire_lanes(Executor *x, uint32_t mask) {
    x->warp->active &= ~mask;
    x->warp->live &= ~mask;
    x->block->live_threads -= count_bits(mask);
    FOR_EACH_BIT (number, x->block->barriers_in_use)
        release_if_complete(x, (unsigned)number);
    if (x->plan->has_warp_operations)
        team_leave(x, mask);
}

static void exit_thread(Executor *x, const Op *op, uint32_t mask) {
    retire_lanes(x, mask);
    finish(x, op);
}

static void call(Executor *x, const Op *op, uint32_t mask) {
    uint32_t *depth = warp_row(x->plan, x->warp, x->plan->layout.call_depth);
    FOR_EACH_BIT (lane, mask) {
        if (depth[lane] == kernel_call_depth(x->plan->kernel)) {
            executor_fault(x, op, FAULT_CALL_DEPTH, (unsigned)lane);
            return;
        }
        depth[(size_t)++depth[lane] * x->plan->width + lane] = x->warp->pc;
    }
    // The callee may part the lanes and return them one group at a time.
    if (x->plan->lanes > 1)
        warp_expect_join(x->warp, op->instruction->join);
    jump(x, op, mask, instruction_target(op->instruction));
}

static void return_from_call(Executor *x, const Op *op, uint32_t mask) {
    Warp *warp = x->warp;
    uint32_t *depth = warp_row(x->plan, warp, x->plan->layout.call_depth), outermost = 0;
    warp_park(warp, warp->pc, warp->active & ~mask, WAIT_NONE);
    warp->active = 0;
    FOR_EACH_BIT (lane, mask)
        if (!x->plan->layout.call_depth || depth[lane] == 0)
            outermost |= 1U << lane;
        else
            warp_park(warp, depth[(size_t)depth[lane]-- * x->plan->width + lane], 1U << lane,
                      WAIT_NONE);
    if (outermost)
        retire_lanes(x, outermost);
    x->events |= EVENT_TAKEN;
    finish(x, op);
}

static void warp_operation(Executor *x, const Op *op, uint32_t mask) {
    x->warp->active &= ~mask;
    warp_park(x->warp, pc_of(x, op), mask, WAIT_TEAM);
    team_arrive(x, op, mask);
    finish(x, op);
}

static void active_mask(Executor *x, const Op *op, uint32_t mask) {
    if (!x->plan->gathers_lanes) {
        team_name_lanes(x, op, mask);
        return;
    }
    x->warp->active &= ~mask;
    warp_park(x->warp, pc_of(x, op), mask, WAIT_TEAM);
    finish(x, op);
}

static void trap(Executor *x, const Op *op, uint32_t mask) {
    executor_fault(x, op, FAULT_TRAP, lowest_bit(mask));
}

// A thread's accesses already take effect in order, so a fence only costs time.
static void nothing(Executor *x, const Op *op, uint32_t mask) {
    (void)x, (void)op, (void)mask;
}

Handler *control_handler(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (instruction->converged)
        return team_meet_at_once;
    switch (opcode) {
    case OP_NOP:
    case OP_MEMBAR: return nothing;
    case OP_BRA: return branch;
    case OP_JUMP: return jump_to_address;
    case OP_EXPECT_JOIN: return expect_join;
    case OP_LEAVE_JOIN: return leave_join;
    case OP_DIVERGED: return test_divergence;
    case OP_CALL: return call;
    case OP_RET: return return_from_call;
    case OP_EXIT: return exit_thread;
    case OP_TRAP: return trap;
    case OP_BAR:
    case OP_BAR_ARRIVE:
    case OP_BAR_COUNT: return barrier;
    case OP_ACTIVEMASK: return active_mask;
    case OP_VPRINTF: return print_formatted;
    case OP_ASSERT_FAIL: return fail_assertion;
    default: return opcode_info(opcode)->section == SECTION_WARP ? warp_operation : NULL;
    }
}

static void run_parts(Executor *x, const Op *first, const Op *end) {
    for (const Op *part = first; part < end; part++) {
        uint32_t lanes = x->warp->active & warp_predicate(x->warp, part->guard);
        if (lanes)
            part->run(x, part, lanes);
    }
}

void control_run_fused(Executor *x, const Op *op, uint32_t mask) {
    x->warp->pc += op->length - 1U;
    if (mask)
        op->head(x, op, mask);
    run_parts(x, op + 1, op + op->length);
}

void control_run_prepared(Executor *x, const Op *op, uint32_t mask) {
    const Op *later = op + 1 + op->instruction->prepared;
    x->warp->pc += op->length - 1U;
    run_parts(x, op + 1, later);
    mask = x->warp->active & warp_predicate(x->warp, op->guard);
    if (mask)
        op->head(x, op, mask);
    if (!(x->events & EVENT_FAULT))
        run_parts(x, later, op + op->length);
}
