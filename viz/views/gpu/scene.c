// Which warp sits where in the selected SM, and what each waits for.
#include "sim/gpu/occupancy.h"
#include "viz/views/gpu/gpu.h"

#include <inttypes.h>

unsigned list_blocks(const GArray *warps, uint64_t now, uint64_t *blocks) {
    const Block *last = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < warps->len && count < MOST_BLOCKS; i++) {
        const WarpState *state = &g_array_index(warps, WarpState, i);
        if (state->block != last && state->born_cycle <= now)
            blocks[count++] = (last = state->block)->index;
    }
    return count;
}

const Record *seat_issue(const GpuScene *scene, const Seat *seat) {
    return seat->latest && seat->latest->issue.cycle == scene->history.now ? seat->latest : NULL;
}

const Record *scheduler_issue(const GpuScene *scene, unsigned scheduler) {
    const History *history = &scene->history;
    for (const Record *record = history->end;
         record != history->first && record[-1].issue.cycle == history->now; record--)
        if (record[-1].issue.scheduler == scheduler)
            return record - 1;
    return NULL;
}

void select_warp(Side *side, Threads threads) {
    side->focus.block = (int64_t)threads.block;
    side->focus.warp = (int)(threads.first_thread / side->machine->gpu.warp_size);
    side->focus.issue_cycle = NONE;
}

static void fill_seats(GpuScene *scene) {
    for (const Record *record = scene->history.first; record != scene->history.end; record++)
        scene->seats[record->issue.slot] = (Seat){NULL, record, record_threads(record)};
    for (unsigned i = 0; i < scene->warps->len; i++) {
        const WarpState *state = &g_array_index(scene->warps, WarpState, i);
        if (state->born_cycle > scene->history.now)
            continue;
        scene->seats[state->slot].state = state;
        scene->seats[state->slot].threads =
            (Threads){state->block->index, state->warp->first_thread};
    }
}

static uint64_t born_cycle(const Seat *seat) {
    return seat->state ? seat->state->born_cycle : seat->latest->issue.born_cycle;
}

// The oldest of the selected warps, or failing those, of all.
static const Seat *choose_subject(const GpuScene *scene) {
    const Seat *oldest[2] = {NULL, NULL};
    for (const Seat *seat = scene->seats; seat < scene->seats + scene->seat_count; seat++) {
        if (!seat->state && !seat_issue(scene, seat))
            continue;
        bool selected =
            side_selects(scene->history.side, seat->threads.block, seat->threads.first_thread);
        if (!oldest[selected] || born_cycle(seat) < born_cycle(oldest[selected]))
            oldest[selected] = seat;
    }
    return oldest[true] ? oldest[true] : oldest[false];
}

GpuScene gpu_scene(const Side *side) {
    const Machine *machine = side->machine;
    Run *run = side_run(side);
    GpuScene scene = {.history = history_of(side),
                      .gpu = &machine->gpu,
                      .warps = g_array_new(false, false, sizeof(WarpState))};
    const History *history = &scene.history;
    const IssueSite *fault = side_fault(side);
    uint64_t threads = dim3_volume(history->launch->block), here[MOST_BLOCKS];
    scene.fault = fault && fault->unit == side->focus.unit ? fault : NULL;
    scene.blocks = dim3_volume(history->launch->grid);
    scene.blocks_done = history->plan ? run_blocks_done(run) : history->begun ? scene.blocks : 0;
    scene.block_warps = (unsigned)divide_up(threads, scene.gpu->warp_size);
    scene.seat_count =
        scene.block_warps * (unsigned)MIN(occupancy_of(machine, history->kernel, threads).blocks,
                                          divide_up(scene.blocks, scene.gpu->sms));
    scene.seats = g_new0(Seat, scene.seat_count);
    if (history->plan)
        run_list_warps(run, side->focus.unit, scene.warps);
    scene.blocks_here = list_blocks(scene.warps, history->now, here);
    fill_seats(&scene);
    scene.subject = choose_subject(&scene);
    return scene;
}

void gpu_scene_clear(GpuScene *scene) {
    g_array_unref(scene->warps);
    g_free(scene->seats);
}

Stall busy_stall(const Instruction *instruction) {
    return instruction->timing >= TIMING_SHUFFLE ? STALL_MEMORY_BUSY : STALL_UNIT_BUSY;
}

Words words_warp(const GpuScene *scene, Threads threads) {
    unsigned warp = threads.first_thread / scene->gpu->warp_size;
    return scene->seat_count > scene->block_warps
               ? words("warp %u of block %" PRIu64, warp, threads.block)
               : words("warp %u", warp);
}

// Whether L2 has the data is known only once the request gets there, and a hit in L1 that takes
// long is on a line that another load is still fetching.
Words words_load(const GpuScene *scene, const Record *load, uint64_t done_cycle) {
    uint64_t l1_cycles = scene->history.side->machine->l1.latency_cycles +
                         scene->gpu->load_store_queue_cycles + load->issue.hits[0];
    const char *source = "memory";
    if (load->region.space == SPACE_SHARED)
        source = "shared memory";
    else if (load->region.space == SPACE_CONST)
        source = "constant memory";
    else if (!load->issue.misses[0] && load->issue.hits[0] &&
             done_cycle <= load->issue.cycle + l1_cycles)
        source = "L1";
    else if (load->answer.from_dram || !scene->history.side->machine->l2.kib)
        source = "DRAM";
    else if (load->answer.done_cycle)
        source = "L2";
    return words("%s from %s", words_elements(load).text, source);
}

static Stall stall_on(const Record *writer) {
    if (!(writer->events & EVENT_ACCESSED))
        return STALL_DEPENDENCY;
    return writer->region.space == SPACE_SHARED ? STALL_SHARED : STALL_MEMORY;
}

// How well a result explains a delay: the later it comes, the better. One that is known to come at
// another time explains nothing.
static uint64_t blame(const GpuScene *scene, const Record *writer, Delay delay) {
    const Instruction *instruction = &scene->history.kernel->code[writer->issue.pc];
    if (stall_on(writer) != delay.reason)
        return 0;
    if (writer->answer.done_cycle)
        return writer->answer.done_cycle == delay.ready_cycle ? UINT64_MAX : 0;
    return writer->issue.cycle + 1 +
           scene->history.side->machine->units[instruction->timing].latency_cycles;
}

// With the load out of the history, the code still says which array it reads, if only one can.
static Words words_forgotten_load(const Kernel *kernel, uint32_t pc) {
    int symbol = NO_SYMBOL;
    for (const Instruction *load = kernel->code; load < kernel->code + kernel->length; load++) {
        Uses uses = load->timing == TIMING_MEMORY ? instruction_uses(load) : (Uses){0};
        for (unsigned i = 0; i < uses.write_count; i++) {
            if (!instruction_reads(&kernel->code[pc], uses.writes[i]))
                continue;
            if (load->symbol == NO_SYMBOL || (symbol != NO_SYMBOL && symbol != load->symbol))
                return words("its loads from memory");
            symbol = load->symbol;
        }
    }
    return symbol == NO_SYMBOL ? words("memory")
                               : words("%.40s from memory", kernel->symbols[symbol].name);
}

Words words_awaited(const GpuScene *scene, Delay delay) {
    const Kernel *kernel = scene->history.kernel;
    if (delay.reason == STALL_BARRIER)
        return words("the rest of its block at the barrier");
    if (delay.reason == STALL_BRANCH)
        return words("its jump to take effect");
    // A result also waits for the last write to its register.
    Uses uses = instruction_uses(&kernel->code[delay.pc]);
    const Record *culprit = NULL;
    unsigned location = 0;
    uint64_t most = 0;
    for (unsigned i = 0; i < uses.read_count + uses.write_count; i++) {
        unsigned used = i < uses.read_count ? uses.reads[i] : uses.writes[i - uses.read_count];
        const Record *writer = history_writer(&scene->history, delay.before, delay.threads, used);
        if (writer && blame(scene, writer, delay) > most) {
            most = blame(scene, culprit = writer, delay);
            location = used;
        }
    }
    if (culprit && delay.reason == STALL_DEPENDENCY)
        return words("%s from %s", words_kernel_location(kernel, location).text,
                     words_mnemonic(&kernel->code[culprit->issue.pc]).text);
    if (culprit)
        return words_load(scene, culprit, delay.ready_cycle);
    if (delay.reason == STALL_MEMORY)
        return words_forgotten_load(kernel, delay.pc);
    return words("%s", delay.reason == STALL_SHARED ? "shared memory" : "a result");
}
