#include "front/results.h"

#include "sim/analysis/profile.h"

static void reply_in_json(const Results *results, bool profiles, Reply *reply) {
    for (unsigned i = 0; i < results->count; i++) {
        json_t *run = outcome_to_json(&results->outcomes[i]);
        if (profiles)
            json_object_set_new(run, "profile", profile_to_json(results->outcomes[i].run));
        if (results->charts[i])
            json_object_set_new(run, "pipeline", text_to_json(results->charts[i]));
        json_array_append_new(json_object_get(reply->json, "runs"), run);
    }
    json_object_set_new(reply->json, "comparison",
                        comparison_to_json(results->outcomes, results->count));
    if (report_has_estimate(results->outcomes, results->count))
        reply_note(reply, "some times are estimates; " EXACT_TIMING_HINT);
}

static void reply_in_text(const Results *results, bool profiles, GString *out) {
    report_write(results->outcomes, results->count, out);
    for (unsigned i = 0; profiles && i < results->count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        g_string_append_printf(out, "\nProfile of %s on %s\n", outcome_program(outcome)->file,
                               run_machine(outcome->run)->name);
        profile_write(outcome->run, out);
    }
    for (unsigned i = 0; i < results->count; i++)
        if (results->charts[i])
            g_string_append_printf(out, "\n%s", results->charts[i]);
}

void results_reply(const Results *results, bool profiles, Reply *reply) {
    if (reply->json)
        reply_in_json(results, profiles, reply);
    else
        reply_in_text(results, profiles, reply->text);
}
