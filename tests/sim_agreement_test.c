// Random programs compute the same bytes on every machine.
#include "sim/exec/plan.h"
#include "sim/exec/vectors.h"
#include "tests/random_program.h"
#include "tests/simulate.h"

#include <string.h>

enum { SEEDS = 25 };

typedef struct {
    const char *machine;
    RunOptions options;
} Setup;

// The name of the first array that differs, or a fault's message, or "". Two runs on one machine
// must count the same too.
static const char *difference(const Simulation *a, const Simulation *b) {
    if (b->state != RUN_FINISHED)
        return first_diagnostic(b)->message;
    for (unsigned i = 0; i < a->program->array_count; i++) {
        const Array *array = &a->program->arrays[i];
        if (memcmp(run_array(a->run, i), run_array(b->run, i), array_bytes(array)) != 0)
            return array->name;
    }
    bool same_machine = strcmp(run_machine(a->run)->name, run_machine(b->run)->name) == 0;
    const Counters *first = &run_result(a->run)->counters, *second = &run_result(b->run)->counters;
    return same_machine && memcmp(first, second, sizeof *first) != 0 ? "the counters" : "";
}

static void check_agreement(const Setup *setups, size_t count, unsigned max_block_threads) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autofree char *source = random_program(seed, max_block_threads);
        g_autoptr(Simulation) first = simulate_with(setups[0].machine, source, setups[0].options);
        REQUIRE(first->state == RUN_FINISHED);
        for (size_t i = 1; i < count; i++) {
            g_autoptr(Simulation) other =
                simulate_with(setups[i].machine, source, setups[i].options);
            const char *problem = difference(first, other);
            g_autofree char *what =
                g_strdup_printf("seed %u, setup %zu (%s): %s", seed, i, setups[i].machine, problem);
            check_true(!*problem, what, __FILE__, __LINE__);
        }
    }
}

TEST(random_programs_agree_on_cpus_and_gpus) {
    static const Setup setups[] = {
        {"edu-cpu", {0}}, {"basic-cpu", {0}}, {"edu-gpu", {0}}, {"h100", {0}}};
    check_agreement(setups, G_N_ELEMENTS(setups), 100);
}

TEST(random_programs_agree_with_warps_of_four) {
    static const Setup setups[] = {{"edu-cpu", {.warp_size = 4}}, {"basic-gpu", {0}}};
    check_agreement(setups, G_N_ELEMENTS(setups), 23);
}

TEST(random_programs_have_the_same_bits_and_cycles_whatever_the_hosts_vectors) {
    static const char *const machines[] = {"edu-cpu", "desktop-cpu", "edu-gpu"}; // 1, 8, 32 lanes
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++) {
        Setup setups[VECTORS_AVX512];
        size_t count = 0;
        for (HostVectors vectors = VECTORS_BASELINE; vectors <= VECTORS_AVX512; vectors++)
            if (host_has_vectors(vectors))
                setups[count++] = (Setup){machines[m], {.vectors = vectors}};
        if (count < 2) {
            test_skip("this host has only one set of vector instructions");
            return;
        }
        check_agreement(setups, count, 100);
    }
}
