// What a GPU loses around its kernels: grids that leave it half empty, copies and launches.
#include "isa/bits.h"
#include "sim/analysis/findings/inquiry.h"

#define LOW_OCCUPANCY 0.5
#define LARGE_OVERHEAD 0.25 // of the whole time

// Sums a cause's cycles over the launches that have it, and remembers the worst of them.
typedef struct {
    double cycles, worst_cycles;
    unsigned worst;
} Launches;

static void launches_add(Launches *launches, unsigned launch, double cycles) {
    launches->cycles += cycles;
    if (cycles > launches->worst_cycles) {
        launches->worst_cycles = cycles;
        launches->worst = launch;
    }
}

// The share of a launch in which more warps would have had something to do.
static double slack(const Figures *figures) {
    double busy = figures->issue_share + figures->stall_share[STALL_UNIT_BUSY] +
                  figures->stall_share[STALL_MEMORY_BUSY];
    return MAX(1 - MAX(busy, figures->dram_share), 0);
}

static uint64_t warps_in_block(const Inquiry *inquiry, const Launch *launch) {
    return divide_up(dim3_volume(launch->block), inquiry->machine->gpu.warp_size);
}

static void offer_few_blocks(Inquiry *inquiry, Launches few) {
    const Launch *launch = &inquiry->program->launches[few.worst];
    const GpuSpec *gpu = &inquiry->machine->gpu;
    uint64_t blocks = dim3_volume(launch->grid), threads = blocks * dim3_volume(launch->block);
    inquiry_offer(
        inquiry, "too-few-blocks", launch->line, few.cycles,
        "Too few blocks: %s with %s in all, where %s could hold %s threads; spread the work "
        "over more, or try a larger problem.",
        words_count(blocks).text, words_plural(threads, "thread").text,
        words_plural(gpu->sms, "SM").text,
        words_count((uint64_t)gpu->sms * gpu->max_warps * gpu->warp_size).text);
}

static void offer_occupancy(Inquiry *inquiry, Launches low) {
    const Launch *launch = &inquiry->program->launches[low.worst];
    const Kernel *kernel = &inquiry->program->kernels[launch->kernel];
    const Occupancy *occupancy = &inquiry->result->launches[low.worst].occupancy;
    Words threads = words_count(dim3_volume(launch->block));
    const Words advice[LIMIT_COUNT] = {
        [LIMIT_WARPS] = words("try blocks of fewer than %s threads", threads.text),
        [LIMIT_BLOCKS] = words("try more threads a block than %s", threads.text),
        [LIMIT_REGISTERS] = words("use fewer than %u a thread", kernel_charged_registers(kernel)),
        [LIMIT_SHARED] =
            words("use less than %s bytes a block", words_count(kernel->shared_bytes).text),
    };
    inquiry_offer(inquiry, "occupancy", launch->line, low.cycles,
                  "Low occupancy: an SM holds %u of %u warps, too few to hide waits, limited by "
                  "%s; %s.",
                  occupancy->warps, inquiry->machine->gpu.max_warps,
                  limiter_words(occupancy->limiter), advice[occupancy->limiter].text);
}

void find_launch_faults(Inquiry *inquiry) {
    const GpuSpec *gpu = &inquiry->machine->gpu;
    Launches few = {0}, low = {0};
    for (unsigned i = 0; i < inquiry->result->launch_count; i++) {
        const Launch *launch = &inquiry->program->launches[i];
        Figures figures = figures_of_launch(inquiry->run, i);
        double cycles = (double)inquiry->result->launches[i].counters.count[COUNT_CYCLES];
        double blocks = (double)dim3_volume(launch->grid);
        double filled = MIN(blocks * (double)warps_in_block(inquiry, launch) /
                                ((double)gpu->sms * gpu->max_warps),
                            figures.possible_occupancy);
        if (filled <= LOW_OCCUPANCY)
            launches_add(filled < figures.possible_occupancy || blocks <= gpu->sms ? &few : &low, i,
                         cycles * slack(&figures) * (1 - filled));
    }
    if (few.cycles > 0)
        offer_few_blocks(inquiry, few);
    if (low.cycles > 0)
        offer_occupancy(inquiry, low);
}

static int line_of_largest_copy(const Program *program) {
    const Array *largest = NULL;
    for (const Array *array = program->arrays; array < program->arrays + program->array_count;
         array++)
        if (array->role != ARRAY_TMP && (!largest || array_bytes(array) > array_bytes(largest)))
            largest = array;
    return largest ? largest->line : 0;
}

// Only the larger of the two is named, which leaves room for what happens in the kernels.
void find_overhead(Inquiry *inquiry) {
    const RunResult *result = inquiry->result;
    const Machine *machine = inquiry->machine;
    bool moves_data = result->copy_in_bytes || result->copy_out_bytes;
    double copies = moves_data ? result->copy_in_seconds + result->copy_out_seconds : 0;
    double seconds = MAX(copies, result->launch_seconds),
           share = MIN(seconds / result->total_seconds, 1);
    double cycles = seconds * machine->clock_mhz * 1e6;
    Words percent = words_estimate(result->estimated, words_percent(share));
    if (share < LARGE_OVERHEAD)
        return;
    if (copies >= result->launch_seconds)
        inquiry_offer(inquiry, "copy-bound", line_of_largest_copy(inquiry->program), cycles,
                      "Bound by copies: moving %s bytes to and from the GPU takes %s of the time; "
                      "do more with the data while it is there.",
                      words_count(result->copy_in_bytes + result->copy_out_bytes).text,
                      percent.text);
    else
        inquiry_offer(inquiry, "launch-bound", inquiry->program->launches[0].line, cycles,
                      "Bound by launches: %s at %s each take %s of the time; do more in each, or "
                      "fuse kernels.",
                      words_count(result->launch_count).text,
                      words_seconds(result->launch_seconds / result->launch_count).text,
                      percent.text);
}
