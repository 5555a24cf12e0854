// The roofline: each machine's limit against the work done for each byte, and each run under it.
#include "viz/views/charts/charts.h"

#include <math.h>

enum { DOT_RADIUS = 8, LEFT_MARGIN = 52 };

typedef struct {
    Ui *ui;
    Box box; // inside the axes
    Scale x, y;
    double text_size;
} Plot;

static const char *work_noun(Work work) {
    return work == WORK_INSTRUCTIONS ? "instructions" : "flops";
}

static const char *rate_unit(Work work) {
    return work == WORK_INSTRUCTIONS ? "G instructions/s" : "GFLOP/s";
}

static double across(const Plot *plot, double intensity) {
    return plot->box.x + plot->box.width * CLAMP(scale_share(&plot->x, intensity), 0, 1);
}

static double up(const Plot *plot, double rate) {
    return plot->box.y + plot->box.height * (1 - CLAMP(scale_share(&plot->y, rate), 0, 1));
}

static void fit_decades(Scale *scale, double low, double high) {
    *scale = (Scale){
        .logarithmic = true, .low = pow(10, floor(log10(low))), .high = pow(10, ceil(log10(high)))};
    for (int power = 0; scale->low * pow(10, power) < 2 * scale->high && power < MAX_TICKS; power++)
        scale->ticks[scale->tick_count++] = scale->low * pow(10, power);
}

// The axes suit where each run will end, so that they hold still while it gets there.
static void fit_axes(Plot *plot, const Readings *readings) {
    const double margin = 1.5;
    double left = INFINITY, right = 0, bottom = INFINITY, top = 0;
    FOR_EACH_READING (reading, readings) {
        const Machine *machine = reading->side->machine;
        const Run *finished = side_finished_run(reading->side);
        Roofline last = reading->roofline;
        if (finished)
            last = roofline_of(machine, &run_result(finished)->counters, readings->work);
        bool placed = isfinite(last.intensity) && last.intensity > 0;
        left = fmin(left, fmin(last.ridge / 10, placed ? last.intensity / margin : INFINITY));
        right = fmax(right, fmax(last.ridge * 10, placed ? last.intensity * margin : 0));
        bottom = fmin(bottom, fmin(last.peak_rate / 10, last.rate / margin));
        top = fmax(top, last.peak_rate * 2);
    }
    fit_decades(&plot->x, left, right);
    FOR_EACH_READING (reading, readings)
        bottom = fmin(bottom, plot->x.low * reading->side->machine->dram.gb_per_s);
    fit_decades(&plot->y, bottom, top);
}

static Words tick_words(const Scale *scale, double value) {
    value = g_ascii_strtod(words("%.0e", value).text, NULL);
    if (value >= 1e6)
        return words("%.0fM", value / 1e6);
    return value >= 1e4 ? words("%.0fk", value / 1e3) : scale_words(scale, value, 1);
}

static void draw_axes(const Plot *plot) {
    Ui *ui = plot->ui;
    Box box = plot->box;
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_CENTRE;
    unsigned every = 1 + (unsigned)(plot->x.tick_count * LEFT_MARGIN / 1.2 / box.width);
    for (unsigned i = 0; i < plot->x.tick_count; i++) {
        double x = across(plot, plot->x.ticks[i]);
        canvas_fill(ui->canvas, (Box){x - 0.5, box.y, 1, box.height}, ui->canvas->theme.grid);
        if (i % every == 0)
            canvas_text(ui->canvas, x, box.y + box.height + ROW / 2.0 + 2, style,
                        tick_words(&plot->x, plot->x.ticks[i]).text);
    }
    style.align = ALIGN_RIGHT;
    every = 1 + (unsigned)((plot->y.tick_count - 1) * TEXT_BODY / box.height);
    for (unsigned i = 0; i < plot->y.tick_count; i++) {
        double y = up(plot, plot->y.ticks[i]);
        canvas_fill(ui->canvas, (Box){box.x, y - 0.5, box.width, 1}, ui->canvas->theme.grid);
        if (i && i % every == 0) // the lowest would touch the other axis's
            canvas_text(ui->canvas, box.x - GAP / 2.0, y, style,
                        tick_words(&plot->y, plot->y.ticks[i]).text);
    }
}

static void draw_roof(const Plot *plot, const Reading *reading, Colour colour) {
    const Roofline *roofline = &reading->roofline;
    Box box = plot->box;
    double start = up(plot, plot->x.low * reading->side->machine->dram.gb_per_s);
    double x = across(plot, roofline->ridge), y = up(plot, roofline->peak_rate);
    canvas_line(plot->ui->canvas, box.x, start, x, y, 3, colour);
    canvas_line(plot->ui->canvas, x - 1, y, box.x + box.width, y, 3, colour);
}

// Each is named over the highest roof, so that nothing is in its way.
static void name_arithmetic_limit(const Plot *plot, const Reading *reading) {
    TextStyle style = ui_faint(plot->ui, plot->text_size);
    style.align = ALIGN_RIGHT;
    canvas_text(plot->ui->canvas, plot->box.x + plot->box.width,
                up(plot, reading->roofline.peak_rate) - plot->text_size * 0.6 - DOT_RADIUS - 2,
                style,
                words("arithmetic limit, %s", words_number(reading->roofline.peak_rate).text).text);
}

static void name_memory_limit(const Plot *plot, const Reading *reading) {
    Ui *ui = plot->ui;
    double x = across(plot, reading->roofline.ridge), y = up(plot, reading->roofline.peak_rate);
    TextStyle style = ui_faint(ui, plot->text_size);
    double dx = x - plot->box.x;
    double dy = y - up(plot, plot->x.low * reading->side->machine->dram.gb_per_s);
    style.align = ALIGN_CENTRE;
    Words name =
        words("DRAM limit, %s GB/s", words_number(reading->side->machine->dram.gb_per_s).text);
    if (hypot(dx, dy) < canvas_text_width(ui->canvas, style, name.text))
        name = words("DRAM limit");
    if (hypot(dx, dy) < canvas_text_width(ui->canvas, style, name.text))
        return;
    cairo_save(ui->canvas->cr);
    cairo_translate(ui->canvas->cr, x - dx / 2, y - dy / 2);
    cairo_rotate(ui->canvas->cr, atan2(dy, dx));
    canvas_text(ui->canvas, 0, -plot->text_size * 0.6 - DOT_RADIUS - 2, style, name.text);
    cairo_restore(ui->canvas->cr);
}

// The first run is a square and the second a disc, here and in the key.
static void draw_marker(Ui *ui, const Reading *reading, double x, double y) {
    Box box = {x - DOT_RADIUS, y - DOT_RADIUS, 2 * DOT_RADIUS, 2 * DOT_RADIUS};
    double radius = reading->side == ui->session->sides ? 0 : DOT_RADIUS + 2;
    canvas_round(ui->canvas, box_inset(box, -1.5, -1.5), radius, ui->canvas->theme.ink);
    canvas_round(ui->canvas, box, radius, ui_side_colour(ui, reading->side));
}

static void draw_run(const Plot *plot, const Reading *reading, Work work) {
    Ui *ui = plot->ui;
    const Roofline *roofline = &reading->roofline;
    if (isnan(roofline->rate))
        return;
    double x = across(plot, roofline->intensity), y = up(plot, roofline->rate);
    canvas_line(ui->canvas, x, y, x, up(plot, roofline->rate / roofline->share), 1.5,
                ui->canvas->theme.faint_ink);
    draw_marker(ui, reading, x, y);
    if (ui_hovered(ui, box_inset((Box){x, y, 0, 0}, -2 * DOT_RADIUS, -2 * DOT_RADIUS))) {
        g_string_truncate(ui->hint, 0);
        write_roofline(reading, work, ui->hint);
    }
}

static void draw_key(Ui *ui, Box row, const Reading *reading, Work work, double size) {
    const Roofline *roofline = &reading->roofline;
    Box marker = box_cut_left(&row, 3 * DOT_RADIUS);
    draw_marker(ui, reading, marker.x + DOT_RADIUS + 2, marker.y + marker.height / 2);
    if (isnan(roofline->rate))
        ui_label(ui, row, ui_ink(ui, size), "%s: no work done yet", reading->title);
    else
        ui_label(ui, row, ui_ink(ui, size), "%s: %s %s, %s of limit", reading->title,
                 words_number(roofline->rate).text,
                 work == WORK_INSTRUCTIONS ? "G/s" : rate_unit(work),
                 words_percent(roofline->share).text);
}

void draw_roofline(Ui *ui, Box box, const Readings *readings) {
    ui_explain(ui, box,
               "No run can rise above its machine's roof. On the slope, DRAM cannot bring "
               "bytes any faster; on the flat, the arithmetic units can do no more.");
    box = ui_panel(ui, box, words("Roofline, in %s", rate_unit(readings->work)).text);
    Plot plot = {.ui = ui, .text_size = readings->enlarged ? TEXT_TITLE : TEXT_SMALL};
    for (unsigned i = readings->count; i-- > 0;)
        draw_key(ui, box_cut_bottom(&box, plot.text_size + GAP), &readings->runs[i], readings->work,
                 plot.text_size);
    TextStyle style = ui_faint(ui, plot.text_size);
    style.align = ALIGN_CENTRE;
    ui_label(ui, box_cut_bottom(&box, plot.text_size + GAP), style,
             "%s for each byte to or from DRAM", work_noun(readings->work));
    plot.box = (Box){box.x + LEFT_MARGIN, box.y + GAP, box.width - LEFT_MARGIN - 2 * GAP,
                     box.height - GAP - ROW};
    fit_axes(&plot, readings);
    draw_axes(&plot);
    const Reading *first = readings->runs, *last = &readings->runs[readings->count - 1];
    bool one_roof = first != last && first->side->machine == last->side->machine;
    FOR_EACH_READING (reading, readings)
        draw_roof(&plot, reading,
                  one_roof ? ui->canvas->theme.faint_ink : ui_side_colour(ui, reading->side));
    name_arithmetic_limit(&plot,
                          first->roofline.peak_rate > last->roofline.peak_rate ? first : last);
    name_memory_limit(
        &plot,
        first->side->machine->dram.gb_per_s > last->side->machine->dram.gb_per_s ? first : last);
    FOR_EACH_READING (reading, readings)
        draw_run(&plot, reading, readings->work);
}

void write_roofline(const Reading *reading, Work work, GString *out) {
    const Roofline *roofline = &reading->roofline;
    g_string_append_printf(out, "%s ", reading->subject.text);
    if (isnan(roofline->rate)) {
        g_string_append_printf(out, "has done no %s yet.", work_noun(work));
        return;
    }
    if (isinf(roofline->intensity))
        g_string_append(out, "has not needed DRAM");
    else
        g_string_append_printf(out, "does %s %s for each DRAM byte",
                               words_number(roofline->intensity).text, work_noun(work));
    g_string_append_printf(out,
                           roofline->intensity < roofline->ridge
                               ? ", so DRAM caps its speed; it reaches %s of that cap."
                               : ", so DRAM does not cap it; it reaches %s of the peak.",
                           words_percent(roofline->share).text);
}
