#include "sim/check/scout.h"

#include "isa/ptx/module.h"
#include "sim/check/rehearsal.h"
#include "sim/exec/sharing.h"
#include "sim/model/estimate.h"

struct Scout {
    Checker *checker; // which checks nothing, but can undo a launch
    const RunOptions *options;
    GArray *spent; // steps, for each kernel
    Launch *next, *spare;
    uint64_t allowed; // steps, for this launch
};

static void advance(Model *model, uint64_t instructions) {
    Checker *checker = (Checker *)model;
    Grid *grid = &checker->pass.grid;
    Executor *x = &checker->executor;
    while (checker->has_work && grid->instructions < instructions) {
        const Op *op = &grid->plan->ops[x->warp->pc];
        Site *site = &checker->sites[x->warp->pc];
        if (site->kind == SITE_STORE || site->kind == SITE_ATOMIC) {
            accesses_save_pages(checker, op, site,
                                x->warp->active & warp_predicate(x->warp, op->guard));
            if (checker->lacks_memory)
                return;
        }
        x->clock = grid->instructions++;
        executor_step(x, op);
        checker->has_work = turns_follow_step(&checker->turns, grid, x);
    }
}

static void begin(Model *model, Grid *grid) {
    Checker *checker = (Checker *)model;
    executor_init(&checker->executor, grid->plan);
    checker->executor.results_only = true;
    checker->has_work = turns_next(&checker->turns, grid, &checker->executor, false);
}

static void end(Model *model) {
    turns_clear(&((Checker *)model)->turns);
}

Scout *scout_new(const Memory *memory, unsigned warp_size, const RunOptions *options) {
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){.checker = checker_new(memory, warp_size, options->vectors),
                     .options = options,
                     .spent = g_array_new(false, true, sizeof(uint64_t))};
    Model *model = &scout->checker->model;
    model->begin = begin;
    model->advance = advance;
    model->end = end;
    return scout;
}

void scout_free(Scout *scout) {
    if (!scout)
        return;
    checker_free(scout->checker);
    g_array_unref(scout->spent);
    g_free(scout);
}

void scout_forget(Scout *scout, const Region *region) {
    checker_forget(scout->checker, region);
}

static bool may_leave_out_lanes(const Instruction *at) {
    if (opcode_info(at->opcode)->section != SECTION_WARP)
        return false;
    OperandSlot slots[MAX_OPERANDS];
    const OperandSlot *last = &slots[instruction_slots(at, slots) - 1];
    const Operand *mask = &at->src[last->index];
    return last->optional && mask->kind &&
           (mask->kind != OPERAND_IMMEDIATE || (uint32_t)mask->bits != UINT32_MAX);
}

// Local memory holds arrays that are indexed at run time, a stack, and what an assert says.
static bool machine_code_obscures(const Kernel *kernel) {
    bool obscures = kernel->local_bytes || ptx_needs_heap(kernel);
    for (uint32_t pc = 0; !obscures && pc < kernel->length; pc++)
        obscures = may_leave_out_lanes(&kernel->code[pc]);
    return obscures;
}

static uint64_t *spent_on(Scout *scout, unsigned kernel) {
    g_array_set_size(scout->spent, MAX(scout->spent->len, kernel + 1));
    return &g_array_index(scout->spent, uint64_t, kernel);
}

// Whether an overrun from one shared or constant variable into the next would go unseen.
static bool blurs_variables(const Kernel *machine_code) {
    for (const Instruction *at = machine_code->code; at < machine_code->code + machine_code->length;
         at++)
        if (opcode_reads_memory(at->opcode) || opcode_writes_memory(at->opcode))
            if (at->space == SPACE_CONST ? at->src[0].kind == OPERAND_REGISTER
                                         : at->space != SPACE_GLOBAL && at->symbol == NO_SYMBOL)
                return true;
    return false;
}

// Scouting adds a sixth to the cost of timing, and would double that of what is only estimated.
// Where machine code hides no fault, it only gives a surer line, and is worth less.
static uint64_t allowance(Scout *scout, const Launch *next, const Launch *spare) {
    enum { FOR_LINES_ALONE = 1000000 };
    const Kernel *kernels = scout->checker->memory->job->program->kernels;
    const Kernel *kernel = &kernels[spare->kernel];
    bool blurs = blurs_variables(&kernels[next->kernel]);
    bool always_timed = scout->options->timing != TIMED_AUTO || !estimate_allowed(kernel);
    if (machine_code_obscures(kernel) || (blurs && always_timed))
        return UINT64_MAX;
    uint64_t budget = blurs ? scout->options->exact_instructions : FOR_LINES_ALONE;
    return budget - MIN(*spent_on(scout, spare->kernel), budget);
}

static void swap_launches(Scout *scout) {
    Launch other = *scout->next;
    *scout->next = *scout->spare;
    *scout->spare = other;
}

void scout_begin(Scout *scout, Launch *next, Launch *spare) {
    scout->allowed = allowance(scout, next, spare);
    if (!scout->allowed)
        return;
    scout->next = next;
    scout->spare = spare;
    swap_launches(scout);
    Checker *checker = scout->checker;
    sharing_begin_trial(checker->memory->sharing);
    checker_open_stage(checker, next);
    pass_begin(&checker->pass, 0, checker->pass.plan->blocks);
}

// A limit is no fault: the machine code may stay within it.
static bool found_fault(Checker *checker) {
    g_autoptr(GString) printed = g_string_new(NULL);
    bool found = false;
    remarks_take(checker->stage.remarks, printed, checker->failure);
    for (unsigned i = 0; i < checker->failure->len; i++)
        found |= ((const Diagnostic *)checker->failure->pdata[i])->kind != DIAG_LIMIT;
    g_ptr_array_set_size(checker->failure, 0);
    return found;
}

static void come_back(Scout *scout) {
    Checker *checker = scout->checker;
    Kernel *kernel = &checker->memory->job->program->kernels[scout->next->kernel];
    *spent_on(scout, scout->next->kernel) += checker->pass.grid.instructions;
    bool found = found_fault(checker);
    checker->lacks_memory = false;
    checker_close_stage(checker);
    undo_all(&checker->undo);
    sharing_end_trial(checker->memory->sharing);
    if (!found)
        swap_launches(scout);
    else if (!kernel->fallback)
        kernel->fallback = g_strdup("a trial of its PTX met a fault, which SASS may hide");
}

bool scout_advance(Scout *scout, uint64_t steps, uint64_t left, uint64_t limit) {
    Checker *checker = scout->checker;
    Pass *pass = &checker->pass;
    if (!pass->plan)
        return true;
    uint64_t until = MIN(pass->grid.instructions + steps, scout->allowed);
    while (
        pass_advance(pass, until, left - MIN(pass_issues(pass), left), limit, checker->failure) &&
        !grid_stopped(&pass->grid) && !checker->lacks_memory &&
        pass->grid.instructions < scout->allowed)
        if (pass->grid.instructions >= until)
            return false;
    come_back(scout);
    return true;
}

bool scout_progress(const Scout *scout, RunProgress *progress) {
    return checker_progress(scout->checker, progress);
}
