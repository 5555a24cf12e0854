// Where each instruction is in the core. The model settles an instruction's whole journey at once,
// so this reads from its recorded stages what has happened by now.
#include "sim/trace/pipeline_chart.h"
#include "viz/views/cpu/cpu.h"

#include <string.h>

// How many of the instructions that have left the core are kept for the chart.
enum { MOST_DEPARTED = 64 };

Stage flight_stage(const Flight *flight, uint64_t cycle) {
    if (flight->flush_cycle && cycle >= flight->flush_cycle)
        return STAGE_COUNT;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (cycle >= flight->stages[stage] && cycle < stage_end(flight->stages, stage))
            return stage;
    return STAGE_COUNT;
}

bool flight_acts(const Flight *flight) {
    return flight && flight->record && flight->record->issue.mask;
}

bool flight_accesses(const Flight *flight) {
    return flight && flight->record && (flight->record->events & EVENT_ACCESSED);
}

bool flight_reads_register(const Flight *flight) {
    return flight && flight->instruction && instruction_uses(flight->instruction).read_count;
}

bool flight_writes_register(const Flight *flight) {
    return flight_acts(flight) && instruction_uses(flight->instruction).write_count;
}

bool stage_is_a_wait(const CpuSpec *cpu, Stage stage) {
    return cpu->pipeline == PIPELINE_SUPERSCALAR &&
           (stage == STAGE_DECODE || stage == STAGE_MEMORY);
}

Stage memory_stage(const CpuSpec *cpu) {
    return cpu->pipeline == PIPELINE_FIVE_STAGE ? STAGE_MEMORY : STAGE_EXECUTE;
}

static Flight fetched(const CpuScene *scene, uint32_t pc, Threads threads, uint64_t fetch,
                      uint64_t decode) {
    const Kernel *kernel = scene->history.kernel;
    return (Flight){.instruction = pc < kernel->length ? &kernel->code[pc] : NULL,
                    .pc = pc,
                    .threads = threads,
                    .stages = {fetch, decode, NOT_YET, NOT_YET, NOT_YET}};
}

static void add_flight(CpuScene *scene, Flight flight) {
    if (flight.stages[STAGE_FETCH] <= scene->history.now)
        g_array_append_val(scene->flights, flight);
}

// What fetch took for the instruction after this one, when it guessed wrongly.
static uint32_t wrong_pc(const CpuScene *scene, const Record *branch) {
    const Instruction *instruction = &scene->history.kernel->code[branch->issue.pc];
    if (branch->events & EVENT_TAKEN)
        return branch->issue.pc + 1;
    return instruction->opcode == OP_RET ? NO_PC : (uint32_t)instruction->src[0].bits;
}

// Where fetch goes after a jump or an exit is not known until the model turns to that.
static Flight fetched_behind(const CpuScene *scene, const Flight *ahead) {
    bool straight = ahead->instruction && ahead->instruction->timing != TIMING_CONTROL;
    return fetched(scene, straight ? ahead->pc + 1 : NO_PC, ahead->threads,
                   ahead->stages[STAGE_DECODE], NOT_YET);
}

static void add_wrong_flight(CpuScene *scene, Flight flight, const Record *branch) {
    flight.branch = branch;
    flight.flush_cycle = refetch_cycle(scene->cpu, branch->issue.stages);
    if (flight.flush_cycle > flight.stages[STAGE_FETCH])
        add_flight(scene, flight);
}

static void add_record(CpuScene *scene, const Record *record) {
    const uint64_t *stages = record->issue.stages;
    Flight flight = fetched(scene, record->issue.pc, record_threads(record), 0, 0);
    flight.record = record;
    memcpy(flight.stages, stages, sizeof flight.stages);
    add_flight(scene, flight);
    if (!record->issue.mispredicted)
        return;
    bool in_order = scene->cpu->pipeline == PIPELINE_FIVE_STAGE;
    Flight first = fetched(scene, wrong_pc(scene, record), flight.threads, stages[STAGE_DECODE],
                           in_order ? stages[STAGE_EXECUTE] : NOT_YET);
    add_wrong_flight(scene, first, record);
    if (in_order)
        add_wrong_flight(scene, fetched_behind(scene, &first), record);
}

// A five-stage core has fetched up to two instructions behind one that is stalled.
static void add_followers(CpuScene *scene) {
    const Side *side = scene->history.side;
    const Issue *last = &scene->history.end[-1].issue;
    g_autoptr(GArray) warps = side_list_warps(side);
    for (unsigned i = 0; i < warps->len; i++) {
        const WarpState *state = &g_array_index(warps, WarpState, i);
        if (!state->current)
            continue;
        uint64_t refetch = last->mispredicted ? refetch_cycle(scene->cpu, last->stages) : 0;
        Threads threads = {state->block->index, state->warp->first_thread};
        Flight next =
            fetched(scene, state->warp->pc, threads, MAX(last->stages[STAGE_DECODE], refetch),
                    MAX(last->stages[STAGE_EXECUTE], refetch + 1));
        add_flight(scene, next);
        add_flight(scene, fetched_behind(scene, &next));
    }
}

static void place_flights(CpuScene *scene, const CpuState *state) {
    int64_t pinned_cycle = scene->history.side->focus.issue_cycle;
    scene->oldest = scene->flights->len;
    for (unsigned i = 0; i < scene->flights->len; i++) {
        const Flight *flight = cpu_flight(scene, i);
        if (flight->record && (int64_t)flight->record->issue.cycle == pinned_cycle &&
            (!scene->pinned || flight->pc == state->pinned_pc))
            scene->pinned = flight;
        Stage stage = flight_stage(flight, scene->history.now);
        if (stage == STAGE_COUNT)
            continue;
        scene->oldest = MIN(scene->oldest, i);
        scene->counts[stage] += !flight->flush_cycle;
        if (!scene->in[stage] || flight->stages[stage] >= scene->in[stage]->stages[stage])
            scene->in[stage] = flight;
        if (!scene->accessing && stage == memory_stage(scene->cpu) && flight_accesses(flight))
            scene->accessing = flight;
    }
}

CpuScene cpu_scene(const Side *side, const CpuState *state) {
    CpuScene scene = {.history = history_of(side),
                      .cpu = &side->machine->cpu,
                      .flights = g_array_new(false, false, sizeof(Flight))};
    const History *history = &scene.history;
    const IssueSite *fault = side_fault(side);
    scene.fault = fault && fault->unit == side->focus.unit ? fault : NULL;
    const Record *first = history->first;
    while (first != history->end && first->issue.stages[STAGE_FINISH] < history->now)
        first++;
    for (unsigned kept = 0; kept < MOST_DEPARTED && first != history->first; kept++)
        first--;
    for (const Record *record = first; record != history->end; record++)
        add_record(&scene, record);
    if (scene.cpu->pipeline == PIPELINE_FIVE_STAGE && history->plan && first != history->end)
        add_followers(&scene);
    place_flights(&scene, state);
    return scene;
}

void cpu_scene_clear(CpuScene *scene) {
    g_array_unref(scene->flights);
}

uint64_t result_cycle(const CpuSpec *cpu, const Record *record) {
    const uint64_t *stages = record->issue.stages;
    if (cpu->pipeline != PIPELINE_FIVE_STAGE)
        return stages[STAGE_MEMORY];
    if (!cpu->forwarding)
        return stages[STAGE_FINISH] + 1;
    return stages[record->events & EVENT_ACCESSED ? STAGE_FINISH : STAGE_MEMORY];
}

Dependence flight_awaits(const CpuScene *scene, const Flight *flight) {
    Uses uses = instruction_uses(flight->instruction);
    Dependence last = {0};
    for (unsigned i = 0; i < uses.read_count; i++) {
        const Record *writer =
            history_writer(&scene->history, flight->record, flight->threads, uses.reads[i]);
        if (writer && (!last.writer ||
                       result_cycle(scene->cpu, writer) > result_cycle(scene->cpu, last.writer)))
            last = (Dependence){writer, uses.reads[i]};
    }
    return last;
}

// Decode can read a register in the very cycle that writes it back.
const Record *flight_forwarder(const CpuScene *scene, const Flight *flight, unsigned location) {
    if (scene->cpu->pipeline != PIPELINE_FIVE_STAGE || !scene->cpu->forwarding || !flight->record)
        return NULL;
    const Record *writer =
        history_writer(&scene->history, flight->record, flight->threads, location);
    return writer && writer->issue.stages[STAGE_FINISH] >= flight->stages[STAGE_EXECUTE] ? writer
                                                                                         : NULL;
}

Dependence flight_forward(const CpuScene *scene, const Flight *flight) {
    Uses uses = flight && flight->record ? instruction_uses(flight->instruction) : (Uses){0};
    for (unsigned i = 0; i < uses.read_count; i++) {
        const Record *writer = flight_forwarder(scene, flight, uses.reads[i]);
        if (writer)
            return (Dependence){writer, uses.reads[i]};
    }
    return (Dependence){0};
}

MemoryLevel access_level(const CpuScene *scene, const Flight *flight) {
    const Machine *machine = scene->history.side->machine;
    MemoryLevel level = record_source(machine, flight->record);
    bool fetched = level == LEVEL_DRAM || flight->record->issue.hits[level - LEVEL_L1];
    return fetched ? level : LEVEL_L1;
}

bool access_is_held_up(const CpuScene *scene, const Flight *flight) {
    MemoryLevel level = access_level(scene, flight);
    Stage stage = memory_stage(scene->cpu);
    uint64_t usual = (uint64_t)level_latency_cycles(scene->history.side->machine, level) *
                     count_bits(flight->record->issue.mask);
    return scene->cpu->pipeline == PIPELINE_SUPERSCALAR && flight->instruction->opcode == OP_LD &&
           level < LEVEL_DRAM &&
           stage_end(flight->stages, stage) - flight->stages[stage] > usual + 1;
}

const char *stage_name(const CpuSpec *cpu, Stage stage) {
    static const char *const names[][STAGE_COUNT] = {
        [PIPELINE_NONE] = {"fetch", "decode", "execute", NULL, "store"},
        [PIPELINE_FIVE_STAGE] = {"fetch", "decode", "execute", "memory", "write back"},
        [PIPELINE_SUPERSCALAR] = {"fetch", "waits to start", "execute", "waits to retire",
                                  "retire"},
    };
    return names[cpu->pipeline][stage];
}

Colour stage_colour(const Ui *ui, Stage stage) {
    static const Hue hues[] = {HUE_SKY, HUE_BLUE, HUE_GREEN, HUE_PURPLE, HUE_ORANGE};
    return ui->canvas->theme.hues[hues[stage]];
}

Words words_flight(const CpuScene *scene, const Flight *flight) {
    return flight->instruction ? words_instruction(&scene->history, flight->pc)
                               : words("(the next)");
}
