// The points of a sweep: every combination of the values that its options list.
#pragma once

#include "front/options.h"

enum { MAX_POINTS = 4096 };

// One -D, --set, --vs, --cpu or --gpu.
typedef struct {
    Option option;
    char *name;        // "N", "M,N", "gpu.sms" or "gpu"
    GPtrArray *values; // strings; numbers are in rising order
    bool numeric;
    unsigned stride; // from a point to the one with this axis's next value
} Axis;

typedef struct {
    // Of Axis. Those with several values come first, led by the one that plots run along.
    GPtrArray *axes;
    unsigned varied; // how many have several values; 1 if none has
    unsigned point_count;
} Grid;

// Even after a failure, grid_clear() is needed.
bool grid_read(Grid *grid, const Options *options, Diagnostics *diagnostics);
void grid_clear(Grid *grid);

// What `gpusim run` would be given for one point. It needs options_clear().
Options grid_options(const Grid *grid, const Options *options, unsigned point);

// "N=64, gpu.sms=2", for the varied axes. Free it with g_free.
char *grid_describe(const Grid *grid, unsigned point);

static inline const Axis *grid_axis(const Grid *grid, unsigned axis) {
    return grid->axes->pdata[axis];
}

static inline unsigned axis_index(const Axis *axis, unsigned point) {
    return point / axis->stride % axis->values->len;
}

static inline const char *axis_value(const Axis *axis, unsigned point) {
    return axis->values->pdata[axis_index(axis, point)];
}

// Whether its values are files or bundled names, not those of a parameter or key.
static inline bool axis_names_files(const Axis *axis) {
    return axis->option != OPTION_DEFINE && axis->option != OPTION_SET;
}
