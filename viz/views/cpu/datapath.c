// The datapath. Each part is tagged with the instruction that is using it, and lit, with its wires
// and signals, in the colour of that instruction's stage.
#include "sim/trace/pipeline_chart.h"
#include "viz/views/cpu/path.h"

#include <string.h>

enum { WIRE_GAP = 26, OPERAND_WIRE = 128, ADDRESS_WIRE = 40 };

static const Record *operand_forwarder(const Path *path, const Operand *operand) {
    if (operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_PREDICATE)
        return NULL;
    unsigned location = operand->index + (operand->kind == OPERAND_PREDICATE ? FIRST_PREDICATE : 0);
    return flight_forwarder(path->scene, path->executing, location);
}

// Operands come from the registers, or from the instruction itself, or back along the bus.
static void draw_operands(const Path *path) {
    const Flight *flight = path->executing;
    bool computes = flight && flight_acts(flight) && flight->instruction->timing != TIMING_CONTROL;
    double from = box_right(path->registers), bypass_x = from + 12;
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        bool guard = flight && !computes && !i; // which is then all that matters
        const Operand *operand = computes ? &flight->instruction->src[i]
                                 : guard  ? &flight->instruction->guard
                                          : &(Operand){0};
        double y = path->alu.y + 20 + 27 * i;
        bool used = operand->kind != OPERAND_NONE;
        bool forwarded = used && operand_forwarder(path, operand);
        bool from_register =
            operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_PREDICATE;
        canvas_line(path->ui->canvas, from, y, bypass_x, y, from_register && !forwarded ? 4 : 2,
                    path_colour(path, from_register && !forwarded, STAGE_EXECUTE));
        if (forwarded)
            WIRE(true, STAGE_FINISH, {bypass_x, path->bus_y}, {bypass_x, y}, {path->alu.x - 1, y});
        else
            WIRE(used, STAGE_EXECUTE, {bypass_x, y}, {path->alu.x - 1, y});
        Box label = {bypass_x + 4, y - ROW - 1, path->alu.x - bypass_x - 8, ROW};
        const Theme *theme = &path->ui->canvas->theme;
        Words text = words("%c", 'a' + i);
        if (used && guard)
            text = words("p%u=%s", operand->index,
                         words_value(TYPE_PRED, flight_acts(flight) != operand->negated, 0).text);
        else if (used)
            text = words("%s=%s", text.text,
                         words_source(flight->instruction, flight->record, i).text);
        draw_code(path->ui, label, code_style(used ? theme->ink : theme->faint_ink), text.text);
    }
}

static void draw_simd_lanes(const Path *path, Box row) {
    unsigned lanes = path->scene->cpu->simd_lanes;
    uint32_t mask = path->executing ? path->executing->record->issue.mask : 0;
    ui_explain(path->ui, row,
               "%u of the %u SIMD lanes are at work, each for a thread of its own. "
               "The values shown are the first one's.",
               count_bits(mask), lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        draw_lane(path->ui, row_cell(row, lane, lanes), lane,
                  path_colour(path, mask >> lane & 1, STAGE_EXECUTE), false);
}

// What the ALU does, and what comes of it.
static void describe_alu(const Path *path, Words *sum, Words *outcome) {
    const Flight *flight = path->executing;
    const Instruction *instruction = flight->instruction;
    uint64_t first = flight->stages[STAGE_EXECUTE], now = path->scene->history.now;
    uint64_t cycles = flight->stages[STAGE_MEMORY] - first;
    if (!flight_acts(flight)) {
        *sum = words("guard false");
    } else if (flight_accesses(flight)) {
        *sum = words("address of");
        *outcome = words_elements(flight->record);
    } else if (flight_writes_register(flight)) {
        *sum = words_sum(instruction, NULL);
        *outcome = now + 1 == first + cycles
                       ? words("= %s", words_result(instruction, flight->record).text)
                       : words("cycle %u of %u", (unsigned)(now - first + 1), (unsigned)cycles);
    }
}

static void draw_alu(const Path *path) {
    Ui *ui = path->ui;
    cairo_t *cr = ui->canvas->cr;
    Box box = path->alu;
    ui_explain(ui, box,
               "The arithmetic and logic unit works out results, and the addresses of "
               "loads and stores, from its operands a, b and c.");
    const Point corners[] = {{box.x, box.y},
                             {box_right(box), box.y + 14},
                             {box_right(box), box_bottom(box) - 14},
                             {box.x, box_bottom(box)}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        cairo_line_to(cr, corners[i].x, corners[i].y);
    cairo_close_path(cr);
    canvas_colour(ui->canvas, ui->canvas->theme.paper);
    cairo_fill_preserve(cr);
    canvas_colour(ui->canvas, path_colour(path, path->executing, STAGE_EXECUTE));
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);

    Box inside = box_inset(box, 4, 14), title = box_cut_top(&inside, ROW);
    bool simd = path->scene->cpu->simd_lanes > 1;
    ui_label(ui, simd ? box_cut_left(&title, 40) : title, centred(heading_style(ui)), "ALU");
    if (simd)
        draw_simd_lanes(path, box_inset(title, 2, 2));
    Words sum = {0}, outcome = {0};
    if (path->executing)
        describe_alu(path, &sum, &outcome);
    else if (path->scene->cpu->pipeline == PIPELINE_FIVE_STAGE && path->scene->in[STAGE_MEMORY])
        sum = words("idle: a bubble");
    ui_label(ui, box_cut_top(&inside, ROW), centred(ui_ink(ui, TEXT_BODY)), "%s", sum.text);
    // The first of several elements must do, rather than lose digits to an ellipsis.
    const char *more =
        strstr(outcome.text, "..") ? strstr(outcome.text, "..") : strchr(outcome.text, ',');
    if (more && canvas_text_width(ui->canvas, heading_style(ui), outcome.text) > inside.width)
        outcome = words("%.*s…]", (int)(more - outcome.text), outcome.text);
    ui_label(ui, box_cut_top(&inside, ROW), centred(heading_style(ui)), "%s", outcome.text);

    path_draw_tag(
        path,
        tag_above(box,
                  (!path->at_memory ? box_right(path->memory) - 168 : path->memory.x - 4) - box.x),
        STAGE_EXECUTE, path->executing, NULL);
}

static void draw_levels(const Path *path, Box row) {
    Ui *ui = path->ui;
    const Machine *machine = path->scene->history.side->machine;
    MemoryLevel source = path->accessing ? access_level(path->scene, path->accessing) : LEVEL_L1;
    double width =
        (row.width - 22) / (1 + !!machine->l1.kib + !!machine->l2.kib + !!machine->l3.kib);
    for (MemoryLevel level = LEVEL_L1; level <= LEVEL_DRAM; level++) {
        if (!machine_has_level(machine, level))
            continue;
        Box box = box_inset(box_cut_left(&row, width + (level == LEVEL_DRAM ? 22 : 0)), 1.5, 0);
        bool missed = path->accessing && level < source, has = path->accessing && level == source;
        ui_explain(ui, box, "%s answers in %s.%s", memory_level_name(level),
                   words_plural(level_latency_cycles(machine, level), "cycle").text,
                   missed ? " It does not have this data: a miss."
                   : has  ? " It has this data."
                          : "");
        Colour colour = has      ? stage_colour(ui, memory_stage(&machine->cpu))
                        : missed ? tint(ui, HUE_RED, 0.3)
                                 : ui->canvas->theme.panel;
        ui_bar(ui, box,
               (Look){colour, memory_level_name(level),
                      missed ? words("%s ✕", memory_level_name(level)).text : NULL});
    }
}

// The last cycle of the access, in which a load's data comes back.
static bool access_ends(const Path *path) {
    return path->scene->history.now + 1 ==
           stage_end(path->accessing->stages, memory_stage(path->scene->cpu));
}

static void draw_memory(const Path *path) {
    Ui *ui = path->ui;
    const Flight *flight = path->accessing;
    Stage stage = memory_stage(path->scene->cpu);
    ui_explain(ui, path->memory,
               "The arrays are in DRAM, which is large and slow. The caches keep "
               "copies of what was used lately.");
    Box inside = path_draw_part(path, path->memory, flight, stage);
    ui_label(ui, box_cut_top(&inside, ROW), centred(heading_style(ui)), "Memory");
    draw_levels(path, box_cut_top(&inside, ROW + 2));
    path_draw_tag(path, tag_above(path->memory, path->memory.width + 2), stage, path->at_memory,
                  NULL);
    if (!flight)
        return;
    const Instruction *instruction = flight->instruction;
    Words moved = words_elements(flight->record);
    if (instruction->opcode == OP_ST && count_bits(flight->record->issue.mask) == 1)
        moved = words("%s ← %s", moved.text, words_source(instruction, flight->record, 1).text);
    else if (access_ends(path) && flight_writes_register(flight) &&
             count_bits(flight->record->issue.mask) == 1)
        moved = words("%s = %s", moved.text, words_result(instruction, flight->record).text);
    Box bar = box_inset(box_cut_bottom(&inside, 8), 2, 1);
    ui_label(ui, inside, centred(ui_ink(ui, TEXT_SMALL)), "%s", moved.text);
    uint64_t first = flight->stages[stage], cycles = stage_end(flight->stages, stage) - first;
    canvas_fill(ui->canvas, bar, ui->canvas->theme.grid);
    bar.width *= (double)(path->scene->history.now - first + 1) / (double)cycles;
    canvas_fill(ui->canvas, bar, stage_colour(ui, stage));
}

static void draw_bus(const Path *path) {
    const Flight *flight = path->finishing;
    bool writes = flight_writes_register(flight), loaded = writes && flight_accesses(flight);
    const Record *forwarder = flight_forward(path->scene, path->executing).writer;
    Point out = {box_right(path->alu), box_centre(path->alu).y}, fork = {path->fork_x, out.y};
    Point home = {path->registers.x + 24, path->bus_y},
          in = {home.x, box_bottom(path->registers) + 1};
    double memory_x = box_centre(path->memory).x, bypass_x = box_right(path->registers) + 12;
    for (int lit = 0; lit < 2; lit++) {
        if (lit == (path->accessing != NULL))
            WIRE(lit, memory_stage(path->scene->cpu), out, {path->memory.x - 1, out.y});
        if (lit == loaded)
            WIRE(lit, STAGE_FINISH, {memory_x, box_bottom(path->memory)}, {memory_x, home.y}, home,
                 in);
        if (lit == (writes && !loaded))
            WIRE(lit, STAGE_FINISH, out, fork, {fork.x, home.y}, home, in);
    }
    Point bypass = {bypass_x, home.y}, up = {bypass_x, home.y - 14};
    if (forwarder && (forwarder->events & EVENT_ACCESSED))
        WIRE(true, STAGE_FINISH, {memory_x, box_bottom(path->memory)}, {memory_x, home.y}, bypass,
             up);
    else if (forwarder)
        WIRE(true, STAGE_FINISH, out, fork, {fork.x, home.y}, bypass, up);
    Words text = {0};
    if (writes)
        text = words("%s: %s ← %s", words_mnemonic(flight->instruction).text,
                     words_location(instruction_uses(flight->instruction).writes[0]).text,
                     words_result(flight->instruction, flight->record).text);
    Box tag = {home.x + 24, home.y - TAG_HEIGHT / 2.0, path->registers.width - 52, TAG_HEIGHT};
    path_draw_tag(path, tag, STAGE_FINISH, flight, writes ? text.text : NULL);
}

static void lay_out(Path *path, Box box) {
    box = box_inset(box, 1, 0);
    box_cut_top(&box, TAG_HEIGHT + 3);
    Box top = box_cut_top(&box, 56);
    path->pc = box_cut_left(&top, 46);
    box_cut_left(&top, 16);
    path->code = box_cut_left(&top, 70);
    box_cut_left(&top, 16);
    path->word = top;
    box_cut_top(&box, 14);
    path->control = box_cut_top(&box, 28);
    box_cut_top(&box, 14);
    path->bus_y = box_centre(box_cut_bottom(&box, TAG_HEIGHT)).y;
    box_cut_bottom(&box, 4);
    double spare = box.width - 878;
    path->registers = box_cut_left(&box, 376 + spare / 2);
    box_cut_left(&box, OPERAND_WIRE);
    box_cut_top(&box, WIRE_GAP);
    path->alu = box_cut_left(&box, 150 + spare / 4);
    path->fork_x = box_cut_left(&box, ADDRESS_WIRE).x + 14;
    path->memory = box;
}

// Of several that finish together, one with a result.
static const Flight *finishing(const CpuScene *scene) {
    for (unsigned i = scene->flights->len; i-- > scene->oldest;)
        if (cpu_flight(scene, i)->stages[STAGE_FINISH] == scene->history.now &&
            flight_writes_register(cpu_flight(scene, i)))
            return cpu_flight(scene, i);
    return scene->in[STAGE_FINISH];
}

// Out of order, many execute at once. The latest to start that uses the ALU stands for them.
static const Flight *executing(const CpuScene *scene) {
    if (scene->cpu->pipeline != PIPELINE_SUPERSCALAR)
        return scene->in[STAGE_EXECUTE];
    const Flight *latest = NULL;
    for (unsigned i = scene->oldest; i < scene->flights->len; i++) {
        const Flight *flight = cpu_flight(scene, i);
        uint64_t start = flight->stages[STAGE_EXECUTE];
        if (flight_stage(flight, scene->history.now) == STAGE_EXECUTE &&
            flight->instruction->timing != TIMING_CONTROL &&
            (!flight_accesses(flight) || start == scene->history.now) &&
            (!latest || start >= latest->stages[STAGE_EXECUTE]))
            latest = flight;
    }
    return latest;
}

void cpu_draw_datapath(Ui *ui, Box box, const CpuScene *scene) {
    Path path = {.ui = ui,
                 .scene = scene,
                 .fetching = scene->in[STAGE_FETCH],
                 .decoding = scene->in[STAGE_DECODE],
                 .executing = executing(scene),
                 .accessing = scene->accessing,
                 .finishing = finishing(scene)};
    path.at_memory = path.accessing == path.executing ? NULL : path.accessing;
    if (!path.accessing && scene->cpu->pipeline == PIPELINE_FIVE_STAGE)
        path.at_memory = scene->in[STAGE_MEMORY];
    lay_out(&path, box);
    path_draw_fetch(&path);
    path_draw_control(&path);
    draw_bus(&path);
    draw_operands(&path);
    bool written = flight_writes_register(path.finishing);
    cpu_draw_registers(ui,
                       path_draw_part(&path, path.registers,
                                      written || flight_reads_register(path.decoding),
                                      written ? STAGE_FINISH : STAGE_DECODE),
                       scene);
    draw_alu(&path);
    draw_memory(&path);
}
