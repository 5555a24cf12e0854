// The `info` commands about who is where: lanes, warps, threads, blocks and the launch.
#include "cli/debug/debugger.h"
#include "isa/location.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static Words words_wait(const Viewpoint *view) {
    if (view->life != THREAD_LIVE)
        return words("exited");
    if (view->wait == WAIT_NONE)
        return words(view->active ? "active"
                                  : "waiting for its turn, on the other side of a branch");
    if (view->wait == WAIT_JOIN)
        return words("waiting to reconverge");
    if (view->wait == WAIT_TEAM)
        return words("waiting for the other lanes of a %s",
                     opcode_info(view->kernel->code[view->pc].opcode)->mnemonic);
    unsigned barrier = view->wait - WAIT_BARRIER;
    uint32_t needed = view->block->barriers[barrier].needed;
    return words("at a barrier, which %u of %u threads have reached",
                 view->block->barriers[barrier].arrived,
                 needed ? needed : view->block->live_threads);
}

static Words words_where(const Viewpoint *view) {
    return view->life == THREAD_LIVE ? words_line(view->program, view->kernel->code[view->pc].line)
                                     : words("-");
}

static bool same_state(const Viewpoint *a, const Viewpoint *b) {
    return a->life == b->life && a->pc == b->pc && a->wait == b->wait && a->active == b->active;
}

bool info_lanes(Debugger *d, const char *arguments) {
    (void)arguments;
    Viewpoint view = debugger_view(d), other = view;
    if (!view.block)
        return debugger_require_thread(d, &view);
    uint32_t first = viewpoint_warp_start(&view);
    uint32_t left = (uint32_t)low_bits(MIN(view.warp_size, view.plan->threads - first));
    while (left) {
        uint32_t mask = 0;
        viewpoint_turn(&view, first + lowest_bit(left));
        FOR_EACH_BIT (lane, left) {
            viewpoint_turn(&other, first + (uint32_t)lane);
            mask |= (uint32_t)same_state(&view, &other) << lane;
        }
        left &= ~mask;
        printf("%c 0x%08x  ", mask >> (d->focus.thread - first) & 1 ? '*' : ' ', mask);
        for (unsigned lane = 0; lane < view.warp_size; lane++)
            putchar(mask >> lane & 1 ? '#' : '.');
        printf("  %-8s %s\n", words_where(&view).text, words_wait(&view).text);
    }
    return true;
}

bool info_threads(Debugger *d, const char *arguments) {
    (void)arguments;
    Viewpoint view = debugger_view(d), other = view;
    if (!view.block)
        return debugger_require_thread(d, &view);
    printf("Threads of block %s:\n", words_place(view.launch->grid, d->focus.block).text);
    for (uint32_t first = 0, end = 0; first < view.plan->threads; first = end) {
        viewpoint_turn(&view, first);
        for (end = first + 1; end < view.plan->threads; end++) {
            viewpoint_turn(&other, end);
            if (!same_state(&view, &other))
                break;
        }
        Words from = words_place(view.launch->block, first);
        Words to = words_place(view.launch->block, end - 1);
        printf("%c %-20s %-8s %s\n", first <= d->focus.thread && d->focus.thread < end ? '*' : ' ',
               end - first > 1 ? words("%s to %s", from.text, to.text).text : from.text,
               words_where(&view).text, words_wait(&view).text);
    }
    return true;
}

// " (r3)": the operand that will be ready last, if one is not yet.
static Words words_awaited(const Viewpoint *view, uint64_t cycle) {
    Uses uses = instruction_uses(&view->kernel->code[view->pc]);
    g_autoptr(GString) awaited = g_string_new(NULL);
    for (unsigned i = 0; i < uses.read_count; i++) {
        unsigned location = uses.reads[i];
        uint64_t ready =
            view->warp->scoreboard[scoreboard_entry(view->kernel, location)] >> REASON_BITS;
        if (ready > cycle)
            kernel_name_location(view->kernel, location, g_string_truncate(awaited, 0));
        cycle = MAX(cycle, ready);
    }
    return awaited->len ? words(" (%s)", awaited->str) : (Words){""};
}

static Words words_stall(const Debugger *d, const Viewpoint *view, const WarpState *state) {
    uint64_t cycle = instant_settled(d->at, d->arch).cycle;
    if (!view->active)
        return words_wait(view);
    if (d->arch == ARCH_CPU)
        return words(state->current ? "running" : "waiting for the core");
    if (state->ready_cycle <= cycle)
        return words("ready to issue");
    return words("%s%s%s", stall_info(state->reason)->meaning, words_awaited(view, cycle).text,
                 state->ready_cycle == UINT64_MAX
                     ? ""
                     : words(", until cycle %" PRIu64, state->ready_cycle).text);
}

static void show_warp(const Debugger *d, unsigned unit, const WarpState *state) {
    const Run *run = playback_run(d->playback);
    const Warp *warp = state->warp;
    const Plan *plan = run_grid(run)->plan;
    uint32_t lanes = warp->active ? warp->active : warp->live;
    Viewpoint view =
        viewpoint_of(run, (ThreadId){(unsigned)(plan->launch - d->program->launches),
                                     state->block->index, warp->first_thread + lowest_bit(lanes)});
    bool chosen =
        view.id.block == d->focus.block && d->focus.thread - warp->first_thread < plan->lanes;
    printf("%c %4u %-9s %6u  0x%08x  %-8s %s\n", chosen ? '*' : ' ', unit,
           words_place(view.launch->grid, view.id.block).text,
           warp->first_thread / (d->arch == ARCH_GPU ? plan->lanes : 1), warp->active,
           words_where(&view).text, words_stall(d, &view, state).text);
}

static bool require_launch(Debugger *d) {
    return run_grid(playback_run(d->playback)) ||
           refuse_usage(d->errors, "no launch is running here; 'reverse-step' goes back into one");
}

bool info_warps(Debugger *d, const char *arguments) {
    const Run *run = playback_run(d->playback);
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    bool all = take_word(&arguments, "all") || !debugger_view(d).block;
    if (*arguments)
        return refuse_usage(d->errors, "only 'all' may follow, not '%s'", arguments);
    if (!require_launch(d))
        return false;
    printf("  %4s %-9s %6s  %-10s  %-8s %s\n", d->arch == ARCH_GPU ? "SM" : "Core", "Block",
           d->arch == ARCH_GPU ? "Warp" : "Thread", "Active", "At", "State");
    for (unsigned unit = 0; unit < machine_units(run_machine(run)); unit++) {
        run_list_warps(run, unit, warps);
        for (unsigned i = 0; i < warps->len; i++)
            if (all || g_array_index(warps, WarpState, i).block->index == d->focus.block)
                show_warp(d, unit, &g_array_index(warps, WarpState, i));
    }
    return true;
}

bool info_blocks(Debugger *d, const char *arguments) {
    (void)arguments;
    const Run *run = playback_run(d->playback);
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    if (!require_launch(d))
        return false;
    const Plan *plan = run_grid(run)->plan;
    printf("%s of %s finished. Running:\n", words_count(run_blocks_done(run)).text,
           words_plural(plan->blocks, "block").text);
    for (unsigned unit = 0; unit < machine_units(run_machine(run)); unit++) {
        run_list_warps(run, unit, warps);
        if (warps->len)
            printf("  %s %u:", d->arch == ARCH_GPU ? "SM" : "core", unit);
        for (unsigned i = 0; i < warps->len; i++) {
            const Block *block = g_array_index(warps, WarpState, i).block;
            if (!i || block != g_array_index(warps, WarpState, i - 1).block)
                printf(" %s%s", block->index == d->focus.block ? "*" : "",
                       words_place(plan->launch->grid, block->index).text);
        }
        if (warps->len)
            putchar('\n');
    }
    return true;
}

static Words words_shape(Dim3 size) {
    return size.z > 1   ? words("%u x %u x %u", size.x, size.y, size.z)
           : size.y > 1 ? words("%u x %u", size.x, size.y)
                        : words("%u", size.x);
}

bool info_launch(Debugger *d, const char *arguments) {
    (void)arguments;
    Viewpoint view = debugger_view(d);
    if (d->program->launch_count > 1)
        printf("Launch %u of %u: ", d->focus.launch + 1, d->program->launch_count);
    printf("%s on %s, with a grid of %s and blocks of %s\n", view.kernel->name,
           run_machine(playback_run(d->playback))->name, words_shape(view.launch->grid).text,
           words_shape(view.launch->block).text);
    return true;
}
