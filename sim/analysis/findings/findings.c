#include "sim/analysis/findings/inquiry.h"

void suspect_add(Suspect *suspect, const LineProfile *line, double cycles) {
    suspect->cycles += cycles;
    if (cycles > suspect->worst_cycles) {
        suspect->worst_cycles = cycles;
        suspect->worst = line;
    }
}

Suspect inquiry_stalls(const Inquiry *inquiry, Stall stall) {
    Suspect suspect = {0};
    FOR_EACH_LINE (line, inquiry) {
        uint64_t slots = stall == STALL_COUNT ? line->counters.count[COUNT_INSTRUCTIONS]
                                              : line->counters.stalls[stall];
        suspect_add(&suspect, line, (double)slots * inquiry->slot_cycles);
    }
    return suspect;
}

void inquiry_offer(Inquiry *inquiry, const char *kind, int line, double cycles, const char *format,
                   ...) {
    Findings *findings = &inquiry->findings;
    unsigned rank = findings->count;
    while (rank > 0 && findings->items[rank - 1].cycles < cycles)
        rank--;
    if (cycles < NOTABLE_SHARE * inquiry->cycles || rank == MAX_FINDINGS)
        return;
    findings->count = MIN(findings->count + 1, MAX_FINDINGS);
    for (unsigned i = findings->count - 1; i > rank; i--)
        findings->items[i] = findings->items[i - 1];
    Finding *finding = &findings->items[rank];
    *finding = (Finding){.kind = kind, .line = line, .cycles = cycles};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
}

Words inquiry_share(const Inquiry *inquiry, double cycles) {
    return words_estimate(inquiry->result->estimated,
                          words_percent(MIN(cycles / inquiry->cycles, 1)));
}

const Instruction *line_instruction(const Inquiry *inquiry, const LineProfile *line) {
    return &inquiry->program->kernels[line->kernel].code[line->pc];
}

static const Array *line_pointee(const Inquiry *inquiry, const LineProfile *line) {
    const Array *array = inquiry->pointees ? &inquiry->pointees[line - inquiry->lines] : NULL;
    return array && array->name ? array : NULL;
}

const char *line_array_name(const Inquiry *inquiry, const LineProfile *line) {
    int symbol = line_instruction(inquiry, line)->symbol;
    if (symbol != NO_SYMBOL)
        return inquiry->program->kernels[line->kernel].symbols[symbol].name;
    const Array *array = line_pointee(inquiry, line);
    return array ? array->name : "memory";
}

const Array *line_array(const Inquiry *inquiry, const LineProfile *line) {
    int symbol = line_instruction(inquiry, line)->symbol;
    if (symbol == NO_SYMBOL)
        return line_pointee(inquiry, line);
    int array = launch_array(inquiry->program, inquiry->kernels[line->kernel].longest, symbol);
    return array < 0 ? NULL : &inquiry->program->arrays[array];
}

const Instruction *producer_of(const Kernel *kernel, uint32_t pc, bool loads_only) {
    enum { FURTHEST_BACK = 256 }; // instructions, since each branch of a long kernel may ask
    bool wanted[LOCATION_COUNT] = {0};
    Uses uses = instruction_uses(&kernel->code[pc]);
    for (unsigned i = 0; i < uses.read_count; i++)
        wanted[uses.reads[i]] = true;
    for (uint32_t first = pc - MIN(pc, FURTHEST_BACK); pc-- > first;) {
        const Instruction *earlier = &kernel->code[pc];
        uses = instruction_uses(earlier);
        for (unsigned i = 0; i < uses.write_count; i++) {
            if (wanted[uses.writes[i]] && (!loads_only || opcode_reads_memory(earlier->opcode)))
                return earlier;
            wanted[uses.writes[i]] = false;
        }
    }
    return NULL;
}

static void add_launches(Inquiry *inquiry) {
    unsigned units = machine_units(inquiry->machine);
    for (unsigned i = 0; i < inquiry->result->launch_count; i++) {
        const Launch *launch = &inquiry->program->launches[i];
        const Counters *counters = &inquiry->result->launches[i].counters;
        uint64_t cycles = counters->count[COUNT_CYCLES];
        KernelProfile *kernel = &inquiry->kernels[launch->kernel];
        kernel->launches++;
        counters_add(&kernel->counters, counters);
        if (cycles >= kernel->longest_cycles) {
            kernel->longest = launch;
            kernel->longest_cycles = cycles;
        }
        inquiry->busy_units +=
            (double)MIN(dim3_volume(launch->grid), units) * (double)cycles / inquiry->cycles;
    }
}

Findings findings_of(const Run *run) {
    const RunResult *result = run_result(run);
    const Program *program = run_job(run)->program;
    if (!result->counters.count[COUNT_CYCLES])
        return (Findings){0};
    g_autoptr(GArray) pointees = g_array_new(false, false, sizeof(Array));
    g_autoptr(GArray) lines =
        program_is_cuda(program) ? profile_sites(run, pointees) : profile_lines(run);
    g_autofree KernelProfile *kernels = g_new0(KernelProfile, program->kernel_count);
    Inquiry inquiry = {.run = run,
                       .program = program,
                       .machine = run_machine(run),
                       .result = result,
                       .count = result->counters.count,
                       .stalls = result->counters.stalls,
                       .figures = figures_of_run(run),
                       .cycles = (double)result->counters.count[COUNT_CYCLES],
                       .slot_cycles = cycles_per_slot(result),
                       .lines = &g_array_index(lines, LineProfile, 0),
                       .lines_end = &g_array_index(lines, LineProfile, lines->len),
                       .pointees = pointees->len ? &g_array_index(pointees, Array, 0) : NULL,
                       .kernels = kernels};
    add_launches(&inquiry);
    find_divergence(&inquiry);
    if (inquiry.machine->arch == ARCH_CPU) {
        find_cpu_stalls(&inquiry);
        return inquiry.findings;
    }
    find_access_faults(&inquiry);
    find_launch_faults(&inquiry);
    find_gpu_bound(&inquiry);
    find_overhead(&inquiry);
    return inquiry.findings;
}
