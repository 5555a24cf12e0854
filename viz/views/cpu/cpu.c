// The CPU view: one core's datapath, above its pipeline chart.
#include "viz/views/cpu/cpu.h"

#include "sim/trace/pipeline_chart.h"
#include "viz/views/view.h"

enum { MOST_CORE_BUTTONS = 8, CORE_BUTTON_WIDTH = 30 };

static Words describe_core(const CpuSpec *cpu) {
    Words lanes = cpu->simd_lanes > 1 ? words(", %u SIMD lanes", cpu->simd_lanes) : (Words){0};
    if (cpu->pipeline == PIPELINE_NONE)
        return words("one instruction at a time%s", lanes.text);
    if (cpu->pipeline == PIPELINE_FIVE_STAGE)
        return words("five-stage pipeline, forwarding %s%s", cpu->forwarding ? "on" : "off",
                     lanes.text);
    return words("%s order, %u wide%s", cpu->out_of_order ? "out of" : "in", cpu->issue_width,
                 lanes.text);
}

// Offers the page of cores that the selected one is on, and a way to the next page.
static void pick_core(Ui *ui, Box *row, Side *side) {
    unsigned cores = side->machine->cpu.cores, selected = side->focus.unit;
    unsigned first = selected - selected % MOST_CORE_BUTTONS,
             end = MIN(first + MOST_CORE_BUTTONS, cores);
    bool pages = cores > MOST_CORE_BUTTONS;
    double digits = (double)strlen(words("%u", end - 1).text);
    Box buttons = box_inset(
        box_cut_right(row,
                      (end - first + pages) * (CORE_BUTTON_WIDTH + 9 * (digits - 1)) + 5 * pages),
        0, 2);
    ui_label(ui, box_cut_right(row, 42), ui_faint(ui, TEXT_SMALL), "Core");
    for (unsigned core = first; core < end; core++)
        if (ui_button(ui, &buttons, words("%u", core).text, core == selected,
                      "Shows this core. The comma and full stop keys move between cores."))
            select_unit(side, core);
    if (pages && ui_button(ui, &buttons, "…", false, "Shows the next cores."))
        select_unit(side, end);
}

static void draw(Ui *ui, Box box) {
    Side *side = session_side(ui->session);
    bool enlarged = ui->session->enlarged == PANEL_PIPELINE;
    g_auto(CpuScene) scene = cpu_scene(side, ui->state);
    Box title, top = box_cut_top(&box, 34 + (enlarged ? 0 : DATAPATH_HEIGHT));
    Box datapath = draw_titled_panel(ui, top, PANEL_ALL, side->machine->name, &title);
    if (scene.cpu->cores > 1)
        pick_core(ui, &title, side);
    ui_label(ui, title, ui_faint(ui, TEXT_SMALL), "%s%s", describe_core(scene.cpu).text,
             words_launch(&scene.history).text);
    if (!enlarged)
        cpu_draw_datapath(ui, datapath, &scene);
    box_cut_top(&box, GAP / 2.0);
    cpu_draw_chart(ui, box, &scene);
}

static void write_caption(Ui *ui, GString *out) {
    g_auto(CpuScene) scene = cpu_scene(session_side(ui->session), ui->state);
    cpu_write_caption(&scene, out);
}

// The source follows the execute stage.
static void list_lines(Ui *ui, GArray *lines) {
    static const Stage order[] = {STAGE_EXECUTE, STAGE_MEMORY, STAGE_DECODE, STAGE_FETCH,
                                  STAGE_FINISH};
    g_auto(CpuScene) scene = cpu_scene(session_side(ui->session), ui->state);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const Flight *flight = scene.in[order[i]];
        if (!flight || !flight->instruction || flight->flush_cycle ||
            stage_is_a_wait(scene.cpu, order[i]))
            continue;
        CurrentLine line = {flight->instruction->line,
                            {stage_letter(scene.cpu->pipeline, order[i])},
                            stage_colour(ui, order[i])};
        g_array_append_val(lines, line);
    }
}

static void scroll_up(Ui *ui) {
    ((CpuState *)ui->state)->scroll_rows--;
}

static void scroll_down(Ui *ui) {
    ((CpuState *)ui->state)->scroll_rows++;
}

static void enlarge(Ui *ui) {
    session_toggle_panel(ui->session, PANEL_PIPELINE);
}

static const Key keys[] = {
    {"Up", "earlier instructions", scroll_up},         {"Down", "later instructions", scroll_down},
    {",", "the previous core", select_previous_unit},  {".", "the next core", select_next_unit},
    {"z", "enlarge the chart, or shrink it", enlarge}, {0},
};

const View cpu_view = {
    .title = "CPU",
    .arch = ARCH_CPU,
    .draw = draw,
    .write_caption = write_caption,
    .list_lines = list_lines,
    .keys = keys,
    .state_bytes = sizeof(CpuState),
};
