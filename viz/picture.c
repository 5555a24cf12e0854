#include "viz/picture.h"

#include "sim/ini.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

typedef enum { FORMAT_UNKNOWN = -1, FORMAT_PNG, FORMAT_SVG, FORMAT_PDF } Format;

static Format format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? (Format)ini_choice(dot + 1, "png svg pdf") : FORMAT_UNKNOWN;
}

static bool refuse(const char *path, const char *reason, Diagnostics *diagnostics) {
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot write the picture '%s': %s",
                    path, reason);
    return false;
}

const char *picture_path_obstacle(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strerror(EISDIR);
    return access(folder, W_OK) == 0 ? NULL : g_strerror(errno);
}

bool picture_path_valid(const char *path, Diagnostics *diagnostics) {
    if (format_of(path) == FORMAT_UNKNOWN)
        return refuse(path, "its name must end in .png, .svg or .pdf", diagnostics);
    const char *obstacle = picture_path_obstacle(path);
    return !obstacle || refuse(path, obstacle, diagnostics);
}

void picture_paint(Canvas *canvas, cairo_surface_t *surface, int width, int height, Painter *paint,
                   const void *subject) {
    double scale = fmin((double)width / PAGE_WIDTH, (double)height / PAGE_HEIGHT);
    canvas->cr = cairo_create(surface);
    canvas_colour(canvas, canvas->theme.paper);
    cairo_paint(canvas->cr);
    cairo_scale(canvas->cr, scale, scale);
    paint(canvas, (Box){0, 0, width / scale, height / scale}, subject);
    g_clear_pointer(&canvas->cr, cairo_destroy);
}

static cairo_status_t gather(void *bytes, const unsigned char *data, unsigned length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *surface_new(const Picture *picture, GByteArray *bytes) {
    switch (format_of(picture->path)) {
    case FORMAT_PDF:
        return cairo_pdf_surface_create_for_stream(gather, bytes, picture->width, picture->height);
    case FORMAT_SVG: {
        cairo_surface_t *surface =
            cairo_svg_surface_create_for_stream(gather, bytes, picture->width, picture->height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        return surface;
    }
    default: return cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width, picture->height);
    }
}

bool picture_write(const Picture *picture, Painter *paint, const void *subject,
                   Diagnostics *diagnostics) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(Canvas) canvas = canvas_new(theme_make(picture->theme));
    cairo_surface_t *surface = surface_new(picture, bytes);
    picture_paint(canvas, surface, picture->width, picture->height, paint, subject);
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    if (format_of(picture->path) == FORMAT_PNG)
        status = cairo_surface_write_to_png_stream(surface, gather, bytes);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status)
        return refuse(picture->path, cairo_status_to_string(status), diagnostics);
    g_autoptr(GError) error = NULL;
    return g_file_set_contents(picture->path, (const char *)bytes->data, bytes->len, &error) ||
           refuse(picture->path, error->message, diagnostics);
}
