// Words as bits: sets of lanes, sectors or warps; sizes rounded up; and the bits of floats.
#pragma once

#include <stdint.h>
#include <string.h>

#define HOT_INLINE static inline __attribute__((always_inline))

// `bits` must not be 0.
static inline unsigned lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

// Spelled out because the builtin is a slow library call on plain x86-64.
static inline unsigned count_bits(uint32_t bits) {
    bits -= (bits >> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
    return (((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24;
}

// The lowest `count` bits, for a count up to 64.
static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return divide_up(value, multiple) * multiple;
}

// Sets `index` to each bit's number in turn, lowest first.
#define FOR_EACH_BIT(index, bits)                                                                  \
    for (uint64_t left_##index = (bits), index;                                                    \
         left_##index && ((index) = lowest_bit(left_##index), 1);                                  \
         left_##index &= left_##index - 1)

// For hashing: a multiple of 2^64 over the golden ratio, whose high bits depend on all the
// number's.
static inline uint64_t spread_bits(uint64_t number) {
    return number * UINT64_C(0x9E3779B97F4A7C15);
}

HOT_INLINE float as_f32(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

HOT_INLINE double as_f64(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

HOT_INLINE uint32_t f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

HOT_INLINE uint64_t f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
