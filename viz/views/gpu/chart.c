// An SM's chart: a row for each place that holds a warp, and a column for each recent cycle. When
// the rows are too many to label, those around the selected warp are drawn taller than the rest.
#include "viz/views/gpu/chart.h"

#include <inttypes.h>
#include <math.h>

enum { LABELLED_ROW = 17, TALLEST_ROW = 26, FURNITURE_HEIGHT = 94 };
enum { BLOCK_GUTTER = 90, WARP_GUTTER = 72, MOST_ZOOM = 4, SHORT_LATENCY_CYCLES = 20 };

double gpu_chart_height(const GpuScene *scene) {
    return FURNITURE_HEIGHT + MAX(scene->seat_count, 2) * TALLEST_ROW;
}

static void place_rows(WarpChart *chart) {
    const GpuScene *scene = chart->scene;
    unsigned subject = scene->subject ? seat_slot(scene, scene->subject) : 0;
    chart->first_row = subject - subject % MOST_ROWS;
    int rows = (int)(chart->row_count = MIN(scene->seat_count - chart->first_row, MOST_ROWS));
    double height = chart->cells.height, tall = MIN(height / rows, TALLEST_ROW), thin = tall;
    int tall_rows = rows;
    if (tall < TEXT_SMALL + 1) {
        tall = LABELLED_ROW;
        thin = tall_rows > 32 ? height / rows * 0.65 : 4.5;
        tall_rows = CLAMP((int)((height - rows * thin) / (tall - thin)), 1, rows - 1);
        thin = (height - tall_rows * tall) / (rows - tall_rows);
    }
    int first_tall = CLAMP((int)(subject % MOST_ROWS) - tall_rows / 2, 0, rows - tall_rows);
    chart->tops[0] = chart->cells.y;
    for (int row = 0; row < rows; row++)
        chart->tops[row + 1] =
            chart->tops[row] + (row >= first_tall && row < first_tall + tall_rows ? tall : thin);
}

static void place_cycles(WarpChart *chart) {
    const History *history = &chart->scene->history;
    GpuState *state = chart->ui->state;
    if (ui_hovered(chart->ui, chart->cells))
        state->zoom += (int)lround(chart->ui->scroll);
    state->zoom = CLAMP(state->zoom, -1, MOST_ZOOM);
    double width =
        ldexp(history->side->machine->dram.latency_cycles <= SHORT_LATENCY_CYCLES ? 18 : 13,
              -state->zoom);
    unsigned cycles = MIN((unsigned)(chart->cells.width / width),
                          playback_history_cycles(history->side->playback));
    chart->cycle_width = chart->cells.width / cycles;
    chart->end_cycle = history->now + 1;
    chart->first_cycle = MAX(history->start_cycle + cycles, chart->end_cycle) - cycles;
    chart->issuers = g_new0(uint8_t, cycles);
    for (const Record *record = history->first; record != history->end; record++)
        if (record->issue.cycle >= chart->first_cycle)
            chart->issuers[record->issue.cycle - chart->first_cycle] |= 1U
                                                                        << record->issue.scheduler;
}

static void label_warps(const WarpChart *chart, Box gutter) {
    Ui *ui = chart->ui;
    const GpuScene *scene = chart->scene;
    for (unsigned row = 0; row < chart->row_count; row++) {
        const Seat *seat = &scene->seats[chart->first_row + row];
        Box box = {gutter.x, chart->tops[row], gutter.width,
                   chart->tops[row + 1] - chart->tops[row]};
        Box whole = {box.x, box.y, chart->cells.x + chart->cells.width - box.x, box.height};
        TextStyle style = seat->state ? ui_ink(ui, TEXT_SMALL) : ui_faint(ui, TEXT_SMALL);
        if (seat == scene->subject) {
            canvas_fill(ui->canvas, (Box){box.x, box.y, box.width, box.height - 1},
                        style.colour = ui->canvas->theme.ink);
            style.colour = ui->canvas->theme.paper;
        }
        if (box.height >= TEXT_SMALL)
            ui_label(ui, box_inset(box, 2, 0), style, "warp %u",
                     seat_slot(scene, seat) % scene->block_warps);
        if (!seat->state || !ui_hovered(ui, whole))
            continue;
        ui_explain(ui, box, "This is %s, which runs %s on scheduler %u. Click to see its lanes.",
                   words_warp(scene, seat->threads).text,
                   words_threads(scene->history.launch, seat->threads, scene->gpu->warp_size).text,
                   seat->state->scheduler);
        if (chart->clicked)
            select_warp(session_side(ui->session), seat->threads);
    }
}

// A bracket round the rows of each block that is here now.
static void label_blocks(const WarpChart *chart, Box gutter) {
    const GpuScene *scene = chart->scene;
    for (unsigned row = 0, end; row < chart->row_count; row = end) {
        end = MIN((unsigned)round_up(chart->first_row + row + 1, scene->block_warps) -
                      chart->first_row,
                  chart->row_count);
        const Seat *seat = &scene->seats[chart->first_row + row],
                   *last = &scene->seats[chart->first_row + end - 1];
        while (seat < last && !seat->state)
            seat++;
        Box box = {gutter.x, chart->tops[row], gutter.width, chart->tops[end] - chart->tops[row]};
        if (!seat->state)
            continue;
        canvas_fill(chart->ui->canvas, box_inset(box_cut_right(&box, 7), 2, 1),
                    tint(chart->ui, HUE_BLUE, 1));
        if (box.height >= TEXT_SMALL)
            ui_label(chart->ui, box, ui_ink(chart->ui, TEXT_SMALL), "%s%" PRIu64,
                     seat->threads.block < 10000 ? "block " : "#", seat->threads.block);
    }
}

// How many of the schedulers issue in each cycle: a gap here is latency that was not hidden.
static void draw_total(const WarpChart *chart, Box row) {
    Ui *ui = chart->ui;
    unsigned schedulers = chart->scene->gpu->schedulers;
    ui_explain(ui, row,
               "The SM has %s, and each can issue one warp's instruction in a cycle. Green is "
               "a chance taken; a gap is a cycle in which no warp could issue.",
               words_plural(schedulers, "scheduler").text);
    ui_label(ui, box_cut_left(&row, chart->cells.x - row.x), heading_style(ui), "whole SM issues");
    row = box_inset(row, 0, 2);
    canvas_fill(ui->canvas,
                (Box){row.x, row.y, chart_cycle_x(chart, chart->end_cycle) - row.x, row.height},
                ui->canvas->theme.grid);
    for (uint64_t cycle = chart->first_cycle; cycle < chart->end_cycle; cycle++) {
        double height =
            row.height * count_bits(chart->issuers[cycle - chart->first_cycle]) / schedulers;
        cairo_rectangle(ui->canvas->cr, chart_cycle_x(chart, cycle), row.y + row.height - height,
                        chart->cycle_width, height);
    }
    canvas_colour(ui->canvas, ui_stall_look(ui, STALL_COUNT).colour);
    cairo_fill(ui->canvas->cr);
}

static void draw_ruler(const WarpChart *chart, Box row) {
    Ui *ui = chart->ui;
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    double label_width = (double)strlen(words_count(chart->end_cycle).text) * 9 + 12;
    uint64_t step = 5;
    while ((double)step * chart->cycle_width < label_width + 20)
        step *= 2;
    ui_label(ui, row, style, "warp ↓   cycle →");
    for (uint64_t cycle = round_up(chart->first_cycle, step); cycle < chart->end_cycle;
         cycle += step) {
        double x = chart_cycle_x(chart, cycle);
        canvas_fill(ui->canvas, (Box){x, row.y + 4, 1, row.height - 3}, style.colour);
        if (x + label_width <= row.x + row.width)
            canvas_text(ui->canvas, x + 4, row.y + row.height / 2, style, words_count(cycle).text);
    }
}

// Leaves out what this kernel cannot wait for.
static void draw_legend(Ui *ui, Box row, const Kernel *kernel) {
    char letters[STALL_COUNT][2];
    Look looks[STALL_COUNT + 1], issue = {ui_stall_look(ui, STALL_COUNT).colour, NULL, "issues"};
    unsigned count = 0;
    ui_explain(ui, row,
               "A green cell is an issue: A arithmetic, L load, S store, T atomic, B branch, "
               "| barrier, E exit. It is only partly filled if some lanes were off. A bar is a "
               "wait, in the colour of what is waited for.");
    ui_legend(ui, box_cut_left(&row, 84), &issue, 1, true);
    ui_label(ui, box_cut_left(&row, 68), ui_faint(ui, TEXT_SMALL), "waits for:");
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        looks[count] = gpu_wait_look(ui, stall, letters[stall]);
        count += looks[count].words && (stall != STALL_SHARED || kernel->shared_bytes);
    }
    looks[count++] = (Look){gpu_turn_look(ui).colour, NULL, "its turn"};
    ui_legend(ui, row, looks, count, true);
}

static void draw_issue_letters(Ui *ui, Box row) {
    Colour green = ui_stall_look(ui, STALL_COUNT).colour;
    const Look looks[] = {{green, "A", "arithmetic"},
                          {green, "L", "load"},
                          {green, "S", "store"},
                          {green, "B", "branch"},
                          {green, "E", "exit"}};
    ui_legend(ui, row, looks, G_N_ELEMENTS(looks), true);
}

static void describe_sm(Ui *ui, Box row, const WarpChart *chart) {
    const GpuScene *scene = chart->scene;
    unsigned warps = 0;
    for (unsigned slot = 0; slot < scene->seat_count; slot++)
        warps += scene->seats[slot].state != NULL;
    Words part = words(" · rows %u–%u of %u (Up, Down)", chart->first_row + 1,
                       chart->first_row + chart->row_count, scene->seat_count);
    Box buttons = box_inset(box_cut_right(&row, 64), 0, 2);
    GpuState *state = ui->state;
    state->zoom += ui_button(ui, &buttons, "−", false, "Shows more cycles (o, or the wheel).");
    state->zoom -= ui_button(ui, &buttons, "+", false, "Shows fewer cycles (i, or the wheel).");
    if (scene->seat_count <= MOST_ROWS)
        draw_issue_letters(ui, box_inset(box_cut_right(&row, 372), 0, 3));
    Words held = words("%s in %s", words_plural(warps, "warp").text,
                       words_plural(scene->blocks_here, "block").text);
    ui_label(ui, row, ui_faint(ui, TEXT_SMALL), "%s, %s%s", warps ? held.text : "no warps",
             words_plural(scene->gpu->schedulers, "scheduler").text,
             scene->seat_count > MOST_ROWS ? part.text : "");
}

void gpu_draw_chart(Ui *ui, Box box, const GpuScene *scene) {
    Box title;
    box = draw_titled_panel(ui, box, PANEL_SM, words("SM %u", scene->history.side->focus.unit).text,
                            &title);
    draw_legend(ui, box_cut_bottom(&box, ROW), scene->history.kernel);
    box_cut_bottom(&box, 2);
    Box ruler = box_cut_top(&box, ROW - 2), total = box_cut_top(&box, ROW), rows = box;
    Box blocks = box_cut_left(&box, BLOCK_GUTTER), warps = box_cut_left(&box, WARP_GUTTER);
    WarpChart chart = {.ui = ui, .scene = scene, .cells = box};
    place_rows(&chart);
    describe_sm(ui, title, &chart);
    if (!scene->history.begun) {
        draw_notice(ui, rows, "Each warp will have a row here, and each cycle a column.");
        return;
    }
    chart.clicked = ui_click(ui, rows);
    place_cycles(&chart);
    cairo_save(ui->canvas->cr);
    cairo_set_antialias(ui->canvas->cr,
                        CAIRO_ANTIALIAS_NONE); // thin rows stay crisp, and cost less
    draw_ruler(&chart, ruler);
    draw_total(&chart, total);
    label_blocks(&chart, blocks);
    label_warps(&chart, warps);
    gpu_draw_bars(&chart);
    cairo_restore(ui->canvas->cr);
    g_free(chart.issuers);
}
