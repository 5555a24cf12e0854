// Refuses a program that a machine cannot run, before any work is spent on it.
#include "sim/gpu/occupancy.h"
#include "sim/run/run.h"

// CUDA's limits, which hold on a CPU too so that one program means the same on both.
enum { MAX_BLOCK_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_HEIGHT = 65535 };

static const char *shape_problem(const Launch *launch) {
    Dim3 block = launch->block, grid = launch->grid;
    if (block.x > MAX_BLOCK_THREADS || block.y > MAX_BLOCK_THREADS ||
        dim3_volume(block) > MAX_BLOCK_THREADS)
        return "a block can have at most 1024 threads; use more blocks";
    if (block.z > MAX_BLOCK_DEPTH)
        return "a block can be at most 64 threads deep in z";
    if (grid.x > INT32_MAX || grid.y > MAX_GRID_HEIGHT || grid.z > MAX_GRID_HEIGHT)
        return "a grid can have at most 2147483647 blocks in x, and 65535 in y and z";
    return NULL;
}

static bool arrays_fit(const Program *program, const Machine *machine, Diagnostics *diagnostics) {
    uint64_t bytes = program_bytes(program), available = (uint64_t)machine->memory_mib << 20;
    if (bytes <= available)
        return true;
    // Sizes that might round to the same figure are given in bytes too.
    GFormatSizeFlags style = G_FORMAT_SIZE_IEC_UNITS |
                             (bytes - available < available / 10 ? G_FORMAT_SIZE_LONG_FORMAT : 0);
    g_autofree char *need = g_format_size_full(bytes, style);
    g_autofree char *have = g_format_size_full(available, style);
    program_diagnose(program, diagnostics, DIAG_LAUNCH, NOWHERE,
                     "the arrays need %s, but %s has %s of %s", need, machine->name, have,
                     machine->arch == ARCH_GPU ? "memory (VRAM)" : "memory");
    return false;
}

bool launch_possible(const Program *program, const Launch *launch, const Machine *machine,
                     Diagnostics *diagnostics) {
    const char *problem = shape_problem(launch);
    if (problem)
        program_diagnose(program, diagnostics, DIAG_LAUNCH, (Place){launch->line, 0},
                         "impossible launch: %s", problem);
    return !problem &&
           (machine->arch != ARCH_GPU || gpu_accepts_launch(machine, program, launch, diagnostics));
}

bool run_possible(const Program *program, const Machine *machine, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < program->launch_count; i++)
        if (!launch_possible(program, &program->launches[i], machine, diagnostics))
            return false;
    return arrays_fit(program, machine, diagnostics);
}
