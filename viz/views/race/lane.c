// One side of the race: who it is, what it is doing, its outputs, and a few large figures.
#include "viz/session/transport.h"
#include "viz/views/race/race.h"

#include <math.h>
#include <string.h>

enum { HEADING_HEIGHT = 30, STATUS_HEIGHT = 26, FIGURES_WIDTH = 132, FIGURE_HEIGHT = 78 };

Look race_phase_look(const Ui *ui, const Side *side, Phase phase) {
    const Theme *theme = &ui->canvas->theme;
    Colour grey = colour_mix(theme->paper, theme->ink, 0.3);
    switch (phase) {
    case PHASE_COPY_IN: return (Look){grey, "in", "copy in"};
    case PHASE_LAUNCH: return (Look){colour_mix(theme->paper, theme->ink, 0.62), NULL, "launch"};
    case PHASE_COPY_OUT: return (Look){grey, "out", "copy out"};
    case PHASE_KERNEL:
    case PHASE_DONE: break;
    }
    return (Look){ui_side_colour(ui, side), NULL, "computing"};
}

static void draw_heading(Ui *ui, Box row, const Side *side) {
    const Machine *machine = side->machine;
    const char *title = side_title(ui->session, side);
    TextStyle style = {.size = TEXT_LARGE, .colour = ui_side_colour(ui, side), .bold = true};
    if (session_has_rivals(ui->session)) // a program's name is longer
        style.size = TEXT_TITLE;
    ui_explain(ui, row, "%s on %s. %s.", side->program->file, machine->name, machine->description);
    double width = fmin(canvas_text_width(ui->canvas, style, title), row.width / 2);
    ui_label(ui, box_cut_left(&row, width + GAP), style, "%s", title);
    style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_RIGHT;
    ui_label(ui, row, style, "%s%s · %s · %.3g GHz", machine->name, machine->modified ? "*" : "",
             words_plural(machine_units(machine), machine->arch == ARCH_GPU ? "SM" : "core").text,
             machine->clock_mhz / 1000);
}

// A bar that fills as a copy, a launch or the work goes on.
static void draw_status(Ui *ui, Box row, const Standing *standing) {
    const Theme *theme = &ui->canvas->theme;
    const Side *side = standing->side;
    Colour colour = standing->failed ? theme->hues[HUE_RED]
                                     : race_phase_look(ui, side, side->moment.phase).colour;
    bool ended = standing->done || standing->failed;
    double share = standing->running ? standing->work_share : side->moment.fraction;
    canvas_fill(ui->canvas, row, ended ? colour : theme->grid);
    if (!ended && share > 0)
        canvas_fill(
            ui->canvas, (Box){row.x, row.y, row.width * share, row.height},
            colour_mix(colour, theme->paper,
                       side->moment.phase == PHASE_COPY_IN || side->moment.phase == PHASE_COPY_OUT
                           ? 0
                           : 0.5));
    TextStyle style = {
        .size = TEXT_BODY, .colour = ended ? ink_on(colour) : theme->ink, .bold = ended};
    ui_label(ui, box_inset(row, GAP, 0), style, "%s", race_status(standing).text);
}

// Takes its room from the top of the column, and returns that.
static Box draw_figure(Ui *ui, Box *column, Colour colour, const char *figure,
                       const char *meaning) {
    Box room = box_cut_top(column, FIGURE_HEIGHT), rest = room;
    TextStyle style = {.size = TEXT_HUGE - 4, .colour = colour, .bold = true};
    while (style.size > TEXT_TITLE && canvas_text_width(ui->canvas, style, figure) > room.width)
        style.size -= 2;
    ui_label(ui, box_cut_top(&rest, TEXT_HUGE), style, "%s", figure);
    canvas_paragraph(ui->canvas, rest, ui_faint(ui, TEXT_SMALL), meaning);
    return room;
}

static double recent_throughput(const Ui *ui, const Standing *standing) {
    const Side *side = standing->side;
    Survey *survey = side_survey(side);
    uint64_t cycle = side->moment.cycle, cycles = survey_horizon(survey) / RECENT_PARTS + 1;
    double now = survey_seconds(survey, cycle);
    double since = survey_seconds(survey, cycle - MIN(cycles, cycle));
    bool working = standing->running || side->moment.phase == PHASE_LAUNCH;
    return working ? race_throughput(ui->state, standing, since, now) : 0;
}

static void draw_progress(Ui *ui, Box column, const Standing *standing) {
    const RaceState *race = ui->state;
    const Side *side = standing->side;
    Colour ink = ui->canvas->theme.ink;
    bool gpu = side->machine->arch == ARCH_GPU, flops = race->measure == COUNT_FLOPS;
    Box box = isnan(standing->work_share)
                  ? draw_figure(ui, &column, ink,
                                words_count(run_progress(side_run(side)).instructions).text,
                                gpu ? "warp instructions so far" : "instructions so far")
                  : draw_figure(ui, &column, ink, words_percent(standing->work_share).text,
                                "of its instructions done");
    ui_explain(ui, box,
               "What it has executed so far; as a share of the whole run, once that is known.");
    if (standing->failed)
        return;
    box = draw_figure(
        ui, &column, gpu && standing->threads ? ui->canvas->theme.hues[HUE_GREEN] : ink,
        words_count(standing->threads).text,
        words("thread%s %s", standing->threads == 1 ? "" : "s", gpu ? "under way" : "running")
            .text);
    ui_explain(ui, box, "%s",
               gpu ? "Threads that are on an SM now. The elements that their blocks have yet to "
                     "write are green."
                   : "Threads that the cores are executing now. A ring marks each core's latest "
                     "new element.");
    box = draw_figure(ui, &column, ink, words_number(recent_throughput(ui, standing)).text,
                      flops ? "billion operations a second" : "billion instructions a second");
    ui_explain(ui, box, "%s",
               flops ? "GFLOP/s just now: billions of floating-point operations a second."
                     : "Each thread's instructions count, just now.");
}

// As in the report, a margin of less than 1% is not given as a figure.
static bool draw_margin(Ui *ui, Box *column, const Side *side, Race race, const char *terms) {
    bool wins =
        race.winner == side - ui->session->sides && isfinite(race.speedup) && race.speedup >= 1.01;
    if (wins)
        draw_figure(ui, column, ui_side_colour(ui, side),
                    words("%s×", words_number(race.speedup).text).text,
                    words("as fast%s", terms).text);
    return wins;
}

static void draw_result(Ui *ui, Box column, const Standing *standing) {
    const RaceState *race = ui->state;
    const Side *side = standing->side;
    const RunResult *result = run_result(standing->ending->outcome.run);
    bool copies = race->standings[race->count - 1].side->machine->arch == ARCH_GPU;
    bool wins = false;
    if (race->compared && race_is_over(race)) {
        ui_explain(ui, column, "%s", race->verdict);
        wins = draw_margin(ui, &column, side, race->comparison.total,
                           copies ? ", copies included" : "");
        wins |=
            copies && draw_margin(ui, &column, side, race->comparison.kernel, " in kernels alone");
    }
    Colour ink = ui->canvas->theme.ink;
    draw_figure(ui, &column, ink, words_time(result->kernel_seconds).text, "computing");
    if (side->machine->arch == ARCH_GPU && !wins)
        draw_figure(ui, &column, ink,
                    words_time(result->total_seconds - result->kernel_seconds).text,
                    "in copies and launches");
}

void race_draw_lane(Ui *ui, Box box, const Standing *standing) {
    box = ui_panel(ui, box, NULL);
    draw_heading(ui, box_cut_top(&box, HEADING_HEIGHT), standing->side);
    draw_status(ui, box_cut_top(&box, STATUS_HEIGHT), standing);
    box_cut_top(&box, GAP / 2.0);
    Box column = box_cut_right(&box, FIGURES_WIDTH);
    box_cut_right(&box, 1.5 * GAP);
    box_cut_top(&column, GAP);
    if (standing->done && standing->ending)
        draw_result(ui, column, standing);
    else
        draw_progress(ui, column, standing);
    race_draw_arrays(ui, box, standing);
}
