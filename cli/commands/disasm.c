// gpusim disasm
#include "cli/command.h"
#include "cli/compile.h"
#include "cli/cuda/commands.h"
#include "front/code.h"
#include "isa/disassemble.h"
#include "isa/ptx/write.h"

static void print_compiled(Program *program, Code code, const Machine *gpu, Reply *reply) {
    if (!code_compile(program, code, gpu, reply->diagnostics))
        return;
    for (unsigned k = 0; k < program->kernel_count; k++) {
        g_string_append_printf(reply->text, "%s; %s\n", k ? "\n" : "", program->kernels[k].name);
        disasm_compiled(program, &program->kernels[k], reply);
    }
}

static void print(Program *program, const Options *options, Reply *reply) {
    Machine gpu;
    Code code;
    if (!cuda_load_gpu(options, &gpu, reply->diagnostics) ||
        !code_read(option_text(options, OPTION_CODE, code_name(CODE_WRITTEN)), &gpu, &code,
                   reply->diagnostics))
        return;
    if (code != CODE_WRITTEN)
        print_compiled(program, code, &gpu, reply);
    else if (options->given & TAKES(PTX))
        ptx_write(program, PTX_NEWEST_CAPABILITY, reply->text);
    else
        disassemble_program(program, options->given & TAKES(ENCODING), reply->text);
}

static void perform(const char *file, const Options *options, Reply *reply) {
    if (!options_suit_files(file, NULL, options, reply->diagnostics))
        return;
    if (options->given & TAKES(CODE) && options->given & (TAKES(PTX) | TAKES(ENCODING))) {
        refuse_usage(reply->diagnostics,
                     "--code chooses a listing of its own; leave out --ptx and --encoding");
        return;
    }
    if (is_cuda_source(file)) {
        cuda_disasm(file, options, reply);
        return;
    }
    if (options->given & TAKES(PTX) && options->given & TAKES(ENCODING)) {
        refuse_usage(reply->diagnostics, "PTX has no encoding; give --ptx or --encoding");
        return;
    }
    LoadedProgram loaded = {0};
    if (load_programs(&file, 1, options, &loaded, reply->diagnostics))
        print(loaded.program, options, reply);
    program_free(loaded.program);
}

const Command disasm_command = {
    .name = "disasm",
    .argument = "FILE",
    .summary = "print a program as the machines see it",
    .details = "Assembles a program and prints it again, with every size worked out and every\n"
               ".repeat unrolled. The result is itself a program. For a .cu file, it prints\n"
               "each source line with its PTX beside its SASS; --code ptx gives gpusim's own\n"
               "instructions instead.\n",
    .examples = "  gpusim disasm matadd.s --encoding\n"
                "  gpusim disasm matmul_tiled.s -D N=64\n"
                "  gpusim disasm matadd.s --ptx\n"
                "  gpusim disasm matadd.s --code sass\n"
                "  gpusim disasm classic.cu --kernel matadd\n",
    .options = TAKES(DEFINE) | TAKES(ENCODING) | TAKES(PTX) | TAKES(CODE) | CUDA_PROGRAM_OPTIONS,
    .perform = perform,
};
