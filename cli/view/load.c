#include "cli/view/view.h"

#include "cuda_ref/recording.h"

static Measured find_measured(const Job *job, const Machine *machine) {
    g_autoptr(Recording) recording = recording_for_machine(machine);
    const Measurement *found = recording ? recording_find(recording, job) : NULL;
    if (!found)
        return (Measured){0};
    return (Measured){found->copy_in.median, found->launch.median,
                      measurement_kernel_seconds(found), found->copy_out.median};
}

bool view_load(const char *const *settings, Setup *setup, Diagnostics *diagnostics) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "view");
    for (; *settings; settings++)
        g_strv_builder_add(builder, *settings);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    Reply reply = reply_new();
    Options options;
    Experiment *experiment = NULL;
    if (options_parse(&options, argv, reply.diagnostics) &&
        options_allow(&options, EXPERIMENT_OPTIONS & ~TAKES(TIMING), "view", reply.diagnostics) &&
        (options.words->len == 1 || refuse_usage(reply.diagnostics, "one program is needed")))
        experiment = experiment_new(options.words->pdata[0], &options, &reply);
    g_ptr_array_extend_and_steal(diagnostics, g_steal_pointer(&reply.diagnostics));
    reply.diagnostics = diagnostics_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_ref(reply.notes);
    reply_clear(&reply);
    options_clear(&options);
    if (!experiment)
        return false;
    *setup = (Setup){.side_count = experiment->run_count,
                     .options = experiment->run_options,
                     .notes = g_steal_pointer(&notes),
                     .owner = experiment,
                     .free_owner = (GDestroyNotify)experiment_free};
    for (unsigned i = 0; i < experiment->run_count; i++) {
        const PlannedRun *run = &experiment->runs[i];
        setup->sides[i] = (Side){.job = experiment->jobs[run->program],
                                 .machine = run->machine,
                                 .bundled = experiment->programs[run->program].bundled};
        setup->sides[i].measured = find_measured(setup->sides[i].job, run->machine);
    }
    return true;
}
