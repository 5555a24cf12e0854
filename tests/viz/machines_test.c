// The CPU and GPU views say what is true of the cycle that they draw. Cycles are worked out by
// hand, and counted from 1.
#include "tests/command.h"
#include "tests/simulate.h"
#include "viz/views/gpu/gpu.h"
#include "viz/views/view.h"

typedef struct {
    Simulation *simulation;
    Session session;
    const View *view;
    GString *text;
} Show;

static Show show(const char *machine, const char *source) {
    Simulation *s = simulate(machine, source);
    Side side = {.job = s->job,
                 .program = s->program,
                 .machine = run_machine(s->run),
                 .playback =
                     playback_new(s->job, run_machine(s->run), &(RunOptions){0}, s->diagnostics),
                 .moment = {.phase = PHASE_KERNEL},
                 .focus = NO_FOCUS};
    REQUIRE(side.playback);
    return (Show){s,
                  {.sides = {side}, .side_count = 1},
                  side.machine->arch == ARCH_CPU ? &cpu_view : &gpu_view,
                  g_string_new(NULL)};
}

static void show_clear(Show *shown) {
    playback_free(shown->session.sides[0].playback);
    simulation_free(shown->simulation);
    g_string_free(shown->text, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Show, show_clear)

static void seek(Show *shown, uint64_t cycle) {
    playback_seek(session_side(&shown->session)->playback, cycle, NO_DEADLINE);
    g_string_truncate(shown->text, 0);
}

static const char *caption(Show *shown, uint64_t cycle) {
    const View *view = shown->view;
    seek(shown, cycle);
    g_autofree void *state = g_malloc0(view->state_bytes);
    view->write_caption(&(Ui){.session = &shown->session, .state = state}, shown->text);
    return shown->text->str;
}

// Every explanation that the pointer meets on its way down the view, `x` from its left.
static const char *hints(Show *shown, uint64_t cycle, double x) {
    const View *view = shown->view;
    seek(shown, cycle);
    g_autofree void *state = g_malloc0(view->state_bytes);
    g_autoptr(Canvas) canvas = canvas_new(theme_make(THEME_LIGHT));
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(Box));
    g_autoptr(GString) hint = g_string_new(NULL);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    canvas->cr = cairo_create(surface);
    Ui ui = {.canvas = canvas,
             .session = &shown->session,
             .state = state,
             .x = x,
             .boxes = boxes,
             .clicked = NONE,
             .hint = hint};
    for (int y = 0; y < 576; y += TEXT_SMALL) {
        ui.y = y;
        view->draw(&ui, (Box){0, 0, 896, 576});
        g_string_append(shown->text, hint->str);
    }
    cairo_destroy(canvas->cr);
    cairo_surface_destroy(surface);
    return shown->text->str;
}

#define ONE_THREAD ".launch k grid=1 block=1\n.kernel k\n"

static const char sum[] = ONE_THREAD "mov.f32 r0, 2\nadd.f32 r0, r0, 3\nmul.f32 r1, r0, r0\nexit\n";

TEST(with_no_pipeline_an_instruction_takes_its_steps_in_turn) {
    g_auto(Show) shown = show("basic-cpu", sum);
    CHECK_CONTAINS(caption(&shown, 0), "The PC holds 0");
    CHECK_CONTAINS(caption(&shown, 5),
                   "Fetch: the PC holds 1, so instruction 1, “add.f32 r0, r0, 3");
    CHECK_CONTAINS(caption(&shown, 6), "add.f32, and reads r0 from the registers");
    CHECK_TEXT(caption(&shown, 8), "Execute: add.f32 works out 2.0 + 3.0 (cycle 2 of 3).");
    CHECK_CONTAINS(caption(&shown, 10), "Store: the result, 5.0, goes into r0.");
    CHECK_TEXT(caption(&shown, 20), "Every thread has finished, after 20 cycles in all.");
}

// The addition executes in cycles 4 to 6 and writes back in 8, though the executor ran it at once.
TEST(a_register_changes_only_at_write_back) {
    g_auto(Show) shown = show("edu-cpu", sum);
    CHECK_CONTAINS(hints(&shown, 4, 40), "has not written r0 yet");
    CHECK_CONTAINS(hints(&shown, 7, 40), "r0 holds 2.0, written as f32");
    CHECK_CONTAINS(hints(&shown, 8, 40), "r0 holds 5.0, written as f32");
}

TEST(a_result_is_forwarded_only_if_the_machine_can) {
    g_auto(Show) with = show("edu-cpu", sum);
    CHECK_CONTAINS(caption(&with, 4), "Forwarding: add.f32 takes r0 straight from mov.f32");
    CHECK_CONTAINS(caption(&with, 6),
                   "Stall: mul.f32 needs r0, which add.f32 has not yet produced");
    g_auto(Show) without = show("edu-cpu forwarding=off", sum);
    CHECK_CONTAINS(caption(&without, 4), "add.f32 needs r0, and with no forwarding");
    CHECK_CONTAINS(caption(&without, 6), "add.f32 executes");
}

TEST(a_wrong_guess_is_flushed_when_its_branch_executes) {
    g_auto(Show) shown = show("edu-cpu", ONE_THREAD "bra end\nmov.s32 r0, 1\nend:\nexit\n");
    CHECK_CONTAINS(caption(&shown, 2), "would not jump, but it does. Until the branch executes");
    CHECK_CONTAINS(caption(&shown, 3), "is flushed");
    CHECK_CONTAINS(caption(&shown, 4), "exit is fetched");
}

static const char loads[] = ".in A f32[128] = i\n.launch k grid=1 block=128\n.kernel k\n"
                            "ld.f32 r0, A[%threadIdx.x]\nadd.f32 r0, r0, 1\nexit\n";

// Each of the 16 vectors has a load, an addition that needs it, and an exit that needs nothing.
TEST(out_of_order_later_instructions_finish_behind_a_miss) {
    g_auto(Show) shown = show("desktop-cpu", loads);
    CHECK_CONTAINS(caption(&shown, 100), "48 instructions in the window, 16 executing. The oldest, "
                                         "ld.f32, reads A[0..7] from DRAM");
    CHECK_CONTAINS(caption(&shown, 100), "16 behind it have finished");
}

TEST(a_scheduler_runs_other_warps_while_one_waits) {
    g_auto(Show) shown = show("basic-gpu", loads);
    shown.session.sides[0].focus.warp = 3;
    CHECK_TEXT(caption(&shown, 2), "Warp 3 is ready, but the scheduler runs warp 1 instead.");
    CHECK_CONTAINS(caption(&shown, 4), "4 lanes read A[12..15] together");
    CHECK_TEXT(caption(&shown, 5),
               "Warp 3 waits for A[12..15] from DRAM; the scheduler runs warp 4 instead.");
}

TEST(a_loads_register_is_empty_until_its_data_comes) {
    g_auto(Show) shown = show("edu-gpu", loads);
    shown.session.sides[0].focus.warp = 3;
    CHECK_CONTAINS(caption(&shown, 90),
                   "Warp 3 waits for A[96..127] from DRAM; its scheduler has no other warp");
    CHECK(!strstr(hints(&shown, 90, 210), "r0 holds"));
    CHECK_CONTAINS(hints(&shown, 107, 210), "In lane 0, r0 holds 9");
}

TEST(a_divergent_warp_has_idle_lanes_until_its_paths_meet) {
    g_auto(Show) shown = show("basic-gpu", ".launch k grid=1 block=4\n.kernel k\n"
                                           "setp.eq.s32 p0, %threadIdx.x, 0\n@p0 bra end\n"
                                           "mov.s32 r0, 1\nend:\nmov.s32 r1, 2\nexit\n");
    CHECK_CONTAINS(caption(&shown, 2), "diverges: 1 lane jumps and 3 do not");
    CHECK_CONTAINS(caption(&shown, 3),
                   "for 3 lanes at once. The warp has diverged: 1 of its lanes");
    CHECK_TEXT(caption(&shown, 4),
               "Warp 0 issues “mov.s32 r1, 2”: one instruction, for 4 lanes at once.");
}

// Blocks of one instruction, on an SM that holds four.
TEST(a_block_is_counted_as_done_in_the_cycle_of_its_exit) {
    g_auto(Show) shown = show("basic-gpu", ".launch k grid=9 block=1\n.kernel k\nexit\n");
    for (uint64_t cycle = 0; cycle <= 4; cycle++) {
        seek(&shown, cycle);
        g_auto(GpuScene) scene = gpu_scene(session_side(&shown.session));
        CHECK_EQUAL(scene.blocks_done, cycle);
    }
}

TEST(the_faulting_lane_is_the_one_marked) {
    g_auto(Show) shown = show("basic-gpu", ".in A f32[2] = 0\n.launch k grid=1 block=4\n.kernel k\n"
                                           "mov.s32 r0, %threadIdx.x\nld.f32 r1, A[r0]\nexit\n");
    survey_wait(side_survey(session_side(&shown.session)), UINT64_MAX, NO_DEADLINE);
    CHECK_CONTAINS(hints(&shown, 9, 600), "Lane 2 is thread 2 of the block, which faults");
    CHECK_CONTAINS(hints(&shown, 9, 400), "Lane 1 is thread 1 of the block, which takes part");
}

TEST(an_sm_with_no_block_says_why) {
    g_autoptr(Process) process = gpusim(NULL, "view matadd.s -D M=2 --view gpu --at 50 --only sm=3 "
                                              "--size 640x360 --snapshot gpu.png");
    CHECK_CONTAINS(process->out, "SM 3 has nothing to do: the grid has only 2 blocks for 4 SMs.");
}

TEST(a_full_window_is_counted_whole_though_its_oldest_began_2000_cycles_ago) {
    g_autoptr(Process) process =
        gpusim(NULL, "view transpose.s -D M=1024 -D N=32 --arch cpu --cpu desktop-cpu --view cpu "
                     "--at 4000 --size 640x360 --snapshot cpu.png");
    CHECK_CONTAINS(process->out, "192 instructions in the window");
}
