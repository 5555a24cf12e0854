// The targets that read code: assembly, graded assembly and expressions.
#include "isa/assemble.h"
#include "isa/disassemble.h"
#include "isa/evaluate.h"
#include "isa/graded.h"
#include "isa/ptx/write.h"
#include "sim/bundle.h"
#include "sim/claims/claims.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

// Work that an input may rightly ask for, but that would only slow the search, is cut short.
enum { SMALL_BYTES = 1 << 20, FEW_INSTRUCTIONS = 2000, FEW_STEPS = 100000 };

static bool is_small(const Program *program) {
    uint64_t instructions = 0;
    for (unsigned i = 0; i < program->kernel_count; i++) {
        const Kernel *kernel = &program->kernels[i];
        if (kernel->shared_bytes + (kernel->local_bytes << 10) > SMALL_BYTES)
            return false;
        instructions += kernel->length;
    }
    return instructions + program->launch_count <= FEW_INSTRUCTIONS &&
           program_bytes(program) <= SMALL_BYTES;
}

// On arrays of zeros. A fault is as good an end as any.
static void run_briefly(const Program *program) {
    static Machine machine;
    g_autoptr(Diagnostics) faults = diagnostics_new();
    if (!machine.arch)
        g_assert(machine_load(BUNDLED_PREFIX "basic-gpu", ARCH_GPU, &machine, faults));
    g_autofree void **zeros = g_new0(void *, program->array_count);
    Job job = {program, zeros, program->array_count};
    RunOptions options = {.threads = 1, .max_instructions = FEW_INSTRUCTIONS};
    g_autoptr(Run) run = run_new(&job, &machine, &options, faults);
    if (run)
        run_advance(run, FEW_INSTRUCTIONS / 10, faults);
}

static bool use(const Program *program, Diagnostics *diagnostics) {
    if (!program || !is_small(program))
        return program != NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    disassemble_program(program, true, out);
    ptx_write(program, PTX_NEWEST_CAPABILITY, out);
    run_briefly(program);
    return claims_valid(program, diagnostics);
}

static bool read_assembly(const char *text, size_t length, Diagnostics *diagnostics) {
    (void)length;
    g_autoptr(Program) program = assemble("fuzz.s", text, NULL, 0, diagnostics);
    return use(program, diagnostics);
}

const FuzzTarget fuzz_assembly = {
    .name = "assembly",
    .read = read_assembly,
    .is_text = true,
    .max_bytes = 4096,
    .files = "programs/*.s cuda_ref/microbenchmarks/*.s",
    .tests = "tests/isa_asm_*_test.c tests/sim_exec_test.c tests/feature_programs.c",
    .frame = ".inout A f32[8]\n.launch k grid=2 block=5\n.kernel k\n@@\nexit\n",
    .parser = "isa/opcodes.def isa/type.[ch] isa/instruction.[ch] isa/expr.c isa/asm/*.c",
};

// A specification, a form feed and a submission; or one text that is both.
static bool read_graded(const char *text, size_t length, Diagnostics *diagnostics) {
    const char *feed = strchr(text, '\f');
    g_autofree char *first = g_strndup(text, feed ? (size_t)(feed - text) : length);
    g_autoptr(Program) specification =
        assemble_specification("spec.s", first, NULL, 0, diagnostics);
    if (!specification)
        return false;
    Submission submission = {.file = "fuzz.s",
                             .text = feed ? feed + 1 : text,
                             .has_kernels = length % 4 != 0,
                             .keep_launches = length % 3 == 0};
    g_autoptr(Program) program = assemble_submission(specification, &submission, diagnostics);
    return submission.has_kernels ? use(program, diagnostics) : program != NULL;
}

const FuzzTarget fuzz_graded = {
    .name = "graded",
    .read = read_graded,
    .is_text = true,
    .max_bytes = 4096,
    .files = "programs/[df-r]*.s",
    .tests = "tests/grade_class.c tests/cli_grade_test.c",
    .frame = ".param N = 9\n.in X s32[N] = i\n.out Y s32[N]\n.answer W s32[N] = X[N - 1 - i]\n"
             ".launch reverse(X, Y, N) grid=1 block=N\n.case N=1\n.points 1 \"Right\"\n"
             ".expect Y[i] = W[i]\n\f@@",
    .parser = "isa/opcodes.def isa/asm/*.c",
};

static void evaluate(const Program *program, const Expr *expr, unsigned rank,
                     const uint64_t *size) {
    const void *arrays[] = {(const float[12]){0.5F, -2, 1e30F}, (const int32_t[3]){2, 0, -7}, NULL};
    Scope scope = {.program = program,
                   .variable_count = rank,
                   .variable_size = size,
                   .current = arrays,
                   .initial = arrays,
                   .max_steps = FEW_STEPS};
    g_autoptr(Diagnostics) faults = diagnostics_new();
    g_autoptr(Evaluator) evaluator = evaluator_new(&scope, faults);
    double row[MAX_ROW_LENGTH];
    while (evaluator_next_row(evaluator) && evaluator_compute(evaluator, expr, row))
        continue;
}

// The first line is read as -D would read it, as an array's formula, and as a claim.
static bool read_expression(const char *text, size_t length, Diagnostics *diagnostics) {
    (void)length;
    static const char *const uses[] = {" = ", "\n.expect ", "\n.expect C[i][j] = "};
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    double value;
    bool accepted = assemble_number(text, &value);
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        g_autofree char *source =
            g_strconcat(".param N = 3\n.in A f32[N][4]\n.in B s32[N]\n.inout C f32[N][4]", uses[i],
                        line, "\n.launch k grid=1 block=1\n.kernel k\nexit\n", NULL);
        g_autoptr(Program) program = assemble("fuzz.s", source, NULL, 0, diagnostics);
        if (!program)
            continue;
        accepted = true;
        const Array *array = &program->arrays[program_find_array(program, "C")];
        const Claim *claim = program->expects;
        if (array->formula)
            evaluate(program, array->formula, array->rank, array->size);
        if (program->expect_count) {
            evaluate(program, claim->left, claim->variable_count, claim->variable_size);
            evaluate(program, claim->right, claim->variable_count, claim->variable_size);
        }
        g_autoptr(GString) out = g_string_new(NULL);
        disassemble_program(program, false, out);
    }
    if (accepted)
        g_ptr_array_set_size(diagnostics, 0);
    return accepted;
}

// What follows each '=' of the programs.
static void seed_expressions(GPtrArray *seeds) {
    g_autoptr(GPtrArray) files = fuzz_read_files("programs/*.s");
    for (unsigned i = 0; i < files->len; i++)
        for (const char *at = g_bytes_get_data(files->pdata[i], NULL); (at = strstr(at + 1, "= "));)
            g_ptr_array_add(seeds, g_bytes_new(at + 1, strcspn(at + 1, ";\n")));
}

const FuzzTarget fuzz_expression = {
    .name = "expression",
    .read = read_expression,
    .is_text = true,
    .max_bytes = 512,
    .tests = "tests/isa_asm_directives_test.c tests/sim_claims_test.c tests/sim_job_test.c",
    .parser = "isa/expr.c isa/asm/expression.c isa/asm/name.c isa/asm/claim.c isa/asm/lexer.c",
    .make_seeds = seed_expressions,
};
