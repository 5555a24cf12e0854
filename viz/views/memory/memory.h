// The parts of the Memory view.
#pragma once

#include "viz/heat_map.h"
#include "viz/ui.h"
#include "viz/views/memory/route.h"

enum { MANY_ARRAYS = 8 }; // a program with more gives them more of the view

// Green for an access that cost no more than it must, and red for one that did.
static inline Colour route_colour(const Ui *ui, const Route *route) {
    return ui->canvas->theme.hues[route_is_costly(route) ? HUE_RED : HUE_GREEN];
}

// A heading with the verdict, then wires from the lanes to what they touched. `owner` names the
// run, or is NULL.
void draw_route(Ui *ui, Box box, const Route *route, const char *owner);

// The lanes alone, and why there is nothing else.
void draw_no_route(Ui *ui, Box box, const Side *side, const char *reason);

void draw_traffic(Ui *ui, Box box, const Side *side);

// A program's array as it is now, blank where it has yet to be written.
HeatMap map_of_array(const Side *side, unsigned index);

// An output with an element for each step of a loop of launches, as a network's loss is.
bool is_history(const Program *program, const Array *array);

// Marks the elements that the route touched, if there is one.
void draw_arrays(Ui *ui, Box box, Side *side, const Route *route);

// What the current launch reads and writes, and how far a short output has got.
void write_arrays_caption(const Side *side, GString *out);
