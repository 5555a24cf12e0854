#include "viz/views/parts.h"

#include "sim/analysis/wording.h"

#include <math.h>

enum { TITLE_HEIGHT = 26 };

Colour tint(const Ui *ui, Hue hue, double strength) {
    return colour_mix(ui->canvas->theme.paper, ui->canvas->theme.hues[hue], strength);
}

TextStyle code_style(Colour colour) {
    return (TextStyle){.size = TEXT_SMALL, .colour = colour, .monospace = true};
}

TextStyle heading_style(const Ui *ui) {
    return (TextStyle){.size = TEXT_SMALL, .colour = ui->canvas->theme.ink, .bold = true};
}

TextStyle centred(TextStyle style) {
    style.align = ALIGN_CENTRE;
    return style;
}

void draw_code(Ui *ui, Box box, TextStyle style, const char *text) {
    long room = (long)(box.width / CHARACTER_WIDTH * TEXT_SMALL / style.size);
    if (room < 1)
        return;
    Words shown = words("%s", text);
    if (g_utf8_strlen(text, -1) > room)
        shown = words("%.*s…", (int)(g_utf8_offset_to_pointer(text, room - 1) - text), text);
    canvas_text(ui->canvas, box.x + box.width * style.align / ALIGN_RIGHT, box.y + box.height / 2,
                style, shown.text);
}

Box draw_titled_panel(Ui *ui, Box box, Panel panel, const char *title, Box *row) {
    canvas_round(ui->canvas, box, 6, ui->canvas->theme.panel);
    Box inside = box_inset(box, GAP, GAP / 2.0);
    *row = box_cut_top(&inside, TITLE_HEIGHT);
    if (panel != PANEL_ALL) {
        bool enlarged = ui->session->enlarged == panel;
        Box button = box_inset(box_cut_right(row, 72), 0, 2);
        box_cut_right(row, GAP);
        if (ui_button(ui, &button, enlarged ? "Shrink" : "Enlarge", enlarged,
                      "Gives this panel the whole view, or shares it again (z)."))
            session_toggle_panel(ui->session, panel);
    }
    TextStyle style = heading_style(ui);
    style.size = TEXT_BODY;
    double width = MIN(ceil(canvas_text_width(ui->canvas, style, title)), row->width / 2);
    ui_label(ui, box_cut_left(row, width), style, "%s", title);
    box_cut_left(row, 1.5 * GAP);
    return inside;
}

void draw_notice(Ui *ui, Box box, const char *text) {
    ui_label(ui, box, centred(ui_faint(ui, TEXT_BODY)), "%s", text);
}

void draw_arrowhead(Ui *ui, double from_x, double from_y, double x, double y, double size,
                    Colour colour) {
    cairo_t *cr = ui->canvas->cr;
    double length = hypot(x - from_x, y - from_y);
    double dx = (x - from_x) / length * size, dy = (y - from_y) / length * size;
    canvas_colour(ui->canvas, colour);
    cairo_move_to(cr, x, y);
    cairo_line_to(cr, x - dx - 0.6 * dy, y - dy + 0.6 * dx);
    cairo_line_to(cr, x - dx + 0.6 * dy, y - dy - 0.6 * dx);
    cairo_fill(cr);
}

void draw_lane(Ui *ui, Box cell, unsigned lane, Colour colour, bool faults) {
    Words number = words("%u", lane);
    Look look = {faults ? tint(ui, HUE_RED, 1) : colour, faults ? "✕" : number.text, NULL};
    cell = box_inset(cell, cell.width > 8 ? 1 : 0.25, 1);
    ui_bar(ui, cell, cell.width > 18 || faults ? look : (Look){.colour = colour});
    if (faults)
        canvas_outline(ui->canvas, cell, 2, ui->canvas->theme.ink);
}

void select_unit(Side *side, int64_t unit) {
    int64_t units = machine_units(side->machine);
    side->focus.unit = (unsigned)((unit + units) % units);
    side->focus.block = side->focus.issue_cycle = side->focus.warp = side->focus.lane = NONE;
}

void select_previous_unit(Ui *ui) {
    Side *side = session_side(ui->session);
    select_unit(side, (int64_t)side->focus.unit - 1);
}

void select_next_unit(Ui *ui) {
    Side *side = session_side(ui->session);
    select_unit(side, side->focus.unit + 1);
}
