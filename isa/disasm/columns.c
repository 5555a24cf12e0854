// Source, PTX and SASS together. ptxas moves instructions far from their neighbours, so all three
// are grouped by source line, and the addresses give the order in which the card runs them.
#include "isa/disassemble.h"

#include <string.h>

enum { WIDEST_PTX = 52 };

// Each skips from `at` to the first of the line, or else to the end.
static unsigned next_ptx(const Kernel *kernel, int line, unsigned at) {
    while (at < kernel->ptx_count && kernel->ptx[at].line != line)
        at++;
    return at;
}

static unsigned next_sass(const Kernel *kernel, int line, unsigned at) {
    while (at < kernel->length && (kernel->code[at].line != line || !kernel->machine_code[at].text))
        at++;
    return at;
}

// The listing has no labels, so a branch's becomes the address that it stands for.
static void write_sass(const Kernel *kernel, unsigned pc, GString *out) {
    const MachineInstruction *sass = kernel->machine_code;
    const char *label = strstr(sass[pc].text, "`(.L");
    g_string_append_printf(out, "  %04x  ", sass[pc].address);
    for (unsigned part = pc; label && part < kernel->length && kernel_listed_pc(kernel, part) == pc;
         part++)
        if (kernel->code[part].opcode == OP_BRA) {
            g_string_append_printf(out, "%.*s0x%04x", (int)(label - sass[pc].text), sass[pc].text,
                                   sass[kernel->code[part].src[0].bits].address);
            return;
        }
    g_string_append(out, sass[pc].text);
}

// PTX that is too long for its column gets a row to itself.
static void write_row(const char *ptx, const Kernel *kernel, unsigned pc, int width, GString *out) {
    bool sass = pc < kernel->length;
    g_string_append_printf(out, "    %-*s", sass ? width : 0, ptx);
    if (sass && (int)strlen(ptx) > width)
        g_string_append_printf(out, "\n    %*s", width, "");
    if (sass)
        write_sass(kernel, pc, out);
    g_string_append_c(out, '\n');
}

static void write_line(const Program *program, const Kernel *kernel, int line, int width,
                       GString *out) {
    unsigned ptx = next_ptx(kernel, line, 0), pc = next_sass(kernel, line, 0);
    if (line)
        disassemble_source_line(program, line, out);
    else
        g_string_append(out, "; from no line of the program's own\n");
    while (ptx < kernel->ptx_count || pc < kernel->length) {
        write_row(ptx < kernel->ptx_count ? kernel->ptx[ptx].text : "", kernel, pc, width, out);
        ptx = next_ptx(kernel, line, ptx + 1);
        pc = next_sass(kernel, line, pc + 1);
    }
}

void disassemble_side_by_side(const Program *program, const Kernel *kernel, GString *out) {
    g_autofree bool *has_code = g_new0(bool, program->line_count + 1);
    g_autofree char *heading = g_strdup_printf("PTX: %u instructions", kernel_ptx_length(kernel));
    size_t width = strlen(heading);
    for (unsigned i = 0; i < kernel->ptx_count; i++) {
        size_t length = strlen(kernel->ptx[i].text);
        has_code[kernel->ptx[i].line] = true;
        width = length <= WIDEST_PTX ? MAX(width, length) : width;
    }
    for (unsigned pc = 0; pc < kernel->length; pc++)
        has_code[kernel->code[pc].line] |= kernel->machine_code[pc].text != NULL;
    g_string_append_printf(out, ";   %-*s  SASS: %u instructions, %u registers\n", (int)width,
                           heading, kernel_sass_length(kernel), kernel_charged_registers(kernel));
    for (unsigned line = 0; line <= program->line_count; line++)
        if (has_code[line])
            write_line(program, kernel, (int)line, (int)width, out);
}
