#include "isa/asm/number.h"
#include "isa/bits.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <string.h>

static bool read_integer(const char *digits, unsigned base, Number *number) {
    if (!g_ascii_isxdigit(digits[0]) || g_ascii_tolower(digits[1]) == 'x')
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = g_ascii_strtoull(digits, &end, base);
    if (errno || end == digits || end[g_ascii_tolower(*end) == 'u'])
        return false;
    *number = (Number){NUMBER_INTEGER, (double)magnitude, magnitude};
    return true;
}

static bool read_float_bits(const char *digits, NumberForm form, Number *number) {
    size_t length = form == NUMBER_F32_BITS ? 8 : 16;
    if (strlen(digits) != length || !g_ascii_isxdigit(digits[length - 1]) ||
        !read_integer(digits, 16, number))
        return false;
    number->form = form;
    number->value = form == NUMBER_F64_BITS ? as_f64(number->bits) : as_f32((uint32_t)number->bits);
    return true;
}

static bool read_real(const char *text, Number *number) {
    char *end;
    *number = (Number){.form = NUMBER_REAL, .value = g_ascii_strtod(text, &end)};
    return isfinite(number->value) && !end[g_ascii_tolower(*end) == 'f'];
}

bool number_read(const char *text, Number *number) {
    if (text[0] == '0' && text[1] && text[2])
        switch (g_ascii_tolower(text[1])) {
        case 'x': return read_integer(text + 2, 16, number);
        case 'b': return read_integer(text + 2, 2, number);
        case 'f': return read_float_bits(text + 2, NUMBER_F32_BITS, number);
        case 'd': return read_float_bits(text + 2, NUMBER_F64_BITS, number);
        default: break;
        }
    return read_integer(text, 10, number) || read_real(text, number);
}

void number_negate(Number *number) {
    number->value = -number->value;
    if (number->form == NUMBER_F32_BITS)
        number->bits ^= UINT64_C(1) << 31;
    if (number->form == NUMBER_F64_BITS)
        number->bits ^= UINT64_C(1) << 63;
}

static char *does_not_fit(Number number, Type type) {
    return g_strdup_printf("%.15g does not fit in %s, which has %u bits", number.value,
                           type_name(type), 8 * type_bytes(type));
}

static char *to_float(Number number, Type type, uint64_t *bits) {
    // Hosts disagree on the sign of a computed NaN.
    double value = isnan(number.value) ? (double)NAN : number.value;
    if (type == TYPE_F64) {
        *bits = f64_bits(value);
        return NULL;
    }
    float single = (float)value;
    *bits = f32_bits(single);
    return isinf(single) && !isinf(value) ? does_not_fit(number, type) : NULL;
}

static char *to_integer(Number number, Type type, uint64_t *bits) {
    uint64_t magnitude = number.bits;
    if (number.form == NUMBER_REAL) {
        if (number.value != floor(number.value))
            return g_strdup_printf("%s needs a whole number, but this is %.15g; round it with "
                                   "floor() or ceil(), or use a float type",
                                   type_name(type), number.value);
        if (fabs(number.value) >= 0x1p64)
            return does_not_fit(number, type);
        magnitude = (uint64_t)fabs(number.value);
    }
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * type_bytes(type));
    if (magnitude > (number.value < 0 ? all_ones / 2 + 1 : all_ones))
        return does_not_fit(number, type);
    *bits = number.value < 0 ? 0 - magnitude : magnitude;
    if (type_registers(type) == 1)
        *bits &= UINT32_MAX;
    return NULL;
}

char *number_to_bits(Number number, Type type, uint64_t *bits) {
    Kind kind = type_kind(type);
    if (kind == KIND_PREDICATE) {
        *bits = number.value == 1;
        return *bits || number.value == 0
                   ? NULL
                   : g_strdup_printf("a predicate is 0 or 1, but this is %.15g", number.value);
    }
    if (number.form == NUMBER_F32_BITS || number.form == NUMBER_F64_BITS) {
        unsigned bytes = number.form == NUMBER_F32_BITS ? 4 : 8;
        *bits = number.bits;
        if (bytes == type_bytes(type) && (kind == KIND_FLOAT || kind == KIND_BITS))
            return NULL;
        if (kind != KIND_FLOAT)
            return g_strdup_printf("these are the bits of an f%u, but the operand is %s; for an "
                                   "integer, write 0x...",
                                   8 * bytes, type_name(type));
    }
    return kind == KIND_FLOAT ? to_float(number, type, bits) : to_integer(number, type, bits);
}
