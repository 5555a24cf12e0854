// Lays a chart out and draws it: headings, the key on the right, then lines or bars.
#include "viz/chart.h"

#include <math.h>
#include <stdlib.h>

enum { TITLE_SIZE = 28, TEXT_SIZE = 18, SMALL_SIZE = 15, LINE = 28, GAP = 10, SAMPLE_WIDTH = 40 };
enum { MARKER_RADIUS = 6, MOST_MARKERS = 40, THICKEST_BAR = 44, TICK_DIGITS = 6 };

typedef struct {
    Canvas *canvas;
    const Chart *chart;
    Box plot; // inside the axes
} Sheet;

static TextStyle text_style(const Sheet *sheet, Align align, double max_width) {
    return (TextStyle){.size = TEXT_SIZE,
                       .colour = sheet->canvas->theme.ink,
                       .align = align,
                       .max_width = max_width};
}

static double across(const Sheet *sheet, const Scale *scale, double value) {
    return sheet->plot.x + sheet->plot.width * scale_share(scale, value);
}

static double up(const Sheet *sheet, double value) {
    return sheet->plot.y + sheet->plot.height * (1 - scale_share(&sheet->chart->y, value));
}

static Colour series_colour(const Sheet *sheet, const Series *series) {
    return sheet->canvas->theme.hues[series->look % HUE_COUNT];
}

static void draw_cross(const Sheet *sheet, double x, double y, Colour colour) {
    const double arm = 1.3 * MARKER_RADIUS;
    canvas_line(sheet->canvas, x - arm, y - arm, x + arm, y + arm, 2.5, colour);
    canvas_line(sheet->canvas, x - arm, y + arm, x + arm, y - arm, 2.5, colour);
}

// Five shapes and seven hues tell 35 series apart.
static void draw_marker(const Sheet *sheet, const Series *series, double x, double y, bool hollow) {
    static const struct {
        int corners;
        double turn, size;
    } shapes[] = {{4, 0.125, 1.2}, {24, 0, 1}, {3, -0.25, 1.25}, {4, 0, 1.2}, {3, 0.25, 1.25}};
    cairo_t *cr = sheet->canvas->cr;
    unsigned shape = series->look % G_N_ELEMENTS(shapes);
    if (series->style == SERIES_MEASURED)
        draw_cross(sheet, x, y,
                   colour_mix(series_colour(sheet, series), sheet->canvas->theme.ink, 0.5));
    if (series->style == SERIES_MEASURED || series->style == SERIES_GUIDE)
        return;
    double radius = MARKER_RADIUS * shapes[shape].size * (series->style == SERIES_DASHED ? 0.7 : 1);
    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * G_PI * (shapes[shape].turn + (double)i / shapes[shape].corners);
        cairo_line_to(cr, x + radius * cos(angle), y + radius * sin(angle));
    }
    cairo_close_path(cr);
    canvas_colour(sheet->canvas,
                  hollow ? sheet->canvas->theme.paper : series_colour(sheet, series));
    cairo_fill_preserve(cr);
    canvas_colour(sheet->canvas, series_colour(sheet, series));
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
}

static void stroke_series(const Sheet *sheet, const Series *series) {
    static const double line_widths[] = {[SERIES_SOLID] = 3,
                                         [SERIES_DASHED] = 2,
                                         [SERIES_GUIDE] = 1,
                                         [SERIES_MEASURED] = 0,
                                         [SERIES_SCATTERED] = 0};
    cairo_t *cr = sheet->canvas->cr;
    bool dashed = series->style == SERIES_DASHED;
    canvas_colour(sheet->canvas, series_colour(sheet, series));
    cairo_set_line_width(cr, line_widths[series->style]);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(cr, (double[]){7, 5}, dashed ? 2 : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

static void draw_bar(const Sheet *sheet, const Series *series, Box bar, bool hollow) {
    Colour colour = series_colour(sheet, series), paper = sheet->canvas->theme.paper;
    if (series->style == SERIES_DASHED)
        colour = colour_mix(colour, paper, 0.5);
    if (series->style == SERIES_MEASURED)
        colour = colour_mix(colour, sheet->canvas->theme.ink, 0.5);
    bar.width = fmax(bar.width, 2);
    canvas_fill(sheet->canvas, bar, colour);
    if (hollow && bar.width > 6 && bar.height > 6)
        canvas_fill(sheet->canvas, (Box){bar.x + 3, bar.y + 3, bar.width - 6, bar.height - 6},
                    paper);
}

// Returns what is left of the box.
static Box draw_headings(const Sheet *sheet, Box box) {
    const Chart *chart = sheet->chart;
    TextStyle style = text_style(sheet, ALIGN_LEFT, box.width), title = style;
    title.size = TITLE_SIZE;
    title.bold = true;
    style.colour = sheet->canvas->theme.faint_ink;
    double top = box.y, bottom = box.y + box.height;
    if (chart->title) {
        canvas_text(sheet->canvas, box.x, top + TITLE_SIZE / 2.0, title, chart->title);
        top += TITLE_SIZE + GAP;
    }
    if (chart->subtitle) {
        canvas_text(sheet->canvas, box.x, top + TEXT_SIZE / 2.0, style, chart->subtitle);
        top += LINE;
    }
    style.size = SMALL_SIZE;
    if (chart->footnote) {
        canvas_text(sheet->canvas, box.x, bottom - SMALL_SIZE / 2.0, style, chart->footnote);
        bottom -= LINE;
    }
    return (Box){box.x, top + GAP, box.width, bottom - top - GAP};
}

typedef struct {
    const Series *series;
    unsigned order;
    double y;
} KeyEntry;

static int by_height(const void *first, const void *second) {
    const KeyEntry *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (int)a->order - (int)b->order;
}

// A line is named level with its end; anything else, from the top.
static double wanted_height(const Sheet *sheet, const Series *series) {
    if (!sheet->chart->categories->len && series->style != SERIES_SCATTERED)
        for (unsigned i = series->points->len; i-- > 0;)
            if (!isnan(series_point(series, i).y))
                return up(sheet, series_point(series, i).y);
    return sheet->plot.y + GAP;
}

static void spread(KeyEntry *entries, unsigned count, double pitch, double bottom) {
    qsort(entries, count, sizeof *entries, by_height);
    for (unsigned i = 1; i < count; i++)
        entries[i].y = fmax(entries[i].y, entries[i - 1].y + pitch);
    for (unsigned i = count; i-- > 0;)
        entries[i].y = fmin(entries[i].y, i + 1 < count ? entries[i + 1].y - pitch : bottom);
}

static void draw_sample(const Sheet *sheet, const Series *series, double x, double y) {
    if (sheet->chart->categories->len) {
        draw_bar(sheet, series, (Box){x + GAP, y - 7, SAMPLE_WIDTH - GAP, 14}, false);
        return;
    }
    cairo_move_to(sheet->canvas->cr, x, y);
    cairo_line_to(sheet->canvas->cr, x + SAMPLE_WIDTH, y);
    stroke_series(sheet, series);
    draw_marker(sheet, series, x + SAMPLE_WIDTH / 2.0, y, false);
}

static void draw_key(const Sheet *sheet, double x, double max_width) {
    const GPtrArray *series = sheet->chart->series;
    g_autofree KeyEntry *entries = g_new(KeyEntry, series->len);
    for (unsigned i = 0; i < series->len; i++)
        entries[i] = (KeyEntry){series->pdata[i], i, wanted_height(sheet, series->pdata[i])};
    double pitch = fmin(LINE - 2, sheet->plot.height / series->len);
    spread(entries, series->len, pitch, sheet->plot.y + sheet->plot.height);
    TextStyle style = text_style(sheet, ALIGN_LEFT, max_width);
    style.size = fmin(TEXT_SIZE, floor(pitch * 0.85));
    for (unsigned i = 0; i < series->len; i++) {
        draw_sample(sheet, entries[i].series, x, entries[i].y);
        canvas_text(sheet->canvas, x + SAMPLE_WIDTH + GAP, entries[i].y, style,
                    entries[i].series->name);
    }
}

// Labels that would touch their neighbour are left out.
static void draw_bottom_axis(const Sheet *sheet, const Scale *scale) {
    Canvas *canvas = sheet->canvas;
    Box plot = sheet->plot;
    double bottom = plot.y + plot.height, free_from = -INFINITY;
    TextStyle style = text_style(sheet, ALIGN_CENTRE, plot.width);
    g_autofree char *title = scale_title(scale);
    canvas_text(canvas, plot.x + plot.width / 2, bottom + 1.7 * LINE, style, title);
    style.colour = canvas->theme.faint_ink;
    for (unsigned i = 0; i < scale->tick_count; i++) {
        Words label = scale_words(scale, scale->ticks[i], TICK_DIGITS);
        double x = across(sheet, scale, scale->ticks[i]);
        double half = canvas_text_width(canvas, style, label.text) / 2;
        if (x - half < free_from)
            continue;
        free_from = x + half + GAP;
        canvas_line(canvas, x, plot.y, x, bottom + 5, 1, canvas->theme.grid);
        canvas_text(canvas, x, bottom + 0.7 * LINE, style, label.text);
    }
    canvas_line(canvas, plot.x, bottom, plot.x + plot.width, bottom, 1.5, style.colour);
}

static void indent(Sheet *sheet, double width) {
    sheet->plot.x += width;
    sheet->plot.width -= width;
}

static void draw_left_axis(Sheet *sheet) {
    Canvas *canvas = sheet->canvas;
    const Scale *scale = &sheet->chart->y;
    g_autofree char *title = scale_title(scale);
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, sheet->plot.x + GAP, sheet->plot.y + sheet->plot.height / 2);
    cairo_rotate(canvas->cr, -G_PI / 2);
    canvas_text(canvas, 0, 0, text_style(sheet, ALIGN_CENTRE, sheet->plot.height + LINE), title);
    cairo_restore(canvas->cr);
    TextStyle style = text_style(sheet, ALIGN_RIGHT, 0);
    style.colour = canvas->theme.faint_ink;
    double widest = 0;
    for (unsigned i = 0; i < scale->tick_count; i++) {
        Words label = scale_words(scale, scale->ticks[i], TICK_DIGITS);
        widest = fmax(widest, canvas_text_width(canvas, style, label.text));
    }
    indent(sheet, LINE + widest + 2 * GAP);
    for (unsigned i = 0; i < scale->tick_count; i++) {
        double x = sheet->plot.x, y = up(sheet, scale->ticks[i]);
        canvas_line(canvas, x, y, x + sheet->plot.width, y, 1, canvas->theme.grid);
        canvas_text(canvas, x - GAP, y, style,
                    scale_words(scale, scale->ticks[i], TICK_DIGITS).text);
    }
}

static void draw_series(const Sheet *sheet, const Series *series) {
    const Scale *scale = &sheet->chart->x;
    unsigned count = series->points->len;
    for (unsigned i = 0; i < count; i++) {
        ChartPoint point = series_point(series, i);
        if (isnan(point.y))
            cairo_new_sub_path(sheet->canvas->cr);
        else
            cairo_line_to(sheet->canvas->cr, across(sheet, scale, point.x), up(sheet, point.y));
    }
    stroke_series(sheet, series);
    // Crowded markers would hide the line, but a point that no line reaches needs one.
    unsigned stride = series->style == SERIES_SCATTERED ? 1 : 1 + count / MOST_MARKERS;
    for (unsigned i = 0; i < count; i++) {
        ChartPoint point = series_point(series, i);
        bool begins = i == 0 || isnan(series_point(series, i - 1).y);
        if (!isnan(point.y) && (i % stride == 0 || begins))
            draw_marker(sheet, series, across(sheet, scale, point.x), up(sheet, point.y),
                        point.hollow);
    }
}

// Every mark is ringed; those that come first are labelled, as far as there is room.
static void draw_marks(const Sheet *sheet) {
    Canvas *canvas = sheet->canvas;
    Box plot = sheet->plot;
    TextStyle style = text_style(sheet, ALIGN_LEFT, plot.width);
    style.bold = true;
    double taken_from = INFINITY, taken_to = -INFINITY;
    for (unsigned i = 0; i < sheet->chart->marks->len; i++) {
        ChartMark mark = g_array_index(sheet->chart->marks, ChartMark, i);
        double x = across(sheet, &sheet->chart->x, mark.at.x), y = up(sheet, mark.at.y);
        canvas_colour(canvas, style.colour);
        cairo_set_line_width(canvas->cr, 2);
        cairo_arc(canvas->cr, x, y, 2 * MARKER_RADIUS, 0, 2 * G_PI);
        cairo_stroke(canvas->cr);
        double width = canvas_text_width(canvas, style, mark.label);
        double left = fmax(plot.x, fmin(x - width / 2, plot.x + plot.width - width));
        if (left < taken_to && left + width > taken_from)
            continue;
        taken_from = fmin(taken_from, left - LINE);
        taken_to = fmax(taken_to, left + width + LINE);
        canvas_line(canvas, x, y - 2 * MARKER_RADIUS, x, plot.y - 6, 1, style.colour);
        canvas_text(canvas, left, plot.y - 0.7 * LINE, style, mark.label);
    }
}

static void draw_lines(Sheet *sheet) {
    const Chart *chart = sheet->chart;
    if (chart->marks->len) {
        sheet->plot.y += LINE;
        sheet->plot.height -= LINE;
    }
    draw_left_axis(sheet);
    draw_bottom_axis(sheet, &chart->x);
    if (!isnan(chart->baseline))
        canvas_line(sheet->canvas, sheet->plot.x, up(sheet, chart->baseline),
                    sheet->plot.x + sheet->plot.width, up(sheet, chart->baseline), 1.5,
                    sheet->canvas->theme.faint_ink);
    for (unsigned i = 0; i < chart->series->len; i++)
        draw_series(sheet, chart->series->pdata[i]);
    draw_marks(sheet);
}

static Words bar_label(const Chart *chart, ChartPoint point) {
    return words("%s%s", point.hollow ? "~" : "", scale_words(&chart->y, point.y, 3).text);
}

static void draw_bar_series(const Sheet *sheet, unsigned index, double band) {
    const Chart *chart = sheet->chart;
    const Series *series = chart->series->pdata[index];
    double pitch = fmin(THICKEST_BAR, band * 0.8 / chart->series->len);
    TextStyle style = text_style(sheet, ALIGN_LEFT, 0);
    style.size = fmin(TEXT_SIZE, floor(pitch * 0.95));
    for (unsigned i = 0; i < series->points->len; i++) {
        ChartPoint point = series_point(series, i);
        if (isnan(point.y))
            continue;
        double end = across(sheet, &chart->y, point.y);
        double y = sheet->plot.y + band * (point.x + 0.5) +
                   pitch * (index + 0.5 - chart->series->len / 2.0);
        draw_bar(sheet, series,
                 (Box){sheet->plot.x, y - pitch * 0.45, end - sheet->plot.x, pitch * 0.9},
                 point.hollow);
        if (style.size >= SMALL_SIZE * 0.7)
            canvas_text(sheet->canvas, end + GAP, y, style, bar_label(chart, point).text);
    }
}

static void draw_bars(Sheet *sheet) {
    Canvas *canvas = sheet->canvas;
    const Chart *chart = sheet->chart;
    const GPtrArray *names = chart->categories;
    double band = sheet->plot.height / names->len, widest = 0;
    TextStyle style = text_style(sheet, ALIGN_RIGHT, sheet->plot.width / 3);
    // Room for the label of a bar that reaches the end.
    ChartPoint longest = {.y = chart->y.high * 0.999};
    sheet->plot.width -= canvas_text_width(canvas, style, bar_label(chart, longest).text) + GAP;
    style.size = fmin(TEXT_SIZE, band * 0.85);
    for (unsigned i = 0; i < names->len; i++)
        widest = fmax(widest, canvas_text_width(canvas, style, names->pdata[i]));
    indent(sheet, widest + GAP);
    draw_bottom_axis(sheet, &chart->y);
    Box plot = sheet->plot;
    for (unsigned i = 0; i < names->len; i++)
        canvas_text(canvas, plot.x - GAP, plot.y + band * (i + 0.5), style, names->pdata[i]);
    if (!isnan(chart->baseline)) {
        double x = across(sheet, &chart->y, chart->baseline);
        canvas_line(canvas, x, plot.y, x, plot.y + plot.height, 1, canvas->theme.faint_ink);
    }
    for (unsigned i = 0; i < chart->series->len; i++)
        draw_bar_series(sheet, i, band);
}

void chart_draw(Canvas *canvas, Box box, const Chart *chart) {
    Sheet sheet = {.canvas = canvas, .chart = chart};
    box = draw_headings(&sheet, box);
    TextStyle style = text_style(&sheet, ALIGN_LEFT, box.width * 0.33);
    double widest = 0;
    for (unsigned i = 0; i < chart->series->len; i++) {
        const Series *series = chart->series->pdata[i];
        widest = fmax(widest, canvas_text_width(canvas, style, series->name));
    }
    double key_width = SAMPLE_WIDTH + GAP + widest;
    sheet.plot =
        (Box){box.x, box.y + GAP, box.width - key_width - 2 * GAP, box.height - GAP - 2.1 * LINE};
    (chart->categories->len ? draw_bars : draw_lines)(&sheet);
    draw_key(&sheet, box.x + box.width - key_width, style.max_width);
}

static void paint_page(Canvas *canvas, Box page, const void *chart) {
    const double margin = 28;
    chart_draw(canvas, (Box){margin, margin, page.width - 2 * margin, page.height - 2 * margin},
               chart);
}

bool chart_write(const Chart *chart, const Picture *picture, Diagnostics *diagnostics) {
    return picture_write(picture, paint_page, chart, diagnostics);
}
