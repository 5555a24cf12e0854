// The C library converts exactly but slowly. Here a long double does the work, and the library is
// asked only when the result lies too near the middle of two floats to be sure.
#include "sim/data/element.h"

#include "isa/expr.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 19, KEPT_DIGITS = 800, LARGEST_EXPONENT = 100000 };

// digits × 10^exponent, with no leading zeros.
typedef struct {
    bool negative;
    int count, exponent;
    char digits[KEPT_DIGITS + 16]; // and room to write the exponent after them
} Decimal;

static long double times_ten_to(long double value, int exponent) {
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    unsigned size = (unsigned)abs(exponent);
    long double power = size < G_N_ELEMENTS(powers) ? powers[size] : powl(10, size);
    return exponent < 0 ? value / power : value * power;
}

static double round_to(Type type, long double value) {
    return type == TYPE_F32 ? (float)value : (double)value;
}

static bool scale_surely(uint64_t digits, int exponent, Type type, double *value) {
    long double near = times_ten_to((long double)digits, exponent), doubt = near * 4 * LDBL_EPSILON;
    *value = round_to(type, near - doubt);
    return abs(exponent) <= LDBL_MAX_10_EXP - EXACT_DIGITS &&
           *value == round_to(type, near + doubt);
}

static uint64_t digits_value(const Decimal *number) {
    uint64_t value = 0;
    for (int i = 0; i < number->count; i++)
        value = value * 10 + (uint64_t)(number->digits[i] - '0');
    return value;
}

static double decimal_magnitude(Decimal *number, Type type) {
    double value = 0;
    if (number->count == 0 || (number->count <= EXACT_DIGITS &&
                               scale_surely(digits_value(number), number->exponent, type, &value)))
        return value;
    // With no decimal point, the locale cannot matter.
    g_snprintf(number->digits + number->count, 16, "e%d", number->exponent);
    return type == TYPE_F32 ? strtof(number->digits, NULL) : strtod(number->digits, NULL);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Fortran writes a double's exponent with D.
static bool parse_exponent(const char *at, Decimal *number) {
    if (!*at)
        return true;
    if (!strchr("eEdD", *at++))
        return false;
    bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    const char *first = at;
    int exponent = 0;
    for (; is_digit(*at); at++)
        exponent = MIN(exponent * 10 + (*at - '0'), LARGEST_EXPONENT);
    number->exponent += negative ? -exponent : exponent;
    return at > first && !*at;
}

static bool parse_decimal(const char *at, Decimal *number) {
    bool after_point = false, any_digit = false;
    int count = 0, exponent = 0;
    for (; is_digit(*at) || (*at == '.' && !after_point); at++) {
        if (*at == '.') {
            after_point = true;
            continue;
        }
        any_digit = true;
        exponent -= after_point;
        if (count == KEPT_DIGITS)
            exponent++;
        else if (count || *at != '0')
            number->digits[count++] = *at;
    }
    for (; count && number->digits[count - 1] == '0'; count--)
        exponent++;
    number->count = count;
    number->exponent = exponent;
    return any_digit && parse_exponent(at, number);
}

static bool store_whole(const Decimal *number, Type type, void *element) {
    if (number->count && number->exponent < 0)
        return false;
    uint64_t value = 0;
    for (int i = 0; number->count && i < number->count + number->exponent; i++)
        if (!g_uint64_checked_mul(&value, value, 10) ||
            !g_uint64_checked_add(&value, value, i < number->count ? number->digits[i] - '0' : 0))
            return false;
    return element_from_integer(number->negative, value, type, element);
}

static bool parse_word(const char *text, double *value) {
    static const struct {
        const char *word;
        double value;
    } words[] = {{"inf", INFINITY}, {"infinity", INFINITY},
                 {"∞", INFINITY},   {"nan", NAN},
                 {"true", 1},       {"false", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i].word) == 0) {
            *value = words[i].value;
            return true;
        }
    return false;
}

// The NaN that instructions give, so that a result reads back to the same bits.
static bool store_nan(Type type, void *element) {
    if (type == TYPE_F32)
        *(uint32_t *)element = F32_NAN;
    if (type == TYPE_F64)
        *(uint64_t *)element = F64_NAN;
    return type == TYPE_F32 || type == TYPE_F64;
}

ElementStatus element_parse(const char *text, Type type, void *element) {
    Decimal number;
    number.negative = *text == '-';
    text += *text == '-' || *text == '+';
    double value;
    if (parse_decimal(text, &number)) {
        if (!type_is_float(type))
            return store_whole(&number, type, element) ? ELEMENT_OK : ELEMENT_DOES_NOT_FIT;
        value = decimal_magnitude(&number, type);
        if (isinf(value))
            return ELEMENT_DOES_NOT_FIT;
    } else if (!parse_word(text, &value)) {
        return ELEMENT_NOT_A_NUMBER;
    } else if (isnan(value)) {
        return store_nan(type, element) ? ELEMENT_OK : ELEMENT_DOES_NOT_FIT;
    }
    return element_from_double(number.negative ? -value : value, type, element)
               ? ELEMENT_OK
               : ELEMENT_DOES_NOT_FIT;
}

bool element_from_double(double value, Type type, void *element) {
    if (type != TYPE_F32)
        return type_from_doubles(type, &value, 1, element) == 1;
    *(float *)element = (float)value;
    return !isinf((float)value) || isinf(value);
}

bool element_from_integer(bool negative, uint64_t magnitude, Type type, void *element) {
    negative &= magnitude != 0;
    if (type == TYPE_S64 || type == TYPE_U64) {
        *(uint64_t *)element = negative ? -magnitude : magnitude;
        return type == TYPE_U64 ? !negative : magnitude - negative <= INT64_MAX;
    }
    double value = type == TYPE_F32 ? (float)magnitude : (double)magnitude;
    return element_from_double(negative ? -value : value, type, element);
}

// Writes digits × 10^exponent, with an exponent only where it would take many zeros.
static void append_decimal(bool negative, uint64_t digits, int exponent, GString *out) {
    enum { MOST_PLACES = 20, MOST_LEADING_ZEROS = 4 };
    for (; digits && digits % 10 == 0; digits /= 10)
        exponent++;
    int count = 1;
    for (uint64_t rest = digits; rest >= 10; rest /= 10)
        count++;
    int places = count + exponent;
    bool scientific = places > MOST_PLACES || places < -MOST_LEADING_ZEROS;
    int decimals = scientific ? count - 1 : -exponent;
    char text[48], *end = text + sizeof text, *at = end;
    for (; decimals < 0; decimals++)
        *--at = '0';
    for (int written = 0; digits || written <= decimals; written++, digits /= 10) {
        if (written && written == decimals)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    g_string_append_len(out, at, end - at);
    if (scientific)
        g_string_append_printf(out, "e%+03d", places - 1);
}

// A shorter decimal, if there is one, shows as trailing zeros in the first that is tried.
static bool append_shortest(double value, Type type, GString *out) {
    double size = fabs(value), back;
    if (!isfinite(size) || size < (type == TYPE_F32 ? FLT_MIN : DBL_MIN))
        return false;
    int leading = (int)floor(log10(size));
    int most = type == TYPE_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int count = type == TYPE_F32 ? FLT_DIG : DBL_DIG; count <= most; count++) {
        int exponent = leading + 1 - count;
        uint64_t digits = (uint64_t)llrintl(times_ten_to(size, -exponent));
        if (!scale_surely(digits, exponent, type, &back))
            return false;
        if (back == size) {
            append_decimal(value < 0, digits, exponent, out);
            return true;
        }
    }
    return false;
}

void element_format(Type type, const void *element, GString *out) {
    double value;
    type_to_doubles(type, element, 1, 1, &value);
    if (type == TYPE_S64 || type == TYPE_U64) {
        uint64_t bits = *(const uint64_t *)element;
        append_decimal(value < 0, value < 0 ? -bits : bits, 0, out);
    } else if (fabs(value) <= 0x1p32 && value == trunc(value)) {
        append_decimal(signbit(value), (uint64_t)fabs(value), 0, out);
    } else if (!append_shortest(value, type, out)) {
        number_format(value, type, out);
    }
}
