// Both runs on one simulated clock: a lane for each, and under them either their throughput or the
// thread behind the selected element.
#include "viz/views/race/race.h"

enum { LOWER_HEIGHT = 172, LOWER_TITLE_HEIGHT = 30, BUTTONS_WIDTH = 290 };

static const struct {
    Overlay overlay;
    const char *label, *explanation;
} colourings[] = {
    {OVERLAY_NUMBERS, "value", "Shade each element by its value. The key o steps through these."},
    {OVERLAY_BLOCKS, "block", "Colour each element by the block of threads that first writes it."},
    {OVERLAY_WARPS, "warp",
     "Show the warps too: the threads of a block that share each instruction."},
    {OVERLAY_UNITS, "SM",
     "Colour each element by the SM, or the CPU's core, that first writes it."},
};

static void colour_by(Session *session, Overlay overlay) {
    session->overlays &= 1U << OVERLAY_NUMBERS;
    session->overlays |= overlay == OVERLAY_NUMBERS ? 0 : 1U << overlay;
}

static void draw_colourings(Ui *ui, Box row) {
    ui_label(ui, box_cut_left(&row, 74), ui_faint(ui, TEXT_SMALL), "Colour by");
    for (size_t i = 0; i < G_N_ELEMENTS(colourings); i++)
        if (ui_button(ui, &row, colourings[i].label,
                      race_overlay(ui->session) == colourings[i].overlay,
                      colourings[i].explanation))
            colour_by(ui->session, colourings[i].overlay);
}

static void draw(Ui *ui, Box box) {
    RaceState *race = ui->state;
    race_take_stock(race, ui->session);
    Box lower = box_cut_bottom(&box, LOWER_HEIGHT), title = box_cut_top(&lower, LOWER_TITLE_HEIGHT);
    box_cut_bottom(&box, GAP / 2.0);
    double width = (box.width - GAP * (race->count - 1)) / race->count;
    for (unsigned i = 0; i < race->count; i++) {
        race_draw_lane(ui, box_cut_left(&box, width), &race->standings[i]);
        box_cut_left(&box, GAP);
    }
    draw_colourings(ui, box_cut_right(&title, BUTTONS_WIDTH));
    if (session_side(ui->session)->focus.element != NONE)
        race_draw_thread(ui, title, lower);
    else
        race_draw_chart(ui, title, lower);
}

static void next_colouring(Ui *ui) {
    size_t now = 0;
    while (colourings[now].overlay != race_overlay(ui->session))
        now++;
    colour_by(ui->session, colourings[(now + 1) % G_N_ELEMENTS(colourings)].overlay);
}

// After the last comes the usual sight, of all the outputs.
static void next_array(Ui *ui) {
    Side *side = session_side(ui->session);
    unsigned array = (unsigned)(side->focus.array + 1);
    while (array < side->program->array_count && !survey_writes(side_survey(side), array)->cells)
        array++;
    race_select(ui->session, side, array < side->program->array_count ? (int)array : NONE, NONE);
}

// In a very large array, a move goes to the next element whose writer is known.
static void move_selection(Ui *ui, int64_t rows, int64_t columns) {
    Side *side = session_side(ui->session);
    int index = race_main_array(side);
    if (index == NONE)
        return;
    const Array *array = &side->program->arrays[index];
    int64_t stride = INT64_C(1) << survey_writes(side_survey(side), (unsigned)index)->shift;
    int64_t row = array->rank > 1 ? (int64_t)array->size[array->rank - 1] : side_warp_size(side);
    int64_t element =
        side->focus.element == NONE ? 0 : side->focus.element + stride * (rows * row + columns);
    if (element >= 0 && element < (int64_t)array->elements)
        race_select(ui->session, side, index, element);
}

static void move_up(Ui *ui) {
    move_selection(ui, -1, 0);
}

static void move_down(Ui *ui) {
    move_selection(ui, 1, 0);
}

static void move_left(Ui *ui) {
    move_selection(ui, 0, -1);
}

static void move_right(Ui *ui) {
    move_selection(ui, 0, 1);
}

const View race_view = {
    .title = "Race",
    .arch = ARCH_BOTH,
    .whole = true,
    .draw = draw,
    .write_caption = race_write_caption,
    .keys = (const Key[]){{"o", "colour by value, block, warp or SM", next_colouring},
                          {"a", "show the next array alone", next_array},
                          {"Up", "select the element above", move_up},
                          {"Down", "select the element below", move_down},
                          {",", "select the element before", move_left},
                          {".", "select the element after", move_right},
                          {0}},
    .state_bytes = sizeof(RaceState),
    .clear_state = race_clear,
};
