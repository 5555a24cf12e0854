// The report's findings, beside the charts.
#include "viz/views/charts/charts.h"

static const Findings *findings_for(Ui *ui, const Reading *reading) {
    static const Findings none;
    Verdicts *verdicts = ui->state;
    ptrdiff_t index = reading->side - ui->session->sides;
    if (reading->ended && !verdicts->known[index]) {
        verdicts->findings[index] = findings_of(reading->ended);
        verdicts->known[index] = true;
    }
    return reading->ended ? &verdicts->findings[index] : &none;
}

// "GPU, line 12: ". The copies of a CUDA program have no line.
static Words finding_place(const Readings *readings, const Reading *reading,
                           const Finding *finding) {
    int line = side_line_number(reading->side, finding->line);
    if (readings->count == 1)
        return line ? words("Line %d: ", line) : (Words){0};
    return line ? words("%.60s, line %d: ", reading->title, line)
                : words("%.60s: ", reading->title);
}

// Returns its height. With `draw` false, or if it does not fit, it is only measured.
static double draw_finding(Ui *ui, Box room, const Readings *readings, const Reading *reading,
                           const Finding *finding, bool draw) {
    TextStyle style = ui_ink(ui, readings->enlarged ? TEXT_TITLE : TEXT_SMALL);
    g_autofree char *text =
        g_strconcat(finding_place(readings, reading, finding).text, finding->message, NULL);
    Box stripe = box_cut_left(&room, 1.5 * GAP);
    double height = canvas_paragraph_extent(ui->canvas, room.width, style, text).height;
    if (draw && height <= room.height) {
        room.height = height + 1;
        canvas_fill(ui->canvas, (Box){stripe.x, room.y, GAP / 2.0, height},
                    ui_side_colour(ui, reading->side));
        canvas_paragraph(ui->canvas, room, style, text);
        if (ui_hovered(ui, room) && reading->side == session_side(ui->session))
            ui->session->hover.line = finding->line;
    }
    return height + (readings->enlarged ? 2 * GAP : GAP / 2.0);
}

typedef struct {
    unsigned shown, total;
    double height;
} Listing;

// The runs take turns, each with its costliest first, for as long as there is room.
static Listing list_findings(Ui *ui, Box room, const Readings *readings, bool draw) {
    Listing listing = {0};
    for (unsigned rank = 0; rank < MAX_FINDINGS; rank++)
        for (unsigned i = readings->count; i-- > 0;) {
            const Findings *findings = findings_for(ui, &readings->runs[i]);
            if (rank >= findings->count || listing.total++ > listing.shown)
                continue;
            double height =
                draw_finding(ui, room, readings, &readings->runs[i], &findings->items[rank], false);
            if (height > room.height + GAP / 2.0)
                continue;
            draw_finding(ui, box_cut_top(&room, height), readings, &readings->runs[i],
                         &findings->items[rank], draw);
            listing.shown++;
            listing.height += height;
        }
    return listing;
}

double findings_height(Ui *ui, Box room, const Readings *readings, bool *any) {
    Listing listing = list_findings(ui, room, readings, false);
    *any = listing.total;
    return listing.height;
}

void draw_findings(Ui *ui, Box box, const Readings *readings) {
    Listing listing = list_findings(ui, ui_panel(ui, box, "Findings"), readings, true);
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_RIGHT;
    if (listing.shown < listing.total)
        ui_label(ui, (Box){box.x, box.y + GAP, box.width - GAP, ROW}, style,
                 readings->enlarged ? "%u more do not fit" : "click for %u more",
                 listing.total - listing.shown);
}

void write_findings(Ui *ui, const Reading *reading, GString *out) {
    unsigned count = findings_for(ui, reading)->count;
    g_string_append_printf(out, "%s: %s.", reading->title,
                           !reading->ended ? "its findings appear when its last kernel ends"
                           : !count        ? "no one cause took a notable share of its time"
                           : count == 1    ? "one cause took a notable share of its time"
                                           : words("%u causes, the costliest first", count).text);
}
