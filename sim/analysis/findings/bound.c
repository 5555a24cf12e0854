// What sets the pace of a kernel once its faults are named: bandwidth, arithmetic or latency.
#include "sim/analysis/findings/inquiry.h"

bool find_bandwidth_bound(Inquiry *inquiry, double cycles) {
    const Figures *figures = &inquiry->figures;
    Suspect traffic = {0};
    FOR_EACH_LINE (line, inquiry)
        suspect_add(&traffic, line,
                    (double)(line->counters.count[COUNT_DRAM_READ_BYTES] +
                             line->counters.count[COUNT_DRAM_WRITE_BYTES]));
    if (!traffic.worst || figures->dram_share < BOUND_SHARE)
        return false;
    inquiry_offer(inquiry, "memory-bound", traffic.worst->line, cycles * figures->dram_share,
                  "Bound by memory: DRAM moves %s of its peak %s GB/s; only fewer bytes, or more "
                  "work on each, will help.",
                  inquiry_share(inquiry, figures->dram_share * inquiry->cycles).text,
                  words_number(inquiry->machine->dram.gb_per_s).text);
    return true;
}

bool find_arithmetic_bound(Inquiry *inquiry, double cycles) {
    const Figures *figures = &inquiry->figures;
    double share = figures->issue_share + figures->stall_share[STALL_UNIT_BUSY];
    Suspect busy = {0};
    FOR_EACH_LINE (line, inquiry)
        suspect_add(&busy, line,
                    (double)(line->counters.count[COUNT_INSTRUCTIONS] +
                             line->counters.stalls[STALL_UNIT_BUSY]));
    if (!busy.worst || share < BOUND_SHARE)
        return false;
    inquiry_offer(inquiry, "compute-bound", busy.worst->line, cycles * share,
                  "Bound by arithmetic: %s of slots issue or wait for a busy unit; only fewer or "
                  "cheaper instructions will help.",
                  inquiry_share(inquiry, share * inquiry->cycles).text);
    return true;
}

// An SM's banks serve one wavefront a cycle. Conflicts are a finding of their own.
static bool find_shared_bound(Inquiry *inquiry, double cycles) {
    Suspect banks = {0};
    FOR_EACH_LINE (line, inquiry) {
        const uint64_t *count = line->counters.count;
        uint64_t conflicts = count[COUNT_ATOMICS] ? 0 : count[COUNT_BANK_CONFLICTS];
        suspect_add(&banks, line,
                    (double)(count[COUNT_SHARED_WAVEFRONTS] - conflicts) / inquiry->busy_units);
    }
    if (!banks.worst || banks.cycles < BOUND_SHARE * inquiry->cycles)
        return false;
    inquiry_offer(inquiry, "shared-bound", banks.worst->line, MIN(banks.cycles, cycles),
                  "Bound by shared memory: its banks are busy in %s of cycles; do more with each "
                  "value while it is in a register.",
                  inquiry_share(inquiry, banks.cycles).text);
    return true;
}

static void find_latency_bound(Inquiry *inquiry, double cycles) {
    Stall stall = inquiry->stalls[STALL_MEMORY] >= inquiry->stalls[STALL_DEPENDENCY]
                      ? STALL_MEMORY
                      : STALL_DEPENDENCY;
    Suspect waits = inquiry_stalls(inquiry, stall);
    double share = inquiry->figures.stall_share[stall];
    if (waits.worst && waits.cycles >= (1 - BOUND_SHARE) / 2 * inquiry->cycles)
        inquiry_offer(inquiry, "latency-bound", waits.worst->line, cycles * share,
                      "Bound by latency: %s of slots go by %s, with no other warp ready; give each "
                      "thread %s.",
                      inquiry_share(inquiry, share * inquiry->cycles).text,
                      stall_info(stall)->meaning,
                      stall == STALL_MEMORY ? "several loads to start at once"
                                            : "independent sums to work on");
}

void find_gpu_bound(Inquiry *inquiry) {
    double cycles = inquiry->cycles;
    for (unsigned i = 0; i < inquiry->findings.count; i++)
        cycles -= inquiry->findings.items[i].cycles;
    // A fault can be mended, so a bound never takes its place; one is left for copies or launches.
    if (inquiry->findings.count + 1 >= MAX_FINDINGS || cycles < (1 - BOUND_SHARE) * inquiry->cycles)
        return;
    if (!find_shared_bound(inquiry, cycles) && !find_bandwidth_bound(inquiry, cycles) &&
        !find_arithmetic_bound(inquiry, cycles))
        find_latency_bound(inquiry, cycles);
}
