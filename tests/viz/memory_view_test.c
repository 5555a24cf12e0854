// The Memory and Charts views say what the simulator counted.
#include "cuda_ref/recording.h"
#include "tests/command.h"
#include "tests/simulate.h"
#include "tests/viz/audience.h"
#include "viz/scale.h"
#include "viz/session/transport.h"
#include "viz/views/memory/route.h"

static void check_says(const char *view, const char *options, const char *part) {
    g_autoptr(Process) process =
        gpusim(NULL, "view %s --view %s --size 640x360 --snapshot view.png", options, view);
    CHECK_TEXT(process->err, "");
    CHECK_CONTAINS(process->out, part);
}

TEST(a_row_is_coalesced_and_a_column_is_not) {
    check_says("memory", "coalesced.s -D N=64", "4 sectors serve all 32 lanes");
    check_says("memory", "strided.s -D N=64 --only array=A",
               "loads 32 elements of A that lie 256 bytes apart. Memory moves whole sectors of 32 "
               "bytes, so this takes 32 sectors where 4 would do: only 128 of 1,024 bytes");
}

TEST(a_cpu_misses_on_a_lines_first_element_and_hits_on_the_next) {
    check_says("memory", "first.s --arch cpu --only array=A --at 100%",
               "loads A[0]. A miss: the whole 64-byte line must come from DRAM, 100 cycles away");
    check_says("memory", "first.s -D N=2 --arch cpu --only array=A --at 100%", "loads A[1]. A hit");
}

TEST(no_access_is_shown_before_the_first) {
    check_says("memory", "first.s --gpu basic-gpu --at 0%", "Nothing has touched memory yet");
}

TEST(a_networks_caption_follows_its_loss) {
    g_autoptr(Process) run = gpusim(NULL, "run train.s -D STEPS=2 -D N=16 --arch gpu --out Loss=-");
    char *rest;
    double first = g_ascii_strtod(run->out, &rest), second = g_ascii_strtod(rest + 1, NULL);
    check_says("memory", "train.s -D STEPS=2 -D N=16 --arch gpu --at 100%",
               words("Loss has gone from %.3g to %.3g.", first, second).text);
}

TEST(the_charts_end_on_the_reports_figures) {
    const char *job = "matadd.s -D M=64 --arch gpu";
    g_autoptr(Process) run = gpusim(NULL, "run %s --json", job);
    double seconds = process_number(run, "runs.0.kernel_seconds");
    double bytes = 2 * 64 * 256 * 4; // of A and B; C stays in L2
    double issued =
        process_number(run, "runs.0.instructions") / (process_number(run, "runs.0.cycles") * 8);
    check_says("charts", words("%s --at 100%% --only panel=roofline", job).text,
               words("0.125 flops for each DRAM byte, so DRAM caps its speed; it reaches %s",
                     words_percent(bytes / seconds / 128e9).text)
                   .text);
    check_says("charts", words("%s --at 100%% --only panel=stalls", job).text,
               words("an instruction at %s of its chances", words_percent(issued).text).text);
    check_says("charts", words("%s --only panel=timeline", job).text,
               words("spends %.3g µs in kernels", seconds * 1e6).text);
}

static const char *timeline_caption(Audience *audience) {
    audience->session->enlarged = PANEL_TIMELINE;
    audience_wait(audience);
    return frame_caption(audience->frame);
}

TEST(the_timeline_gives_a_real_cards_time_for_a_recorded_job_and_no_other) {
    const char *cards[] = {"h100", "h200"};
    for (size_t i = 0; i < G_N_ELEMENTS(cards); i++) {
        g_autoptr(Audience) audience =
            audience_new(VIEW_CHARTS, "matadd.s -DM=64 -DN=64 --arch gpu --gpu %s", cards[i]);
        const Side *side = audience_side(audience);
        g_autoptr(Recording) recording = recording_for_machine(side->machine);
        const Measurement *found = recording_find(recording, side->job);
        REQUIRE(found);
        CHECK_CONTAINS(timeline_caption(audience),
                       words("(a real %s: %s from", cards[i],
                             words_time(measurement_kernel_seconds(found)).text)
                           .text);
        Measured row = side->measured;
        double total =
            row.copy_in_seconds + row.launch_seconds + row.kernel_seconds + row.copy_out_seconds;
        CHECK_BETWEEN(total / measurement_total_seconds(found), 0.999, 1.001);
    }
    const char *others[] = {"-DM=63", "-DM=64 --set gpu.sms=4"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(Audience) audience =
            audience_new(VIEW_CHARTS, "matadd.s -DN=64 --arch gpu --gpu h100 %s", others[i]);
        CHECK_CONTAINS(timeline_caption(audience), " in kernels, and ");
    }
}

TEST(an_access_from_long_ago_is_not_told_as_the_present) {
    check_says("memory", "chain.s -D N=256 --arch gpu --only array=A --at 100%",
               "Earlier, in cycle 0: ");
}

TEST(occupancy_names_what_limits_it) {
    check_says("charts", "occupancy_low.s -D N=2048 --arch gpu --only panel=occupancy",
               "holds 4 of a possible 32 warps: it runs out of shared memory at 1 block.");
    check_says("charts", "first.s --only panel=occupancy", "the grid has too few blocks");
}

// Lanes are 0, 1, ... 32 elements apart in turn.
static const char strides[] = ".out G f64[1024]\n"
                              ".launch k grid=1 block=32\n"
                              ".kernel k\n"
                              ".shared S f32[1024]\n"
                              ".shared D f64[1024]\n"
                              ".repeat stride, 33\n"
                              "  mul.s32 r0, %threadIdx.x, stride\n"
                              "  st.f64 G[r0 + 1], r2\n"
                              "  st.f64 D[r0], r2\n"
                              "  red.add.f32 S[r0], 1\n"
                              "  st.f32 S[r0], 1\n"
                              ".end\n"
                              "  exit\n";

static bool load_strides(const char *const *settings, Setup *setup, Diagnostics *diagnostics) {
    (void)diagnostics;
    Simulation *simulation = simulate(settings[0], strides);
    *setup = (Setup){.sides = {{.job = simulation->job, .machine = run_machine(simulation->run)}},
                     .side_count = 1,
                     .owner = simulation,
                     .free_owner = (GDestroyNotify)simulation_free};
    return true;
}

static Session *strides_at_end(const char *machine) {
    Session *session = session_new(load_strides);
    REQUIRE(session_load(session, (const char *[]){machine, NULL}));
    view_show(session, VIEW_MEMORY);
    transport_seek(session, MARK_END);
    transport_settle(session);
    return session;
}

typedef struct {
    const Side *side;
    uint64_t cost[ROUTE_LINES], ideal[ROUTE_LINES];
} Totals;

static void add_route(void *context, const Issue *issue) {
    Totals *totals = context;
    if (!(issue->executor->events & EVENT_ACCESSED))
        return;
    Record record = record_of(issue);
    Route route;
    route_trace(&route, totals->side, &record);
    totals->cost[route.kind] += route.cost;
    totals->ideal[route.kind] += route.ideal;
}

TEST(the_drawn_costs_add_up_to_the_counters) {
    const char *machines[] = {"edu-gpu", "basic-gpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Session) session = strides_at_end(machines[i]);
        Totals totals = {.side = session_side(session)};
        g_autoptr(Simulation) run =
            simulate_with(machines[i], strides,
                          (RunOptions){.observer = {.issued = add_route, .context = &totals}});
        CHECK_EQUAL(totals.cost[ROUTE_SECTORS], run->count[COUNT_STORE_SECTORS]);
        CHECK_EQUAL(totals.ideal[ROUTE_SECTORS], run->count[COUNT_IDEAL_SECTORS]);
        CHECK_EQUAL(totals.cost[ROUTE_BANKS], run->count[COUNT_SHARED_WAVEFRONTS]);
        CHECK_EQUAL(totals.cost[ROUTE_BANKS] - totals.ideal[ROUTE_BANKS],
                    run->count[COUNT_BANK_CONFLICTS]);
    }
}

static const char *caption_after(Frame *frame, const char *key) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 320, 180);
    frame_show(frame, image, NO_DEADLINE);
    frame_key(frame, key);
    frame_show(frame, image, NO_DEADLINE);
    cairo_surface_destroy(image);
    return frame_caption(frame);
}

TEST(up_and_down_step_among_the_selected_lines_accesses) {
    g_autoptr(Session) session = strides_at_end("edu-gpu");
    g_autoptr(Frame) frame = frame_new(session, THEME_LIGHT);
    session_side(session)->focus.line = 11;
    CHECK_CONTAINS(caption_after(frame, "Up"), "124 bytes apart. No bank");
    CHECK_CONTAINS(caption_after(frame, "Up"), "takes 2 passes where 1 would do");
    CHECK_CONTAINS(caption_after(frame, "Down"), "124 bytes apart");
    CHECK_CONTAINS(caption_after(frame, "Down"), "bank 0 is asked for 32");
}

TEST(the_run_ahead_ends_after_a_fault_in_a_gpus_first_cycles) {
    g_autoptr(Simulation) simulation =
        simulate("edu-gpu", ".out C f32[4]\n.launch k grid=2 block=32\n.kernel k\n"
                            "  mov.s32 r0, %threadIdx.x\n  st.f32 C[r0], 1\n  exit\n");
    g_autoptr(Playback) playback = playback_new(simulation->job, run_machine(simulation->run),
                                                &(RunOptions){0}, simulation->diagnostics);
    CHECK(survey_wait(playback_survey(playback), UINT64_MAX,
                      g_get_monotonic_time() + INT64_C(60) * G_USEC_PER_SEC));
}
