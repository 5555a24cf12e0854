#include "viz/ui.h"

bool ui_hovered(const Ui *ui, Box box) {
    return box_contains(box, ui->x, ui->y);
}

bool ui_explain(Ui *ui, Box box, const char *format, ...) {
    if (!ui_hovered(ui, box))
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(ui->hint, format, arguments);
    va_end(arguments);
    return true;
}

bool ui_click(Ui *ui, Box box) {
    g_array_append_val(ui->boxes, box);
    return ui->clicked == (int)ui->boxes->len - 1;
}

TextStyle ui_ink(const Ui *ui, double size) {
    return (TextStyle){.size = size, .colour = ui->canvas->theme.ink};
}

TextStyle ui_faint(const Ui *ui, double size) {
    return (TextStyle){.size = size, .colour = ui->canvas->theme.faint_ink};
}

void ui_label(Ui *ui, Box box, TextStyle style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    style.max_width = 0;
    if (canvas_text_width(ui->canvas, style, text) > box.width)
        style.max_width = MAX(box.width, 1);
    canvas_text(ui->canvas, box.x + box.width * style.align / ALIGN_RIGHT, box.y + box.height / 2,
                style, text);
}

Colour ui_button_colour(const Ui *ui, bool on, bool hovered) {
    const Theme *theme = &ui->canvas->theme;
    return on ? theme->ink : colour_mix(theme->grid, theme->ink, hovered ? 0.15 : 0);
}

bool ui_button(Ui *ui, Box *row, const char *label, bool on, const char *explanation) {
    const Theme *theme = &ui->canvas->theme;
    TextStyle style = {.size = TEXT_SMALL, .align = ALIGN_CENTRE};
    Box box = box_cut_left(row, canvas_text_width(ui->canvas, style, label) + 2 * GAP);
    box_cut_left(row, GAP / 2.0);
    box = box_inset(box, 0, MAX(box.height - BUTTON_HEIGHT, 0) / 2);
    bool hovered = ui_explain(ui, box, "%s", explanation);
    canvas_round(ui->canvas, box, 5, ui_button_colour(ui, on, hovered));
    style.colour = on ? theme->paper : theme->ink;
    ui_label(ui, box, style, "%s", label);
    return ui_click(ui, box);
}

Box ui_panel(Ui *ui, Box box, const char *title) {
    canvas_round(ui->canvas, box, 6, ui->canvas->theme.panel);
    Box inside = box_inset(box, GAP, GAP);
    if (title) {
        TextStyle style = ui_ink(ui, TEXT_BODY);
        style.bold = true;
        ui_label(ui, box_cut_top(&inside, ROW), style, "%s", title);
        box_cut_top(&inside, GAP / 2.0);
    }
    return inside;
}

void ui_scroll_bar(Ui *ui, Box box, int first_row, int room, int rows) {
    const Theme *theme = &ui->canvas->theme;
    if (rows > room)
        canvas_round(ui->canvas,
                     (Box){box.x + box.width + 1, box.y + box.height * first_row / rows, 3,
                           box.height * room / rows},
                     1.5, colour_mix(theme->panel, theme->ink, 0.35));
}

Look ui_stall_look(const Ui *ui, Stall stall) {
    static const struct {
        Hue hue;
        double paleness;
        const char *letter;
    } looks[STALL_COUNT + 1] = {
        [STALL_DEPENDENCY] = {HUE_ORANGE, 0, "R"},  [STALL_MEMORY] = {HUE_RED, 0, "M"},
        [STALL_SHARED] = {HUE_SKY, 0, "S"},         [STALL_BRANCH] = {HUE_PURPLE, 0, "J"},
        [STALL_BARRIER] = {HUE_BLUE, 0, "B"},       [STALL_UNIT_BUSY] = {HUE_ORANGE, 0.55, "A"},
        [STALL_MEMORY_BUSY] = {HUE_RED, 0.55, "L"}, [STALL_STAGES] = {HUE_GREY, 0.2, "F"},
        [STALL_IDLE] = {HUE_GREY, 0.75, "–"},       [STALL_COUNT] = {HUE_GREEN, 0, "I"},
    };
    const Theme *theme = &ui->canvas->theme;
    return (Look){colour_mix(theme->hues[looks[stall].hue], theme->paper, looks[stall].paleness),
                  looks[stall].letter,
                  stall == STALL_COUNT ? "issuing" : stall_info(stall)->meaning};
}

Hue ui_side_hue(const Ui *ui, const Side *side) {
    const Side *sides = ui->session->sides;
    bool repeated = side != sides && side->machine->arch == sides->machine->arch;
    int hue = side->machine->arch == ARCH_CPU ? HUE_CPU : HUE_GPU;
    return repeated ? HUE_PURPLE : (Hue)hue;
}

Colour ui_side_colour(const Ui *ui, const Side *side) {
    return ui->canvas->theme.hues[ui_side_hue(ui, side)];
}

void ui_bar(Ui *ui, Box box, Look look) {
    canvas_fill(ui->canvas, box, look.colour);
    TextStyle style = {.size = TEXT_SMALL, .colour = ink_on(look.colour), .align = ALIGN_CENTRE};
    if (box.height < TEXT_SMALL || box.width < TEXT_SMALL - 2)
        return;
    bool roomy = look.words && canvas_text_width(ui->canvas, style, look.words) + GAP <= box.width;
    const char *text = roomy ? look.words : look.letter;
    if (text)
        canvas_text(ui->canvas, box.x + box.width / 2, box.y + box.height / 2, style, text);
}

double ui_legend(Ui *ui, Box box, const Look *looks, unsigned count, bool draw) {
    const double swatch = ROW - 3;
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    double x = box.x, y = box.y;
    for (const Look *look = looks; look < looks + count; look++) {
        double width = swatch + GAP / 2.0 + canvas_text_width(ui->canvas, style, look->words);
        if (x > box.x && x + width > box.x + box.width) {
            x = box.x;
            y += ROW;
        }
        if (draw) {
            ui_bar(ui, (Box){x, y + 1.5, swatch, swatch}, (Look){look->colour, look->letter, NULL});
            canvas_text(ui->canvas, x + swatch + GAP / 2.0, y + ROW / 2.0, style, look->words);
        }
        x += width + 1.5 * GAP;
    }
    return count ? y + ROW - box.y : 0;
}
