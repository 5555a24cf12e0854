// A side's outputs, as they fill in: a scalar as its number, a short series as bars, and anything
// else as a heat map.
#include "viz/views/race/race.h"

#include <math.h>

enum { MOST_SAMPLES = 256 }; // each way: both sides are read afresh in every frame
enum { MOST_ARRAYS = 6, MOST_BARS = 64, NAME_WIDTH = 180, RANGE_SAMPLES = 4099 };

static const WriteMap *writes_of(const Side *side, int array) {
    return survey_writes(side_survey(side), (unsigned)array);
}

// The selected one alone; or else the outputs, those that start empty first, and then the arrays
// between launches if there is room for them all. Only the first MOST_ARRAYS are listed.
static unsigned list_arrays(const Side *side, int arrays[MOST_ARRAYS]) {
    static const ArrayRole roles[] = {ARRAY_OUT, ARRAY_INOUT, ARRAY_TMP};
    arrays[0] = side->focus.array;
    if (side->focus.array != NONE)
        return 1;
    unsigned count = 0, outputs = 0;
    for (size_t r = 0; r < G_N_ELEMENTS(roles); r++) {
        outputs = count;
        for (int i = 0; i < (int)side->program->array_count; i++)
            if (side->program->arrays[i].role == roles[r] && ++count <= MOST_ARRAYS)
                arrays[count - 1] = i;
    }
    return count > MOST_ARRAYS && outputs ? outputs : count;
}

int race_main_array(const Side *side) {
    int arrays[MOST_ARRAYS];
    list_arrays(side, arrays);
    return arrays[0];
}

const FirstWrite *race_first_write(const Side *side, int array, int64_t element) {
    if (array == NONE || element == NONE || !writes_of(side, array)->cells)
        return NULL;
    HeatMap map = heat_map_make(&side->program->arrays[array], NULL);
    const FirstWrite *write = heat_map_write(&map, writes_of(side, array), (uint64_t)element);
    return write->after_cycle ? write : NULL;
}

// The other views then follow the element's thread.
static void select_in_side(Side *side, int array, int64_t element) {
    bool exists = array != NONE && element < (int64_t)side->program->arrays[array].elements;
    side_select_nothing(side);
    side->focus.array = array;
    side->focus.element = exists ? element : NONE;
    const FirstWrite *write = race_first_write(side, array, side->focus.element);
    if (!write)
        return;
    side->focus.unit = write->unit;
    side->focus.block = write->block;
    side_select_thread(side, write->thread);
}

void race_select(Session *session, Side *side, int array, int64_t element) {
    for (Side *each = session->sides; each < session->sides + session->side_count; each++)
        select_in_side(each,
                       array == NONE
                           ? NONE
                           : program_find_array(each->program, side->program->arrays[array].name),
                       element);
    session->active = (unsigned)(side - session->sides);
}

// Colours span the first and final values, so that they hold still while the array fills.
static ValueRange final_range(RaceState *race, const Standing *standing, int index, HeatMap map) {
    const Array *array = &standing->side->program->arrays[index];
    if (!standing->ending)
        return (ValueRange){NAN, NAN};
    if (!race->ranges)
        race->ranges = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    ValueRange *range = g_hash_table_lookup(race->ranges, array);
    if (!range) {
        range = g_new(ValueRange, 1);
        *range = (ValueRange){NAN, NAN};
        map.data = standing->side->job->initial[index];
        if (array_is_input(array) && map.data)
            *range = heat_map_widen(&map, *range, RANGE_SAMPLES);
        else if (array_is_input(array))
            *range = (ValueRange){0, 0};
        map.data = run_array(standing->ending->outcome.run, (unsigned)index);
        map.cycle = UINT64_MAX;
        *range = heat_map_widen(&map, *range, RANGE_SAMPLES);
        g_hash_table_insert(race->ranges, (void *)array, range);
    }
    return *range;
}

static void draw_scalar(Ui *ui, const HeatMap *map) {
    Box box = map->box;
    canvas_fill(ui->canvas, map->box, ui->canvas->theme.paper);
    Words text = heat_map_shows(map, 0) ? heat_map_exact_words(map, 0) : words("?");
    TextStyle style = {.size = fmax(fmin(2 * TEXT_HUGE, floor(box.height / 2)), TEXT_SMALL),
                       .colour = ui->canvas->theme.hues[map->hue],
                       .align = ALIGN_CENTRE,
                       .bold = true};
    while (style.size >= TEXT_SMALL + 2 &&
           canvas_text_width(ui->canvas, style, text.text) > box.width - 2 * GAP)
        style.size -= 2;
    ui_label(ui, map->box, style, "%s", text.text);
}

static void draw_bars(Ui *ui, const HeatMap *map, int64_t selected) {
    canvas_fill(ui->canvas, map->box, ui->canvas->theme.paper);
    heat_map_draw_bars(ui->canvas, map);
    if (selected != NONE)
        canvas_outline(ui->canvas, heat_map_cell(map, (uint64_t)selected), 2,
                       ui->canvas->theme.ink);
}

// A series that is filling in is named by its latest value; any other array, with its size.
static void draw_name(Ui *ui, Box row, const Array *array, const HeatMap *map, bool series) {
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t last;
    bool known = series && map->writes && heat_map_last_shown(map, &last);
    if (known)
        g_string_printf(text, "now %s", heat_map_words(heat_map_value(map, last)).text);
    for (unsigned i = 0; !known && array->elements > 1 && i < array->rank; i++)
        g_string_append_printf(text, "%s%s", i ? " × " : "", words_count(array->size[i]).text);
    TextStyle style = ui_ink(ui, TEXT_SMALL);
    style.bold = true;
    double width = fmin(canvas_text_width(ui->canvas, style, array->name) + GAP, row.width);
    ui_label(ui, box_cut_left(&row, width), style, "%s", array->name);
    if (canvas_text_width(ui->canvas, ui_faint(ui, TEXT_SMALL), text->str) <= row.width)
        ui_label(ui, row, ui_faint(ui, TEXT_SMALL), "%s", text->str);
}

static void mind_pointer(Ui *ui, const HeatMap *map, Side *side, int index) {
    bool clicked = ui_click(ui, map->box);
    uint64_t element;
    if (!heat_map_element_at(map, ui->x, ui->y, &element))
        return;
    const FirstWrite *write = race_first_write(side, index, (int64_t)element);
    element = write ? write->element : element;
    g_autoptr(GString) text =
        g_string_new(race_element(&side->program->arrays[index], element).text);
    if (heat_map_shows(map, element))
        g_string_append_printf(text, " = %s", heat_map_exact_words(map, element).text);
    if (write) {
        g_string_append(text, ": ");
        race_write_author(side, write, text);
        g_string_append(text, ". Click for its index arithmetic.");
    }
    ui_explain(ui, map->box, "%s", text->str);
    bool again = side == session_side(ui->session) && side->focus.element == (int64_t)element;
    if (clicked)
        race_select(ui->session, side, again ? NONE : index, (int64_t)element);
}

// A long, thin matrix is stretched, since its progress matters more here than its shape.
static void place_in_shape(HeatMap *map, Box room) {
    const double thin = 8, least_share = 0.6;
    heat_map_place(map, room, ALIGN_CENTRE);
    Box cell = heat_map_cell(map, 0);
    if (cell.width < 1 && (double)map->columns > thin * (double)map->rows)
        map->box.height = fmax(map->box.height, least_share * room.height);
    if (cell.height < 1 && (double)map->rows > thin * (double)map->columns)
        map->box = box_inset(map->box, fmin(map->box.width - least_share * room.width, 0) / 2, 0);
}

static void draw_array(Ui *ui, Box box, const Standing *standing, int index) {
    Side *side = standing->side;
    const Array *array = &side->program->arrays[index];
    HeatMap map = heat_map_make(array, run_array(side_run(side), (unsigned)index));
    map.most_samples = MOST_SAMPLES;
    map.hue = ui_side_hue(ui, side);
    map.writes = array_is_input(array) ? NULL : writes_of(side, index);
    map.cycle = standing->done ? UINT64_MAX : run_visible_cycle(side_run(side));
    map.range = final_range(ui->state, standing, index, map);
    bool series = array->rank == 1 && array->elements > 1 && array->elements <= MOST_BARS &&
                  side->program->launch_count > 1 && race_overlay(ui->session) == OVERLAY_NUMBERS;
    Box name = box_cut_top(&box, ROW);
    (series || array->elements == 1 ? heat_map_place_in_row : place_in_shape)(&map, box);
    box_cut_left(&name, fmin(map.box.x - box.x, fmax(box.width - NAME_WIDTH, 0)));
    draw_name(ui, name, array, &map, series);
    if (array->elements == 1)
        draw_scalar(ui, &map);
    else if (series)
        draw_bars(ui, &map, side->focus.element);
    else
        race_draw_map(ui, &map, standing, index);
    mind_pointer(ui, &map, side, index);
}

void race_draw_arrays(Ui *ui, Box box, const Standing *standing) {
    int arrays[MOST_ARRAYS];
    unsigned all = list_arrays(standing->side, arrays), count = MIN(all, MOST_ARRAYS);
    if (!all) {
        ui_label(ui, box, ui_faint(ui, TEXT_BODY), "This program has no outputs.");
        return;
    }
    if (all > count)
        ui_label(ui, box_cut_bottom(&box, ROW), ui_faint(ui, TEXT_SMALL), "and %u more: press a",
                 all - count);
    unsigned across = (unsigned)CLAMP(round(sqrt(count * box.width / box.height)), 1, count);
    unsigned down = (unsigned)divide_up(count, across);
    across = (unsigned)divide_up(count, down);
    double width = (box.width + GAP) / across, height = (box.height + GAP / 2.0) / down;
    for (unsigned i = 0; i < count; i++) {
        unsigned row = i / across, column = i % across;
        draw_array(
            ui,
            (Box){box.x + column * width, box.y + row * height, width - GAP, height - GAP / 2.0},
            standing, arrays[i]);
    }
}
