// What is laid over an array: who writes each element, where the work is going on, and the
// selection.
#include "viz/views/race/race.h"

#include <math.h>

enum { HUES = 6, MOST_RINGS = 16, MOST_PATCHES = 64, MOST_LABELLED_ELEMENTS = 1 << 14 };

typedef struct {
    const HeatMap *map;
    const Side *side;
    const WriteMap *writes;
    Overlay overlay;
    unsigned warp_shift;           // a thread's number, shifted by this, is its warp's
    uint64_t cycle;                // before which writes have happened
    uint64_t launch, begun_blocks; // on a GPU that is running a kernel
    const FirstWrite *selected;
    Colour hues[HUES][2][2]; // [hue][in an odd warp][written]
    bool marks_block, marks_warp;
    Colour empty, pending, block[2], warp[2]; // [written]
    const FirstWrite *latest[MOST_RINGS];     // of each core of a CPU
} Tint;

Overlay race_overlay(const Session *session) {
    if (session_has_overlay(session, OVERLAY_UNITS))
        return OVERLAY_UNITS;
    if (session_has_overlay(session, OVERLAY_WARPS))
        return OVERLAY_WARPS;
    return session_has_overlay(session, OVERLAY_BLOCKS) ? OVERLAY_BLOCKS : OVERLAY_NUMBERS;
}

bool race_marks_block(const Side *side, const FirstWrite *write) {
    return write && dim3_volume(side->program->launches[write->launch].grid) > 1;
}

bool race_marks_warp(const Side *side, const FirstWrite *write) {
    return write && side->machine->arch == ARCH_GPU &&
           dim3_volume(side->program->launches[write->launch].block) > side_warp_size(side);
}

static bool shows_warps(const Tint *tint) {
    return tint->overlay == OVERLAY_WARPS && tint->side->machine->arch == ARCH_GPU;
}

// Blocks that are neighbours, across or down, differ.
static Colour overlay_colour(const Tint *tint, const FirstWrite *write, bool written) {
    uint32_t across = tint->side->program->launches[write->launch].grid.x;
    uint32_t hue = tint->overlay == OVERLAY_UNITS
                       ? write->unit
                       : write->block % across + write->block / across * 4;
    return tint
        ->hues[hue % HUES][shows_warps(tint) && write->thread >> tint->warp_shift & 1][written];
}

static Colour tint_element(void *context, uint64_t element, Colour own) {
    Tint *tint = context;
    const FirstWrite *write = heat_map_write(tint->map, tint->writes, element),
                     *selected = tint->selected;
    uint64_t after = atomic_load_explicit(&write->after_cycle, memory_order_acquire);
    bool written = after && after <= tint->cycle;
    if (!after)
        return tint->map->writes ? tint->empty : own;
    if (written && write->unit < MOST_RINGS &&
        (!tint->latest[write->unit] || after > tint->latest[write->unit]->after_cycle))
        tint->latest[write->unit] = write;
    if (tint->overlay != OVERLAY_NUMBERS)
        return overlay_colour(tint, write, written);
    if (selected && write->block == selected->block && write->launch == selected->launch) {
        if (tint->marks_warp && !((write->thread ^ selected->thread) >> tint->warp_shift))
            return tint->warp[written];
        if (tint->marks_block)
            return tint->block[written];
    }
    if (written || !tint->map->writes)
        return own;
    return write->launch == tint->launch && write->block < tint->begun_blocks ? tint->pending
                                                                              : tint->empty;
}

static void mix_colours(const Theme *theme, Tint *tint) {
    for (int hue = 0; hue < HUES; hue++)
        for (int odd = 0; odd < 2; odd++) {
            Colour strong = colour_mix(theme->hues[hue], theme->paper, odd ? 0.45 : 0);
            tint->hues[hue][odd][true] = strong;
            tint->hues[hue][odd][false] = colour_mix(strong, theme->paper, 0.7);
        }
    tint->empty = theme->paper;
    tint->pending = colour_mix(theme->hues[HUE_GREEN], theme->paper, 0.15);
    tint->block[false] = colour_mix(theme->hues[HUE_RED], theme->paper, 0.8);
    tint->block[true] = colour_mix(theme->hues[HUE_RED], theme->paper, 0.55);
    tint->warp[false] = colour_mix(theme->hues[HUE_RED], theme->paper, 0.25);
    tint->warp[true] = theme->hues[HUE_RED];
}

// The elements that one block, or one warp, writes first.
typedef struct {
    const FirstWrite *write;
    double left, top, right, bottom, area;
} Patch;

static bool same_patch(const Tint *tint, const FirstWrite *a, const FirstWrite *b) {
    return a->launch == b->launch && a->block == b->block &&
           (!shows_warps(tint) || !((a->thread ^ b->thread) >> tint->warp_shift));
}

// Returns how many, or 0 if there are too many to label.
static unsigned find_patches(const Tint *tint, Patch patches[MOST_PATCHES]) {
    unsigned count = 0, at = 0;
    for (uint64_t element = 0; element < tint->map->elements; element++) {
        const FirstWrite *write = heat_map_write(tint->map, tint->writes, element);
        if (!write->after_cycle)
            continue;
        if (!count || !same_patch(tint, patches[at].write, write))
            for (at = 0; at < count && !same_patch(tint, patches[at].write, write);)
                at++;
        if (at == MOST_PATCHES)
            return 0;
        if (at == count)
            patches[count++] = (Patch){write, INFINITY, INFINITY, 0, 0, 0};
        Box cell = heat_map_cell(tint->map, element);
        Patch *patch = &patches[at];
        *patch = (Patch){patch->write,
                         fmin(patch->left, cell.x),
                         fmin(patch->top, cell.y),
                         fmax(patch->right, cell.x + cell.width),
                         fmax(patch->bottom, cell.y + cell.height),
                         patch->area + cell.width * cell.height};
    }
    return count;
}

static void label_patch(Ui *ui, const Tint *tint, const Patch *patch) {
    const FirstWrite *write = patch->write;
    Box box = {patch->left, patch->top, patch->right - patch->left, patch->bottom - patch->top};
    if (box.height < TEXT_SMALL || patch->area < 0.6 * box.width * box.height)
        return;
    const char *noun = "block";
    Words number = race_place(tint->side->program->launches[write->launch].grid, write->block);
    if (tint->overlay == OVERLAY_UNITS) {
        noun = tint->side->machine->arch == ARCH_GPU ? "SM" : "core";
        number = words_count(write->unit);
    } else if (shows_warps(tint)) {
        noun = "warp";
        number = words_count(write->thread >> tint->warp_shift);
    }
    Colour ground = overlay_colour(tint, write, write->after_cycle <= tint->cycle);
    TextStyle style = {.size = box.height > TEXT_LARGE ? TEXT_BODY : TEXT_SMALL,
                       .colour = ink_on(ground),
                       .align = ALIGN_CENTRE};
    Words text = words("%s %s", noun, number.text);
    if (canvas_text_width(ui->canvas, style, text.text) + GAP / 2.0 > box.width)
        text = number;
    double width = canvas_text_width(ui->canvas, style, text.text);
    if (width > box.width)
        return;
    // On a plain ground, since the lines between cells would cross it out.
    double height = fmin(box.height, style.size + 4);
    canvas_fill(ui->canvas,
                box_inset(box, fmax(box.width - width - 4, 0) / 2, (box.height - height) / 2),
                ground);
    ui_label(ui, box, style, "%s", text.text);
}

static void label_patches(Ui *ui, const Tint *tint) {
    Patch patches[MOST_PATCHES];
    unsigned count =
        tint->map->elements <= MOST_LABELLED_ELEMENTS ? find_patches(tint, patches) : 0;
    for (unsigned i = 0; i < count; i++)
        label_patch(ui, tint, &patches[i]);
}

// Large enough to see from the back, however small the cell.
static void draw_ring(Ui *ui, Box cell, Colour colour) {
    const double least = 12;
    Box ring = box_at_least(cell, least);
    canvas_outline(ui->canvas, box_inset(ring, -1, -1), 4, ui->canvas->theme.paper);
    canvas_outline(ui->canvas, ring, 2.5, colour);
}

void race_draw_map(Ui *ui, HeatMap *map, const Standing *standing, int array) {
    const Theme *theme = &ui->canvas->theme;
    const Side *side = standing->side;
    const Grid *grid = standing->running ? run_grid(side_run(side)) : NULL;
    bool gpu = side->machine->arch == ARCH_GPU;
    Tint tint = {.map = map,
                 .side = side,
                 .writes = survey_writes(side_survey(side), (unsigned)array),
                 .overlay = race_overlay(ui->session),
                 .warp_shift = lowest_bit(side_warp_size(side)),
                 .cycle = map->cycle,
                 .launch = side->moment.launch,
                 .begun_blocks = gpu && grid ? grid->next_block : 0,
                 .selected = array == side->focus.array
                                 ? race_first_write(side, array, side->focus.element)
                                 : NULL};
    tint.marks_block = race_marks_block(side, tint.selected);
    tint.marks_warp = race_marks_warp(side, tint.selected);
    mix_colours(theme, &tint);
    map->tint = tint.writes->cells ? tint_element : NULL;
    map->tint_context = &tint;
    map->numbers_hidden = map->tint && tint.overlay != OVERLAY_NUMBERS &&
                          !session_has_overlay(ui->session, OVERLAY_NUMBERS);
    heat_map_draw(ui->canvas, map);
    canvas_outline(ui->canvas, box_inset(map->box, -1, -1), 1,
                   colour_mix(theme->grid, theme->ink, 0.2));
    if (map->numbers_hidden)
        label_patches(ui, &tint);
    for (unsigned core = 0; core < MOST_RINGS && !gpu && grid && side->focus.element == NONE;
         core++)
        if (tint.latest[core] && tint.latest[core]->launch == tint.launch)
            draw_ring(ui, heat_map_cell(map, tint.latest[core]->element), theme->hues[HUE_GREEN]);
    if (side->focus.element != NONE)
        draw_ring(ui,
                  heat_map_cell(map, tint.selected ? tint.selected->element
                                                   : (uint64_t)side->focus.element),
                  theme->ink);
    map->tint = NULL;
    map->tint_context = NULL;
}
