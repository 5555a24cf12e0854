// gpusim validate
#include "cli/validate/validate.h"

#include "cli/command.h"
#include "cli/experiment.h"
#include "front/code.h"
#include "front/cuda/machine_code.h"
#include "sim/ini.h"

#include <math.h>
#include <string.h>

typedef enum {
    BOUND_MEAN,
    BOUND_LONG,
    BOUND_WORST,
    BOUND_OUTLIERS,
    BOUND_INSTRUCTIONS,
    BOUND_MISRANKED,
    BOUND_FALLBACKS,
    BOUND_COUNT
} Bound;
#define BOUND_NAMES "mean long worst outliers instructions misranked fallbacks"

static bool read_bounds(const Options *options, double *bounds, Diagnostics *diagnostics) {
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        bounds[bound] = INFINITY;
    for (char **text = options->values[OPTION_AT_MOST]; text && *text; text++) {
        g_auto(GStrv) pair = option_pair(OPTION_AT_MOST, *text, diagnostics);
        if (!pair)
            return false;
        int bound = ini_choice(pair[0], BOUND_NAMES);
        if (g_str_has_suffix(pair[1], "%"))
            pair[1][strlen(pair[1]) - 1] = '\0';
        if (bound < 0 || !assemble_number(pair[1], &bounds[bound]) || !(bounds[bound] >= 0))
            return refuse_usage(
                diagnostics,
                "--at-most needs mean, long, worst, outliers or instructions with a percentage, or "
                "misranked or fallbacks with a count, as in mean=25; not '%s'",
                *text);
    }
    return true;
}

// A figure that no case gave cannot be said to hold.
static void check_bounds(const Route *route, CaseSet set, const double *bounds,
                         Diagnostics *diagnostics) {
    g_autoptr(GArray) timed = route_timed(route, set, OF_BOTH);
    if (!timed->len)
        return;
    Accuracy all = accuracy_of(timed, 0);
    bool tuning = set == SET_TUNING; // which alone has pairs and counters
    const struct {
        const char *what, *unit;
        double value;
    } figures[BOUND_COUNT] = {
        {"the mean error", "%", 100 * all.mean_error},
        {"the long cases' mean error", "%", 100 * accuracy_of(timed, LONG_CASE_SECONDS).mean_error},
        {"the worst error", "%", 100 * fabs(timed_error(all.worst))},
        {"the share of cases beyond 15%", "%", 100.0 * (all.count - all.close) / all.count},
        {"the worst error in instructions", "%",
         tuning ? 100 * fabs(route_counter_accuracy(route, 0).worst_error) : 0},
        {"the count of misranked pairs", "", tuning ? route_misranked_pairs(route) : 0},
        {"the count of cases that fell back to PTX", "", all.fell_back},
    };
    for (Bound i = 0; i < BOUND_COUNT; i++)
        if (isfinite(bounds[i]) && !(figures[i].value <= bounds[i]))
            diagnostics_add(diagnostics, DIAG_REQUIRE, NULL, NOWHERE,
                            "%s is %s for the %s set with --code %s, and --at-most allows %g%s",
                            figures[i].what,
                            isnan(figures[i].value)
                                ? "unknown"
                                : words("%.4g%s", figures[i].value, figures[i].unit).text,
                            case_set_name(set), code_name(route->code), bounds[i], figures[i].unit);
}

static bool add_route(Validation *validation, Code code, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < validation->route_count; i++)
        if (validation->routes[i].code == code)
            return true;
    GPtrArray *cases = validation_choose_cases(validation, diagnostics);
    if (cases)
        validation->routes[validation->route_count++] = (Route){code, cases};
    return cases != NULL;
}

static bool choose_routes(Validation *validation, Reply *reply) {
    const Machine *gpu = &validation->reference->machine;
    char **given = validation->options->values[OPTION_CODE];
    Code code = code_to_compare(gpu, given ? NULL : reply);
    if (!given)
        return add_route(validation, code, reply->diagnostics) &&
               (code != CODE_SASS || add_route(validation, CODE_PTX, reply->diagnostics));
    g_autofree char *list = g_strjoinv(",", given);
    g_auto(GStrv) typed = g_strsplit(*list ? list : ",", ",", 0);
    for (char **name = typed; *name; name++)
        if (!code_read(g_strstrip(*name), gpu, &code, reply->diagnostics) ||
            (code == CODE_SASS && !machine_code_has_tools(true, reply->diagnostics)) ||
            !add_route(validation, code, reply->diagnostics))
            return false;
    return true;
}

// A user's own recording may well have only some cases. One of ours that lacks any of the tuning
// set is stale.
static void mind_unrecorded(const Validation *validation, CaseSet set, bool compared_any,
                            Reply *reply) {
    const Route *route = validation->routes;
    const Case *first = NULL;
    unsigned count = 0;
    for (unsigned i = route->cases->len; i-- > 0;) {
        const Case *one = route->cases->pdata[i];
        count += one->timed.set == set;
        first = one->unrecorded && one->timed.set == set ? one : first;
    }
    if (!first)
        return;
    g_autofree char *message = g_strdup_printf(
        "the recording lacks %u of the %u cases of the %s set, such as %s; on a card with nvcc, "
        "'gpusim validate --program %s --save FILE' records them",
        route_unrecorded(route, set), count, case_set_name(set), words_case(&first->timed).text,
        case_set_name(set));
    if (!compared_any || (validation->reference->shipped && set == SET_TUNING))
        diagnostics_add(reply->diagnostics, DIAG_MISSING, NULL, NOWHERE, "%s", message);
    else
        reply_note(reply, "%s", message);
}

static void conclude(const Validation *validation, const double *bounds, const Picture *picture,
                     Reply *reply) {
    g_autoptr(GArray) timed = route_timed(validation->routes, SET_COUNT, OF_BOTH);
    for (CaseSet set = 0; set < SET_COUNT; set++)
        mind_unrecorded(validation, set, timed->len, reply);
    if (!timed->len)
        return;
    reference_save(validation->reference, reply);
    if (reply->json)
        validation_write_json(validation, reply->json);
    else
        validation_write(validation, reply->text);
    for (unsigned i = 0; i < validation->route_count; i++)
        for (CaseSet set = 0; set < SET_COUNT; set++)
            check_bounds(&validation->routes[i], set, bounds, reply->diagnostics);
    if (picture->path)
        validation_plot(validation, picture, reply->diagnostics);
}

static void perform(const char *argument G_GNUC_UNUSED, const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    g_auto(GStrv) assembly_programs = bundle_names(BUNDLE_PROGRAMS);
    g_autoptr(GPtrArray) cuda_programs = case_programs();
    Validation validation = {options, .cuda_programs = cuda_programs,
                             .assembly_programs = assembly_programs};
    double bounds[BOUND_COUNT];
    Picture picture;
    if (!read_bounds(options, bounds, diagnostics) ||
        !picture_from_options(options, OPTION_PLOT, &picture, diagnostics) ||
        !run_options_read(options, &validation.run_options, diagnostics))
        return;
    g_autoptr(Reference) reference = validation.reference = reference_open(options, reply);
    if (reference && choose_routes(&validation, reply)) {
        validation_run(&validation, reply);
        conclude(&validation, bounds, &picture, reply);
    }
    for (unsigned i = 0; i < CODE_COUNT; i++)
        g_clear_pointer(&validation.routes[i].cases, g_ptr_array_unref);
}

const Command validate_command = {
    .name = "validate",
    .summary = "compare the whole library, and say how accurate the simulator is",
    .details = "Does what 'gpusim compare' does for every bundled program at several sizes, and\n"
               "for the CUDA cases, from SASS and from PTX. It prints the errors in time and in\n"
               "counters, for the tuning set and the untouched set. All of it takes minutes.\n",
    .examples = "  gpusim validate --code sass --plot accuracy.png\n"
                "  gpusim validate --gpu h200 --program matmul,matmul_tiled --sizes all\n"
                "  gpusim validate --program 'course/reduce*'   some CUDA cases\n"
                "  gpusim validate --save mine.rec              where there is a GPU\n"
                "  gpusim validate --measured mine.rec --gpu mine.ini --at-most mean=25\n",
    .options = REFERENCE_OPTIONS | TAKES(PROGRAM) | TAKES(SIZES) | TAKES(AT_MOST) | TAKES(TIMING) |
               TAKES(COUNTERS) | TAKES(THREADS) | TAKES(CODE) | TAKES(COMPILER) | TAKES(PLOT) |
               PICTURE_OPTIONS,
    .perform = perform,
};
