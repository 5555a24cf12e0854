// Why a CPU's slots went empty. Each has one reason, so the stalls are the cycles at stake.
#include "sim/analysis/findings/inquiry.h"

#define FREQUENT_MISSES 0.01 // of a line's accesses

static void find_hazards(Inquiry *inquiry) {
    const CpuSpec *cpu = &inquiry->machine->cpu;
    Suspect waits = inquiry_stalls(inquiry, STALL_DEPENDENCY);
    if (!waits.worst)
        return;
    const Instruction *producer =
        producer_of(&inquiry->program->kernels[waits.worst->kernel], waits.worst->pc, false);
    bool in_order = cpu->pipeline == PIPELINE_FIVE_STAGE;
    Words whose =
        in_order && producer
            ? words("here, for line %d", program_origin(inquiry->program, producer->line).line)
            : words("%s", in_order ? "here" : "for this line's");
    inquiry_offer(inquiry, "hazard", waits.worst->line, waits.cycles,
                  "Data hazards: %s of cycles wait for results, above all %s; %s.",
                  inquiry_share(inquiry, waits.cycles).text, whose.text,
                  in_order && !cpu->forwarding ? "try --set cpu.forwarding=on"
                                               : "put independent work in between");
}

static void find_mispredictions(Inquiry *inquiry) {
    Suspect guesses = {0};
    FOR_EACH_LINE (line, inquiry)
        suspect_add(&guesses, line, (double)line->counters.count[COUNT_MISPREDICTIONS]);
    if (!guesses.worst)
        return;
    const uint64_t *count = guesses.worst->counters.count;
    double cycles = inquiry_stalls(inquiry, STALL_BRANCH).cycles;
    inquiry_offer(inquiry, "misprediction", guesses.worst->line, cycles,
                  "Mispredictions: %s of guesses here are wrong, and flushes take %s of cycles; "
                  "use guarded instructions, or unroll short loops.",
                  words_percent(guesses.worst_cycles / (double)count[COUNT_INSTRUCTIONS]).text,
                  inquiry_share(inquiry, cycles).text);
}

static double miss_rate(const uint64_t *count) {
    return (double)count[COUNT_L1_MISSES] /
           (double)MAX(count[COUNT_L1_HITS] + count[COUNT_L1_MISSES], 1);
}

static void offer_misses(Inquiry *inquiry, Suspect misses) {
    const Machine *machine = inquiry->machine;
    const uint64_t *count = misses.worst->counters.count;
    const Array *array = line_array(inquiry, misses.worst);
    Words share = inquiry_share(inquiry, misses.cycles);
    if (!machine->l1.kib) {
        inquiry_offer(inquiry, "cache-miss", misses.worst->line, misses.cycles,
                      "No L1 cache: waits for memory take %s of cycles; keep values in registers, "
                      "or try a CPU that has one.",
                      share.text);
        return;
    }
    // Each line of an array must miss once in a launch, however it is read.
    double lines = array ? (double)array_bytes(array) / machine->line_bytes + 1 : 0;
    bool compulsory = (double)count[COUNT_L1_MISSES] <=
                      2 * lines * inquiry->kernels[misses.worst->kernel].launches;
    inquiry_offer(inquiry, "cache-miss", misses.worst->line, misses.cycles,
                  "Cache misses take %s of cycles: %s of accesses to %s miss L1%s.", share.text,
                  words_percent(miss_rate(count)).text, line_array_name(inquiry, misses.worst),
                  compulsory ? ", about once for each cache line, so only fewer bytes will help"
                             : "; walk along rows, or work in tiles that fit the cache");
}

// A wait for memory is an atomic's lock, a miss, or just the work of loads and stores that hit.
static void find_memory_waits(Inquiry *inquiry) {
    Suspect atomics = {0}, misses = {0}, hits = {0};
    bool locks = inquiry->machine->cpu.pipeline == PIPELINE_SUPERSCALAR;
    FOR_EACH_LINE (line, inquiry) {
        const Counters *counters = &line->counters;
        double waits = (double)counters->stalls[STALL_MEMORY] * inquiry->slot_cycles;
        double busy = (double)counters->stalls[STALL_MEMORY_BUSY] * inquiry->slot_cycles;
        if (locks && counters->count[COUNT_ATOMICS])
            suspect_add(&atomics, line, waits + busy);
        else if (!locks || miss_rate(counters->count) >= FREQUENT_MISSES)
            suspect_add(&misses, line, waits + busy);
        else
            suspect_add(&hits, line, waits + busy);
    }
    if (atomics.worst)
        inquiry_offer(inquiry, "atomic-contention", atomics.worst->line, atomics.cycles,
                      "Atomics take %s of cycles: a core makes these %s one at a time; combine "
                      "updates in registers first.",
                      inquiry_share(inquiry, atomics.cycles).text,
                      words_count(atomics.worst->counters.count[COUNT_ATOMICS]).text);
    if (!find_bandwidth_bound(inquiry, inquiry->cycles) && misses.worst)
        offer_misses(inquiry, misses);
    if (hits.worst)
        inquiry_offer(inquiry, "load-store-bound", hits.worst->line, hits.cycles,
                      "Loads and stores that hit L1 take %s of cycles; keep values in registers, "
                      "and let neighbouring threads use neighbouring elements.",
                      inquiry_share(inquiry, hits.cycles).text);
}

static void find_idle_cores(Inquiry *inquiry) {
    const Launch *worst = NULL;
    unsigned cores = inquiry->machine->cpu.cores;
    uint64_t longest = 0;
    for (unsigned k = 0; k < inquiry->program->kernel_count; k++) {
        const KernelProfile *kernel = &inquiry->kernels[k];
        if (kernel->longest_cycles > longest && dim3_volume(kernel->longest->grid) < cores) {
            worst = kernel->longest;
            longest = kernel->longest_cycles;
        }
    }
    if (worst)
        inquiry_offer(inquiry, "too-few-blocks", worst->line,
                      inquiry->cycles * (1 - inquiry->busy_units / cores),
                      "Too few blocks: %s for %u cores, and a block runs on one core; spread the "
                      "work over more.",
                      words_count(dim3_volume(worst->grid)).text, cores);
}

static void find_missing_pipeline(Inquiry *inquiry) {
    Suspect stages = inquiry_stalls(inquiry, STALL_STAGES);
    if (stages.worst)
        inquiry_offer(inquiry, "no-pipeline", stages.worst->line, stages.cycles,
                      "No pipeline: fetch, decode and store take %s of cycles, as nothing "
                      "overlaps; try a CPU with pipeline = five-stage.",
                      inquiry_share(inquiry, stages.cycles).text);
}

void find_cpu_stalls(Inquiry *inquiry) {
    find_hazards(inquiry);
    find_mispredictions(inquiry);
    find_memory_waits(inquiry);
    find_idle_cores(inquiry);
    find_missing_pipeline(inquiry);
    find_arithmetic_bound(inquiry, inquiry->cycles);
}
