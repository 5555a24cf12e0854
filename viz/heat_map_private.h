// What the layout of a heat map and its drawing must agree on.
#pragma once

#include "viz/heat_map.h"

enum {
    RULED_CELL = 9,     // cells this large have lines between them
    MOST_SAMPLES = 384, // each way
    SMALLEST_TEXT = 14,
    MOST_NUMBERS = 320,
    RGB = 3,
};
#define NO_ELEMENT UINT64_MAX

// A cell's element is the sum of what its row and its column give. Both give NO_ELEMENT in a gap.
static inline uint64_t row_start(const HeatMap *map, uint64_t row) {
    uint64_t pitch = map->plane_rows + map->gap;
    if (row % pitch >= map->plane_rows)
        return NO_ELEMENT;
    return (row / pitch * map->planes_across * map->plane_rows + row % pitch) * map->plane_columns *
           map->channels;
}

static inline uint64_t column_offset(const HeatMap *map, uint64_t column) {
    uint64_t pitch = map->plane_columns + map->gap;
    if (column % pitch >= map->plane_columns)
        return NO_ELEMENT;
    return (column / pitch * map->plane_rows * map->plane_columns + column % pitch) * map->channels;
}

static inline uint64_t element_of(const HeatMap *map, uint64_t start, uint64_t offset) {
    bool exists = start != NO_ELEMENT && offset != NO_ELEMENT && start + offset < map->elements;
    return exists ? start + offset : NO_ELEMENT;
}
