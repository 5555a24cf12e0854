// What each warp did in each cycle of an SM's chart: a cell for an issue, and a bar for a wait.
#include "sim/trace/pipeline_chart.h"
#include "viz/views/gpu/chart.h"

enum { ROOM_FOR_WORDS = 90, AVERAGE_CHARACTER = 8 };

// Has no width if none of it is on show.
static Box bar_box(const WarpChart *chart, unsigned slot, uint64_t first, uint64_t end) {
    unsigned row = slot - chart->first_row;
    if (row >= chart->row_count || end <= first)
        return (Box){0};
    double x = chart_cycle_x(chart, first);
    return (Box){x, chart->tops[row], chart_cycle_x(chart, end) - x,
                 chart->tops[row + 1] - chart->tops[row]};
}

Look gpu_turn_look(const Ui *ui) {
    return (Look){tint(ui, HUE_GREY, 0.3), NULL, "ready, not chosen"};
}

// Paler than elsewhere, so that the issues stand out. Small letters are waits, as in the text
// chart.
Look gpu_wait_look(const Ui *ui, Stall stall, char letter[2]) {
    static const char *const names[STALL_COUNT] = {[STALL_DEPENDENCY] = "result",
                                                   [STALL_MEMORY] = "memory",
                                                   [STALL_SHARED] = "shared",
                                                   [STALL_BRANCH] = "branch",
                                                   [STALL_BARRIER] = "barrier",
                                                   [STALL_UNIT_BUSY] = "busy ALU",
                                                   [STALL_MEMORY_BUSY] = "busy load unit"};
    letter[0] = stall_letter(stall);
    letter[1] = 0;
    return (Look){colour_mix(ui->canvas->theme.paper, ui_stall_look(ui, stall).colour, 0.68),
                  letter, names[stall]};
}

static void draw_bar(const WarpChart *chart, Box box, Look look) {
    box.height -= box.height >= 4;
    box.width -= chart->cycle_width > 8 && box.height >= TEXT_SMALL;
    ui_bar(chart->ui, box, look);
}

static void draw_delay(const WarpChart *chart, Box box, Delay delay) {
    if (box.width <= 0)
        return;
    Ui *ui = chart->ui;
    char letter[2];
    Look look = gpu_wait_look(ui, delay.reason, letter);
    bool roomy = box.height >= TEXT_SMALL && box.width >= ROOM_FOR_WORDS;
    Words label = {0};
    if (roomy || ui_hovered(ui, box)) {
        Words awaited = words_awaited(chart->scene, delay);
        ui_explain(ui, box, "Before it can issue “%s”, %s waits for %s.",
                   words_instruction(&chart->scene->history, delay.pc).text,
                   words_warp(chart->scene, delay.threads).text, awaited.text);
        double characters = (box.width - GAP) / AVERAGE_CHARACTER - (double)strlen(awaited.text);
        label = characters > 10 ? words("waits for %s", awaited.text) : awaited;
        look.words = characters > 0 ? label.text : look.words;
    }
    draw_bar(chart, box, look);
}

// A ready warp is held up by its unit for as long as its scheduler has cycles with nothing to
// issue.
static void draw_readiness(const WarpChart *chart, unsigned slot, uint64_t first, uint64_t end,
                           uint32_t pc) {
    Ui *ui = chart->ui;
    unsigned scheduler = slot % chart->scene->gpu->schedulers;
    first = MAX(first, chart->first_cycle);
    uint64_t held = end;
    while (held > first && chart->issuers[held - 1 - chart->first_cycle] >> scheduler & 1)
        held--;
    Box busy = bar_box(chart, slot, first, held), turn = bar_box(chart, slot, held, end);
    if (busy.width > 0) {
        Stall stall = busy_stall(&chart->scene->history.kernel->code[pc]);
        char letter[2];
        Look look = gpu_wait_look(ui, stall, letter);
        ui_explain(ui, busy, "This warp has its operands, but is held up: %s.",
                   stall_info(stall)->meaning);
        draw_bar(chart, busy, look);
    }
    if (turn.width > 0) {
        ui_explain(
            ui, turn,
            "This warp has its operands, but its scheduler issues other warps' instructions.");
        draw_bar(chart, turn, gpu_turn_look(ui));
    }
}

// The cycles from `first` to `end`, in which a warp did not issue.
static void draw_gap(const WarpChart *chart, unsigned slot, uint64_t first, uint64_t end,
                     Delay delay) {
    uint64_t ready = CLAMP(delay.ready_cycle, first, end);
    draw_delay(chart, bar_box(chart, slot, first, ready), delay);
    draw_readiness(chart, slot, ready, end, delay.pc);
}

// It is filled as far as the warp's lanes were active, so that divergence shows.
static void draw_issue_cell(const WarpChart *chart, Box box, char letter, double share) {
    Ui *ui = chart->ui;
    Look look = {ui_stall_look(ui, STALL_COUNT).colour, (char[]){letter, 0}, NULL};
    if (share == 1 || box.height < TEXT_SMALL) {
        draw_bar(chart, box, look);
        return;
    }
    Box filled = {box.x, box.y + box.height * (1 - share), box.width, box.height * share};
    draw_bar(chart, box, (Look){.colour = tint(ui, HUE_GREEN, 0.25)});
    canvas_fill(ui->canvas, (Box){filled.x, filled.y - 1, box.width - 1, filled.height},
                tint(ui, HUE_GREEN, 0.8));
    if (box.width >= TEXT_SMALL - 1)
        ui_label(ui, box, centred(ui_ink(ui, TEXT_SMALL)), "%c", letter);
}

static void draw_issue(const WarpChart *chart, const Record *record) {
    Ui *ui = chart->ui;
    const Issue *issue = &record->issue;
    const Instruction *instruction = &chart->scene->history.kernel->code[issue->pc];
    Side *side = session_side(ui->session);
    Box box = bar_box(chart, issue->slot, issue->cycle, issue->cycle + 1);
    if (box.width <= 0)
        return;
    draw_issue_cell(chart, box, issue_letter(instruction, issue->mask),
                    (double)count_bits(issue->lanes) / chart->scene->gpu->warp_size);
    if ((int64_t)issue->cycle == side->focus.issue_cycle &&
        side_selects(side, record->block, record->first_thread))
        canvas_outline(ui->canvas, box, 2, ui->canvas->theme.ink);
    if (!ui_hovered(ui, box))
        return;
    g_string_printf(ui->hint, "Cycle %s. ", words_count(issue->cycle).text);
    gpu_say_issue(chart->scene, record, ui->hint);
    ui->session->hover.line = instruction->line;
    if (chart->clicked) {
        select_warp(side, record_threads(record));
        side->focus.issue_cycle = (int64_t)issue->cycle;
    }
}

void gpu_draw_bars(const WarpChart *chart) {
    const GpuScene *scene = chart->scene;
    const History *history = &scene->history;
    g_autofree uint64_t *drawn_to = g_new0(uint64_t, scene->seat_count);
    for (const Record *record = history->first; record != history->end; record++) {
        const Issue *issue = &record->issue;
        if (issue->cycle >= chart->first_cycle) {
            draw_gap(chart, issue->slot, MAX(drawn_to[issue->slot], issue->born_cycle),
                     issue->cycle,
                     (Delay){record_threads(record), issue->pc, issue->reason, issue->ready_cycle,
                             record});
            draw_issue(chart, record);
        }
        drawn_to[issue->slot] = issue->cycle + 1;
    }
    for (unsigned slot = 0; slot < scene->seat_count; slot++) {
        const WarpState *state = scene->seats[slot].state;
        if (state)
            draw_gap(chart, slot, MAX(drawn_to[slot], state->born_cycle), chart->end_cycle,
                     (Delay){scene->seats[slot].threads, state->warp->pc, state->reason,
                             state->ready_cycle, history->end});
    }
}
