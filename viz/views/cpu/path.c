#include "viz/views/cpu/path.h"

#include "sim/trace/pipeline_chart.h"

Colour path_colour(const Path *path, bool lit, Stage stage) {
    const Theme *theme = &path->ui->canvas->theme;
    return lit ? stage_colour(path->ui, stage) : colour_mix(theme->paper, theme->ink, 0.27);
}

void path_draw_wire(const Path *path, bool lit, Stage stage, const Point *points, size_t count) {
    const double head = lit ? 9 : 7;
    cairo_t *cr = path->ui->canvas->cr;
    Point from = points[count - 2], to = points[count - 1];
    double shortening = (head - 1) / (ABS(to.x - from.x) + ABS(to.y - from.y));
    canvas_colour(path->ui->canvas, path_colour(path, lit, stage));
    cairo_set_line_width(cr, lit ? 4 : 2);
    for (size_t i = 0; i + 1 < count; i++)
        cairo_line_to(cr, points[i].x, points[i].y);
    cairo_line_to(cr, to.x - (to.x - from.x) * shortening, to.y - (to.y - from.y) * shortening);
    cairo_stroke(cr);
    draw_arrowhead(path->ui, from.x, from.y, to.x, to.y, head, path_colour(path, lit, stage));
}

Box path_draw_part(const Path *path, Box box, bool lit, Stage stage) {
    canvas_fill(path->ui->canvas, box, path->ui->canvas->theme.paper);
    canvas_outline(path->ui->canvas, box, 2, path_colour(path, lit, stage));
    return box_inset(box, 4, 3);
}

void path_draw_tag(const Path *path, Box box, Stage stage, const Flight *flight, const char *text) {
    Ui *ui = path->ui;
    if (!flight)
        return;
    Colour colour = flight->flush_cycle ? tint(ui, HUE_GREY, 1) : stage_colour(ui, stage);
    Words label = text ? words("%s", text) : words_flight(path->scene, flight);
    box.width =
        MIN(box.width, TAG_HEIGHT + 9 + (double)g_utf8_strlen(label.text, -1) * CHARACTER_WIDTH);
    cpu_explain_flight(ui, box, path->scene, flight);
    canvas_fill(ui->canvas, box, colour_mix(ui->canvas->theme.paper, colour, 0.22));
    char letter[2] = {stage == STAGE_DECODE ? 'D'
                                            : stage_letter(path->scene->cpu->pipeline, stage)};
    if (flight->flush_cycle)
        letter[0] = 'x';
    ui_bar(ui, box_cut_left(&box, TAG_HEIGHT), (Look){colour, letter, NULL});
    draw_code(ui, box_inset(box, 4, 0), code_style(ui->canvas->theme.ink), label.text);
}
