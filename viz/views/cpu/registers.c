// The register file as it is in this cycle. The executor has already run the instructions that are
// still in the pipeline, so their writes are taken back.
#include "viz/views/cpu/cpu.h"

enum { CELL_WIDTH = 118, CELL_HEIGHT = 22, FEW_COLUMNS = 2, FEW_ROWS = 3 };

typedef struct {
    uint64_t bits;
    bool known;
} Value;

// Whose registers are on show: the threads that are executing, or out of order, retiring.
static const Flight *owner_of(const CpuScene *scene) {
    if (scene->cpu->pipeline != PIPELINE_FIVE_STAGE && scene->oldest < scene->flights->len)
        return cpu_flight(scene, scene->oldest);
    for (unsigned i = scene->flights->len; i--;)
        if (cpu_flight(scene, i)->stages[STAGE_EXECUTE] <= scene->history.now || !i)
            return cpu_flight(scene, i);
    return NULL;
}

// NULL once their block has gone.
static const Warp *find_warp(const History *history, Threads threads) {
    if (!history->plan)
        return NULL;
    g_autoptr(GArray) warps = side_list_warps(history->side);
    const Block *block = warps->len ? g_array_index(warps, WarpState, 0).block : NULL;
    if (!block || block->index != threads.block)
        return NULL;
    return block_warp(history->plan, block, threads.first_thread / history->plan->lanes);
}

// A record has the first register of a result, in its first active lane.
static Value recorded(const History *history, const Record *record, Register reg, unsigned lane,
                      uint64_t bits) {
    Uses uses = instruction_uses(&history->kernel->code[record->issue.pc]);
    return (Value){bits, uses.writes[0] == reg.location && lowest_bit(record->issue.lanes) == lane};
}

static Value value_now(const History *history, const Warp *warp, Threads threads, Register reg,
                       unsigned lane) {
    const Record *pending = NULL, *writer = history->end;
    while ((writer = history_writer(history, writer, threads, reg.location)) &&
           writer->issue.stages[STAGE_FINISH] > history->now)
        pending = writer;
    Value written = writer ? recorded(history, writer, reg, lane, writer->result) : (Value){0};
    if (written.known)
        return written;
    if (pending)
        return recorded(history, pending, reg, lane, pending->issue.old_result);
    return warp ? (Value){register_bits(history->plan, warp, reg, lane), true} : (Value){0};
}

// The oldest instruction of those threads that has yet to finish.
static uint32_t unfinished_pc(const CpuScene *scene, const Flight *owner) {
    for (unsigned i = 0; i < scene->flights->len; i++) {
        const Flight *flight = cpu_flight(scene, i);
        if (flight->record && threads_equal(flight->threads, owner->threads) &&
            flight->stages[STAGE_FINISH] > scene->history.now)
            return flight->pc;
    }
    return owner->pc;
}

static void draw_register(Ui *ui, Box cell, const CpuScene *scene, Threads threads, Register reg,
                          Value value) {
    const Theme *theme = &ui->canvas->theme;
    const Flight *reader = scene->in[STAGE_DECODE];
    bool written = reg.writer && reg.writer->issue.stages[STAGE_FINISH] == scene->history.now;
    bool read = reader && reader->instruction && threads_equal(reader->threads, threads) &&
                scene->cpu->pipeline != PIPELINE_SUPERSCALAR &&
                instruction_reads(reader->instruction, reg.location);
    Words name = words_location(reg.location);
    if (reg.type == TYPE_NONE)
        ui_explain(ui, cell, "This thread has not written %s yet.", name.text);
    else if (!value.known)
        ui_explain(ui, cell, "The value of %s at this cycle was not recorded.", name.text);
    else if (ui_hovered(ui, cell))
        ui_explain(ui, cell, "%s holds %s, written as %s.", name.text,
                   words_value(reg.type, value.bits, EXACT_DIGITS).text, type_name(reg.type));
    Colour fill =
        written ? stage_colour(ui, STAGE_FINISH) : colour_mix(theme->panel, theme->grid, 0.5);
    canvas_fill(ui->canvas, cell, fill);
    if (read)
        canvas_outline(ui->canvas, cell, 2, stage_colour(ui, STAGE_DECODE));
    cell = box_inset(cell, 3, 0);
    TextStyle style = code_style(written ? ink_on(fill) : theme->ink);
    style.size = cell.height > CELL_HEIGHT + 4 ? TEXT_TITLE : TEXT_SMALL;
    style.bold = true;
    double name_width = (double)strlen(name.text) * CHARACTER_WIDTH * style.size / TEXT_SMALL;
    draw_code(ui, box_cut_left(&cell, name_width + 3), style, name.text);
    style.align = ALIGN_RIGHT;
    style.bold = written;
    draw_code(ui, cell, style,
              reg.type == TYPE_NONE ? "–"
              : value.known         ? words_value(reg.type, value.bits, USUAL_DIGITS).text
                                    : "?");
}

void cpu_draw_registers(Ui *ui, Box box, const CpuScene *scene) {
    const History *history = &scene->history;
    const Flight *owner = owner_of(scene);
    Threads threads = owner ? owner->threads : (Threads){0};
    unsigned lane = owner && owner->record ? lowest_bit(owner->record->issue.lanes) : 0;
    ui_explain(
        ui, box,
        "Registers hold the numbers that a thread is working on. A blue frame marks one that "
        "is being read, and orange one that is being written.");
    Box title = box_cut_top(&box, ROW);
    ui_label(ui, box_cut_left(&title, 84), heading_style(ui), "Registers");

    unsigned columns = (unsigned)(box.width / CELL_WIDTH),
             rows = (unsigned)(box.height / CELL_HEIGHT);
    unsigned ahead = scene->cpu->pipeline == PIPELINE_FIVE_STAGE ? STAGE_COUNT - 1 : 0;
    Registers list;
    registers_list(&list, history, threads, owner ? unfinished_pc(scene, owner) : 0, ahead,
                   columns * rows);
    Threads one = {threads.block, threads.first_thread + lane};
    ui_label(ui, title, ui_faint(ui, TEXT_SMALL), "%s%s",
             owner ? words_threads(history->launch, one, 1).text : "",
             list.left_out ? words(" · %u more", list.left_out).text : "");
    const Warp *warp = find_warp(history, threads);
    if (list.count <= FEW_COLUMNS * FEW_ROWS) { // then they can be large
        columns = FEW_COLUMNS;
        rows = FEW_ROWS;
    }
    for (unsigned i = 0; i < list.count; i++) {
        unsigned column = i / rows;
        Box row = {box.x, box.y + i % rows * box.height / rows, box.width, box.height / rows};
        draw_register(ui, box_inset(row_cell(row, column, columns), 3, 1.5), scene, threads,
                      list.at[i], value_now(history, warp, threads, list.at[i], lane));
    }
}
