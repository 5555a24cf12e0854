// Rows of letters under a ruler of cycles. A long stretch in which no row changes is folded.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    char *label;
    GArray *marks;
    GString *remarks;
} ChartRow;

typedef GPtrArray ChartPage; // of ChartRow, which it owns
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartPage, g_ptr_array_unref)

ChartPage *chart_page_new(void);
ChartRow *chart_page_add_row(ChartPage *page, const char *label);
ChartRow *chart_page_find_row(ChartPage *page, const char *label); // or adds it

// Puts a letter in the cycles from `first` up to, but not including, `end`.
void chart_row_mark(ChartRow *row, uint64_t first, uint64_t end, char letter);

#define FOLD UINT64_MAX

// Given the cycles in which some row changes, in any order, returns each column's cycle or FOLD.
GArray *chart_fold(GArray *changes);

unsigned chart_page_columns(const ChartPage *page);
void chart_page_write(const ChartPage *page, int column_width, GString *out);
