// A table with a bar in each cell.
#include "viz/views/charts/charts.h"

#include <math.h>

enum { LOWEST_ROW = 18, TALLEST_ROW = 84, ROOMY_TABLE = 700 };

static double rows_height(Box box) {
    return box.height - 2.5 * GAP - ROW;
}

unsigned bar_table_rows_that_fit(Box box) {
    return (unsigned)CLAMP(rows_height(box) / LOWEST_ROW, 1, MAX_BAR_ROWS);
}

// The text follows the bar, or stands on it if the bar leaves no room.
static void draw_bar(Ui *ui, Box cell, const Bar *bar, double size) {
    TextStyle style = ui_ink(ui, size);
    style.bold = bar->bold;
    Box filled = box_cut_left(&cell, bar->share > 0 ? fmax(cell.width * bar->share, 1) : 0);
    canvas_fill(ui->canvas, box_inset(filled, 0, filled.height / 12), bar->colour);
    if (cell.width < canvas_text_width(ui->canvas, style, bar->text.text) + GAP &&
        cell.width <= filled.width) {
        cell = filled;
        style.colour = ink_on(bar->colour);
        style.align = ALIGN_RIGHT;
    }
    ui_label(ui, box_inset(cell, GAP / 2.0, 0), style, "%s", bar->text.text);
}

void bar_table_draw(Ui *ui, Box box, const BarTable *table) {
    double pitch = fmin(rows_height(box) / MAX(table->row_count, 1), TALLEST_ROW);
    bool roomy = box.width > ROOMY_TABLE && pitch > TEXT_LARGE;
    TextStyle style = ui_ink(ui, roomy ? TEXT_TITLE : TEXT_SMALL), heading = ui_ink(ui, TEXT_BODY);
    heading.bold = true;
    double labels = canvas_text_width(ui->canvas, heading, table->title);
    for (unsigned r = 0; r < table->row_count; r++)
        labels = fmax(labels, canvas_text_width(ui->canvas, style, table->rows[r].label));
    Box rows = ui_panel(ui, box, table->title), headings = {rows.x, box.y + GAP, rows.width, ROW};
    labels = fmin(labels, rows.width / 2) + GAP;
    double column = (rows.width - labels + GAP) / table->column_count;
    box_cut_left(&headings, labels);
    heading.size = roomy ? TEXT_BODY : TEXT_SMALL;
    heading.bold = false;
    for (unsigned c = 0; c < table->column_count; c++)
        ui_label(ui, (Box){headings.x + c * column, headings.y, column - GAP, ROW}, heading, "%s",
                 table->headings[c].text);
    for (const BarRow *row = table->rows; row < table->rows + table->row_count; row++) {
        Box line = box_cut_top(&rows, pitch);
        ui_explain(ui, line, "%s", row->explanation);
        ui_label(ui, box_cut_left(&line, labels), style, "%s", row->label);
        for (unsigned c = 0; c < table->column_count; c++)
            draw_bar(ui, (Box){line.x + c * column, line.y, column - GAP, line.height},
                     &row->bars[c], style.size);
    }
}
