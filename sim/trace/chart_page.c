#include "sim/trace/chart_page.h"

#include "sim/analysis/wording.h"

#include <string.h>

enum { LONGEST_UNFOLDED = 5, RULER_STEP = 5, WIDEST_LABEL = 30 };

typedef struct {
    uint64_t first, end;
    char letter;
} Mark;

static void row_free(void *data) {
    ChartRow *row = data;
    g_free(row->label);
    g_array_unref(row->marks);
    g_string_free(row->remarks, true);
    g_free(row);
}

ChartPage *chart_page_new(void) {
    return g_ptr_array_new_with_free_func(row_free);
}

ChartRow *chart_page_add_row(ChartPage *page, const char *label) {
    ChartRow *row = g_new(ChartRow, 1);
    *row = (ChartRow){g_strdup(label), g_array_new(false, false, sizeof(Mark)), g_string_new(NULL)};
    g_ptr_array_add(page, row);
    return row;
}

ChartRow *chart_page_find_row(ChartPage *page, const char *label) {
    for (unsigned i = 0; i < page->len; i++)
        if (strcmp(((ChartRow *)page->pdata[i])->label, label) == 0)
            return page->pdata[i];
    return chart_page_add_row(page, label);
}

void chart_row_mark(ChartRow *row, uint64_t first, uint64_t end, char letter) {
    if (first < end)
        g_array_append_vals(row->marks, &(Mark){first, end, letter}, 1);
}

static int earlier_first(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

GArray *chart_fold(GArray *changes) {
    g_array_sort(changes, earlier_first);
    GArray *columns = g_array_new(false, false, sizeof(uint64_t));
    for (unsigned i = 1; i < changes->len; i++) {
        uint64_t first = g_array_index(changes, uint64_t, i - 1);
        uint64_t end = g_array_index(changes, uint64_t, i);
        if (end - first > LONGEST_UNFOLDED)
            g_array_append_vals(columns, (uint64_t[]){first, FOLD, end - 1}, 3);
        else
            for (uint64_t cycle = first; cycle < end; cycle++)
                g_array_append_val(columns, cycle);
    }
    return columns;
}

static GArray *list_columns(const ChartPage *page) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(uint64_t));
    for (unsigned r = 0; r < page->len; r++) {
        const GArray *marks = ((const ChartRow *)page->pdata[r])->marks;
        for (unsigned m = 0; m < marks->len; m++) {
            const Mark *mark = &g_array_index(marks, Mark, m);
            g_array_append_vals(changes, (uint64_t[]){mark->first, mark->end}, 2);
        }
    }
    return chart_fold(changes);
}

unsigned chart_page_columns(const ChartPage *page) {
    g_autoptr(GArray) columns = list_columns(page);
    return columns->len;
}

static char letter_at(const ChartRow *row, uint64_t cycle) {
    for (unsigned m = 0; m < row->marks->len; m++) {
        const Mark *mark = &g_array_index(row->marks, Mark, m);
        if (cycle >= mark->first && cycle < mark->end)
            return mark->letter;
    }
    return ' ';
}

static void pad_to(GString *out, size_t length) {
    while (out->len < length)
        g_string_append_c(out, ' ');
}

static void end_line(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

// Each number starts above its column.
static void write_ruler(const GArray *columns, int margin, int width, GString *out) {
    const uint64_t *cycles = &g_array_index(columns, uint64_t, 0);
    size_t start = out->len + margin;
    g_string_append_printf(out, "%*s ", margin - 1, "Cycle");
    for (size_t c = 0; c < columns->len; c++) {
        if (cycles[c] == FOLD || out->len > start + c * width ||
            (c && cycles[c - 1] != FOLD && cycles[c] % RULER_STEP))
            continue;
        pad_to(out, start + c * width);
        append_number(out, cycles[c], 0);
        g_string_append_c(out, ' ');
    }
    end_line(out);
}

void chart_page_write(const ChartPage *page, int column_width, GString *out) {
    g_autoptr(GArray) columns = list_columns(page);
    const uint64_t *cycles = &g_array_index(columns, uint64_t, 0);
    int label_width = 0;
    for (unsigned r = 0; r < page->len; r++)
        label_width = MAX(label_width, (int)strlen(((const ChartRow *)page->pdata[r])->label));
    label_width = MIN(label_width, WIDEST_LABEL);
    write_ruler(columns, label_width + 2, column_width, out);
    for (unsigned r = 0; r < page->len; r++) {
        const ChartRow *row = page->pdata[r];
        g_string_append_printf(out, "%-*.*s  ", label_width, label_width, row->label);
        for (unsigned c = 0; c < columns->len; c++) {
            char letter = letter_at(row, cycles[c] == FOLD ? cycles[c - 1] : cycles[c]);
            g_string_append_printf(out, "%-*c", column_width,
                                   cycles[c] == FOLD && letter != ' ' ? '~' : letter);
        }
        g_string_append_printf(out, " %s", row->remarks->str);
        end_line(out);
    }
}
