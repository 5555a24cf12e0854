// A predicate that one trip of a loop sets and the next reads. ptxas can take it for a constant,
// with the value that it had on entry, so it goes round the loop in an integer register.
#include "isa/ptx/write/writer.h"

// Each loop is read once, so nested ones cost their depth. Once the kernel has been read this many
// times over, the remaining loops carry every predicate, which is as right but slower on the card.
enum { MOST_READINGS = 32 };

static unsigned predicates_among(const uint16_t *locations, unsigned count) {
    unsigned predicates = 0;
    for (unsigned i = 0; i < count; i++)
        if (locations[i] >= FIRST_PREDICATE)
            predicates |= 1U << (locations[i] - FIRST_PREDICATE);
    return predicates;
}

static unsigned carried_by(const Kernel *kernel, uint32_t first, uint32_t last) {
    bool early[LOCATION_COUNT] = {0};
    ptx_find_early_reads(kernel, first, last, early);
    unsigned written = 0, read_early = 0;
    for (uint32_t pc = first; pc <= last; pc++) {
        Uses uses = instruction_uses(&kernel->code[pc]);
        written |= predicates_among(uses.writes, uses.write_count);
    }
    for (unsigned p = 0; p < MAX_PREDICATES; p++)
        read_early |= (unsigned)early[FIRST_PREDICATE + p] << p;
    return written & read_early;
}

uint16_t *ptx_find_carried_predicates(PtxWriter *w) {
    const Kernel *kernel = w->kernel;
    uint16_t *at_head = g_new0(uint16_t, kernel->length);
    g_autofree bool *is_done = g_new0(bool, kernel->length);
    int64_t budget = (int64_t)MOST_READINGS * kernel->length;
    for (uint32_t pc = kernel->length; pc--;) {
        uint32_t head = instruction_target(&kernel->code[pc]);
        if (kernel->code[pc].opcode != OP_BRA || head > pc || is_done[head])
            continue;
        is_done[head] = true;
        budget -= pc - head + 1;
        at_head[head] =
            (uint16_t)(budget < 0 ? (1U << kernel->predicates) - 1 : carried_by(kernel, head, pc));
        w->carried |= at_head[head];
    }
    return at_head;
}

void ptx_fetch_carried(PtxWriter *w, unsigned predicates) {
    for (unsigned p = 0; p < MAX_PREDICATES; p++)
        if (predicates >> p & 1)
            ptx_emit(w, "setp.ne.u32 %%p%u, %%carried_p%u, 0", p, p);
}

void ptx_keep_carried(PtxWriter *w) {
    Uses uses = instruction_uses(w->at);
    unsigned predicates = predicates_among(uses.writes, uses.write_count) & w->carried;
    for (unsigned p = 0; p < MAX_PREDICATES; p++)
        if (predicates >> p & 1)
            ptx_emit(w, "selp.u32 %%carried_p%u, 1, 0, %%p%u", p, p);
}
