// What a warp and its scheduler are doing and why, in sentences.
#include "viz/views/gpu/gpu.h"

#include <inttypes.h>

static void say_warp(const GpuScene *scene, Threads threads, GString *out) {
    Words name = words_warp(scene, threads);
    name.text[0] = g_ascii_toupper(name.text[0]);
    SAY("%s ", name.text);
}

void gpu_say_issue(const GpuScene *scene, const Record *record, GString *out) {
    const Issue *issue = &record->issue;
    const Instruction *instruction = &scene->history.kernel->code[issue->pc];
    unsigned acting = count_bits(issue->mask), others = count_bits(issue->lanes) - acting;
    Words lanes = words_plural(acting, "lane");
    const char *s = acting == 1 ? "s" : "";
    say_warp(scene, record_threads(record), out);
    SAY("issues “%s”", words_instruction(&scene->history, issue->pc).text);
    if (record->events & EVENT_DIVERGED && others)
        SAY(" and diverges: %s jump%s and %u do%s not. It must now run one path after the other.",
            lanes.text, s, others, others == 1 ? "es" : "");
    else if (!acting)
        SAY(", but its guard is false in every lane, so nothing happens.");
    else if (record->events & EVENT_ACCESSED)
        SAY(": %s %s%s %s%s.", lanes.text,
            instruction->opcode == OP_LD   ? "read"
            : instruction->opcode == OP_ST ? "write"
                                           : "update",
            s, words_elements(record).text, acting > 1 ? " together" : "");
    else if (instruction->opcode == OP_EXIT)
        SAY(": %s end%s.", words_plural(acting, "thread").text, s);
    else if (instruction->opcode == OP_BAR)
        SAY(": it may not go on until the rest of its block has come this far.");
    else
        SAY(": one instruction, for %s%s.", lanes.text, acting > 1 ? " at once" : "");
}

static void say_scheduler(const GpuScene *scene, const Seat *seat, const Record *instead,
                          GString *out) {
    bool same_block = instead->block == seat->threads.block;
    SAY("%s scheduler runs %s instead.", scene->gpu->schedulers > 1 ? "its" : "the",
        same_block ? words("warp %u", instead->first_thread / scene->gpu->warp_size).text
                   : words_warp(scene, record_threads(instead)).text);
}

static void say_wait(const GpuScene *scene, const Seat *seat, GString *out) {
    const WarpState *state = seat->state;
    const Record *instead = scheduler_issue(scene, state->scheduler);
    say_warp(scene, seat->threads, out);
    if (state->ready_cycle > scene->history.now) {
        Delay delay = {seat->threads, state->warp->pc, state->reason, state->ready_cycle,
                       scene->history.end};
        SAY("waits for %s; ", words_awaited(scene, delay).text);
    } else if (instead) {
        SAY("is ready, but ");
    } else {
        bool memory =
            busy_stall(&scene->history.kernel->code[state->warp->pc]) == STALL_MEMORY_BUSY;
        SAY("is ready, but the %s unit is still busy with earlier work; ",
            memory ? "load-store" : "arithmetic");
    }
    if (instead)
        say_scheduler(scene, seat, instead, out);
    else
        SAY("%s scheduler has no other warp that can issue, and loses the cycle.",
            scene->gpu->schedulers > 1 ? "its" : "the");
}

static void say_divergence(const GpuScene *scene, const Seat *seat, GString *out) {
    const Record *issue = seat_issue(scene, seat);
    const Warp *warp = seat->state ? seat->state->warp : NULL;
    if (!warp || !warp->active || (issue && issue->events & EVENT_DIVERGED))
        return;
    uint32_t parked = warp->live & ~(issue ? issue->issue.lanes : warp->active);
    if (parked)
        SAY(" The warp has diverged: %u of its lanes sit%s idle.", count_bits(parked),
            count_bits(parked) == 1 ? "s" : "");
}

static void say_start(const GpuScene *scene, GString *out) {
    const History *history = &scene->history;
    if (history->side->moment.phase == PHASE_LAUNCH)
        SAY("The host is launching %s. ", history->kernel->name);
    SAY("%s of %s wait%s for an SM. ", words_plural(scene->blocks, "block").text,
        words_plural(dim3_volume(history->launch->block), "thread").text,
        scene->blocks == 1 ? "s" : "");
    SAY("A block runs there as %s of %s.", words_plural(scene->block_warps, "warp").text,
        words_plural(scene->gpu->warp_size, "lane").text);
}

static void say_empty_sm(const GpuScene *scene, GString *out) {
    const History *history = &scene->history;
    unsigned sm = history->side->focus.unit;
    if (scene->blocks_done == scene->blocks)
        SAY("Every block of kernel %s has finished%s.", history->kernel->name,
            run_cycle(side_run(history->side)) > side_cycle(history->side)
                ? ", but the launch lasts until memory has taken its last stores"
                : words(
                      ", after %s",
                      words_plural(side_cycle(history->side) - history->start_cycle, "cycle").text)
                      .text);
    else if (sm >= scene->blocks)
        SAY("SM %u has nothing to do: the grid has only %s for %u SMs.", sm,
            words_plural(scene->blocks, "block").text, scene->gpu->sms);
    else
        SAY("SM %u holds no block at the moment. The grid has %s still to finish.", sm,
            words_plural(scene->blocks - scene->blocks_done, "block").text);
}

static const Record *pinned_issue(const GpuScene *scene) {
    const Side *side = scene->history.side;
    const Record *record = side->focus.issue_cycle == NONE ? NULL : side_selected_record(side, 0);
    return record && record->launch == scene->history.launch_index ? record : NULL;
}

void gpu_write_caption(const GpuScene *scene, GString *out) {
    const Side *side = scene->history.side;
    const RunResult *result = run_result(side_run(side));
    const Seat *seat = scene->subject;
    const Record *pinned = pinned_issue(scene);
    if (pinned) {
        SAY("Cycle %s. ", words_count(pinned->issue.cycle).text);
        gpu_say_issue(scene, pinned, out);
    } else if (side->moment.phase == PHASE_COPY_IN) {
        SAY("The SMs are idle while %s of input are copied to the GPU's memory.",
            words_plural(result->copy_in_bytes, "byte").text);
    } else if (side->moment.phase == PHASE_COPY_OUT) {
        SAY("Every block has finished. The SMs are idle while %s of results are copied back.",
            words_plural(result->copy_out_bytes, "byte").text);
    } else if (!scene->history.begun) {
        say_start(scene, out);
    } else if (!seat) {
        say_empty_sm(scene, out);
    } else {
        if (seat_issue(scene, seat))
            gpu_say_issue(scene, seat->latest, out);
        else
            say_wait(scene, seat, out);
        say_divergence(scene, seat, out);
    }
}
