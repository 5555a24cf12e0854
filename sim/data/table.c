// Tables of text: finds the numbers among titles, headings and labels, and reads them. Whatever
// might be a mistyped number is refused, never skipped.
#include "sim/data/cells.h"
#include "sim/data/notation.h"

#include <inttypes.h>
#include <math.h>

enum { QUOTED_BYTES = 40 };

typedef struct {
    const DataRequest *request;
    const Cells *cells;
    unsigned first_row, first_column; // where the numbers begin
    char decimal_mark;
} Table;

static unsigned row_count(const Table *table) {
    return table->cells->rows->len - table->first_row;
}

// Row -1 is the last heading.
static const Row *table_row(const Table *table, int row) {
    return cells_row(table->cells, table->first_row + row);
}

static const char *first_cell(const Table *table, int row) {
    const Row *cells = table_row(table, row);
    return cells->count > table->first_column ? cell_at(table->cells, cells, table->first_column)
                                              : "";
}

// Also 1O, l.5, $3 and the ways to write a missing value.
static bool resembles_number(const char *cell) {
    static const char *const missing[] = {"NA",   "N/A", "n/a", "null", "NULL",
                                          "None", "-",   "?",   NULL};
    unsigned digits = 0, letters = 0;
    for (const char *at = cell; *at; at++) {
        digits += g_unichar_isdigit(g_utf8_get_char_validated(at, -1));
        letters += g_ascii_isalpha(*at) && !strchr("lIoO", *at);
    }
    bool starts_as_one = !g_ascii_isalpha(*cell) && letters <= 2;
    return (digits && (!letters || starts_as_one)) || (*cell == '#' && cell[1]) ||
           g_strv_contains(missing, cell) || notation_is_number(cell);
}

static bool is_heading(const Cells *cells, const Row *row, unsigned width) {
    unsigned words = 0, numbers = 0;
    bool word_first = false;
    const char *cell = cell_at(cells, row, 0);
    for (unsigned i = 0; i < row->count; i++, cell = cell_next(cell))
        if (*cell) {
            bool is_word = !resembles_number(cell);
            word_first |= is_word && !numbers;
            *(is_word ? &words : &numbers) += 1;
        }
    // A title may hold a number, as in "Run 5", where it could not be a row of the table.
    return !numbers || (word_first && words > numbers) ||
           (row->count != width && (word_first || words > numbers));
}

static bool is_whole_number(const char *cell, uint64_t number) {
    char text[24];
    g_snprintf(text, sizeof text, "%" PRIu64, number);
    return strcmp(cell, text) == 0;
}

// Whether the row reads 0, 1, 2, ... from this column on, as pandas heads unnamed columns.
static bool row_counts_up(const Table *table, unsigned column) {
    const Row *row = table_row(table, 0);
    const char *cell = cell_at(table->cells, row, column);
    for (unsigned i = column; i < row->count; i++, cell = cell_next(cell))
        if (!is_whole_number(cell, i - column))
            return false;
    return true;
}

// pandas writes every float with a decimal mark.
static bool row_has_only_fractions(const Table *table, int row) {
    const char *cell = first_cell(table, row);
    for (unsigned i = table->first_column; i < table_row(table, row)->count;
         i++, cell = cell_next(cell))
        if (!strpbrk(cell, ".,e"))
            return false;
    return true;
}

// On the left. No row ends in an empty cell.
static unsigned empty_columns(const Table *table) {
    size_t fewest = UINT_MAX;
    for (unsigned row = 0; row < row_count(table); row++) {
        const char *first = cell_at(table->cells, table_row(table, (int)row), 0);
        size_t empty = 0;
        while (empty < fewest && !first[empty])
            empty++;
        fewest = empty;
    }
    return (unsigned)fewest;
}

typedef enum { COLUMN_LABELS, COLUMN_INDEX } ColumnKind;

static bool first_column_is(const Table *table, ColumnKind kind, unsigned from_row) {
    for (unsigned row = from_row; row < row_count(table); row++) {
        const char *cell = first_cell(table, (int)row);
        bool matches = kind == COLUMN_INDEX ? is_whole_number(cell, row - from_row)
                                            : *cell && !resembles_number(cell);
        if (!matches || table_row(table, (int)row)->count <= table->first_column + 1)
            return false;
    }
    return from_row < row_count(table);
}

// pandas and R leave the corner above their index empty, or leave it out.
static bool has_row_names(const Table *table) {
    unsigned width = table_row(table, 0)->count;
    if (first_column_is(table, COLUMN_LABELS, 0) && row_count(table) > 1)
        return true;
    if (table->first_row == 0 || width <= table->first_column + 1)
        return false;
    unsigned headings = table_row(table, -1)->count;
    const char *corner = first_cell(table, -1);
    if (headings == width)
        return !*corner || strcmp(corner, "Unnamed: 0") == 0;
    return headings + 1 == width && (strcmp(corner, "V1") == 0 || strcmp(corner, "[,1]") == 0);
}

// A first row of 0,1,2 may be numbers, or the headings that pandas gives to unnamed columns.
static bool settle_numbered_headings(Table *table) {
    const DataRequest *request = table->request;
    const Row *row = table_row(table, 0);
    unsigned width = row->count - table->first_column;
    if (row_count(table) < 2 || !row_counts_up(table, table->first_column))
        return true;
    uint64_t rows = request->array->rank <= 2 ? request->known[0] : 0;
    if (request->array->rank == 1 && width > 1)
        return true;
    if (rows) {
        table->first_row += rows + 1 == row_count(table);
        return true;
    }
    const char *below = first_cell(table, 1);
    if (table->first_row || is_whole_number(below, width) || table->cells->separator == ' ') {
        if (width == 1 && !table->first_row && strchr(below, '.'))
            data_note(request, "the 0 on line %d is read as a number, not as a heading", row->line);
        return true;
    }
    if (!row_has_only_fractions(table, 1)) {
        if (width > 2)
            data_note(request, "the 0, 1, ... on line %d is read as numbers, not as headings",
                      row->line);
        return true;
    }
    return data_refuse(request, row->line,
                       "this row counts 0, 1, ..., so it may be the headings that pandas writes; "
                       "if so, save with header=False, and if not, write its 0 as 0.0");
}

static bool find_numbers(Table *table) {
    const Cells *cells = table->cells;
    unsigned rows = cells->rows->len, width = rows ? cells_row(cells, rows - 1)->count : 0;
    while (table->first_row < rows && is_heading(cells, table_row(table, 0), width))
        table->first_row++;
    if (table->first_row == rows)
        return data_refuse(table->request, 0, "this file holds no row of numbers");
    table->first_column = empty_columns(table);
    if (!*first_cell(table, 0) && (first_column_is(table, COLUMN_LABELS, 1) ||
                                   (row_counts_up(table, table->first_column + 1) &&
                                    first_column_is(table, COLUMN_INDEX, 1))))
        table->first_row++;
    bool named = has_row_names(table);
    table->first_column += named;
    if (!named && !settle_numbered_headings(table))
        return false;
    if (table->first_row || named)
        data_note(table->request, "the numbers begin at row %d, column %u; %s",
                  table_row(table, 0)->line, table->first_column + 1,
                  table->first_row ? "what comes before is taken for headings"
                                   : "what comes before is taken for labels");
    return true;
}

static bool refuse_cell(const Table *table, const Row *row, unsigned column, const char *problem) {
    const char *cell = cell_at(table->cells, row, column);
    g_autofree char *shown = g_utf8_make_valid(cell, (gssize)MIN(strlen(cell), QUOTED_BYTES));
    for (char *at = shown; *at; at++)
        *at = (char)(g_ascii_iscntrl(*at) ? ' ' : *at);
    if (!*cell)
        return data_refuse(table->request, row->line, "row %d, column %u is empty", row->line,
                           column + 1);
    return data_refuse(table->request, row->line, "row %d, column %u: '%s%s' %s", row->line,
                       column + 1, shown, strlen(cell) > QUOTED_BYTES ? "..." : "", problem);
}

// The first cell that can be read only one way decides for all.
static bool find_decimal_mark(Table *table) {
    const Cells *cells = table->cells;
    const Row *doubtful = NULL;
    unsigned doubtful_column = 0;
    bool any_point = false;
    for (unsigned r = 0; r < row_count(table); r++) {
        const Row *row = table_row(table, (int)r);
        const char *cell = first_cell(table, (int)r);
        for (unsigned c = table->first_column; c < row->count; c++, cell = cell_next(cell)) {
            char mark = notation_decimal_mark(cell);
            if (mark == '.' || mark == ',') {
                table->decimal_mark = mark;
                return true;
            }
            any_point |= mark == MARK_EITHER && strchr(cell, '.');
            if (mark == MARK_EITHER && !doubtful && strchr(cell, ',')) {
                doubtful = row;
                doubtful_column = c;
            }
        }
    }
    // Semicolons part the cells just where the comma is taken for the decimal mark.
    table->decimal_mark = doubtful ? ',' : '.';
    return !doubtful || (cells->separator == ';' && !any_point) ||
           refuse_cell(table, doubtful, doubtful_column,
                       "may have a decimal comma or a comma for thousands; save the numbers "
                       "without thousands separators, and with a decimal point");
}

static bool read_row(const Table *table, const Row *row, char *element) {
    const Array *array = table->request->array;
    const Row *first = table_row(table, 0);
    size_t bytes = type_bytes(array->type);
    const char *cell = cell_at(table->cells, row, table->first_column);
    for (unsigned c = table->first_column; c < MIN(row->count, first->count); c++) {
        ElementStatus status = notation_parse(cell, table->decimal_mark, array->type, element);
        if (status == ELEMENT_NOT_A_NUMBER)
            return refuse_cell(table, row, c,
                               notation_is_number(cell)
                                   ? "has another decimal mark than the rest of the table"
                                   : "is not a number");
        if (status == ELEMENT_DOES_NOT_FIT) {
            g_autofree char *problem = g_strdup_printf("does not fit %s, which holds %s",
                                                       array->name, type_name(array->type));
            return refuse_cell(table, row, c, problem);
        }
        cell = cell_next(cell);
        element += bytes;
    }
    return true;
}

static bool rows_are_even(const Table *table) {
    const Row *first = table_row(table, 0);
    for (unsigned r = 1; r < row_count(table); r++) {
        const Row *row = table_row(table, (int)r);
        if (row->count != first->count)
            return data_refuse(table->request, row->line,
                               "row %d has %u column%s, but row %d has %u; column %u is %s",
                               row->line, row->count, row->count == 1 ? "" : "s", first->line,
                               first->count, MIN(row->count, first->count) + 1,
                               row->count < first->count ? "missing" : "extra");
    }
    return true;
}

// Whether "1,5" on each line could be one column with decimal commas, where one column is wanted.
// `surely` says that it is: a size or a fraction such as "05" leaves no doubt.
static bool may_be_one_column(const Table *table, bool *surely) {
    const DataRequest *request = table->request;
    if (table->cells->separator != ',' || row_count(table) < 2 ||
        (request->array->rank != 1 && request->known[request->array->rank - 1] != 1))
        return false;
    bool any_pair = false, all_threes = true;
    *surely = request->known[0] == row_count(table);
    for (unsigned r = 0; r < row_count(table); r++) {
        const Row *row = table_row(table, (int)r);
        const char *whole = cell_at(table->cells, row, 0);
        const char *fraction = row->count == 2 ? cell_next(whole) : "";
        if (row->count > 2 || strchr(whole, '.') || strchr(fraction, '.') ||
            (*fraction && (!g_ascii_isdigit(*fraction) || !notation_is_number(whole))))
            return false;
        any_pair |= row->count == 2;
        all_threes &= !*fraction || strlen(fraction) == 3;
        *surely |= (*fraction == '0' && fraction[1]) || strcmp(whole, "-0") == 0;
    }
    *surely &= !all_threes;
    return any_pair;
}

static bool read_numbers(Table *table, Data *data) {
    if (!rows_are_even(table) || !find_decimal_mark(table))
        return false;
    *data = (Data){.rank = 2,
                   .size = {row_count(table), table_row(table, 0)->count - table->first_column}};
    if (!data_allocate(table->request, data))
        return false;
    size_t row_bytes = data->size[1] * type_bytes(table->request->array->type);
    for (unsigned r = 0; r < row_count(table); r++)
        if (!read_row(table, table_row(table, (int)r), (char *)data->elements + r * row_bytes))
            return false;
    return true;
}

static bool read_with(const DataRequest *request, const char *text, size_t length, char separator,
                      Data *data) {
    g_auto(Cells) cells = {0};
    Table table = {.request = request, .cells = &cells};
    unsigned notes = request->notes->len;
    if (!cells_split(request, text, length, separator, &cells) || !find_numbers(&table))
        return false;
    bool surely = false;
    if (separator != DETECT_SEPARATOR || !may_be_one_column(&table, &surely))
        return read_numbers(&table, data);
    g_ptr_array_set_size(request->notes, (int)notes);
    if (surely)
        return read_with(request, text, length, ';', data);
    return data_refuse(request, table_row(&table, 0)->line,
                       "%s takes one row or one column, but this file has %u rows with commas; if "
                       "those are decimal commas, add the first line 'sep=;', and if they set "
                       "thousands apart, remove them",
                       request->array->name, row_count(&table));
}

bool table_read(const DataRequest *request, const char *text, size_t length, Data *data) {
    return read_with(request, text, length, DETECT_SEPARATOR, data);
}

// Whether the table begins 0, 1, ... and goes on with a fraction, which table_read() would doubt.
static bool starts_like_headings(const Array *array, const char *elements, uint64_t columns) {
    if (columns < 2 || columns == array->elements || !type_is_float(array->type))
        return false;
    double value = 0;
    for (uint64_t i = 0; i <= columns; i++) {
        type_to_doubles(array->type, elements + i * type_bytes(array->type), 1, 1, &value);
        if (i < columns && value != (double)i)
            return false;
    }
    return value != trunc(value) || fabs(value) > UINT32_MAX;
}

void table_write(const Array *array, const void *elements, char separator, GString *out) {
    uint64_t columns = array->rank == 1 ? 1 : array->size[array->rank - 1];
    size_t bytes = type_bytes(array->type);
    for (uint64_t i = 0; i < array->elements; i++) {
        element_format(array->type, (const char *)elements + i * bytes, out);
        if (i == 0 && starts_like_headings(array, elements, columns))
            g_string_append(out, ".0");
        g_string_append_c(out, (i + 1) % columns ? separator : '\n');
    }
}
