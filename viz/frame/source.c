// The source panel: current lines, what each has cost, breakpoints, and errors beside their lines.
#include "isa/assemble.h"
#include "isa/text.h"
#include "sim/analysis/profile.h"
#include "sim/bundle.h"
#include "viz/frame/listing.h"
#include "viz/frame/parts.h"

#include <math.h>
#include <string.h>

enum {
    TAG_WIDTH = 30,
    NUMBER_WIDTH = 36,
    COST_WIDTH = 30,
    CONTEXT_ROWS = 2,
    HEADING_LINES = 6,
    LARGEST_FILE_BYTES = 1 << 20
};

#define INSTRUCTIONS_SHARE 0.38 // of the height, for a compiled kernel
#define PTX_AND_SASS_SHARE 0.62

struct SourcePanel {
    GArray *rows; // of ListingRow; NULL until drawn
    // What they were made from:
    const Program *program;
    const Diagnostics *errors;
    int columns;
    bool broken; // they show a file that did not load, of which the run knows nothing

    double top;   // the first row in sight
    int followed; // the line that was last brought into sight
    int selected;
    bool held; // by the wheel, until the pointer leaves
    InstructionPanes instructions;
};

// What one drawing needs.
typedef struct {
    Ui *ui;
    GArray *current;
    Counters *costs;
    uint64_t most_slots, all_slots;
    double letter_width;
    int *pointed; // gets the line that the pointer is on
} Sheet;

SourcePanel *source_panel_new(void) {
    return g_new0(SourcePanel, 1);
}

void source_panel_forget(SourcePanel *panel) {
    g_clear_pointer(&panel->rows, g_array_unref);
}

void source_panel_free(SourcePanel *panel) {
    source_panel_forget(panel);
    g_free(panel);
}

static char **read_broken_file(const Diagnostic *problem) {
    if (!problem->file || !problem->place.line)
        return NULL;
    g_autoptr(Diagnostics) already_known = diagnostics_new();
    g_autofree char *text = text_read(problem->file, LARGEST_FILE_BYTES, already_known);
    return text && *text ? g_strsplit(text, "\n", 0) : NULL;
}

static void make_rows(SourcePanel *panel, Session *session, int columns) {
    const Side *side = session_side(session);
    const Diagnostics *errors = session->problems->len ? session->problems : NULL;
    if (!errors && side_failure(side))
        errors = survey_ending(side_survey(side))->diagnostics;
    if (panel->rows && panel->program == side->program && panel->errors == errors &&
        panel->columns == columns)
        return;
    source_panel_forget(panel);
    const Diagnostic *problem = session->problems->len ? session->problems->pdata[0] : NULL;
    g_auto(GStrv) broken = problem ? read_broken_file(problem) : NULL;
    GArray *rows = broken ? listing_new(broken, NULL, problem->file, errors, columns)
                          : listing_new(side->program->lines, side->program, side->program->file,
                                        errors, columns);
    *panel = (SourcePanel){rows,   side->program,     errors,          columns,
                           broken, .top = panel->top, .followed = NONE};
}

// The rows of a line, errors included; those of the first error, for line 0.
static void find_rows(const GArray *rows, int line, int *first, int *last) {
    *first = *last = NONE;
    for (int i = 0; i < (int)rows->len; i++)
        if (g_array_index(rows, ListingRow, i).line == line) {
            *first = *first == NONE ? i : *first;
            *last = i;
        }
}

static bool in_sight(const SourcePanel *panel, int line, int room, int margin) {
    int first, last;
    find_rows(panel->rows, line, &first, &last);
    return first >= panel->top + margin && last < panel->top + room - margin;
}

static int first_error_line(const GArray *rows) {
    for (unsigned i = 0; i < rows->len; i++)
        if (g_array_index(rows, ListingRow, i).kind == ROW_ERROR)
            return g_array_index(rows, ListingRow, i).line;
    return NONE;
}

// A compiled kernel's line is that of its first instruction, a little below its heading.
static int heading_line(const Program *program, const Kernel *kernel) {
    for (int line = kernel->line; kernel->is_cuda && line > MAX(0, kernel->line - HEADING_LINES);
         line--)
        if (strstr(program->lines[line - 1], "__global__"))
            return line;
    return kernel->line;
}

// Shows the line with as much of its kernel as fits.
static void bring_into_sight(SourcePanel *panel, int line, int room) {
    int first, last, kernel_line = 0, kernel_row, unused;
    for (unsigned k = 0; !panel->broken && k < panel->program->kernel_count; k++)
        if (panel->program->kernels[k].line <= line)
            kernel_line = heading_line(panel->program, &panel->program->kernels[k]);
    find_rows(panel->rows, line, &first, &last);
    find_rows(panel->rows, kernel_line, &kernel_row, &unused);
    bool with_head = kernel_line && last - kernel_row < room - CONTEXT_ROWS;
    panel->top = with_head ? kernel_row : first - room / 3;
}

static void follow(SourcePanel *panel, const Sheet *sheet, int room) {
    Session *session = sheet->ui->session;
    const Side *side = session_side(session);
    const Program *program = side->program;
    bool fresh = panel->followed == NONE;
    int line = first_error_line(panel->rows);
    if (line == NONE && side->focus.line != NONE && (fresh || side->focus.line != panel->selected))
        line = side->focus.line;
    else if (line == NONE && side->focus.line != NONE)
        line = panel->followed;
    panel->selected = side->focus.line;
    // While playing, one current line in sight is enough: chasing each would make it unreadable.
    for (unsigned i = 0;
         line == NONE && !fresh && transport_playing(session) && i < sheet->current->len; i++)
        if (in_sight(panel, g_array_index(sheet->current, CurrentLine, i).line, room, 0))
            return;
    // Copies and launches are not worth scrolling the kernel away for.
    if (line == NONE && sheet->current->len && side->moment.phase == PHASE_KERNEL)
        line = g_array_index(sheet->current, CurrentLine, 0).line;
    if (line == NONE && fresh && program->launch_count)
        line = side_kernel(side)->line;
    if (line == NONE || line == panel->followed || panel->held)
        return;
    if (fresh || !in_sight(panel, line, room, 1))
        bring_into_sight(panel, line, room);
    panel->followed = line;
}

static void draw_cost(const Sheet *sheet, Box box, int line) {
    const Counters *cost = &sheet->costs[line];
    box = box_inset(box, 1, 4);
    for (int turn = 0; turn <= STALL_COUNT; turn++) {
        Stall stall = turn ? (Stall)(turn - 1) : STALL_COUNT;
        uint64_t slots =
            stall == STALL_COUNT ? cost->count[COUNT_INSTRUCTIONS] : cost->stalls[stall];
        if (slots && stall != STALL_IDLE)
            canvas_fill(
                sheet->ui->canvas,
                box_cut_left(&box, (COST_WIDTH - 2.0) * (double)slots / (double)sheet->most_slots),
                ui_stall_look(sheet->ui, stall).colour);
    }
}

static void explain_instruction(const Sheet *sheet, Box box, const ListingRow *row, bool on_cost) {
    const Counters *cost = &sheet->costs[row->line];
    const char *remark = row->remark;
    Stall stall = main_stall(cost->stalls);
    Words lost =
        stall == STALL_COUNT
            ? words("%s", "")
            : words(", %s of it %s",
                    words_percent((double)cost->stalls[stall] / (double)MAX(slots_taken(cost), 1))
                        .text,
                    stall_info(stall)->meaning);
    ui_explain(sheet->ui, box, "%s%sIssues so far: %s. It has taken %s of the time%s.\n%s",
               remark ? remark : "", remark ? "\n" : "",
               words_count(cost->count[COUNT_INSTRUCTIONS]).text,
               words_percent((double)slots_taken(cost) / (double)sheet->all_slots).text, lost.text,
               on_cost ? "Click to select this line." : "Click for a breakpoint.");
}

static void make_live(const Sheet *sheet, Box box, const ListingRow *row) {
    Ui *ui = sheet->ui;
    Focus *focus = &session_side(ui->session)->focus;
    bool on_cost = ui->x >= box.x + box.width - COST_WIDTH;
    if (ui_hovered(ui, box)) {
        explain_instruction(sheet, box, row, on_cost);
        *sheet->pointed = row->line;
    }
    if (!ui_click(ui, box))
        return;
    if (on_cost)
        focus->line = focus->line == row->line ? NONE : row->line;
    else
        lines_toggle_breakpoint(ui->session, row->line);
}

static void draw_marks(const Sheet *sheet, Box box, const ListingRow *row) {
    Ui *ui = sheet->ui;
    const Theme *theme = &ui->canvas->theme;
    if (row->line == ui->session->hover.line || row->line == session_side(ui->session)->focus.line)
        canvas_fill(ui->canvas, box, colour_mix(theme->panel, theme->ink, 0.16));
    for (unsigned i = 0; i < sheet->current->len; i++) {
        const CurrentLine *current = &g_array_index(sheet->current, CurrentLine, i);
        if (current->line != row->line)
            continue;
        bool selected = row->line == session_side(ui->session)->focus.line;
        canvas_fill(ui->canvas, box,
                    colour_mix(theme->panel, current->colour, selected ? 0.42 : 0.22));
        if (row->first)
            ui_bar(ui, (Box){box.x, box.y + 1, TAG_WIDTH, ROW - 2},
                   (Look){current->colour, current->tag, NULL});
        return;
    }
}

static void draw_number(Ui *ui, Box box, int line, bool breakpoint) {
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_RIGHT;
    if (breakpoint) {
        canvas_round(ui->canvas, box_inset(box, 1, 1), ROW, ui->canvas->theme.hues[HUE_RED]);
        style.colour = ink_on(ui->canvas->theme.hues[HUE_RED]);
    }
    canvas_text(ui->canvas, box.x + box.width - 6, box.y + ROW / 2.0, style,
                words("%d", line).text);
}

// A parameter's line says what it is by default, so say what it is now if that differs.
static void draw_value(Ui *ui, Box box, const ListingRow *row) {
    const Program *program = session_side(ui->session)->program;
    const char *equals = strchr(row->text, '=');
    for (const Param *param = program->params; param < program->params + program->param_count;
         param++) {
        double written;
        if (param->line == row->line && equals &&
            !(assemble_number(equals + 1 + strspn(equals + 1, " "), &written) &&
              written == param->value)) {
            TextStyle style = ui_ink(ui, TEXT_SMALL);
            Words value = words("(now %.10g)", param->value);
            if (canvas_text_width(ui->canvas, style, value.text) <= box.width)
                ui_label(ui, box, style, "%s", value.text);
        }
    }
}

static void draw_code(const Sheet *sheet, Box box, const ListingRow *row, bool broken) {
    Ui *ui = sheet->ui;
    TextStyle style = ui_ink(ui, TEXT_SMALL);
    style.monospace = true;
    if (row->kind == ROW_DIRECTIVE && !broken &&
        is_cuda_source(session_side(ui->session)->program->file))
        style.colour = ui->canvas->theme.faint_ink;
    else if (row->kind == ROW_DIRECTIVE && !broken)
        style.colour = colour_mix(ui->canvas->theme.hues[HUE_BLUE], style.colour, 0.35);
    canvas_text(ui->canvas, box.x, box.y + ROW / 2.0, style, row->text);
    box_cut_left(&box, (double)(g_utf8_strlen(row->text, -1) + 1) * sheet->letter_width);
    if (row->kind == ROW_DIRECTIVE && !broken)
        draw_value(ui, box, row);
}

static void draw_row(const Sheet *sheet, Box box, const ListingRow *row, bool broken) {
    Ui *ui = sheet->ui;
    const Theme *theme = &ui->canvas->theme;
    if (row->kind == ROW_ERROR)
        canvas_fill(ui->canvas, box, colour_mix(theme->panel, theme->hues[HUE_RED], 0.3));
    if (row->kind == ROW_ERROR && row->first)
        ui_bar(ui, (Box){box.x, box.y, ROW, ROW},
               (Look){theme->hues[HUE_RED], row->line ? "↑" : "!", NULL});
    if (row->kind == ROW_ERROR || row->kind == ROW_COMMENT) {
        box_cut_left(&box, TAG_WIDTH - GAP / 2.0);
        ui_label(ui, box, (row->kind == ROW_ERROR ? ui_ink : ui_faint)(ui, TEXT_SMALL), "%s",
                 row->text);
    }
    if (row->kind != ROW_DIRECTIVE && row->kind != ROW_INSTRUCTION)
        return;
    bool executes = row->kind == ROW_INSTRUCTION;
    if (!broken)
        draw_marks(sheet, box, row);
    if (executes)
        make_live(sheet, box, row);
    else if (row->remark)
        ui_explain(ui, box, "%s", row->remark);
    box_cut_left(&box, TAG_WIDTH);
    Box number = box_cut_left(&box, NUMBER_WIDTH);
    if (row->first)
        draw_number(
            ui, number, broken ? row->line : side_line_number(session_side(ui->session), row->line),
            executes &&
                g_hash_table_contains(ui->session->breakpoints,
                                      session_side(ui->session)->program->lines[row->line - 1]));
    Box cost = box_cut_right(&box, executes ? COST_WIDTH : 0);
    if (executes && row->first)
        draw_cost(sheet, cost, row->line);
    draw_code(sheet, box, row, broken);
}

void source_panel_draw(SourcePanel *panel, Ui *ui, Box box) {
    const Side *side = session_side(ui->session);
    g_autoptr(GArray) current = g_array_new(false, false, sizeof(CurrentLine));
    g_autofree Counters *costs = lines_costs(side);
    int pointed = NONE;
    Sheet sheet = {
        ui,
        current,
        costs,
        1,
        0,
        canvas_text_width(ui->canvas, (TextStyle){.size = TEXT_SMALL, .monospace = true}, "0"),
        &pointed};
    for (unsigned line = 1; line <= side->program->line_count; line++) {
        sheet.most_slots = MAX(sheet.most_slots, slots_taken(&costs[line]));
        sheet.all_slots += slots_taken(&costs[line]);
    }
    sheet.all_slots = MAX(sheet.all_slots, 1);
    lines_list_current(ui, current);
    const Kernel *compiled = ui->session->problems->len ? NULL : instructions_kernel(side);
    double share = !compiled ? 0 : compiled->machine_code ? PTX_AND_SASS_SHARE : INSTRUCTIONS_SHARE;
    Box below = box_cut_bottom(&box, floor(box.height * share));
    box_cut_bottom(&box, compiled ? GAP : 0);
    box = box_inset(ui_panel(ui, box, NULL), 5 - GAP, 0);
    int room = (int)(box.height / ROW);
    make_rows(panel, ui->session,
              (int)((box.width - TAG_WIDTH - NUMBER_WIDTH - COST_WIDTH) / sheet.letter_width));
    panel->held = ui_hovered(ui, box) && (panel->held || ui->scroll);
    follow(panel, &sheet, room);
    panel->top += ui_hovered(ui, box) ? ui->scroll : 0;
    panel->top = fmax(fmin(panel->top, (double)panel->rows->len - room), 0);
    ui_scroll_bar(ui, box, (int)panel->top, room, (int)panel->rows->len);
    for (unsigned i = (unsigned)panel->top; i < panel->rows->len && box.height >= ROW; i++)
        draw_row(&sheet, box_cut_top(&box, ROW), &g_array_index(panel->rows, ListingRow, i),
                 panel->broken);
    if (compiled)
        instructions_draw(&panel->instructions, ui, below, pointed);
}
