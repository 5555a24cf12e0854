#include "sim/analysis/profile.h"
#include "sim/analysis/report.h"
#include "sim/analysis/to_json.h"
#include "tests/simulate.h"

TEST(an_estimate_is_marked_in_times_and_speed_ups) {
    const char *source = ".launch k grid=20000 block=32\n.kernel k\nadd.s32 r0, r0, 1\nexit\n";
    g_autoptr(Simulation) exact = simulate("edu-cpu", source);
    g_autoptr(Simulation) sampled =
        simulate_with("edu-gpu", source, (RunOptions){.exact_instructions = 2000});
    Outcome outcomes[] = {{.run = exact->run, .finished = true},
                          {.run = sampled->run, .finished = true}};
    g_autoptr(GString) text = g_string_new(NULL);
    report_write(outcomes, 2, text);
    CHECK_CONTAINS(text->str, " by ~");
    CHECK_CONTAINS(text->str, "--timing exact");
    CHECK(g_regex_match_simple("\nCycles +\\d[^~\n]+~\\d", text->str, 0, 0));
    g_autoptr(GString) profile = g_string_new(NULL);
    profile_write(sampled->run, profile);
    CHECK(g_regex_match_simple("\n *~\\d.*add.s32", profile->str, 0, 0));
    g_autoptr(json_t) run = outcome_to_json(&outcomes[1]),
                      comparison = comparison_to_json(outcomes, 2);
    CHECK(json_is_true(json_object_get(run, "estimated")));
    CHECK(json_is_true(json_object_get(comparison, "estimated")));
}

TEST(a_kernels_row_has_no_occupancy_on_a_cpu) {
    g_autoptr(Simulation) s = simulate("edu-cpu", ".launch k grid=1 block=32\n.kernel k\nexit\n");
    g_autoptr(GString) text = g_string_new(NULL);
    report_write_kernels(s->run, text);
    CHECK(g_str_has_suffix(text->str, " -\n"));
}
