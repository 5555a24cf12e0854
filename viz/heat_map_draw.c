// Drawing a heat map: as coloured cells, with rules and numbers where they fit, or as bars.
#include "viz/heat_map_private.h"

#include <math.h>

enum { RANGE_SAMPLES = 8192, LARGEST_TEXT = 26, SHADES = 256 };

// The cells that are read: all of them, or an even spread.
typedef struct {
    int width, height;
    uint64_t starts[MOST_SAMPLES], offsets[MOST_SAMPLES];
} Sampling;

static void choose_samples(Canvas *canvas, const HeatMap *map, Sampling *sampling) {
    double width = map->box.width, height = map->box.height;
    cairo_user_to_device_distance(canvas->cr, &width, &height);
    sampling->width = (int)MIN(map->columns, (uint64_t)CLAMP(ceil(width), 1, map->most_samples));
    sampling->height = (int)MIN(map->rows, (uint64_t)CLAMP(ceil(height), 1, map->most_samples));
    for (int x = 0; x < sampling->width; x++)
        sampling->offsets[x] = column_offset(map, map->columns * x / sampling->width);
    for (int y = 0; y < sampling->height; y++)
        sampling->starts[y] = row_start(map, map->rows * y / sampling->height);
}

static ValueRange range_of_rows(const HeatMap *map, const Sampling *sampling, int every) {
    double low = INFINITY, high = -INFINITY;
    for (int y = 0; y < sampling->height; y += every)
        for (int x = 0; x < sampling->width; x++) {
            uint64_t element = element_of(map, sampling->starts[y], sampling->offsets[x]);
            if (element == NO_ELEMENT || !heat_map_shows(map, element))
                continue;
            for (uint64_t channel = 0; channel < map->channels; channel++) {
                double value = heat_map_value(map, element + channel);
                low = isfinite(value) && value < low ? value : low;
                high = isfinite(value) && value > high ? value : high;
            }
        }
    return low <= high ? (ValueRange){low, high} : (ValueRange){NAN, NAN};
}

// A few rows of a large map give much the same range, unless they hold next to nothing.
static ValueRange range_shown(const HeatMap *map, const Sampling *sampling) {
    int every = (sampling->width * sampling->height / RANGE_SAMPLES) | 1;
    ValueRange range = range_of_rows(map, sampling, every);
    return range.low < range.high || every == 1 ? range : range_of_rows(map, sampling, 1);
}

typedef struct {
    double origin, shades_per_unit; // a value's shade is (value - origin) * shades_per_unit
    Colour shades[SHADES], unwritten, not_a_number;
} Palette;

// Even the palest stands out from a cell that has not been written.
static Colour strength_colour(const Theme *theme, Hue hue, double strength) {
    const double palest = 0.25, pure = 0.75, deepest = 0.35;
    if (strength < pure)
        return colour_mix(theme->paper, theme->hues[hue], palest + (1 - palest) * strength / pure);
    return colour_mix(theme->hues[hue], theme->ink, deepest * (strength - pure) / (1 - pure));
}

static Hue negative_hue(const HeatMap *map) {
    return map->hue == HUE_ORANGE || map->hue == HUE_RED ? HUE_BLUE : HUE_ORANGE;
}

// Values of both signs grow in two hues from zero. One value alone takes a middling shade.
static void mix_palette(const Theme *theme, const HeatMap *map, ValueRange range,
                        Palette *palette) {
    bool both_signs = range.low < 0 && range.high > 0 && map->channels == 1;
    if (map->channels == RGB && map->type == TYPE_U8) {
        range = (ValueRange){0, UINT8_MAX};
    } else if (both_signs) {
        range.high = fmax(range.high, -range.low);
        range.low = -range.high;
    } else if (!(range.low < range.high)) {
        double value = isnan(range.low) ? 0 : range.low;
        range = value ? (ValueRange){value - fabs(value), value + fabs(value)} : (ValueRange){0, 1};
    }
    palette->origin = range.low;
    palette->shades_per_unit = (SHADES - 1) / (range.high - range.low);
    palette->unwritten = theme->panel;
    palette->not_a_number = theme->hues[HUE_PURPLE];
    Hue negative = negative_hue(map);
    for (int shade = 0; shade < SHADES; shade++) {
        double share = shade / (SHADES - 1.0), signed_share = 2 * share - 1;
        palette->shades[shade] =
            both_signs
                ? strength_colour(theme, signed_share < 0 ? negative : map->hue, fabs(signed_share))
                : strength_colour(theme, map->hue, share);
    }
}

static Colour shade_of(const Palette *palette, double value) {
    double shade = (value - palette->origin) * palette->shades_per_unit + 0.5;
    return shade >= SHADES ? SHADES - 1 : shade > 0 ? (Colour)shade : 0;
}

static Colour own_colour(const HeatMap *map, const Palette *palette, uint64_t element) {
    if (!heat_map_shows(map, element))
        return palette->unwritten;
    double value = heat_map_value(map, element);
    if (isnan(value))
        return palette->not_a_number;
    if (map->channels == 1)
        return palette->shades[shade_of(palette, value)];
    return shade_of(palette, value) << 16 |
           shade_of(palette, heat_map_value(map, element + 1)) << 8 |
           shade_of(palette, heat_map_value(map, element + 2));
}

static Colour cell_colour(const HeatMap *map, const Palette *palette, uint64_t element) {
    Colour own = own_colour(map, palette, element);
    return map->tint ? map->tint(map->tint_context, element, own) : own;
}

static bool draws_svg(cairo_t *cr) {
    return cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_SVG;
}

static void paint_stretched(cairo_t *cr, cairo_surface_t *image, Box box) {
    int width = cairo_image_surface_get_width(image),
        height = cairo_image_surface_get_height(image);
    cairo_save(cr);
    cairo_translate(cr, box.x, box.y);
    cairo_scale(cr, box.width / width, box.height / height);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    if (draws_svg(cr)) { // where a fill would tile the image, and show a seam
        cairo_paint(cr);
    } else {
        cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
        cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
        cairo_rectangle(cr, 0, 0, width, height);
        cairo_fill(cr);
    }
    cairo_restore(cr);
}

// Viewers of SVG smooth whatever image they stretch, so it is stretched beforehand. Takes it over.
static cairo_surface_t *enlarge(cairo_surface_t *image, Box box) {
    const double pixels_per_unit = 3;
    int width = cairo_image_surface_get_width(image),
        height = cairo_image_surface_get_height(image);
    width *= (int)fmax(ceil(pixels_per_unit * box.width / width), 1);
    height *= (int)fmax(ceil(pixels_per_unit * box.height / height), 1);
    cairo_surface_t *larger = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cr = cairo_create(larger);
    paint_stretched(cr, image, (Box){0, 0, width, height});
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return larger;
}

static void draw_cells(Canvas *canvas, const HeatMap *map, const Sampling *sampling,
                       const Palette *palette) {
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, sampling->width, sampling->height);
    Colour *pixel = (Colour *)cairo_image_surface_get_data(image);
    for (int y = 0; y < sampling->height; y++)
        for (int x = 0; x < sampling->width; x++) {
            uint64_t element = element_of(map, sampling->starts[y], sampling->offsets[x]);
            *pixel++ =
                element == NO_ELEMENT ? canvas->theme.paper : cell_colour(map, palette, element);
        }
    cairo_surface_mark_dirty(image);
    if (draws_svg(canvas->cr))
        image = enlarge(image, map->box);
    paint_stretched(canvas->cr, image, map->box);
    cairo_surface_destroy(image);
}

static void draw_rules(Canvas *canvas, const HeatMap *map, Box cell) {
    Box box = map->box;
    for (uint64_t row = 1; row < map->rows; row++)
        canvas_fill(canvas, (Box){box.x, box.y + (double)row * cell.height - 0.5, box.width, 1},
                    canvas->theme.paper);
    for (uint64_t column = 1; column < map->columns; column++)
        canvas_fill(canvas, (Box){box.x + (double)column * cell.width - 0.5, box.y, 1, box.height},
                    canvas->theme.paper);
}

// All of them or none, in the largest size that fits the longest.
static void draw_numbers(Canvas *canvas, const HeatMap *map, const Palette *palette, Box cell) {
    const double character_width = 0.62, margin = 3;
    long longest = 1;
    for (uint64_t i = 0; i < map->elements; i++)
        if (heat_map_shows(map, i))
            longest = MAX(longest, g_utf8_strlen(heat_map_words(heat_map_value(map, i)).text, -1));
    double size = floor(fmin((cell.width - margin) / (character_width * (double)longest),
                             fmin(cell.height - margin, SMALLEST_TEXT + cell.height / 7)));
    for (uint64_t i = 0; i < map->elements && size >= SMALLEST_TEXT; i++) {
        if (!heat_map_shows(map, i))
            continue;
        cell = heat_map_cell(map, i);
        TextStyle style = {.size = fmin(size, LARGEST_TEXT),
                           .colour = ink_on(cell_colour(map, palette, i)),
                           .align = ALIGN_CENTRE};
        canvas_text(canvas, cell.x + cell.width / 2, cell.y + cell.height / 2, style,
                    heat_map_words(heat_map_value(map, i)).text);
    }
}

ValueRange heat_map_draw(Canvas *canvas, const HeatMap *map) {
    Sampling sampling;
    choose_samples(canvas, map, &sampling);
    ValueRange range = isnan(map->range.low) ? range_shown(map, &sampling) : map->range;
    Palette palette;
    mix_palette(&canvas->theme, map, range, &palette);
    draw_cells(canvas, map, &sampling, &palette);
    Box cell = heat_map_cell(map, 0);
    if (fmin(cell.width, cell.height) >= RULED_CELL && map->channels == 1)
        draw_rules(canvas, map, cell);
    if (cell.height > SMALLEST_TEXT && map->elements <= MOST_NUMBERS && map->channels == 1 &&
        !map->numbers_hidden)
        draw_numbers(canvas, map, &palette, cell);
    return range;
}

void heat_map_draw_bars(Canvas *canvas, const HeatMap *map) {
    const Theme *theme = &canvas->theme;
    Box box = map->box;
    ValueRange range = {fmin(map->range.low, 0), fmax(map->range.high, 0)};
    range = heat_map_widen(map, range, map->elements);
    double scale = range.high > range.low ? box.height / (range.high - range.low) : 0;
    double zero = box_bottom(box) + range.low * scale;
    for (uint64_t i = 0; i < map->elements; i++) {
        Box cell = heat_map_cell(map, i);
        double height = heat_map_value(map, i) * scale;
        Box bar = {cell.x, zero - fmax(height, 0), cell.width, fabs(height)};
        if (heat_map_shows(map, i) && isfinite(height))
            canvas_fill(canvas, box_inset(bar, cell.width > 3 ? cell.width / 12 : 0, 0),
                        theme->hues[height < 0 ? negative_hue(map) : map->hue]);
    }
    canvas_fill(canvas, (Box){box.x, zero - 0.5, box.width, 1}, theme->faint_ink);
}
