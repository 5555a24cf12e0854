// A heat map's shape and values. heat_map_draw.c colours them.
#include "viz/heat_map_private.h"

#include "sim/data/element.h"

#include <math.h>

enum {
    LARGEST_CELL = 72,
    ROOMY_CELL = 44,  // a vector stays on one row if that leaves room for numbers
    THINNEST_MAP = 3, // a map that would cover less than a third of its room's side is stretched
};

HeatMap heat_map_make(const Array *array, const void *data) {
    const uint64_t *size = array->size;
    unsigned rank = array->rank;
    bool image = rank >= 3 && size[rank - 1] == RGB && MIN(size[rank - 2], size[rank - 3]) > RGB;
    HeatMap map = {.data = data,
                   .type = array->type,
                   .elements = array->elements,
                   .last_dimension = size[rank - 1],
                   .wraps = rank == 1,
                   .hue = HUE_BLUE,
                   .most_samples = MOST_SAMPLES,
                   .range = {NAN, NAN},
                   .channels = image ? RGB : 1,
                   .plane_rows = rank > 1 ? size[rank - 2 - image] : 1,
                   .plane_columns = size[rank - 1 - image]};
    map.planes = map.elements / (map.channels * map.plane_rows * map.plane_columns);
    map.gap = map.planes > 1 ? 1 + MIN(map.plane_rows, map.plane_columns) / 24 : 0;
    return map;
}

// Puts that many planes, or elements of a vector, in a row. Returns the side of a square cell.
static double arrange(HeatMap *map, uint64_t across, Box room) {
    if (map->wraps) {
        map->plane_columns = MIN(across, map->elements);
        map->plane_rows = divide_up(map->elements, across);
    }
    map->planes_across = MIN(across, map->planes);
    map->columns = map->planes_across * (map->plane_columns + map->gap) - map->gap;
    map->rows = divide_up(map->planes, across) * (map->plane_rows + map->gap) - map->gap;
    return fmin(room.width / (double)map->columns, room.height / (double)map->rows);
}

// Rows are a power of two long, so that warps and blocks line up.
static double arrange_best(HeatMap *map, Box room) {
    uint64_t count = map->wraps ? map->elements : map->planes, best = 1;
    double largest = 0;
    for (uint64_t across = 1; across < 2 * count; across *= 2) {
        double side = fmin(arrange(map, across, room), ROOMY_CELL);
        if (side >= largest) {
            largest = side;
            best = across;
        }
    }
    return arrange(map, best, room);
}

void heat_map_place(HeatMap *map, Box room, Align align) {
    room.width = fmax(room.width, 1);
    room.height = fmax(room.height, 1);
    double side = fmin(arrange_best(map, room), LARGEST_CELL);
    double width = side * (double)map->columns, height = side * (double)map->rows;
    if (side < RULED_CELL) {
        width = fmax(width, room.width / THINNEST_MAP);
        height = fmax(height, room.height / THINNEST_MAP);
    } else if (side > 1.5 * SMALLEST_TEXT) { // numbers are wider than they are tall
        width = fmin(room.width, fmin(2 * side, LARGEST_CELL) * (double)map->columns);
    }
    map->box = (Box){room.x + (room.width - width) * align / ALIGN_RIGHT, room.y, width, height};
}

void heat_map_place_in_row(HeatMap *map, Box room) {
    map->rows = map->plane_rows = map->planes_across = 1;
    map->columns = map->plane_columns = map->elements;
    map->box = room;
}

Box heat_map_cell(const HeatMap *map, uint64_t element) {
    uint64_t cell = element / map->channels, line = cell / map->plane_columns;
    uint64_t plane = line / map->plane_rows;
    uint64_t row =
        plane / map->planes_across * (map->plane_rows + map->gap) + line % map->plane_rows;
    uint64_t column =
        plane % map->planes_across * (map->plane_columns + map->gap) + cell % map->plane_columns;
    double width = map->box.width / (double)map->columns;
    double height = map->box.height / (double)map->rows;
    return (Box){map->box.x + (double)column * width, map->box.y + (double)row * height, width,
                 height};
}

bool heat_map_has_room_for_numbers(const HeatMap *map) {
    Box cell = heat_map_cell(map, 0);
    return cell.width >= ROOMY_CELL && cell.height > SMALLEST_TEXT && map->elements <= MOST_NUMBERS;
}

bool heat_map_element_at(const HeatMap *map, double x, double y, uint64_t *element) {
    double across = (x - map->box.x) / map->box.width, down = (y - map->box.y) / map->box.height;
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1))
        return false;
    *element = element_of(map, row_start(map, (uint64_t)(down * (double)map->rows)),
                          column_offset(map, (uint64_t)(across * (double)map->columns)));
    return *element != NO_ELEMENT;
}

double heat_map_value(const HeatMap *map, uint64_t element) {
    if (map->type == TYPE_F32) // the usual case, at half the cost
        return ((const float *)map->data)[element];
    double value;
    type_to_doubles(map->type, (const char *)map->data + element * type_bytes(map->type), 1, 1,
                    &value);
    return value;
}

const FirstWrite *heat_map_write(const HeatMap *map, const WriteMap *writes, uint64_t element) {
    if (!writes->shift)
        return &writes->cells[element];
    return &writes->cells[(element / map->last_dimension >> writes->shift) * writes->columns +
                          (element % map->last_dimension >> writes->shift)];
}

bool heat_map_shows(const HeatMap *map, uint64_t element) {
    const WriteMap *writes = map->writes;
    if (!writes || !writes->cells)
        return !writes;
    uint64_t after = atomic_load_explicit(&heat_map_write(map, writes, element)->after_cycle,
                                          memory_order_relaxed);
    return after && after <= map->cycle;
}

ValueRange heat_map_widen(const HeatMap *map, ValueRange range, uint64_t most_samples) {
    uint64_t samples = MIN(map->elements, most_samples);
    for (uint64_t i = 0; i < samples; i++) {
        uint64_t element = i * map->elements / samples;
        double value = heat_map_shows(map, element) ? heat_map_value(map, element) : NAN;
        if (isfinite(value))
            range = (ValueRange){fmin(range.low, value), fmax(range.high, value)};
    }
    return range;
}

bool heat_map_last_shown(const HeatMap *map, uint64_t *element) {
    for (*element = map->elements; (*element)-- > 0;)
        if (heat_map_shows(map, *element))
            return true;
    return false;
}

Words heat_map_exact_words(const HeatMap *map, uint64_t element) {
    g_autoptr(GString) text = g_string_new(NULL);
    element_format(map->type, (const char *)map->data + element * type_bytes(map->type), text);
    return words("%s", text->str);
}

Words heat_map_words(double value) {
    if (isnan(value))
        return words("NaN");
    if (value < 0)
        return words("−%s", heat_map_words(-value).text);
    if (isinf(value))
        return words("∞");
    if (value == 0 || (value < 1e6 && (value >= 100 || value == floor(value))))
        return words("%.0f", fabs(value));
    if (value >= 0.001 && value < 100)
        return words("%.*g", value < 0.01 ? 1 : value < 1 ? 2 : 3, value);
    double exponent = floor(log10(value));
    return words("%.2ge%.0f", value / pow(10, exponent), exponent);
}
