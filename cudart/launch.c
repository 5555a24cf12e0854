#include "cudart/launch.h"

#include "cudart/api/stream.h"
#include "cudart/check/checks.h"
#include "cudart/check/stray.h"
#include "cudart/pages.h"
#include "cudart/pick.h"
#include "cudart/session.h"
#include "sim/gpu/occupancy.h"

#include <inttypes.h>
#include <string.h>

// What the machine's own checks leave to the runtime. Returns NULL if nothing is wrong.
static char *request_problem(const Function *function, const Launch *launch, size_t shared_bytes) {
    uint64_t threads = dim3_volume(launch->block), bound = function->entry->max_threads;
    if (!threads || !dim3_volume(launch->grid))
        return g_strdup(threads ? "its grid has no blocks" : "its blocks have no threads");
    if (bound && threads > bound)
        return g_strdup_printf("its __launch_bounds__ allow a block only %" PRIu64 " threads",
                               bound);
    if (shared_bytes > (size_t)function->max_dynamic_shared_bytes)
        return g_strdup_printf("it asks for %zu bytes of dynamic shared memory, but may have %d "
                               "until cudaFuncSetAttribute allows more",
                               shared_bytes, function->max_dynamic_shared_bytes);
    return NULL;
}

static bool lacks_registers(const Launch *launch) {
    const Kernel *kernel = &live_program(runtime.live)->kernels[launch->kernel];
    uint64_t threads = dim3_volume(launch->block);
    return threads <= runtime.machine.gpu.max_block_threads &&
           !occupancy_of(&runtime.machine, kernel, threads).blocks_allowed[LIMIT_REGISTERS];
}

static uint64_t resident_blocks(const Launch *launch) {
    const Kernel *kernel = &live_program(runtime.live)->kernels[launch->kernel];
    return (uint64_t)runtime.machine.gpu.sms *
           occupancy_of(&runtime.machine, kernel, dim3_volume(launch->block)).blocks;
}

// Chooses the launch's kernel, or says why a card would refuse it.
static cudaError_t admit(Function *function, const LaunchShape *shape, Launch *launch,
                         Diagnostics *diagnostics) {
    const Program *program = live_program(runtime.live);
    Place place = {launch->line, 0};
    g_autofree char *problem = request_problem(function, launch, shape->shared_bytes);
    if (problem) {
        program_diagnose(program, diagnostics, DIAG_LAUNCH, place, "impossible launch: %s",
                         problem);
        return cudaErrorInvalidValue;
    }
    launch->kernel = function_kernel(function, (unsigned)shape->shared_bytes);
    if (!launch_possible(program, launch, &runtime.machine, diagnostics))
        return lacks_registers(launch) ? cudaErrorLaunchOutOfResources : cudaErrorInvalidValue;
    if (!shape->cooperative || dim3_volume(launch->grid) <= resident_blocks(launch))
        return cudaSuccess;
    program_diagnose(program, diagnostics, DIAG_LAUNCH, place,
                     "impossible launch: a cooperative grid must fit at once, and %s holds %" PRIu64
                     " such blocks",
                     runtime.machine.name, resident_blocks(launch));
    return cudaErrorCooperativeLaunchTooLarge;
}

static void append_size(GString *out, Dim3 size) {
    if (size.y == 1 && size.z == 1)
        g_string_append_printf(out, "%u", size.x);
    else if (size.z == 1)
        g_string_append_printf(out, "dim3(%u, %u)", size.x, size.y);
    else
        g_string_append_printf(out, "dim3(%u, %u, %u)", size.x, size.y, size.z);
}

// The innermost frames are the compiler's stubs, which have the line of the kernel itself.
static int launch_line(Caller *caller, const Function *function) {
    int line = caller_line_matching(caller, "<<\\s*<|>>>|cudaLaunch");
    return line ? line : function->launch_line;
}

static cudaError_t refuse(const Function *function, const Launch *launch, cudaError_t error,
                          Diagnostics *diagnostics) {
    const Diagnostic *why = diagnostics->pdata[0];
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%s<<<", function->signature.name);
    append_size(message, launch->grid);
    g_string_append(message, ", ");
    append_size(message, launch->block);
    g_string_append_printf(message, ">>> did not run (%s): %s", cudaGetErrorName(error),
                           why->message);
    g_string_replace(message, "impossible launch: ", "", 1);
    session_diagnose(why->kind, launch_line(caller_now(), function), "%s", message->str);
    return answer_told(error);
}

// NULL if the parameter is no pointer to memory that a kernel can reach.
static Allocation *target_of(const Function *function, const uint8_t *parameters, unsigned index,
                             bool *at_start) {
    void *pointer = function_pointer(function, parameters, index);
    Allocation *target = allocation_at(pointer);
    *at_start = target && target->address == pointer;
    return target;
}

// Messages about this launch then use the kernel's own names.
static void name_targets(const Function *function, Kernel *kernel, const uint8_t *parameters) {
    for (unsigned i = function->entry->parameter_count; i--;) {
        const Parameter *parameter = &function->signature.parameters[i];
        bool at_start;
        Allocation *target = target_of(function, parameters, i, &at_start);
        if (!target)
            continue;
        allocation_describe(target, at_start ? parameter->name : NULL, parameter->type);
        Array array = allocation_array(target);
        signature_note_target(kernel, i, &array);
    }
}

static double mapped_seconds(const Function *function, const uint8_t *parameters) {
    double seconds = 0;
    for (unsigned i = 0; i < function->entry->parameter_count; i++) {
        bool at_start;
        Allocation *target = target_of(function, parameters, i, &at_start);
        seconds += target ? pages_read_across(target) : 0;
    }
    return seconds;
}

// Whoever asks for machine code gets it, faults and all.
static bool is_scouted(const Launch *launch) {
    return !runtime.code_is_demanded &&
           live_program(runtime.live)->kernels[launch->kernel].machine_code;
}

static bool needs_ptx(const Launch *launch) {
    return pick_wanted() || is_scouted(launch);
}

// Returns the memory that a cooperative grid meets in, or NULL.
static Allocation *give_constants(Launch *launch, Launch *from_ptx, const uint8_t *parameters,
                                  bool cooperative, const WorkStream *stream) {
    const Kernel *kernel = &live_program(runtime.live)->kernels[launch->kernel];
    size_t heap_bytes = runtime.limits[cudaLimitMallocHeapSize];
    if (!runtime.heap && heap_bytes && ptx_needs_heap(kernel))
        runtime.heap = allocation_new(MEMORY_DEVICE, heap_bytes, "the heap");
    Allocation *workspace =
        cooperative ? allocation_new(MEMORY_DEVICE, PTX_GRID_WORKSPACE_BYTES, "the grid's barrier")
                    : NULL;
    PtxLaunch told = {.parameters = parameters,
                      .start_cycle =
                          (uint64_t)(schedule_ready(stream) * runtime.machine.clock_mhz * 1e6),
                      .grid_workspace = workspace ? (uintptr_t)workspace->address : 0,
                      .heap = runtime.heap ? (uintptr_t)runtime.heap->address : 0,
                      .heap_bytes = runtime.heap ? heap_bytes : 0};
    launch->constants = ptx_constants(kernel, &told);
    if (needs_ptx(launch))
        from_ptx->constants =
            ptx_constants(&live_program(runtime.live)->kernels[from_ptx->kernel], &told);
    return workspace;
}

// cudaSuccess stands for what a card would not come back from, or would not have stopped at.
static cudaError_t error_of(const Diagnostic *failure) {
    switch (failure->kind) {
    case DIAG_OUT_OF_BOUNDS: return cudaErrorIllegalAddress;
    case DIAG_MISALIGNED: return cudaErrorMisalignedAddress;
    case DIAG_ASSERT: return cudaErrorAssert;
    case DIAG_FAULT: return cudaErrorLaunchFailure;
    default: return cudaSuccess;
    }
}

void launch_tell_remarks(Diagnostics *remarks) {
    for (unsigned i = 0; i < remarks->len; i++)
        if (((const Diagnostic *)remarks->pdata[i])->kind == DIAG_ASSERT)
            runtime.fault = cudaErrorAssert;
    session_tell(remarks);
}

static void end_launch(bool finished, Diagnostics *diagnostics) {
    g_autoptr(Diagnostics) overruns = diagnostics_new();
    run_take_remarks(live_run(runtime.live), runtime.printed, overruns);
    runtime.has_printed |= runtime.printed->len > 0;
    launch_tell_remarks(overruns);
    // A card would have stopped there, so what the other threads then ran into is no news.
    if (finished || (runtime.fault && diagnostics_status(diagnostics) == STATUS_WRONG_PROGRAM))
        return;
    if (!diagnostics->len || !(runtime.fault = error_of(diagnostics->pdata[0])))
        session_stop(diagnostics);
    session_tell(diagnostics);
}

// A kernel stalls while its managed pages migrate, but goes on while mapped ones are read.
static void take_time(WorkStream *stream, const Launch *launch, double mapped) {
    const RunResult *result = run_result(live_run(runtime.live));
    const LaunchResult *last = &result->launches[result->launch_count - 1];
    double overhead = schedule_launch_seconds(stream);
    live_set_launch_seconds(runtime.live, overhead);
    schedule_kernel(stream, dim3_volume(launch->grid), overhead,
                    MAX(last->kernel_seconds, mapped) + pages_follow_kernel());
}

cudaError_t launch_function(Function *function, const LaunchShape *shape,
                            const uint8_t *parameters) {
    FIND_STREAM(stream, shape->stream);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Launch launch = {.grid = {shape->grid.x, shape->grid.y, shape->grid.z},
                     .block = {shape->block.x, shape->block.y, shape->block.z},
                     .line = function->launch_line};
    if (runtime.checks)
        launch.line = launch_line(caller_now(), function);
    cudaError_t error = admit(function, shape, &launch, diagnostics);
    if (error)
        return refuse(function, &launch, error, diagnostics);
    if (runtime.fault)
        return cudaSuccess; // the host does not know yet
    schedule_host_works(pages_follow_host(NULL));
    Launch from_ptx = launch;
    if (needs_ptx(&launch)) {
        from_ptx.kernel = function_ptx_kernel(function, (unsigned)shape->shared_bytes);
        name_targets(function, &live_program(runtime.live)->kernels[from_ptx.kernel], parameters);
    }
    name_targets(function, &live_program(runtime.live)->kernels[launch.kernel], parameters);
    Allocation *workspace =
        give_constants(&launch, &from_ptx, parameters, shape->cooperative, stream);
    stray_begin_launch(function, parameters);
    if (!live_launch(runtime.live, &launch, diagnostics))
        session_stop(diagnostics);
    Launch spare = from_ptx;
    if (is_scouted(&launch))
        live_scout(runtime.live, &spare);
    checks_begin_launch(stream, function->signature.name, launch.line);
    bool finished = pick_simulate(function, &from_ptx, parameters, diagnostics);
    checks_end_launch();
    end_launch(finished, diagnostics);
    g_free(spare.constants);
    take_time(stream, &launch, mapped_seconds(function, parameters));
    if (workspace)
        allocation_free(workspace);
    return cudaSuccess;
}
