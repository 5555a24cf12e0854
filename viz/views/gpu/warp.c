// One warp: a strip of lanes for each path that they have taken, and their registers.
#include "viz/views/gpu/gpu.h"

enum { GUTTER = 162, STRIP_HEIGHT = 22, VALUE_WIDTH = 84, VALUE_HEIGHT = 18 };
enum { BRACKET_HEIGHT = 5, RECENT_CYCLES = 4 };

typedef struct {
    Ui *ui;
    const GpuScene *scene;
    const Seat *seat;
    const Warp *warp; // NULL if it has just ended
    unsigned lanes;
    // The instruction that it issues in this cycle, or else will next.
    uint32_t pc, active, mask;
    bool issuing;
} Lanes;

static Lanes find_lanes(Ui *ui, const GpuScene *scene) {
    const Seat *seat = scene->subject;
    const Record *record = scene->fault && seat->state ? NULL : seat_issue(scene, seat);
    const Warp *warp = seat->state ? seat->state->warp : NULL;
    Lanes lanes = {ui, scene, seat, warp, scene->gpu->warp_size, .issuing = record};
    if (record) {
        lanes.pc = record->issue.pc;
        lanes.active = record->issue.lanes;
        lanes.mask = record->issue.mask;
    } else if (warp) {
        lanes.pc = warp->active || !warp->group_count ? warp->pc : warp->groups[0].pc;
        lanes.pc = MIN(lanes.pc, scene->history.kernel->length - 1);
        lanes.active = warp->active;
        lanes.mask = warp->active & warp_predicate(warp, scene->history.plan->ops[lanes.pc].guard);
    }
    return lanes;
}

static bool lane_faults(const Lanes *lanes, unsigned lane) {
    const IssueSite *fault = lanes->scene->fault;
    return fault && fault->slot == seat_slot(lanes->scene, lanes->seat) && fault->lane == lane;
}

// A block's last warp may have fewer threads than lanes.
static unsigned count_threads(const Lanes *lanes) {
    uint64_t left =
        dim3_volume(lanes->scene->history.launch->block) - lanes->seat->threads.first_thread;
    return (unsigned)MIN(left, lanes->lanes);
}

static const char *lane_story(const Lanes *lanes, unsigned lane) {
    if (lane >= count_threads(lanes))
        return "does not exist: the block is too small to fill the warp";
    if (lane_faults(lanes, lane))
        return "faults at this instruction";
    if (lanes->active >> lane & 1)
        return lanes->mask >> lane & 1 ? "takes part in this instruction"
                                       : "skips this instruction, since its guard is false";
    return lanes->warp && lanes->warp->live >> lane & 1 ? "is switched off while it waits"
                                                        : "has ended";
}

static void follow_pointer(const Lanes *lanes, Box cell, unsigned lane, bool clicked) {
    Ui *ui = lanes->ui;
    if (!ui_explain(ui, cell, "Lane %u is thread %u of the block, which %s.", lane,
                    lanes->seat->threads.first_thread + lane, lane_story(lanes, lane)) ||
        !clicked)
        return;
    select_warp(session_side(ui->session), lanes->seat->threads);
    session_side(ui->session)->focus.lane = (int)lane;
}

// Lanes of `members` but not of `mask` are pale, and those of neither are left empty.
static void draw_strip(const Lanes *lanes, Box row, const char *label, Hue hue, uint32_t members,
                       uint32_t mask) {
    Ui *ui = lanes->ui;
    ui_label(ui, box_cut_left(&row, GUTTER), ui_ink(ui, TEXT_SMALL), "%s", label);
    bool clicked = ui_click(ui, row);
    for (unsigned lane = 0; lane < lanes->lanes; lane++) {
        Box cell = row_cell(row, lane, lanes->lanes);
        if (members >> lane & 1)
            draw_lane(ui, cell, lane, tint(ui, hue, mask >> lane & 1 ? 1 : 0.2),
                      lane_faults(lanes, lane));
        else
            canvas_outline(ui->canvas, box_inset(cell, 1.5, 1.5), 1, ui->canvas->theme.grid);
        follow_pointer(lanes, cell, lane, clicked);
    }
}

// A strip for the running lanes, and one for each group that waits. The last takes all the rest.
static void draw_paths(const Lanes *lanes, Box *box, unsigned most) {
    const Warp *warp = lanes->warp;
    const Kernel *kernel = lanes->scene->history.kernel;
    bool diverging = lanes->issuing && warp && (lanes->seat->latest->events & EVENT_DIVERGED);
    uint32_t active = diverging ? warp->active : lanes->active,
             mask = diverging ? active : lanes->mask;
    if (active) {
        Words label = mask == active
                          ? words("%u of %u lanes on", count_bits(mask), lanes->lanes)
                          : words("guard true in %u of %u", count_bits(mask), count_bits(active));
        draw_strip(lanes, box_cut_top(box, STRIP_HEIGHT), label.text, HUE_GREEN, active, mask);
        most--;
    }
    uint32_t left = warp ? warp->live & ~active : 0;
    for (unsigned i = 0; left; i++) {
        Group group = i < warp->group_count ? warp->groups[i] : (Group){warp->pc, left, WAIT_NONE};
        if (!(group.lanes &= left))
            continue;
        bool merged = --most == 0 && group.lanes != left, barrier = group.wait >= WAIT_BARRIER;
        group.lanes = merged ? left : group.lanes;
        Words place = merged ? words("elsewhere")
                      : barrier
                          ? words("at a barrier")
                          : words("at line %d", side_line_number(lanes->scene->history.side,
                                                                 kernel->code[group.pc].line));
        Words label = words("%u wait%s %s", count_bits(group.lanes),
                            count_bits(group.lanes) == 1 ? "s" : "", place.text);
        draw_strip(lanes, box_cut_top(box, STRIP_HEIGHT), label.text,
                   barrier ? HUE_BLUE : HUE_PURPLE, group.lanes, group.lanes);
        left &= ~group.lanes;
    }
}

// A hoisted load lets its warp go on, so only its answer tells when its data comes.
static uint64_t hoisted_arrival(const History *history, const Record *writer) {
    if (!writer || !(writer->events & EVENT_ACCESSED) || !writer->issue.misses[0])
        return 0;
    uint64_t soonest = writer->issue.cycle + level_latency_cycles(history->side->machine, LEVEL_L2);
    return writer->answer.done_cycle ? writer->answer.done_cycle : soonest;
}

// The executor fills a load's register at once; the scoreboard knows when the data really comes.
static bool draw_if_loading(const Lanes *lanes, Box row, Register reg) {
    const History *history = &lanes->scene->history;
    uint64_t entry = lanes->warp->scoreboard[scoreboard_entry(history->kernel, reg.location)];
    Stall reason = entry & low_bits(REASON_BITS);
    uint64_t arrival = entry >> REASON_BITS;
    if (reason == STALL_DEPENDENCY) {
        arrival = hoisted_arrival(history, reg.writer);
        reason = STALL_MEMORY;
    }
    if (arrival <= history->now)
        return false;
    bool known = reg.writer && (reg.writer->events & EVENT_ACCESSED);
    Words text = words("on its way: %s", known ? words_load(lanes->scene, reg.writer, arrival).text
                                               : "data from memory");
    Colour colour =
        colour_mix(lanes->ui->canvas->theme.paper, ui_stall_look(lanes->ui, reason).colour, 0.3);
    ui_bar(lanes->ui, box_inset(row, 1, 1), (Look){colour, NULL, text.text});
    return true;
}

// The lanes that the warp's latest issue wrote, or that a load has just filled.
static uint32_t changed_lanes(const Lanes *lanes, Register reg) {
    const Record *writer = reg.writer;
    if (!writer)
        return 0;
    bool arrived = writer->answer.done_cycle &&
                   writer->answer.done_cycle + RECENT_CYCLES > lanes->scene->history.now;
    return writer == lanes->seat->latest || arrived ? writer->issue.mask : 0;
}

static void draw_register(const Lanes *lanes, Box row, Register reg, unsigned first,
                          unsigned count) {
    Ui *ui = lanes->ui;
    const Theme *theme = &ui->canvas->theme;
    Box name = box_cut_left(&row, GUTTER);
    Words location = words_kernel_location(lanes->scene->history.kernel, reg.location);
    draw_code(ui, box_cut_left(&name, 44), code_style(theme->ink), location.text);
    draw_code(ui, name, code_style(theme->faint_ink), type_name(reg.type));
    Box used = row;
    used.width *= (double)MIN(count_threads(lanes) - first, count) / count;
    used.width = MAX(used.width, MIN(row.width, 3 * VALUE_WIDTH));
    if (reg.type == TYPE_NONE) {
        ui_label(ui, used, centred(ui_faint(ui, TEXT_SMALL)), "not written yet");
        return;
    }
    if (draw_if_loading(lanes, used, reg))
        return;
    for (unsigned lane = first; lane < MIN(first + count, count_threads(lanes)); lane++) {
        Box cell = box_inset(row_cell(row, lane - first, count), 1, 1);
        if (!((lanes->warp->live | lanes->active) >> lane & 1))
            continue;
        uint64_t bits = register_bits(lanes->scene->history.plan, lanes->warp, reg, lane);
        bool changed = changed_lanes(lanes, reg) >> lane & 1;
        if (changed)
            canvas_fill(ui->canvas, cell, tint(ui, HUE_ORANGE, 0.4));
        if (lane_faults(lanes, lane))
            canvas_outline(ui->canvas, cell, 2, tint(ui, HUE_RED, 1));
        if (ui_hovered(ui, cell))
            ui_explain(ui, cell, "In lane %u, %s holds %s%s.", lane, location.text,
                       words_value(reg.type, bits, EXACT_DIGITS).text,
                       changed ? ", which has just been written" : "");
        draw_code(ui, cell,
                  centred(code_style(changed || lanes->active >> lane & 1 ? theme->ink
                                                                          : theme->faint_ink)),
                  words_value(reg.type, bits, USUAL_DIGITS).text);
    }
}

static void draw_lane_names(const Lanes *lanes, Box row, const Registers *list, unsigned first,
                            unsigned count) {
    Ui *ui = lanes->ui;
    Words more = list->left_out
                     ? words("%u of %u registers", list->count, list->count + list->left_out)
                     : words("registers");
    ui_label(ui, box_cut_left(&row, GUTTER), ui_faint(ui, TEXT_SMALL), "%s", more.text);
    for (unsigned lane = first; lane < MIN(first + count, count_threads(lanes)); lane++) {
        Box cell = box_inset(row_cell(row, lane - first, count), 1, 0);
        bool selected = (int)lane == lanes->scene->history.side->focus.lane;
        Colour colour = selected ? ui->canvas->theme.ink : ui->canvas->theme.grid;
        ui_bar(ui, cell, (Look){colour, NULL, words("lane %u", lane).text});
        follow_pointer(lanes, cell, lane, false);
    }
}

// As many banks of lanes as there is room for, from the one with the selected lane.
static void draw_registers(const Lanes *lanes, Box box) {
    const History *history = &lanes->scene->history;
    unsigned columns = MIN(box.width - GUTTER >= 16 * VALUE_WIDTH * 0.85 ? 16 : 8, lanes->lanes);
    unsigned banks = lanes->lanes / columns,
             filled = (unsigned)divide_up(count_threads(lanes), columns);
    Box bracket = box_cut_top(&box, banks > 1 ? BRACKET_HEIGHT : 2);
    unsigned rows = (unsigned)(box.height / VALUE_HEIGHT);
    if (rows < 2)
        return;
    Registers list;
    registers_list(&list, history, lanes->seat->threads, lanes->pc, 0, rows - 1);
    unsigned shown = CLAMP(rows / (list.count + 1), 1, filled);
    unsigned first = MIN((unsigned)MAX(history->side->focus.lane, 0) / columns, filled - shown);
    double height = MIN(box.height / (shown * (list.count + 1)), ROW + 4);
    box_cut_left(&bracket, GUTTER);
    for (unsigned bank = first; bank < first + shown; bank++) {
        if (shown < banks)
            canvas_fill(lanes->ui->canvas, box_inset(row_cell(bracket, bank, banks), 1, 1),
                        lanes->ui->canvas->theme.faint_ink);
        draw_lane_names(lanes, box_cut_top(&box, height), &list, bank * columns, columns);
        for (unsigned i = 0; i < list.count; i++)
            draw_register(lanes, box_cut_top(&box, height), list.at[i], bank * columns, columns);
    }
}

// While no warp is at work, the panel shows what the host is doing.
static void draw_interval(Ui *ui, Box box, const GpuScene *scene) {
    static const char *const doings[PHASE_DONE + 1] = {
        [PHASE_COPY_IN] = "Copying the inputs to the GPU",
        [PHASE_LAUNCH] = "Launching the kernel",
        [PHASE_COPY_OUT] = "Copying the results back"};
    Moment moment = scene->history.side->moment;
    Box title;
    box = draw_titled_panel(ui, box, PANEL_WARP, "Warp", &title);
    if (!doings[moment.phase]) {
        draw_notice(ui, box,
                    scene->history.begun ? "This SM holds no warp now."
                                         : "A warp's lanes and registers will be here.");
        return;
    }
    box = box_inset(box, box.width / 4, box.height / 2 - ROW);
    ui_label(ui, box_cut_top(&box, ROW + 4), centred(ui_ink(ui, TEXT_BODY)), "%s",
             doings[moment.phase]);
    canvas_fill(ui->canvas, box, ui->canvas->theme.grid);
    box.width *= moment.fraction;
    canvas_fill(ui->canvas, box, tint(ui, HUE_BLUE, 1));
}

void gpu_draw_warp(Ui *ui, Box box, const GpuScene *scene) {
    if (!scene->subject) {
        draw_interval(ui, box, scene);
        return;
    }
    Lanes lanes = find_lanes(ui, scene);
    Threads threads = lanes.seat->threads;
    Box title;
    box = draw_titled_panel(ui, box, PANEL_WARP,
                            words("Warp %u", threads.first_thread / lanes.lanes).text, &title);
    Words which = words("%s · %s", words_threads(scene->history.launch, threads, lanes.lanes).text,
                        lanes.issuing ? "issues" : "next:");
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    ui_label(ui, box_cut_left(&title, canvas_text_width(ui->canvas, style, which.text) + GAP),
             style, "%s", which.text);
    style = code_style(ui->canvas->theme.ink);
    style.bold = lanes.issuing;
    draw_code(ui, title, style, words_instruction(&scene->history, lanes.pc).text);
    draw_paths(&lanes, &box, MAX((unsigned)(box.height / 3 / STRIP_HEIGHT), 2));
    if (lanes.warp)
        draw_registers(&lanes, box);
    else
        draw_notice(ui, box, "The warp has ended, and its registers are free.");
}
