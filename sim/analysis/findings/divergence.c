// Divergence: the lanes that sit idle between a branch and the place where its paths meet again.
#include "sim/analysis/findings/inquiry.h"

// Paths that keep this share of their lanes are as good as whole.
#define WHOLE_ENOUGH 0.85

typedef struct {
    const Kernel *kernel;
    const Counters *profile;
    uint32_t pc, target;
    uint32_t first, end; // the instructions that run with the lanes apart
} Branch;

// The closing branch of a loop that holds `branch` and lies before its join moves `first` back.
static void find_extent(Branch *branch) {
    const Instruction *code = branch->kernel->code;
    branch->first = branch->pc + 1;
    branch->end = MIN(code[branch->pc].join, branch->kernel->length);
    for (uint32_t pc = branch->pc; pc < branch->end; pc++)
        if (code[pc].opcode == OP_BRA)
            branch->first = MIN(branch->first, instruction_target(&code[pc]));
}

// Whether a predicate comes from setting a whole number against a fixed limit.
static bool compares_with_limit(const Kernel *kernel, uint32_t pc) {
    const Instruction *test = producer_of(kernel, pc, false);
    if (test && test->type == TYPE_PRED)
        return compares_with_limit(kernel, (uint32_t)(test - kernel->code));
    if (!test || test->opcode != OP_SETP || type_is_float(test->type) ||
        test->compare == COMPARE_EQUAL || test->compare == (COMPARE_LESS | COMPARE_GREATER))
        return false;
    return !producer_of(kernel, (uint32_t)(test - kernel->code), true);
}

// It only sends threads beyond the edge past the work, once for each warp; or it parts just one
// warp of each launch, as a loop over the data does at its end.
static bool is_bounds_check(const Branch *branch, unsigned launches) {
    const Instruction *code = branch->kernel->code;
    const uint64_t *count = branch->profile[branch->pc].count;
    bool in_loop = branch->first <= branch->pc;
    bool one_sided = branch->target == branch->end || code[branch->target].opcode == OP_EXIT ||
                     code[branch->pc + 1].opcode == OP_EXIT;
    bool once = count[COUNT_INSTRUCTIONS] <= branch->profile[0].count[COUNT_INSTRUCTIONS];
    bool rare = count[COUNT_DIVERGENT_BRANCHES] <= launches;
    return (in_loop ? rare : one_sided && (once || rare)) &&
           compares_with_limit(branch->kernel, branch->pc);
}

typedef struct {
    int line;
    double cycles, lanes, whole_lanes;
    uint64_t splits;
} Loss;

static Loss loss_at(const Inquiry *inquiry, const Branch *branch) {
    const Counters *profile = branch->profile;
    Loss loss = {.line = branch->kernel->code[branch->pc].line,
                 .whole_lanes = lanes_active(&profile[branch->pc]),
                 .splits = profile[branch->pc].count[COUNT_DIVERGENT_BRANCHES]};
    if (branch->first <= branch->pc && branch->first > 0)
        loss.whole_lanes = MAX(loss.whole_lanes, lanes_active(&profile[branch->first - 1]));
    Counters apart = {0};
    for (uint32_t pc = branch->first; pc < branch->end; pc++)
        counters_add(&apart, &profile[pc]);
    loss.lanes = lanes_active(&apart);
    if (loss.lanes < WHOLE_ENOUGH * loss.whole_lanes)
        loss.cycles = (double)slots_taken(&apart) * inquiry->slot_cycles *
                      (1 - loss.lanes / loss.whole_lanes);
    return loss;
}

// Branches within one that has been counted add nothing to it.
static void add_kernel(const Inquiry *inquiry, unsigned index, Loss *worst, double *cycles) {
    const Kernel *kernel = &inquiry->program->kernels[index];
    const Counters *profile = inquiry->result->profile[index];
    for (uint32_t pc = 0; pc + 1 < kernel->length; pc++) {
        if (kernel->code[pc].opcode != OP_BRA || !profile[pc].count[COUNT_DIVERGENT_BRANCHES])
            continue;
        Branch branch = {.kernel = kernel,
                         .profile = profile,
                         .pc = pc,
                         .target = instruction_target(&kernel->code[pc])};
        find_extent(&branch);
        if (is_bounds_check(&branch, inquiry->kernels[index].launches))
            continue;
        Loss loss = loss_at(inquiry, &branch);
        *cycles += loss.cycles;
        if (loss.cycles > worst->cycles)
            *worst = loss;
        if (loss.cycles > 0)
            pc = MAX(pc, branch.end - 1);
    }
}

void find_divergence(Inquiry *inquiry) {
    Loss worst = {0};
    double cycles = 0;
    for (unsigned kernel = 0; kernel < inquiry->program->kernel_count; kernel++)
        add_kernel(inquiry, kernel, &worst, &cycles);
    const char *group = inquiry->machine->arch == ARCH_GPU ? "warp" : "SIMD vector";
    inquiry_offer(inquiry, "divergence", worst.line, MIN(cycles, inquiry->cycles),
                  "Divergence: this branch splits %ss, leaving %.3g of %.3g lanes active; give "
                  "neighbouring threads work that takes the same path.",
                  group, worst.lanes, worst.whole_lanes);
}
