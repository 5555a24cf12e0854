// However playback gets to a cycle, it finds the same state there.
#include "sim/bundle.h"
#include "sim/playback/playback.h"
#include "tests/simulate.h"

#include <string.h>

static void mix(GChecksum *sum, const void *data, size_t bytes) {
    g_checksum_update(sum, data, (gssize)bytes);
}

static char *fingerprint(Playback *playback) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    Run *run = playback_run(playback);
    const Program *program = run_job(run)->program;
    Counters counters = run_counters(run);
    mix(sum, &counters, sizeof counters);
    for (unsigned i = 0; i < program->array_count; i++)
        mix(sum, run_array(run, i), array_bytes(&program->arrays[i]));
    for (unsigned unit = 0; unit < machine_units(run_machine(run)); unit++) {
        run_list_warps(run, unit, warps);
        for (unsigned i = 0; i < warps->len; i++) {
            const WarpState *state = &g_array_index(warps, WarpState, i);
            const Plan *plan = run_grid(run)->plan;
            uint64_t facts[] = {state->warp->pc, state->ready_cycle, state->reason,
                                playback_activity(playback, unit, 64)};
            mix(sum, facts, sizeof facts);
            mix(sum, warp_rows(plan, state->warp),
                (size_t)plan->kernel->registers * plan->width * 4);
        }
    }
    unsigned count;
    const Record *records = playback_records(playback, &count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t facts[] = {records[i].issue.cycle, records[i].issue.pc, records[i].result};
        mix(sum, facts, sizeof facts);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static Playback *play(const Simulation *s) {
    Playback *playback =
        playback_new(s->job, run_machine(s->run), &(RunOptions){0}, s->diagnostics);
    REQUIRE(playback);
    return playback;
}

static void check_any_path(const char *machine, const char *program) {
    enum { STOPS = 12 };
    g_autoptr(Source) source = bundle_open(BUNDLE_PROGRAMS, program);
    g_autoptr(Simulation) s = simulate(machine, source->text);
    g_autoptr(Playback) playback = play(s);
    uint64_t end = s->count[COUNT_CYCLES], cycles[STOPS];
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < STOPS; i++) {
        cycles[i] = end * (i / 2) / (STOPS / 2) + i % 2;
        CHECK(playback_seek(playback, cycles[i], NO_DEADLINE));
        g_ptr_array_add(seen, fingerprint(playback));
    }
    CHECK(playback_seek(playback, UINT64_MAX, NO_DEADLINE));
    Counters last = run_counters(playback_run(playback));
    CHECK_EQUAL(playback_cycle(playback), end);
    CHECK(memcmp(&last, &s->result->counters, sizeof last) == 0);
    CHECK_EQUAL(survey_ending(playback_survey(playback))->outcome.expects, VERDICT_HELD);
    for (unsigned i = STOPS; i--;) {
        if (i % 3 == 0)
            CHECK(playback_skip(playback, cycles[i], NO_DEADLINE));
        // With no time at all, each call still gets a little further.
        while (!playback_seek(playback, cycles[i], 0))
            continue;
        g_autofree char *again = fingerprint(playback);
        CHECK_EQUAL(playback_cycle(playback), cycles[i]);
        if (!CHECK_TEXT(again, seen->pdata[i]))
            g_print("  %s on %s, stop %u\n", program, machine, i);
    }
}

TEST(going_back_finds_the_state_that_going_forwards_did) {
    const char *const machines[] = {"edu-cpu", "desktop-cpu", "basic-gpu", "edu-gpu", "h100"};
    const char *const programs[] = {"matadd", "scan", "histogram_shared"};
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++)
        for (size_t p = 0; p < G_N_ELEMENTS(programs); p++)
            check_any_path(machines[m], programs[p]);
}

TEST(going_back_does_not_pile_up_printed_text) {
    g_autoptr(Simulation) s =
        simulate("edu-gpu", ".const TEXT u8[2] = {65, 0}\n.launch k block=1\n"
                            ".kernel k\nlea r0, TEXT[0]\nvprintf r2, r0, 0\nexit");
    g_autoptr(Run) run = run_new(s->job, run_machine(s->run), &(RunOptions){0}, s->diagnostics);
    PageStore *store = page_store_new();
    Snapshot *start = run_save(run, store);
    for (int i = 0; i < 3; i++) {
        run_restore(run, start);
        CHECK_EQUAL(run_advance(run, UINT64_MAX, s->diagnostics), RUN_FINISHED);
    }
    g_autoptr(GString) printed = g_string_new(NULL);
    run_take_remarks(run, printed, NULL);
    CHECK_TEXT(printed->str, "A");
    snapshot_unref(start);
    page_store_free(store);
}

static bool is_store(void *context, const Issue *issue) {
    (void)context;
    return issue->pc == 4;
}

#define SLOW_STORES                                                                                \
    ".out A s32[3]\n.launch k\n.kernel k\n1: add.s32 r0, r0, 1\nrem.s32 r1, r0, 1000\n"            \
    "setp.ne.s32 p0, r1, 0\n@p0 bra 1b\nst.s32 A[r2], r0\nadd.s32 r2, r2, 1\nbra 1b"

static int64_t search_for_store(Playback *playback, bool backwards) {
    Search search = {.test = is_store, .backwards = backwards, .limit = backwards ? 0 : UINT64_MAX};
    while (!playback_search(playback, &search, 0))
        continue;
    unsigned count;
    const Record *records = playback_records(playback, &count);
    return search.found ? (int64_t)records[count - 1].issue.sources[1] : -1;
}

TEST(a_search_stops_after_each_match_in_either_direction_and_before_a_fault) {
    const char *const machines[] = {"edu-cpu", "edu-gpu"};
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++) {
        g_autoptr(Simulation) s = simulate(machines[m], SLOW_STORES);
        g_autoptr(Playback) playback = play(s);
        const int64_t forwards[] = {1000, 2000, 3000, -1}, backwards[] = {3000, 2000, 1000, -1};
        for (size_t i = 0; i < 4; i++)
            CHECK_EQUAL(search_for_store(playback, false), forwards[i]);
        const Ending *ending = survey_ending(playback_survey(playback));
        CHECK_EQUAL(playback_cycle(playback), ending->fault.cycle);
        CHECK_EQUAL(ending->fault.pc, 4);
        CHECK_EQUAL(diagnostics_status(ending->diagnostics), STATUS_WRONG_PROGRAM);
        for (size_t i = 0; i < 4; i++)
            CHECK_EQUAL(search_for_store(playback, true), backwards[i]);
        CHECK_EQUAL(playback_cycle(playback), 0);
    }
}

TEST(the_survey_knows_the_clock_and_who_wrote_what) {
    g_autoptr(Simulation) s =
        simulate("edu-gpu", ".inout A s32[2][1000]\n.launch k grid=2 block=1000\n"
                            ".launch k\n.kernel k\nmad.s32 r0, %blockIdx.x, 1000, %threadIdx.x\n"
                            "st.s32 A[r0], 0\nexit");
    g_autoptr(Playback) playback = play(s);
    Survey *survey = playback_survey(playback);
    CHECK(survey_wait(survey, UINT64_MAX, NO_DEADLINE));
    const FirstWrite *write = &survey_writes(survey, 0)->cells[1007];
    CHECK(write->after_cycle > 0 && write->block == 1 && write->thread == 7 && write->unit == 1);
    // The copy in takes 3 us, and each launch 2.
    CHECK_EQUAL(survey_moment(survey, 1.5e-6).phase, PHASE_COPY_IN);
    CHECK_EQUAL(survey_moment(survey, 4e-6).phase, PHASE_LAUNCH);
    CHECK_EQUAL(survey_moment(survey, 5.01e-6).cycle, 10);
    CHECK_EQUAL(survey_moment(survey, s->result->total_seconds - 1e-6).phase, PHASE_COPY_OUT);
    CHECK_EQUAL(survey_moment(survey, s->result->total_seconds).phase, PHASE_DONE);
    for (uint64_t cycle = 0; cycle <= s->count[COUNT_CYCLES]; cycle++)
        CHECK_EQUAL(survey_moment(survey, survey_seconds(survey, cycle)).cycle, cycle);
}

TEST(a_record_says_whether_l2_or_dram_answered_its_load) {
    g_autoptr(Simulation) s = simulate("edu-gpu l1_kib=0", ".in A u32[1] = 0\n"
                                                           ".launch twice grid=1 block=1\n"
                                                           ".kernel twice\n"
                                                           "ld.u32 r0, A[0]\n"
                                                           "ld.u32 r1, A[r0]\n"
                                                           "add.u32 r2, r0, r1\n"
                                                           "exit\n");
    g_autoptr(Playback) playback = play(s);
    playback_seek(playback, UINT64_MAX, NO_DEADLINE);
    unsigned count;
    const Record *records = playback_records(playback, &count);
    REQUIRE(count == 4);
    CHECK(records[0].answer.from_dram);
    CHECK_EQUAL(records[0].answer.done_cycle, 100);
    CHECK(!records[1].answer.from_dram);
    CHECK_EQUAL(records[1].answer.done_cycle, 140);
}
