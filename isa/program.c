#include "isa/program.h"

#include "isa/variable.h"

#include <inttypes.h>
#include <string.h>

const char *code_name(Code code) {
    return (const char *[]){"ptx", "sass", "written"}[code];
}

const char *code_title(Code code) {
    return (const char *[]){"PTX", "SASS", "as written"}[code];
}

void kernel_clear(Kernel *kernel) {
    for (unsigned pc = 0; kernel->machine_code && pc < kernel->length; pc++)
        g_free(kernel->machine_code[pc].text);
    g_free(kernel->machine_code);
    g_free(kernel->tables);
    for (unsigned i = 0; i < kernel->symbol_count; i++)
        g_free(kernel->symbols[i].name);
    for (unsigned i = 0; i < kernel->ptx_count; i++)
        g_free(kernel->ptx[i].text);
    g_free(kernel->ptx);
    g_free(kernel->fallback);
    for (unsigned i = 0; i < kernel->variable_count; i++)
        g_free(kernel->variables[i].name);
    g_free(kernel->variables);
    g_free(kernel->name);
    g_free(kernel->code);
    g_free(kernel->symbols);
    g_free(kernel->slots);
}

unsigned kernel_ptx_length(const Kernel *kernel) {
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->ptx_count; i++)
        count += !g_str_has_suffix(kernel->ptx[i].text, ":");
    return count;
}

unsigned kernel_sass_length(const Kernel *kernel) {
    unsigned count = 0;
    for (unsigned pc = 0; kernel->machine_code && pc < kernel->length; pc++)
        count += kernel->machine_code[pc].text != NULL;
    return count;
}

uint32_t kernel_pc_at(const Kernel *kernel, uint32_t address) {
    uint32_t low = 0, high = kernel->length;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (kernel->machine_code[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < kernel->length && kernel->machine_code[low].address == address ? low : NO_PC;
}

static void free_claims(Claim *claims, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        expr_free(claims[i].left);
        expr_free(claims[i].right);
        g_free(claims[i].text);
    }
    g_free(claims);
}

static void free_code(Program *program) {
    for (unsigned i = 0; i < program->kernel_count; i++)
        kernel_clear(&program->kernels[i]);
    for (unsigned i = 0; i < program->launch_count; i++) {
        g_free(program->launches[i].arguments);
        g_free(program->launches[i].constants);
    }
    g_free(program->kernels);
    g_free(program->launches);
}

void program_free(Program *program) {
    if (!program)
        return;
    for (unsigned i = 0; i < program->param_count; i++)
        g_free(program->params[i].name);
    for (unsigned i = 0; i < program->array_count; i++) {
        g_free(program->arrays[i].name);
        expr_free(program->arrays[i].formula);
        g_free(program->arrays[i].values);
    }
    free_code(program);
    if (program->written)
        free_code(program->written);
    g_free(program->written);
    free_claims(program->expects, program->expect_count);
    free_claims(program->requirements, program->requirement_count);
    g_free(program->params);
    g_free(program->arrays);
    for (unsigned i = 0; i < program->later_file_count; i++)
        g_free(program->later_files[i].file);
    g_free(program->later_files);
    g_strfreev(program->lines);
    g_free(program->file);
    g_free(program);
}

int program_find_array(const Program *program, const char *name) {
    for (unsigned i = 0; i < program->array_count; i++)
        if (strcmp(program->arrays[i].name, name) == 0)
            return (int)i;
    return -1;
}

int program_find_param(const Program *program, const char *name) {
    for (unsigned i = 0; i < program->param_count; i++)
        if (strcmp(program->params[i].name, name) == 0)
            return (int)i;
    return -1;
}

int program_add_source(Program *program, const char *file, const char *text) {
    g_autofree char **lines = g_strsplit(text, "\n", -1);
    unsigned before = program->line_count, count = g_strv_length(lines);
    if (program->lines) {
        program->later_files =
            g_renew(FileLine, program->later_files, program->later_file_count + 1);
        program->later_files[program->later_file_count++] = (FileLine){g_strdup(file), (int)before};
    } else {
        g_free(program->file);
        program->file = g_strdup(file);
    }
    program->line_count += count;
    program->lines = g_renew(char *, program->lines, program->line_count + 1);
    memcpy(program->lines + before, lines, (count + 1) * sizeof *lines);
    return (int)before;
}

FileLine program_origin(const Program *program, int line) {
    for (unsigned i = program->later_file_count; i--;)
        if (line > program->later_files[i].line)
            return (FileLine){program->later_files[i].file, line - program->later_files[i].line};
    return (FileLine){program->file, line};
}

void program_diagnose(const Program *program, Diagnostics *diagnostics, DiagnosticKind kind,
                      Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FileLine origin = program_origin(program, place.line);
    Diagnostic *added = diagnostics_addv(diagnostics, kind, origin.file,
                                         (Place){origin.line, place.column}, format, arguments);
    va_end(arguments);
    if (place.line > 0 && (unsigned)place.line <= program->line_count)
        added->source_line = g_strdup(program->lines[place.line - 1]);
}

int launch_array(const Program *program, const Launch *launch, unsigned symbol) {
    const Symbol *named = &program->kernels[launch->kernel].symbols[symbol];
    if (named->kind == SYMBOL_ARRAY_ARGUMENT)
        return launch->arguments[named->index].array;
    return named->kind == SYMBOL_ARRAY ? (int)named->index : -1;
}

Space symbol_space(const Program *program, const Launch *launch, unsigned symbol) {
    int array = launch_array(program, launch, symbol);
    if (array >= 0)
        return array_space(&program->arrays[array]);
    switch (program->kernels[launch->kernel].symbols[symbol].kind) {
    case SYMBOL_SHARED: return SPACE_SHARED;
    case SYMBOL_LOCAL: return SPACE_LOCAL;
    case SYMBOL_TABLE:
    case SYMBOL_PARAMETERS: return SPACE_CONST;
    default: return SPACE_GENERIC;
    }
}

uint64_t program_bytes(const Program *program) {
    uint64_t bytes = 0;
    for (unsigned i = 0; i < program->array_count; i++)
        bytes += array_bytes(&program->arrays[i]);
    return bytes;
}

uint64_t array_bytes(const Array *array) {
    return array->elements * type_bytes(array->type);
}

Space array_space(const Array *array) {
    return array->role == ARRAY_CONST ? SPACE_CONST : SPACE_GLOBAL;
}

bool array_is_input(const Array *array) {
    return array->role != ARRAY_OUT && array->role != ARRAY_TMP;
}

bool array_is_output(const Array *array) {
    return array->role == ARRAY_OUT || array->role == ARRAY_INOUT;
}

void array_format_element(const Array *array, uint64_t index, GString *out) {
    g_string_append(out, array->name);
    uint64_t stride = array->elements;
    for (unsigned d = 0; d < array->rank; d++) {
        stride /= array->size[d];
        g_string_append_printf(out, "[%" PRIu64 "]", index / stride);
        index %= stride;
    }
}

char *array_misfit_text(const Array *array, uint64_t index, double value) {
    GString *text = g_string_new(NULL);
    array_format_element(array, index, text);
    g_string_append(text, " would be ");
    number_format(value, TYPE_F64, text);
    g_string_append_printf(text, ", which does not fit %s", type_name(array->type));
    return g_string_free(text, false);
}

Dim3 dim3_place(Dim3 size, uint64_t index) {
    uint64_t row = index / size.x;
    return (Dim3){(uint32_t)(index % size.x), (uint32_t)(row % size.y), (uint32_t)(row / size.y)};
}
