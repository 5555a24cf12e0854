// NumPy's .npy: a magic string, a version, the length of a header, the header (a Python dictionary
// of descr, fortran_order and shape), and then the elements.
#include "sim/data/element.h"
#include "sim/data/formats.h"
#include "sim/exec/half.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { VERSION_AT = 6, LENGTH_AT = 8, HEADER_ALIGNMENT = 64, MAX_HEADER_BYTES = 1 << 16 };

typedef struct {
    bool big_endian, fortran_order;
    char kind; // b, i, u or f
    unsigned bytes;
} Layout;

static uint64_t read_bits(const char *at, unsigned bytes, bool big_endian) {
    uint64_t bits = 0;
    for (unsigned i = 0; i < bytes; i++)
        bits = bits << 8 | (uint8_t)at[big_endian ? i : bytes - 1 - i];
    return bits;
}

static char *header_field(const char *header, const char *key, const char *value_pattern) {
    g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value_pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_header(const DataRequest *request, const char *header, Layout *layout,
                         Data *data) {
    g_autofree char *type =
        header_field(header, "descr", "['\"]([<>|=](b1|[iu][1248]|f[248]))['\"]");
    g_autofree char *order = header_field(header, "fortran_order", "(True|False)");
    g_autofree char *shape = header_field(header, "shape", "\\(([0-9L, ]*)\\)");
    if (!order || !shape)
        return data_refuse(request, 0, "the header of this .npy file is damaged");
    if (!type)
        return data_refuse(request, 0,
                           "this array does not hold bools, integers or floats of up to 64 bits; "
                           "convert it with astype(float) before saving it");
    *layout = (Layout){type[0] == '>', order[0] == 'T', type[1], (unsigned)(type[2] - '0')};
    for (char *at = shape; *(at += strspn(at, "L, "));) {
        if (data->rank == MAX_DIMENSIONS)
            return data_refuse(request, 0, "an array may have at most %d dimensions",
                               MAX_DIMENSIONS);
        data->size[data->rank++] = g_ascii_strtoull(at, &at, 10);
    }
    return true;
}

static double float_from_bits(uint64_t bits, unsigned bytes) {
    if (bytes == 2)
        return half_value(HALF_IEEE, (uint32_t)bits);
    return bytes == 8 ? as_f64(bits) : as_f32((uint32_t)bits);
}

// `value` is for a message.
static bool convert(const Layout *layout, uint64_t bits, Type type, void *element, double *value) {
    if (layout->kind == 'f') {
        *value = float_from_bits(bits, layout->bytes);
        if (type != TYPE_F32 || layout->bytes != sizeof(float))
            return element_from_double(*value, type, element);
        *(uint32_t *)element = (uint32_t)bits; // a conversion could change a NaN's bits
        return true;
    }
    uint64_t sign = UINT64_C(1) << (8 * layout->bytes - 1);
    bool negative = layout->kind == 'i' && bits & sign;
    uint64_t magnitude = negative ? 2 * sign - bits : bits;
    *value = negative ? -(double)magnitude : (double)magnitude;
    return element_from_integer(negative, magnitude, type, element);
}

// Where Fortran, whose first index runs fastest, keeps the element of a row-major index.
static uint64_t fortran_index(const Data *data, uint64_t index) {
    uint64_t place = 0;
    for (unsigned d = data->rank; d-- > 0; index /= data->size[d])
        place = place * data->size[d] + index % data->size[d];
    return place;
}

static bool read_elements(const DataRequest *request, const Layout *layout, const char *bytes,
                          size_t length, Data *data) {
    double needed = layout->bytes;
    for (unsigned d = 0; d < data->rank; d++)
        needed *= (double)data->size[d];
    if (needed != (double)length)
        return data_refuse(request, 0,
                           "this .npy file's shape calls for %.0f bytes of data, but it has %zu",
                           needed, length);
    if (!data_allocate(request, data))
        return false;
    Type type = request->array->type;
    char *element = data->elements;
    for (uint64_t i = 0; i < length / layout->bytes; i++, element += type_bytes(type)) {
        uint64_t place = layout->fortran_order ? fortran_index(data, i) : i;
        uint64_t bits = read_bits(bytes + place * layout->bytes, layout->bytes, layout->big_endian);
        double value;
        if (!convert(layout, bits, type, element, &value))
            return data_refuse_element(request, data, i, value);
    }
    return true;
}

bool npy_read(const DataRequest *request, const char *bytes, size_t length, Data *data) {
    int version = length > VERSION_AT ? bytes[VERSION_AT] : 1;
    if (version < 1 || version > 3)
        return data_refuse(request, 0, "this is version %d of .npy; gpusim reads 1 to 3", version);
    size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
    size_t size = length < start ? 0 : read_bits(bytes + LENGTH_AT, start - LENGTH_AT, false);
    if (size > MAX_HEADER_BYTES || start + size > length)
        return data_refuse(request, 0, "the header of this .npy file is damaged");
    g_autofree char *header = g_strndup(bytes + start, size);
    Layout layout = {.bytes = 1};
    return parse_header(request, header, &layout, data) &&
           read_elements(request, &layout, bytes + start + size, length - start - size, data);
}

void npy_write(const Array *array, const void *elements, GString *out) {
    Kind kind = type_kind(array->type);
    unsigned bytes = type_bytes(array->type);
    const char *order = bytes == 1 ? "|" : G_BYTE_ORDER == G_BIG_ENDIAN ? ">" : "<";
    const char *letter = kind == KIND_FLOAT ? "f" : kind == KIND_SIGNED ? "i" : "u";
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "{'descr': '%s%s%u', 'fortran_order': False, 'shape': (", order, letter,
                    bytes);
    for (unsigned d = 0; d < array->rank; d++)
        g_string_append_printf(header, "%s%" PRIu64, d ? ", " : "", array->size[d]);
    g_string_append(header, array->rank == 1 ? ",), }" : "), }");
    while ((LENGTH_AT + 2 + header->len + 1) % HEADER_ALIGNMENT)
        g_string_append_c(header, ' ');
    g_string_append_c(header, '\n');
    const char version_and_length[] = {1, 0, (char)(header->len & 255), (char)(header->len >> 8)};
    g_string_append(out, NPY_MAGIC);
    g_string_append_len(out, version_and_length, sizeof version_and_length);
    g_string_append(out, header->str);
    g_string_append_len(out, elements, (gssize)array_bytes(array));
}
