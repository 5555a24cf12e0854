// The program's name, the views' tabs, the choice of side and the clock.
#include "viz/frame/parts.h"
#include "viz/scale.h"

#include <math.h>

enum { NAME_WIDTH = 368, CLOCK_WIDTH = 116 };

static void draw_name(Ui *ui, Box box) {
    const Program *program = session_side(ui->session)->program;
    g_autofree char *name = g_filename_display_basename(program->file);
    g_autoptr(GString) sizes = g_string_new(NULL);
    TextStyle bold = ui_ink(ui, TEXT_TITLE), faint = ui_faint(ui, TEXT_SMALL);
    bold.bold = true;
    Box whole = box;
    box_cut_right(&box, GAP);
    ui_label(ui, box_cut_left(&box, MIN(canvas_text_width(ui->canvas, bold, name), box.width)),
             bold, "%s", name);
    // Parameters that do not fit are left to the hover explanation.
    for (const Param *param = program->params; param < program->params + program->param_count;
         param++) {
        Words size = words("  %s=%.10g", param->name, param->value);
        double width = canvas_text_width(ui->canvas, faint, size.text);
        if (box.width > width)
            ui_label(ui, box_cut_left(&box, width), faint, "%s", size.text);
        else
            box.width = 0;
        g_string_append(sizes, size.text);
    }
    ui_explain(ui, whole, "%s%s%s", program->file,
               session_side(ui->session)->bundled ? " (bundled)" : "", sizes->str);
}

// A GPU's kernel may be a hundredth of the race, and a close-up of the rest would be empty.
static void find_work(Frame *frame) {
    Session *session = frame->ui.session;
    const Ending *ending = survey_ending(side_survey(session_side(session)));
    Span span = transport_span(session);
    bool over = ending && !ending->diagnostics->len && session->seconds >= span.end_seconds;
    if (!over && session->seconds >= span.start_seconds)
        return;
    bool playing = transport_playing(session);
    frame->left_seconds = isnan(frame->left_seconds) ? session->seconds : frame->left_seconds;
    transport_seek(session, (Mark){MARK_SHARE, over ? 0.5 : 0});
    if (over)
        frame_notice(frame, "it had finished, so this is the middle of its run");
    else if (playing)
        transport_play(session, MARK_END);
}

static void change(Frame *frame, ViewKind kind, unsigned side) {
    Session *session = frame->ui.session;
    bool was_whole = session->whole;
    unsigned was_active = session->active;
    session->active = side;
    view_show(session, kind);
    if (!session->whole && (was_whole || session->active != was_active))
        find_work(frame);
    if (session->whole && !isnan(frame->left_seconds)) {
        transport_seek(session, (Mark){MARK_SECONDS, frame->left_seconds});
        frame->left_seconds = NAN;
    }
}

void header_choose_view(Frame *frame, ViewKind kind) {
    change(frame, kind, frame->ui.session->active);
}

void header_switch_side(Frame *frame) {
    const Session *session = frame->ui.session;
    unsigned side = (session->active + 1) % session->side_count;
    Arch arch = session->sides[side].machine->arch;
    ViewKind own = arch == ARCH_CPU ? VIEW_CPU : VIEW_GPU;
    change(frame, view_info(session->view)->arch & arch ? session->view : own, side);
}

static void draw_tabs(Frame *frame, Box *row) {
    Ui *ui = &frame->ui;
    static const char *const meanings[VIEW_COUNT] = {
        "Both machines on one clock", "Inside a CPU core: the datapath and the pipeline",
        "Inside the GPU: SMs, warps and lanes", "Where each access goes, and what it costs",
        "What limits the run"};
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) {
        bool on = kind == ui->session->view;
        TextStyle style = on ? ui_ink(ui, TEXT_TITLE) : ui_faint(ui, TEXT_TITLE);
        style.align = ALIGN_CENTRE;
        const char *title = view_info(kind)->title;
        Box tab = box_cut_left(row, canvas_text_width(ui->canvas, style, title) + 3 * GAP);
        if (ui_explain(ui, tab, "%s (%d)", meanings[kind], kind + 1) || on)
            canvas_fill(ui->canvas,
                        (Box){tab.x + GAP, tab.y + tab.height - 9, tab.width - 2 * GAP, 3},
                        on ? style.colour : ui->canvas->theme.grid);
        ui_label(ui, tab, style, "%s", title);
        if (ui_click(ui, tab))
            header_choose_view(frame, kind);
    }
}

static void draw_sides(Frame *frame, Box row) {
    Ui *ui = &frame->ui;
    Session *session = ui->session;
    double widest = (row.width - GAP) / session->side_count;
    bool rivals = session_has_rivals(session);
    for (unsigned i = session->side_count; i--;) {
        const Side *side = &session->sides[i];
        const char *name = rivals ? side_title(session, side) : side->machine->name;
        bool on = i == session->active;
        Colour colour = on ? ui_side_colour(ui, side) : ui->canvas->theme.panel;
        TextStyle style = ui_faint(ui, TEXT_SMALL);
        Box box =
            box_cut_right(&row, MIN(canvas_text_width(ui->canvas, style, name) + 2 * GAP, widest));
        box = box_inset(box, 0, (box.height - BUTTON_HEIGHT) / 2);
        box_cut_right(&row, GAP / 2.0);
        canvas_round(ui->canvas, box, BUTTON_HEIGHT, colour);
        style.colour = on ? ink_on(colour) : style.colour;
        style.align = ALIGN_CENTRE;
        ui_label(ui, box_inset(box, GAP - 1, 0), style, "%s", name);
        ui_explain(ui, box, "%s on %s%s. %s.\n%s", side->program->file, side->machine->name,
                   side->machine->modified ? " (modified)" : "", side->machine->description,
                   on ? "The source and the steps follow this run."
                      : "Click to follow this run (x).");
        if (ui_click(ui, box) && !on)
            header_switch_side(frame);
    }
}

static void draw_clock(Ui *ui, Box box) {
    const Side *side = session_side(ui->session);
    Words time = words_time(ui->session->seconds);
    Words cycle = words_count(cycle_on_show(side_cycle(side)));
    TextStyle style = ui_ink(ui, TEXT_TITLE), faint = ui_faint(ui, TEXT_SMALL);
    style.bold = true;
    style.align = faint.align = ALIGN_RIGHT;
    ui_explain(ui, box,
               "%s of simulated time since the start, copies included. The %s has run %s at "
               "%g MHz.",
               time.text, arch_title(side->machine->arch),
               words_plural(side_cycle(side), "cycle").text, side->machine->clock_mhz);
    if (ui->session->whole) {
        ui_label(ui, box, style, "%s", time.text);
        return;
    }
    box = box_inset(box, 0, 3);
    if (canvas_text_width(ui->canvas, style, cycle.text) > box.width) {
        style.size = TEXT_SMALL;
        style.bold = false;
    }
    ui_label(ui, box_cut_bottom(&box, ROW + 2), style, "%s", cycle.text);
    ui_label(ui, box, faint, "%s", side_cycle(side) ? "cycle" : "before cycle");
}

void header_draw(Frame *frame, Box box) {
    draw_name(&frame->ui, box_cut_left(&box, NAME_WIDTH));
    draw_tabs(frame, &box);
    Box clock = box_cut_right(&box, CLOCK_WIDTH);
    draw_sides(frame, box);
    draw_clock(&frame->ui, box_cut_right(&clock, CLOCK_WIDTH - GAP / 2.0));
}
