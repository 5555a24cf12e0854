// The frame's sentences: the caption, a tour's words, the hover explanation and passing notices.
#include "viz/frame/parts.h"

#include <math.h>

enum { HINT_WIDTH = 440, GUIDE_TITLE_WIDTH = 360 };

// At the largest size that fits, in the middle of the box's height.
static void draw_fitted(Ui *ui, Box box, TextStyle style, const char *text) {
    double height = canvas_paragraph_extent(ui->canvas, box.width, style, text).height;
    while (height > box.height && style.size > TEXT_SMALL) {
        style.size -= 2;
        height = canvas_paragraph_extent(ui->canvas, box.width, style, text).height;
    }
    box_cut_top(&box, floor(fmax(box.height - height, 0) / 2));
    canvas_paragraph(ui->canvas, box, style, text);
}

static void write_diagnostic(const Diagnostic *diagnostic, GString *out) {
    if (diagnostic->place.line)
        g_string_append_printf(out, " at line %d", diagnostic->place.line);
    g_string_append_printf(out, ": %s%s", diagnostic->message,
                           g_str_has_suffix(diagnostic->message, "?") ? "" : ".");
}

// Replaces the view's caption if something has gone wrong, and returns whether it has.
static bool write_trouble(Session *session, GString *out) {
    if (session->problems->len) {
        g_string_assign(out, "Not loaded, so the earlier run is still shown. There is an error");
        write_diagnostic(session->problems->pdata[0], out);
        return true;
    }
    for (unsigned turn = 0; turn < session->side_count; turn++) {
        unsigned i = (session->active + turn) % session->side_count;
        const Side *side = &session->sides[i];
        const Diagnostic *failure = session_shows(session, i) ? side_failure(side) : NULL;
        const Incident *incident = session_shows(session, i) ? side_incident(side) : NULL;
        if (incident && !incident->fatal) {
            g_string_printf(out, "The %s run goes wrong", side_title(session, side));
            write_diagnostic(incident->diagnostic, out);
            g_string_append(out, " A card would carry on, and so will Play.");
            return true;
        }
        if (!failure)
            continue;

        g_string_printf(out, "The %s run %s", side_title(session, side),
                        side_finished_run(side) ? "fails its check" : "stops");
        write_diagnostic(failure, out);
        g_string_append(out, side_fault(side) ? " Step back to see how it got here." : "");
        return true;
    }
    return false;
}

void caption_draw(Frame *frame, Box box) {
    Ui *ui = &frame->ui;
    TextStyle style = ui_ink(ui, TEXT_TITLE);
    if (write_trouble(ui->session, frame->caption))
        style.colour = ui->canvas->theme.hues[HUE_RED];
    else if (ui->session->guide.turn)
        style = ui_faint(ui, TEXT_BODY);
    draw_fitted(ui, box_inset(box, GAP / 2.0, 1), style, frame->caption->str);
}

void guide_draw(Ui *ui, Box box) {
    const Guide *guide = &ui->session->guide;
    const Theme *theme = &ui->canvas->theme;
    box_cut_top(&box, 4);
    canvas_round(ui->canvas, box, 6, colour_mix(theme->paper, theme->hues[HUE_SKY], 0.2));
    Box left = box_inset(box_cut_left(&box, GUIDE_TITLE_WIDTH + GAP), GAP, 3);
    box_cut_right(&box, GAP);
    draw_fitted(ui, box, ui_ink(ui, TEXT_TITLE), guide->text ? guide->text : "");
    Box row = box_cut_bottom(&left, BUTTON_HEIGHT);
    TextStyle style = ui_ink(ui, TEXT_TITLE);
    style.bold = true;
    draw_fitted(ui, left, style, guide->title ? guide->title : "");
    bool back = ui_button(ui, &row, "‹ Back", false, "The scene before (Page Up)");
    bool next = ui_button(ui, &row, "Next ›", false, "The next scene (Page Down)");
    ui_label(ui, box_inset(row, GAP, 0), ui_faint(ui, TEXT_SMALL), "%u of %u", guide->page + 1,
             guide->page_count);
    if (back || next)
        guide->turn(guide->context, ui->session, next ? 1 : -1);
}

static Box measure_bubble(Ui *ui, const char *text) {
    Box extent = canvas_paragraph_extent(ui->canvas, HINT_WIDTH, ui_ink(ui, TEXT_BODY), text);
    return box_inset(extent, -GAP, -GAP);
}

static void draw_bubble(Ui *ui, Box box, const char *text) {
    const Theme *theme = &ui->canvas->theme;
    canvas_round(ui->canvas, box, 6, colour_mix(theme->ink, theme->paper, 0.08));
    canvas_paragraph(ui->canvas, (Box){box.x + GAP, box.y + GAP, HINT_WIDTH, box.height},
                     (TextStyle){.size = TEXT_BODY, .colour = theme->paper}, text);
}

void hint_draw(Ui *ui, Box page) {
    const double clearance = 22; // of the pointer's arrow
    if (!ui->hint->len)
        return;
    Box box = measure_bubble(ui, ui->hint->str);
    box.x = fmin(ui->x + GAP, page.width - box.width - GAP);
    box.y = ui->y + clearance + box.height < page.height ? ui->y + clearance
                                                         : fmax(ui->y - clearance - box.height, 0);
    draw_bubble(ui, box, ui->hint->str);
}

void notice_draw(Frame *frame, Box box) {
    Session *session = frame->ui.session;
    const char *text = frame->notice;
    if (reloader_busy(frame->reloader))
        text = "loading…";
    else if (!transport_caught_up(session) && !transport_playing(session))
        text = "simulating up to there…";
    if (!text)
        return;
    Box bubble = measure_bubble(&frame->ui, text);
    bubble.x = box.x + (box.width - bubble.width) / 2;
    bubble.y = box.y + box.height - bubble.height - GAP;
    draw_bubble(&frame->ui, bubble, text);
}
