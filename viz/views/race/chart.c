// Throughput against time, over a bar for each side that says what the time went on.
#include "viz/scale.h"
#include "viz/session/transport.h"
#include "viz/views/race/race.h"

#include <math.h>

enum { COLUMNS = 400, NAMES_WIDTH = 52, BAR_HEIGHT = 20, AXIS_HEIGHT = 20, MOST_DECADES = 4 };
enum { SMOOTHING_COLUMNS = 16, FEW_LAUNCHES = 24 };
enum { LINEAR_RATIO = 8 }; // beyond this, the slower side would be lost on a linear scale

typedef struct {
    Box plot;
    double end_seconds, now_x;
    double rates[MAX_SIDES][COLUMNS];
    Scale scale;
} Plot;

static double column_seconds(const Plot *plot, int column) {
    return plot->end_seconds * column / COLUMNS;
}

static double column_x(const Plot *plot, int column) {
    return fmin(plot->plot.x + plot->plot.width * column / COLUMNS, plot->now_x);
}

static double rate_y(const Plot *plot, double rate) {
    double share = rate > plot->scale.low ? scale_share(&plot->scale, rate) : 0;
    return plot->plot.y + plot->plot.height * (1 - share);
}

// Each column is averaged with a few before it, or a long run would be all jitter. The start and
// the end of the kernels stay sharp.
static double column_rate(const Plot *plot, const RaceState *race, const Standing *standing,
                          int column) {
    Survey *survey = side_survey(standing->side);
    double first = survey_seconds(survey, 0), last = survey_seconds(survey, survey_horizon(survey));
    double from = column_seconds(plot, column), to = column_seconds(plot, column + 1);
    double span = fmin((last - first) / RECENT_PARTS, column_seconds(plot, SMOOTHING_COLUMNS));
    if (to <= first || from >= last)
        return 0;
    return race_throughput(race, standing, fmax(from - span, first), fmin(to, last));
}

// The scale allows for what is still to come, so that it does not jump.
static void measure(Plot *plot, const RaceState *race) {
    double lowest_peak = INFINITY, highest_peak = 0;
    for (unsigned i = 0; i < race->count; i++) {
        double peak = 0;
        for (int column = 0; column < COLUMNS; column++) {
            plot->rates[i][column] = column_rate(plot, race, &race->standings[i], column);
            peak = fmax(peak, plot->rates[i][column]);
        }
        lowest_peak = fmin(lowest_peak, peak);
        highest_peak = fmax(highest_peak, peak);
    }
    if (lowest_peak > 0 && highest_peak > LINEAR_RATIO * lowest_peak) {
        plot->scale =
            (Scale){.logarithmic = true,
                    .low = lowest_peak / 8,
                    .high = fmax(highest_peak, pow(10, ceil(log10(lowest_peak / 4)) + 1))};
        int first = (int)ceil(log10(plot->scale.low)), last = (int)floor(log10(plot->scale.high));
        for (int decade = last; decade >= first; decade -= 1 + (last - first) / MOST_DECADES)
            plot->scale.ticks[plot->scale.tick_count++] = pow(10, decade);
    } else {
        scale_fit(&plot->scale, 0, highest_peak, false);
    }
}

static void draw_rate_axis(Ui *ui, const Plot *plot) {
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_RIGHT;
    const Scale *scale = &plot->scale;
    unsigned stride = 1;
    while (stride < scale->tick_count &&
           fabs(rate_y(plot, scale->ticks[stride]) - rate_y(plot, scale->ticks[0])) < TEXT_BODY)
        stride++;
    for (unsigned i = 0; i < scale->tick_count; i += stride) {
        const double *tick = &scale->ticks[i];
        double y = rate_y(plot, *tick);
        if (rate_y(plot, 0) - y < TEXT_SMALL / 2.0)
            continue;
        canvas_fill(ui->canvas, (Box){plot->plot.x, round(y), plot->plot.width, 1},
                    ui->canvas->theme.grid);
        canvas_text(ui->canvas, plot->plot.x - GAP / 2.0, y, style,
                    scale_words(&plot->scale, *tick, 3).text);
    }
}

static void draw_time_axis(Ui *ui, const Plot *plot, Box row) {
    Scale scale = {.unit = UNIT_SECONDS};
    scale_fit(&scale, 0, plot->end_seconds, false);
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_CENTRE;
    for (const double *tick = scale.ticks; tick < scale.ticks + scale.tick_count; tick++) {
        Words text = scale_words(&scale, *tick, 3);
        double x = row.x + row.width * *tick / plot->end_seconds;
        if (x + canvas_text_width(ui->canvas, style, text.text) / 2 > row.x + row.width)
            break;
        canvas_fill(ui->canvas, (Box){round(x), row.y - 2, 1, 4}, style.colour);
        canvas_text(ui->canvas, x, row.y + row.height / 2 + 1, style, text.text);
    }
}

// Whole pixels make a shape that Cairo fills quickly.
static void draw_rates(Ui *ui, const Plot *plot, unsigned side) {
    cairo_t *cr = ui->canvas->cr;
    Colour colour = ui_side_colour(ui, &ui->session->sides[side]);
    double floor_y = rate_y(plot, 0);
    for (int pass = 0; pass < 2; pass++) {
        for (int column = 0; column < COLUMNS && column_x(plot, column) < plot->now_x; column++) {
            double x = column_x(plot, column), y = rate_y(plot, plot->rates[side][column]);
            if (y < floor_y)
                cairo_rectangle(cr, x, y, column_x(plot, column + 1) - x,
                                pass ? fmin(2.5, floor_y - y) : floor_y - y);
        }
        cairo_save(cr);
        cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
        canvas_glaze(ui->canvas, colour, pass ? 1 : 0.55);
        cairo_fill(cr);
        cairo_restore(cr);
    }
}

// A kernel shorter than a column still gets one. Among many launches, kernels get a column for each
// column's worth of their cycles, so that the bar keeps their true share.
static Phase column_phase(const Plot *plot, const Standing *standing, int column) {
    Survey *survey = side_survey(standing->side);
    Moment first = survey_moment(survey, column_seconds(plot, column));
    Moment last = survey_moment(survey, column_seconds(plot, column + 1));
    bool few = standing->side->program->launch_count <= FEW_LAUNCHES;
    if (first.phase == PHASE_KERNEL && first.cycle == survey_horizon(survey) && standing->ending &&
        !standing->ending->outcome.finished)
        return PHASE_DONE;
    if (few || (first.phase != PHASE_KERNEL && first.phase != PHASE_LAUNCH))
        return last.cycle > first.cycle ? PHASE_KERNEL : first.phase;
    double cycles = column_seconds(plot, 1) * standing->side->machine->clock_mhz * 1e6;
    bool earned = floor((double)last.cycle / cycles) > floor((double)first.cycle / cycles);
    bool launches = first.launch != last.launch || first.phase == PHASE_LAUNCH;
    return earned || !launches ? PHASE_KERNEL : PHASE_LAUNCH;
}

static void draw_phases(Ui *ui, const Plot *plot, Box row, const Standing *standing) {
    static const char *const explanations[] = {
        [PHASE_COPY_IN] = "A GPU has its own memory, so the inputs must first be copied there.",
        [PHASE_LAUNCH] = "The host takes this long to start a kernel on the GPU.",
        [PHASE_KERNEL] = "The kernel is running.",
        [PHASE_COPY_OUT] = "The outputs are copied back from the GPU's memory.",
    };
    canvas_fill(ui->canvas, row, ui->canvas->theme.panel);
    for (int start = 0, end; start < COLUMNS && column_x(plot, start) < plot->now_x; start = end) {
        Phase phase = column_phase(plot, standing, start);
        if (phase == PHASE_DONE)
            break;
        for (end = start + 1; end < COLUMNS && column_phase(plot, standing, end) == phase;)
            end++;
        Box bar = {column_x(plot, start), row.y, column_x(plot, end) - column_x(plot, start),
                   row.height};
        Look look = race_phase_look(ui, standing->side, phase);
        look.letter = bar.width > 2 * TEXT_SMALL ? look.letter : NULL;
        ui_bar(ui, bar, look);
        ui_explain(ui, bar, "%s", explanations[phase]);
    }
}

static double names_width(Ui *ui) {
    TextStyle style = {.size = TEXT_SMALL, .bold = true};
    double width = NAMES_WIDTH;
    for (unsigned i = 0; i < ui->session->side_count; i++)
        width =
            fmax(width, GAP + canvas_text_width(ui->canvas, style,
                                                side_title(ui->session, &ui->session->sides[i])));
    return fmin(width, 3 * NAMES_WIDTH);
}

// The axis first spans the faster side's run, and then grows with the clock.
static double axis_end_seconds(const Session *session) {
    const double headroom = 1.1, shortest = 1e-12;
    double first_end = INFINITY;
    for (unsigned i = 0; i < session->side_count; i++)
        first_end = fmin(first_end, side_end_seconds(&session->sides[i]));
    return fmax(
        fmin(headroom * fmax(first_end, session->seconds), transport_span(session).end_seconds),
        shortest);
}

void race_draw_chart(Ui *ui, Box title, Box box) {
    const RaceState *race = ui->state;
    Plot plot = {.end_seconds = axis_end_seconds(ui->session)};
    measure(&plot, race);
    ui_label(ui, title, ui_ink(ui, TEXT_SMALL), "Speed against time, in billions of %s a second%s",
             race->measure == COUNT_FLOPS ? "operations" : "instructions",
             plot.scale.logarithmic ? " (log scale)" : "");
    double names = names_width(ui);
    box_cut_left(&box, names);
    box_cut_top(&box, GAP);
    Box axis = box_cut_bottom(&box, AXIS_HEIGHT),
        bars = box_cut_bottom(&box, race->count * (BAR_HEIGHT + 2));
    plot.plot = box;
    plot.now_x = box.x + box.width * fmin(ui->session->seconds / plot.end_seconds, 1);
    draw_rate_axis(ui, &plot);
    draw_time_axis(ui, &plot, axis);
    for (unsigned i = 0; i < race->count; i++) {
        const Side *side = race->standings[i].side;
        Box row = box_cut_top(&bars, BAR_HEIGHT + 2);
        box_cut_top(&row, 2);
        draw_rates(ui, &plot, i);
        draw_phases(ui, &plot, row, &race->standings[i]);
        TextStyle style = {.size = TEXT_SMALL,
                           .colour = ui_side_colour(ui, side),
                           .align = ALIGN_RIGHT,
                           .bold = true};
        ui_label(ui, (Box){row.x - names, row.y, names - GAP / 2.0, row.height}, style, "%s",
                 side_title(ui->session, side));
    }
    canvas_line(ui->canvas, plot.now_x, box.y, plot.now_x, axis.y, 1.5, ui->canvas->theme.ink);
}
