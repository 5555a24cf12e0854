#include "sim/exec/lanes/lanes.h"

#include "sim/exec/approximate.h"
#include "sim/exec/half.h"
#include "sim/exec/lane_memory.h"
#include "sim/exec/scalar.h"

#include <fenv.h>

#ifndef LANES_TARGET
#define LANES_TARGET baseline
#endif

// A loop whose length the compiler knows becomes a few vector instructions, so each file below is
// compiled once for each WIDTH, with that number added to its functions' names.
#define AT_WIDTH(name) G_PASTE(name##_, WIDTH)
#define FOR_EACH_LANE(lane) for (size_t lane = 0; (lane) < WIDTH; (lane)++)

// A table, because plain x86-64 cannot shift each lane by its own amount.
#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const uint32_t lane_bit[MAX_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                             FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                             FOUR_BITS(24), FOUR_BITS(28)};

// All ones in the lanes of the mask, for choosing without a branch.
HOT_INLINE uint32_t lane_fill(uint32_t mask, size_t lane) {
    return -(uint32_t)((mask & lane_bit[lane]) != 0);
}

// Eight lanes. Compilers turn a loop that only copies into half-width moves, and the host then
// stalls when the next instruction reads whole vectors.
enum { VECTOR_LANES = 8 };
typedef uint32_t Vector __attribute__((vector_size(4 * VECTOR_LANES), aligned(1), may_alias));

HOT_INLINE void copy_vector(void *to, const void *from) {
    *(Vector *)to = *(const Vector *)from;
}

HOT_INLINE void fill_vector(void *to, const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    *(Vector *)to = (Vector){0} + word;
}

// Whether the set has every lane of a vector but its first.
HOT_INLINE bool whole_vector(uint32_t lanes, size_t first) {
    return !(~lanes & (uint32_t)low_bits(VECTOR_LANES - 1) << 1 << first);
}

#define WIDTH 1
#include "sim/exec/lanes/width.h"
#define WIDTH 8
#include "sim/exec/lanes/width.h"
#define WIDTH 32
#include "sim/exec/lanes/width.h"

Handler *G_PASTE(lane_handler_, LANES_TARGET)(unsigned width, const Instruction *instruction) {
    if (width == 1)
        return find_handler_1(instruction);
    return width == 8 ? find_handler_8(instruction) : find_handler_32(instruction);
}
