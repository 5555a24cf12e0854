// A whole program as a .s file: directives, then each kernel's listing.
#include "isa/disassemble.h"

#include "isa/encode.h"
#include "isa/flow.h"

#include <inttypes.h>
#include <string.h>

enum { MNEMONIC_COLUMN = 8, OPERAND_COLUMN = 21, COMMENT_COLUMN = 48 };

static void write_array(const Program *program, const Array *array, GString *out) {
    static const char *const directives[] = {[ARRAY_IN] = ".in",
                                             [ARRAY_OUT] = ".out",
                                             [ARRAY_INOUT] = ".inout",
                                             [ARRAY_TMP] = ".tmp",
                                             [ARRAY_CONST] = ".const"};
    g_string_append_printf(out, "%-7s %s %s", directives[array->role], array->name,
                           type_name(array->type));
    for (unsigned d = 0; d < array->rank; d++)
        if (array->size_param[d] >= 0)
            g_string_append_printf(out, "[%s]", program->params[array->size_param[d]].name);
        else
            g_string_append_printf(out, "[%" PRIu64 "]", array->size[d]);
    if (array->formula) {
        g_string_append(out, " = ");
        expr_format(array->formula, program, out);
    } else if (array->values) {
        for (uint64_t i = 0; i < array->elements; i++) {
            g_string_append(out, i > 0 ? ", " : " = {");
            number_format_source(array->values[i], out);
        }
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, '\n');
}

static void write_size(const char *name, Dim3 size, GString *out) {
    if (size.z > 1)
        g_string_append_printf(out, " %s=(%u, %u, %u)", name, size.x, size.y, size.z);
    else if (size.y > 1)
        g_string_append_printf(out, " %s=(%u, %u)", name, size.x, size.y);
    else
        g_string_append_printf(out, " %s=%u", name, size.x);
}

static void write_launch(const Program *program, const Launch *launch, GString *out) {
    const Kernel *kernel = &program->kernels[launch->kernel];
    g_string_append_printf(out, ".launch %s", kernel->name);
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        g_string_append(out, i > 0 ? ", " : "(");
        if (argument->array >= 0)
            g_string_append(out, program->arrays[argument->array].name);
        else
            number_format_source(argument->value, out);
    }
    g_string_append(out, kernel->argument_count > 0 ? ")" : "");
    write_size("grid", launch->grid, out);
    write_size("block", launch->block, out);
    g_string_append_c(out, '\n');
}

// Brackets keep a side's own comparison from being read as the claim's.
static void write_side(const Program *program, const Expr *side, GString *out) {
    const ExprOpInfo *info = expr_op_info(side->op);
    bool brackets = (info->form == FORM_INFIX || info->form == FORM_CHOICE) &&
                    info->precedence <= expr_op_info(EXPR_LESS)->precedence;
    g_string_append(out, brackets ? "(" : "");
    expr_format(side, program, out);
    g_string_append(out, brackets ? ")" : "");
}

static void write_claim(const Program *program, const char *directive, const Claim *claim,
                        GString *out) {
    g_string_append_printf(out, "%s ", directive);
    write_side(program, claim->left, out);
    g_string_append_printf(
        out, " %s ", claim->relation == EXPR_EQUAL ? "=" : expr_op_info(claim->relation)->spelling);
    write_side(program, claim->right, out);
    if (claim->tolerance >= 0) {
        g_string_append(out, " tol=");
        number_format_source(claim->tolerance, out);
    }
    g_string_append_c(out, '\n');
}

static void write_heading(const Kernel *kernel, GString *out) {
    g_string_append_printf(out, ".kernel %s", kernel->name);
    for (unsigned i = 0; i < kernel->argument_count; i++)
        g_string_append_printf(out, "%s%s", i > 0 ? ", " : "(", kernel->symbols[i].name);
    g_string_append(out, kernel->argument_count > 0 ? ")\n" : "\n");
}

// Symbols are numbered as they are declared or first used, so to keep their numbers, declarations
// stop at an array of the program's that has not been used yet. Returns where they stopped.
static unsigned write_declarations(const Kernel *kernel, unsigned next, GString *out) {
    for (; next < kernel->symbol_count && kernel->symbols[next].kind != SYMBOL_ARRAY; next++) {
        const Symbol *symbol = &kernel->symbols[next];
        if (symbol->kind != SYMBOL_SHARED && symbol->kind != SYMBOL_LOCAL)
            continue;
        g_string_append_printf(out, "%-7s %s %s[%" PRIu64 "]\n",
                               symbol->kind == SYMBOL_SHARED ? ".shared" : ".local", symbol->name,
                               type_name(symbol->type), symbol->elements);
    }
    return next;
}

static void pad(GString *line, size_t column) {
    while (line->len < column)
        g_string_append_c(line, ' ');
}

// `pool` is NULL for a listing with no encoding.
static void write_instruction(const Kernel *kernel, uint32_t pc, GArray *pool, GString *out) {
    const Instruction *instruction = &kernel->code[pc];
    g_autoptr(GString) line = g_string_new("  ");
    disassemble_guard(instruction, line);
    pad(line, MNEMONIC_COLUMN);
    disassemble_mnemonic(instruction, line);
    pad(line, OPERAND_COLUMN);
    disassemble_operands(kernel, instruction, line);
    if (pool) {
        pad(line, COMMENT_COLUMN);
        g_string_append_printf(line, " ; %3u  ", pc);
        word_format(instruction_encode(instruction, pool), line);
    }
    if (instruction->join != NO_PC) {
        pad(line, COMMENT_COLUMN);
        g_string_append_printf(line, " ; lanes rejoin at L%u", instruction->join);
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
}

void disassemble_source_line(const Program *program, int line, GString *out) {
    FileLine origin = program_origin(program, line);
    const char *text = program->lines[line - 1];
    g_string_append_printf(out, "; %s:%d  %s\n", origin.file, origin.line,
                           text + strspn(text, " \t"));
}

// `source` is NULL, or the program whose lines are to stand above their instructions.
static void write_kernel(const Kernel *kernel, const Program *source, bool with_encoding,
                         GString *out) {
    write_heading(kernel, out);
    unsigned undeclared = write_declarations(kernel, kernel->argument_count, out);
    g_autofree bool *is_target = flow_find_targets(kernel);
    g_autoptr(GArray) pool = literal_pool_new();
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        if (is_target[pc] || kernel->code[pc].is_join)
            g_string_append_printf(out, "L%u:\n", pc);
        int line = kernel->code[pc].line;
        if (source && line > 0 && (pc == 0 || line != kernel->code[pc - 1].line))
            disassemble_source_line(source, line, out);
        write_instruction(kernel, pc, with_encoding ? pool : NULL, out);
        if (kernel->code[pc].symbol == (int)undeclared)
            undeclared = write_declarations(kernel, undeclared + 1, out);
    }
    for (unsigned i = 0; i < pool->len; i++)
        g_string_append_printf(out, "; literal %u: 0x%016" PRIx64 "\n", i,
                               g_array_index(pool, uint64_t, i));
}

static void end_paragraph(size_t start, GString *out) {
    if (out->len > start && !g_str_has_suffix(out->str + out->len - 2, "\n\n"))
        g_string_append_c(out, '\n');
}

void disassemble_program(const Program *program, bool with_encoding, GString *out) {
    size_t start = out->len;
    for (unsigned i = 0; i < program->param_count; i++) {
        g_string_append_printf(out, ".param  %s = ", program->params[i].name);
        number_format_source(program->params[i].value, out);
        g_string_append_c(out, '\n');
    }
    end_paragraph(start, out);
    for (unsigned i = 0; i < program->array_count; i++)
        write_array(program, &program->arrays[i], out);
    end_paragraph(start, out);
    for (unsigned i = 0; i < program->launch_count; i++)
        write_launch(program, &program->launches[i], out);
    for (unsigned i = 0; i < program->expect_count; i++)
        write_claim(program, ".expect", &program->expects[i], out);
    for (unsigned i = 0; i < program->requirement_count; i++)
        write_claim(program, ".require", &program->requirements[i], out);
    for (unsigned i = 0; i < program->kernel_count; i++) {
        end_paragraph(start, out);
        write_kernel(&program->kernels[i], NULL, with_encoding, out);
    }
}

void disassemble_with_source(const Program *program, const Kernel *kernel, GString *out) {
    write_kernel(kernel, program, false, out);
}
