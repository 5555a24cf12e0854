// Who first wrote each element of a program's arrays.
#pragma once

#include "sim/exec/executor.h"
#include "sim/run/run.h"

#include <stdatomic.h>

// The first store to an element, or to a square of elements in an array too large to follow each.
typedef struct {
    _Atomic uint64_t after_cycle; // the cycle after its issue; 0 if there has been none yet
    _Atomic uint64_t after_last;  // likewise, for the latest store so far
    uint32_t block, launch, element, pc;
    uint16_t thread, unit;
} FirstWrite;

// An array is seen as rows of its last dimension. Cell (r, c) covers the elements from row r <<
// shift and column c << shift.
typedef struct {
    uint64_t rows, columns; // of cells
    unsigned shift;
    FirstWrite *cells; // NULL if no kernel can write the array
} WriteMap;

// One for each array of the run's program.
WriteMap *write_maps_new(const Run *run);
void write_maps_free(WriteMap *maps, const Program *program);

// The map must have cells.
FirstWrite *write_map_cell(const WriteMap *map, const Array *array, uint32_t element);

// For an issue that wrote memory.
void write_maps_record(WriteMap *maps, const Issue *issue);
