// The chip: blocks that wait on the left, the SMs that run them, and those that are done on the
// right.
#include "viz/views/gpu/gpu.h"

#include <inttypes.h>
#include <math.h>

enum {
    ACTIVITY_CYCLES = 32,
    PILE_WIDTH = 104,
    ARROW_WIDTH = 20,

    TALLEST_SM = 150
};

// The layout that gives the largest tiles, none of them a sliver.
static unsigned choose_columns(Box box, unsigned count) {
    unsigned best = 1;
    double best_size = 0;
    for (unsigned columns = 1; columns <= count; columns++) {
        unsigned rows = (unsigned)divide_up(count, columns);
        double size = MIN(box.width / columns / 1.5, box.height / rows);
        size *= rows * columns == count ? 1.1 : 1;
        if (size > best_size) {
            best_size = size;
            best = columns;
        }
    }
    return best;
}

// Numbered if there is room.
static void draw_blocks(Ui *ui, Box box, const uint64_t *blocks, unsigned count, unsigned places) {
    unsigned rows = CLAMP((unsigned)(box.height / ROW), 1, (unsigned)divide_up(places, 4));
    unsigned columns = (unsigned)divide_up(places, rows);
    double height = MIN(box.height / rows, ROW + 4);
    for (unsigned i = 0; i < count; i++) {
        unsigned row = i / columns;
        Box cell =
            row_cell((Box){box.x, box.y + row * height, box.width, height}, i % columns, columns);
        cell = box_inset(cell, cell.width > 6 ? 1 : 0.3, 1);
        Words number = words("%" PRIu64, blocks[i]), name = words("block %s", number.text);
        bool fits = (double)strlen(number.text) * 9 + 2 <= cell.width;
        ui_bar(ui, cell,
               (Look){tint(ui, HUE_BLUE, 1), fits ? number.text : NULL,
                      cell.width > 60 ? name.text : NULL});
    }
}

static void label_sm(Ui *ui, Box tile, unsigned sm, double share, Colour fill) {
    TextStyle style = {.size = TEXT_SMALL, .colour = ink_on(fill), .bold = tile.width >= 100};
    if (tile.width < 100) {
        ui_label(ui, tile, centred(style), tile.width >= 58 ? "SM %u" : "%u", sm);
        return;
    }
    ui_label(ui, tile, style, "SM %u", sm);
    style.align = ALIGN_RIGHT;
    style.bold = false;
    if (fill != ui->canvas->theme.grid)
        ui_label(ui, tile, style, tile.width >= 140 ? "%.0f%% busy" : "%.0f%%", 100 * share);
}

// Returns how many blocks it holds.
static unsigned draw_sm(Ui *ui, Box tile, const GpuScene *scene, unsigned sm, GArray *warps) {
    const History *history = &scene->history;
    const Side *side = history->side;
    const Theme *theme = &ui->canvas->theme;
    uint64_t blocks[MOST_BLOCKS];
    if (history->plan)
        run_list_warps(side_run(side), sm, warps);
    unsigned count = list_blocks(warps, history->now, blocks);
    unsigned cycles = (unsigned)MIN(ACTIVITY_CYCLES, side_cycle(side) - history->start_cycle);
    unsigned issues = count ? playback_activity(side->playback, sm, cycles) : 0;
    double share = issues ? (double)issues / (cycles * scene->gpu->schedulers) : 0;
    const IssueSite *fault = side_fault(side);
    Colour fill = fault && fault->unit == sm ? tint(ui, HUE_RED, 1)
                  : count                    ? tint(ui, HUE_GREEN, 0.18 + 0.82 * share)
                                             : theme->grid;
    canvas_fill(ui->canvas, tile, fill);
    if (sm == side->focus.unit && scene->gpu->sms > 1)
        canvas_outline(ui->canvas, tile, 2.5, theme->ink);
    if (!count)
        ui_explain(ui, tile, "SM %u, a streaming multiprocessor, holds no block.", sm);
    else if (ui_hovered(ui, tile))
        ui_explain(ui, tile,
                   "SM %u, a streaming multiprocessor, holds %s, and issued %s in the last %s. "
                   "Click to see its warps.",
                   sm, words_plural(count, "block").text, words_plural(issues, "instruction").text,
                   words_plural(cycles, "cycle").text);
    if (tile.height >= ROW + TEXT_SMALL) {
        Box inside = box_inset(tile, 4, 2);
        label_sm(ui, box_cut_top(&inside, ROW), sm, share, fill);
        draw_blocks(ui, inside, blocks, count, scene->seat_count / scene->block_warps);
    } else if (tile.height >= TEXT_SMALL && tile.width >= (scene->gpu->sms > 100 ? 29 : 20)) {
        label_sm(ui, box_inset(tile, tile.width >= 108 ? 4 : 0, 0), sm, share, fill);
    }
    return count;
}

// Returns how many blocks they hold.
static uint64_t draw_sms(Ui *ui, Box box, const GpuScene *scene) {
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    unsigned sms = scene->gpu->sms, columns = choose_columns(box, sms),
             rows = (unsigned)divide_up(sms, columns);
    box = box_inset(box, 0, MAX(box.height - rows * TALLEST_SM, 0) / 2);
    double height = box.height / rows, margin = CLAMP(height / 20, 0.75, 3);
    bool few = sms <= 8,
         clicked = !few && ui_click(ui, box); // Tab should not visit every one of many
    uint64_t running = 0;
    for (unsigned sm = 0; sm < sms; sm++) {
        unsigned row = sm / columns;
        Box cell =
            row_cell((Box){box.x, box.y + row * height, box.width, height}, sm % columns, columns);
        running += draw_sm(ui, box_inset(cell, margin, margin), scene, sm, warps);
        if (few ? ui_click(ui, cell) : clicked && ui_hovered(ui, cell))
            select_unit(session_side(ui->session), sm);
    }
    return running;
}

// A square for each block, or for each equal share of a large grid.
static void draw_pile(Ui *ui, Box box, uint64_t count, uint64_t total, const char *word,
                      Colour colour) {
    const double pitch = total <= 16 ? 13 : 8;
    ui_label(ui, box_cut_top(&box, ROW - 3), centred(heading_style(ui)), "%s",
             words_count(count).text);
    ui_label(ui, box_cut_top(&box, ROW - 3), centred(ui_faint(ui, TEXT_SMALL)), "block%s %s",
             count == 1 ? "" : "s", word);
    unsigned columns = (unsigned)(box.width / pitch), rows = (unsigned)(box.height / pitch);
    uint64_t places = MIN((uint64_t)columns * rows, total);
    unsigned squares = (unsigned)ceil((double)count / (double)total * (double)places - 1e-9);
    double x = box.x + (box.width - (double)MIN(places, columns) * pitch) / 2;
    for (unsigned i = 0; i < squares; i++) {
        unsigned row = i / columns;
        cairo_rectangle(ui->canvas->cr, round(x + i % columns * pitch),
                        round(box.y + 2 + row * pitch), pitch - 2, pitch - 2);
    }
    canvas_colour(ui->canvas, colour);
    cairo_fill(ui->canvas->cr);
}

static void draw_flow(Ui *ui, Box box) {
    double y = box.y + MIN(box.height / 2, 28);
    draw_arrowhead(ui, box.x, y, box.x + 15, y, 10, ui->canvas->theme.faint_ink);
}

void gpu_draw_chip(Ui *ui, Box box, const GpuScene *scene) {
    const Machine *machine = scene->history.side->machine;
    Box title;
    box = draw_titled_panel(ui, box, PANEL_CHIP, machine->name, &title);
    ui_label(ui, title, ui_faint(ui, TEXT_SMALL), "%s, greener when busier%s",
             words_plural(scene->gpu->sms, "SM").text, words_launch(&scene->history).text);
    Box waiting = box_cut_left(&box, PILE_WIDTH), done = box_cut_right(&box, PILE_WIDTH);
    draw_flow(ui, box_cut_left(&box, ARROW_WIDTH));
    draw_flow(ui, box_cut_right(&box, ARROW_WIDTH));
    uint64_t running = draw_sms(ui, box, scene);
    draw_pile(ui, waiting, scene->blocks - scene->blocks_done - running, scene->blocks, "waiting",
              tint(ui, HUE_BLUE, 1));
    draw_pile(ui, done, scene->blocks_done, scene->blocks, "done", tint(ui, HUE_GREY, 0.7));
    ui_explain(ui, waiting,
               "Blocks wait until an SM has room. Each SM holds up to %u of these at once.",
               scene->seat_count / scene->block_warps);
    ui_explain(ui, done,
               "A block is done when its last thread has ended. Its place goes to the next.");
}
