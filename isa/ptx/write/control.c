// Branches, calls, barriers and warp operations.
#include "isa/ptx/write/writer.h"

#include <inttypes.h>

// A callee shares its caller's registers, so it is no PTX function. A call pushes its own number,
// and `ret` pops one and goes to what follows that call. Below them all lies 0, for "exit".
static void write_call(PtxWriter *w) {
    unsigned number = ++w->calls_written;
    const char *value = ptx_compute(w, TYPE_U32, "mov.u32", "%u", number);
    ptx_emit_guarded(w, "add.u32 %%stack, %%stack, 4");
    ptx_emit_guarded(w, "st.local.u32 [%%stack], %s", value);
    ptx_emit_guarded(w, "bra L%u", instruction_target(w->at));
    ptx_label(w, ptx_text(w, "L_after_call_%u", number));
}

// Unlike bar.sync, barrier.sync lets a warp's lanes arrive apart. The card counts whole warps.
static void write_barrier(PtxWriter *w) {
    const Operand *count = &w->at->src[1];
    const char *operands = ptx_source(w, 0, TYPE_U32);
    if (count->kind == OPERAND_IMMEDIATE && count->bits) {
        operands = ptx_text(w, "%s, %" PRIu64, operands, round_up(count->bits, PTX_WARP_SIZE));
    } else if (count->kind != OPERAND_IMMEDIATE && count->kind != OPERAND_NONE) {
        const char *raised = ptx_compute(w, TYPE_U32, "add.u32", "%s, %d",
                                         ptx_source(w, 1, TYPE_U32), PTX_WARP_SIZE - 1);
        operands = ptx_text(w, "%s, %s", operands,
                            ptx_compute(w, TYPE_U32, "and.b32", "%s, %d", raised, -PTX_WARP_SIZE));
    }
    if (w->at->opcode == OP_BAR_COUNT)
        ptx_emit_guarded(w, "barrier.red.popc.u32 %%r%u, %s, %s", w->at->dst[0].index, operands,
                         ptx_source(w, 2, TYPE_PRED));
    else
        ptx_emit_guarded(w, "barrier.%s %s", w->at->opcode == OP_BAR ? "sync" : "arrive", operands);
}

static void write_print(PtxWriter *w) {
    const char *format = ptx_source_register(w, 0, TYPE_U64),
               *values = ptx_source_register(w, 1, TYPE_U64);
    ptx_emit_guarded(w, "call (%%r%u), vprintf, (%s, %s)", w->at->dst[0].index, format, values);
}

static void write_failed_assertion(PtxWriter *w) {
    const char *record = ptx_source_register(w, 0, TYPE_U64), *fields[4];
    for (unsigned i = 0; i < G_N_ELEMENTS(fields); i++) {
        Type type = i == 1 ? TYPE_B32 : TYPE_B64;
        fields[i] = ptx_temporary(w, type);
        ptx_emit_guarded(w, "ld.%s %s, [%s+%u]", type_name(type), fields[i], record, 8 * i);
    }
    ptx_emit_guarded(w, "call __assertfail, (%s, %s, %s, %s, 1)", fields[3], fields[0], fields[1],
                     fields[2]);
}

void ptx_write_control(PtxWriter *w) {
    if (w->at->opcode == OP_EXIT || w->at->opcode == OP_RET)
        w->all_lanes_from = NO_PC;
    else if (w->at->opcode == OP_BRA)
        w->all_lanes_from = MAX(w->all_lanes_from, instruction_target(w->at));
    switch (w->at->opcode) {
    case OP_NOP: break;
    case OP_BRA: ptx_emit_guarded(w, "bra L%u", instruction_target(w->at)); break;
    case OP_CALL: write_call(w); break;
    case OP_RET: ptx_emit_guarded(w, w->calls ? "bra L_return" : "exit"); break;
    case OP_BAR:
    case OP_BAR_ARRIVE:
    case OP_BAR_COUNT: write_barrier(w); break;
    case OP_VPRINTF: write_print(w); break;
    case OP_ASSERT_FAIL: write_failed_assertion(w); break;
    case OP_MEMBAR: ptx_emit_guarded(w, "membar.gl"); break;
    default: ptx_emit_guarded(w, "%s", opcode_info(w->at->opcode)->mnemonic); break;
    }
}

static const char *lane_mask(PtxWriter *w, unsigned index) {
    return w->at->src[index].kind == OPERAND_NONE ? "0xFFFFFFFF" : ptx_source(w, index, TYPE_B32);
}

static bool shuffle_may_lack_lanes(const PtxWriter *w) {
    const Operand *mask = &w->at->src[2];
    bool names_all =
        mask->kind == OPERAND_NONE || (mask->kind == OPERAND_IMMEDIATE && mask->bits == UINT32_MAX);
    return !names_all || instruction_is_guarded(w->at) || w->has_partial_warp || w->calls ||
           w->at - w->kernel->code < w->all_lanes_from;
}

// What the card gives for a lane that takes no part is undefined, so a lane that would ask for one
// asks for itself. Returns the selector that does that.
static const char *select_present_lane(PtxWriter *w, const char *selector, const char *mask) {
    Opcode opcode = w->at->opcode;
    const char *own = ptx_compute(w, TYPE_U32, "mov.u32", "%%laneid");
    const char *from = ptx_compute(w, TYPE_U32, "and.b32", "%s, %d", selector, PTX_WARP_SIZE - 1);
    if (opcode != OP_SHFL_IDX) {
        const char *step = opcode == OP_SHFL_UP ? "sub.u32" : "add.u32";
        from = ptx_compute(w, TYPE_U32, opcode == OP_SHFL_BFLY ? "xor.b32" : step, "%s, %s", own,
                           from);
    }
    const char *present = ptx_compute(w, TYPE_B32, "mov.b32", "0");
    ptx_emit_guarded(w, "vote.sync.ballot.b32 %s, %s, %s", present,
                     ptx_compute(w, TYPE_PRED, "mov.pred", "1"), mask);
    // A lane beyond the warp shifts to 0, and is left to the shuffle itself.
    const char *bit = ptx_compute(w, TYPE_B32, "shl.b32", "1, %s", from);
    const char *absent = ptx_compute(w, TYPE_B32, "and.b32", "%s, %s", bit,
                                     ptx_compute(w, TYPE_B32, "not.b32", "%s", present));
    return ptx_compute(w, TYPE_U32, "selp.b32", "%s, %s, %s", opcode == OP_SHFL_IDX ? own : "0",
                       selector, ptx_compute(w, TYPE_PRED, "setp.ne.b32", "%s, 0", absent));
}

static void write_shuffle(PtxWriter *w, const char *mode, const char *result) {
    const char *value = ptx_source_register(w, 0, w->at->type);
    const Operand *given = &w->at->src[1];
    const char *selector = given->kind == OPERAND_IMMEDIATE
                               ? ptx_text(w, "%" PRIu64, given->bits % PTX_WARP_SIZE)
                               : ptx_source(w, 1, TYPE_U32);
    const char *mask = lane_mask(w, 2);
    if (shuffle_may_lack_lanes(w))
        selector = select_present_lane(w, selector, mask);
    int last_lane = w->at->opcode == OP_SHFL_UP ? 0 : PTX_WARP_SIZE - 1;
    ptx_emit_guarded(w, "shfl.sync.%s.b32 %s, %s, %s, %d, %s", mode, result, value, selector,
                     last_lane, mask);
}

void ptx_write_warp_operation(PtxWriter *w) {
    const Instruction *at = w->at;
    if (at->opcode == OP_BAR_WARP) {
        ptx_emit_guarded(w, "bar.warp.sync %s", lane_mask(w, 0));
        return;
    }
    OperandSlot slots[MAX_OPERANDS];
    instruction_slots(at, slots);
    g_auto(GStrv) words = g_strsplit(opcode_info(at->opcode)->mnemonic, ".", 2);
    const char *result = ptx_operand(w, slots);
    if (at->opcode == OP_ACTIVEMASK) {
        ptx_emit_guarded(w, "activemask.b32 %s", result);
    } else if (g_str_equal(words[0], "shfl")) {
        write_shuffle(w, words[1], result);
    } else {
        const char *value = ptx_source(w, 0, at->timing == TIMING_SHUFFLE ? at->type : TYPE_PRED);
        ptx_emit_guarded(w, "%s.sync.%s.%s %s, %s, %s", words[0], words[1], type_name(at->type),
                         result, value, lane_mask(w, 1));
    }
}
