// The row at the bottom: buttons, the timeline and the speed.
#include "viz/frame/parts.h"

#include <math.h>

enum { ICON_WIDTH = 34, SLIDER_WIDTH = 130, TOGGLES_WIDTH = 176 };

void controls_play_or_pause(Session *session) {
    Span span = transport_span(session);
    if (transport_playing(session)) {
        transport_pause(session);
        return;
    }
    if (span.complete && session->seconds >= span.end_seconds)
        transport_seek(session, MARK_START);
    transport_play(session, MARK_END);
}

static void set_speed(Session *session, double speed) {
    transport_set_speed(session, speed >= transport_top_speed(session) ? FLAT_OUT : speed);
}

void controls_scale_speed(Session *session, double factor) {
    set_speed(session, fmin(transport_speed(session), transport_top_speed(session)) * factor);
}

void controls_drag(Frame *frame) {
    Session *session = frame->ui.session;
    Box track = frame->drag == DRAG_TIMELINE ? frame->timeline : frame->speed_slider;
    double share = (frame->ui.x - track.x) / track.width;
    if (isnan(share))
        return;
    if (frame->drag == DRAG_TIMELINE)
        timeline_seek(session, share);
    else if (frame->drag == DRAG_SPEED)
        set_speed(session,
                  SLOWEST_SPEED * pow(transport_top_speed(session) / SLOWEST_SPEED, share));
}

// Shapes side by side: '<' and '>' are triangles, '|' is a bar and ' ' a gap.
static void draw_icon(Canvas *canvas, Box box, const char *shapes, Colour colour) {
    const double triangle = 10, bar = 3.5, half = 7;
    double x = box.x + box.width / 2, y = box.y + box.height / 2;
    for (const char *shape = shapes; *shape; shape++)
        x -= (*shape == '<' || *shape == '>' ? triangle : bar) / 2;
    for (const char *shape = shapes; *shape; shape++) {
        bool pointed = *shape == '<' || *shape == '>';
        if (pointed) {
            double base = *shape == '>' ? x : x + triangle;
            cairo_move_to(canvas->cr, base, y - half);
            cairo_line_to(canvas->cr, base, y + half);
            cairo_line_to(canvas->cr, *shape == '>' ? x + triangle : x, y);
        } else if (*shape == '|') {
            cairo_rectangle(canvas->cr, x, y - half, bar, 2 * half);
        }
        x += pointed ? triangle : bar;
    }
    canvas_colour(canvas, colour);
    cairo_fill(canvas->cr);
}

static bool icon_button(Ui *ui, Box *row, const char *shapes, bool main, const char *explanation) {
    const Theme *theme = &ui->canvas->theme;
    Box box = box_inset(box_cut_left(row, (main ? 1.5 : 1) * ICON_WIDTH + 4), 2, main ? 7 : 10);
    bool hovered = ui_explain(ui, box, "%s", explanation);
    canvas_round(ui->canvas, box, 5, ui_button_colour(ui, main, hovered));
    draw_icon(ui->canvas, box, shapes, main ? theme->paper : theme->ink);
    return ui_click(ui, box);
}

static void draw_buttons(Ui *ui, Box *row) {
    Session *session = ui->session;
    if (icon_button(ui, row, "|<<", false, "Back to the start (Home)"))
        transport_seek(session, MARK_START);
    if (icon_button(ui, row, "<|", false, "One cycle back (←)"))
        transport_step(session, STEP_CYCLE, true);
    if (icon_button(ui, row, transport_playing(session) ? "| |" : ">", true,
                    "Play or pause (Space)"))
        controls_play_or_pause(session);
    if (icon_button(ui, row, "|>", false, "One cycle on (→)"))
        transport_step(session, STEP_CYCLE, false);
    box_cut_left(row, GAP / 2.0);
    if (ui_button(ui, row, "Instruction", false,
                  "On to the selected warp's next instruction (Shift+→)"))
        transport_step(session, STEP_INSTRUCTION, false);
    if (ui_button(ui, row, "Event", false, "Skip the wait, to the next thing that happens (n)"))
        transport_step(session, STEP_EVENT, false);
}

static Words speed_words(double speed) {
    if (speed >= FLAT_OUT)
        return words("flat out");
    int thousands = speed < 999.5 ? 0 : speed < 999500 ? 1 : speed < 999.5e6 ? 2 : 3;
    return words("%.3g%s cycles/s", speed / pow(1000, thousands),
                 (const char *[]){"", "k", "M", "G"}[thousands]);
}

static void draw_speed(Frame *frame, Box box) {
    Ui *ui = &frame->ui;
    const Theme *theme = &ui->canvas->theme;
    double speed = transport_speed(ui->session);
    double share =
        fmin(log(speed / SLOWEST_SPEED) / log(transport_top_speed(ui->session) / SLOWEST_SPEED), 1);
    frame->speed_slider = box;
    ui_explain(ui, box, "Simulated cycles for each second of yours. Drag it, or press + and -.");
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    style.align = ALIGN_CENTRE;
    ui_label(ui, (Box){box.x, box.y + 5, box.width, ROW}, style, "%s", speed_words(speed).text);
    double y = box.y + box.height - 15;
    canvas_round(ui->canvas, (Box){box.x, y - 2, box.width, 4}, 2, theme->grid);
    canvas_round(ui->canvas, (Box){box.x + share * box.width - 6, y - 6, 12, 12}, 6, theme->ink);
}

static void draw_toggles(Frame *frame, Box row) {
    Ui *ui = &frame->ui;
    if (ui_button(ui, &row, "What if?", frame->what_if.open, "Change a size or the machine (w)"))
        frame_key(frame, "w");
    if (ui_button(ui, &row, "Source", false, "Show or hide the source (s)"))
        frame_key(frame, "s");
    if (ui_button(ui, &row, "?", frame->help, "All the keys (?)"))
        frame_key(frame, "?");
}

void controls_draw(Frame *frame, Box box) {
    draw_buttons(&frame->ui, &box);
    Box toggles = box_cut_right(&box, TOGGLES_WIDTH);
    draw_speed(frame, box_inset(box_cut_right(&box, SLIDER_WIDTH + 4 * GAP), 2 * GAP, 0));
    box_cut_left(&box, 1.5 * GAP);
    box_cut_right(&box, GAP);
    frame->timeline = box;
    timeline_draw(&frame->ui, box);
    draw_toggles(frame, toggles);
}
