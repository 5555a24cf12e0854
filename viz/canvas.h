// A Cairo context with a theme and text. Keep one from frame to frame, since it remembers the
// text that it has laid out.
#pragma once

#include "viz/box.h"
#include "viz/theme.h"

#include <pango/pangocairo.h>
#include <stdbool.h>

typedef struct {
    cairo_t *cr; // borrowed; set it before drawing
    Theme theme;
    PangoContext *pango;
    GHashTable *layouts;
} Canvas;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    double size;      // in the units that are drawn in
    double max_width; // longer text loses its middle to an ellipsis; 0 for no limit
    Colour colour;
    Align align;
    bool bold, monospace;
} TextStyle;

Canvas *canvas_new(Theme theme);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

void canvas_colour(Canvas *canvas, Colour colour);
void canvas_glaze(Canvas *canvas, Colour colour, double opacity); // a colour to see through
void canvas_fill(Canvas *canvas, Box box, Colour colour);
void canvas_round(Canvas *canvas, Box box, double radius, Colour colour);
void canvas_outline(Canvas *canvas, Box box, double width, Colour colour);
void canvas_line(Canvas *canvas, double x0, double y0, double x1, double y1, double width,
                 Colour colour);

// One line of plain text, never markup, with its middle at height `y`.
void canvas_text(Canvas *canvas, double x, double y, TextStyle style, const char *text);
double canvas_text_width(Canvas *canvas, TextStyle style, const char *text);

// Text wrapped to the box, from its top; what does not fit ends in an ellipsis. The second gives
// the size that it would take at that width.
void canvas_paragraph(Canvas *canvas, Box box, TextStyle style, const char *text);
Box canvas_paragraph_extent(Canvas *canvas, double width, TextStyle style, const char *text);
