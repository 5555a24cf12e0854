#include "viz/canvas.h"

#include <math.h>

enum { MAX_LAYOUTS = 4096 };

Canvas *canvas_new(Theme theme) {
    Canvas *canvas = g_new0(Canvas, 1);
    canvas->theme = theme;
    canvas->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    canvas->pango = pango_font_map_create_context(pango_cairo_font_map_get_default());
    // Unhinted, a layout is the same at every scale and in every format.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(canvas->pango, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(canvas->pango, false);
    return canvas;
}

void canvas_free(Canvas *canvas) {
    g_hash_table_unref(canvas->layouts);
    g_object_unref(canvas->pango);
    g_free(canvas);
}

void canvas_glaze(Canvas *canvas, Colour colour, double opacity) {
    cairo_set_source_rgba(canvas->cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, opacity);
}

void canvas_colour(Canvas *canvas, Colour colour) {
    canvas_glaze(canvas, colour, 1);
}

void canvas_fill(Canvas *canvas, Box box, Colour colour) {
    canvas_colour(canvas, colour);
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cr);
}

void canvas_round(Canvas *canvas, Box box, double radius, Colour colour) {
    radius = fmin(radius, fmin(box.width, box.height) / 2);
    Box centres = box_inset(box, radius, radius);
    canvas_colour(canvas, colour);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(canvas->cr, centres.x + (corner % 3 ? 0 : centres.width),
                  centres.y + (corner < 2 ? centres.height : 0), radius, corner * G_PI_2,
                  (corner + 1) * G_PI_2);
    cairo_fill(canvas->cr);
}

void canvas_outline(Canvas *canvas, Box box, double width, Colour colour) {
    canvas_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_stroke(canvas->cr);
}

void canvas_line(Canvas *canvas, double x0, double y0, double x1, double y1, double width,
                 Colour colour) {
    canvas_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_move_to(canvas->cr, x0, y0);
    cairo_line_to(canvas->cr, x1, y1);
    cairo_stroke(canvas->cr);
}

// With a height, it wraps.
static PangoLayout *lay_out(PangoContext *pango, TextStyle style, double height, const char *text) {
    PangoLayout *layout = pango_layout_new(pango);
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, style.monospace ? "DejaVu Sans Mono,monospace"
                                                                   : "DejaVu Sans,sans-serif");
    pango_font_description_set_weight(font, style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_single_paragraph_mode(layout, !height);
    pango_layout_set_auto_dir(layout, false);
    if (style.max_width > 0) {
        pango_layout_set_width(layout, pango_units_from_double(ceil(style.max_width)));
        pango_layout_set_ellipsize(layout, height ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
    }
    if (height) {
        pango_layout_set_height(layout, pango_units_from_double(height));
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
        pango_layout_set_alignment(layout, (PangoAlignment)style.align);
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_text(layout, valid, -1);
    return layout;
}

static PangoLayout *find_layout(Canvas *canvas, TextStyle style, double most_height,
                                const char *text, Box *extent) {
    g_autofree char *key =
        g_strdup_printf("%g %g %g %d%d%d %s", style.size, ceil(style.max_width), most_height,
                        most_height ? style.align : 0, style.bold, style.monospace, text);
    PangoLayout *layout = g_hash_table_lookup(canvas->layouts, key);
    if (!layout) {
        if (g_hash_table_size(canvas->layouts) == MAX_LAYOUTS)
            g_hash_table_remove_all(canvas->layouts);
        layout = lay_out(canvas->pango, style, most_height, text);
        g_hash_table_insert(canvas->layouts, g_steal_pointer(&key), layout);
    }
    int width, height;
    pango_layout_get_size(layout, &width, &height);
    *extent = (Box){0, 0, pango_units_to_double(width), pango_units_to_double(height)};
    return layout;
}

void canvas_text(Canvas *canvas, double x, double y, TextStyle style, const char *text) {
    Box extent;
    PangoLayout *layout = find_layout(canvas, style, 0, text, &extent);
    canvas_colour(canvas, style.colour);
    cairo_move_to(canvas->cr, x - extent.width * style.align / ALIGN_RIGHT, y - extent.height / 2);
    pango_cairo_show_layout(canvas->cr, layout);
    cairo_new_path(canvas->cr);
}

double canvas_text_width(Canvas *canvas, TextStyle style, const char *text) {
    Box extent;
    find_layout(canvas, style, 0, text, &extent);
    return extent.width;
}

void canvas_paragraph(Canvas *canvas, Box box, TextStyle style, const char *text) {
    Box extent;
    style.max_width = fmax(box.width, 1);
    PangoLayout *layout = find_layout(canvas, style, fmax(ceil(box.height), 1), text, &extent);
    canvas_colour(canvas, style.colour);
    cairo_move_to(canvas->cr, box.x, box.y);
    pango_cairo_show_layout(canvas->cr, layout);
    cairo_new_path(canvas->cr);
}

Box canvas_paragraph_extent(Canvas *canvas, double width, TextStyle style, const char *text) {
    const double any_height = 1e5;
    Box extent;
    style.max_width = fmax(width, 1);
    find_layout(canvas, style, any_height, text, &extent);
    return extent;
}
