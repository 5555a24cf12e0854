// What each key does, and the help that lists them.
#include "viz/frame/parts.h"

#include <math.h>
#include <string.h>

// A command has a key for each of its arguments: back and forth, or one for each view.
typedef struct {
    const char *keys[VIEW_COUNT];
    const char *label, *meaning; // for the help
    void (*perform)(Frame *frame, Session *session, int which);
} Command;

#define COMMAND(name)                                                                              \
    static void name(G_GNUC_UNUSED Frame *frame, G_GNUC_UNUSED Session *session,                   \
                     G_GNUC_UNUSED int which)

COMMAND(play) {
    controls_play_or_pause(session);
}

COMMAND(step_cycle) {
    transport_step(session, STEP_CYCLE, !which);
}

COMMAND(step_instruction) {
    transport_step(session, STEP_INSTRUCTION, !which);
}

COMMAND(step_event) {
    transport_step(session, STEP_EVENT, !which);
}

// A clicker has two buttons, so they take the step that suits the view.
COMMAND(click_on) {
    if (session->guide.turn)
        session->guide.turn(session->guide.context, session, which ? 1 : -1);
    else
        transport_step(session, session->whole || session->is_event ? STEP_EVENT : STEP_CYCLE,
                       !which);
}

COMMAND(jump) {
    const double share = 0.05;
    timeline_seek(session, timeline_share(session) + (which ? share : -share));
}

COMMAND(go_to_end) {
    transport_seek(session, which ? MARK_END : MARK_START);
}

COMMAND(change_speed) {
    controls_scale_speed(session, which ? 2 : 0.5);
}

COMMAND(choose_view) {
    header_choose_view(frame, (ViewKind)which);
}

COMMAND(switch_side) {
    header_switch_side(frame);
}

COMMAND(select_line) {
    lines_select_next(session, which ? 1 : -1);
}

COMMAND(use_line) {
    int line = session_side(session)->focus.line;
    if (line == NONE)
        frame_notice(frame, "select a line first, with j and k");
    else if (which)
        transport_run_to_line(session, line);
    else
        lines_toggle_breakpoint(session, line);
}

COMMAND(tab) {
    frame_rehearse(frame);
    int count = (int)frame->ui.boxes->len;
    if (frame->tabbed == NONE || frame->tabbed >= count)
        frame->tabbed = which ? 0 : count - 1;
    else
        frame->tabbed = (frame->tabbed + (which ? 1 : count - 1)) % count;
    Box box = g_array_index(frame->ui.boxes, Box, frame->tabbed);
    frame->ui.x = box.x + box.width / 2;
    frame->ui.y = box.y + box.height / 2;
}

COMMAND(enter) {
    frame->ui.clicked = frame->tabbed;
    frame_rehearse(frame);
    frame->ui.clicked = NONE;
}

// Undoes one thing each time. It never quits, since clickers send it.
COMMAND(escape) {
    if (frame->what_if.open)
        what_if_close(frame);
    else if (session->problems->len)
        reloader_dismiss(frame->reloader);
    else
        side_select_nothing(session_side(session));
}

COMMAND(what_if) {
    if (frame->what_if.open)
        what_if_close(frame);
    else
        frame->what_if.open = true;
}

COMMAND(hide_source) {
    session->source_hidden = !session->source_hidden && !frame->what_if.open;
    what_if_close(frame);
}

COMMAND(switch_theme) {
    frame->theme = frame->theme == THEME_DARK ? THEME_LIGHT : THEME_DARK;
}

COMMAND(fill_screen) {
    frame->wishes.full_screen = !frame->wishes.full_screen;
}

COMMAND(save_picture) {
    transport_pause(session);
    frame->picture_wanted = true;
}

COMMAND(help) {
    frame->help = true;
}

COMMAND(quit) {
    frame->wishes.quit = true;
}

static const Command commands[] = {
    {{" "}, "Space", "play or pause", play},
    {{"Left", "Right"}, "←  →", "one cycle back, or on", step_cycle},
    {{"Shift+Left", "Shift+Right"},
     "Shift+←  →",
     "one instruction of the selected warp",
     step_instruction},
    {{"p", "n"}, "p  n", "the previous or next event", step_event},
    {{"PageUp", "PageDown"}, "Page Up  Down", "step, or turn a tour's pages", click_on},
    {{"[", "]"}, "[  ]", "a twentieth of the run back, or on", jump},
    {{"Home", "End"}, "Home  End", "the start, or the end", go_to_end},
    {{"-", "+", "="}, "-  +", "half or twice the speed", change_speed},
    {{"1", "2", "3", "4", "5"}, "1 to 5", "Race, CPU, GPU, Memory, Charts", choose_view},
    {{"x"}, "x", "follow the other run", switch_side},
    {{"k", "j"}, "k  j", "select the line above, or below", select_line},
    {{"F9", "r"}, "F9  r", "a breakpoint on that line; run to it", use_line},
    {{"Shift+Tab", "Tab"}, "Tab  Shift+Tab", "point at the next or previous control", tab},
    {{"Return"}, "Enter", "click it", enter},
    {{"Escape"}, "Esc", "close a panel, or select nothing", escape},
    {{"w"}, "w", "what if? Change a size or the machine", what_if},
    {{"s"}, "s", "show or hide the source", hide_source},
    {{"t"}, "t", "light or dark", switch_theme},
    {{"f", "F11", "F5"}, "f  F11", "full screen", fill_screen},
    {{"F12"}, "F12", "save a picture in the current folder", save_picture},
    {{"?", "F1"}, "?  F1", "this help", help},
    {{"q"}, "q", "quit", quit},
};

static bool press_view_key(Frame *frame, const char *name) {
    const View *view = view_info(frame->ui.session->view);
    for (const Key *key = view->keys; key && key->key; key++)
        if (strcmp(key->key, name) == 0 &&
            (view->arch & session_side(frame->ui.session)->machine->arch)) {
            frame_rehearse(frame);
            key->press(&frame->ui);
            return true;
        }
    return false;
}

void frame_key(Frame *frame, const char *key) {
    g_clear_pointer(&frame->notice, g_free);
    frame->stale = true;
    if (frame->help && strcmp(key, "q") != 0) {
        frame->help = false;
        return;
    }
    // Whoever uses the keys does not want the explanation of where the mouse happens to lie.
    if (!g_str_has_suffix(key, "Tab") && strcmp(key, "Return") != 0 && frame->ui.clicked == NONE) {
        frame->ui.x = frame->ui.y = NAN;
        frame->tabbed = NONE;
    }
    if (what_if_key(frame, key) || press_view_key(frame, key))
        return;
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        for (int which = 0; which < VIEW_COUNT; which++)
            if (g_strcmp0(command->keys[which], key) == 0)
                command->perform(frame, frame->ui.session, which);
}

static void draw_key(Ui *ui, Box *column, const char *label, const char *meaning) {
    const double label_width = 150, row_height = 27;
    TextStyle bold = ui_ink(ui, TEXT_BODY);
    bold.bold = true;
    Box row = box_cut_top(column, row_height);
    ui_label(ui, box_cut_left(&row, label_width), bold, "%s", label);
    ui_label(ui, row, ui_ink(ui, TEXT_BODY), "%s", meaning);
}

static void draw_heading(Ui *ui, Box *column, const char *text) {
    ui_label(ui, box_cut_top(column, 2 * ROW), ui_faint(ui, TEXT_TITLE), "%s", text);
}

void help_draw(Ui *ui, Box page) {
    const View *view = view_info(ui->session->view);
    canvas_fill(ui->canvas, page, ui->canvas->theme.paper);
    Box right = box_inset(page, (page.width - 1180) / 2, (page.height - 660) / 2);
    Box left = box_cut_left(&right, 540);
    draw_heading(ui, &left, "Everywhere");
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        draw_key(ui, &left, command->label, command->meaning);
    if (view->keys)
        draw_heading(ui, &right, words("In the %s view", view->title).text);
    for (const Key *key = view->keys; key && key->key; key++)
        draw_key(ui, &right, key->key, key->meaning);
    draw_heading(ui, &right, "With the mouse");
    draw_key(ui, &right, "Point", "at anything, to have it explained");
    draw_key(ui, &right, "Click", "an SM, a warp or an element, to select it");
    draw_key(ui, &right, "", "a line for a breakpoint; its cost bar, to select it");
    draw_key(ui, &right, "Drag", "the timeline, or the speed");
    draw_key(ui, &right, "Drop", "a program or a machine file, to open it");
    draw_heading(ui, &right,
                 "Saving the program in any editor reloads it. Any key closes this help.");
}
