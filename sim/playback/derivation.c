#include "sim/playback/derivation.h"

#include "sim/playback/formula.h"

enum { SLICE_STEPS = 1 << 13 };

// One execution of an instruction by the thread. An order of 0 means none.
typedef struct {
    uint64_t order;
    uint32_t pc;
} Link;

typedef struct {
    Link self, parents[MAX_SOURCES];
    uint64_t times, sources[MAX_SOURCES], result;
} Execution;

// A loop may have run an instruction once more since its result was used, so two are kept.
typedef struct {
    Execution latest, previous;
} History;

struct Derivation {
    Survey *survey;
    unsigned array;
    FirstWrite write;
    const Kernel *kernel;
    Run *run;       // NULL once it is done with
    uint64_t start; // the replay begins at or before this cycle
    bool started;
    uint64_t executed;
    History *histories;           // for each pc
    Link writers[LOCATION_COUNT]; // of each register and predicate
    GArray *steps;
};

static Execution *follow(const Derivation *derivation, Link link) {
    History *history = &derivation->histories[link.pc];
    if (!link.order)
        return NULL;
    if (history->latest.self.order == link.order)
        return &history->latest;
    return history->previous.self.order == link.order ? &history->previous : NULL;
}

// The instruction has already run, so a source that it overwrote is taken from its writer. Any
// other corrects its writer, since an atomic's result arrives after its issue.
static void note_source(Derivation *derivation, Execution *execution,
                        const Instruction *instruction, unsigned index, uint64_t value) {
    int location = operand_location(&instruction->src[index]);
    Link link = location < 0 ? (Link){0} : derivation->writers[location];
    Execution *writer = follow(derivation, link);
    bool own = writer && location == operand_location(&derivation->kernel->code[link.pc].dst[0]);
    if (location >= 0 && location == operand_location(&instruction->dst[0]))
        value = writer ? writer->result : 0;
    else if (own)
        writer->result = value;
    execution->sources[index] = value;
    // A counter's past is where it started, and not each time round the loop.
    bool counts = writer && link.pc == execution->self.pc;
    execution->parents[index] = counts ? writer->parents[index] : link;
}

static void note_execution(Derivation *derivation, const Executor *x, uint32_t pc, unsigned lane) {
    const Op *op = &x->plan->ops[pc];
    History *history = &derivation->histories[pc];
    Execution execution = {.self = {++derivation->executed, pc},
                           .times = history->latest.times + 1};
    for (const OperandSlot *slot = op->slots; slot < op->slots + op->slot_count; slot++) {
        uint64_t value =
            slot->role == ROLE_LABEL ? 0 : operand_value(x->plan, x->warp, op, slot, lane);
        if (slot->role == ROLE_RESULT)
            execution.result = value;
        else
            note_source(derivation, &execution, op->instruction, slot->index, value);
    }
    *history = (History){execution, history->latest};
    Uses uses = instruction_uses(op->instruction);
    for (unsigned i = 0; i < uses.write_count; i++)
        derivation->writers[uses.writes[i]] = execution.self;
}

static void observe(void *context, const Issue *issue) {
    Derivation *derivation = context;
    const Executor *x = issue->executor;
    const FirstWrite *write = &derivation->write;
    unsigned lane = write->thread - x->warp->first_thread;
    if (x->block->index != write->block || lane >= x->plan->lanes ||
        plan_launch_index(x->plan) != write->launch || issue->cycle >= write->after_cycle ||
        derivation->steps)
        return;
    for (unsigned i = 0; i < x->plan->ops[issue->pc].length; i++)
        if ((i ? issue->lanes : issue->mask) >> lane & 1)
            note_execution(derivation, x, issue->pc + i, lane);
}

static int compare_orders(const void *a, const void *b) {
    uint64_t first = (*(Execution *const *)a)->self.order,
             second = (*(Execution *const *)b)->self.order;
    return (first > second) - (first < second);
}

// The write, and all that its index came from, with each instruction once.
static GPtrArray *find_ancestry(const Derivation *derivation) {
    GPtrArray *found = g_ptr_array_new();
    g_autofree bool *seen = g_new0(bool, derivation->kernel->length);
    g_ptr_array_add(found, &derivation->histories[derivation->write.pc].latest);
    for (unsigned i = 0; i < found->len; i++) {
        const Execution *execution = found->pdata[i];
        bool only_index = opcode_writes_memory(derivation->kernel->code[execution->self.pc].opcode);
        for (unsigned source = 0; source < (only_index ? 1 : MAX_SOURCES); source++) {
            Execution *parent = follow(derivation, execution->parents[source]);
            if (parent && !seen[parent->self.pc]) {
                seen[parent->self.pc] = true;
                g_ptr_array_add(found, parent);
            }
        }
    }
    g_ptr_array_sort(found, compare_orders);
    return found;
}

static void clear_step(void *data) {
    DerivedStep *step = data;
    g_free(step->formula);
    g_free(step->numbers);
    g_free(step->result);
}

static DerivedStep describe(const Derivation *derivation, const Execution *execution,
                            bool is_write) {
    const Kernel *kernel = derivation->kernel;
    uint32_t pc = execution->self.pc;
    GString *formula = g_string_new(NULL), *numbers = g_string_new(NULL),
            *result = g_string_new(NULL);
    if (is_write) {
        formula_write_place(kernel, pc, NULL, formula);
        formula_write_place(kernel, pc, execution->sources, numbers);
        array_format_element(&run_job(derivation->run)->program->arrays[derivation->array],
                             derivation->write.element, result);
    } else {
        formula_write(kernel, pc, NULL, formula);
        formula_write(kernel, pc, execution->sources, numbers);
        formula_write_result(kernel, pc, execution->result, result);
    }
    if (g_string_equal(numbers, result))
        g_string_truncate(numbers, 0);
    g_autofree char *constant = g_strconcat("= ", result->str, NULL);
    if (g_str_has_suffix(formula->str, constant))
        g_string_truncate(result, 0);
    return (DerivedStep){kernel->code[pc].line, execution->times, g_string_free(formula, false),
                         g_string_free(numbers, false), g_string_free(result, false)};
}

static void conclude(Derivation *derivation) {
    g_autoptr(GPtrArray) ancestry = find_ancestry(derivation);
    derivation->steps = g_array_new(false, false, sizeof(DerivedStep));
    g_array_set_clear_func(derivation->steps, clear_step);
    for (unsigned i = 0; i < ancestry->len; i++) {
        DerivedStep step = describe(derivation, ancestry->pdata[i], i + 1 == ancestry->len);
        g_array_append_val(derivation->steps, step);
    }
    g_clear_pointer(&derivation->run, run_free);
}

// Goes back one snapshot, and notes whether the thread's block had yet to begin there.
static void go_back(Derivation *derivation) {
    Checkpoint checkpoint = survey_checkpoint(derivation->survey, derivation->start);
    run_restore(derivation->run, checkpoint.snapshot);
    snapshot_unref(checkpoint.snapshot);
    const Grid *grid = run_grid(derivation->run);
    derivation->started = !checkpoint.cycle || !grid ||
                          grid->next_block <= derivation->write.block ||
                          run_result(derivation->run)->launch_count <= derivation->write.launch;
    derivation->start = checkpoint.cycle - 1;
}

const GArray *derivation_steps(Derivation *derivation, int64_t deadline_us) {
    g_autoptr(Diagnostics) already_known = diagnostics_new();
    uint64_t end = derivation->write.after_cycle;
    while (!derivation->steps) {
        if (!derivation->started)
            go_back(derivation);
        else if (run_advance_to(derivation->run, end, SLICE_STEPS, already_known) != RUN_GOING ||
                 run_cycle(derivation->run) >= end)
            conclude(derivation);
        if (g_get_monotonic_time() >= deadline_us)
            break;
    }
    return derivation->steps;
}

Derivation *derivation_new(Survey *survey, unsigned array, const FirstWrite *write) {
    Derivation *derivation = g_new0(Derivation, 1);
    derivation->survey = survey;
    derivation->array = array;
    derivation->write = *write;
    derivation->start = write->after_cycle - 1;
    derivation->run = survey_new_run(survey);
    run_set_observer(derivation->run, (Observer){.issued = observe, .context = derivation});
    const Program *program = run_job(derivation->run)->program;
    derivation->kernel = &program->kernels[program->launches[write->launch].kernel];
    derivation->histories = g_new0(History, derivation->kernel->length);
    return derivation;
}

void derivation_free(Derivation *derivation) {
    if (!derivation)
        return;
    run_free(derivation->run);
    g_clear_pointer(&derivation->steps, g_array_unref);
    g_free(derivation->histories);
    g_free(derivation);
}
