// The Charts view: why a run takes the time that it does. Any panel can fill the view.
#include "viz/views/charts/charts.h"

#include "viz/views/view.h"

#include <math.h>

enum { LEAST_CHART_HEIGHT = 296, OCCUPANCY_HEIGHT = 154 };

static Readings take_readings(Session *session) {
    Readings readings = {.count = session->side_count};
    for (unsigned i = 0; i < readings.count; i++)
        readings.work = MAX(readings.work, program_work(session->sides[i].program));
    for (unsigned i = 0; i < readings.count; i++) {
        Side *side = &session->sides[i];
        const Run *finished = side_finished_run(side);
        bool over = finished && side_cycle(side) >= survey_horizon(side_survey(side));
        Reading *reading = &readings.runs[i];
        *reading = (Reading){.side = side,
                             .title = side_title(session, side),
                             .subject = side_subject(session, side),
                             .ended = over ? finished : NULL};
        reading->counters =
            over ? run_result(reading->ended)->counters : run_counters(side_run(side));
        reading->roofline = roofline_of(side->machine, &reading->counters, readings.work);
    }
    return readings;
}

bool any_gpu(const Readings *readings) {
    FOR_EACH_READING (reading, readings)
        if (reading->side->machine->arch == ARCH_GPU)
            return true;
    return false;
}

static Panel enlarged_panel(const Session *session, const Readings *readings) {
    bool ours = session->enlarged >= PANEL_ROOFLINE &&
                (session->enlarged != PANEL_OCCUPANCY || any_gpu(readings));
    return ours ? session->enlarged : PANEL_ALL;
}

// A click on the timeline's bars seeks, so only its heading enlarges it.
static void draw_panel(Ui *ui, Box box, const Readings *readings, Panel panel) {
    static void (*const painters[])(Ui *, Box,
                                    const Readings *) = {[PANEL_ROOFLINE] = draw_roofline,
                                                         [PANEL_STALLS] = draw_stalls,
                                                         [PANEL_OCCUPANCY] = draw_occupancy,
                                                         [PANEL_TIMELINE] = draw_timeline,
                                                         [PANEL_FINDINGS] = draw_findings};
    painters[panel](ui, box, readings);
    Box heading = {box.x, box.y, box.width, ROW + GAP};
    ui_explain(ui, heading,
               readings->enlarged ? "Click to see all the charts." : "Click to enlarge.");
    if (ui_click(ui, panel == PANEL_TIMELINE ? heading : box))
        session_toggle_panel(ui->session, panel);
}

static void draw(Ui *ui, Box box) {
    Readings readings = take_readings(ui->session);
    Panel enlarged = enlarged_panel(ui->session, &readings);
    readings.enlarged = enlarged != PANEL_ALL;
    if (readings.enlarged) {
        draw_panel(ui, box, &readings, enlarged);
        return;
    }
    double frame = 2.5 * GAP + ROW, timeline = timeline_height(&readings);
    Box spare = box_inset(box, GAP, 0);
    spare.height -= LEAST_CHART_HEIGHT + timeline + frame + 2 * GAP;
    bool any;
    double findings = findings_height(ui, spare, &readings, &any);
    if (any) {
        draw_panel(ui, box_cut_bottom(&box, frame + findings), &readings, PANEL_FINDINGS);
        box_cut_bottom(&box, GAP);
    }
    draw_panel(ui, box_cut_bottom(&box, timeline), &readings, PANEL_TIMELINE);
    box_cut_bottom(&box, GAP);
    draw_panel(ui, box_cut_left(&box, round(box.width * 0.44)), &readings, PANEL_ROOFLINE);
    box_cut_left(&box, GAP);
    if (any_gpu(&readings)) {
        draw_panel(ui, box_cut_bottom(&box, fmax(OCCUPANCY_HEIGHT, round(box.height * 0.47))),
                   &readings, PANEL_OCCUPANCY);
        box_cut_bottom(&box, GAP);
    }
    draw_panel(ui, box, &readings, PANEL_STALLS);
}

static void write_summary(const Reading *reading, GString *out) {
    const Roofline *roofline = &reading->roofline;
    g_string_append_printf(out, "%s ", reading->subject.text);
    if (!isnan(roofline->rate))
        g_string_append_printf(out, "reaches %s of %s, and ", words_percent(roofline->share).text,
                               roofline->intensity < roofline->ridge ? "the speed that DRAM allows"
                                                                     : "its peak speed");
    write_largest_loss(reading, out);
}

static void write_not_begun(const Reading *reading, GString *out) {
    Phase phase = reading->side->moment.phase;
    g_string_append_printf(out, "%s has issued nothing yet%s.", reading->subject.text,
                           phase == PHASE_COPY_IN  ? ": its inputs are being copied to the card"
                           : phase == PHASE_LAUNCH ? ": its first kernel is being launched"
                                                   : "");
}

static void write_caption(Ui *ui, GString *out) {
    Readings readings = take_readings(ui->session);
    FOR_EACH_READING (reading, &readings) {
        if (out->len)
            g_string_append_c(out, ' ');
        Panel panel = enlarged_panel(ui->session, &readings);
        if (!reading->counters.count[COUNT_INSTRUCTIONS] && panel != PANEL_OCCUPANCY &&
            panel != PANEL_TIMELINE) {
            write_not_begun(reading, out);
            continue;
        }
        switch (panel) {
        case PANEL_ROOFLINE: write_roofline(reading, readings.work, out); break;
        case PANEL_STALLS: write_stalls(reading, out); break;
        case PANEL_OCCUPANCY: write_occupancy(reading, out); break;
        case PANEL_TIMELINE: write_timeline(reading, out); break;
        case PANEL_FINDINGS: write_findings(ui, reading, out); break;
        default: write_summary(reading, out);
        }
    }
    g_string_truncate(out, strlen(g_strchomp(out->str)));
}

// The overview, then each panel in turn.
static void turn(Ui *ui, int by) {
    const int count = PANEL_FINDINGS - PANEL_ROOFLINE + 2;
    Session *session = ui->session;
    Readings readings = take_readings(session);
    do {
        int at =
            session->enlarged < PANEL_ROOFLINE ? 0 : (int)session->enlarged - PANEL_ROOFLINE + 1;
        at = (at + count + by) % count;
        session->enlarged = at ? (Panel)(PANEL_ROOFLINE + at - 1) : PANEL_ALL;
    } while (enlarged_panel(session, &readings) != session->enlarged);
}

static void press_previous(Ui *ui) {
    turn(ui, -1);
}

static void press_next(Ui *ui) {
    turn(ui, 1);
}

const View charts_view = {
    .title = "Charts",
    .arch = ARCH_BOTH,
    .whole = true,
    .draw = draw,
    .write_caption = write_caption,
    .keys = (const Key[]){{"Down", "enlarge the next chart", press_next},
                          {"Up", "enlarge the previous chart", press_previous},
                          {0}},
    .state_bytes = sizeof(Verdicts),
};
