// Copies, launches and kernels along one axis of time, with a real card's under them if known.
#include "viz/session/transport.h"
#include "viz/views/charts/charts.h"

#include <math.h>

enum { ROW_PITCH = 26, LARGE_ROW_PITCH = 44, TOTAL_WIDTH = 84, WORK_PHASES = PHASE_DONE };

typedef struct {
    double seconds[WORK_PHASES];
} Costs;

typedef struct {
    Ui *ui;
    double x, width, end_seconds;
} Axis;

static Look phase_look(const Ui *ui, Phase phase) {
    static const struct {
        Hue hue;
        const char *letter, *words;
    } looks[WORK_PHASES] = {{HUE_SKY, "↓", "copy in"},
                            {HUE_GREY, "L", "launch"},
                            {HUE_GREEN, "K", "kernel"},
                            {HUE_PURPLE, "↑", "copy out"}};
    return (Look){ui->canvas->theme.hues[looks[phase].hue], looks[phase].letter,
                  looks[phase].words};
}

// As far as the run ahead has got.
static Costs simulated_costs(const Side *side) {
    const RunResult *result = run_result(side_run(side));

    uint64_t horizon = survey_horizon(side_survey(side));
    double kernels = (double)horizon / (side->machine->clock_mhz * 1e6);
    double launches =
        survey_seconds(side_survey(side), horizon) - kernels - result->copy_in_seconds;
    return (Costs){{result->copy_in_seconds, side->machine->gpu.launch_us ? launches : 0, kernels,
                    side_finished_run(side) ? result->copy_out_seconds : 0}};
}

static Costs measured_costs(const Side *side) {
    const Measured *measured = &side->measured;
    return (Costs){{measured->copy_in_seconds, measured->launch_seconds, measured->kernel_seconds,
                    measured->copy_out_seconds}};
}

static double total_seconds(Costs costs) {
    double total = 0;
    for (int phase = 0; phase < WORK_PHASES; phase++)
        total += costs.seconds[phase];
    return total;
}

static bool is_measured(const Side *side) {
    return total_seconds(measured_costs(side)) > 0;
}

static unsigned count_rows(const Readings *readings) {
    unsigned rows = 0;
    FOR_EACH_READING (reading, readings)
        rows += 1 + is_measured(reading->side);
    return rows;
}

double timeline_height(const Readings *readings) {
    return 2.5 * GAP + ROW +
           count_rows(readings) * (readings->enlarged ? LARGE_ROW_PITCH : ROW_PITCH);
}

// Advances `at`. Returns the segment's box.
static Box draw_segment(const Axis *axis, Box row, Look look, double *at, double seconds) {
    double scale = axis->width / axis->end_seconds;
    Box box = {axis->x + *at * scale, row.y, seconds * scale, row.height};
    *at += seconds;
    if (seconds > 0)
        ui_bar(axis->ui, box, look);
    if (ui_hovered(axis->ui, box))
        ui_explain(axis->ui, box, "%s: %s, from %s", look.words, words_time(seconds).text,
                   words_time(*at - seconds).text);
    return box;
}

static void draw_totals(const Axis *axis, Box row, Costs costs) {
    double at = 0;
    for (int phase = 0; phase < WORK_PHASES; phase++)
        draw_segment(axis, row, phase_look(axis->ui, (Phase)phase), &at, costs.seconds[phase]);
}

// Launches too many to tell apart are drawn in batches: their launch costs, then their kernels.
static void draw_launches(const Axis *axis, Box row, const Side *side) {
    Ui *ui = axis->ui;
    const Program *program = side->program;
    g_autoptr(GArray) ends = survey_launch_ends(side_survey(side));
    uint64_t horizon = survey_horizon(side_survey(side)), start = 0;
    if (ends->len < program->launch_count)
        g_array_append_val(ends, horizon);
    Costs costs = simulated_costs(side);
    double at = 0, pixels = axis->width * total_seconds(costs) / axis->end_seconds;
    unsigned batch = 1 + (unsigned)(ends->len * 3 / fmax(pixels, 1));
    draw_segment(axis, row, phase_look(ui, PHASE_COPY_IN), &at, costs.seconds[PHASE_COPY_IN]);
    for (unsigned first = 0; first < ends->len; first += batch) {
        unsigned count = MIN(batch, ends->len - first);
        uint64_t end = MAX(g_array_index(ends, uint64_t, first + count - 1), start);
        draw_segment(axis, row, phase_look(ui, PHASE_LAUNCH), &at,
                     machine_launch_seconds(side->machine, first) +
                         (count - 1) * machine_launch_seconds(side->machine, 1));
        Look look = phase_look(ui, PHASE_KERNEL);
        Words name = words("kernel %s", program->kernels[program->launches[first].kernel].name);
        look.words = count > 1 ? "several kernels" : name.text;
        Box box = draw_segment(axis, row, look, &at,
                               (double)(end - start) / (side->machine->clock_mhz * 1e6));
        if (first && box.width > GAP)
            canvas_fill(ui->canvas, (Box){box.x, box.y, 1, box.height}, ui->canvas->theme.panel);
        start = end;
    }
    draw_segment(axis, row, phase_look(ui, PHASE_COPY_OUT), &at, costs.seconds[PHASE_COPY_OUT]);
}

static Box begin_row(const Axis *axis, Box *rows, double pitch, const char *title, Words total) {
    Ui *ui = axis->ui;
    Box row = box_inset(box_cut_top(rows, pitch), 0, 2);
    TextStyle style = ui_ink(ui, pitch > ROW_PITCH ? TEXT_BODY : TEXT_SMALL);
    ui_label(ui, box_cut_left(&row, axis->x - row.x), style, "%s", title);
    style.align = ALIGN_RIGHT;
    ui_label(ui, box_cut_right(&row, TOTAL_WIDTH), style, "%s", total.text);
    return row;
}

static Words measured_title(const Reading *reading) {
    return words("real %s, warm", reading->side->machine->name);
}

static Axis fit_axis(Ui *ui, Box rows, const Readings *readings) {
    double end = 1e-12, labels = 0;
    TextStyle style = ui_ink(ui, TEXT_BODY);
    FOR_EACH_READING (reading, readings) {
        end = fmax(end, fmax(total_seconds(simulated_costs(reading->side)),
                             total_seconds(measured_costs(reading->side))));
        labels = fmax(labels, canvas_text_width(ui->canvas, style, reading->title));
        if (is_measured(reading->side))
            labels =
                fmax(labels, canvas_text_width(ui->canvas, style, measured_title(reading).text));
    }
    labels = fmin(labels, rows.width / 4) + GAP;
    return (Axis){ui, rows.x + labels, rows.width - labels - TOTAL_WIDTH, end};
}

static void draw_key(Ui *ui, Box row, const Readings *readings) {
    Look looks[WORK_PHASES];

    for (int phase = 0; phase < WORK_PHASES; phase++)
        looks[phase] = phase_look(ui, (Phase)phase);
    ui_legend(ui, row, looks, any_gpu(readings) ? WORK_PHASES : 0, true);
}

static void draw_rows(Ui *ui, Box box, const Readings *readings) {
    Box rows = ui_panel(ui, box, "Timeline"), all = rows;
    draw_key(ui, (Box){box.x + 1.5 * TOTAL_WIDTH, box.y + GAP, box.width, ROW}, readings);
    double pitch = rows.height / count_rows(readings);
    Axis axis = fit_axis(ui, rows, readings);
    FOR_EACH_READING (reading, readings) {
        const Side *side = reading->side;
        Words total = words("%s%s", survey_ending(side_survey(side)) ? "" : "> ",
                            words_time(total_seconds(simulated_costs(side))).text);
        draw_launches(&axis, begin_row(&axis, &rows, pitch, reading->title, total), side);
        if (!is_measured(side))
            continue;
        Costs costs = measured_costs(side);
        draw_totals(&axis,
                    begin_row(&axis, &rows, pitch, measured_title(reading).text,
                              words_time(total_seconds(costs))),
                    costs);
    }
    double now = axis.x + axis.width * fmin(ui->session->seconds / axis.end_seconds, 1);
    if (ui->session->seconds < transport_span(ui->session).end_seconds)
        canvas_fill(ui->canvas, (Box){now - 1.5, all.y - 2, 3, all.height + 4},
                    ui->canvas->theme.ink);
    if (ui_click(ui, (Box){axis.x, all.y, axis.width, all.height}))
        transport_seek(ui->session,
                       (Mark){MARK_SECONDS, (ui->x - axis.x) / axis.width * axis.end_seconds});
}

static void add_costs(const Ui *ui, BarTable *table, Words heading, Costs costs) {
    unsigned column = table->column_count++;
    table->headings[column] = heading;
    for (int phase = 0; phase < WORK_PHASES; phase++) {
        double share = costs.seconds[phase] / fmax(total_seconds(costs), 1e-12);
        table->rows[phase].bars[column] =
            (Bar){share,
                  share > 0 ? words("%s, %s", words_time(costs.seconds[phase]).text,
                                    words_percent(share).text)
                            : words("–"),
                  phase_look(ui, (Phase)phase).colour, false};
    }
}

// Enlarged, it also adds up each kind of cost.
void draw_timeline(Ui *ui, Box box, const Readings *readings) {
    draw_rows(ui, box_cut_top(&box, timeline_height(readings)), readings);
    if (!readings->enlarged)
        return;
    box_cut_top(&box, GAP);
    BarTable table = {
        .title = "In all",
        .row_count = WORK_PHASES,
        .rows = {{.label = "copies in",
                  .explanation = "The inputs cross from the host's memory to the card's."},
                 {.label = "launches",
                  .explanation = "Each launch has a fixed cost before its first block runs."},
                 {.label = "kernels", .explanation = "The threads run."},
                 {.label = "copies out", .explanation = "The results cross back to the host."}}};
    FOR_EACH_READING (reading, readings) {
        const Side *side = reading->side;
        add_costs(ui, &table, words("%s", reading->title), simulated_costs(side));
        if (is_measured(side))
            add_costs(ui, &table, measured_title(reading), measured_costs(side));
    }
    bar_table_draw(ui, box, &table);
}

void write_timeline(const Reading *reading, GString *out) {
    const Side *side = reading->side;
    Costs costs = simulated_costs(side);
    double kernels = costs.seconds[PHASE_KERNEL], total = total_seconds(costs);
    g_string_append_printf(out, "%s spends %s%s in kernels", reading->subject.text,
                           survey_ending(side_survey(side)) ? "" : "at least ",
                           words_time(kernels).text);
    if (is_measured(side))
        g_string_append_printf(out, " from cold caches (a real %s: %s from warm ones)",
                               side->machine->name, words_time(side->measured.kernel_seconds).text);
    if (side->machine->arch == ARCH_GPU)
        g_string_append_printf(out, ", and %s on copies and launches.",
                               words_time(total - kernels).text);
    else
        g_string_append(out, ", with nothing to copy.");
}
