// Every array of the program, and the shared arrays of one block, side by side.
#include "viz/views/memory/memory.h"

#include <math.h>

enum {
    NARROWEST_TILE = 84,
    LOWEST_TILE = 52,
    TITLE_HEIGHT = 22,
    MOST_BARS = 512,
    MOST_READ = 4096,
    TILE_SAMPLES = 256, // each way; several large arrays must fit one frame's time
    SMALLEST_MARK = 5,
};

typedef struct {
    Array shape;
    HeatMap map;
    uint32_t id;    // as a Region's
    bool in_use;    // the current launch names it
    uint64_t block; // whose shared array it is; NO_BLOCK while none is running
} Tile;

#define NO_BLOCK UINT64_MAX
static const WriteMap nothing_written;

HeatMap map_of_array(const Side *side, unsigned index) {
    const Array *array = &side->program->arrays[index];
    HeatMap map = heat_map_make(array, run_array(side_run(side), index));
    if (!array_is_input(array) && !array->formula && !array->values) {
        map.writes = survey_writes(side_survey(side), index);
        map.cycle = run_visible_cycle(side_run(side));
    }
    return map;
}

// The shared memory of the route's block while that runs, or else of the oldest on the unit.
static const char *find_shared_memory(const Side *side, const Route *route, uint64_t *index) {
    g_autoptr(GArray) warps = side_list_warps(side);
    const Block *found = NULL;
    for (unsigned i = 0; i < warps->len; i++) {
        const Block *block = g_array_index(warps, WarpState, i).block;
        bool wanted = route && block->index == route->record->block;
        found = !found || wanted || block->index < found->index ? block : found;
        if (wanted)
            break;
    }
    *index = found ? found->index : NO_BLOCK;
    return found ? (const char *)found + run_grid(side_run(side))->plan->layout.shared : NULL;
}

static int by_use(const void *first, const void *second) {
    return ((const Tile *)second)->in_use - ((const Tile *)first)->in_use;
}

static GArray *list_tiles(const Side *side, const Route *route) {
    uint64_t block;
    const char *shared = find_shared_memory(side, route, &block);
    const Program *program = side->program;
    GArray *tiles = g_array_new(false, false, sizeof(Tile));
    for (unsigned i = 0; i < program->array_count; i++) {
        Tile tile = {program->arrays[i], map_of_array(side, i), i, false, 0};
        g_array_append_val(tiles, tile);
    }
    const Grid *grid = run_grid(side_run(side));
    const Launch *launch = grid ? grid->plan->launch : side_launch(side);
    const Kernel *kernel = &program->kernels[launch->kernel];
    for (unsigned s = 0; s < kernel->symbol_count; s++) {
        const Symbol *symbol = &kernel->symbols[s];
        int array = launch_array(program, launch, s);
        if (array >= 0)
            g_array_index(tiles, Tile, array).in_use = true;
        if (symbol->kind != SYMBOL_SHARED)
            continue;
        Tile tile = {symbol_shape(symbol), {0}, FIRST_SYMBOL_ID + s, true, block};
        tile.map = heat_map_make(&tile.shape, shared ? shared + symbol->index : NULL);
        tile.map.writes = shared ? NULL : &nothing_written;
        tile.map.hue = HUE_GREEN;
        g_array_append_val(tiles, tile);
    }
    return tiles;
}

bool is_history(const Program *program, const Array *array) {
    return array->rank == 1 && array->role == ARRAY_OUT && array->elements > 1 &&
           array->elements <= MIN(program->launch_count, MOST_BARS);
}

// Bars suit a history, and a vector updated in place, such as a histogram, unless its numbers fit.
static bool is_drawn_as_bars(const Program *program, const Tile *tile) {
    const Array *array = &tile->shape;
    return is_history(program, array) ||
           (array->rank == 1 && array->role == ARRAY_INOUT && array->elements <= MOST_BARS &&
            !heat_map_has_room_for_numbers(&tile->map));
}

// Black on white shows on any colour. Marks that overlap merge, since the white goes on first.
static void draw_marks(Ui *ui, Box *cells, unsigned count) {
    const Theme *theme = &ui->canvas->theme;
    bool tiny = count && fmin(cells->width, cells->height) < SMALLEST_MARK;
    for (unsigned i = 0; i < count; i++) {
        cells[i] = box_at_least(cells[i], SMALLEST_MARK);
        canvas_outline(ui->canvas, cells[i], tiny ? 3 : 4, theme->paper);
    }
    for (unsigned i = 0; i < count; i++)
        if (tiny)
            canvas_fill(ui->canvas, cells[i], theme->ink);
        else
            canvas_outline(ui->canvas, cells[i], 2, theme->ink);
}

// A bar is marked by a line under it.
static void mark_route(Ui *ui, const HeatMap *map, bool bars, const Route *route) {
    Box cells[MAX_LANES];
    unsigned count = 0;
    uint64_t element;
    FOR_EACH_BIT (lane, route->lanes) {
        if (!route_element(route, route_address(route, (unsigned)lane), &element))
            continue;
        Box cell = heat_map_cell(map, element);
        cells[count++] = bars ? box_cut_bottom(&cell, 0) : cell;
    }
    draw_marks(ui, cells, count);
}

static Words shape_words(const Array *array) {
    Words text = words_count(array->size[0]);
    for (unsigned d = 1; d < array->rank; d++)
        text = words("%s×%s", text.text, words_count(array->size[d]).text);
    return text;
}

// As much as fits of the name, shape and range of values.
static void draw_title(Ui *ui, Box row, const Tile *tile, bool history) {
    ValueRange range = tile->map.range;
    TextStyle style = tile->in_use ? ui_ink(ui, TEXT_SMALL) : ui_faint(ui, TEXT_SMALL);
    style.bold = tile->in_use;
    style.size = row.width > 2 * NARROWEST_TILE ? TEXT_BODY : TEXT_SMALL;
    ui_label(ui, row, style, "%s", tile->shape.name);
    box_cut_left(&row, canvas_text_width(ui->canvas, style, tile->shape.name) + GAP);
    Words values = words("all %s", heat_map_words(range.low).text);
    if (range.high > range.low)
        values = words("%s to %s", heat_map_words(range.low).text, heat_map_words(range.high).text);
    Words shape = words("%s%s", shape_words(&tile->shape).text,
                        tile->shape.rank > 1       ? ""
                        : tile->shape.elements > 1 ? " values"
                                                   : " value");
    Words choices[] = {tile->shape.elements > 1 ? words("%s, %s", shape.text, values.text) : shape,
                       shape};
    uint64_t last;
    if (history && heat_map_last_shown(&tile->map, &last)) {
        choices[1] = heat_map_words(heat_map_value(&tile->map, last));
        choices[0] = words("%s, the latest %s", shape.text, choices[1].text);
    } else if (tile->id >= FIRST_SYMBOL_ID) {
        choices[0] = words("shared in block %s", words_count(tile->block).text);
        choices[1] = words("shared");
    }
    style = ui_faint(ui, TEXT_SMALL);
    for (size_t i = tile->id < FIRST_SYMBOL_ID ? isnan(range.low) : tile->block == NO_BLOCK;
         i < G_N_ELEMENTS(choices); i++)
        if (canvas_text_width(ui->canvas, style, choices[i].text) <= row.width) {
            ui_label(ui, row, style, "%s", choices[i].text);
            return;
        }
}

static void explain_element(Ui *ui, Box box, const Tile *tile, uint64_t element) {
    g_autoptr(GString) name = g_string_new(NULL);
    array_format_element(&tile->shape, element, name);
    if (heat_map_shows(&tile->map, element)) {
        g_string_append_printf(name, " = %s", heat_map_exact_words(&tile->map, element).text);
    } else {
        g_string_append(name, tile->block != NO_BLOCK ? " has not been written yet."
                                                      : " exists only while a block runs.");
    }
    ui_explain(ui, box, "%s", name->str);
}

// `route` is NULL unless it touched this tile.
static void draw_tile(Ui *ui, Box box, Side *side, Tile *tile, const Route *route) {
    HeatMap *map = &tile->map;
    bool global = tile->id < FIRST_SYMBOL_ID, selected = side->focus.array == (int)tile->id;
    ui_explain(ui, box, "%s, %s of %s. %s", tile->shape.name, shape_words(&tile->shape).text,
               type_name(tile->shape.type),
               !global    ? "Each block has its own, in shared memory."
               : selected ? "Click to see all accesses again."
                          : "Click to enlarge it and see only its accesses.");
    if (global && ui_click(ui, box)) {
        side->focus.array = selected ? NONE : (int)tile->id;
        side->focus.element = NONE;
    }
    Box title = box_cut_top(&box, TITLE_HEIGHT);
    heat_map_place(map, box, ALIGN_LEFT);
    bool bars = is_drawn_as_bars(side->program, tile);
    box.height = bars && !selected ? fmin(box.height, box.width) : box.height;
    if (bars)
        heat_map_place_in_row(map, box);
    if (map->elements <= MOST_READ) // a larger one cannot be read whole in every frame
        map->range = heat_map_widen(map, map->range, MOST_READ);
    if (!selected)
        map->most_samples = TILE_SAMPLES;
    draw_title(ui, title, tile, is_history(side->program, &tile->shape));
    if (bars) {
        canvas_fill(ui->canvas, box, ui->canvas->theme.panel);
        heat_map_draw_bars(ui->canvas, map);
    } else {
        heat_map_draw(ui->canvas, map);
    }
    if (route)
        mark_route(ui, map, bars, route);
    uint64_t element;
    if (heat_map_element_at(map, ui->x, ui->y, &element))
        explain_element(ui, box, tile, element);
}

// Shared arrays come and go with the kernels, but keep their places, so that the rest stay still.
static unsigned most_shared_arrays(const Program *program) {
    unsigned most = 0;
    for (unsigned k = 0; k < program->kernel_count; k++) {
        unsigned count = 0;
        for (unsigned s = 0; s < program->kernels[k].symbol_count; s++)
            count += program->kernels[k].symbols[s].kind == SYMBOL_SHARED;
        most = MAX(most, count);
    }
    return most;
}

static Box tile_place(Box box, unsigned columns, unsigned places, unsigned index) {
    double width = box.width / columns, height = box.height / ceil((double)places / columns);
    unsigned row = index / columns;
    return (Box){box.x + width * (index % columns), box.y + height * row, width - GAP,
                 height - GAP / 2.0};
}

// The number of columns that makes the program's arrays largest, by the product of their areas.
static unsigned best_columns(Box box, const GArray *tiles, unsigned places) {
    unsigned best = 1;
    double best_score = -INFINITY;
    for (unsigned columns = 1; columns <= places && box.width / columns >= NARROWEST_TILE;
         columns++) {
        Box room = tile_place(box, columns, places, 0);
        box_cut_top(&room, TITLE_HEIGHT);
        double score = 0;
        for (unsigned i = 0; i < MIN(tiles->len, places); i++) {
            Tile tile = g_array_index(tiles, Tile, i);
            heat_map_place(&tile.map, room, ALIGN_LEFT);
            score += tile.id < FIRST_SYMBOL_ID ? log(tile.map.box.width * tile.map.box.height) : 0;
        }
        if (score > best_score + 1e-6) {
            best_score = score;
            best = columns;
        }
    }
    return best;
}

static const Route *route_in(const Route *route, const Tile *tile) {
    bool touched =
        route && route->record->region.id == tile->id &&
        (tile->id < FIRST_SYMBOL_ID || (route->record->block == tile->block &&
                                        route->record->launch == route->side->moment.launch));
    return touched ? route : NULL;
}

void draw_arrays(Ui *ui, Box box, Side *side, const Route *route) {
    g_autoptr(GArray) tiles = list_tiles(side, route);
    unsigned places = side->program->array_count + most_shared_arrays(side->program);
    box.width += GAP;
    if (side->focus.array != NONE && places > 1) {
        Tile *tile = &g_array_index(tiles, Tile, side->focus.array);
        Box large = box_cut_left(&box, box.width * (places > MANY_ARRAYS ? 0.4 : 0.6));
        box_cut_right(&large, 2 * GAP);
        draw_tile(ui, large, side, tile, route_in(route, tile));
        g_array_remove_index(tiles, tile->id);
        places--;
    }
    unsigned room = (unsigned)(box.width / NARROWEST_TILE) * (unsigned)(box.height / LOWEST_TILE);
    if (places > room) { // those in use come first, and the last place counts the rest
        g_array_sort(tiles, by_use);
        places = room;
    }
    unsigned columns = best_columns(box, tiles, places);
    for (unsigned i = 0; i < MIN(tiles->len, places); i++) {
        Box place = tile_place(box, columns, places, i);
        Tile *tile = &g_array_index(tiles, Tile, i);
        if (i + 1 == places && tiles->len > places)
            ui_label(ui, place, ui_faint(ui, TEXT_SMALL), "%u more", tiles->len - i);
        else
            draw_tile(ui, place, side, tile, route_in(route, tile));
    }
}
