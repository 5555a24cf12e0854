#include "isa/flow.h"

#include "isa/flow_graph.h"

#include <string.h>

enum { LONGEST_SPIN_LOOP = 256 }; // instructions; bounds the work for deeply nested loops

static void place_joins(Kernel *kernel) {
    g_autofree uint32_t *after = flow_post_dominators(kernel);
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        Instruction *instruction = &kernel->code[pc];
        bool forks = instruction->opcode == OP_CALL ||
                     (instruction->opcode == OP_BRA && instruction_is_guarded(instruction));
        instruction->join = forks && after[pc] < kernel->length ? after[pc] : NO_PC;
        if (instruction->join != NO_PC)
            kernel->code[instruction->join].is_join = true;
    }
}

static bool steers(Opcode opcode) {
    return opcode_info(opcode)->timing == TIMING_CONTROL;
}

static bool mark(Slice *slice, unsigned location) {
    bool added = !slice->has[location];
    slice->has[location] = true;
    return added;
}

// Adds what the instruction reads, if the slice needs it. Returns whether the slice grew.
static bool grow_slice(Slice *slice, const Instruction *instruction, bool *decides) {
    Uses uses = instruction_uses(instruction);
    Opcode opcode = instruction->opcode;
    // Any store may be the one that a load in the slice reads.
    bool needed = steers(opcode) || (slice->reads_memory && opcode_writes_memory(opcode));
    bool computes = false, grew = false;
    for (unsigned i = 0; i < uses.write_count; i++)
        computes |= slice->has[uses.writes[i]];
    if (!needed && !computes) {
        // A warp operation's guard decides who waits, whatever becomes of its result.
        bool waits = opcode_info(opcode)->section == SECTION_WARP &&
                     instruction->guard.kind == OPERAND_PREDICATE;
        return waits && mark(slice, FIRST_PREDICATE + instruction->guard.index);
    }
    if (decides)
        *decides = computes;
    if (computes && opcode_reads_memory(opcode) && !slice->reads_memory)
        slice->reads_memory = grew = true;
    for (unsigned i = 0; i < uses.read_count; i++)
        grew |= mark(slice, uses.reads[i]);
    for (const Operand *src = instruction->src; src < instruction->src + MAX_SOURCES; src++)
        slice->reads_clock |= src->kind == OPERAND_SPECIAL && special_changes(src->index);
    return grew;
}

Slice flow_control_slice(const Kernel *kernel, uint32_t first, uint32_t last, const bool *chosen,
                         bool *decides) {
    Slice slice = {0};
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t pc = last + 1; pc-- > first;)
            if (!chosen || chosen[pc])
                grew |=
                    grow_slice(&slice, &kernel->code[pc], decides ? &decides[pc - first] : NULL);
    }
    return slice;
}

static bool updates_itself(const Instruction *instruction) {
    Uses uses = instruction_uses(instruction);
    for (unsigned w = 0; w < uses.write_count; w++)
        for (unsigned r = 0; r < uses.read_count; r++)
            if (uses.writes[w] == uses.reads[r])
                return true;
    return false;
}

// Whether it reads what another thread may be about to change.
static bool listens(const Instruction *instruction) {
    return opcode_reads_memory(instruction->opcode) && instruction->dst[0].kind &&
           (instruction->is_volatile || opcode_writes_memory(instruction->opcode));
}

static bool *find_listeners(const Kernel *kernel) {
    bool *leads = g_new0(bool, kernel->length + 1);
    for (uint32_t pc = 0; pc < kernel->length; pc++)
        leads[pc] = listens(&kernel->code[pc]);
    flow_mark_leading(kernel, leads);
    return leads;
}

// A loop may be waiting if its way out depends on an atomic or a volatile load, or on a plain load
// and on nothing that counts or walks. So may one that calls a function with either of the first
// two.
static bool may_spin(const Kernel *kernel, uint32_t first, uint32_t last, bool **listeners) {
    bool decides[LONGEST_SPIN_LOOP] = {0}, advances = false;
    if (last - first >= LONGEST_SPIN_LOOP)
        return false;
    for (const Instruction *at = &kernel->code[first]; at < &kernel->code[last]; at++) {
        if (at->opcode != OP_CALL)
            continue;
        *listeners = *listeners ? *listeners : find_listeners(kernel);
        if ((*listeners)[instruction_target(at)])
            return true;
    }
    if (!flow_control_slice(kernel, first, last, NULL, decides).reads_memory)
        return false;
    for (uint32_t pc = first; pc <= last; pc++) {
        const Instruction *instruction = &kernel->code[pc];
        if (!decides[pc - first])
            continue;
        if (instruction->is_volatile || opcode_writes_memory(instruction->opcode))
            return true;
        advances |= updates_itself(instruction);
    }
    return !advances;
}

static void count_locations(Kernel *kernel, const uint16_t *locations, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (locations[i] < FIRST_PREDICATE)
            kernel->registers = MAX(kernel->registers, locations[i] + 1U);
        else
            kernel->predicates = MAX(kernel->predicates, locations[i] + 1U - FIRST_PREDICATE);
}

void flow_analyse(Kernel *kernel) {
    g_autofree bool *listeners = NULL; // until a loop has a call
    if (!kernel->machine_code)         // which brings its own
        place_joins(kernel);
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        Instruction *instruction = &kernel->code[pc];
        Uses uses = instruction_uses(instruction);
        count_locations(kernel, uses.reads, uses.read_count);
        count_locations(kernel, uses.writes, uses.write_count);
        if (instruction->opcode == OP_BRA && instruction_target(instruction) <= pc)
            instruction->may_spin =
                may_spin(kernel, instruction_target(instruction), pc, &listeners);
    }
}

bool *flow_find_targets(const Kernel *kernel) {
    bool *is_target = g_new0(bool, kernel->length + 1);
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
        if (strchr(opcode_info(at->opcode)->operands, 'l'))
            is_target[instruction_target(at)] = true;
    return is_target;
}
