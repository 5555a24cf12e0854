// gpusim disasm, for a CUDA program: its kernels under their source lines, as PTX and SASS or in
// gpusim's ISA.
#include "cli/cuda/commands.h"
#include "front/code.h"
#include "front/cuda/machine_code.h"
#include "front/cuda/signature.h"
#include "front/cuda/sources.h"
#include "front/interrupt.h"
#include "isa/disassemble.h"
#include "isa/ptx/module.h"

#include <stdio.h>
#include <string.h>

// Variables get their addresses only when the program runs, so here each has one that is made up.
#define FIRST_ADDRESS UINT64_C(0x7f0000000000)
#define ADDRESS_STEP UINT64_C(0x100000000)

void disasm_compiled(const Program *program, const Kernel *kernel, Reply *reply) {
    if (kernel->fallback)
        reply_note(reply, "a kernel is shown in gpusim's ISA, from PTX, since %s",
                   kernel->fallback);
    (kernel->machine_code ? disassemble_side_by_side : disassemble_with_source)(program, kernel,
                                                                                reply->text);
}

// `machine_code` has one for each unit of the module, or none.
static bool list_entry(const PtxModule *module, const GPtrArray *machine_code, unsigned entry,
                       Sources *sources, Reply *reply) {
    g_autofree uint64_t *addresses = g_new(uint64_t, ptx_variable_count(module));
    for (unsigned i = 0; i < ptx_variable_count(module); i++)
        addresses[i] = FIRST_ADDRESS + i * ADDRESS_STEP;
    PtxOptions options = {
        .addresses = addresses, .number_line = sources_number_line, .context = sources};
    Program *program = sources->program;
    program->kernels = g_renew(Kernel, program->kernels, program->kernel_count + 1);
    Kernel *kernel = &program->kernels[program->kernel_count++];
    if (!ptx_translate(module, entry, &options, kernel, reply->diagnostics))
        return false;
    if (machine_code->len)
        machine_code_take_over(machine_code->pdata[ptx_entry(module, entry)->unit], module, entry,
                               &options, kernel);
    disasm_compiled(program, kernel, reply);
    return true;
}

static void list_kernels(Host *host, const PtxModule *module, const GPtrArray *machine_code,
                         Reply *reply) {
    const char *wanted = option_text(host->options, OPTION_KERNEL, NULL);
    g_autoptr(Program) program = g_new0(Program, 1);
    g_autoptr(Sources) sources = sources_new(program);
    g_autoptr(GString) others = g_string_new(NULL);
    sources_add(sources, strings_at(host->flags->lists[LIST_INPUTS], 0), host->name);
    for (unsigned entry = 0; entry < ptx_entry_count(module); entry++) {
        const char *mangled = ptx_entry(module, entry)->name;
        g_autofree char *signature = signature_demangle(mangled),
                        *name = signature_plain_name(mangled);
        g_string_append_printf(others, "\n  %s", signature);
        if (wanted && !signature_answers_to(name, wanted) && strcmp(signature, wanted) != 0)
            continue;
        g_string_append_printf(reply->text, "%s; %s\n", reply->text->len ? "\n" : "", signature);
        if (!list_entry(module, machine_code, entry, sources, reply))
            return;
    }
    if (!others->len)
        refuse_usage(reply->diagnostics, "%s has no kernel", host->name);
    else if (!reply->text->len)
        refuse_usage(reply->diagnostics, "%s has no kernel '%s'; it has:%s", host->name, wanted,
                     others->str);
}

// Adds each .cu file's PTX to the module or, without one, to the reply. `machine_code` may be NULL.
static bool gather_ptx(Host *host, PtxModule *module, GPtrArray *machine_code, Reply *reply) {
    const Strings *inputs = host->flags->lists[LIST_INPUTS];
    for (unsigned i = 0; i < inputs->len; i++) {
        const char *source = strings_at(inputs, i);
        if (build_language(host->build, source) != LANGUAGE_CUDA)
            continue;
        const char *ptx = build_compile(host->build, source, GOAL_PTX);
        g_autoptr(GString) text = g_string_new(NULL);
        if (!ptx || !append_file(ptx, module ? text : reply->text) ||
            (module &&
             ptx_module_read(module, source, text->str, text->len, reply->diagnostics) < 0))
            return false;
        build_note_ptxas_flags(host->build, text);
        if (module && machine_code)
            g_ptr_array_add(machine_code, machine_code_of_ptx(text->str));
    }
    return true;
}

static void list_launch(const char *file, const Options *options, Reply *reply) {
    LoadedProgram loaded = {0};
    Job *job = cuda_capture(file, options, &loaded, reply);
    if (job)
        disasm_compiled(loaded.program, loaded.program->kernels, reply);
    g_clear_pointer(&job, job_free);
    program_free(loaded.program);
}

void cuda_disasm(const char *file, const Options *options, Reply *reply) {
    if (options->given & TAKES(PTX) && options->given & PICK_OPTIONS) {
        refuse_usage(reply->diagnostics,
                     "--ptx prints the whole file; leave out --kernel and --launch");
        return;
    }
    if (options->given & TAKES(LAUNCH)) {
        list_launch(file, options, reply);
        return;
    }
    Machine gpu;
    Code code;
    if (!cuda_load_gpu(options, &gpu, reply->diagnostics) ||
        !code_for_cuda(options, &gpu, &code, reply->diagnostics) ||
        (options->given & TAKES(CODE) && code == CODE_SASS &&
         !machine_code_has_tools(true, reply->diagnostics)))
        return;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autoptr(GPtrArray) machine_code =
        g_ptr_array_new_with_free_func((GDestroyNotify)machine_code_free);
    g_autoptr(Host) host = host_new(file, options, false, reply->diagnostics);
    g_autoptr(PtxModule) module = options->given & TAKES(PTX) ? NULL : ptx_module_new();
    if (!host)
        return;
    if (gather_ptx(host, module, code == CODE_SASS ? machine_code : NULL, reply) && module)
        list_kernels(host, module, machine_code, reply);
    fputs(host->build->messages->str, stderr);
}
