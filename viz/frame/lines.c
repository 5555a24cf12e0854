// What the run has to say about each line of the source.
#include "viz/frame/parts.h"

static void add_line(GArray *lines, int line, const char *tag, Colour colour) {
    CurrentLine current = {.line = line, .colour = colour};
    g_strlcpy(current.tag, tag, sizeof current.tag);
    g_array_append_val(lines, current);
}

// The selected warp's line comes first. Each line's tag counts the warps that are at it.
static void list_warp_lines(const Side *side, Colour colour, GArray *lines) {
    const Grid *grid = run_grid(side_run(side));
    g_autoptr(GArray) warps = side_list_warps(side);
    g_autofree unsigned *counts = g_new0(unsigned, side->program->line_count + 1);
    bool gpu = side->machine->arch == ARCH_GPU;
    int first = 0;
    for (unsigned i = 0; i < warps->len; i++) {
        const WarpState *state = &g_array_index(warps, WarpState, i);
        const Kernel *kernel = grid->plan->kernel;
        int line = kernel->code[MIN(state->warp->pc, kernel->length - 1)].line;
        if (!gpu && !state->current)
            continue;
        counts[line]++;
        if (!first && side_selects(side, state->block->index, state->warp->first_thread))
            first = line;
    }
    for (int turn = 0; turn <= (int)side->program->line_count; turn++) {
        int line = turn ? turn : first;
        if (counts[line] && (!turn || line != first))
            add_line(lines, line, gpu ? words("%u", counts[line]).text : "▶", colour);
    }
}

// Outside its kernels, a run is at the lines that declare what it copies or launches.
static void list_host_lines(const Side *side, Colour colour, GArray *lines) {
    const Program *program = side->program;
    Phase phase = side->moment.phase;
    if (phase == PHASE_LAUNCH)
        add_line(lines, side_launch(side)->line, "▶", colour);
    for (const Array *array = program->arrays; array < program->arrays + program->array_count;
         array++)
        if ((phase == PHASE_COPY_IN && array_is_input(array)) ||
            (phase == PHASE_COPY_OUT && array_is_output(array)))
            add_line(lines, array->line, "▶", colour);
}

void lines_list_current(Ui *ui, GArray *lines) {
    const Side *side = session_side(ui->session);
    const View *view = view_info(ui->session->view);
    if (view->list_lines && (view->arch & side->machine->arch))
        view->list_lines(ui, lines);
    else if (side->moment.phase == PHASE_KERNEL)
        list_warp_lines(side, ui_side_colour(ui, side), lines);
    if (!lines->len && view->whole)
        list_host_lines(side, ui_side_colour(ui, side), lines);
}

Counters *lines_costs(const Side *side) {
    const Program *program = side->program;
    Counters *costs = g_new0(Counters, program->line_count + 1);
    run_counters(side_run(side));
    for (unsigned k = 0; k < program->kernel_count; k++)
        for (unsigned pc = 0; pc < program->kernels[k].length; pc++) {
            Counters counters = run_profile(side_run(side), k, pc);
            counters_add(&costs[program->kernels[k].code[pc].line], &counters);
        }
    return costs;
}

void lines_toggle_breakpoint(Session *session, int line) {
    char *key = session_side(session)->program->lines[line - 1];
    if (!g_hash_table_remove(session->breakpoints, key))
        g_hash_table_add(session->breakpoints, key);
}

void lines_select_next(Session *session, int direction) {
    Side *side = session_side(session);
    int from = side->focus.line, nearest = NONE;
    if (from == NONE)
        from = direction > 0 ? 0 : (int)side->program->line_count + 1;
    for (const Kernel *kernel = side->program->kernels;
         kernel < side->program->kernels + side->program->kernel_count; kernel++)
        for (unsigned pc = 0; pc < kernel->length; pc++) {
            int line = kernel->code[pc].line;
            if ((line - from) * direction > 0 &&
                (nearest == NONE || (nearest - line) * direction > 0))
                nearest = line;
        }
    side->focus.line = nearest == NONE ? side->focus.line : nearest;
}
