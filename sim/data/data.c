#include "sim/data/formats.h"

#include <inttypes.h>
#include <string.h>

bool data_refuse(const DataRequest *request, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_addv(request->diagnostics, DIAG_DATA, request->file, (Place){line, 0}, format,
                     arguments);
    va_end(arguments);
    return false;
}

bool data_refuse_element(const DataRequest *request, const Data *data, uint64_t index,
                         double value) {
    Array shaped = {.name = request->array->name,
                    .type = request->array->type,
                    .rank = data->rank,
                    .elements = 1};
    for (unsigned d = 0; d < data->rank; d++)
        shaped.elements *= shaped.size[d] = data->size[d];
    g_autofree char *misfit = array_misfit_text(&shaped, index, value);
    return data_refuse(request, 0, "%s", misfit);
}

void data_note(const DataRequest *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(request->notes, g_strdup_printf("%s: %s", request->file, note));
}

char *shape_text(unsigned rank, const uint64_t *size) {
    GString *text = g_string_new(NULL);
    for (unsigned d = 0; d < rank; d++)
        g_string_append_printf(text, "%s%" PRIu64, d ? " by " : "", size[d]);
    return g_string_free(text, false);
}

bool data_allocate(const DataRequest *request, Data *data) {
    double count = 1;
    for (unsigned d = 0; d < data->rank; d++)
        count *= (double)data->size[d];
    if (count == 0)
        return data_refuse(request, 0, "this file holds no numbers");
    if (count <= INT32_MAX)
        data->elements = g_try_malloc_n((size_t)count, type_bytes(request->array->type));
    if (!data->elements)
        diagnostics_add(request->diagnostics, DIAG_LIMIT, request->file, NOWHERE,
                        "this computer has no memory left for %.0f elements", count);
    return data->elements != NULL;
}

static bool begins_with(const char *bytes, size_t length, const char *magic) {
    return length >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool read_any_format(const DataRequest *request, const char *bytes, size_t length,
                            Data *data) {
    static const char *const others[][2] = {
        {"\xFF\xD8\xFF", "a JPEG picture; save it as PNG"},
        {"GIF8", "a GIF picture; save it as PNG"},
        {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"MATLAB 5.0 MAT", "a MATLAB workspace; save the matrix as CSV with writematrix"},
    };
    if (begins_with(bytes, length, NPY_MAGIC))
        return npy_read(request, bytes, length, data);
    if (begins_with(bytes, length, "\x89PNG"))
        return image_read(request, bytes, length, data);
    if (begins_with(bytes, length, "PK\x03\x04"))
        return data_refuse(request, 0, "this is %s",
                           g_str_has_suffix(request->file, ".npz")
                               ? "an archive of arrays; save the one as .npy with numpy.save"
                               : "a workbook or another ZIP archive; save the sheet as CSV");
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (begins_with(bytes, length, others[i][0]))
            return data_refuse(request, 0, "this is %s", others[i][1]);
    return table_read(request, bytes, length, data);
}

// A table's rows run over all dimensions but the last, so they can settle only one of those.
static bool unfold_rows(const DataRequest *request, Data *data) {
    const Array *array = request->array;
    unsigned last = array->rank - 1, unknowns = 0, unknown = 0;
    uint64_t rows = data->size[0], known_rows = 1, size[MAX_DIMENSIONS];
    memcpy(size, array->size, sizeof size);
    for (unsigned d = 0; d < last; d++)
        if (request->known[d]) {
            known_rows *= size[d] = request->known[d];
        } else {
            unknowns++;
            unknown = d;
        }
    if (unknowns == 1)
        size[unknown] = rows / known_rows;
    uint64_t needed = 1;
    for (unsigned d = 0; d < last; d++)
        needed *= size[d];
    if (needed != rows)
        return data_refuse(request, 0,
                           "%s has %u dimensions, and a table of %" PRIu64 " rows does not %s",
                           array->name, array->rank, rows,
                           unknowns > 1 ? "tell their sizes; give them with -D, or use .npy"
                                        : "fill them; it needs a row for each run of the last");
    size[last] = data->size[1];
    memcpy(data->size, size, sizeof size);
    return true;
}

static bool fit_rank(const DataRequest *request, Data *data) {
    const Array *array = request->array;
    if (data->rank == array->rank)
        return true;
    if (data->rank == 2 && array->rank > 2)
        return unfold_rows(request, data);
    Data squeezed = {.size = {1, 1, 1, 1}, .elements = data->elements};
    for (unsigned d = 0; d < data->rank; d++)
        if (data->size[d] > 1)
            squeezed.size[squeezed.rank++] = data->size[d];
    if (squeezed.rank == 1 && array->rank == 2 && request->known[1] != 1 &&
        request->known[0] != squeezed.size[0]) {
        squeezed.size[1] = squeezed.size[0]; // a row, unless a column is what fits
        squeezed.size[0] = 1;
    }
    if (squeezed.rank == array->rank || (squeezed.rank < 2 && array->rank <= 2)) {
        *data = squeezed;
        return true;
    }
    g_autofree char *shape = shape_text(data->rank, data->size);
    if (array->rank > 1)
        return data_refuse(request, 0, "this file is %s, but %s has %u dimensions", shape,
                           array->name, array->rank);
    return data_refuse(request, 0, "this file is %s, but %s takes one row or one column", shape,
                       array->name);
}

bool data_read(const DataRequest *request, const char *bytes, size_t length, Data *data) {
    *data = (Data){0};
    if (!read_any_format(request, bytes, length, data) || !fit_rank(request, data)) {
        g_clear_pointer(&data->elements, g_free);
        return false;
    }
    data->rank = request->array->rank;
    return true;
}

bool data_can_write(const DataRequest *request, DataFormat format) {
    const Array *array = request->array;
    g_autofree char *shape = shape_text(array->rank, array->size);
    return format != FORMAT_PNG || image_can_hold(array) ||
           data_refuse(request, 0,
                       "%s is %s, but a picture is rows by columns, or that by 1, 3 or 4 channels; "
                       "use .csv or .npy",
                       array->name, shape);
}

bool data_write(const DataRequest *request, DataFormat format, const void *elements, GString *out) {
    static const char separators[] = {[FORMAT_CSV] = ',', [FORMAT_TSV] = '\t', [FORMAT_TXT] = ' '};
    if (format == FORMAT_PNG)
        return image_write(request, elements, out);
    if (format == FORMAT_NPY)
        npy_write(request->array, elements, out);
    else
        table_write(request->array, elements, separators[format], out);
    return true;
}
