#include "cudart/shape.h"

#include "isa/bits.h"

#include <math.h>
#include <string.h>

// A parameter that may be a size, or 0.
static uint64_t size_in(const Function *function, const uint8_t *parameters, unsigned index) {
    PtxField field = function->entry->parameters[index];
    uint64_t value = 0;
    if (field.bytes <= sizeof value &&
        type_kind(function->signature.parameters[index].type) != KIND_FLOAT)
        memcpy(&value, parameters + field.offset, field.bytes);
    return value <= INT32_MAX ? value : 0;
}

// Of two sizes whose product is right, the columns are the one that the grid's width fits, or else
// the later. 0 if there are none.
static uint64_t columns_from_sizes(uint64_t elements, const Function *function,
                                   const Launch *launch, const uint8_t *parameters) {
    uint64_t found = 0;
    for (unsigned i = 0; i < function->entry->parameter_count; i++) {
        uint64_t columns = size_in(function, parameters, i);
        for (unsigned j = 0; j < function->entry->parameter_count; j++) {
            if (columns * size_in(function, parameters, j) != elements)
                continue;
            if (divide_up(columns, launch->block.x) == launch->grid.x)
                return columns;
            found = columns;
        }
    }
    return found;
}

static bool is_a_size(uint64_t elements, const Function *function, const uint8_t *parameters) {
    for (unsigned i = 0; i < function->entry->parameter_count; i++)
        if (size_in(function, parameters, i) == elements)
            return true;
    return false;
}

// One thread for each element: across a flat grid, a block for each row.
static uint64_t columns_from_grid(uint64_t elements, const Launch *launch) {
    uint64_t across = (uint64_t)launch->grid.x * launch->block.x;
    uint64_t down = (uint64_t)launch->grid.y * launch->block.y,
             side = llround(sqrt((double)elements));
    if (across * down == elements)
        return down > 1 ? across : launch->block.x;
    return down > 1 && side * side == elements ? side : 0;
}

Array shape_guess(const Allocation *allocation, const Function *function, const Launch *launch,
                  const uint8_t *parameters) {
    Array array = allocation_array(allocation);
    uint64_t columns = allocation->pitch / type_bytes(array.type);
    if (!columns)
        columns = columns_from_sizes(array.elements, function, launch, parameters);
    if (!columns && !is_a_size(array.elements, function, parameters))
        columns = columns_from_grid(array.elements, launch);
    if (columns > 1 && columns < array.elements) {
        array.rank = 2;
        array.size[0] = array.elements / columns;
        array.size[1] = columns;
    }
    array.line = launch->line;
    return array;
}
