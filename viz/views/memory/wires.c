// One access as a diagram: a row of lanes, wired to a row of sectors, banks or cache lines. Sectors
// are all one size, so the length of their row is the cost.
#include "viz/views/memory/memory.h"

#include <math.h>

enum {
    GUTTER = 104,
    HEADING = 26,
    LANE_HEIGHT = 22,
    WIDEST_LANE = 130,
    WIDEST_LINE = 560, // of a CPU's cache, whose elements can then be told apart
    WIDE_TARGET = 60,  // has its words side by side
    WORD_BYTES = 4,
};

typedef struct {
    Ui *ui;
    const Route *route;
    Box lanes, targets, notes; // rows, without the gutter
    double pitch;              // of the targets
    uint32_t lit;              // lanes that the pointer or the selection picks out
} Diagram;

// One of `count` boxes in the middle of a row.
static Box place_in_row(Box row, unsigned index, unsigned count, double pitch) {
    Box box = {row.x + (row.width - count * pitch) / 2 + index * pitch, row.y, pitch, row.height};
    return box_inset(box, fmin(pitch / 16, 3), 0);
}

static Box lane_box(Box row, unsigned lane, unsigned width) {
    return place_in_row(row, lane, width, fmin(row.width / width, WIDEST_LANE));
}

static Box target_box(const Diagram *d, unsigned index) {
    return place_in_row(d->targets, index, d->route->target_count, d->pitch);
}

static void label_row(Ui *ui, Box row, const char *text) {
    ui_label(ui, (Box){row.x - GUTTER, row.y, GUTTER - GAP / 2.0, fmin(row.height, LANE_HEIGHT)},
             ui_ink(ui, TEXT_BODY), "%s", text);
}

static void draw_lane(Ui *ui, Box box, Colour colour, const char *label) {
    canvas_fill(ui->canvas, box, colour);
    TextStyle style = {.size = TEXT_SMALL, .colour = ink_on(colour), .align = ALIGN_CENTRE};
    canvas_text(ui->canvas, box.x + box.width / 2, box.y + box.height / 2, style, label);
}

static void draw_lanes(const Diagram *d) {
    Ui *ui = d->ui;
    const Route *route = d->route;
    const Theme *theme = &ui->canvas->theme;
    unsigned count = count_bits(route->lanes);
    label_row(ui, d->lanes,
              route->width == 1 ? "address" : words("%u lane%s", count, count > 1 ? "s" : "").text);
    for (unsigned lane = 0; lane < route->width; lane++) {
        Box box = lane_box(d->lanes, lane, route->width);
        bool active = route->lanes >> lane & 1;
        Words label = words("%u", lane), element = {""};
        if (active && (box.width > GUTTER / 2.0 || ui_hovered(ui, box)))
            element = route_element_words(route, route_address(route, lane));
        if (*element.text &&
            canvas_text_width(ui->canvas, ui_ink(ui, TEXT_SMALL), element.text) < box.width)
            label = element;
        Colour colour = d->lit >> lane & 1 ? theme->ink : ui_side_colour(ui, route->side);
        draw_lane(ui, box, active ? colour : theme->grid, label.text);
        if (active)
            ui_explain(ui, box,
                       "Lane %u runs thread %u of the block, and %s %s: %u bytes at address %s.",
                       lane, route->record->first_thread + lane, route_verb(route), element.text,
                       route->record->access.bytes, words_count(route_address(route, lane)).text);
        else
            ui_explain(ui, box, "Lane %u is switched off for this instruction.", lane);
    }
}

// A narrow target stacks its words, as a glass fills.
static Box bytes_box(const Route *route, Box target, uint64_t offset, unsigned bytes) {
    double from = (double)offset / route->target_bytes, share = (double)bytes / route->target_bytes;
    if (target.width >= WIDE_TARGET)
        return (Box){target.x + from * target.width, target.y, share * target.width, target.height};
    return (Box){target.x, target.y + from * target.height, target.width, share * target.height};
}

static Box lane_bytes_box(const Diagram *d, unsigned index, unsigned lane) {
    const Route *route = d->route;
    if (route->kind == ROUTE_BANKS)
        return target_box(d, index);
    return bytes_box(route, target_box(d, index),
                     route_address(route, lane) - route->targets[index].start,
                     route->record->access.bytes);
}

// Cairo strokes crossing lines far faster one at a time than as one path.
static void draw_wires(const Diagram *d, uint32_t lanes, Colour colour, double width) {
    const Route *route = d->route;
    for (unsigned i = 0; i < route->target_count; i++)
        FOR_EACH_BIT (lane, route->targets[i].lanes & lanes) {
            Box from = lane_box(d->lanes, (unsigned)lane, route->width);
            Box to = lane_bytes_box(d, i, (unsigned)lane);
            canvas_line(d->ui->canvas, from.x + from.width / 2, from.y + from.height,
                        to.x + to.width / 2, d->targets.y, width, colour);
        }
}

static void draw_word_rules(const Diagram *d, Box box) {
    const Route *route = d->route;
    unsigned step = MAX(type_bytes(route->record->region.type), WORD_BYTES);
    for (unsigned at = step; at < route->target_bytes && box.width >= WIDE_TARGET; at += step) {
        Box rule = bytes_box(route, box, at, 0);
        rule.width = 1;
        canvas_fill(d->ui->canvas, rule, d->ui->canvas->theme.panel);
    }
}

static void draw_piece(const Diagram *d, unsigned index) {
    Ui *ui = d->ui;
    const Route *route = d->route;
    const Theme *theme = &ui->canvas->theme;
    const Target *target = &route->targets[index];
    Box box = target_box(d, index);
    bool wasted = route->kind == ROUTE_SECTORS && route->cost > route->ideal;
    canvas_fill(ui->canvas, box,
                colour_mix(theme->paper, theme->hues[wasted ? HUE_RED : HUE_GREY], 0.35));
    cairo_set_antialias(ui->canvas->cr, CAIRO_ANTIALIAS_NONE); // or seams show between lanes
    FOR_EACH_BIT (lane, target->lanes)
        canvas_fill(ui->canvas, lane_bytes_box(d, index, (unsigned)lane),
                    d->lit >> lane & 1 ? theme->ink : ui_side_colour(ui, route->side));
    cairo_set_antialias(ui->canvas->cr, CAIRO_ANTIALIAS_DEFAULT);
    draw_word_rules(d, box);
    if (ui_hovered(ui, box))
        ui_explain(
            ui, box,
            "These %u bytes, which begin with %s, move as one. The strong colour is the part "
            "that the %u lane%s wired to them asked for.",
            route->target_bytes, route_element_words(route, target->start).text,
            count_bits(target->lanes), count_bits(target->lanes) > 1 ? "s" : "");
}

static void draw_use(const Diagram *d) {
    const Route *route = d->route;
    double share = (double)route->used_bytes / (route->cost * route->target_bytes);
    if (route->kind == ROUTE_SECTORS && d->targets.height >= 2 * TEXT_BODY)
        ui_label(d->ui, (Box){d->targets.x - GUTTER, d->targets.y + ROW, GUTTER, TEXT_BODY},
                 ui_faint(d->ui, TEXT_SMALL), "%s used", words_percent(share).text);
}

// The ideal is a row of targets too, at the same scale.
static void draw_ideal(const Diagram *d) {
    const Route *route = d->route;
    Ui *ui = d->ui;
    Box row = box_inset(d->notes, 0, 3);
    row.y += 3;
    label_row(ui, row, words("ideal: %u", route->ideal).text);
    for (unsigned i = 0; i < route->ideal; i++)
        canvas_fill(ui->canvas, place_in_row(row, i, route->ideal, d->pitch),
                    ui->canvas->theme.hues[HUE_GREEN]);
    ui_explain(ui, row,
               "The fewest that could serve these lanes, if their addresses lay together.");
}

// The first and last elements asked for stand at the row's ends, where there is room.
static void name_ends(const Diagram *d) {
    const Route *route = d->route;
    uint64_t lowest = UINT64_MAX, highest = 0;
    FOR_EACH_BIT (lane, route->lanes) {
        lowest = MIN(lowest, route_address(route, (unsigned)lane));
        highest = MAX(highest, route_address(route, (unsigned)lane));
    }
    Box row = d->targets;
    double spare = (row.width - route->target_count * d->pitch) / 2 - GAP;
    bool beside = spare > WIDEST_LANE;
    if (!beside) {
        row = d->notes;
        spare = (row.width - route->ideal * d->pitch) / 2 - GAP;
    }
    if (spare < WIDEST_LANE || lowest == highest)
        return;
    TextStyle style = ui_faint(d->ui, TEXT_BODY);
    style.align = beside ? ALIGN_RIGHT : ALIGN_LEFT;
    ui_label(d->ui, box_cut_left(&row, spare), style, "from %s",
             route_element_words(route, lowest).text);
    style.align = beside ? ALIGN_LEFT : ALIGN_RIGHT;
    ui_label(d->ui, box_cut_right(&row, spare), style, "to %s",
             route_element_words(route, highest).text);
}

// Under each bank hang the words that queue for it, one for each pass.
static void draw_banks(const Diagram *d) {
    Ui *ui = d->ui;
    const Route *route = d->route;
    const Theme *theme = &ui->canvas->theme;
    unsigned deepest = 1;
    for (unsigned i = 0; i < route->target_count; i++)
        deepest = MAX(deepest, route->targets[i].words);
    double pitch = fmin((d->notes.height - 2) / deepest, ROW / 1.5);
    label_row(ui, d->notes, words("queue of %u", deepest).text);
    for (unsigned i = 0; i < route->target_count; i++) {
        const Target *bank = &route->targets[i];
        Box box = target_box(d, i);
        Colour colour = theme->hues[bank->words > route->ideal ? HUE_RED : HUE_GREEN];
        draw_lane(ui, box, bank->words ? colour : theme->grid,
                  box.width >= ROW ? words("%u", i).text : "");
        for (unsigned word = 0; word < bank->words; word++)
            canvas_fill(ui->canvas,
                        (Box){box.x, d->notes.y + 2 + word * pitch, box.width, pitch * 0.8},
                        colour);
        box.height += d->notes.height;
        ui_explain(ui, box,
                   "Bank %u holds every %uth word of shared memory, and serves one in each pass. "
                   "This access asks it for %u.",
                   i, route->target_count, bank->words);
    }
}

// The way that a CPU's access went: "L1 miss", "L2 miss", "DRAM".
static void draw_levels(const Diagram *d) {
    Ui *ui = d->ui;
    const Machine *machine = d->route->side->machine;
    const Issue *issue = &d->route->record->issue;
    const Theme *theme = &ui->canvas->theme;
    MemoryLevel source = route_source(d->route);
    unsigned count = 0, place = 0;
    for (MemoryLevel level = LEVEL_L1; level < LEVEL_COUNT; level++)
        count += machine_has_level(machine, level);
    Box row = d->notes;
    box_cut_top(&row, GAP / 2.0);
    label_row(ui, row, "looks in");
    for (MemoryLevel level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (!machine_has_level(machine, level))
            continue;
        Box box = place_in_row(row, place++, count, fmin(row.width, 4 * WIDEST_LINE / 3.0) / 4);
        bool served = level == source && (level == LEVEL_DRAM || issue->hits[level - LEVEL_L1]);
        Words label = words("%s%s", memory_level_name(level), level < source ? ": miss  →" : "");
        if (served)
            label = words("%s: %s%u cycles", memory_level_name(level),
                          level < LEVEL_DRAM ? "hit, " : "", level_latency_cycles(machine, level));
        draw_lane(ui, box,
                  level < source ? theme->hues[HUE_RED]
                  : served       ? theme->hues[HUE_GREEN]
                                 : theme->grid,
                  label.text);
        ui_explain(
            ui, box,
            "The CPU looks in each level in turn until one has the line. %s answers in %u cycles.",
            memory_level_name(level), level_latency_cycles(machine, level));
    }
}

static void draw_heading(Ui *ui, Box row, const Route *route, const char *owner) {
    bool costly = route_is_costly(route);
    Words verdict = words("%s %s, ideal %u", costly ? "✗" : "✓",
                          route_cost_words(route, route->cost).text, route->ideal);
    if (route->repeats && route->cost == route->ideal)
        verdict = words("✗ lanes take turns");
    if (route->kind == ROUTE_LINES)
        verdict = words(costly ? "✗ miss" : "✓ hit");
    Colour colour = route_colour(ui, route);
    TextStyle style = {
        .size = TEXT_TITLE, .colour = ink_on(colour), .align = ALIGN_CENTRE, .bold = true};
    Box badge = box_cut_right(&row, canvas_text_width(ui->canvas, style, verdict.text) + 3 * GAP);
    canvas_round(ui->canvas, badge, GAP / 2.0, colour);
    ui_label(ui, badge, style, "%s", verdict.text);
    box_cut_right(&row, GAP);
    style = ui_ink(ui, TEXT_BODY);
    style.bold = true;
    const Region *region = &route->record->region;
    ui_label(ui, row, style, "%s%s %d: %s %s %s%s", owner ? owner : "", owner ? ", line" : "Line",
             side_line_number(route->side, route->line), route_actor(route).text, route_verb(route),
             region->name,
             region->space == SPACE_GLOBAL ? "" : words(" (%s)", space_name(region->space)).text);
}

static uint32_t lit_lanes(const Diagram *d) {
    const Route *route = d->route;
    for (unsigned lane = 0; lane < route->width; lane++)
        if (ui_hovered(d->ui, lane_box(d->lanes, lane, route->width)))
            return 1U << lane;
    for (unsigned i = 0; i < route->target_count; i++)
        if (ui_hovered(d->ui, target_box(d, i)))
            return route->targets[i].lanes;
    int lane = route->side->focus.lane;
    return lane == NONE || route->kind == ROUTE_LINES ? 0 : 1U << lane;
}

static Diagram lay_out(Ui *ui, Box box, const Route *route) {
    bool banks = route->kind == ROUTE_BANKS, lines = route->kind == ROUTE_LINES;
    Diagram d = {.ui = ui, .route = route};
    box_cut_left(&box, GUTTER);
    d.lanes = box_cut_top(&box, LANE_HEIGHT);
    d.notes =
        box_cut_bottom(&box, banks ? box.height * 0.38 : LANE_HEIGHT + (lines ? GAP / 2.0 : 0));
    d.targets = box_cut_bottom(&box, banks ? LANE_HEIGHT : fmax(box.height * 0.38, LANE_HEIGHT));
    unsigned most = banks || lines ? route->target_count : route->width;
    d.pitch = fmin(box.width / most, lines ? WIDEST_LINE : WIDEST_LANE);
    d.lit = lit_lanes(&d);
    return d;
}

void draw_route(Ui *ui, Box box, const Route *route, const char *owner) {
    draw_heading(ui, box_cut_top(&box, HEADING), route, owner);
    box_cut_top(&box, GAP / 2.0);
    Diagram d = lay_out(ui, box, route);
    draw_wires(&d, ~d.lit, ui_side_colour(ui, route->side), route->width > 8 ? 1.25 : 2.5);
    draw_wires(&d, d.lit, ui->canvas->theme.ink, 2.5);
    draw_lanes(&d);
    if (route->kind == ROUTE_BANKS) {
        label_row(ui, d.targets, words("%u banks", route->target_count).text);
        draw_banks(&d);
        return;
    }
    bool one_line = route->kind == ROUTE_LINES && route->cost == 1;
    label_row(ui, d.targets, one_line ? "cache line" : route_cost_words(route, route->cost).text);
    for (unsigned i = 0; i < route->target_count; i++)
        draw_piece(&d, i);
    if (route->kind == ROUTE_LINES) {
        draw_levels(&d);
    } else {
        draw_use(&d);
        draw_ideal(&d);
        name_ends(&d);
    }
}

void draw_no_route(Ui *ui, Box box, const Side *side, const char *reason) {
    const Machine *machine = side->machine;
    unsigned width = machine->arch == ARCH_GPU ? machine->gpu.warp_size : machine->cpu.simd_lanes;
    TextStyle style = ui_ink(ui, TEXT_BODY);
    style.bold = true;
    ui_label(ui, box_cut_top(&box, HEADING), style, "No access to show");
    box_cut_top(&box, GAP / 2.0);
    box_cut_left(&box, GUTTER);
    Box lanes = box_cut_top(&box, LANE_HEIGHT);
    label_row(ui, lanes, width > 1 ? words("%u lanes", width).text : "address");
    for (unsigned lane = 0; lane < width; lane++)
        draw_lane(ui, lane_box(lanes, lane, width), ui->canvas->theme.grid,
                  width > 1 ? words("%u", lane).text : "");
    style = ui_faint(ui, TEXT_TITLE);
    style.align = ALIGN_CENTRE;
    ui_label(ui, box, style, "%s", reason);
}
