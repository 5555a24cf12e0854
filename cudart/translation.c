// A function's kernels, each made when a launch first needs it: one for each kind of code, and for
// each size of stack and of dynamic shared memory.
#include "cudart/module.h"
#include "cudart/session.h"
#include "front/cuda/hosted.h"

static unsigned translate(Function *function, unsigned dynamic_shared_bytes, Code code) {
    PtxOptions options = {.addresses = module_addresses(),
                          .stack_bytes = (unsigned)runtime.limits[cudaLimitStackSize],
                          .dynamic_shared_bytes = dynamic_shared_bytes,
                          .sms = runtime.machine.gpu.sms,
                          .clock_mhz = (unsigned)runtime.machine.clock_mhz,
                          .number_line = sources_number_line,
                          .context = runtime.sources,
                          .keeps_variables = g_getenv(DEBUG_VARIABLE) != NULL};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Kernel kernel;
    if (!ptx_translate(module_ptx(), function->number, &options, &kernel, diagnostics))
        session_stop(diagnostics);
    if (!function->signature.name) {
        const Program *program = live_program(runtime.live);
        function->signature =
            signature_of(kernel.name, function->entry->parameter_count, program, kernel.line);
        function->launch_line = signature_launch_line(&function->signature, program, kernel.line);
    }
    kernel.charged_registers = function->registers;
    if (code == CODE_SASS)
        machine_code_take_over(module_machine_code(function->binary), module_ptx(),
                               function->number, &options, &kernel);
    g_free(kernel.name);
    kernel.name = g_strdup(function->signature.name);
    signature_name_slots(&function->signature, function->entry, &kernel);
    return live_add_kernel(runtime.live, &kernel);
}

static unsigned find_kernel(Function *function, unsigned dynamic_shared_bytes, Code code) {
    void *key = (void *)((runtime.limits[cudaLimitStackSize] * CODE_COUNT + code) << 32 |
                         dynamic_shared_bytes),
         *number;
    if (!g_hash_table_lookup_extended(function->kernels, key, NULL, &number)) {
        number = GUINT_TO_POINTER(translate(function, dynamic_shared_bytes, code));
        g_hash_table_insert(function->kernels, key, number);
    }
    return GPOINTER_TO_UINT(number);
}

unsigned function_kernel(Function *function, unsigned dynamic_shared_bytes) {
    return find_kernel(function, dynamic_shared_bytes, runtime.code);
}

unsigned function_ptx_kernel(Function *function, unsigned dynamic_shared_bytes) {
    return find_kernel(function, dynamic_shared_bytes, CODE_PTX);
}

const Kernel *function_plain_kernel(Function *function) {
    unsigned number = function_ptx_kernel(function, 0);
    return &live_program(runtime.live)->kernels[number];
}
