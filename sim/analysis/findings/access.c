// Faults in how a GPU's threads reach memory, and each other.
#include "isa/bits.h"
#include "sim/analysis/findings/inquiry.h"

#define WASTEFUL 1.5   // times the ideal; a row that is merely misaligned stays below it
#define MANY_TIMES 4   // that one element is loaded or updated
#define LOAD_HEAVY 0.1 // of a kernel's instructions
#define SHORT_PHASE 16 // instructions from one barrier to the next

static double sectors_of(const uint64_t *count) {
    return (double)(count[COUNT_LOAD_SECTORS] + count[COUNT_STORE_SECTORS]);
}

static double requests_of(const uint64_t *count) {
    return (double)(count[COUNT_LOAD_REQUESTS] + count[COUNT_STORE_REQUESTS]);
}

// What a kernel spent on global memory: its stalls or, since nothing waits for a store, the time
// that its sectors took to leave and reach the SMs.
static double memory_cycles(const Inquiry *inquiry, unsigned kernel) {
    const GpuSpec *gpu = &inquiry->machine->gpu;
    const Counters *counters = &inquiry->kernels[kernel].counters;
    const uint64_t *count = counters->count;
    double stalled = (double)(counters->stalls[STALL_MEMORY] + counters->stalls[STALL_MEMORY_BUSY]);
    double moved = (double)MAX(count[COUNT_STORE_SECTORS], count[COUNT_L1_MISSES]) *
                   gpu->sector_bytes / gpu->sm_bytes_per_cycle / inquiry->busy_units;
    return MIN(MAX(stalled * inquiry->slot_cycles, moved), (double)count[COUNT_CYCLES]);
}

static void find_uncoalesced(Inquiry *inquiry) {
    Suspect suspect = {0};
    FOR_EACH_LINE (line, inquiry) {
        const uint64_t *count = line->counters.count;
        double sectors = sectors_of(count), ideal = (double)count[COUNT_IDEAL_SECTORS];
        if (sectors > WASTEFUL * ideal)
            suspect_add(&suspect, line,
                        memory_cycles(inquiry, line->kernel) * (sectors - ideal) /
                            sectors_of(inquiry->kernels[line->kernel].counters.count));
    }
    if (!suspect.worst)
        return;
    const uint64_t *count = suspect.worst->counters.count;
    inquiry_offer(inquiry, "uncoalesced", suspect.worst->line, suspect.cycles,
                  "Uncoalesced: a warp's %s %s touches %.3g sectors where %.3g would do; let "
                  "neighbouring threads use neighbouring elements.",
                  count[COUNT_LOAD_REQUESTS] ? "load from" : "store to",
                  line_array_name(inquiry, suspect.worst), sectors_of(count) / requests_of(count),
                  (double)count[COUNT_IDEAL_SECTORS] / requests_of(count));
}

// An SM's banks serve one wavefront a cycle.
static void find_bank_conflicts(Inquiry *inquiry) {
    Suspect suspect = {0};
    FOR_EACH_LINE (line, inquiry) {
        const uint64_t *count = line->counters.count;
        double wavefronts = (double)count[COUNT_SHARED_WAVEFRONTS];
        double conflicts = (double)count[COUNT_BANK_CONFLICTS];
        if (!count[COUNT_ATOMICS] && wavefronts > WASTEFUL * (wavefronts - conflicts))
            suspect_add(&suspect, line, conflicts / inquiry->busy_units);
    }
    if (!suspect.worst)
        return;
    const uint64_t *count = suspect.worst->counters.count;
    double requests = (double)count[COUNT_SHARED_REQUESTS];
    inquiry_offer(
        inquiry, "bank-conflict", suspect.worst->line, suspect.cycles,
        "Bank conflicts: a warp's access to %s takes %.3g wavefronts (passes) where %.3g "
        "would do; pad its rows, or use an odd stride.",
        line_array_name(inquiry, suspect.worst), (double)count[COUNT_SHARED_WAVEFRONTS] / requests,
        (double)(count[COUNT_SHARED_WAVEFRONTS] - count[COUNT_BANK_CONFLICTS]) / requests);
}

// How often a line's threads reach each element of its array in a launch; 0 if that is unknown.
static double visits_per_element(const Inquiry *inquiry, const LineProfile *line) {
    const Array *array = line_array(inquiry, line);
    const uint64_t *count = line->counters.count;
    double visits = count[COUNT_ATOMICS]
                        ? (double)count[COUNT_ATOMICS]
                        : (double)count[COUNT_LOAD_REQUESTS] * lanes_active(&line->counters);
    return array ? visits / (double)array->elements / inquiry->kernels[line->kernel].launches : 0;
}

// A global atomic takes a turn at its L2 slice for each sector, and one for each repeated address.
static double atomic_queue_cycles(const Inquiry *inquiry, const LineProfile *line) {
    const Machine *machine = inquiry->machine;
    const uint64_t *count = line->counters.count;
    const Array *array = line_array(inquiry, line);
    bool collide = count[COUNT_ATOMIC_CONFLICTS] * MANY_TIMES >= count[COUNT_ATOMICS];
    if (count[COUNT_SHARED_REQUESTS])
        return collide ? (double)count[COUNT_ATOMIC_CONFLICTS] / inquiry->busy_units : 0;
    if (!collide && visits_per_element(inquiry, line) < MANY_TIMES)
        return 0;
    uint64_t slices = machine->l2.kib ? machine->gpu.l2_slices : machine->dram.channels;
    uint64_t sectors = machine->l2.kib ? count[COUNT_L2_HITS] + count[COUNT_L2_MISSES]
                                       : count[COUNT_DRAM_READ_BYTES] / machine->gpu.sector_bytes;
    uint64_t piece_lines = machine->l2.kib ? machine->gpu.l2_interleave_lines : 1;
    if (array)
        slices = MIN(slices, divide_up(array_bytes(array), piece_lines * machine->line_bytes));
    return (double)(sectors + count[COUNT_ATOMIC_CONFLICTS]) * machine->gpu.atomic_interval_cycles /
           (double)slices;
}

static void find_atomic_contention(Inquiry *inquiry) {
    Suspect suspect = {0};
    FOR_EACH_LINE (line, inquiry)
        if (line->counters.count[COUNT_ATOMICS])
            suspect_add(&suspect, line, atomic_queue_cycles(inquiry, line));
    // A queue that is often empty hides behind the kernel's other work.
    if (!suspect.worst ||
        suspect.cycles <
            BOUND_SHARE *
                (double)inquiry->kernels[suspect.worst->kernel].counters.count[COUNT_CYCLES])
        return;
    const uint64_t *count = suspect.worst->counters.count;
    const Array *array = line_array(inquiry, suspect.worst);
    Words place =
        array ? words(" at %s of", words_plural(array->elements, "element").text) : words(" at");
    inquiry_offer(
        inquiry, "atomic-contention", suspect.worst->line, MIN(suspect.cycles, inquiry->cycles),
        "Atomic contention: %s updates take turns%s %s; combine more of them first, %s.",
        words_count(count[COUNT_ATOMICS]).text, place.text, line_array_name(inquiry, suspect.worst),
        count[COUNT_SHARED_REQUESTS] ? "in registers or by shuffles" : "within each block");
}

static void find_repeated_loads(Inquiry *inquiry) {
    Suspect suspect = {0};
    FOR_EACH_LINE (line, inquiry) {
        const uint64_t *count = line->counters.count;
        const uint64_t *whole = inquiry->kernels[line->kernel].counters.count;
        double visits = visits_per_element(inquiry, line);
        if (!count[COUNT_LOAD_REQUESTS] || visits < MANY_TIMES ||
            (double)whole[COUNT_LOAD_REQUESTS] < LOAD_HEAVY * (double)whole[COUNT_INSTRUCTIONS])
            continue;
        // Sectors beyond the ideal are the fault of coalescing.
        double waits = memory_cycles(inquiry, line->kernel) * (double)count[COUNT_IDEAL_SECTORS] /
                       sectors_of(whole);
        double issues = (double)count[COUNT_LOAD_REQUESTS] * inquiry->slot_cycles;
        suspect_add(&suspect, line, (waits + issues) * (1 - 1 / visits));
    }
    if (suspect.worst)
        inquiry_offer(inquiry, "repeated-loads", suspect.worst->line, suspect.cycles,
                      "Repeated loads: each element of %s is loaded %s times; keep what is used "
                      "again in shared memory or registers.",
                      line_array_name(inquiry, suspect.worst),
                      words_number(visits_per_element(inquiry, suspect.worst)).text);
}

// A kernel of many short phases pays for its barriers, and for the waits at them.
static void find_barriers(Inquiry *inquiry) {
    g_autofree double *barriers = g_new0(double, inquiry->program->kernel_count);
    FOR_EACH_LINE (line, inquiry)
        if (line_instruction(inquiry, line)->opcode == OP_BAR)
            barriers[line->kernel] += (double)line->counters.count[COUNT_INSTRUCTIONS];
    Suspect suspect = {0};
    double phase = 0;
    FOR_EACH_LINE (line, inquiry) {
        const Counters *whole = &inquiry->kernels[line->kernel].counters;
        double all = barriers[line->kernel], issues = (double)whole->count[COUNT_INSTRUCTIONS];
        double warps = (double)inquiry->result->profile[line->kernel][0].count[COUNT_INSTRUCTIONS];
        if (line_instruction(inquiry, line)->opcode != OP_BAR || all <= warps ||
            issues > SHORT_PHASE * all)
            continue;
        double slots = all + (double)whole->stalls[STALL_BARRIER];
        suspect_add(&suspect, line,
                    slots * inquiry->slot_cycles *
                        (double)line->counters.count[COUNT_INSTRUCTIONS] / all);
        phase = suspect.worst == line ? issues / all : phase;
    }
    if (suspect.worst)
        inquiry_offer(inquiry, "barriers", suspect.worst->line, suspect.cycles,
                      "Barriers: warps meet every %.0f instructions to swap values in shared "
                      "memory; within a warp, shuffles need neither.",
                      phase);
}

void find_access_faults(Inquiry *inquiry) {
    find_uncoalesced(inquiry);
    find_bank_conflicts(inquiry);
    find_atomic_contention(inquiry);
    find_repeated_loads(inquiry);
    find_barriers(inquiry);
}
