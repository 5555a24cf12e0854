// Branches, barriers and warp operations.
#include "isa/ptx/read/reader.h"

void read_branch(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    statement_take(s, "uni");
    reader_add(r, step_branch(reader_label(r, reader_argument(r, s, 0)->token.text)));
}

static Operand compare(Reader *r, Type type, Operand a, Compare how, Operand b) {
    Operand holds = reader_temporary(r, TYPE_PRED);
    reader_add(r, step_of(OP_SETP, type, holds, a, b, NO_OPERAND))->code.compare = how;
    return holds;
}

void reader_branch_if(Reader *r, Type type, Operand value, Compare how, uint64_t bits,
                      uint32_t label) {
    Operand holds = compare(r, type, value, how, immediate(bits));
    reader_add(r, step_branch(label))->code.guard = holds;
}

// A binary search among the labels from `first` up to `end`.
static void branch_among(Reader *r, Operand index, const GArray *labels, unsigned first,
                         unsigned end) {
    for (unsigned middle; (middle = (first + end) / 2) > first; first = middle) {
        uint32_t upper = reader_new_label(r);
        reader_branch_if(r, TYPE_U32, index, COMPARE_GREATER | COMPARE_EQUAL, middle, upper);
        branch_among(r, index, labels, first, middle);
        reader_add(r, step_label(upper));
    }
    reader_add(r, step_branch(g_array_index(labels, uint32_t, first)));
}

void read_indexed_branch(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    statement_take(s, "idx uni");
    const Name *list = reader_find(r, reader_argument(r, s, 1)->token.text);
    if (!list || !list->targets) {
        scan_fail(&r->scanner, "brx.idx needs a list of .branchtargets before it");
        return;
    }
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(uint32_t));
    Scanner targets = unit_scanner(r->routine->function->unit, list->targets, NULL);
    do {
        uint32_t label = reader_label(r, scan_take(&targets).text);
        g_array_append_val(labels, label);
    } while (scan_mark(&targets, ','));
    branch_among(r, reader_operand(r, s, 0, TYPE_U32), labels, 0, labels->len);
}

// "And" and "or" follow from counting the threads for which a predicate is false, or true.
static void read_reducing_barrier(Reader *r, Statement *s) {
    bool all = statement_take(s, "and"), counts = statement_take(s, "popc");
    bool has_count = s->argument_count > 3;
    statement_take(s, "or");
    Operand vote = reader_operand(r, s, has_count ? 3 : 2, TYPE_PRED);
    vote.negated ^= all;
    Operand total =
        reader_compute(r, OP_BAR_COUNT, TYPE_NONE, reader_operand(r, s, 1, TYPE_U32),
                       has_count ? reader_operand(r, s, 2, TYPE_U32) : immediate(0), vote);
    if (!counts)
        total = compare(r, TYPE_U32, total, all ? COMPARE_EQUAL : COMPARE_GREATER, immediate(0));
    reader_assign(r, reader_argument(r, s, 0), counts ? TYPE_U32 : TYPE_PRED, total);
}

// Larger clusters are refused, so each block is its own. Its threads meet where they wait.
static void read_cluster_barrier(Reader *r, Statement *s) {
    statement_take(s, "arrive release relaxed acquire");
    if (statement_take(s, "wait"))
        reader_add(r, step_of(OP_BAR, TYPE_NONE, NO_OPERAND, immediate(0), NO_OPERAND, NO_OPERAND));
}

void read_barrier(Reader *r, Statement *s, Opcode opcode) {
    statement_take(s, "cta aligned sync");
    if (statement_take(s, "cluster")) {
        read_cluster_barrier(r, s);
        return;
    }
    if (statement_take(s, "red")) {
        read_reducing_barrier(r, s);
        return;
    }
    if (statement_take(s, "arrive"))
        opcode = OP_BAR_ARRIVE;
    if (statement_take(s, "warp"))
        opcode = OP_BAR_WARP;
    bool has_count = opcode == OP_BAR_ARRIVE || (opcode == OP_BAR && s->argument_count > 1);
    reader_add(r, step_of(opcode, TYPE_NONE, NO_OPERAND, reader_operand(r, s, 0, TYPE_U32),
                          has_count ? reader_operand(r, s, 1, TYPE_U32) : NO_OPERAND, NO_OPERAND));
}

// An mbarrier here is the arrivals still pending, then those that each phase expects, and in its
// top bit the phase. The last to arrive begins the next phase. Its other forms are in
// expansions.def.
void read_memory_barrier(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    bool drops = statement_take(s, "arrive_drop");
    statement_take(s, "noComplete");
    if (!drops && !statement_take(s, "arrive"))
        reader_refuse_statement(r, s);
    reader_expand(r, s,
                  "mov.u32 %%t0, %s; mov.b64 %%w0, {%%t0, %s}; neg.s64 %%w0, %%w0; "
                  "atom.release.M.add.u64 %%w1, $1, %%w0;"
                  "add.u64 %%w0, %%w0, %%w1; mov.b64 {%%t1, %%t2}, %%w0; setp.eq.u32 %%q0, %%t1, 0;"
                  "and.b32 %%t2, %%t2, 0x7FFFFFFF; mov.b64 %%w0, {%%t2, 0x80000000};"
                  "@%%q0 red.M.add.u64 $1, %%w0; mov.b64 $0, %%w1;",
                  s->argument_count > 2 ? "$2" : "1", drops ? "%t0" : "0");
}

void read_hint(Reader *r, Statement *s, Opcode opcode) {
    (void)r, (void)opcode;
    s->word_count = 0;
}

// Within a block, every thread already sees stores in their order.
void read_fence(Reader *r, Statement *s, Opcode opcode) {
    if (statement_take(s, "cta"))
        r->fenced_block = true;
    else
        reader_add(r, step_bare(opcode));
    read_hint(r, s, opcode);
}

static Opcode take_warp_opcode(Reader *r, Statement *s) {
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++) {
        const OpcodeInfo *info = opcode_info(opcode);
        if (info->section == SECTION_WARP &&
            strncmp(info->mnemonic, s->name.start, s->name.length) == 0 &&
            statement_take(s, info->mnemonic + s->name.length + 1))
            return opcode;
    }
    reader_refuse_statement(r, s);
    return OP_VOTE_ANY;
}

// The forms without .sync are among the lanes that happen to be together.
void read_warp_operation(Reader *r, Statement *s, Opcode opcode) {
    opcode = take_warp_opcode(r, s);
    Step step = step_bare(opcode);
    Instruction *code = &step.code;
    code->type = reader_type(r, s, 0)->type;
    if (!(opcode_info(opcode)->types >> code->type & 1))
        reader_refuse_statement(r, s);
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(code, slots);
    code->dst[0] = reader_result(r, reader_argument(r, s, 0), slots[0].type);
    code->src[0] = reader_operand(r, s, 1, slots[1].type);
    code->bounded = text_is(s->name, "shfl");
    if (code->bounded && s->arguments[0].count == 2)
        code->dst[1] = reader_result(r, &s->arguments[0].terms[1], TYPE_PRED);
    if (code->bounded)
        code->src[1] = reader_compute(r, OP_PRMT, TYPE_B32, reader_operand(r, s, 2, TYPE_U32),
                                      reader_operand(r, s, 3, TYPE_U32), immediate(0x0540));
    code->src[slots[count - 1].index] =
        statement_take(s, "sync")
            ? reader_operand(r, s, s->argument_count - 1, TYPE_U32)
            : reader_compute(r, OP_ACTIVEMASK, TYPE_B32, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    reader_add(r, step);
}
