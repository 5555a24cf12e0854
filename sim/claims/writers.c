#include "sim/claims/writers.h"

#include "sim/model/turns.h"
#include "sim/run/inspect.h"

#include <inttypes.h>
#include <string.h>

// Threads that wait for each other may spin longer in another order, but not for ever.
enum { SPARE_STEPS = 10000000 };

typedef struct {
    uint64_t physical, bytes;
    uint64_t writes;
    const Launch *launch; // of the last of them
    uint64_t block;
    uint32_t thread;
    int line;
} Watch;

static void note_writes(const Executor *x, const Op *op, Watch *watch) {
    FOR_EACH_BIT (lane, x->access.lanes[SPACE_GLOBAL]) {
        uint64_t address = x->access.address[lane];
        if (address >= watch->physical + watch->bytes ||
            address + x->access.bytes <= watch->physical)
            continue;
        watch->writes++;
        watch->launch = x->plan->launch;
        watch->block = x->block->index;
        watch->thread = x->warp->first_thread + (uint32_t)lane;
        watch->line = op->instruction->line;
    }
}

static bool replay_launch(const Plan *plan, Watch *watches, unsigned count, uint64_t *steps_left) {
    Grid grid = {.plan = plan, .end_block = plan->blocks};
    Turns turns = {0};
    Executor x;
    executor_init(&x, plan);
    bool has_work = turns_next(&turns, &grid, &x, false);
    for (; has_work && *steps_left; --*steps_left) {
        const Op *op = &plan->ops[x.warp->pc];
        x.clock++;
        executor_step(&x, op);
        if ((x.events & EVENT_ACCESSED) && op->instruction->opcode != OP_LD)
            for (unsigned i = 0; i < count; i++)
                note_writes(&x, op, &watches[i]);
        has_work = turns_follow_step(&turns, &grid, &x);
    }
    turns_clear(&turns);
    return !has_work && !grid.fault.kind;
}

static bool replay(const Run *run, const Memory *memory, Watch *watches, unsigned count) {
    const Program *program = run_job(run)->program;
    uint64_t steps_left =
        2 * run_result(run)->counters.count[COUNT_THREAD_INSTRUCTIONS] + SPARE_STEPS;
    bool finished = true;
    for (unsigned i = 0; finished && i < program->launch_count; i++) {
        Plan *plan = plan_new(memory, &program->launches[i], MAX_LANES, run_warp_size(run),
                              run_options(run)->vectors);
        finished = replay_launch(plan, watches, count, &steps_left);
        plan_free(plan);
    }
    return finished;
}

// If the element came out otherwise this time, another of its writers may have been the last.
static void describe_writes(const Program *program, const Watch *watch, bool is_same,
                            GString *out) {
    if (!watch->writes) {
        g_string_append(out, is_same ? "; no thread wrote that element" : "");
        return;
    }
    if (watch->writes == 1)
        g_string_append(out, "; that element was written by ");
    else
        g_string_append_printf(out, "; that element was written %" PRIu64 " times, %s by ",
                               watch->writes, is_same ? "last" : "once");
    describe_thread(&(Plan){.program = program, .launch = watch->launch},
                    &(Block){.index = watch->block}, watch->thread, out);
    g_string_append_printf(out, " at line %d", program_origin(program, watch->line).line);
}

void name_writers(const Run *run, const WrongElement *elements, unsigned count) {
    g_autofree Watch *watches = g_new0(Watch, count);
    for (unsigned i = 0; i < count; i++) {
        const Region *region = &run_memory(run)->regions[elements[i].array];
        watches[i].bytes = type_bytes(region->type);
        watches[i].physical = region->physical + elements[i].index * watches[i].bytes;
    }
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    Memory memory = {.remarks = remarks_new()};
    bool known =
        memory_init(&memory, run_job(run), ignored) && replay(run, &memory, watches, count);
    for (unsigned i = 0; known && i < count; i++) {
        uint64_t offset = elements[i].index * watches[i].bytes;
        bool is_same = memcmp(memory.regions[elements[i].array].data + offset,
                              run_memory(run)->regions[elements[i].array].data + offset,
                              watches[i].bytes) == 0;
        g_autoptr(GString) message = g_string_new(NULL);
        describe_writes(run_job(run)->program, &watches[i], is_same, message);
        diagnostic_append(elements[i].diagnostic, message->str);
    }
    memory_clear(&memory);
    remarks_free(memory.remarks);
}
