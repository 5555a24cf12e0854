// Under a compiled program's source: the instructions that its kernel became. Those of a kernel
// from SASS stand below the PTX that they were assembled from.
#include "isa/disassemble.h"
#include "viz/frame/parts.h"

#include <math.h>

enum { TAG_WIDTH = 30, NUMBER_WIDTH = 36 };

#define PTX_SHARE 0.42 // of the height

// A list of instructions to draw.
typedef struct {
    const Kernel *kernel;
    bool is_ptx;
    GArray *rows;    // of unsigned: a pc, or a place among the kernel's PTX
    unsigned *warps; // that are at each pc
    int chosen_line;
} CodeList;

static unsigned row_at(const CodeList *list, unsigned row) {
    return g_array_index(list->rows, unsigned, row);
}

static int line_of(const CodeList *list, unsigned row) {
    unsigned at = row_at(list, row);
    return list->is_ptx ? list->kernel->ptx[at].line : list->kernel->code[at].line;
}

// Counts the warps whose next instruction each is. Returns the selected warp's, or NONE.
static int count_warps(const Side *side, const Kernel *kernel, unsigned *counts) {
    if (side->moment.phase != PHASE_KERNEL)
        return NONE;
    g_autoptr(GArray) warps = side_list_warps(side);
    int selected = NONE;
    for (unsigned i = 0; i < warps->len; i++) {
        const WarpState *state = &g_array_index(warps, WarpState, i);
        unsigned pc = kernel_listed_pc(kernel, MIN(state->warp->pc, kernel->length - 1));
        if (side->machine->arch == ARCH_CPU && !state->current)
            continue;
        counts[pc]++;
        if (selected == NONE || side_selects(side, state->block->index, state->warp->first_thread))
            selected = (int)pc;
    }
    return selected;
}

// The first of the chosen line or, with none, that of the pc.
static int followed_row(const CodeList *list, int pc) {
    for (unsigned row = 0; row < list->rows->len; row++)
        if (list->chosen_line != NONE ? line_of(list, row) == list->chosen_line
                                      : (int)row_at(list, row) == pc)
            return (int)row;
    return NONE;
}

static void explain_row(Ui *ui, Box box, const CodeList *list, unsigned row, const char *text) {
    FileLine origin = program_origin(session_side(ui->session)->program, line_of(list, row));
    const MachineInstruction *sass = list->kernel->machine_code;
    Words what = list->is_ptx ? words("PTX")
                 : sass       ? words("SASS at 0x%04x", sass[row_at(list, row)].address)
                              : words("Instruction %u", row_at(list, row));
    ui_explain(ui, box, "%s, from line %d of %s:\n%s", what.text, origin.line, origin.file, text);
}

static void draw_row(Ui *ui, Box box, const CodeList *list, unsigned row) {
    const Side *side = session_side(ui->session);
    const Theme *theme = &ui->canvas->theme;
    Colour colour = ui_side_colour(ui, side);
    unsigned at = row_at(list, row), warps = list->is_ptx ? 0 : list->warps[at];
    int line = line_of(list, row);
    g_autoptr(GString) text = g_string_new(list->is_ptx ? list->kernel->ptx[at].text : NULL);
    if (!list->is_ptx)
        disassemble_beside_source(side->program, list->kernel, at, text);
    explain_row(ui, box, list, row, text->str);
    if (warps || line == list->chosen_line)
        canvas_fill(ui->canvas, box,
                    colour_mix(theme->panel, warps ? colour : theme->ink, warps ? 0.22 : 0.16));
    Box tag = box_inset(box_cut_left(&box, TAG_WIDTH), 0, 1);
    if (warps)
        ui_bar(
            ui, tag,
            (Look){colour, side->machine->arch == ARCH_GPU ? words("%u", warps).text : "▶", NULL});
    TextStyle number = ui_faint(ui, TEXT_SMALL), code = ui_ink(ui, TEXT_SMALL);
    number.align = ALIGN_RIGHT;
    code.monospace = true;
    box_cut_left(&box, NUMBER_WIDTH);
    canvas_text(ui->canvas, box.x - 6, box.y + ROW / 2.0, number,
                words("%d", side_line_number(side, line)).text);
    ui_label(ui, box, code, "%s", text->str);
}

static Words title_of(const CodeList *list) {
    const Kernel *kernel = list->kernel;
    const char *kind = list->is_ptx ? "PTX: " : kernel->machine_code ? "SASS: " : "";
    unsigned count = list->is_ptx ? kernel_ptx_length(kernel) : list->rows->len;
    return words("%s%s of %s", kind, words_plural(count, "instruction").text, kernel->name);
}

// It turns a page when what it follows leaves the one in sight, since scrolling with each
// instruction would be unreadable.
static void draw_list(InstructionPane *pane, Ui *ui, Box box, const CodeList *list, int pc) {
    int followed = followed_row(list, pc), count = (int)list->rows->len;
    box = box_inset(ui_panel(ui, box, NULL), 5 - GAP, 0);
    Box title = box_inset(box_cut_top(&box, ROW), GAP / 2.0, 0);
    ui_label(ui, title, ui_faint(ui, TEXT_SMALL), "%s", title_of(list).text);
    if (list->kernel->fallback)
        ui_explain(ui, title, "These are from PTX, since %s.", list->kernel->fallback);
    int room = (int)(box.height / ROW);
    if (followed != NONE && followed != pane->followed &&
        (followed < pane->top || followed >= pane->top + room))
        pane->top = followed - floor(room / 3.0);
    pane->followed = followed;
    pane->top += ui_hovered(ui, box) ? ui->scroll : 0;
    pane->top = fmax(fmin(pane->top, (double)count - room), 0);
    ui_scroll_bar(ui, box, (int)pane->top, room, count);
    for (int row = (int)pane->top; row < count && box.height >= ROW; row++)
        draw_row(ui, box_cut_top(&box, ROW), list, (unsigned)row);
}

static void draw_ptx(InstructionPane *pane, Ui *ui, Box box, const Kernel *kernel, int line) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < kernel->ptx_count; i++)
        g_array_append_val(rows, i);
    draw_list(pane, ui, box, &(CodeList){kernel, true, rows, NULL, line}, NONE);
}

void instructions_draw(InstructionPanes *panes, Ui *ui, Box box, int pointed_line) {
    const Side *side = session_side(ui->session);
    const Kernel *kernel = instructions_kernel(side);
    g_autofree unsigned *counts = g_new0(unsigned, kernel->length);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(unsigned));
    int line = pointed_line != NONE ? pointed_line : side->focus.line;
    int pc = count_warps(side, kernel, counts);
    if (kernel->machine_code) {
        draw_ptx(&panes->ptx, ui, box_cut_top(&box, floor(box.height * PTX_SHARE)), kernel,
                 line == NONE && pc != NONE ? kernel->code[pc].line : line);
        box_cut_top(&box, GAP);
    }
    for (unsigned at = 0; at < kernel->length; at++)
        if (kernel_listed_pc(kernel, at) == at)
            g_array_append_val(rows, at);
    draw_list(&panes->running, ui, box, &(CodeList){kernel, false, rows, counts, line}, pc);
}

const Kernel *instructions_kernel(const Side *side) {
    const Kernel *kernel = side->program->launch_count ? side_kernel(side) : NULL;
    return kernel && kernel_code(kernel) != CODE_WRITTEN ? kernel : NULL;
}
