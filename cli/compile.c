#include "cli/compile.h"

#include "front/cuda/machine_code.h"
#include "front/cuda/signature.h"
#include "front/options.h"
#include "isa/ptx/write.h"
#include "sim/exec/memory.h"

#include <string.h>

typedef struct {
    const Program *program; // as written
    PtxModule *module;
    MachineCode *machine_code; // NULL for PTX
    PtxOptions options;
} Compilation;

static uint64_t array_address(unsigned array) {
    return region_address(&(Region){.id = array});
}

// The module's only variables stand for the constant arrays.
static uint64_t *variable_addresses(const Program *program, const PtxModule *module) {
    uint64_t *addresses = g_new0(uint64_t, ptx_variable_count(module) + 1);
    for (unsigned i = 0; i < program->array_count; i++) {
        g_autofree char *name = ptx_constant_name(program, i);
        if (name)
            addresses[ptx_find_variable(module, 0, name)] = array_address(i);
    }
    return addresses;
}

static int same_line(void *program, const char *file, int line) {
    (void)file;
    return (unsigned)line <= ((const Program *)program)->line_count ? line : 0;
}

static unsigned entry_of(const Compilation *compilation, const Kernel *written) {
    g_autofree char *name = ptx_kernel_name(written);
    return (unsigned)ptx_find_entry(compilation->module, 0, name);
}

// So that findings speak of the program's own arrays.
static void name_parameters(const Program *program, const Kernel *written, const PtxEntry *entry,
                            Kernel *kernel) {
    g_autoptr(GArray) list = ptx_parameters(written);
    const PtxParameter *parameters = (const PtxParameter *)list->data;
    g_autofree Parameter *names = g_new0(Parameter, list->len + 1);
    for (unsigned i = 0; i < list->len; i++)
        if (parameters[i].kind == PTX_POINTER)
            names[i].name = written->symbols[parameters[i].index].name;
    signature_name_slots(&(Signature){.parameters = names}, entry, kernel);
    for (const Launch *at = program->launches; at < program->launches + program->launch_count; at++)
        for (unsigned i = 0; &program->kernels[at->kernel] == written && i < list->len; i++)
            if (parameters[i].kind == PTX_POINTER)
                signature_note_target(
                    kernel, i, &program->arrays[launch_array(program, at, parameters[i].index)]);
}

static bool compile_kernel(const Compilation *compilation, const Kernel *written, Kernel *kernel,
                           Diagnostics *diagnostics) {
    unsigned entry = entry_of(compilation, written);
    PtxOptions options = compilation->options;
    options.dynamic_shared_bytes = (unsigned)written->shared_bytes;
    if (!ptx_translate(compilation->module, entry, &options, kernel, diagnostics))
        return false;
    if (compilation->machine_code)
        machine_code_take_over(compilation->machine_code, compilation->module, entry, &options,
                               kernel);
    g_free(kernel->name);
    kernel->name = g_strdup(written->name);
    kernel->line = written->line;
    name_parameters(compilation->program, written, ptx_entry(compilation->module, entry), kernel);
    return true;
}

// Shared and local memory start as zeros here, so the code that would clear them is passed over,
// as it is when a card is timed.
static uint64_t parameter_value(const Program *program, const Launch *launch,
                                PtxParameter parameter) {
    if (parameter.kind == PTX_CLEAR || parameter.kind == PTX_SCALAR)
        return parameter.kind == PTX_SCALAR ? launch->constants[parameter.index] : 0;
    unsigned array = (unsigned)launch_array(program, launch, parameter.index);
    return parameter.kind == PTX_POINTER ? array_address(array)
                                         : type_bytes(program->arrays[array].type);
}

static Launch compile_launch(const Compilation *compilation, const Launch *written,
                             const Kernel *kernels) {
    const Kernel *kernel = &compilation->program->kernels[written->kernel];
    const PtxEntry *entry = ptx_entry(compilation->module, entry_of(compilation, kernel));
    g_autoptr(GArray) parameters = ptx_parameters(kernel);
    g_autofree uint8_t *bytes = g_malloc0(entry->parameter_bytes);
    for (unsigned i = 0; i < parameters->len; i++) {
        uint64_t value = parameter_value(compilation->program, written,
                                         g_array_index(parameters, PtxParameter, i));
        memcpy(bytes + entry->parameters[i].offset, &value, entry->parameters[i].bytes);
    }
    Launch launch = *written;
    launch.arguments = NULL;
    launch.constants = ptx_constants(&kernels[written->kernel], &(PtxLaunch){.parameters = bytes});
    return launch;
}

static bool replace_kernels(Program *program, const Compilation *compilation,
                            Diagnostics *diagnostics) {
    g_autofree Kernel *kernels = g_new0(Kernel, program->kernel_count);
    for (unsigned k = 0; k < program->kernel_count; k++)
        if (!compile_kernel(compilation, &program->kernels[k], &kernels[k], diagnostics)) {
            while (k--)
                kernel_clear(&kernels[k]);
            return false;
        }
    Launch *launches = g_new(Launch, program->launch_count);
    for (unsigned i = 0; i < program->launch_count; i++)
        launches[i] = compile_launch(compilation, &program->launches[i], kernels);
    program->written = g_memdup2(program, sizeof *program);
    program->kernels = g_steal_pointer(&kernels);
    program->launches = launches;
    return true;
}

bool code_compile(Program *program, Code code, const Machine *gpu, Diagnostics *diagnostics) {
    if (code == CODE_WRITTEN)
        return true;
    if (gpu->gpu.warp_size != PTX_WARP_SIZE)
        return refuse_usage(diagnostics, "a .s file's PTX is for warps of %d lanes, and %s has %u",
                            PTX_WARP_SIZE, gpu->name, gpu->gpu.warp_size);
    g_autoptr(GString) text = g_string_new(NULL);
    ptx_write_with_lines(program, text);
    g_autoptr(PtxModule) module = ptx_module_new();
    if ((code == CODE_SASS && !machine_code_has_tools(true, diagnostics)) ||
        ptx_module_read(module, "the program's PTX", text->str, text->len, diagnostics) < 0)
        return false;
    g_autofree uint64_t *addresses = variable_addresses(program, module);
    g_autoptr(MachineCode) machine_code = code == CODE_SASS ? machine_code_of_ptx(text->str) : NULL;
    PtxOptions options = {.addresses = addresses,
                          .sms = gpu->gpu.sms,
                          .clock_mhz = (unsigned)gpu->clock_mhz,
                          .number_line = same_line,
                          .context = program};
    return replace_kernels(program, &(Compilation){program, module, machine_code, options},
                           diagnostics);
}
