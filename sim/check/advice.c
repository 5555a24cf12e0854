// The likely fix for a race, from the shape of the kernel round its two accesses.
#include "sim/check/rehearsal.h"

static bool has_opcode(const Kernel *kernel, Opcode opcode) {
    for (unsigned pc = 0; pc < kernel->length; pc++)
        if (kernel->code[pc].opcode == opcode)
            return true;
    return false;
}

// Whether the kernel seems to pass a lock or a flag from thread to thread.
static bool signals(const Checker *checker) {
    const Kernel *kernel = checker->pass.plan->kernel;
    for (unsigned pc = 0; pc < kernel->length; pc++) {
        const Site *site = &checker->sites[pc];
        if (site->is_strong && site->write_count && !site->is_volatile_data)
            return true;
    }
    return false;
}

static bool same_operand(const Instruction *a, const Instruction *b) {
    return a->symbol == b->symbol && a->offset == b->offset && a->src[0].kind == b->src[0].kind &&
           a->src[0].index == b->src[0].index && a->src[0].bits == b->src[0].bits;
}

// Whether the two are parts of one load, change and store.
static bool is_update(const Kernel *kernel, uint32_t writer, uint32_t other) {
    const Instruction *store = &kernel->code[writer];
    if (store->opcode != OP_ST || other > writer)
        return false;
    for (uint32_t pc = writer; pc-- && kernel->code[pc].opcode != OP_BAR;)
        if (kernel->code[pc].opcode == OP_LD && same_operand(&kernel->code[pc], store))
            return other == writer || other == pc;
    return false;
}

#define SPELT(assembly, cuda) (kernel->is_cuda ? (cuda) : (assembly))

static bool is_barrier(const Instruction *at, Distance distance) {
    return !instruction_is_guarded(at) && (at->opcode == OP_BAR || at->opcode == OP_BAR_COUNT ||
                                           (at->opcode == OP_BAR_WARP && distance == SAME_TEAM));
}

static void go_to(GArray *paths, uint32_t pc) {
    g_array_append_val(paths, pc);
}

// A return is taken to lead to any caller.
static void go_on(GArray *paths, const Kernel *kernel, uint32_t pc) {
    const Instruction *at = &kernel->code[pc];
    bool jumps = at->opcode == OP_BRA || at->opcode == OP_CALL;
    if (jumps)
        go_to(paths, instruction_target(at));
    for (uint32_t call = 0; at->opcode == OP_RET && call < kernel->length; call++)
        if (kernel->code[call].opcode == OP_CALL)
            go_to(paths, call + 1);
    if (instruction_is_guarded(at) || !(jumps || opcode_leaves(at->opcode)))
        go_to(paths, pc + 1);
}

static bool leads_without_barrier(const Kernel *kernel, uint32_t from, uint32_t to,
                                  Distance distance) {
    g_autofree bool *seen = g_new0(bool, kernel->length);
    g_autoptr(GArray) paths = g_array_new(false, false, sizeof(uint32_t));
    go_on(paths, kernel, from);
    for (unsigned i = 0; i < paths->len && !seen[to]; i++) {
        uint32_t pc = g_array_index(paths, uint32_t, i);
        if (pc >= kernel->length || seen[pc] || is_barrier(&kernel->code[pc], distance))
            continue;
        seen[pc] = true;
        go_on(paths, kernel, pc);
    }
    return seen[to];
}

// Where a barrier stands between their lines, and they meet only from one trip of a loop to the
// next; otherwise NULL. The loop may have been unrolled.
static const char *second_barrier(Checker *checker, uint32_t a, uint32_t b, Distance distance) {
    const Plan *plan = checker->pass.plan;
    const Kernel *kernel = plan->kernel;
    const Instruction *code = kernel->code, *barrier = NULL;
    uint32_t top = code[a].line < code[b].line ? a : b, bottom = a + b - top;
    bool top_has_run = false;
    for (const Instruction *at = code; at < code + bottom; at++) {
        top_has_run |= at->line == code[top].line;
        if (top_has_run && is_barrier(at, distance) && at->line >= code[top].line &&
            at->line <= code[bottom].line)
            barrier = at;
    }
    if (!barrier || code[a].line == code[b].line ||
        leads_without_barrier(kernel, top, bottom, distance) ||
        !leads_without_barrier(kernel, bottom, top, distance))
        return NULL;
    g_autoptr(GString) fix = g_string_new("the barrier at ");
    describe_line(plan->program, barrier->line, barrier->line, fix);
    g_string_append_printf(
        fix, " orders them only within one trip of the loop, so put another %s after ",
        barrier->opcode == OP_BAR_WARP ? SPELT("bar.warp.sync", "__syncwarp()")
                                       : SPELT("bar.sync", "__syncthreads()"));
    describe_line(plan->program, code[bottom].line, barrier->line, fix);
    return defects_intern(&checker->defects, fix->str);
}

const char *advice_for_race(Checker *checker, const Site *site, const Site *other,
                            Distance distance) {
    const Plan *plan = checker->pass.plan;
    const Kernel *kernel = plan->kernel;
    uint32_t pc = (uint32_t)(site - checker->sites), other_pc = (uint32_t)(other - checker->sites);
    bool updates = is_update(kernel, pc, other_pc);
    bool mixed = site->is_strong != other->is_strong;
    bool locks = has_opcode(kernel, OP_ATOM_CAS) || has_opcode(kernel, OP_ATOM_EXCH);
    bool hands_over =
        !mixed && (locks || (!updates && distance == OTHER_BLOCK && signals(checker)));
    if (hands_over && has_opcode(kernel, OP_MEMBAR))
        return "a lock or flag orders them only if both threads use the same one, and a fence "
               "comes between the write and its release";
    if (hands_over)
        return SPELT("if a lock or flag is meant to order them, put membar before releasing it",
                     "if a lock or flag is meant to order them, call __threadfence() before "
                     "releasing it");
    if (updates)
        return SPELT("use an atomic such as atom.add, or give each thread its own element",
                     "use an atomic such as atomicAdd(), or give each thread its own element");
    if (site->kind == SITE_STORE && other == site)
        return "give each thread its own element, or let only one write";
    if (distance == OTHER_BLOCK)
        return mixed ? "no barrier spans blocks, so move one to another launch; or for a flag, "
                       "make both atomic or volatile"
                     : "no barrier spans blocks, so use a second array or another launch";
    const char *in_loop = second_barrier(checker, pc, other_pc, distance);
    if (in_loop)
        return in_loop;
    if (distance == SAME_TEAM &&
        (site->is_volatile_data || other->is_volatile_data || plan->threads <= plan->warp_size))
        return SPELT("a warp's lanes need not run in step, so put bar.warp.sync between them",
                     "a warp's lanes need not run in step, so put __syncwarp() between them");
    if (distance == SAME_TEAM)
        return SPELT(
            "put bar.sync between them, or bar.warp.sync if only one warp takes part",
            "put __syncthreads() between them, or __syncwarp() if only one warp takes part");
    return SPELT("put bar.sync between them", "put __syncthreads() between them");
}
