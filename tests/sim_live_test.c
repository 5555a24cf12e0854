// A run that a host program drives.
#include "sim/run/live.h"
#include "tests/simulate.h"

#define ADDRESS UINT64_C(0x7f0000001000)

// Adds 1 to the word at the address in its constant bank, plus 4 for each thread.
static unsigned add_incrementer(Live *live) {
    g_autoptr(Simulation) s =
        simulate("edu-gpu", ".launch k(0) block=1\n.kernel k(at)\n"
                            "mad.wide.u32 r0, %threadIdx.x, 4, at\n"
                            "ld.s32 r2, [r0]\nadd.s32 r2, r2, 1\nst.s32 [r0], r2\nexit");
    Kernel *kernel = &s->job->program->kernels[0];
    kernel->argument_count = 0; // a host program fills the constant bank itself
    unsigned number = live_add_kernel(live, kernel);
    *kernel = (Kernel){0};
    return number;
}

static RunState launch_at(Live *live, unsigned kernel, uint64_t address, Diagnostics *diagnostics) {
    Launch launch = {
        kernel, {1, 1, 1}, {4, 1, 1}, .constants = g_memdup2(&address, sizeof address)};
    REQUIRE(live_launch(live, &launch, diagnostics));
    return run_advance(live_run(live), UINT64_MAX, diagnostics);
}

static void map(Live *live, const char *name, uint64_t address, int32_t *data) {
    Array array = {(char *)name, ARRAY_TMP, TYPE_S32, 1, {4}, .elements = 4, .address = address};
    live_map(live, &array, data);
}

TEST(launches_see_memory_as_it_is_mapped_now_and_caches_persist) {
    Machine machine = test_machine("edu-gpu");
    g_autoptr(Live) live = live_new("host.cu", &machine, &(RunOptions){0});
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    int32_t high[4] = {1, 2, 3, 4}, low[4] = {0};
    map(live, "high", 2 * ADDRESS, high);
    map(live, "low", ADDRESS, low);
    unsigned kernel = add_incrementer(live);
    for (int i = 0; i < 2; i++)
        CHECK_EQUAL(launch_at(live, kernel, 2 * ADDRESS, diagnostics), RUN_FINISHED);
    const LaunchResult *launches = run_result(live_run(live))->launches;
    CHECK(high[3] == 6 && low[3] == 0);
    CHECK(launches[1].kernel_seconds < launches[0].kernel_seconds);

    live_unmap(live, 2 * ADDRESS);
    CHECK_EQUAL(launch_at(live, kernel, 2 * ADDRESS, diagnostics), RUN_FAILED);
    CHECK_EQUAL(launch_at(live, kernel, ADDRESS, diagnostics), RUN_FINISHED);
    CHECK(high[3] == 6 && low[3] == 1);
}

TEST(unmapped_memory_is_gone_whatever_the_order_and_its_place_can_be_used_again) {
    enum { COUNT = 16, SPACING = 4 << 20 };
    Machine machine = test_machine("edu-gpu");
    g_autoptr(Live) live = live_new("host.cu", &machine, &(RunOptions){.check = true});
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    int32_t data[COUNT + 1][4] = {0};
    unsigned kernel = add_incrementer(live);
    for (uint64_t i = 0; i < COUNT; i++)
        map(live, "old", ADDRESS + i * SPACING, data[i]);
    live_unmap(live, ADDRESS);
    map(live, "new", ADDRESS - 8, data[COUNT]); // over the first one's start
    for (uint64_t i = 1; i < COUNT; i++) {
        uint64_t next = i * 5 % COUNT, address = ADDRESS + next * SPACING;
        CHECK_EQUAL(launch_at(live, kernel, address, diagnostics), RUN_FINISHED);
        live_unmap(live, address);
        CHECK_EQUAL(launch_at(live, kernel, address, diagnostics), RUN_FAILED);
        CHECK_EQUAL(launch_at(live, kernel, ADDRESS - 8, diagnostics), RUN_FINISHED);
        CHECK_EQUAL(data[next][3], 1);
    }
    CHECK_EQUAL(data[COUNT][3], COUNT - 1);
    CHECK(live_program(live)->array_count <= 2);
}

TEST(a_line_of_a_second_source_is_reported_in_its_own_file) {
    g_autoptr(Program) program = g_new0(Program, 1);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    CHECK_EQUAL(program_add_source(program, "main.cu", "one\ntwo"), 0);
    int offset = program_add_source(program, "kernel.cuh", "first\nsecond");
    program_diagnose(program, diagnostics, DIAG_FAULT, (Place){offset + 2, 0}, "wrong");
    const Diagnostic *said = diagnostics->pdata[0];
    CHECK_TEXT(said->file, "kernel.cuh");
    CHECK_EQUAL(said->place.line, 2);
    CHECK_TEXT(said->source_line, "second");
    CHECK_TEXT(program_origin(program, 2).file, "main.cu");
}
