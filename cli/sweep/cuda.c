// A whole CUDA program simulates itself, in its own process, so its sample comes from its JSON.
#include "cli/cuda/commands.h"
#include "cli/sweep/sweep.h"
#include "front/interrupt.h"

#include <math.h>

static double figure(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void read_run(const json_t *run, Sample *sample) {
    sample->result = (RunResult){.timed = json_is_true(json_object_get(run, "timed")),
                                 .estimated = json_is_true(json_object_get(run, "estimated")),
                                 .kernel_seconds = figure(run, "kernel_seconds"),
                                 .total_seconds = figure(run, "total_seconds")};
    sample->result.counters = counters_from_json(run);
    sample->figures = (Figures){.ipc = figure(run, "ipc"),
                                .gflop_per_s = figure(run, "gflop_per_s"),
                                .dram_gb_per_s = figure(run, "dram_gb_per_s"),
                                .occupancy = figure(json_object_get(run, "occupancy"), "achieved")};
}

void sweep_measure_cuda(Sample *sample, const Options *options, bool wants_json) {
    g_autoptr(Host) host = host_build(sample->program, options, sample->diagnostics);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(json_t) run = host ? cuda_measure(host, out, sample->diagnostics) : NULL;
    sample->interrupted = interrupt_noted();
    if (sample->interrupted) // which the sweep says, once
        g_ptr_array_set_size(sample->diagnostics, 0);
    sample->sound = run && !sample->interrupted && !sample->diagnostics->len;
    if (!run)
        return;
    read_run(run, sample);
    json_object_set_new(run, "stdout", text_to_json(out->str));
    sample->json = wants_json ? g_steal_pointer(&run) : NULL;
}
