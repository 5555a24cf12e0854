// What the CPU and GPU views both draw.
#pragma once

#include "viz/ui.h"

#define CHARACTER_WIDTH 8.43 // of monospaced TEXT_SMALL

// Adds to a caption called `out`.
#define SAY(...) g_string_append_printf(out, __VA_ARGS__)

// A hue, faded towards the paper: 1 is all of it.
Colour tint(const Ui *ui, Hue hue, double strength);

TextStyle code_style(Colour colour);
TextStyle heading_style(const Ui *ui);
TextStyle centred(TextStyle style);

// Monospaced text that loses its end, and not its middle, if it does not fit.
void draw_code(Ui *ui, Box box, TextStyle style, const char *text);

// Leaves what is free of the title's row in `row`, and returns the room below. Unless `panel` is
// PANEL_ALL, a button enlarges it.
Box draw_titled_panel(Ui *ui, Box box, Panel panel, const char *title, Box *row);

// A sentence in the middle of an empty panel.
void draw_notice(Ui *ui, Box box, const char *text);

// A filled arrowhead at (x, y), for a line that comes from (from_x, from_y).
void draw_arrowhead(Ui *ui, double from_x, double from_y, double x, double y, double size,
                    Colour colour);

// A numbered cell, which is a cross if the lane faults.
void draw_lane(Ui *ui, Box cell, unsigned lane, Colour colour, bool faults);

// Selects another SM or core.
void select_unit(Side *side, int64_t unit);
void select_previous_unit(Ui *ui);
void select_next_unit(Ui *ui);
