// A timing wheel: sleeping warps, listed by the cycle in which they wake. The SM visits only cycles
// in which something happens, and never polls a warp.
#pragma once

#include "isa/bits.h"

enum { WHEEL_CYCLES = 256, WHEEL_WORDS = WHEEL_CYCLES / 64 };

#define NEVER UINT64_MAX

// A list holds every warp due in a cycle with those low bits, so some may be whole turns early.
typedef struct {
    uint64_t occupied[WHEEL_WORDS];
    uint16_t first[WHEEL_CYCLES]; // a warp's index plus one, or 0
} Wheel;

// `link` is the warp's own field for the rest of its list.
HOT_INLINE void wheel_add(Wheel *wheel, uint64_t cycle, unsigned warp, uint16_t *link) {
    unsigned at = cycle % WHEEL_CYCLES;
    *link = wheel->first[at];
    wheel->first[at] = (uint16_t)(warp + 1);
    wheel->occupied[at / 64] |= UINT64_C(1) << at % 64;
}

HOT_INLINE unsigned wheel_take_list(Wheel *wheel, uint64_t cycle) {
    unsigned at = cycle % WHEEL_CYCLES, first = wheel->first[at];
    wheel->first[at] = 0;
    wheel->occupied[at / 64] &= ~(UINT64_C(1) << at % 64);
    return first;
}

// The first cycle from `cycle` on whose list is not empty, or NEVER.
HOT_INLINE uint64_t wheel_next(const Wheel *wheel, uint64_t cycle) {
    for (unsigned i = 0; i <= WHEEL_WORDS; i++, cycle = (cycle | 63) + 1) {
        uint64_t ahead = wheel->occupied[cycle / 64 % WHEEL_WORDS] >> cycle % 64;
        if (ahead)
            return cycle + lowest_bit(ahead);
    }
    return NEVER;
}
