// The panel that answers "what if?": it changes a size or a machine, and says what that did.
#include "viz/frame/dials.h"
#include "viz/frame/parts.h"
#include "viz/scale.h"

#include <string.h>

enum { DIAL_HEIGHT = 24, LEAST_VALUE_WIDTH = 80, LONGEST_VALUE = 40 };

static void stop_typing(WhatIf *panel) {
    if (panel->typed)
        g_string_free(g_steal_pointer(&panel->typed), true);
}

void what_if_close(Frame *frame) {
    stop_typing(&frame->what_if);
    if (frame->what_if.open && frame->ui.session->problems->len)
        reloader_dismiss(frame->reloader);
    frame->what_if.open = false;
}

static Times times_of(const Side *side) {
    const Run *finished = side_finished_run(side);
    if (!finished)
        return (Times){0};
    const RunResult *result = run_result(finished);
    return (Times){result->kernel_seconds, result->total_seconds};
}

static void try_settings(Frame *frame, char **settings) {
    Session *session = frame->ui.session;
    for (unsigned i = 0; i < MAX_SIDES; i++)
        frame->what_if.was[i] = i < session->side_count ? times_of(&session->sides[i]) : (Times){0};
    frame->what_if.was_loads = session->loads + 1;
    stop_typing(&frame->what_if);
    reloader_ask(frame->reloader, settings, RELOAD_WHAT_IF);
}

static void try_value(Frame *frame, const Dial *dial, const char *value) {
    try_settings(frame, dial_settings(dial, reloader_settings(frame->reloader), value));
}

static bool draw_turner(Ui *ui, Box box, const char *sign) {
    TextStyle style = ui_ink(ui, TEXT_BODY);
    style.align = ALIGN_CENTRE;
    canvas_round(ui->canvas, box_inset(box, 1, 1.5), 4,
                 ui_button_colour(ui, false, ui_hovered(ui, box)));
    ui_label(ui, box, style, "%s", sign);
    return ui_click(ui, box);
}

static void draw_dial(Frame *frame, Box row, const Dial *dial, int index) {
    Ui *ui = &frame->ui;
    WhatIf *panel = &frame->what_if;
    const Theme *theme = &ui->canvas->theme;
    bool chosen = index == panel->row, heading = !dial->param && !dial->key;
    if (chosen)
        canvas_round(ui->canvas, box_inset(row, -4, 0), 4,
                     colour_mix(theme->panel, theme->hues[HUE_SKY], 0.3));
    if (heading)
        canvas_fill(ui->canvas, (Box){row.x, row.y - 0.5, row.width, 1}, theme->faint_ink);
    ui_explain(ui, row, "%s\nClick the value to type another.",
               dial->key ? dial->key->meaning
               : heading ? dial->machine->description
                         : session_side(ui->session)->program->lines[dial->param->line - 1]);
    TextStyle style = ui_ink(ui, TEXT_SMALL);
    style.bold = heading;
    Words value = chosen && panel->typed ? words("%s▏", panel->typed->str) : dial_value(dial);
    Box more = box_cut_right(&row, DIAL_HEIGHT);
    Box field = box_cut_right(&row, CLAMP(canvas_text_width(ui->canvas, style, value.text) + GAP,
                                          LEAST_VALUE_WIDTH, row.width / 2));
    Box less = box_cut_right(&row, DIAL_HEIGHT);
    ui_label(ui, row, style, "%s", dial->label);
    int turn = draw_turner(ui, less, "‹") ? -1 : 0;
    if (chosen && panel->typed)
        canvas_fill(ui->canvas, box_inset(field, 1, 2), theme->paper);
    style.align = ALIGN_CENTRE;
    ui_label(ui, field, style, "%s", value.text);
    bool typing = ui_click(ui, field);
    turn += draw_turner(ui, more, "›");
    if (turn || typing) {
        stop_typing(panel);
        panel->row = index;
        panel->typed = typing ? g_string_new(NULL) : NULL;
        frame->tabbed = typing ? NONE : frame->tabbed;
    }
    if (turn)
        try_value(frame, dial, dial_turn(dial, turn).text);
}

static void draw_change(Ui *ui, Box row, TextStyle style, const char *label, double was,
                        double now) {
    Words before = words_time(was), answer = now ? words_time(now) : words("…");
    if (now && was)
        answer = strcmp(before.text, answer.text) == 0 ? words("still %s", answer.text)
                                                       : words("%s → %s", before.text, answer.text);
    TextStyle figure = ui_ink(ui, TEXT_BODY);
    figure.bold = style.bold;
    ui_explain(ui, row, "The time of the whole run, before and after the last change.");
    ui_label(ui, box_cut_right(&row, canvas_text_width(ui->canvas, figure, answer.text)), figure,
             "%s", answer.text);
    box_cut_right(&row, GAP);
    ui_label(ui, row, style, "%s", label);
}

// From the bottom of the box. Copies can hide what a change did to the kernel, so both are given.
static void draw_answer(Frame *frame, Box *box, unsigned index) {
    Ui *ui = &frame->ui;
    const Side *side = &ui->session->sides[index];
    Times now = times_of(side), was = frame->what_if.was_loads == ui->session->loads
                                          ? frame->what_if.was[index]
                                          : (Times){0};
    TextStyle style = {.size = TEXT_BODY, .colour = ui_side_colour(ui, side), .bold = true};
    if (side->machine->arch == ARCH_GPU)
        draw_change(ui, box_cut_bottom(box, ROW + 2), ui_faint(ui, TEXT_SMALL), "with copies",
                    was.total_seconds, now.total_seconds);
    draw_change(ui, box_cut_bottom(box, ROW + 2), style, side_title(ui->session, side),
                was.kernel_seconds, now.kernel_seconds);
}

static void draw_dials(Frame *frame, Box box) {
    Ui *ui = &frame->ui;
    WhatIf *panel = &frame->what_if;
    g_autoptr(GArray) dials = dials_list(ui->session);
    int count = (int)dials->len, room = (int)(box.height / DIAL_HEIGHT);
    if (ui_hovered(ui, box) && ui->scroll) {
        stop_typing(panel);
        panel->row += (int)ui->scroll;
    }
    panel->row = CLAMP(panel->row, 0, count - 1);
    panel->first_row = CLAMP(panel->first_row, panel->row + 2 - room, panel->row - 1);
    panel->first_row = MAX(MIN(panel->first_row, count - room), 0);
    ui_scroll_bar(ui, box_inset(box, -3, 0), panel->first_row, room, count);
    for (int i = panel->first_row; i < MIN(count, panel->first_row + room); i++)
        draw_dial(frame, box_cut_top(&box, DIAL_HEIGHT), &g_array_index(dials, Dial, i), i);
}

void what_if_draw(Frame *frame, Box box) {
    const double reset_width = 58;
    Ui *ui = &frame->ui;
    Box corner = {box.x + box.width - GAP - reset_width, box.y + 4, reset_width, BUTTON_HEIGHT};
    box = ui_panel(ui, box, "What if?");
    if (ui_button(ui, &corner, "Reset", false, "Back to what it was opened with"))
        try_settings(frame, g_strdupv((char **)reloader_first_settings(frame->reloader)));
    for (unsigned i = ui->session->side_count; i--;)
        draw_answer(frame, &box, i);
    ui_label(ui, box_cut_bottom(&box, DIAL_HEIGHT), ui_faint(ui, TEXT_SMALL),
             "↑↓ choose   ←→ change   Enter type");
    draw_dials(frame, box);
}

static void type_key(Frame *frame, const Dial *dial, const char *key) {
    GString *typed = frame->what_if.typed;
    if (strcmp(key, "Return") == 0 && typed->len)
        try_value(frame, dial, typed->str);
    else if (strcmp(key, "Return") == 0 || strcmp(key, "Escape") == 0)
        stop_typing(&frame->what_if);
    else if (strcmp(key, "Backspace") == 0 && typed->len)
        g_string_truncate(typed, g_utf8_prev_char(typed->str + typed->len) - typed->str);
    else if (g_utf8_strlen(key, -1) == 1 && typed->len < LONGEST_VALUE)
        g_string_append(typed, key);
}

bool what_if_key(Frame *frame, const char *key) {
    WhatIf *panel = &frame->what_if;
    if (!panel->open || frame->ui.clicked != NONE)
        return false;
    g_autoptr(GArray) dials = dials_list(frame->ui.session);
    panel->row = CLAMP(panel->row, 0, (int)dials->len - 1);
    const Dial *dial = &g_array_index(dials, Dial, panel->row);
    if (panel->typed)
        type_key(frame, dial, key);
    else if (strcmp(key, "Up") == 0 || strcmp(key, "Down") == 0)
        panel->row += *key == 'D' ? 1 : -1;
    else if (strcmp(key, "Left") == 0 || strcmp(key, "Right") == 0)
        try_value(frame, dial, dial_turn(dial, *key == 'R' ? 1 : -1).text);
    else if (strcmp(key, "Return") == 0 && frame->tabbed == NONE)
        panel->typed = g_string_new(NULL);
    else
        return false;
    return true;
}
