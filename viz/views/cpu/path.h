// The layout of the datapath, and the pens that its parts are drawn with.
#pragma once

#include "viz/views/cpu/cpu.h"

enum { TAG_HEIGHT = 22 };

typedef struct {
    Ui *ui;
    const CpuScene *scene;
    const Flight *fetching, *decoding, *executing, *accessing, *finishing; // each may be NULL
    const Flight *at_memory; // has the tag there, even if it only passes through
    Box pc, code, word, control, registers, alu, memory;
    double bus_y, fork_x; // the write-back bus, and where the ALU's result turns down to it
} Path;

typedef struct {
    double x, y;
} Point;

static inline Point box_centre(Box box) {
    return (Point){box.x + box.width / 2, box.y + box.height / 2};
}

static inline Box tag_above(Box part, double width) {
    return (Box){part.x - 1, part.y - TAG_HEIGHT - 3, width, TAG_HEIGHT};
}

// The stage's colour, or grey.
Colour path_colour(const Path *path, bool lit, Stage stage);

// An arrow through the points. WIRE needs `path` in scope.
void path_draw_wire(const Path *path, bool lit, Stage stage, const Point *points, size_t count);
#define WIRE(lit, stage, ...)                                                                      \
    path_draw_wire(path, lit, stage, (Point[]){__VA_ARGS__},                                       \
                   sizeof((Point[]){__VA_ARGS__}) / sizeof(Point))

// Returns the room inside.
Box path_draw_part(const Path *path, Box box, bool lit, Stage stage);

// The stage's letter, and `text` or else the instruction. Nothing without a flight.
void path_draw_tag(const Path *path, Box box, Stage stage, const Flight *flight, const char *text);

void path_draw_fetch(const Path *path);
void path_draw_control(const Path *path);
