#include "cli/debug/viewpoint.h"

Viewpoint viewpoint_of(const Run *run, ThreadId id) {
    const Program *program = run_job(run)->program;
    const Launch *launch = &program->launches[id.launch];
    const Grid *grid = run_grid(run);
    bool running = grid && grid->plan->launch == launch;
    bool begun = running ? id.block < grid->next_block : id.launch < run_result(run)->launch_count;
    Viewpoint view = {.program = program,
                      .launch = launch,
                      .kernel = &program->kernels[launch->kernel],
                      .memory = run_memory(run),
                      .plan = running ? grid->plan : NULL,
                      .block = running ? run_find_block(run, id.block) : NULL,
                      .warp_size = run_warp_size(run),
                      .id = id,
                      .life = begun ? THREAD_EXITED : THREAD_UNBORN};
    viewpoint_turn(&view, id.thread);
    return view;
}

Viewpoint viewpoint_of_issue(const Issue *issue) {
    const Executor *x = issue->executor;
    const Plan *plan = x->plan;
    unsigned lane = lowest_bit(issue->lanes);
    return (Viewpoint){.program = plan->program,
                       .launch = plan->launch,
                       .kernel = plan->kernel,
                       .memory = plan->memory,
                       .plan = plan,
                       .block = x->block,
                       .stores = x->stores,
                       .warp_size = plan->warp_size,
                       .id = {(unsigned)(plan->launch - plan->program->launches), x->block->index,
                              x->warp->first_thread + lane},
                       .life = THREAD_LIVE,
                       .warp = x->warp,
                       .lane = lane,
                       .pc = issue->pc,
                       .active = true};
}

void viewpoint_turn(Viewpoint *view, uint32_t thread) {
    view->id.thread = thread;
    if (!view->block)
        return;
    const Warp *warp = view->warp = block_warp(view->plan, view->block, thread / view->plan->lanes);
    view->lane = thread % view->plan->lanes;
    view->life = warp->live >> view->lane & 1 ? THREAD_LIVE : THREAD_EXITED;
    view->active = warp->active >> view->lane & 1;
    view->pc = view->active ? warp->pc : 0;
    view->wait = WAIT_NONE;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes >> view->lane & 1) {
            view->pc = group->pc - (group->wait >= WAIT_BARRIER);
            view->wait = group->wait;
        }
}

uint32_t viewpoint_warp_start(const Viewpoint *view) {
    return view->id.thread / view->warp_size * view->warp_size;
}

const char *viewpoint_absence(const Viewpoint *view) {
    return view->life == THREAD_UNBORN ? "has not begun; 'step' goes to its start"
                                       : "has exited; 'reverse-step' goes back into it";
}

static uint32_t call_stack_word(const Viewpoint *view, unsigned index) {
    return warp_row(view->plan, view->warp, view->plan->layout.call_depth + index)[view->lane];
}

unsigned viewpoint_depth(const Viewpoint *view) {
    return view->life == THREAD_LIVE && view->plan->layout.call_depth ? call_stack_word(view, 0)
                                                                      : 0;
}

uint32_t viewpoint_frame_pc(const Viewpoint *view, unsigned frame) {
    return frame ? call_stack_word(view, viewpoint_depth(view) + 1 - frame) - 1 : view->pc;
}

Words words_place(Dim3 size, uint64_t index) {
    g_autoptr(GString) text = g_string_new(NULL);
    describe_place(size, index, text);
    return words("%s", text->str);
}

Words words_thread(const Program *program, ThreadId id) {
    const Launch *launch = &program->launches[id.launch];
    return words("thread %s of block %s%s", words_place(launch->block, id.thread).text,
                 words_place(launch->grid, id.block).text,
                 program->launch_count > 1 ? words(" in launch %u", id.launch + 1).text : "");
}
