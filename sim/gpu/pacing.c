#include "sim/gpu/pacing.h"

#include "sim/gpu/lowering.h"

#include <math.h>

static Pacing at_unit(const Machine *machine, TimingClass timing, unsigned passes) {
    const GpuSpec *gpu = &machine->gpu;
    const UnitSpec *unit = &machine->units[timing];
    uint32_t interval = (uint32_t)ceil(gpu->warp_size * gpu->schedulers / unit->rate);
    bool is_special = timing == TIMING_CONVERT && gpu->special_converts;
    return (Pacing){.interval_cycles = interval * passes,
                    .latency_cycles = unit->latency_cycles + interval * (passes - 1),
                    .pipe = (uint8_t)(is_special ? TIMING_SPECIAL : timing),
                    .needs_unit = true};
}

// A constant at a known address costs no more than a uniform register.
static Pacing of_constant(const GpuSpec *gpu, bool is_indexed) {
    return is_indexed
               ? (Pacing){.interval_cycles = gpu->constant_interval_cycles, .pipe = PIPE_CONSTANT}
               : (Pacing){.latency_cycles = 1, .pipe = PIPE_UNIFORM, .needs_unit = true};
}

static bool loads_constant(const Op *op) {
    return op->timing == TIMING_MEMORY &&
           (op->space == SPACE_CONST || op->instruction->space == SPACE_CONST);
}

static Pacing of_class(const Machine *machine, const Kernel *kernel, const Op *op) {
    const GpuSpec *gpu = &machine->gpu;
    if (op->timing == TIMING_CONTROL)
        return (Pacing){.condition_cycles = op->read_count ? gpu->condition_latency_cycles : 0,
                        .pipe = TIMING_CONTROL};
    if (op->timing != TIMING_MEMORY)
        return at_unit(machine, op->timing, op->passes);
    Pacing pacing = {.interval_cycles = gpu->load_store_interval_cycles,
                     .pipe = op->space == SPACE_SHARED ? PIPE_SHARED : PIPE_GLOBAL};
    if (loads_constant(op) && gpu->constant_interval_cycles)
        pacing = of_constant(gpu, op->instruction->src[0].kind == OPERAND_REGISTER ||
                                      op->instruction->src[0].kind == OPERAND_SPECIAL);
    pacing.latency_cycles += kernel->is_cuda ? 0 : gpu->index_latency_cycles;
    return pacing;
}

// The compiler's stalls cover every fixed latency, including that of a branch's condition.
static Pacing of_machine_code(const Machine *machine, const Kernel *kernel, const Op *op,
                              const MachineInstruction *own) {
    const GpuSpec *gpu = &machine->gpu;
    MachinePath path = own->path;
    if (op->timing == TIMING_CONTROL)
        return (Pacing){.pipe = TIMING_CONTROL};
    if (loads_constant(op))
        return of_constant(gpu, path == PATH_CONSTANT);
    if (path == PATH_CONSTANT || path == PATH_UNIFORM)
        return (Pacing){
            .interval_cycles = path == PATH_CONSTANT ? gpu->constant_interval_cycles : 0,
            .latency_cycles = own->control.result_counter ? gpu->constant_latency_cycles : 1,
            .pipe = path == PATH_CONSTANT ? PIPE_CONSTANT : PIPE_UNIFORM,
            .needs_unit = true};
    Pacing pacing = op->timing == TIMING_MEMORY ? of_class(machine, kernel, op)
                                                : at_unit(machine, op->timing, 1);
    pacing.passes_idle = op->timing == TIMING_MEMORY;
    pacing.merges_lanes = path == PATH_COUNTING;
    pacing.interval_cycles *= path == PATH_WIDE_MULTIPLY ? 2 : 1;
    return pacing;
}

static bool reads(const Op *op, unsigned entry) {
    for (unsigned i = 0; i < op->read_count; i++)
        if (op->reads[i] == entry)
            return true;
    return false;
}

// A register that the instruction before has read is still at hand. Only machine code has a card's
// own registers; for other code, ptxas is taken to spread them over the banks as well as it can.
static void count_bank_reads(const Kernel *kernel, const Op *op, const Op *before, Pacing *pacing) {
    unsigned limit =
        kernel->machine_code ? kernel->machine_registers.first_uniform : kernel->registers;
    unsigned next_bank = (unsigned)(op->instruction - kernel->code);
    for (unsigned i = 0; i < op->read_count; i++) {
        unsigned entry = op->reads[i];
        if (entry < scoreboard_entry(kernel, limit) && !(before && reads(before, entry)))
            pacing->bank_reads[(kernel->machine_code ? entry : next_bank++) % REGISTER_BANKS]++;
    }
}

Pacing *pacing_find(const Machine *machine, const Plan *plan) {
    const Kernel *kernel = plan->kernel;
    Pacing *all = g_new(Pacing, kernel->length);
    const Op *before = NULL; // the last that read the banks
    for (unsigned pc = 0; pc < kernel->length; pc++) {
        const MachineInstruction *own = kernel->machine_code ? &kernel->machine_code[pc] : NULL;
        bool is_told = machine->gpu.control_bits && own && own->control.stall_cycles;
        all[pc] = is_told ? of_machine_code(machine, kernel, &plan->ops[pc], own)
                          : of_class(machine, kernel, &plan->ops[pc]);
        all[pc].control = is_told ? own->control : (ControlBits){.stall_cycles = 1};
        all[pc].may_miss_constants =
            machine->gpu.constant_miss_cycles && loads_constant(&plan->ops[pc]);
        if (is_told && own->path == PATH_JOIN)
            all[pc].control.stall_cycles = (uint8_t)MIN(
                own->control.stall_cycles - 1 + machine->units[TIMING_CONTROL].latency_cycles,
                UINT8_MAX);
        if (!machine->gpu.register_banks || kernel->code[pc].fused || all[pc].pipe > TIMING_FP64)
            continue;
        count_bank_reads(kernel, &plan->ops[pc], before, &all[pc]);
        before = &plan->ops[pc];
    }
    lowering_adjust(machine, plan, all);
    return all;
}
