// A program that is written as PTX and read back computes what it did before. That holds the
// reader's folding, scheduling and registers to programs whose answers a card has confirmed.
#include "isa/ptx/write.h"
#include "sim/claims/claims.h"
#include "tests/later_program.h"
#include "tests/random_program.h"
#include "tests/round_trip.h"
#include "tests/simulate.h"

#include <string.h>

enum { SEEDS = 50 };

static void check_round_trip(const Simulation *original, const char *name, Timing timing) {
    const Program *program = original->program;
    g_autoptr(GString) text = g_string_new(NULL);
    ptx_write(program, PTX_NEWEST_CAPABILITY, text);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(PtxModule) module = ptx_module_new();
    REQUIRE(ptx_module_read(module, name, text->str, text->len, diagnostics) == 0);
    g_autoptr(GPtrArray) storage = round_trip_run(&(RoundTrip){module, NULL, timing}, original->job,
                                                  run_machine(original->run), diagnostics);
    if (!check_equal(diagnostics->len, 0, name, __FILE__, __LINE__)) {
        CHECK_TEXT(((const Diagnostic *)diagnostics->pdata[0])->message, "");
        return;
    }
    for (unsigned i = 0; i < program->array_count; i++)
        check_true(memcmp(storage->pdata[i], run_array(original->run, i),
                          array_bytes(&program->arrays[i])) == 0,
                   name, __FILE__, __LINE__);
}

TEST(random_programs_survive_being_written_as_ptx_and_read_back) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autofree char *source = random_card_program(seed);
        g_autofree char *name = g_strdup_printf("seed %u", seed);
        g_autoptr(Simulation) original =
            simulate_with("a100 sms=4", source, (RunOptions){.timing = TIMED_OFF});
        check_round_trip(original, name, seed % 2 ? TIMED_OFF : TIMED_EXACT);
    }
}

TEST(the_later_instructions_are_right_before_and_after_that) {
    g_autoptr(Simulation) original = simulate("a100 sms=4", later_program);
    CHECK_EQUAL(claims_check_expects(original->run, original->diagnostics), VERDICT_HELD);
    check_round_trip(original, "later", TIMED_EXACT);
}
