// Where the debugger stands in the run, and which thread and frame it looks at.
#include "cli/debug/debugger.h"

#include <stdio.h>
#include <string.h>

void debugger_release(Debugger *d) {
    if (d->overwritten)
        run_hide_stores(playback_run(d->playback), g_steal_pointer(&d->overwritten));
}

void debugger_go(Debugger *d, Instant at, Standing standing) {
    debugger_release(d);
    playback_prepare(d->playback, instant_settled(at, d->arch), NO_DEADLINE);
    d->overwritten = run_show_stores(playback_run(d->playback));
    d->at = at;
    d->standing = standing;
    d->frame = 0;
    d->first_listed = 0;
}

void debugger_focus_on(Debugger *d, const IssueSite *site) {
    d->focus = (ThreadId){site->launch, site->block, site->thread};
}

void debugger_focus_on_running(Debugger *d, int line) {
    const Run *run = playback_run(d->playback);
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    bool chosen = !line && debugger_view(d).active;
    for (unsigned unit = 0; run_grid(run) && unit < machine_units(run_machine(run)); unit++) {
        const Plan *plan = run_grid(run)->plan;
        run_list_warps(run, unit, warps);
        for (unsigned i = 0; i < warps->len; i++) {
            const WarpState *state = &g_array_index(warps, WarpState, i);
            const Warp *warp = state->warp;
            bool is_there = warp->active && plan->kernel->code[warp->pc].line == line;
            if (!warp->active || (chosen && !is_there))
                continue;
            d->focus =
                (ThreadId){(unsigned)(plan->launch - d->program->launches), state->block->index,
                           warp->first_thread + lowest_bit(warp->active)};
            if (is_there)
                return;
            chosen = true;
        }
    }
}

Viewpoint debugger_view(const Debugger *d) {
    Viewpoint view = viewpoint_of(playback_run(d->playback), d->focus);
    view.pc = viewpoint_frame_pc(&view, d->frame);
    return view;
}

bool debugger_require_thread(Debugger *d, const Viewpoint *view) {
    return view->life == THREAD_LIVE ||
           refuse_usage(d->errors, "%s %s", words_thread(d->program, view->id).text,
                        viewpoint_absence(view));
}

// A row-major number, or "(x, y, z)", with or without the brackets.
static bool take_place(Debugger *d, const char **text, const char *what, Dim3 size,
                       uint64_t *index) {
    uint64_t place[3] = {0};
    unsigned count = 0;
    const char *at = *text + strspn(*text, "( ");
    for (bool more = true; more && count < 3 && g_ascii_isdigit(*at); count++) {
        char *end;
        place[count] = g_ascii_strtoull(at, &end, 10);
        more = end[strspn(end, " ")] == ',';
        at = end + strspn(end, ", )\t");
    }
    if (!count)
        return refuse_usage(d->errors, "'%s' needs a number, as in '%s 1'", what, what);
    if (count == 1 ? place[0] >= dim3_volume(size)
                   : place[0] >= size.x || place[1] >= size.y || place[2] >= size.z)
        return refuse_usage(d->errors, "there is no such %s; the last is %s", what,
                            words_place(size, dim3_volume(size) - 1).text);
    *index = place[0] + size.x * (place[1] + size.y * place[2]);
    *text = at;
    return true;
}

bool take_threads(Debugger *d, const char **text, ThreadId *id, uint32_t *threads, bool *any) {
    const Launch *launch = &d->program->launches[id->launch];
    uint32_t warp_size = run_warp_size(playback_run(d->playback));
    uint32_t all = *threads = (uint32_t)dim3_volume(launch->block);
    uint64_t index = 0;
    for (id->thread = 0;; *any = true) {
        take_word(text, "of");
        if (take_word(text, "block")) {
            if (!take_place(d, text, "block", launch->grid, &id->block))
                return false;
            continue;
        }
        bool is_warp = take_word(text, "warp");
        if (!is_warp && !take_word(text, "thread"))
            return true;
        Dim3 size = is_warp ? (Dim3){(uint32_t)divide_up(all, warp_size), 1, 1} : launch->block;
        if (!take_place(d, text, is_warp ? "warp" : "thread", size, &index))
            return false;
        *threads = is_warp ? warp_size : 1;
        id->thread = (uint32_t)index * *threads;
    }
}

static bool choose(Debugger *d, const char *word, const char *arguments) {
    g_autofree char *whole = g_strjoin(" ", word, arguments, NULL);
    const char *text = whole;
    ThreadId id = d->focus;
    uint32_t threads = 0;
    bool any = false;
    if (*arguments && !take_threads(d, &text, &id, &threads, &any))
        return false;
    if (*arguments && *text)
        return refuse_usage(d->errors, "unexpected '%s'", text);
    d->focus = id;
    d->frame = 0;
    d->first_listed = 0;
    show_position(d, true, false);
    return true;
}

bool debug_thread(Debugger *d, const char *arguments) {
    return choose(d, "thread", arguments);
}

bool debug_warp(Debugger *d, const char *arguments) {
    return choose(d, "warp", arguments);
}

bool debug_block(Debugger *d, const char *arguments) {
    return choose(d, "block", arguments);
}

bool debug_lane(Debugger *d, const char *arguments) {
    Viewpoint view = debugger_view(d);
    uint32_t first = viewpoint_warp_start(&view);
    uint32_t lanes = MIN(view.warp_size, (uint32_t)dim3_volume(view.launch->block) - first);
    uint64_t lane = d->focus.thread - first;
    return (!*arguments || take_place(d, &arguments, "lane", (Dim3){lanes, 1, 1}, &lane)) &&
           choose(d, "thread", words("%u", first + (unsigned)lane).text);
}

static bool choose_frame(Debugger *d, const char *count, int from, int direction) {
    Viewpoint view = debugger_view(d);
    guint64 frames = 1;
    if (!debugger_require_thread(d, &view))
        return false;
    if (*count && !g_ascii_string_to_unsigned(count, 10, 0, INT_MAX / 2, &frames, NULL))
        return refuse_usage(d->errors, "'%s' is not a number of frames", count);
    int frame = from + direction * (int)frames;
    if (frame < 0 || frame > (int)viewpoint_depth(&view))
        return refuse_usage(d->errors, "there is no such frame; 'backtrace' lists them");
    d->frame = (unsigned)frame;
    d->first_listed = 0;
    show_position(d, true, false);
    return true;
}

bool debug_frame(Debugger *d, const char *arguments) {
    return choose_frame(d, arguments, *arguments ? 0 : (int)d->frame, *arguments != 0);
}

bool debug_up(Debugger *d, const char *arguments) {
    return choose_frame(d, arguments, (int)d->frame, 1);
}

bool debug_down(Debugger *d, const char *arguments) {
    return choose_frame(d, arguments, (int)d->frame, -1);
}
