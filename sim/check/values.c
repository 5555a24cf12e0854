// Uninitialised values in registers.
#include "sim/check/values.h"
#include "sim/exec/team.h"

// What a result's lanes will be. They are worked out first, since a result may replace a source.
typedef struct {
    uint32_t unset;
    Provenance origins[MAX_LANES];
} Result;

Provenance *values_origins(Checker *checker, unsigned entry) {
    const Layout *layout = &checker->pass.plan->layout;
    BlockCheck *block = checker->block;
    if (!block->origins)
        block->origins =
            g_new0(Provenance, (size_t)layout->warps * layout->scoreboard_entries * MAX_LANES);
    return block->origins + (checker->validity + entry - block->validity) * MAX_LANES;
}

Provenance values_origin(Checker *checker, const Op *op, unsigned entry, size_t lane) {
    if (checker->validity[entry].has_origin >> lane & 1)
        return values_origins(checker, entry)[lane];
    const Kernel *kernel = checker->pass.plan->kernel;
    Site *site = &checker->sites[op - checker->pass.plan->ops];
    bool is_register = entry <= kernel->registers;
    char name[16] = "a variable";
    if (!kernel->is_cuda)
        g_snprintf(name, sizeof name, "%c%u", is_register ? 'r' : 'p',
                   entry - 1 - (is_register ? 0 : kernel->registers));
    Source source = {SOURCE_REGISTER, op->instruction->line, kernel->is_cuda,
                     .array.name = (char *)defects_intern(&checker->defects, name)};
    return origin_new(checker, site, &source, 0);
}

void values_unset(Checker *checker, unsigned entry, uint32_t lanes) {
    checker->validity[entry].unset |= lanes;
    checker->validity[entry].has_origin |= lanes;
}

static void report_from_source(Checker *checker, const Op *op, Provenance origin, uint32_t lanes,
                               const char *use, const Touch *store) {
    size_t lane = lowest_bit(lanes);
    const Executor *x = &checker->executor;
    Defect *defect = origin_report(checker, x->plan->program, origin, count_bits(lanes));
    if (!defect)
        return;
    uint32_t thread = x->warp->first_thread + (uint32_t)lane;
    defect->site = checker_site(checker, thread, (uint32_t)(op - x->plan->ops),
                                store ? store->address[lane] : 0);
    describe_thread(x->plan, x->block, thread, defect->what);
    g_string_append_printf(defect->what, " %s", use);
    if (store) {
        uint64_t offset;
        Array array = touch_array(checker, store, lane, &offset);
        array_format_element(&array, offset / type_bytes(array.type), defect->what);
    }
    if (op->instruction->line != defect->cause.line) {
        g_string_append(defect->what, " at ");
        describe_line(x->plan->program, op->instruction->line, defect->cause.line, defect->what);
    }
}

void values_report(Checker *checker, const Op *op, const Provenance *origins, uint32_t lanes,
                   const char *use, const Touch *store) {
    for (uint32_t alike; lanes; lanes &= ~alike) {
        Provenance first = origins[lowest_bit(lanes)];
        alike = 0;
        FOR_EACH_BIT (lane, lanes)
            alike |= (uint32_t)origins_share_source(origins[lane], first) << lane;
        report_from_source(checker, op, first, alike, use, store);
    }
}

static unsigned operand_entry(const Checker *checker, const Operand *operand, unsigned word) {
    return operand->kind == OPERAND_PREDICATE
               ? scoreboard_entry(checker->pass.plan->kernel, FIRST_PREDICATE + operand->index)
               : register_entry(operand, word);
}

static uint32_t unset_lanes(const Checker *checker, const Operand *operand, unsigned word) {
    return checker->validity[operand_entry(checker, operand, word)].unset;
}

// A whole warp's, in a loop that the compiler can turn into vector instructions.
static void copy_origins(Provenance *restrict to, const Provenance *restrict from,
                         Provenance mark) {
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        to[lane] = from[lane] | mark;
}

// Where the entry is unset in these lanes, so is the result.
HOT_INLINE void inherit(Checker *checker, const Op *op, unsigned entry, uint32_t lanes,
                        Provenance mark, Result *result) {
    lanes &= checker->validity[entry].unset & ~result->unset;
    if (!lanes)
        return;
    uint32_t blank = lanes & ~checker->validity[entry].has_origin;
    Provenance fresh = blank ? values_origin(checker, op, entry, lowest_bit(blank)) : 0;
    const Provenance *origins = lanes != blank ? values_origins(checker, entry) : NULL;
    if (lanes == UINT32_MAX && !blank)
        copy_origins(result->origins, origins, mark);
    else
        FOR_EACH_BIT (lane, lanes)
            result->origins[lane] =
                (origins && !(blank >> lane & 1) ? origins[lane] : fresh) | mark;
    result->unset |= lanes;
}

static void assign(Checker *checker, unsigned entry, uint32_t mask, const Result *result) {
    Validity *validity = &checker->validity[entry];
    validity->unset = (validity->unset & ~mask) | result->unset;
    validity->has_origin |= result->unset;
    Provenance *origins = result->unset ? values_origins(checker, entry) : NULL;
    if (result->unset == UINT32_MAX)
        copy_origins(origins, result->origins, 0);
    else
        FOR_EACH_BIT (lane, result->unset)
            origins[lane] = result->origins[lane];
}

// The lanes whose result is what it is whatever the unset sources hold.
static uint32_t settled_lanes(const Checker *checker, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Operand *src = instruction->src;
    Opcode opcode = instruction->opcode;
    uint32_t settled = 0;
    if (instruction->type == TYPE_PRED && (opcode == OP_AND || opcode == OP_OR))
        for (unsigned i = 0; i < 2; i++) {
            uint32_t value = warp_predicate(checker->executor.warp, op->flags[i]);
            settled |= (opcode == OP_OR ? value : ~value) & ~unset_lanes(checker, &src[i], 0);
        }
    bool cancels = (opcode == OP_XOR || opcode == OP_SUB) && src[0].kind == src[1].kind &&
                   src[0].index == src[1].index && type_kind(instruction->type) != KIND_FLOAT;
    return cancels ? UINT32_MAX : settled;
}

// A compiler packs and unpacks the fields of a struct with these, and its padding with them.
static bool only_moves_bits(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_CVT:
        return type_kind(instruction->type) != KIND_FLOAT &&
               type_kind(instruction->from_type) != KIND_FLOAT;
    case OP_AND:
    case OP_OR: return instruction->type != TYPE_PRED;
    case OP_SHL:
    case OP_SHR:
    case OP_BFE:
    case OP_PRMT: return true;
    default: return false;
    }
}

static void compute_word(Checker *checker, const Op *op, const Site *site, uint32_t mask,
                         unsigned word, Result *result) {
    const Instruction *instruction = op->instruction;
    const Operand *src = instruction->src;
    unsigned guard = operand_entry(checker, &instruction->guard, 0);
    inherit(checker, op, guard, checker->executor.warp->active, ORIGIN_COMPUTED, result);
    if (instruction->opcode == OP_MOV) {
        inherit(checker, op, operand_entry(checker, &src[0], word), mask, 0, result);
        return;
    }
    if (instruction->opcode == OP_SELP) {
        uint32_t first = warp_predicate(checker->executor.warp, op->flags[2]);
        inherit(checker, op, operand_entry(checker, &src[2], 0), mask, ORIGIN_COMPUTED, result);
        inherit(checker, op, register_entry(&src[0], word), mask & first, 0, result);
        inherit(checker, op, register_entry(&src[1], word), mask & ~first, 0, result);
        return;
    }
    bool moves = checker->pass.plan->kernel->is_cuda && only_moves_bits(instruction);
    mask &= ~settled_lanes(checker, op);
    for (unsigned i = 0; moves && i < site->read_count; i++)
        mask &= site->reads[i] == guard ? UINT32_MAX : checker->validity[site->reads[i]].unset;
    for (unsigned i = 0; i < site->read_count; i++)
        inherit(checker, op, site->reads[i], mask, moves ? 0 : ORIGIN_COMPUTED, result);
}

static void compute(Checker *checker, const Op *op, const Site *site, uint32_t mask) {
    Result results[G_N_ELEMENTS(site->writes)];
    for (unsigned word = 0; word < site->write_count; word++) {
        results[word].unset = 0;
        compute_word(checker, op, site, mask, word, &results[word]);
    }
    for (unsigned word = 0; word < site->write_count; word++)
        assign(checker, site->writes[word], mask, &results[word]);
}

static void use(Checker *checker, const Op *op, const Operand *operand, unsigned words,
                uint32_t lanes, const char *how) {
    Result used;
    used.unset = 0;
    for (unsigned word = 0; word < words; word++)
        inherit(checker, op, operand_entry(checker, operand, word), lanes, 0, &used);
    values_report(checker, op, used.origins, used.unset, how, NULL);
}

// NULL if the instruction only carries the operand along.
static const char *manner_of_use(const Op *op, const Site *site, const OperandSlot *slot) {
    if (slot->role == ROLE_MEMORY)
        return slot->type == TYPE_S32 && !op->instruction->by_offset ? "uses it in an index"
                                                                     : "uses it in an address";
    if (slot->role != ROLE_SOURCE || site->kind == SITE_STORE ||
        (is_shuffle(op->instruction->opcode) && slot->index == 0))
        return NULL;
    return site->kind == SITE_ATOMIC ? "uses it in an atomic" : "uses it";
}

void values_follow(Checker *checker, const Op *op, Site *site, uint32_t mask) {
    const Instruction *instruction = op->instruction;
    if (site->kind == SITE_ARITHMETIC) {
        compute(checker, op, site, mask);
        return;
    }
    use(checker, op, &instruction->guard, 1, checker->executor.warp->active,
        "decides by it what to do");
    for (const OperandSlot *slot = op->slots; slot < op->slots + op->slot_count; slot++) {
        const char *how = manner_of_use(op, site, slot);
        if (how)
            use(checker, op, &instruction->src[slot->index],
                slot->role == ROLE_MEMORY && op->region ? 1 : MAX(slot->registers, 1), mask, how);
    }
}

static Provenance shuffled_origin(Checker *checker, const Gathering *gathering, size_t lane) {
    const Executor *x = &checker->executor;
    const Op *op = gathering_op(x->plan, gathering, lane);
    int asked = team_shuffle_source(x->plan, x->warp, op, (unsigned)lane);
    size_t from = asked < 0 ? lane : (lane & ~(size_t)(x->plan->warp_size - 1)) + (size_t)asked;
    if (!(gathering->lanes >> from & 1))
        return origin_new(checker, &checker->sites[op - x->plan->ops],
                          &(Source){SOURCE_ABSENT_LANE, .line = op->instruction->line},
                          (uint64_t)asked) |
               ORIGIN_COMPUTED;
    op = gathering_op(x->plan, gathering, from);
    unsigned entry = register_entry(&op->instruction->src[0], 0);
    return checker->validity[entry].unset >> from & 1 ? values_origin(checker, op, entry, from) : 0;
}

void values_meet(Checker *checker, const Gathering *gathering) {
    const Plan *plan = checker->pass.plan;
    uint32_t lanes = gathering->lanes, doubtful = 0;
    for (const Group *group = gathering->groups; group < gathering->end; group++) {
        const Instruction *instruction = &plan->kernel->code[group->pc];
        if ((group->lanes & lanes) && is_shuffle(instruction->opcode) &&
            (count_bits(lanes) < plan->warp_size ||
             (unset_lanes(checker, &instruction->src[0], 0) & lanes)))
            doubtful = lanes;
    }
    Provenance origins[MAX_LANES];
    FOR_EACH_BIT (lane, doubtful)
        origins[lane] = shuffled_origin(checker, gathering, lane);
    for (const Group *group = gathering->groups; group < gathering->end; group++) {
        const Site *site = &checker->sites[group->pc];
        for (unsigned i = 0; (group->lanes & lanes) && i < site->write_count; i++)
            checker->validity[site->writes[i]].unset &= ~(group->lanes & lanes);
        FOR_EACH_BIT (lane, group->lanes & doubtful)
            if (origins[lane] && site->write_count) {
                values_origins(checker, site->writes[0])[lane] = origins[lane];
                values_unset(checker, site->writes[0], 1U << lane);
            }
    }
}
