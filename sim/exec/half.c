#include "sim/exec/half.h"

#include "sim/exec/scalar.h"

enum { SIGN = 0x8000, F64_FRACTION_BITS = 52, F64_BIAS = 1023 };

static int bias(HalfFormat format) {
    return (1 << (14 - format)) - 1;
}

static uint32_t infinity(HalfFormat format) {
    return HALF_NAN >> format << format;
}

float half_value(HalfFormat format, uint32_t bits) {
    uint32_t sign = (bits & SIGN) << 16, size = bits & HALF_NAN;
    if (format == HALF_BRAIN)
        return as_f32(bits << 16);
    if (size >= infinity(format))
        return as_f32(sign | F32_EXPONENT | size << 13);
    // The bits have an f32's layout but too small an exponent, and that holds for denormals too.
    return as_f32(sign | size << 13) * 0x1p112F;
}

uint32_t half_round(HalfFormat format, double value, Rounding rounding) {
    uint64_t bits = f64_bits(value), fraction = bits & low_bits(F64_FRACTION_BITS);
    uint32_t sign = (uint32_t)(bits >> 48) & SIGN;
    unsigned dropped = F64_FRACTION_BITS - format;
    if (!isfinite(value))
        return sign | infinity(format) |
               (uint32_t)((fraction | (fraction ? F64_QUIET : 0)) >> dropped);
    if (value == 0)
        return sign;
    int exponent = (int)(bits >> F64_FRACTION_BITS & 0x7FF) - F64_BIAS + bias(format);
    uint64_t digits = fraction | UINT64_C(1) << F64_FRACTION_BITS;
    if (exponent < 1) {
        dropped = dropped + (unsigned)(1 - exponent) < 63 ? dropped + (unsigned)(1 - exponent) : 63;
        exponent = 1;
    }
    // The leading one adds to the exponent, and so does a carry out of the fraction.
    uint64_t size = ((uint64_t)(exponent - 1) << format) + (digits >> dropped);
    uint64_t rest = digits & low_bits(dropped), halfway = UINT64_C(1) << (dropped - 1);
    bool away = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    size += rounding == ROUND_NEAREST ? rest + (size & 1) > halfway : away && rest;
    uint32_t largest = infinity(format) - (rounding != ROUND_NEAREST && !away);
    return sign | (uint32_t)(size < largest ? size : largest);
}

// The product is exact. Where the sum is not, it takes the neighbour whose last bit is odd, which
// then rounds to 16 bits as the exact sum would.
static uint32_t half_fma(HalfFormat format, uint32_t a, uint32_t b, uint32_t c) {
    double product = (double)half_value(format, a) * half_value(format, b);
    double addend = half_value(format, c), sum = product + addend, part = sum - product;
    double error = (product - (sum - part)) + (addend - part);
    if (isnan(sum))
        return HALF_NAN;
    if (isfinite(sum) && error != 0 && !(f64_bits(sum) & 1))
        sum = as_f64((error > 0) == (sum > 0) ? f64_bits(sum) + 1 : f64_bits(sum) - 1);
    return half_round(format, sum, ROUND_NEAREST);
}

uint32_t half_fma_pair(HalfFormat format, uint32_t a, uint32_t b, uint32_t c) {
    return half_fma(format, a, b, c) | half_fma(format, a >> 16, b >> 16, c >> 16) << 16;
}

uint32_t half_add_pair(HalfFormat format, uint32_t a, uint32_t b) {
    uint32_t one = (uint32_t)bias(format) << format;
    return half_fma_pair(format, a, one << 16 | one, b);
}
