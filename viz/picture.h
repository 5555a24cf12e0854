// Writing a drawing to a PNG, SVG or PDF file.
#pragma once

#include "isa/diagnostic.h"
#include "viz/theme.h"

// Drawings are laid out for a page at least this large, which is scaled as one to the real size.
enum { PAGE_WIDTH = 1280, PAGE_HEIGHT = 720 };

typedef struct {
    const char *path; // its extension gives the format
    int width, height;
    ThemeKind theme;
} Picture;

#if HAVE_VIZ
#include "viz/canvas.h"

typedef void Painter(Canvas *canvas, Box page, const void *subject);

// Why no file can be made there, whatever its format; or NULL.
const char *picture_path_obstacle(const char *path);

// Refuses a path that picture_write() would, so that nobody waits for a simulation to learn of it.
bool picture_path_valid(const char *path, Diagnostics *diagnostics);

// Clears a surface of that size in pixels, and paints the page on it.
void picture_paint(Canvas *canvas, cairo_surface_t *surface, int width, int height, Painter *paint,
                   const void *subject);

// After a failure, a file that was there is as it was.
bool picture_write(const Picture *picture, Painter *paint, const void *subject,
                   Diagnostics *diagnostics);
#endif
