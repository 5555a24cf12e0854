#include "cli/debug/datum.h"

#include "sim/exec/lane_memory.h"

#include <string.h>

Datum datum_of_number(double value) {
    Datum datum = {.kind = DATUM_BITS, .type = TYPE_F64};
    memcpy(&datum.bits, &value, sizeof value);
    return datum;
}

uint64_t datum_elements(const Datum *datum) {
    uint64_t elements = 1;
    for (unsigned i = 0; i < datum->rank; i++)
        elements *= datum->size[i];
    return elements;
}

static uint32_t special_value(const Viewpoint *view, Special special) {
    uint32_t warp_size = view->warp_size;
    if (special >= SPECIAL_WARP_SIZE)
        return special == SPECIAL_LANE   ? view->id.thread % warp_size
               : special == SPECIAL_WARP ? view->id.thread / warp_size
                                         : warp_size;
    Dim3 place = special < SPECIAL_BLOCK_X       ? dim3_place(view->launch->block, view->id.thread)
                 : special < SPECIAL_BLOCK_DIM_X ? dim3_place(view->launch->grid, view->id.block)
                 : special < SPECIAL_GRID_DIM_X  ? view->launch->block
                                                 : view->launch->grid;
    return (uint32_t[]){place.x, place.y, place.z}[special % 3];
}

uint64_t datum_bits(const Viewpoint *view, const Datum *datum) {
    unsigned bytes = datum->is_pointer ? 8 : type_bytes(datum->type);
    uint64_t bits = 0;
    switch (datum->kind) {
    case DATUM_SPECIAL: return special_value(view, datum->index);
    case DATUM_PREDICATE: return view->warp->predicates[datum->index] >> view->lane & 1;
    case DATUM_REGISTER:
        for (unsigned word = 0; word < type_registers(datum->type); word++)
            bits |= (uint64_t)warp_row(view->plan, view->warp, datum->index + word)[view->lane]
                    << 32 * word;
        return bits & low_bits(8 * bytes);
    case DATUM_MEMORY:
        thread_read(&(Thread){view->plan, view->block, view->id.thread, view->stores},
                    (Target){&datum->region, datum->offset}, (uint8_t *)&bits, bytes);
        return bits;
    default: return datum->bits;
    }
}

double datum_number(const Viewpoint *view, const Datum *datum) {
    uint64_t bits = datum_bits(view, datum);
    double number;
    type_to_doubles(datum->is_pointer ? TYPE_U64 : datum->type, &bits, 1, 1, &number);
    return number;
}
