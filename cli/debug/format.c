#include "cli/debug/format.h"

#include "front/options.h"
#include "isa/operator.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_VALUES = 200, // as in gdb
    MOST_POINTED_VALUES = 8,
    MOST_ROWS = 16,
    MOST_ROW_VALUES = 16,
    FEWEST_REPEATS = 10,
};

Words words_bits(uint64_t bits, Type type, char format) {
    unsigned width = 8 * type_bytes(type);
    double number;
    type_to_doubles(type, &bits, 1, 1, &number);
    // Every computed value is a double, whose own bits nobody means.
    if (format && format != 'f' && type == TYPE_F64 && is_exact_integer(number)) {
        width = number < INT32_MIN || number > UINT32_MAX ? 64 : 32;
        bits = (uint64_t)(int64_t)number & low_bits(width);
    }
    if (format == 'f' && type_kind(type) != KIND_FLOAT && width >= 32)
        return words_bits(bits, width == 32 ? TYPE_F32 : TYPE_F64, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    if (format == 'x')
        g_string_printf(text, "0x%" PRIx64, bits);
    else if (format == 't')
        for (unsigned bit = width; bit--;)
            g_string_append_c(text, (char)('0' + (bits >> bit & 1)));
    else if (format == 'd' || (format != 'u' && type_kind(type) == KIND_SIGNED))
        g_string_printf(text, "%" PRId64, (int64_t)(bits << (64 - width)) >> (64 - width));
    else if (format == 'u' || type_kind(type) != KIND_FLOAT)
        g_string_printf(text, "%" PRIu64, bits);
    else
        number_format(number, type, text);
    return words("%s", text->str);
}

static uint64_t element_bits(const Viewpoint *view, Datum array, uint64_t index) {
    array.offset += (int64_t)(index * type_bytes(array.type));
    return datum_bits(view, &array);
}

static void format_row(const Viewpoint *view, const Datum *array, uint64_t first, uint64_t end,
                       unsigned most, char format, GString *out) {
    g_string_append_c(out, '{');
    uint64_t at = first;
    for (unsigned shown = 0; at < end && shown < most; shown++) {
        uint64_t bits = element_bits(view, *array, at), same = 1;
        while (at + same < end && element_bits(view, *array, at + same) == bits)
            same++;
        g_string_append_printf(out, "%s%s", shown ? ", " : "",
                               words_bits(bits, array->type, format).text);
        if (same >= FEWEST_REPEATS)
            g_string_append_printf(out, " <repeats %" PRIu64 " times>", same);
        at += same >= FEWEST_REPEATS ? same : 1;
    }
    if (at < end)
        g_string_append_printf(out, ", ... %" PRIu64 " more", end - at);
    g_string_append_c(out, '}');
}

static void format_array(const Viewpoint *view, const Datum *array, char format, GString *out) {
    uint64_t elements = datum_elements(array), columns = array->size[array->rank - 1];
    if (array->rank == 1 || !elements) {
        format_row(view, array, 0, elements, MOST_VALUES, format, out);
        return;
    }
    uint64_t rows = elements / columns;
    g_string_append(out, "{\n");
    for (uint64_t row = 0; row < MIN(rows, MOST_ROWS); row++) {
        g_string_append(out, "  ");
        format_row(view, array, row * columns, (row + 1) * columns, MOST_ROW_VALUES, format, out);
        g_string_append(out, row + 1 < rows ? ",\n" : "\n");
    }
    if (rows > MOST_ROWS)
        g_string_append_printf(out, "  ... %" PRIu64 " more rows\n", rows - MOST_ROWS);
    g_string_append_c(out, '}');
}

static void format_pointer(const Viewpoint *view, const Datum *pointer, char format, GString *out) {
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    Datum target = *pointer;
    if (!datum_follow(view, &target, "", ignored)) {
        g_string_append_printf(out, "0x%" PRIx64 " <in no array>", datum_bits(view, pointer));
        return;
    }
    g_string_append_printf(out, "&%s[%" PRId64 "] -> ", target.region.name,
                           target.offset / type_bytes(target.type));
    format_row(view, &target, 0, target.size[0], MOST_POINTED_VALUES, format, out);
}

void datum_format(const Viewpoint *view, const Datum *datum, char format, GString *out) {
    if (datum->rank)
        format_array(view, datum, format, out);
    else if (datum->is_pointer && format != 'x')
        format_pointer(view, datum, format, out);
    else
        g_string_append(out, words_bits(datum_bits(view, datum),
                                        datum->is_pointer ? TYPE_U64 : datum->type, format)
                                 .text);
}

bool take_format(const char **text, char *format, Diagnostics *diagnostics) {
    const char *at = *text;
    *format = 0;
    if (*at != '/')
        return true;
    if (!at[1] || !strchr("xdutf", at[1]) || g_ascii_isalnum(at[2]))
        return refuse_usage(diagnostics, "the formats are /x, /d, /u, /t (binary) and /f");
    *format = at[1];
    *text = at + 2 + strspn(at + 2, " \t");
    return true;
}
