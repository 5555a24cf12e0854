#include "sim/gpu/occupancy.h"

#include "isa/bits.h"

#include <inttypes.h>
#include <limits.h>

uint64_t block_shared_bytes(const Machine *machine, const Kernel *kernel) {
    return kernel->shared_bytes + machine->gpu.shared_reserved_bytes;
}

static uint64_t warp_registers(const GpuSpec *gpu, const Kernel *kernel) {
    return round_up((uint64_t)MAX(kernel_charged_registers(kernel), 1) * gpu->warp_size,
                    gpu->register_granule);
}

Occupancy occupancy_of(const Machine *machine, const Kernel *kernel, uint64_t block_threads) {
    const GpuSpec *gpu = &machine->gpu;
    uint64_t warps = divide_up(block_threads, gpu->warp_size);
    uint64_t shared = block_shared_bytes(machine, kernel);
    // Each sub-core has its own register file, and a warp's registers lie in one.
    uint64_t warps_with_registers =
        gpu->registers / gpu->schedulers / warp_registers(gpu, kernel) * gpu->schedulers;
    Occupancy occupancy = {
        .blocks_allowed = {
            [LIMIT_WARPS] = (unsigned)(gpu->max_warps / warps),
            [LIMIT_BLOCKS] = gpu->max_blocks,
            [LIMIT_REGISTERS] = (unsigned)(warps_with_registers / warps),
            [LIMIT_SHARED] =
                shared ? (unsigned)(gpu->shared_kib * UINT64_C(1024) / shared) : UINT_MAX,
        }};
    for (Limiter limiter = 0; limiter < LIMIT_COUNT; limiter++)
        if (occupancy.blocks_allowed[limiter] < occupancy.blocks_allowed[occupancy.limiter])
            occupancy.limiter = limiter;
    occupancy.blocks = occupancy.blocks_allowed[occupancy.limiter];
    occupancy.warps = occupancy.blocks * (unsigned)warps;
    return occupancy;
}

static char *block_problem(const Machine *machine, const Kernel *kernel, uint64_t threads) {
    const GpuSpec *gpu = &machine->gpu;
    if (threads > gpu->max_block_threads)
        return g_strdup_printf("has %" PRIu64 " threads, but max_block_threads is %u", threads,
                               gpu->max_block_threads);
    if (kernel->shared_bytes > gpu->shared_block_kib * UINT64_C(1024))
        return g_strdup_printf("needs %" PRIu64
                               " bytes of shared memory, but shared_block_kib is %u",
                               kernel->shared_bytes, gpu->shared_block_kib);
    Occupancy occupancy = occupancy_of(machine, kernel, threads);
    uint64_t warps = divide_up(threads, gpu->warp_size);
    if (occupancy.blocks)
        return NULL;
    if (occupancy.limiter == LIMIT_WARPS)
        return g_strdup_printf("has %" PRIu64 " warps of %u lanes, but max_warps is %u", warps,
                               gpu->warp_size, gpu->max_warps);
    if (occupancy.limiter == LIMIT_REGISTERS)
        return g_strdup_printf("needs %" PRIu64 " registers for each of its %" PRIu64
                               " warps, but an SM has %u registers, split among %u schedulers",
                               warp_registers(gpu, kernel), warps, gpu->registers, gpu->schedulers);
    return g_strdup_printf("needs %" PRIu64 " bytes of shared memory, but shared_kib is %u",
                           block_shared_bytes(machine, kernel), gpu->shared_kib);
}

bool gpu_accepts_launch(const Machine *machine, const Program *program, const Launch *launch,
                        Diagnostics *diagnostics) {
    const Kernel *kernel = &program->kernels[launch->kernel];
    g_autofree char *problem = block_problem(machine, kernel, dim3_volume(launch->block));
    if (problem)
        program_diagnose(program, diagnostics, DIAG_LAUNCH, (Place){launch->line, 0},
                         "%s cannot run this launch: a block of %s %s", machine->name, kernel->name,
                         problem);
    return !problem;
}
