// The facts of the race, which its drawings and its caption both read.
#include "sim/analysis/report.h"
#include "viz/session/transport.h"
#include "viz/views/race/race.h"

#include <math.h>

static const Sample *last_sample(const Standing *standing) {
    return &g_array_index(standing->samples, Sample, standing->samples->len - 1);
}

// Between two samples, a count is taken to grow evenly.
static double count_at(const Standing *standing, Counter counter, uint64_t cycle) {
    const Sample *low = (const Sample *)standing->samples->data, *high = last_sample(standing);
    if (cycle >= high->cycle)
        return (double)high->counters.count[counter];
    while (high - low > 1) {
        const Sample *middle = low + (high - low) / 2;
        *(middle->cycle <= cycle ? &low : &high) = middle;
    }
    double share = (double)(cycle - low->cycle) / (double)(high->cycle - low->cycle);
    return (double)low->counters.count[counter] +
           share * (double)(high->counters.count[counter] - low->counters.count[counter]);
}

double race_throughput(const RaceState *race, const Standing *standing, double from_seconds,
                       double to_seconds) {
    Survey *survey = side_survey(standing->side);
    double work = count_at(standing, race->measure, survey_moment(survey, to_seconds).cycle) -
                  count_at(standing, race->measure, survey_moment(survey, from_seconds).cycle);
    return work > 0 ? work / (to_seconds - from_seconds) / 1e9 : 0;
}

static uint64_t count_threads(const Side *side) {
    g_autoptr(GArray) warps = g_array_new(false, false, sizeof(WarpState));
    uint64_t threads = 0;
    for (unsigned unit = 0; unit < machine_units(side->machine); unit++) {
        run_list_warps(side_run(side), unit, warps);
        for (unsigned i = 0; i < warps->len; i++) {
            const WarpState *state = &g_array_index(warps, WarpState, i);
            if (side->machine->arch == ARCH_GPU || state->current)
                threads += count_bits(state->warp->live);
        }
    }
    return threads;
}

static Standing stand(Side *side) {
    Survey *survey = side_survey(side);
    Standing standing = {.side = side, .ending = survey_ending(survey), .work_share = NAN};
    standing.samples = survey_samples(survey);
    bool finishes = standing.ending && standing.ending->outcome.finished;
    standing.done = side->moment.phase == PHASE_DONE;
    standing.failed = standing.ending && !finishes && side->moment.phase == PHASE_KERNEL &&
                      side->moment.cycle >= survey_horizon(survey);
    standing.running = side->moment.phase == PHASE_KERNEL && !standing.failed;
    standing.threads = standing.running ? count_threads(side) : 0;
    double total = (double)last_sample(&standing)->counters.count[COUNT_THREAD_INSTRUCTIONS];
    if (finishes && total > 0)
        standing.work_share =
            count_at(&standing, COUNT_THREAD_INSTRUCTIONS, side->moment.cycle) / total;
    return standing;
}

static void reach_verdict(RaceState *race) {
    Outcome outcomes[MAX_SIDES];
    for (unsigned i = 0; i < race->count; i++) {
        if (!race->standings[i].ending)
            return;
        outcomes[i] = race->standings[i].ending->outcome;
    }
    GString *text = g_string_new(NULL);
    report_write_answer(outcomes, race->count, text);
    race->verdict = g_string_free(text, false);
    race->compared = outcomes_compare(outcomes, race->count, &race->comparison);
}

static void clear_standings(RaceState *race) {
    for (unsigned i = 0; i < race->count; i++)
        g_array_unref(race->standings[i].samples);
}

void race_take_stock(RaceState *race, Session *session) {
    clear_standings(race);
    race->count = session->side_count;
    race->measure = COUNT_FLOPS;
    for (unsigned i = 0; i < race->count; i++) {
        race->standings[i] = stand(&session->sides[i]);
        if (!last_sample(&race->standings[i])->counters.count[COUNT_FLOPS])
            race->measure = COUNT_THREAD_INSTRUCTIONS;
    }
    if (!race->verdict)
        reach_verdict(race);
}

bool race_is_over(const RaceState *race) {
    for (unsigned i = 0; i < race->count; i++)
        if (!race->standings[i].done && !race->standings[i].failed)
            return false;
    return race->verdict != NULL;
}

void race_clear(void *state) {
    RaceState *race = state;
    clear_standings(race);
    g_free(race->verdict);
    g_clear_pointer(&race->ranges, g_hash_table_unref);
}
