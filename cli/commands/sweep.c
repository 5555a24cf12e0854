// gpusim sweep
#include "cli/sweep/sweep.h"

#include "cli/command.h"
#include "front/interrupt.h"
#include "isa/text.h"

enum { MAX_PLOTTED_GROUPS = 16, MAX_CATEGORIES = 32 };

static bool read_metric(const Options *options, Metric *metric, Diagnostics *diagnostics) {
    Suggestion suggestion = {.wrong = option_text(options, OPTION_METRIC, "time")};
    g_autoptr(GString) known = g_string_new(NULL);
    for (*metric = 0; *metric < METRIC_COUNT; ++*metric) {
        if (g_ascii_strcasecmp(metric_name(*metric), suggestion.wrong) == 0)
            return true;
        suggestion_offer(&suggestion, metric_name(*metric));
        g_string_append_printf(known, "%s%s", *metric ? ", " : "; there are ",
                               metric_name(*metric));
    }
    g_autofree char *hint = suggestion_text(&suggestion);
    return refuse_usage(diagnostics, "there is no metric '%s'%s", suggestion.wrong,
                        *hint ? hint : known->str);
}

static bool plot_is_possible(const Grid *grid, const Options *options, Diagnostics *diagnostics) {
    if (!(options->given & TAKES(PLOT)))
        return !(options->given & PICTURE_OPTIONS) ||
               refuse_usage(diagnostics, "--theme and --size need --plot FILE");
    const Axis *x = grid_axis(grid, 0);
    if (grid->point_count / x->values->len <= MAX_PLOTTED_GROUPS &&
        (x->numeric || x->values->len <= MAX_CATEGORIES))
        return true;
    diagnostics_add(diagnostics, DIAG_LIMIT, NULL, NOWHERE,
                    "a plot along %s can show at most %d combinations of the other lists, and %d "
                    "names; list fewer, or use --csv",
                    x->name, MAX_PLOTTED_GROUPS, MAX_CATEGORIES);
    return false;
}

static void present(const Sweep *sweep, const Options *options, const Picture *picture,
                    Reply *reply) {
    if (reply->json)
        sweep_write_json(sweep, reply->json);
    if (!sweep->sides)
        return;
    if (options->given & TAKES(CSV))
        sweep_write_csv(sweep, reply->text);
    else if (!reply->json)
        sweep_write_table(sweep, reply->text);
    if (picture->path)
        sweep_plot(sweep, picture, reply->diagnostics);
}

static void perform(const char *file, const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    Sweep sweep = {.file = file};
    Picture picture;
    if (grid_read(&sweep.grid, options, diagnostics) &&
        read_metric(options, &sweep.metric, diagnostics) &&
        picture_from_options(options, OPTION_PLOT, &picture, diagnostics) &&
        plot_is_possible(&sweep.grid, options, diagnostics)) {
        interrupt_set_mode(INTERRUPT_DEFERRED);
        sweep_run(&sweep, options, reply);
        present(&sweep, options, &picture, reply);
        sweep_clear(&sweep);
    }
    grid_clear(&sweep.grid);
}

const Command sweep_command = {
    .name = "sweep",
    .argument = "FILE",
    .summary = "run it over many sizes or machines, for a table or a plot",
    .details = "Runs a program for every combination of the values listed. -D, --set, --cpu,\n"
               "--gpu and --vs each take a list such as 16,32,64; numbers may also be ranges,\n"
               "such as 1..8, 0..100+25 or '16..1024*2'. -D M,N=... moves both together.\n",
    .examples = "  gpusim sweep matadd.s -D M,N='4..512*2' --plot sizes.png\n"
                "  gpusim sweep matmul.s --arch gpu --set gpu.sms=1..8 --metric gflops\n"
                "  gpusim sweep matmul_tiled.s --cpu desktop-cpu --gpu gtx980,t4,h100 --csv\n"
                "  gpusim sweep matmul.s --vs matmul_tiled.s,matmul_registers.s -D N=64,128\n"
                "  gpusim sweep homework.cu -D TILE=8,16,32 -D N=256,512 -- {N}\n",
    .options = EXPERIMENT_OPTIONS | PICTURE_OPTIONS | TAKES(CSV) | TAKES(PLOT) | TAKES(METRIC),
    .perform = perform,
};
