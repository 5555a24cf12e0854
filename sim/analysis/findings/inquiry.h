// What the rules behind findings.h share. Each rule looks for one cause, and offers a finding with
// the cycles at stake.
#pragma once

#include "sim/analysis/figures.h"
#include "sim/analysis/findings.h"
#include "sim/analysis/profile.h"
#include "sim/analysis/wording.h"

// A cause that takes less of the kernels' cycles than this is not worth a sentence.
#define NOTABLE_SHARE 0.05
// Whatever is busy for this share of them sets the pace.
#define BOUND_SHARE 0.6

typedef struct {
    unsigned launches;
    const Launch *longest;
    uint64_t longest_cycles;
    Counters counters;
} KernelProfile;

typedef struct {
    const Run *run;
    const Program *program;
    const Machine *machine;
    const RunResult *result;
    const uint64_t *count, *stalls; // the run's totals
    Figures figures;
    double cycles, slot_cycles; // in kernels; what one slot is worth
    double busy_units;          // SMs or cores that had a block, on average
    const LineProfile *lines, *lines_end;
    const Array *pointees; // for each of those in a CUDA program; see profile_sites()
    KernelProfile *kernels;
    Findings findings;
} Inquiry;

// As profile_lines(), but a line has an entry for each kernel and each array that it accesses. For
// each, `arrays` gets the Array that it reaches through a pointer, which has no name if unknown.
GArray *profile_sites(const Run *run, GArray *arrays);

#define FOR_EACH_LINE(line, inquiry)                                                               \
    for (const LineProfile *line = (inquiry)->lines; line < (inquiry)->lines_end; line++)

// Sums a cause's cycles over the lines that have it, and remembers the worst of them.
typedef struct {
    double cycles, worst_cycles;
    const LineProfile *worst;
} Suspect;

void suspect_add(Suspect *suspect, const LineProfile *line, double cycles);

// The lines' stalls of one kind, or with STALL_COUNT their issues.
Suspect inquiry_stalls(const Inquiry *inquiry, Stall stall);

// Keeps the finding if it is notable and among the costliest.
void inquiry_offer(Inquiry *inquiry, const char *kind, int line, double cycles, const char *format,
                   ...) G_GNUC_PRINTF(5, 6);

// Cycles as a share of the kernels': "25%".
Words inquiry_share(const Inquiry *inquiry, double cycles);

const Instruction *line_instruction(const Inquiry *inquiry, const LineProfile *line);

// The array that a line accesses: its name, and the program's array if it is one of those.
const char *line_array_name(const Inquiry *inquiry, const LineProfile *line);
const Array *line_array(const Inquiry *inquiry, const LineProfile *line);

// The nearest instruction before `pc` that writes something it reads, or NULL. With `loads_only`,
// the nearest such load.
const Instruction *producer_of(const Kernel *kernel, uint32_t pc, bool loads_only);

// The rules.
void find_divergence(Inquiry *inquiry);
void find_access_faults(Inquiry *inquiry); // on a GPU
void find_launch_faults(Inquiry *inquiry); // likewise
void find_gpu_bound(Inquiry *inquiry);     // likewise, of the cycles that faults leave unexplained
void find_overhead(Inquiry *inquiry);      // likewise
void find_cpu_stalls(Inquiry *inquiry);

// Offers either, if it sets the pace. `cycles` are those that it may account for.
bool find_bandwidth_bound(Inquiry *inquiry, double cycles);
bool find_arithmetic_bound(Inquiry *inquiry, double cycles);
