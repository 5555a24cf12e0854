#include "sim/exec/fault.h"

#include "sim/exec/print.h"

#include <inttypes.h>

enum { MOST_PLACES_LISTED = 4 };

void describe_place(Dim3 size, uint64_t index, GString *out) {
    Dim3 place = dim3_place(size, index);
    if (size.z > 1)
        g_string_append_printf(out, "(%u, %u, %u)", place.x, place.y, place.z);
    else if (size.y > 1)
        g_string_append_printf(out, "(%u, %u)", place.x, place.y);
    else
        g_string_append_printf(out, "%u", place.x);
}

static void describe_block(const Plan *plan, const Block *block, GString *out) {
    g_string_append(out, "block ");
    describe_place(plan->launch->grid, block->index, out);
    if (plan->program->launch_count > 1)
        g_string_append_printf(out, " in launch %u", plan_launch_index(plan) + 1);
}

void describe_thread(const Plan *plan, const Block *block, uint32_t thread, GString *out) {
    g_string_append(out, "thread ");
    describe_place(plan->launch->block, thread, out);
    g_string_append(out, " of ");
    describe_block(plan, block, out);
}

static const char *access_verb(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_LD ? " reads " : (opcode == OP_ST ? " writes " : " updates ");
}

// PTX declares arrays as bytes. One that is reached only through pointers has yet to get a type.
static Type element_type(const Instruction *access, const Region *region) {
    bool is_untyped = region->type == TYPE_U8 && !region->data && access->symbol == NO_SYMBOL;
    return is_untyped && region->bytes % type_bytes(access->type) == 0 ? access->type
                                                                       : region->type;
}

static void describe_access(const Instruction *instruction, const Fault *fault, GString *out) {
    const Region *region = fault->region;
    g_string_append(out, access_verb(instruction));
    if (!region) {
        g_string_append_printf(out, "address 0x%" PRIx64, (uint64_t)fault->value);
        return;
    }
    int64_t size = type_bytes(element_type(instruction, region)),
            within = (fault->value % size + size) % size;
    if (instruction->vector > 1)
        g_string_append_printf(out, "%u elements from ", instruction->vector);
    if (within)
        g_string_append_printf(out, "byte %" PRId64 " of ", within);
    g_string_append_printf(out, "%s[%" PRId64 "]", region->name, (fault->value - within) / size);
}

static void describe_bounds(const Kernel *kernel, const Instruction *access, const Region *region,
                            GString *out) {
    if (!region) {
        g_string_append(out, kernel->is_cuda
                                 ? ", which is in no memory of the GPU's"
                                 : ", which is in no array; `lea` gives an element's address");
        return;
    }
    if (!region->bytes) {
        g_string_append_printf(out, ", but this launch gives %s no bytes", region->name);
        return;
    }
    uint64_t elements = region->bytes / type_bytes(element_type(access, region));
    g_string_append_printf(out, ", but %s has %" PRIu64 " element%s (0 to %" PRIu64 ")",
                           region->name, elements, elements == 1 ? "" : "s", elements - 1);
}

typedef struct {
    uint32_t pc, wait, threads;
} Waiters;

static void count_waiters(GArray *places, const Group *group) {
    // A group at a barrier has already stepped past it.
    Waiters found = {group->pc - (group->wait >= WAIT_BARRIER), group->wait, 0};
    unsigned i = 0;
    while (i < places->len && (g_array_index(places, Waiters, i).pc != found.pc ||
                               g_array_index(places, Waiters, i).wait != found.wait))
        i++;
    if (i == places->len)
        g_array_append_val(places, found);
    g_array_index(places, Waiters, i).threads += count_bits(group->lanes);
}

// Returns the first place where threads wait, which unlike the last is the same on every machine.
static uint32_t describe_deadlock(const Plan *plan, const Block *block, GString *out) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Waiters));
    for (uint32_t w = 0; w < plan->layout.warps; w++) {
        const Warp *warp = block_warp(plan, block, w);
        for (unsigned g = 0; g < warp->group_count; g++)
            count_waiters(places, &warp->groups[g]);
    }
    g_string_append(out, "deadlock: no thread of ");
    describe_block(plan, block, out);
    g_string_append(out, " can go on");
    for (unsigned i = 0; i < MIN(places->len, MOST_PLACES_LISTED); i++) {
        const Waiters *place = &g_array_index(places, Waiters, i);
        const Instruction *at = &plan->kernel->code[place->pc];
        g_string_append_printf(out, "; %u wait%s at line %d for ", place->threads,
                               place->threads == 1 ? "s" : "", at->line);
        uint32_t barrier = place->wait - WAIT_BARRIER;
        if (place->wait == WAIT_TEAM)
            g_string_append_printf(out, "the other lanes of a %s",
                                   opcode_info(at->opcode)->mnemonic);
        else
            g_string_append_printf(out, "%u to reach barrier %u",
                                   block->barriers[barrier].needed ? block->barriers[barrier].needed
                                                                   : block->live_threads,
                                   barrier);
    }
    return g_array_index(places, Waiters, 0).pc;
}

static DiagnosticKind describe(const Plan *plan, const Fault *fault, GString *out) {
    const Instruction *instruction = &plan->kernel->code[fault->pc];
    describe_thread(plan, fault->block, fault->thread, out);
    switch (fault->kind) {
    case FAULT_OUT_OF_BOUNDS:
        if (!fault->region && plan->memory->explain_stray) {
            const char *title =
                plan->memory->explain_stray(access_verb(instruction), (uint64_t)fault->value, out);
            g_string_prepend(g_string_prepend(out, ": "), title);
            return DIAG_OUT_OF_BOUNDS;
        }
        g_string_prepend(out, "out of bounds: ");
        describe_access(instruction, fault, out);
        describe_bounds(plan->kernel, instruction, fault->region, out);
        return DIAG_OUT_OF_BOUNDS;
    case FAULT_MISALIGNED:
        g_string_prepend(out, "misaligned: ");
        describe_access(instruction, fault, out);
        g_string_append_printf(out, ", but this access must start at a multiple of %u bytes",
                               type_bytes(instruction->type) * instruction->vector);
        return DIAG_MISALIGNED;
    case FAULT_WRONG_SPACE:
        describe_access(instruction, fault, out);
        g_string_append_printf(out, ", but this instruction cannot do that in %s memory",
                               space_name(fault->region->space));
        break;
    case FAULT_CALL_DEPTH:
        if (plan->kernel->is_cuda) {
            g_string_append(out, " overflows its stack; cudaDeviceSetLimit(cudaLimitStackSize, "
                                 "bytes) makes that larger");
            return DIAG_OUT_OF_BOUNDS;
        }
        g_string_append_printf(out, " overflows its stack: calls nest at most %d deep",
                               MAX_CALL_DEPTH);
        break;
    case FAULT_ASSERT:
        g_string_truncate(out, 0);
        describe_assertion(plan, fault, out);
        return DIAG_ASSERT;
    case FAULT_BARRIER_NUMBER:
        g_string_append_printf(out, " waits at barrier %" PRId64 ", but there are only 0 to %d",
                               fault->value, MAX_BARRIERS - 1);
        break;
    case FAULT_NOT_IN_MASK:
        g_string_append_printf(out, " is lane %u, which its own mask 0x%08" PRIx64 " leaves out",
                               fault->thread % plan->warp_size, (uint64_t)fault->value);
        break;
    default: g_string_append(out, " reached a trap"); break;
    }
    return DIAG_FAULT;
}

void fault_diagnose(const Plan *plan, const Fault *fault, Diagnostics *diagnostics) {
    if (fault->kind == FAULT_HOST_MEMORY) {
        program_diagnose(plan->program, diagnostics, DIAG_LIMIT, (Place){plan->launch->line, 0},
                         "this computer has too little memory for the threads of this launch");
        return;
    }
    g_autoptr(GString) message = g_string_new(NULL);
    uint32_t pc = fault->pc;
    DiagnosticKind kind = DIAG_DEADLOCK;
    if (fault->kind == FAULT_DEADLOCK)
        pc = describe_deadlock(plan, fault->block, message);
    else
        kind = describe(plan, fault, message);
    program_diagnose(plan->program, diagnostics, kind, (Place){plan->kernel->code[pc].line, 0},
                     "%s", message->str);
}
