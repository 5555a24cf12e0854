// Does what a CUDA program's host code would: places its variables, and passes each launch its
// arguments. The launches are the specification's, or the submission's own `// .launch` comments.
#include "cli/grade/cuda.h"

#include "front/cuda/signature.h"
#include "isa/asm/number.h"
#include "isa/graded.h"
#include "sim/exec/memory.h"

#include <string.h>

enum { HEAP_BYTES = 8 << 20 }; // for malloc() in a kernel, as CUDA's is by default

typedef struct {
    const PtxModule *module;
    Program *program;
    const Case *one;
    int source_lines;
    GPtrArray *contents;
    uint64_t *addresses; // of the module's variables
    uint64_t heap;
    Diagnostics *diagnostics;
} Binder;

#define refuse(binder, line, ...)                                                                  \
    (program_diagnose((binder)->program, (binder)->diagnostics, DIAG_LAUNCH, (Place){line, 0},     \
                      __VA_ARGS__),                                                                \
     false)

// The directives in comments, as assembly that has each on the same line.
static char *directives_in(char *const *lines) {
    g_autoptr(GRegex) comment =
        g_regex_new("^\\s*//+(?=\\s*\\.(launch|repeat|end|param|tmp)\\b)", 0, 0, NULL);
    GString *assembly = g_string_new(NULL);
    for (; *lines; lines++) {
        g_autofree char *bare = g_regex_replace_literal(comment, *lines, -1, 0, "", 0, NULL);
        g_string_append_printf(assembly, "%s\n", strcmp(bare, *lines) != 0 ? bare : "");
    }
    return g_string_free(assembly, false);
}

static uint64_t address_of(unsigned array) {
    return region_address(&(Region){.id = array});
}

static unsigned add_array(Binder *binder, const char *name, uint64_t bytes) {
    Program *program = binder->program;
    program->arrays = g_renew(Array, program->arrays, program->array_count + 1);
    program->arrays[program->array_count] = (Array){.name = g_strdup(name),
                                                    .role = ARRAY_INOUT,
                                                    .type = TYPE_U8,
                                                    .rank = 1,
                                                    .size = {bytes},
                                                    .size_param = {-1},
                                                    .elements = bytes};
    g_ptr_array_set_size(binder->contents, (int)program->array_count + 1);
    binder->contents->pdata[program->array_count] = g_malloc0(bytes);
    return program->array_count++;
}

// Host code would have copied the array of a variable's name into it, so here it is that array.
static bool place_variable(Binder *binder, const PtxVariable *variable, unsigned *array) {
    g_autofree char *name = signature_plain_name(variable->name);
    bool is_constant = variable->space == SPACE_CONST;
    int same = program_find_array(binder->one->program, name);
    if (variable->bytes > INT32_MAX)
        return refuse(binder, 0, "'%s' is larger than the 2 GiB that a variable may have", name);
    if (same >= 0 && is_constant && binder->one->program->arrays[same].role != ARRAY_CONST)
        return refuse(binder, 0, "the assignment has '%s' in global memory, not __constant__",
                      name);
    *array = same >= 0 ? (unsigned)same : add_array(binder, name, MAX(variable->bytes, 1));
    if (is_constant)
        binder->program->arrays[*array].role = ARRAY_CONST;
    return true;
}

static bool place_variables(Binder *binder) {
    Program *program = binder->program;
    unsigned count = ptx_variable_count(binder->module), first_own = program->array_count;
    g_autofree unsigned *arrays = g_new0(unsigned, count + 1);
    for (unsigned i = 0; i < program->array_count; i++) // a pointer leads to global memory
        if (program->arrays[i].role == ARRAY_CONST)
            program->arrays[i].role = ARRAY_IN;
    for (unsigned i = 0; i < count; i++) {
        if (!place_variable(binder, ptx_variable(binder->module, i), &arrays[i]))
            return false;
        binder->addresses[i] = address_of(arrays[i]);
    }
    for (unsigned i = 0; i < count; i++)
        if (arrays[i] >= first_own &&
            !ptx_variable_contents(binder->module, i, binder->addresses,
                                   binder->contents->pdata[arrays[i]], binder->diagnostics))
            return false;
    return true;
}

// -1 after a diagnostic.
static int find_entry(Binder *binder, const Kernel *stand_in) {
    g_autoptr(GString) all = g_string_new(NULL);
    int found = -1, matches = 0;
    for (unsigned i = 0; i < ptx_entry_count(binder->module); i++) {
        g_autofree char *name = signature_plain_name(ptx_entry(binder->module, i)->name);
        g_string_append_printf(all, "%s%s", i ? ", " : "", name);
        if (signature_answers_to(name, stand_in->name)) {
            found = (int)i;
            matches++;
        }
    }
    if (matches != 1)
        (void)refuse(binder, stand_in->line, "%s has %s __global__ function '%s'; it has: %s",
                     binder->program->file, matches ? "more than one" : "no", stand_in->name,
                     all->len ? all->str : "none");
    return matches == 1 ? found : -1;
}

// No other file is ever read for its lines.
static int number_line(void *context, const char *file, int line) {
    const Binder *binder = context;
    return g_str_has_suffix(file, CUDA_UNIT_NAME) && line > 0 && line <= binder->source_lines ? line
                                                                                              : 0;
}

// An exact name wins over one in another letter case, or with d_ in front.
static bool argument_by_name(const Program *program, const char *name, Argument *argument) {
    g_autofree char *upper = g_ascii_strup(name + (g_str_has_prefix(name, "d_") ? 2 : 0), -1);
    for (unsigned loose = 0; loose < 2; loose++)
        for (unsigned i = 0; i < program->array_count + program->param_count; i++) {
            bool is_array = i < program->array_count;
            const Param *param = is_array ? NULL : &program->params[i - program->array_count];
            const char *other = is_array ? program->arrays[i].name : param->name;
            if (loose ? g_ascii_strcasecmp(other, upper) != 0 : strcmp(other, name) != 0)
                continue;
            *argument = is_array ? (Argument){.array = (int)i} : (Argument){-1, param->value};
            return true;
        }
    return false;
}

// The arguments of the specification's launch of that kernel, if it has just one that fits.
static const Argument *specified_arguments(const Binder *binder, const char *name, unsigned count) {
    const Program *specified = binder->one->program;
    const Argument *found = NULL;
    for (unsigned i = 0; i < specified->launch_count; i++) {
        const Kernel *kernel = &specified->kernels[specified->launches[i].kernel];
        if (strcmp(kernel->name, name) != 0 || kernel->argument_count != count)
            continue;
        if (found)
            return NULL;
        found = specified->launches[i].arguments;
    }
    return found;
}

static bool types_agree(Type pointed_to, Type element) {
    return type_bytes(pointed_to) <= 1 || type_bytes(element) == 1 ||
           (type_bytes(pointed_to) == type_bytes(element) &&
            (type_kind(pointed_to) == KIND_FLOAT) == (type_kind(element) == KIND_FLOAT));
}

// Returns NULL, or else what is wrong.
static char *argument_bits(const Program *program, const Parameter *parameter, unsigned bytes,
                           Argument argument, uint64_t *bits) {
    if (parameter->is_pointer != (argument.array >= 0))
        return g_strdup(parameter->is_pointer ? "it is a pointer, but is passed a number"
                                              : "it is no pointer, but is passed an array");
    if (!parameter->is_pointer)
        return bytes == type_bytes(parameter->type)
                   ? number_to_bits((Number){NUMBER_REAL, argument.value, 0}, parameter->type, bits)
                   : g_strdup("a launch can pass only arrays and numbers");
    const Array *array = &program->arrays[argument.array];
    *bits = address_of((unsigned)argument.array);
    return types_agree(parameter->type, array->type)
               ? NULL
               : g_strdup_printf("it points to %s, but %s holds %s", type_name(parameter->type),
                                 array->name, type_name(array->type));
}

static bool fill_parameters(Binder *binder, const Launch *launch, const Kernel *stand_in,
                            const PtxEntry *entry, const Signature *signature, uint8_t *buffer) {
    Program *program = binder->program;
    unsigned count = entry->parameter_count;
    if (stand_in->argument_count && stand_in->argument_count != count)
        return refuse(binder, launch->line, "'%s' takes %u argument%s, but this passes %u",
                      stand_in->name, count, count == 1 ? "" : "s", stand_in->argument_count);
    const Argument *listed = stand_in->argument_count
                                 ? launch->arguments
                                 : specified_arguments(binder, stand_in->name, count);
    for (unsigned i = 0; i < count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const char *name = parameter->name ? parameter->name : "?";
        Argument argument = listed ? listed[i] : (Argument){0};
        uint64_t bits = 0;
        g_autofree char *problem =
            listed || argument_by_name(program, name, &argument)
                ? argument_bits(program, parameter, entry->parameters[i].bytes, argument, &bits)
                : g_strdup_printf("no array or .param has that name; list the arguments in a "
                                  "comment, as in '// .launch %s(A, N) grid=... block=...'",
                                  stand_in->name);
        if (problem)
            return refuse(binder, launch->line, "parameter %u of '%s' (%s): %s", i + 1,
                          stand_in->name, name, problem);
        memcpy(buffer + entry->parameters[i].offset, &bits,
               MIN(entry->parameters[i].bytes, sizeof bits));
        if (argument.array >= 0)
            signature_note_target(&program->kernels[launch->kernel], i,
                                  &program->arrays[argument.array]);
    }
    return true;
}

static bool bind_launch(Binder *binder, Launch *launch, const Kernel *stand_in,
                        const PtxEntry *entry, const Signature *signature) {
    const Kernel *kernel = &binder->program->kernels[launch->kernel];
    g_autofree uint8_t *parameters = g_malloc0(entry->parameter_bytes + 1);
    if (entry->max_threads && dim3_volume(launch->block) > entry->max_threads)
        return refuse(binder, launch->line,
                      "impossible launch: its __launch_bounds__ allow a block only %u threads",
                      entry->max_threads);
    if (!fill_parameters(binder, launch, stand_in, entry, signature, parameters))
        return false;
    if (ptx_needs_heap(kernel) && !binder->heap)
        binder->heap = address_of(add_array(binder, "the heap", HEAP_BYTES));
    PtxLaunch told = {.parameters = parameters,
                      .heap = binder->heap,
                      .heap_bytes = binder->heap ? HEAP_BYTES : 0};
    g_free(launch->constants);
    launch->constants = ptx_constants(kernel, &told);
    return true;
}

static bool bind_kernel(Binder *binder, unsigned index, const Kernel *stand_in) {
    Program *program = binder->program;
    const Machine *machine = &binder->one->machine;
    Kernel *kernel = &program->kernels[index];
    PtxOptions options = {.addresses = binder->addresses,
                          .dynamic_shared_bytes = (unsigned)stand_in->shared_bytes,
                          .sms = machine_units(machine),
                          .clock_mhz = (unsigned)machine->clock_mhz,
                          .number_line = number_line,
                          .context = binder};
    int number = find_entry(binder, stand_in);
    if (number < 0 ||
        !ptx_translate(binder->module, (unsigned)number, &options, kernel, binder->diagnostics))
        return false;
    const PtxEntry *entry = ptx_entry(binder->module, (unsigned)number);
    Signature signature = signature_of(entry->name, entry->parameter_count, program, kernel->line);
    g_free(kernel->name);
    kernel->name = g_strdup(signature.name);
    signature_name_slots(&signature, entry, kernel);
    bool bound = true;
    for (unsigned i = 0; bound && i < program->launch_count; i++)
        if (program->launches[i].kernel == index)
            bound = bind_launch(binder, &program->launches[i], stand_in, entry, &signature);
    signature_clear(&signature, entry->parameter_count);
    return bound;
}

static bool bind_kernels(Binder *binder) {
    Program *program = binder->program;
    g_autoptr(Program) stand_ins = g_new0(Program, 1);
    stand_ins->kernels = program->kernels;
    stand_ins->kernel_count = program->kernel_count;
    program->kernels = g_new0(Kernel, program->kernel_count);
    for (unsigned i = 0; i < program->kernel_count; i++)
        if (!bind_kernel(binder, i, &stand_ins->kernels[i]))
            return false;
    return true;
}

Program *cuda_bind(const PtxModule *module, const char *file, const char *text, const Spec *spec,
                   const Case *one, GPtrArray *contents, Diagnostics *diagnostics) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *assembly = directives_in(lines);
    Submission submission = {file, assembly, .keep_launches = spec->keep_launches};
    g_autoptr(Program) program = assemble_submission(one->program, &submission, diagnostics);
    if (!program)
        return NULL;
    g_autofree uint64_t *addresses = g_new0(uint64_t, ptx_variable_count(module) + 1);
    Binder binder = {module,   program,   one, (int)g_strv_length(lines),
                     contents, addresses, 0,   diagnostics};
    for (int i = 0; i < binder.source_lines; i++) {
        g_free(program->lines[i]);
        program->lines[i] = g_strdup(lines[i]);
    }
    return place_variables(&binder) && bind_kernels(&binder) ? g_steal_pointer(&program) : NULL;
}
