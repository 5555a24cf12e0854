// The stretch of the clock that a view covers, and places on it.
#include "isa/assemble.h"
#include "viz/session/transport_private.h"

#include <math.h>
#include <string.h>

bool mark_parse(const char *text, Mark *mark) {
    g_autofree char *number = g_strstrip(g_strdup(text));
    bool share = g_str_has_suffix(number, "%");
    double value;
    if (share)
        number[strlen(number) - 1] = '\0';
    if (!assemble_number(g_strchomp(number), &value) || value < 0 ||
        (share ? value > 100 : value != floor(value) || value > 1e18))
        return false;
    *mark = share ? (Mark){MARK_SHARE, value / 100} : (Mark){MARK_CYCLE, value + 1};
    return true;
}

double horizon_seconds(const Side *side) {
    return survey_seconds(side_survey(side), survey_horizon(side_survey(side)));
}

double side_end_seconds(const Side *side) {
    const Run *finished = side_finished_run(side);
    if (!finished)
        return horizon_seconds(side);
    // The last cycle's own time still belongs to the kernel.
    return horizon_seconds(side) +
           MAX(run_result(finished)->copy_out_seconds, cycle_seconds(side) / 100);
}

Span transport_span(const Session *session) {
    const Side *active = &session->sides[session->active];
    if (!session->whole) {
        bool complete = survey_ending(side_survey(active));
        return (Span){survey_seconds(side_survey(active), 0), horizon_seconds(active), complete};
    }
    double last_end = 0, first_unknown = INFINITY;
    for (const Side *side = session->sides; side < session->sides + session->side_count; side++) {
        if (survey_ending(side_survey(side)))
            last_end = MAX(last_end, side_end_seconds(side));
        else
            first_unknown = MIN(first_unknown, horizon_seconds(side));
    }
    return (Span){0, isinf(first_unknown) ? last_end : first_unknown, isinf(first_unknown)};
}

// Written so that both ends are exact.
double span_seconds(Span span, double share) {
    share = CLAMP(share, 0, 1);
    return span.start_seconds * (1 - share) + span.end_seconds * share;
}

bool wait_for_ends(const Session *session, int64_t deadline_us) {
    for (unsigned i = 0; i < MAX_SIDES; i++)
        if (session_shows(session, i) &&
            !survey_wait(side_survey(&session->sides[i]), UINT64_MAX, deadline_us))
            return false;
    return true;
}

double mark_seconds(const Session *session, Mark mark, int64_t deadline_us) {
    Survey *survey = side_survey(&session->sides[session->active]);
    if (mark.kind == MARK_SECONDS) {
        Span span = transport_span(session);
        return span.complete ? fmin(mark.value, span.end_seconds) : mark.value;
    }
    if (mark.kind == MARK_CYCLE)
        return survey_wait(survey, (uint64_t)mark.value, deadline_us)
                   ? survey_seconds(survey, MIN((uint64_t)mark.value, survey_horizon(survey)))
                   : NAN;
    if (mark.value > 0 && !wait_for_ends(session, deadline_us))
        return NAN;
    return span_seconds(transport_span(session), mark.value);
}

double fault_seconds(const Session *session) {
    double first = INFINITY;
    for (unsigned i = 0; i < session->side_count; i++) {
        const Side *side = &session->sides[i];
        Survey *survey = side_survey(side);
        Instant now = {.cycle = survey_moment(survey, session->seconds).cycle};
        const Incident *next = journal_next(survey_journal(survey), now);
        while (next && survey_seconds(survey, next->site.at.cycle) <= session->seconds)
            next = journal_next(survey_journal(survey), next->site.at);
        if (session_shows(session, i) && next)
            first = fmin(first, survey_seconds(survey, next->site.at.cycle));
    }
    return first;
}

static void list_landmarks(const Side *side, GArray *times) {
    Survey *survey = side_survey(side);
    double marks[] = {survey_seconds(survey, 0), run_result(side_run(side))->copy_in_seconds,
                      horizon_seconds(side), side_end_seconds(side)};
    g_array_append_vals(times, marks, survey_ending(survey) ? G_N_ELEMENTS(marks) : 2);
}

double landmark_seconds(const Session *session, bool backwards) {
    enum { PARTS = 10 };
    Span span = transport_span(session);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    for (int part = 1; part < PARTS; part++) {
        double seconds = span.end_seconds * part / PARTS;
        g_array_append_val(times, seconds);
    }
    for (unsigned i = 0; i < session->side_count; i++)
        list_landmarks(&session->sides[i], times);
    // Landmarks too close to tell apart count as one.
    double margin = span.end_seconds / 1e4, nearest = backwards ? 0 : span.end_seconds;
    for (unsigned i = 0; i < times->len; i++) {
        double seconds = g_array_index(times, double, i);
        if (backwards && seconds < session->seconds - margin)
            nearest = fmax(nearest, seconds);
        if (!backwards && seconds > session->seconds + margin)
            nearest = fmin(nearest, seconds);
    }
    return !backwards && nearest > span.end_seconds - margin ? span.end_seconds : nearest;
}
