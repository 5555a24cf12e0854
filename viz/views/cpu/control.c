// The top of the datapath: the PC, the instruction register, and the control unit with its signals.
#include "viz/views/cpu/path.h"

// With no pipeline, the PC and the instruction register hold one instruction for all of its steps.
static const Flight *held(const Path *path, const Flight *flight) {
    const CpuScene *scene = path->scene;
    bool holds = scene->cpu->pipeline == PIPELINE_NONE && scene->oldest < scene->flights->len;
    return holds ? cpu_flight(scene, scene->oldest) : flight;
}

static void draw_counter(const Path *path, Box box, const char *title, const char *value) {
    Box inside = path_draw_part(path, box, path->fetching, STAGE_FETCH);
    ui_label(path->ui, box_cut_top(&inside, inside.height / 2), centred(heading_style(path->ui)),
             "%s", title);
    ui_label(path->ui, box_inset(inside, -3, 0), centred(ui_ink(path->ui, TEXT_SMALL)), "%s",
             value);
}

void path_draw_fetch(const Path *path) {
    Ui *ui = path->ui;
    const Flight *flight = held(path, path->fetching), *in_word = held(path, path->decoding);
    bool known = flight && flight->instruction;
    double y = box_centre(path->pc).y;
    ui_explain(ui, path->pc, "The program counter holds the number of the instruction to fetch.");
    ui_explain(ui, path->code,
               "The program's instructions, 128 bits each. Fetching one never misses.");
    draw_counter(path, path->pc, "PC",
                 known                        ? words("%u", flight->pc).text
                 : path->scene->history.begun ? ""
                                              : "0");
    int line = known ? side_line_number(path->scene->history.side, flight->instruction->line) : 0;
    draw_counter(path, path->code, "Code", line ? words("line %d", line).text : "");
    WIRE(path->fetching, STAGE_FETCH, {box_right(path->pc), y}, {path->code.x - 1, y});
    WIRE(path->fetching, STAGE_FETCH, {box_right(path->code), y}, {path->word.x - 1, y});

    // A word that is only just arriving has the colour of its fetch.
    Stage stage = in_word && in_word == path->fetching ? STAGE_FETCH : STAGE_DECODE;
    bool lit = in_word && (in_word == path->decoding || stage == STAGE_FETCH);
    cpu_draw_word(ui, path->word, path->scene, in_word, path_colour(path, lit, stage));
    Box tags = tag_above(path->word, path->word.width);
    TextStyle title = heading_style(ui);
    title.align = ALIGN_RIGHT;
    ui_label(ui, box_cut_right(&tags, 200), title, "Instruction register (IR)");
    if (!path->fetching && cpu_window_used(path->scene) == path->scene->cpu->window_entries &&
        path->scene->cpu->pipeline == PIPELINE_SUPERSCALAR)
        ui_label(ui, tag_above(path->pc, tags.x - path->pc.x), ui_ink(ui, TEXT_SMALL),
                 "window full");
    bool both = path->decoding && path->decoding != path->fetching;
    path_draw_tag(path, tag_above(path->pc, (both ? tags.x - 2 : box_right(tags)) - path->pc.x),
                  STAGE_FETCH, path->fetching, NULL);
    path_draw_tag(path, tags, STAGE_DECODE, both ? path->decoding : NULL, NULL);
}

static bool stalled(const Path *path) {
    const Flight *flight = path->decoding;
    return flight && !flight->branch && flight->stages[STAGE_DECODE] < path->scene->history.now;
}

// Returns its middle.
static double draw_signal(const Path *path, Box *row, const char *name, bool on, Colour colour,
                          const char *meaning) {
    Ui *ui = path->ui;
    TextStyle style = centred(ui_faint(ui, TEXT_SMALL));
    Box box = box_cut_left(row, canvas_text_width(ui->canvas, style, name) + GAP);
    box_cut_left(row, 4);
    ui_explain(ui, box, "%s is %s. It %s.", name, on ? "on" : "off", meaning);
    canvas_round(ui->canvas, box, 4, on ? colour : ui->canvas->theme.panel);
    style.colour = on ? ink_on(colour) : style.colour;
    ui_label(ui, box, style, "%s", name);
    return box_centre(box).x;
}

// A signal with a wire down to the part that it drives.
static void draw_command(const Path *path, Box *row, const char *name, bool on, Stage stage,
                         double to_y, const char *meaning) {
    double x = draw_signal(path, row, name, on, stage_colour(path->ui, stage), meaning);
    WIRE(on, stage, {x, box_bottom(path->control)}, {x, to_y});
}

static void draw_steering(const Path *path, Box *row) {
    Ui *ui = path->ui;
    const Flight *fetching = path->fetching;
    Pipeline pipeline = path->scene->cpu->pipeline;
    const Flight *latest = path->scene->in[STAGE_EXECUTE];
    bool jumps = flight_acts(latest) && (latest->record->events & EVENT_TAKEN);
    double x = draw_signal(path, row, "Jump", jumps, stage_colour(ui, STAGE_EXECUTE),
                           "sends a branch's target to the PC");
    double y = path->control.y - 4, pc_x = box_centre(path->pc).x;
    WIRE(jumps, STAGE_EXECUTE, {x, path->control.y}, {x, y}, {pc_x, y},
         {pc_x, box_bottom(path->pc)});
    if (pipeline == PIPELINE_FIVE_STAGE)
        draw_signal(path, row, "Stall", stalled(path), tint(ui, HUE_RED, 1),
                    "holds fetch and decode where they are");
    if (pipeline != PIPELINE_NONE)
        draw_signal(path, row, "Flush",
                    fetching && fetching->flush_cycle &&
                        fetching->branch->issue.stages[STAGE_EXECUTE] <= path->scene->history.now,
                    tint(ui, HUE_RED, 1), "throws away what was fetched on a wrong guess");
}

void path_draw_control(const Path *path) {
    Ui *ui = path->ui;
    const Flight *executing = path->executing, *accessing = path->accessing;
    const CpuSpec *cpu = path->scene->cpu;
    ui_explain(
        ui, path->control,
        "The control unit turns each opcode into signals that tell the other parts what to do.");
    double x = path->word.x + 36;
    WIRE(path->decoding, STAGE_DECODE, {x, box_bottom(path->word)}, {x, path->control.y - 1});
    Box row = path_draw_part(path, path->control, path->decoding, STAGE_DECODE);
    ui_label(ui, box_cut_left(&row, 66), heading_style(ui), "Control");
    draw_steering(path, &row);
    box_cut_left(&row, MAX(box_right(path->registers) - 154 - row.x, 0));
    draw_command(path, &row, "RegRead", flight_reads_register(path->decoding), STAGE_DECODE,
                 path->registers.y - 1, "reads the operands from the registers");
    draw_command(path, &row, "RegWrite", flight_writes_register(path->finishing), STAGE_FINISH,
                 path->registers.y - 1, "writes a result into its register");
    box_cut_left(&row, MAX(path->alu.x - 100 - row.x, 0));
    if (cpu->pipeline == PIPELINE_FIVE_STAGE && cpu->forwarding)
        draw_signal(path, &row, "Forward", flight_forward(path->scene, executing).writer,
                    stage_colour(ui, STAGE_FINISH),
                    "feeds the ALU a result that is not yet in its register");
    box_cut_left(&row, MAX(path->alu.x + 10 - row.x, 0));
    bool computes = flight_acts(executing) && executing->instruction->timing != TIMING_CONTROL;
    const char *operation = !computes ? "off"
                            : flight_accesses(executing)
                                ? "address"
                                : opcode_info(executing->instruction->opcode)->mnemonic;
    double tag_y = tag_above(path->alu, 0).y;
    draw_command(path, &row, words("ALU: %s", operation).text, computes, STAGE_EXECUTE,
                 executing ? tag_y : path->alu.y + 6, "chooses what the ALU works out");
    box_cut_left(&row, row.width - 168);
    Opcode opcode = accessing ? accessing->instruction->opcode : OP_NOP;
    tag_y = path->at_memory ? tag_y : path->memory.y - 1;
    draw_command(path, &row, "MemRead", opcode_reads_memory(opcode), memory_stage(cpu), tag_y,
                 "loads from the address that the ALU worked out");
    draw_command(path, &row, "MemWrite", opcode_writes_memory(opcode), memory_stage(cpu), tag_y,
                 "stores at the address that the ALU worked out");
}
