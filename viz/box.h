// Rectangles, and laying out a page by cutting pieces off them.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, width, height;
} Box;

static inline double box_right(Box box) {
    return box.x + box.width;
}

static inline double box_bottom(Box box) {
    return box.y + box.height;
}

static inline bool box_contains(Box box, double x, double y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static inline Box box_inset(Box box, double dx, double dy) {
    return (Box){box.x + dx, box.y + dy, box.width - 2 * dx, box.height - 2 * dy};
}

// One of `count` equal cells across a row.
static inline Box row_cell(Box row, unsigned index, unsigned count) {
    return (Box){row.x + row.width * index / count, row.y, row.width / count, row.height};
}

// Widened about its middle, if need be, so that neither side is below `least`.
static inline Box box_at_least(Box box, double least) {
    return box_inset(box, fmin(box.width - least, 0) / 2, fmin(box.height - least, 0) / 2);
}

// Each returns the piece, and leaves the rest in `box`.

static inline Box box_cut_left(Box *box, double width) {
    box->x += width;
    box->width -= width;
    return (Box){box->x - width, box->y, width, box->height};
}

static inline Box box_cut_right(Box *box, double width) {
    box->width -= width;
    return (Box){box->x + box->width, box->y, width, box->height};
}

static inline Box box_cut_top(Box *box, double height) {
    box->y += height;
    box->height -= height;
    return (Box){box->x, box->y - height, box->width, height};
}

static inline Box box_cut_bottom(Box *box, double height) {
    box->height -= height;
    return (Box){box->x, box->y + box->height, box->width, height};
}
