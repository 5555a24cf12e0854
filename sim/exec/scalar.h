// One lane's arithmetic, wherever C's own differs from the card's or from one host to the next.
#pragma once

#include "isa/bits.h"
#include "isa/instruction.h"

#include <math.h>
#include <string.h>

#define F32_SIGN UINT32_C(0x80000000)
#define F32_EXPONENT UINT32_C(0x7F800000)
#define F32_LEAST_NORMAL UINT32_C(0x00800000)
#define F64_QUIET (UINT64_C(1) << 51)
#define F64_SIGN (UINT64_C(1) << 63)

// The card has one single-precision NaN.
HOT_INLINE uint32_t f32_result(float value) {
    return isnan(value) ? F32_NAN : f32_bits(value);
}

// In double precision it passes on an operand's NaN, given here in order of precedence.
HOT_INLINE uint64_t f64_result(double value, uint64_t first, uint64_t second, uint64_t third) {
    uint64_t nan = isnan(as_f64(third)) ? third : F64_NAN;
    nan = isnan(as_f64(second)) ? second : nan;
    nan = isnan(as_f64(first)) ? first : nan;
    return isnan(value) ? nan | F64_QUIET : f64_bits(value);
}

HOT_INLINE uint32_t flush_denormal(uint32_t bits) {
    return bits & F32_EXPONENT ? bits : bits & F32_SIGN;
}

HOT_INLINE int64_t sign_extend(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// An operand's |x| and -x.
HOT_INLINE uint64_t apply_sign(uint64_t bits, Type type, const Operand *operand) {
    if (type == TYPE_F32 || type == TYPE_F64) {
        uint64_t sign = type == TYPE_F32 ? F32_SIGN : F64_SIGN;
        return (operand->absolute ? bits & ~sign : bits) ^ (operand->negated ? sign : 0);
    }
    bool negative = type == TYPE_S64 ? (int64_t)bits < 0 : (int32_t)bits < 0;
    return (operand->absolute && negative) != operand->negated ? -bits : bits;
}

// A NaN loses to a number, and -0 is less than +0.
#define FLOAT_MIN(a, b, a_is_negative)                                                             \
    (isnan(b) || (a) < (b) || ((a) == (b) && (a_is_negative)) ? (a) : (b))
#define FLOAT_MAX(a, b, a_is_negative)                                                             \
    (isnan(b) || (a) > (b) || ((a) == (b) && !(a_is_negative)) ? (a) : (b))

HOT_INLINE uint64_t unsigned_high_product(uint64_t a, uint64_t b) {
    return (uint64_t)(__extension__((unsigned __int128)a * b) >> 64);
}

HOT_INLINE uint64_t signed_high_product(int64_t a, int64_t b) {
    return (uint64_t)(__extension__((__int128)a * b) >> 64);
}

HOT_INLINE uint64_t signed_quotient(int64_t a, int64_t b) {
    if (b == -1)
        return -(uint64_t)a;
    return b ? (uint64_t)(a / b) : UINT64_MAX;
}

HOT_INLINE uint64_t signed_remainder(int64_t a, int64_t b) {
    if (b == -1)
        return 0;
    return b ? (uint64_t)(a % b) : UINT64_MAX;
}

HOT_INLINE uint64_t reverse_bits(uint64_t v) {
    v = (v >> 1 & 0x5555555555555555) | (v & 0x5555555555555555) << 1;
    v = (v >> 2 & 0x3333333333333333) | (v & 0x3333333333333333) << 2;
    v = (v >> 4 & 0x0F0F0F0F0F0F0F0F) | (v & 0x0F0F0F0F0F0F0F0F) << 4;
    return __builtin_bswap64(v);
}

// `value` is already extended to 64 bits, so a field that runs off its top gets the right bits.
HOT_INLINE uint32_t bit_field(int64_t value, uint32_t start, uint32_t length, bool is_signed) {
    start = start % 256 < 32 ? start % 256 : 32;
    length = length % 256 < 32 ? length % 256 : 32;
    uint64_t field = (uint64_t)(value >> start) & low_bits(length);
    return (uint32_t)(is_signed && length ? (uint64_t)sign_extend(field, length) : field);
}

HOT_INLINE uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t selectors) {
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint32_t byte = (selectors & 4 ? b : a) >> 8 * (selectors & 3) & 0xFF;
        result |= (selectors & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
    }
    return result;
}

// Each bit of the result is the one of the table's eight that the bits of a, b and c number.
HOT_INLINE uint32_t look_up_bits(uint32_t table, uint32_t a, uint32_t b, uint32_t c) {
#define ENTRY(n) (-(table >> (n)&1))
#define CHOOSE(by, if_0, if_1) ((if_0) ^ ((by) & ((if_0) ^ (if_1))))
    uint32_t by_c[] = {CHOOSE(c, ENTRY(0), ENTRY(1)), CHOOSE(c, ENTRY(2), ENTRY(3)),
                       CHOOSE(c, ENTRY(4), ENTRY(5)), CHOOSE(c, ENTRY(6), ENTRY(7))};
    return CHOOSE(a, CHOOSE(b, by_c[0], by_c[1]), CHOOSE(b, by_c[2], by_c[3]));
#undef ENTRY
#undef CHOOSE
}

HOT_INLINE uint32_t funnel_shift(uint32_t low, uint32_t count, uint32_t high,
                                 const Instruction *how) {
    uint64_t whole = (uint64_t)high << 32 | low;
    uint32_t most = how->type == TYPE_U64 || how->type == TYPE_S64 ? 64 : 32;
    count = count < most ? count : most;
    if (how->type == TYPE_S32 || how->type == TYPE_S64)
        whole = (uint64_t)((int64_t)whole >> (count < 64 ? count : 63));
    else if (count < 64)
        whole = how->opcode == OP_FUNNEL_LEFT ? whole << count : whole >> count;
    else
        whole = 0;
    return (uint32_t)(whole >> how->setting);
}

// Whether a quotient, or a step on the way to it, might not be a normal number.
HOT_INLINE bool division_needs_care(uint32_t a, uint32_t b) {
    int above = (int)(a >> 23 & 0xFF) - 127, below = (int)(b >> 23 & 0xFF) - 127;
    return (above <= -103) | (above >= 128) | (below <= -126) | (below >= 125) |
           (above - below <= -125) | (above - below >= 127);
}

// The f64 with this upper half, and the reverse. Denormals count as zero.
HOT_INLINE uint32_t flush_upper_half(uint32_t bits) {
    return bits & 0x7FF00000 ? bits : bits & F32_SIGN;
}

HOT_INLINE double from_upper_half(uint32_t bits) {
    return as_f64((uint64_t)flush_upper_half(bits) << 32);
}

HOT_INLINE uint32_t to_upper_half(double value) {
    return isnan(value) ? F32_NAN : flush_upper_half((uint32_t)(f64_bits(value) >> 32));
}

typedef struct {
    Kind kind;
    unsigned bits;
} Format;

HOT_INLINE double round_whole(double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_ZERO: return trunc(value);
    case ROUND_DOWN: return floor(value);
    case ROUND_UP: return ceil(value);
    default: return nearbyint(value);
    }
}

HOT_INLINE uint64_t format_highest(Format format) {
    return low_bits(format.bits - (format.kind == KIND_SIGNED));
}

// Saturates. A NaN gives 0 between types of at most 32 bits, and otherwise the top bit alone.
HOT_INLINE uint64_t float_to_integer(double whole, Format to, Format from) {
    uint64_t highest = format_highest(to), top = UINT64_C(1) << (to.bits - 1);
    if (isnan(whole))
        return from.bits < 64 && to.bits < 64 ? 0 : (to.kind == KIND_SIGNED ? -top : top);
    if (whole >= (double)highest)
        return highest;
    if (to.kind == KIND_UNSIGNED)
        return whole > 0 ? (uint64_t)whole : 0;
    return whole > -(double)top ? (uint64_t)(int64_t)whole : -top;
}

HOT_INLINE uint64_t convert_float(uint64_t bits, Format to, Format from, const Instruction *how) {
    if (to.kind == KIND_FLOAT && to.bits == from.bits && !how->integral && !how->flush_to_zero)
        return bits;
    double value = from.bits == 32 ? as_f32((uint32_t)bits) : as_f64(bits);
    if (to.kind != KIND_FLOAT)
        return float_to_integer(round_whole(value, how->rounding), to, from);
    if (how->integral)
        value = round_whole(value, how->rounding);
    if (!isnan(value))
        return to.bits == 32 ? f32_bits((float)value) : f64_bits(value);
    // Between the two widths, a NaN keeps its sign and the top of its payload.
    if (to.bits == from.bits)
        return to.bits == 32 ? F32_NAN : bits | F64_QUIET;
    if (from.bits == 32 && how->flush_to_zero)
        bits = F32_NAN;
    if (to.bits == 32)
        return (bits >> 32 & F32_SIGN) | 0x7FC00000 | (bits >> 29 & 0x3FFFFF);
    return (bits & F32_SIGN) << 32 | (F64_NAN & ~F64_SIGN) | (bits & 0x3FFFFF) << 29;
}

HOT_INLINE uint64_t extend(uint64_t bits, Format format) {
    return format.kind == KIND_SIGNED ? (uint64_t)sign_extend(bits, format.bits)
                                      : bits & low_bits(format.bits);
}

HOT_INLINE uint64_t convert(uint64_t bits, Format to, Format from, const Instruction *how) {
    if (from.kind == KIND_FLOAT)
        return convert_float(bits, to, from, how);
    uint64_t value = extend(bits, from);
    bool negative = from.kind == KIND_SIGNED && (int64_t)value < 0;
    if (to.kind == KIND_FLOAT) {
        // Some hosts' unsigned conversions turn 0 into -0 when rounding down.
        if (from.kind == KIND_SIGNED || value <= INT64_MAX)
            return to.bits == 32 ? f32_bits((float)(int64_t)value)
                                 : f64_bits((double)(int64_t)value);
        return to.bits == 32 ? f32_bits((float)value) : f64_bits((double)value);
    }
    uint64_t highest = format_highest(to), lowest = to.kind == KIND_SIGNED ? ~highest : 0;
    if (how->saturate && negative && (int64_t)value < (int64_t)lowest)
        return lowest;
    if (how->saturate && !negative && value > highest)
        return highest;
    return extend(value, to);
}
