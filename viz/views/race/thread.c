// The thread behind the selected element, and the arithmetic by which it found that element.
#include "viz/views/race/race.h"

#include <math.h>

enum { LINE_WIDTH = 64 };

static void draw_part(Ui *ui, Box *row, double width, TextStyle style, const char *joint,
                      const char *text) {
    Box box = box_cut_left(row, fmin(width, row->width));
    if (*text)
        ui_label(ui, box, style, "%s%s", joint, text);
}

// The steps' formulas, numbers and results stand in three columns.
static void measure_columns(Ui *ui, const DerivedStep *steps, unsigned count, TextStyle style,
                            double widths[3]) {
    widths[0] = widths[1] = widths[2] = 0;
    for (const DerivedStep *step = steps; step < steps + count; step++) {
        const char *parts[] = {step->formula, step->numbers, step->result};
        for (int i = 0; i < 3; i++) {
            style.bold = i == 2;
            double joint = i ? canvas_text_width(ui->canvas, style, " = ") : 0;
            widths[i] =
                fmax(widths[i], joint + canvas_text_width(ui->canvas, style, parts[i]) + GAP / 2.0);
        }
    }
}

static void draw_steps(Ui *ui, Box box, const Side *side, const GArray *all) {
    unsigned room = (unsigned)(box.height / ROW), count = all->len > room ? room - 1 : all->len;
    const DerivedStep *steps = &g_array_index(all, DerivedStep, all->len - count);
    if (count < all->len)
        ui_label(ui, box_cut_top(&box, ROW), ui_faint(ui, TEXT_SMALL), "after %s",
                 words_plural(all->len - count, "earlier step").text);
    double height = fmin(box.height / count, 2 * ROW), widths[3];
    TextStyle style;
    for (int size = height > TEXT_LARGE ? TEXT_LARGE - 2 : TEXT_BODY;; size--) {
        style = ui_ink(ui, size);
        measure_columns(ui, steps, count, style, widths);
        if (size == TEXT_SMALL || LINE_WIDTH + widths[0] + widths[1] + widths[2] <= box.width)
            break;
    }
    TextStyle result = {.size = style.size, .colour = ui_side_colour(ui, side), .bold = true};
    for (const DerivedStep *step = steps; step < steps + count; step++) {
        Box row = box_cut_top(&box, height);
        int line = side_line_number(side, step->line);
        if (ui_explain(ui, row, "What line %d computed in this thread.", line))
            ui->session->hover.line = step->line;
        ui_label(ui, box_cut_left(&row, LINE_WIDTH), ui_faint(ui, TEXT_SMALL), "line %d", line);
        draw_part(ui, &row, widths[0], style, "", step->formula);
        draw_part(ui, &row, widths[1], style, " = ", step->numbers);
        draw_part(ui, &row, widths[2], result, " = ", step->result);
        Words times = words("   on pass %s", words_count(step->times).text);
        if (step->times > 1 && step + 1 < steps + count &&
            canvas_text_width(ui->canvas, ui_faint(ui, TEXT_SMALL), times.text) <= row.width)
            ui_label(ui, row, ui_faint(ui, TEXT_SMALL), "%s", times.text);
    }
}

void race_draw_thread(Ui *ui, Box title, Box box) {
    const Side *side = session_side(ui->session);
    const FirstWrite *write = race_first_write(side, side->focus.array, side->focus.element);
    box = ui_panel(ui, box, NULL);
    if (!write) {
        ui_label(ui, box, ui_faint(ui, TEXT_BODY), "There is no write to explain.");
        return;
    }
    const Launch *launch = &side->program->launches[write->launch];
    TextStyle style = ui_ink(ui, TEXT_BODY);
    style.bold = true;
    ui_label(ui, title, style, "How thread %s of block %s finds %s",
             race_place(launch->block, write->thread).text,
             race_place(launch->grid, write->block).text,
             race_element(&side->program->arrays[side->focus.array], write->element).text);
    const GArray *steps = playback_derive(side->playback, (unsigned)side->focus.array, write,
                                          ui->deadline_us ? ui->deadline_us : NO_DEADLINE);
    ui->unfinished |= !steps;
    if (steps)
        draw_steps(ui, box, side, steps);
    else
        ui_label(ui, box, ui_faint(ui, TEXT_BODY), "Replaying the thread…");
}
