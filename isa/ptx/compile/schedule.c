// Orders the steps between two branches as ptxas would, so that loads start early and a warp has
// other work while it waits. This is list scheduling: of the steps whose operands would be ready,
// the one with the longest chain behind it goes first. A step moves ahead of earlier ones only
// while there are registers to spare for its result.
#include "isa/ptx/compile/liveness.h"
#include "isa/ptx/compile/passes.h"

enum {
    WINDOW = 64,                // how far a task may move ahead
    USUAL_REGISTERS = 28,       // leaves a little room below the 32 that full occupancy allows
    LARGE_BLOCK_REGISTERS = 58, // likewise, below the 64 that a block of 1024 threads allows
    SPARE_REGISTERS = 8,
};

// One step, or those that issue together. Bit k of a mask is the task k + 1 places earlier.
typedef struct {
    uint32_t first, end; // steps
    uint64_t follows, reads_from;
    unsigned latency, chain; // cycles to its result, and to the end of all that depends on it
    unsigned words, readers; // of its result; the readers are those still to be placed
    unsigned ready_cycle;    // of its result; 0 until it has been placed
    bool holds_registers;    // beyond those that it would in the order it was written
} Task;

// The tasks that last wrote and read a cell, counting from 1 through the whole routine.
typedef struct {
    uint32_t writer, reader;
    uint64_t earlier_readers; // as seen from `reader`
} Usage;

typedef struct {
    Routine *routine;
    GArray *tasks, *placed; // the second of Step
    Usage *usage;
    int *live_words; // at each step, in the order it was written
    int most_words;
} Scheduler;

static Task *task_at(const Scheduler *s, uint32_t index) {
    return &g_array_index(s->tasks, Task, index);
}

// A compiler's rough idea, the same for every machine.
static unsigned nominal_latency(const Instruction *code) {
    enum { ARITHMETIC = 4, NEARBY = 24, MEMORY = 200 };
    if (code->opcode == OP_LD)
        return code->space == SPACE_SHARED || code->space == SPACE_CONST ? NEARBY : MEMORY;
    return code->timing >= TIMING_DIVIDE && code->opcode != OP_ST ? NEARBY : ARITHMETIC;
}

// Nothing moves past such a step.
static bool is_fixed(const Routine *routine, Step *step) {
    const Instruction *code = &step->code;
    for (const Operand *src = code->src; src < code->src + MAX_SOURCES; src++)
        if (src->kind == OPERAND_SPECIAL && special_changes(src->index))
            return true;
    FOR_EACH_TOUCH (touch, step)
        if (routine_cell(routine, touch->cells.first)->fixed >= FIRST_PASSING_REGISTER)
            return true;
    bool is_access = code->opcode == OP_LD || code->opcode == OP_ST;
    return is_access ? code->is_volatile
                     : !step_is_arithmetic(step) && code->timing != TIMING_SHUFFLE;
}

// Stores keep their order, and so do warp operations, which old code takes for barriers too.
static bool must_keep_order(const Step *earlier, const Step *later) {
    const Instruction *a = &earlier->code, *b = &later->code;
    if (step_is_arithmetic(earlier) || earlier->reads_only || later->reads_only ||
        (a->opcode == OP_LD && b->opcode == OP_LD))
        return false;
    if (a->opcode != OP_LD && b->opcode != OP_LD)
        return true;
    return a->space == b->space || a->space == SPACE_GENERIC || b->space == SPACE_GENERIC;
}

static uint64_t moved_back(uint64_t mask, uint32_t places) {
    return places < WINDOW ? mask << places : 0;
}

static uint64_t mask_of(uint32_t earlier, uint32_t number) {
    return earlier && earlier != number ? moved_back(1, number - earlier - 1) : 0;
}

static void note_touch(Task *task, uint32_t number, Usage *usage, bool writes) {
    uint64_t readers =
        mask_of(usage->reader, number) | moved_back(usage->earlier_readers, number - usage->reader);
    task->follows |= mask_of(usage->writer, number) | (writes ? readers : 0);
    task->reads_from |= writes ? 0 : mask_of(usage->writer, number);
    *usage = writes ? (Usage){.writer = number} : (Usage){usage->writer, number, readers};
}

static void add_task(Scheduler *s, uint32_t run_start, uint32_t first, uint32_t end) {
    uint32_t number = s->tasks->len + 1;
    const Step *head = routine_step(s->routine, first);
    Task task = {.first = first, .end = end, .latency = nominal_latency(&head->code)};
    for (uint32_t i = first; i < end; i++)
        FOR_EACH_TOUCH (touch, routine_step(s->routine, i)) {
            task.words = touch->writes ? touch->cells.count : task.words;
            FOR_EACH_CELL (cell, touch->cells)
                note_touch(&task, number, &s->usage[cell], touch->writes);
        }
    uint32_t visible = MIN(s->tasks->len - run_start, WINDOW);
    for (uint32_t k = 0; k < visible && !step_is_arithmetic(head); k++)
        if (must_keep_order(routine_step(s->routine, task_at(s, number - k - 2)->first), head))
            task.follows |= UINT64_C(1) << k;
    task.follows &= ~moved_back(UINT64_MAX, visible);
    task.reads_from &= task.follows;
    g_array_append_val(s->tasks, task);
}

#define FOR_EACH_EARLIER(earlier, task, mask)                                                      \
    for (uint64_t left = (mask); left; left &= left - 1)                                           \
        for (Task * (earlier) = (task)-1 - __builtin_ctzll(left); (earlier); (earlier) = NULL)

static void measure_chains(Task *first, Task *end) {
    for (Task *task = end; task-- > first;) {
        task->chain += task->latency;
        FOR_EACH_EARLIER (earlier, task, task->reads_from) {
            earlier->chain = MAX(earlier->chain, task->chain);
            earlier->readers++;
        }
    }
}

// UINT_MAX while something that it follows has not been placed.
static unsigned start_cycle(Task *task, unsigned now) {
    FOR_EACH_EARLIER (earlier, task, task->follows)
        if (!earlier->ready_cycle)
            return UINT_MAX;
    FOR_EACH_EARLIER (earlier, task, task->reads_from)
        now = MAX(now, earlier->ready_cycle);
    return now;
}

// `oldest` is the first task that has not been placed, which can always go.
static Task *choose(const Scheduler *s, Task *oldest, Task *end, unsigned now) {
    int spare = s->most_words - s->live_words[oldest->first];
    end = MIN(end - oldest, WINDOW) + oldest;
    for (const Task *task = oldest; task < end; task++)
        spare -= task->holds_registers ? (int)task->words : 0;
    Task *best = oldest;
    unsigned best_start = start_cycle(oldest, now);
    for (Task *task = oldest + 1; task < end; task++) {
        if (task->ready_cycle || (int)task->words > spare ||
            (best_start == now && task->chain <= best->chain))
            continue;
        unsigned start = start_cycle(task, now);
        if (start < best_start || (start == best_start && task->chain > best->chain)) {
            best = task;
            best_start = start;
        }
    }
    return best;
}

static void place_tasks(Scheduler *s, Task *oldest, Task *end) {
    measure_chains(oldest, end);
    for (unsigned now = 0; oldest < end; now++) {
        Task *task = choose(s, oldest, end, now);
        now = start_cycle(task, now);
        task->ready_cycle = now + task->latency;
        task->holds_registers = true;
        FOR_EACH_EARLIER (earlier, task, task->reads_from)
            earlier->holds_registers &= --earlier->readers > 0;
        g_array_append_vals(s->placed, routine_step(s->routine, task->first),
                            task->end - task->first);
        while (oldest < end && oldest->ready_cycle)
            oldest++;
    }
}

static bool issues_with_previous(const Routine *routine, uint32_t index) {
    const Step *step = routine_step(routine, index);
    return step->group && step->group == step[-1].group && step_is_arithmetic(step) &&
           step_is_arithmetic(step - 1);
}

static void schedule_run(Scheduler *s, uint32_t first, uint32_t end) {
    uint32_t run_start = s->tasks->len;
    for (uint32_t next; first < end; first = next) {
        for (next = first + 1; next < end && issues_with_previous(s->routine, next);)
            next++;
        add_task(s, run_start, first, next);
    }
    if (s->tasks->len > run_start)
        place_tasks(s, task_at(s, run_start), task_at(s, s->tasks->len));
}

// Returns the most at any step.
static int count_live_words(const Routine *routine, int *words) {
    Liveness liveness = liveness_of(routine);
    for (uint32_t cell = 0; cell < routine->cells->len; cell++)
        if (!routine_cell(routine, cell)->is_predicate)
            FOR_EACH_STRETCH (stretch, &liveness, cell) {
                words[(stretch->from + MOMENTS - 1) / MOMENTS]++;
                words[(stretch->to + MOMENTS - 1) / MOMENTS]--;
            }
    liveness_clear(&liveness);
    int most = 0;
    for (unsigned i = 1; i < routine->steps->len; i++) {
        words[i] += words[i - 1];
        most = MAX(most, words[i]);
    }
    return most;
}

void routine_schedule(Routine *routine) {
    uint32_t count = routine->steps->len;
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(Task));
    g_autofree Usage *usage = g_new0(Usage, routine->cells->len);
    g_autofree int *live_words = g_new0(int, count + 1);
    int most = count_live_words(routine, live_words);
    Scheduler s = {routine,
                   tasks,
                   g_array_sized_new(false, false, sizeof(Step), count),
                   usage,
                   live_words,
                   CLAMP(most + SPARE_REGISTERS, USUAL_REGISTERS,
                         most <= LARGE_BLOCK_REGISTERS ? LARGE_BLOCK_REGISTERS : MAX_REGISTERS)};
    for (uint32_t first = 0, i = 0; i < count; i++)
        if (is_fixed(routine, routine_step(routine, i))) {
            schedule_run(&s, first, i);
            g_array_append_vals(s.placed, routine_step(routine, i), 1);
            first = i + 1;
        }
    g_array_unref(routine->steps);
    routine->steps = s.placed;
}
