// What a core is doing and why, in sentences.
#include "sim/trace/pipeline_chart.h"
#include "viz/views/cpu/cpu.h"

static const Machine *machine_of(const CpuScene *scene) {
    return scene->history.side->machine;
}

static Words name_of(const CpuScene *scene, const Record *record) {
    return words_mnemonic(&scene->history.kernel->code[record->issue.pc]);
}

static Words progress(const CpuScene *scene, const Flight *flight, Stage stage) {
    uint64_t cycles = stage_end(flight->stages, stage) - flight->stages[stage];
    if (cycles == 1)
        return words("%s", "");
    return words(" (cycle %s of %s)",
                 words_count(scene->history.now - flight->stages[stage] + 1).text,
                 words_count(cycles).text);
}

static Words result_name(const Flight *flight) {
    return words_location(instruction_uses(flight->instruction).writes[0]);
}

// "reads A[3] from DRAM"
static void say_access(const CpuScene *scene, const Flight *flight, GString *out) {
    Opcode opcode = flight->instruction->opcode;
    MemoryLevel level = access_level(scene, flight);
    Words elements = words_elements(flight->record);
    if (opcode == OP_LD)
        SAY("reads %s from %s%s", elements.text, memory_level_name(level),
            access_is_held_up(scene, flight) ? ", behind earlier misses" : "");
    else
        SAY("%s %s", opcode == OP_ST ? "writes" : "updates", elements.text);
    if (opcode != OP_LD && level > LEVEL_L1 && machine_of(scene)->l1.kib &&
        scene->cpu->pipeline != PIPELINE_SUPERSCALAR)
        SAY(", whose cache line must first come from %s", memory_level_name(level));
}

// What the execute stage does: "works out 2.0 + 3.0".
static void say_work(const CpuScene *scene, const Flight *flight, GString *out) {
    const Instruction *instruction = flight->instruction;
    if (!flight_acts(flight))
        SAY("does nothing, because its guard is false");
    else if (flight_accesses(flight) && memory_stage(scene->cpu) == STAGE_EXECUTE)
        say_access(scene, flight, out);
    else if (flight_accesses(flight))
        SAY("works out the address of %s", words_elements(flight->record).text);
    else if (flight->record->events & EVENT_TAKEN)
        SAY("jumps, by giving the PC a new value");
    else if (instruction->opcode == OP_EXIT)
        SAY("ends the thread");
    else if (instruction->opcode == OP_BAR)
        SAY("sets the thread aside until all of its block has come this far");
    else if (!flight_writes_register(flight))
        SAY("has nothing to work out");
    else
        SAY("%s %s",
            instruction->opcode == OP_MOV    ? "passes on"
            : instruction->opcode == OP_SETP ? "tests whether"
                                             : "works out",
            words_sum(instruction, flight->record).text);
}

static void say_unpipelined(const CpuScene *scene, GString *out) {
    const Flight *flight = cpu_flight(scene, scene->oldest);
    Words mnemonic = words_mnemonic(flight->instruction);
    Uses uses = instruction_uses(flight->instruction);
    switch (flight_stage(flight, scene->history.now)) {
    case STAGE_FETCH:
        SAY("Fetch: the PC holds %u, so instruction %u, “%s”, is copied into the instruction "
            "register.",
            flight->pc, flight->pc, words_flight(scene, flight).text);
        break;
    case STAGE_DECODE:
        SAY("Decode: the control unit recognises the opcode of %s", mnemonic.text);
        for (unsigned i = 0; i < uses.read_count; i++)
            SAY("%s%s",
                !i                        ? ", and reads "
                : i + 1 < uses.read_count ? ", "
                                          : " and ",
                words_location(uses.reads[i]).text);
        SAY(uses.read_count ? " from the registers." : ", which reads no register.");
        break;
    case STAGE_EXECUTE:
        SAY("Execute: %s ", mnemonic.text);
        say_work(scene, flight, out);
        SAY("%s.", progress(scene, flight, STAGE_EXECUTE).text);
        if (flight->record->issue.stalls[STALL_MEMORY])
            SAY(" The whole CPU waits for it.");
        break;
    default:
        if (flight_writes_register(flight))
            SAY("Store: the result, %s, goes into %s.",
                words_result(flight->instruction, flight->record).text, result_name(flight).text);
        else
            SAY("Store: %s has no result for a register.", mnemonic.text);
        SAY(" Only after this can another instruction be fetched.");
    }
}

// Each of these says nothing, and returns false, unless it is what is happening.

static bool say_miss(const CpuScene *scene, GString *out) {
    const Flight *flight = scene->accessing;
    if (!flight || !flight->record->issue.stalls[STALL_MEMORY])
        return false;
    SAY("%s ", words_mnemonic(flight->instruction).text);
    say_access(scene, flight, out);
    SAY("%s. Every instruction behind it must wait.", progress(scene, flight, STAGE_MEMORY).text);
    return true;
}

static bool say_hazard(const CpuScene *scene, GString *out) {
    const Flight *flight = scene->in[STAGE_DECODE];
    if (!flight || !flight->record || scene->history.now == flight->stages[STAGE_DECODE])
        return false;
    const uint64_t *stalls = flight->record->issue.stalls;
    uint64_t left = flight->stages[STAGE_EXECUTE] - scene->history.now;
    Words mnemonic = words_mnemonic(flight->instruction);
    Dependence awaited = flight_awaits(scene, flight);
    if (left <= stalls[STALL_UNIT_BUSY]) {
        SAY("Stall: %s waits in decode, because its unit is busy with an earlier instruction.",
            mnemonic.text);
        return true;
    }
    if (!stalls[STALL_DEPENDENCY] || !awaited.writer)
        return false;
    SAY("Stall: %s needs %s, ", mnemonic.text, words_location(awaited.location).text);
    SAY(scene->cpu->forwarding
            ? "which %s has not yet produced. It waits in decode, and execute gets no new work."
            : "and with no forwarding it must wait in decode for %s to write that back.",
        name_of(scene, awaited.writer).text);
    return true;
}

static bool say_wrong_guess(const CpuScene *scene, GString *out) {
    const Flight *wrong = scene->in[STAGE_FETCH];
    if (!wrong || !wrong->flush_cycle)
        return false;
    const Issue *branch = &wrong->branch->issue;
    bool taken = wrong->branch->events & EVENT_TAKEN;
    SAY("The predictor guessed that “%s” would %s, but it %s. ",
        words_instruction(&scene->history, branch->pc).text, taken ? "not jump" : "jump",
        taken ? "does" : "does not");
    SAY(scene->history.now < branch->stages[STAGE_EXECUTE]
            ? "Until the branch executes, the core fetches the wrong instructions."
            : "What was fetched behind it is flushed, and fetching starts again.");
    return true;
}

static bool say_forward(const CpuScene *scene, GString *out) {
    const Flight *flight = scene->in[STAGE_EXECUTE];
    Dependence forward = flight_forward(scene, flight);
    if (!forward.writer || flight->stages[STAGE_EXECUTE] != scene->history.now)
        return false;
    SAY("Forwarding: %s takes %s straight from %s, without waiting for it to reach the registers. "
        "It ",
        words_mnemonic(flight->instruction).text, words_location(forward.location).text,
        name_of(scene, forward.writer).text);
    say_work(scene, flight, out);
    SAY(".");
    return true;
}

static void say_overlap(const CpuScene *scene, GString *out) {
    static const char *const verbs[] = {"is fetched", "is decoded", "executes",
                                        "is in the memory stage", "finishes"};
    unsigned count = cpu_window_used(scene) + scene->counts[STAGE_FINISH];
    const char *separator = ": ";
    SAY("%s in the pipeline%s", words_plural(count, "instruction").text,
        count > 1 ? " at once" : "");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!scene->in[stage] || !scene->in[stage]->instruction)
            continue;
        unsigned others = scene->counts[stage] - MIN(scene->counts[stage], 1);
        SAY("%s%s %s%s", separator, words_mnemonic(scene->in[stage]->instruction).text,
            verbs[stage], others ? words(" (with %u more)", others).text : "");
        separator = ", ";
    }
    SAY(".");
}

static void say_window(const CpuScene *scene, GString *out) {
    const Flight *oldest = cpu_flight(scene, scene->oldest);
    const unsigned *counts = scene->counts;
    if (!counts[STAGE_FINISH] && flight_stage(oldest, scene->history.now) == STAGE_MEMORY) {
        SAY("Nothing can retire until an instruction ends that began over %s ago, before this "
            "chart does.",
            words_plural(playback_history_cycles(scene->history.side->playback), "cycle").text);
        return;
    }
    SAY("%s in the window, %u executing. ",
        words_plural(cpu_window_used(scene), "instruction").text, counts[STAGE_EXECUTE]);
    if (counts[STAGE_FINISH]) {
        SAY("%u more retire%s in this cycle: whatever order they execute in, they retire in the "
            "program's.",
            counts[STAGE_FINISH], counts[STAGE_FINISH] == 1 ? "s" : "");
        return;
    }
    SAY("The oldest, %s, ", words_mnemonic(oldest->instruction).text);
    if (flight_stage(oldest, scene->history.now) != STAGE_EXECUTE) {
        SAY("has yet to start.");
        return;
    }
    say_work(scene, oldest, out);
    SAY("%s.", progress(scene, oldest, STAGE_EXECUTE).text);
    if (counts[STAGE_MEMORY])
        SAY(" %u behind it %s finished, but cannot retire yet.", counts[STAGE_MEMORY],
            counts[STAGE_MEMORY] == 1 ? "has" : "have");
}

static bool at_the_end(const History *history) {
    const Side *side = history->side;
    return history->begun && !history->plan &&
           history->launch_index + 1 == side->program->launch_count &&
           side_cycle(side) >= run_cycle(side_run(side));
}

static void say_at_rest(const CpuScene *scene, GString *out) {
    const History *history = &scene->history;
    if (!history->begun)
        SAY("The PC holds 0, the place of the kernel's first instruction. Step, and that is "
            "fetched.");
    else if (at_the_end(history))
        SAY("Every thread has finished, after %s in all.",
            words_plural(side_cycle(history->side), "cycle").text);
    else
        SAY("Core %u is idle: no block of %s is left for it to run.", history->side->focus.unit,
            history->kernel->name);
}

void cpu_write_caption(const CpuScene *scene, GString *out) {
    Pipeline pipeline = scene->cpu->pipeline;
    if (scene->pinned)
        cpu_tell_story(scene, scene->pinned, out);
    else if (scene->oldest == scene->flights->len || at_the_end(&scene->history))
        say_at_rest(scene, out);
    else if (pipeline == PIPELINE_NONE)
        say_unpipelined(scene, out);
    else if (pipeline == PIPELINE_SUPERSCALAR && !say_wrong_guess(scene, out))
        say_window(scene, out);
    else if (pipeline == PIPELINE_FIVE_STAGE && !say_miss(scene, out) && !say_hazard(scene, out) &&
             !say_wrong_guess(scene, out) && !say_forward(scene, out))
        say_overlap(scene, out);
}

// The operand that it waited for beyond its first cycle in decode, if it did.
static Dependence operand_waited_for(const CpuScene *scene, const Flight *flight) {
    Dependence awaited = flight_awaits(scene, flight);
    bool waited = scene->cpu->pipeline == PIPELINE_SUPERSCALAR
                      ? awaited.writer &&
                            result_cycle(scene->cpu, awaited.writer) > flight->stages[STAGE_DECODE]
                      : scene->cpu->pipeline == PIPELINE_FIVE_STAGE &&
                            flight->record->issue.stalls[STALL_DEPENDENCY];
    return waited ? awaited : (Dependence){0};
}

Words cpu_remark(const CpuScene *scene, const Flight *flight) {
    uint64_t now = scene->history.now;
    if (flight->flush_cycle)
        return words("%s", now < flight->branch->issue.stages[STAGE_EXECUTE]
                               ? "wrong guess"
                               : "wrong guess: flushed");
    if (!flight->record || now < flight->stages[STAGE_DECODE])
        return words("%s", "");
    bool started = now >= flight->stages[STAGE_EXECUTE];
    Dependence awaited = operand_waited_for(scene, flight), forward = flight_forward(scene, flight);
    if (flight_accesses(flight) && now >= flight->stages[memory_stage(scene->cpu)]) {
        MemoryLevel level = access_level(scene, flight);
        if (access_is_held_up(scene, flight))
            return words("behind other misses");
        if (level > LEVEL_L1)
            return words("%s %s", machine_of(scene)->l1.kib ? "miss: from" : "no cache:",
                         memory_level_name(level));
    }
    if (awaited.writer)
        return words("wait%s for %s", started ? "ed" : "s", words_location(awaited.location).text);
    if (scene->cpu->pipeline == PIPELINE_FIVE_STAGE &&
        flight->record->issue.stalls[STALL_UNIT_BUSY])
        return words("unit busy");
    if (started && forward.writer)
        return words("%s forwarded", words_location(forward.location).text);
    return words("%s", started && !flight_acts(flight) ? "guard false" : "");
}

void cpu_tell_story(const CpuScene *scene, const Flight *flight, GString *out) {
    SAY("“%s”", words_flight(scene, flight).text);
    if (!flight->record) {
        SAY(flight->flush_cycle
                ? " was fetched on a wrong guess, and never executes."
                : " has been fetched, and waits for the instruction ahead to move.");
        return;
    }
    SAY(", in %s, ",
        words_threads(scene->history.launch, flight->threads, scene->cpu->simd_lanes).text);
    say_work(scene, flight, out);
    if (flight_accesses(flight) && memory_stage(scene->cpu) != STAGE_EXECUTE) {
        SAY(" and ");
        say_access(scene, flight, out);
    }
    SAY(". It takes %s",
        words_plural(flight->stages[STAGE_FINISH] + 1 - flight->stages[STAGE_FETCH], "cycle").text);
    Dependence awaited = operand_waited_for(scene, flight);
    if (awaited.writer)
        SAY(", with a wait for %s from %s", words_location(awaited.location).text,
            name_of(scene, awaited.writer).text);
    SAY(".");
}

void cpu_explain_flight(Ui *ui, Box box, const CpuScene *scene, const Flight *flight) {
    if (!ui_hovered(ui, box))
        return;
    cpu_tell_story(scene, flight, g_string_truncate(ui->hint, 0));
    ui->session->hover.line = flight->instruction ? flight->instruction->line : NONE;
}
