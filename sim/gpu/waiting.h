// How an SM's warps wait: each sleeps until its next instruction has its operands, and is then
// marked ready in its scheduler. Only the SM's own files use this.
#pragma once

#include "sim/gpu/sm.h"

HOT_INLINE uint64_t entry_of(uint64_t cycle, Stall reason) {
    return cycle << REASON_BITS | reason;
}

// A dependence counter is kept as the scoreboard entry of the last instruction to lower it.
HOT_INLINE uint64_t *dependence_counter(const Sm *sm, Warp *warp, unsigned number) {
    return &warp->scoreboard[sm->launch->plan->layout.scoreboard_entries - 1 - number];
}

HOT_INLINE void raise_counter(const Sm *sm, Warp *warp, unsigned bit, uint64_t until) {
    if (!bit)
        return;
    uint64_t *counter = dependence_counter(sm, warp, lowest_bit(bit));
    *counter = MAX(*counter, until);
}

// Whether the instruction is in a round of an unrolled loop that does not wait.
HOT_INLINE bool is_unrolled_away(const Sm *sm, const WarpSlot *slot, uint32_t pc) {
    return slot->round && sm->launch->hoisting[pc].rounds;
}

// Puts a warp to sleep until its next instruction has its operands, and not before `earliest`, a
// scoreboard entry. One that can issue by `soonest` is marked ready at once.
HOT_INLINE void schedule(Sm *sm, WarpSlot *slot, uint64_t earliest, uint64_t soonest) {
    Warp *warp = sm_warp(sm, slot);
    const Op *op = &sm->launch->plan->ops[warp->pc];
    const Pacing *pacing = &sm->launch->pacing[warp->pc];
    // A result also waits for the last write to its register, which could otherwise land after it.
    uint64_t ready = scoreboard_operands(warp, op, MAX(earliest, warp->scoreboard[op->writes[0]]));
    for (unsigned i = 1; i < op->write_count; i++)
        ready = MAX(ready, warp->scoreboard[op->writes[i]]);
    if (pacing->condition_cycles && !is_unrolled_away(sm, slot, warp->pc))
        ready =
            MAX(ready, scoreboard_operands(warp, op, 0) + entry_of(pacing->condition_cycles, 0));
    FOR_EACH_BIT (number, pacing->control.waits_for)
        ready = MAX(ready, *dependence_counter(sm, warp, number));
    if (pacing->control.waits_for & slot->unanswered_counters)
        ready = entry_of(UNANSWERED, STALL_MEMORY);

    bool answered = ready >> REASON_BITS < UNANSWERED;
    slot->ready_cycle = (answered ? ready : earliest) >> REASON_BITS;
    slot->reason = ready & ((1 << REASON_BITS) - 1);
    slot->status = answered ? WARP_SCHEDULED : WARP_UNANSWERED;
    slot->pipe = pacing->pipe;
    if (!answered)
        return;
    if (slot->ready_cycle <= soonest)
        scheduler_mark_ready(&sm->schedulers[slot->scheduler], slot->rank, slot->pipe);
    else
        wheel_add(&sm->wheel, slot->ready_cycle, (unsigned)(slot - sm->slots), &slot->next_sleeper);
}

HOT_INLINE void wake_warps(Sm *sm, uint64_t cycle) {
    for (unsigned link = wheel_take_list(&sm->wheel, cycle); link;) {
        unsigned index = link - 1;
        WarpSlot *slot = &sm->slots[index];
        link = slot->next_sleeper;
        if (slot->ready_cycle <= cycle)
            scheduler_mark_ready(&sm->schedulers[slot->scheduler], slot->rank, slot->pipe);
        else
            wheel_add(&sm->wheel, slot->ready_cycle, index, &slot->next_sleeper);
    }
}

// Makes a warp its scheduler's youngest.
static inline void rank_warp(Sm *sm, WarpSlot *slot) {
    Scheduler *scheduler = &sm->schedulers[slot->scheduler];
    if (scheduler_is_full(scheduler)) {
        scheduler_compact(scheduler);
        for (unsigned rank = 0; rank < scheduler->ranks_used; rank++)
            if (scheduler->warp_at[rank] != NO_WARP)
                sm->slots[scheduler->warp_at[rank]].rank = (uint16_t)rank;
    }
    slot->rank = (uint16_t)scheduler_admit(scheduler, (unsigned)(slot - sm->slots), slot->place);
}

HOT_INLINE void update_shared_pipes(Sm *sm, bool sent_requests) {
    uint64_t open = load_store_open_cycle(&sm->load_store);
    sm->open_cycle[TIMING_SHUFFLE] = sm->open_cycle[PIPE_SHARED] = open;
    if (sent_requests)
        sm->open_cycle[PIPE_GLOBAL] = load_store_credit_cycle(&sm->load_store);
    sm->open_cycle[PIPE_GLOBAL] = MAX(sm->open_cycle[PIPE_GLOBAL], open);
}

HOT_INLINE Stall stall_for_access(const Op *op) {
    return op->space == SPACE_SHARED ? STALL_SHARED : STALL_MEMORY;
}

// sm_control.c: decides when a warp goes on after an instruction that steers it, or ends it.
void sm_follow_control(Sm *sm, WarpSlot *slot, const Executor *x, const Op *op, Counters *counters,
                       uint64_t cycle);
