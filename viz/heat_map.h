// An array as a picture in its real shape, with its numbers where they fit. A vector wraps like
// text, [H][W][3] is a colour image, and any other array of more than two dimensions is a sheet of
// matrices. Make one, place it in a box, set any options, and draw it.
#pragma once

#include "sim/analysis/wording.h"
#include "sim/playback/survey.h"
#include "viz/canvas.h"

typedef struct {
    double low, high; // NAN if there is no finite value
} ValueRange;

// Returns the colour that an element has in place of its own.
typedef Colour HeatTint(void *context, uint64_t element, Colour own);

typedef struct {
    const void *data;
    Type type;
    uint64_t elements, last_dimension;
    bool wraps;

    // Options.
    Hue hue;                // of positive values
    ValueRange range;       // that the colours span; if NAN, that of the values shown
    const WriteMap *writes; // with one, only what was written before `cycle` is shown
    uint64_t cycle;         // run_visible_cycle() goes with run_array()
    HeatTint *tint;
    void *tint_context;
    bool numbers_hidden;
    int most_samples; // each way; it may be lowered, for speed

    // A cell shows `channels` elements. Planes of cells lie in rows, `gap` empty cells apart.
    uint64_t channels, plane_rows, plane_columns, planes, planes_across, gap;
    uint64_t rows, columns; // of cells, in all
    Box box;                // that they cover
} HeatMap;

// Borrows the data. Needs only the array's type, rank, size and elements.
HeatMap heat_map_make(const Array *array, const void *data);

// Makes it as large as suits it, at the top of `room` and aligned across it.
void heat_map_place(HeatMap *map, Box room, Align align);

// For a scalar, or a vector's bars: one row of cells, as tall as the room.
void heat_map_place_in_row(HeatMap *map, Box room);
void heat_map_draw_bars(Canvas *canvas, const HeatMap *map);

// Returns the range that the colours span. Of a large array, only a sample is read.
ValueRange heat_map_draw(Canvas *canvas, const HeatMap *map);

// Whether its cells are large enough for numbers of a few digits.
bool heat_map_has_room_for_numbers(const HeatMap *map);

// An element's cell, which may be far smaller than a pixel.
Box heat_map_cell(const HeatMap *map, uint64_t element);

// False if no element is at that point.
bool heat_map_element_at(const HeatMap *map, double x, double y, uint64_t *element);

double heat_map_value(const HeatMap *map, uint64_t element);
bool heat_map_shows(const HeatMap *map, uint64_t element); // false until it has been written

bool heat_map_last_shown(const HeatMap *map, uint64_t *element); // false if none is

// The range, widened to the finite values shown, of which it reads an even spread.
ValueRange heat_map_widen(const HeatMap *map, ValueRange range, uint64_t most_samples);

// The cell of a map, which must have cells, that covers the element.
const FirstWrite *heat_map_write(const HeatMap *map, const WriteMap *writes, uint64_t element);

// As a cell writes it, in a few characters: "12", "−0.25", "1.5e6", "NaN".
Words heat_map_words(double value);

Words heat_map_exact_words(const HeatMap *map, uint64_t element); // with all its digits
