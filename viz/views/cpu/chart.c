// The pipeline chart: a row for each instruction, and a column for each cycle up to now. A long
// stretch in which nothing changes is folded into one wide column.
#include "sim/trace/chart_page.h"
#include "sim/trace/pipeline_chart.h"
#include "viz/views/cpu/cpu.h"

#include <math.h>

enum { NARROW_CELL = 14, CELL_WIDTH = 22, FOLD_WIDTH = 84, LINE_WIDTH = 30, REMARK_WIDTH = 150 };

typedef struct {
    Ui *ui;
    const CpuScene *scene;
    unsigned first, end; // the flights on show
    Box rows, cells;
    double row_height;
    GArray *cycles; // that begin each column, and then the one after now
    GArray *edges;  // the x of each of those
} Chart;

// Where a cycle begins. One that has scrolled off is at the left edge.
static double cycle_x(const Chart *chart, uint64_t cycle) {
    unsigned column = 0;
    while (column + 1 < chart->cycles->len &&
           g_array_index(chart->cycles, uint64_t, column) < cycle)
        column++;
    return g_array_index(chart->edges, double, column);
}

static void note_change(const Chart *chart, GArray *changes, uint64_t cycle) {
    cycle = MIN(cycle, chart->scene->history.now + 1);
    g_array_append_val(changes, cycle);
}

static GArray *list_columns(const Chart *chart) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(uint64_t));
    note_change(chart, changes, NOT_YET);
    for (unsigned i = chart->first; i < chart->end; i++) {
        const Flight *flight = cpu_flight(chart->scene, i);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            note_change(chart, changes, flight->stages[stage]);
        if (flight->record)
            note_change(chart, changes, stage_end(flight->stages, STAGE_FINISH));
        if (flight->flush_cycle)
            note_change(chart, changes, flight->flush_cycle);
    }
    return chart_fold(changes);
}

// Keeps the latest columns that fit, and narrows the folds if there are many.
static void place_columns(Chart *chart) {
    g_autoptr(GArray) columns = list_columns(chart);
    const uint64_t *cycles = &g_array_index(columns, uint64_t, 0);
    unsigned folds = 0, first = columns->len;
    for (unsigned i = 0; i < columns->len; i++)
        folds += cycles[i] == FOLD;
    double cell = chart->scene->cpu->pipeline == PIPELINE_SUPERSCALAR ? NARROW_CELL : CELL_WIDTH;
    double spare = chart->cells.width - (columns->len - folds) * cell;
    double fold_width = CLAMP(spare / MAX(folds, 1), cell, FOLD_WIDTH);
    for (double room = chart->cells.width + 0.5; first; first--)
        if ((room -= cycles[first - 1] == FOLD ? fold_width : cell) < 0)
            break;
    double x = chart->cells.x;
    for (unsigned i = first; i <= columns->len; i++) {
        bool folded = i < columns->len && cycles[i] == FOLD;
        uint64_t cycle = i == columns->len || folded ? cycles[i - 1] + 1 : cycles[i];
        g_array_append_val(chart->cycles, cycle);
        g_array_append_val(chart->edges, x);
        x += folded ? fold_width : cell;
    }
}

// Numbers go from the right, so that the present always has one.
static void draw_ruler(const Chart *chart, Box ruler) {
    Ui *ui = chart->ui;
    const Theme *theme = &ui->canvas->theme;
    const uint64_t *cycles = &g_array_index(chart->cycles, uint64_t, 0);
    const double *edges = &g_array_index(chart->edges, double, 0);
    double free_until = INFINITY;
    ui_label(ui, (Box){ruler.x + LINE_WIDTH + GAP, ruler.y, 200, ROW}, ui_faint(ui, TEXT_SMALL),
             "instruction ↓   cycle →");
    for (unsigned i = chart->cycles->len - 1; i--;) {
        Box column = {edges[i], chart->rows.y, edges[i + 1] - edges[i], chart->rows.height};
        bool present = cycles[i] == chart->scene->history.now,
             folded = cycles[i + 1] > cycles[i] + 1;
        if (present)
            canvas_fill(ui->canvas, column, theme->grid);
        TextStyle style = centred(present ? heading_style(ui) : ui_faint(ui, TEXT_SMALL));
        Words label = folded ? words("⋯") : words_count(cycles[i]);
        double half = canvas_text_width(ui->canvas, style, label.text) / 2;
        double middle = column.x + column.width / 2;
        // The present's long number leans into the margin, so as to leave a fold its mark.
        middle = present ? column.x + MAX(column.width / 2, half) : middle;
        if (folded)
            ui_explain(ui, (Box){column.x, ruler.y, column.width, ROW},
                       "%s in which nothing here changes are folded into this column.",
                       words_plural(cycles[i + 1] - cycles[i], "cycle").text);
        if (middle + half > free_until + (folded ? GAP : 0))
            continue;
        canvas_text(ui->canvas, middle, ruler.y + ROW / 2.0, style, label.text);
        free_until = middle - half - GAP;
    }
}

static Box row_of(const Chart *chart, unsigned index) {
    return (Box){chart->rows.x, chart->rows.y + (index - chart->first) * chart->row_height,
                 chart->rows.width, chart->row_height};
}

static void draw_bar(const Chart *chart, Box row, uint64_t first, uint64_t end, Look look) {
    double left = cycle_x(chart, first), right = cycle_x(chart, end);
    if (right > left)
        ui_bar(chart->ui, box_inset((Box){left, row.y, right - left, row.height}, 0.75, 1), look);
}

static Look stall_look(const Ui *ui) {
    return (Look){tint(ui, HUE_RED, 0.35), "s", "stalled"};
}

static Look flush_look(const Ui *ui) {
    return (Look){tint(ui, HUE_GREY, 0.6), "x", "flushed"};
}

static Look stage_look(const Ui *ui, const CpuSpec *cpu, Stage stage, char letter[2]) {
    bool waits = stage_is_a_wait(cpu, stage);
    letter[0] = stage_letter(cpu->pipeline, stage);
    letter[1] = 0;
    return (Look){colour_mix(ui->canvas->theme.paper, stage_colour(ui, stage), waits ? 0.35 : 1),
                  letter, stage_name(cpu, stage)};
}

// In a five-stage pipeline, time in fetch or decode beyond the first cycle is a stall.
static void draw_stages(const Chart *chart, Box row, const Flight *flight) {
    const CpuSpec *cpu = chart->scene->cpu;
    for (Stage stage = 0; stage < STAGE_COUNT && flight->stages[stage] != NOT_YET; stage++) {
        uint64_t first = flight->stages[stage], end = stage_end(flight->stages, stage);
        char letter[2];
        Look look = stage_look(chart->ui, cpu, stage, letter);
        Words label = {0};
        look.words = end - first > 3 ? look.words : NULL;
        if (stage == memory_stage(cpu) && flight_accesses(flight)) {
            const char *level = memory_level_name(access_level(chart->scene, flight));
            double width = cycle_x(chart, end) - cycle_x(chart, first);
            bool late = access_is_held_up(chart->scene, flight);
            label =
                words("%s%s: %s%s", level, late ? ", held up" : "", words_count(end - first).text,
                      width > (late ? 200 : 140) ? " cycles" : "");
            look.words = label.text;
        }
        bool stalls = cpu->pipeline == PIPELINE_FIVE_STAGE && stage <= STAGE_DECODE;
        draw_bar(chart, row, first, stalls ? first + 1 : end, look);
        if (stalls)
            draw_bar(chart, row, first + 1, end, stall_look(chart->ui));
    }
}

// An arrow from where a result is made to where it is used.
static void draw_forwards(const Chart *chart, unsigned index) {
    const Flight *flight = cpu_flight(chart->scene, index);
    if (flight->stages[STAGE_EXECUTE] > chart->scene->history.now)
        return;
    Uses uses = instruction_uses(flight->instruction);
    for (unsigned i = 0; i < uses.read_count; i++) {
        const Record *writer = flight_forwarder(chart->scene, flight, uses.reads[i]);
        for (unsigned from = chart->first; writer && from < index; from++) {
            double x = cycle_x(chart, flight->stages[STAGE_EXECUTE]);
            if (cpu_flight(chart->scene, from)->record != writer || x <= chart->cells.x)
                continue;
            Colour ink = chart->ui->canvas->theme.ink;
            double y = row_of(chart, index).y + chart->row_height / 2;
            double from_y = row_of(chart, from).y + chart->row_height / 2;
            canvas_round(chart->ui->canvas, (Box){x - 6, from_y - 3, 6, 6}, 3, ink);
            canvas_line(chart->ui->canvas, x - 3, from_y, x + 2, y - 4, 2, ink);
            draw_arrowhead(chart->ui, x - 3, from_y, x + 3, y + 1, 7, ink);
        }
    }
}

static void follow_pointer(const Chart *chart, Box row, const Flight *flight) {
    Ui *ui = chart->ui;
    if (flight == chart->scene->pinned)
        canvas_outline(ui->canvas, row, 2, ui->canvas->theme.ink);
    cpu_explain_flight(ui, row, chart->scene, flight);
    if (flight->record && ui_click(ui, row)) {
        bool again = flight == chart->scene->pinned;
        session_side(ui->session)->focus.issue_cycle =
            again ? NONE : (int64_t)flight->record->issue.cycle;
        ((CpuState *)ui->state)->pinned_pc = flight->pc;
    }
}

static void draw_row(const Chart *chart, unsigned index) {
    Ui *ui = chart->ui;
    const Theme *theme = &ui->canvas->theme;
    const CpuScene *scene = chart->scene;
    const Flight *flight = cpu_flight(scene, index);
    Box row = row_of(chart, index), rest = row;
    bool new_thread = index && !threads_equal(flight->threads, flight[-1].threads);
    if (new_thread)
        canvas_fill(ui->canvas, (Box){row.x, row.y - 0.5, row.width, 1}, theme->faint_ink);
    TextStyle number = code_style(theme->faint_ink);
    number.align = ALIGN_RIGHT;
    Box gutter = box_cut_left(&rest, LINE_WIDTH);
    if (flight->instruction)
        draw_code(
            ui, gutter, number,
            words("%d", side_line_number(scene->history.side, flight->instruction->line)).text);
    box_cut_left(&rest, GAP);
    bool gone = flight->flush_cycle || flight_stage(flight, scene->history.now) == STAGE_COUNT;
    draw_code(ui, box_cut_left(&rest, chart->cells.x - rest.x - 4),
              code_style(gone ? theme->faint_ink : theme->ink), words_flight(scene, flight).text);
    if (flight->flush_cycle)
        draw_bar(chart, row, flight->stages[STAGE_FETCH], flight->flush_cycle, flush_look(ui));
    else
        draw_stages(chart, row, flight);

    Words remark = cpu_remark(scene, flight);
    Box remarks = {cycle_x(chart, NOT_YET) + GAP, row.y, REMARK_WIDTH, row.height};
    if (*remark.text)
        ui_label(ui, remarks, ui_ink(ui, TEXT_SMALL), "%s", remark.text);
    else if (new_thread)
        ui_label(ui, remarks, ui_faint(ui, TEXT_SMALL), "%s",
                 scene->cpu->simd_lanes > 1 ? "other threads" : "another thread");
    follow_pointer(chart, row, flight);
}

// Every place in the window, oldest first, in the colour of what it holds.
static void draw_window(Ui *ui, Box row, const CpuScene *scene) {
    unsigned entries = scene->cpu->window_entries, used = 0;
    ui_explain(ui, row,
               "The window holds up to %u instructions, oldest on the left. Each starts "
               "once its operands are ready, but none leaves before those to its left.",
               entries);
    ui_label(ui, box_cut_left(&row, 72), heading_style(ui), "Window");
    Box count = box_cut_right(&row, REMARK_WIDTH);
    row = box_inset(row, GAP, 2);
    canvas_fill(ui->canvas, row, ui->canvas->theme.paper);
    cairo_save(ui->canvas->cr);
    cairo_set_antialias(ui->canvas->cr, CAIRO_ANTIALIAS_NONE);
    for (unsigned i = scene->oldest; i < scene->flights->len; i++) {
        const Flight *flight = cpu_flight(scene, i);
        Stage stage = flight_stage(flight, scene->history.now);
        char letter[2];
        if (flight->record && stage < STAGE_FINISH && used < entries)
            canvas_fill(ui->canvas, row_cell(row, used++, entries),
                        stage_look(ui, scene->cpu, stage, letter).colour);
    }
    cairo_restore(ui->canvas->cr);
    canvas_outline(ui->canvas, row, 1, ui->canvas->theme.faint_ink);
    ui_label(ui, count, ui_ink(ui, TEXT_SMALL), "%u of %u in use", used, entries);
}

static void draw_fault(Ui *ui, Box row, const CpuScene *scene) {
    const IssueSite *fault = scene->fault;
    unsigned lanes = scene->cpu->simd_lanes;
    canvas_fill(ui->canvas, row, tint(ui, HUE_RED, 0.2));
    Box strip = box_cut_right(&row, MIN(lanes * 26.0, row.width / 2));
    for (unsigned lane = 0; lane < lanes; lane++)
        draw_lane(ui, row_cell(strip, lane, lanes), lane, ui->canvas->theme.grid,
                  lane == fault->lane);
    ui_label(ui, box_inset(row, GAP, 0), heading_style(ui), "“%s” is about to fault in %s%s",
             words_instruction(&scene->history, fault->pc).text,
             words_threads(scene->history.launch, (Threads){fault->block, fault->thread}, 1).text,
             lanes > 1 ? words(", lane %u", fault->lane).text : "");
}

static void draw_legend(Ui *ui, Box row, const CpuSpec *cpu) {
    Look looks[STAGE_COUNT + 2];
    char letters[STAGE_COUNT][2];
    unsigned count = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (stage_name(cpu, stage))
            looks[count++] = stage_look(ui, cpu, stage, letters[stage]);
    if (cpu->pipeline == PIPELINE_FIVE_STAGE)
        looks[count++] = stall_look(ui);
    if (cpu->pipeline != PIPELINE_NONE)
        looks[count++] = flush_look(ui);
    ui_legend(ui, box_inset(row, 0, (row.height - ROW) / 2), looks, count, true);
}

// The latest instructions; or out of order, the oldest, which all the others wait to retire behind.
static void choose_rows(Chart *chart, unsigned rows) {
    CpuState *state = chart->ui->state;
    const CpuScene *scene = chart->scene;
    int last_top = MAX((int)scene->flights->len - (int)rows, 0), top = last_top;
    if (scene->cpu->pipeline == PIPELINE_SUPERSCALAR)
        top = MIN((int)scene->oldest, last_top);
    if (ui_hovered(chart->ui, chart->rows))
        state->scroll_rows += (int)lround(chart->ui->scroll);
    state->scroll_rows = CLAMP(state->scroll_rows, -top, last_top - top);
    chart->first = (unsigned)(top + state->scroll_rows);
    chart->end = MIN(chart->first + rows, scene->flights->len);
}

void cpu_draw_chart(Ui *ui, Box box, const CpuScene *scene) {
    Box title;
    box = draw_titled_panel(ui, box, PANEL_PIPELINE, "", &title);
    draw_legend(ui, title, scene->cpu);
    if (scene->cpu->pipeline == PIPELINE_SUPERSCALAR)
        draw_window(ui, box_cut_top(&box, ROW), scene);
    if (scene->fault)
        draw_fault(ui, box_cut_bottom(&box, ROW + 2), scene);
    if (!scene->flights->len) {
        draw_notice(ui, box, "Each instruction will have a row here, and each cycle a column.");
        return;
    }
    g_autoptr(GArray) cycles = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
    Box ruler = box_cut_top(&box, ROW);
    unsigned rows = (unsigned)(box.height / (ROW - 1));
    Chart chart = {.ui = ui,
                   .scene = scene,
                   .rows = box,
                   .cells = box,
                   .row_height = box.height / rows,
                   .cycles = cycles,
                   .edges = edges};
    box_cut_left(&chart.cells, box.width * 0.29);
    box_cut_right(&chart.cells, REMARK_WIDTH + GAP);
    choose_rows(&chart, rows);
    place_columns(&chart);
    draw_ruler(&chart, ruler);
    for (unsigned i = chart.first; i < chart.end; i++)
        draw_row(&chart, i);
    for (unsigned i = chart.first; i < chart.end; i++)
        draw_forwards(&chart, i);
}
