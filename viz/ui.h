// Immediate-mode controls, and the few styles that every view shares. Nothing is retained: a view
// says, as it draws a box, what the box means and whether it can be clicked. Tab moves the pointer
// from one clickable box to the next and Enter clicks, so the keyboard reaches them all.
#pragma once

#include "viz/canvas.h"
#include "viz/session/session.h"

// In the units of a page of at least 1280x720. Nothing is smaller than TEXT_SMALL.
enum { TEXT_SMALL = 14, TEXT_BODY = 16, TEXT_TITLE = 18, TEXT_LARGE = 24, TEXT_HUGE = 36 };
enum { GAP = 8, ROW = 20, BUTTON_HEIGHT = 26 };

typedef struct {
    Canvas *canvas;
    Session *session;
    void *state;   // the view's own: View.state_bytes, zeroed at each load
    double x, y;   // the pointer; NAN when it is away
    double scroll; // rows that the wheel has turned in this frame, downwards
    GArray *boxes; // that can be clicked, in the order drawn
    int clicked;   // which of them is being clicked, or NONE
    GString *hint; // what the pointer is over
    // Work that may be long stops at the deadline, and sets `unfinished` to get another frame.
    int64_t deadline_us; // 0 in a still picture, which has none
    bool unfinished;
} Ui;

bool ui_hovered(const Ui *ui, Box box);

// Gives the box a hover explanation, and returns whether it is hovered. The last one drawn wins.
// Arguments are evaluated regardless, so guard costly ones with ui_hovered().
bool ui_explain(Ui *ui, Box box, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Makes the box clickable, and returns whether it has been clicked. Another frame follows a click.
bool ui_click(Ui *ui, Box box);

// Takes a button's width from the left of `row`. `on` draws it pressed.
bool ui_button(Ui *ui, Box *row, const char *label, bool on, const char *explanation);

Colour ui_button_colour(const Ui *ui, bool on, bool hovered); // for a button of another shape

// Text in the theme's ink, and in its faint ink.
TextStyle ui_ink(const Ui *ui, double size);
TextStyle ui_faint(const Ui *ui, double size);

// One line, aligned in the box as the style says, and shortened to fit it.
void ui_label(Ui *ui, Box box, TextStyle style, const char *format, ...) G_GNUC_PRINTF(4, 5);

// Draws a panel with a title, which may be NULL, and returns the room inside.
Box ui_panel(Ui *ui, Box box, const char *title);

// Just to the right of the box, if it has no room for all the rows.
void ui_scroll_bar(Ui *ui, Box box, int first_row, int room, int rows);

// How a kind of thing is drawn: the letter tells it apart where the colour cannot.
typedef struct {
    Colour colour;
    const char *letter, *words;
} Look;

// STALL_COUNT stands for an issue.
Look ui_stall_look(const Ui *ui, Stall stall);
Hue ui_side_hue(const Ui *ui, const Side *side);
Colour ui_side_colour(const Ui *ui, const Side *side);

// A bar in the look's colour, with its words if they fit, or else its letter if that does.
void ui_bar(Ui *ui, Box box, Look look);

// Flows over as many rows as it needs, from the box's top. Returns their height; with `draw` false
// it only measures.
double ui_legend(Ui *ui, Box box, const Look *looks, unsigned count, bool draw);
