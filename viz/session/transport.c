#include "viz/session/transport_private.h"

#include <math.h>

#define CLOSE_UP_SPEED 4.0
#define WHOLE_RUN_WALL_SECONDS 12.0
#define LEAST_TOP_SPEED 1000.0
#define MOST_OWED_SECONDS 0.25

typedef struct Transport {
    bool seeking;
    Mark goal;

    Step step;
    int steps;     // still to take; negative for backwards
    int line;      // that a step runs to, or NONE
    bool any_warp; // since the selected one has finished
    Search search; // for the end of a step or, while playing, for a breakpoint

    bool playing, under_way, caught_up;
    Mark until;
    double speeds[2]; // [whole]; 0 until one is chosen
    double duration_seconds, fraction;
    double owed_seconds; // that passed while catching up
} Transport;

Transport *transport_new(void) {
    return g_new0(Transport, 1);
}

static void set_clock(Session *session, double seconds) {
    if (seconds != session->seconds)
        for (unsigned i = 0; i < session->side_count; i++)
            session->sides[i].focus.issue_cycle = NONE;
    session->seconds = seconds;
}

void transport_seek(Session *session, Mark mark) {
    Transport *transport = session->transport;
    transport_pause(session);
    transport->seeking = true;
    transport->caught_up = false;
    transport->goal = mark;
    transport->steps = 0;
    transport->search = (Search){0};
}

void transport_step(Session *session, Step step, bool backwards) {
    Transport *transport = session->transport;
    transport_pause(session);
    if (step != transport->step || transport->line != NONE || backwards != (transport->steps < 0)) {
        transport->steps = 0;
        transport->search = (Search){0};
    }
    transport->caught_up = false;
    transport->step = step;
    transport->line = NONE;
    transport->steps += backwards ? -1 : 1;
}

void transport_run_to_line(Session *session, int line) {
    transport_step(session, STEP_INSTRUCTION, false);
    session->transport->line = line;
}

void transport_play(Session *session, Mark until) {
    session->transport->playing = true;
    session->transport->caught_up = false;
    session->transport->until = until;
}

void transport_pause(Session *session) {
    Transport *transport = session->transport;
    if (transport->playing && !transport->steps)
        transport->search = (Search){0};
    transport->playing = transport->under_way = false;
    transport->owed_seconds = 0;
    transport->fraction = 0;
}

bool transport_playing(const Session *session) {
    return session->transport->playing;
}

void transport_set_speed(Session *session, double cycles_per_second) {
    session->transport->speeds[session->whole] = CLAMP(cycles_per_second, SLOWEST_SPEED, FLAT_OUT);
    session->transport->duration_seconds = 0;
}

void transport_set_duration(Session *session, double wall_seconds) {
    session->transport->duration_seconds = wall_seconds;
}

static double span_cycles(const Session *session) {
    Span span = transport_span(session);
    return (span.end_seconds - span.start_seconds) /
           cycle_seconds(&session->sides[session->active]);
}

void transport_reset_speeds(Session *session) {
    Transport *transport = session->transport;
    transport->speeds[false] = transport->speeds[true] = transport->duration_seconds = 0;
}

double transport_top_speed(const Session *session) {
    return MAX(span_cycles(session), LEAST_TOP_SPEED);
}

double transport_speed(const Session *session) {
    double chosen = session->transport->speeds[session->whole];
    if (chosen || !session->whole)
        return chosen ? chosen : CLOSE_UP_SPEED;
    return MAX(span_cycles(session) / WHOLE_RUN_WALL_SECONDS, SLOWEST_SPEED);
}

double transport_fraction(const Session *session) {
    return session->transport->fraction;
}

static bool catch_up_side(const Session *session, Side *side, int64_t deadline_us) {
    double seconds = session->seconds;
    Survey *survey = side_survey(side);
    while (!survey_ending(survey) && horizon_seconds(side) < seconds)
        if (!survey_wait(survey, survey_horizon(survey) + 1, deadline_us) ||
            g_get_monotonic_time() >= deadline_us)
            return false;
    side->moment = survey_moment(survey, seconds);
    playback_focus(side->playback, side->focus.unit);
    // Only close-ups draw the recent history, and only steps need the snapshots that a seek leaves.
    bool passing = session->whole && session->transport->playing;
    return (passing ? playback_skip : playback_seek)(side->playback, side->moment.cycle,
                                                     deadline_us);
}

// On arriving at a fault, selects the lane that is about to commit it.
static void mind_fault(Session *session, unsigned index) {
    Side *side = &session->sides[index];
    const IssueSite *fault = side_fault(side);
    if (fault && !side->at_fault) {
        side->focus = NO_FOCUS;
        side->focus.unit = fault->unit;
        side->focus.block = (int64_t)fault->block;
        side_select_thread(side, fault->thread);
        session->active = index;
    }
    side->at_fault = fault;
}

static bool catch_up(Session *session, int64_t deadline_us) {
    for (unsigned i = 0; i < MAX_SIDES; i++) {
        Side *side = &session->sides[i];
        if (!session_shows(session, i))
            continue;
        if (!catch_up_side(session, side, deadline_us))
            return false;
        unsigned unit = side->focus.unit;
        mind_fault(session, i);
        if (side->focus.unit != unit && !catch_up_side(session, side, deadline_us))
            return false;
    }
    return true;
}

static bool selected_warp_is_running(const Side *side) {
    g_autoptr(GArray) warps = side_list_warps(side);
    for (unsigned i = 0; i < warps->len; i++) {
        const WarpState *state = &g_array_index(warps, WarpState, i);
        if (side_selects(side, state->block->index, state->warp->first_thread))
            return true;
    }
    return false;
}

static int issue_line(const Issue *issue) {
    return issue->executor->plan->kernel->code[issue->pc].line;
}

static bool ends_step(void *context, const Issue *issue) {
    Session *session = context;
    const Side *side = session_side(session);
    const Executor *x = issue->executor;
    const Transport *transport = session->transport;
    if (issue->unit != side->focus.unit)
        return false;
    if (transport->step == STEP_EVENT)
        return !session->is_event || session->is_event(session, issue);
    return (transport->any_warp || side_selects(side, x->block->index, x->warp->first_thread)) &&
           (transport->line == NONE || transport->line == issue_line(issue));
}

static bool at_breakpoint(void *context, const Issue *issue) {
    Session *session = context;
    return issue_line(issue) > 0 &&
           g_hash_table_contains(session->breakpoints,
                                 session_side(session)->program->lines[issue_line(issue) - 1]);
}

// Returns whether the search is over, and then the clock is where it ended.
static bool go_on_searching(Session *session, int64_t deadline_us) {
    Side *side = session_side(session);
    if (!playback_search(side->playback, &session->transport->search, deadline_us))
        return false;
    set_clock(session, survey_seconds(side_survey(side), side_cycle(side)));
    return true;
}

static bool step_cycles(Session *session, int64_t deadline_us) {
    Transport *transport = session->transport;
    const Side *side = session_side(session);
    // In a race the other side may be running while this one is not.
    double seconds = MAX(session->seconds + transport->steps * cycle_seconds(side), 0);
    Mark mark = {MARK_SECONDS, seconds};
    if (!session->whole)
        mark = (Mark){MARK_CYCLE, MAX((double)side_cycle(side) + transport->steps, 0)};
    seconds = mark_seconds(session, mark, deadline_us);
    if (isnan(seconds))
        return false;
    set_clock(session, seconds);
    transport->steps = 0;
    return true;
}

static bool take_step(Session *session, int64_t deadline_us) {
    Transport *transport = session->transport;
    Side *side = session_side(session);
    bool backwards = transport->steps < 0;
    if (!transport->search.test && !catch_up(session, deadline_us))
        return false;
    if (transport->step == STEP_EVENT && session->whole) {
        set_clock(session, landmark_seconds(session, backwards));
        transport->steps += backwards ? 1 : -1;
        return true;
    }
    if (transport->step == STEP_CYCLE)
        return step_cycles(session, deadline_us);
    if (!transport->search.test) {
        transport->any_warp = transport->line == NONE && !backwards && side_cycle(side) &&
                              !selected_warp_is_running(side);
        transport->search =
            (Search){ends_step, session, backwards, .limit = backwards ? 0 : UINT64_MAX};
    }
    if (!go_on_searching(session, deadline_us))
        return false;
    transport->search = (Search){0};
    transport->steps += backwards ? 1 : -1;
    return true;
}

// Where the clock is after that many of the active side's cycles. A close-up skips launches.
static double later(Session *session, double cycles) {
    Side *side = session_side(session);
    Transport *transport = session->transport;
    if (session->whole)
        return session->seconds + cycles * cycle_seconds(side);
    double whole_cycles;
    transport->fraction = modf(transport->fraction + cycles, &whole_cycles);
    return survey_seconds(side_survey(side), side_cycle(side) + (uint64_t)whole_cycles);
}

static void play_on(Session *session, double wall_seconds) {
    Transport *transport = session->transport;
    Side *side = session_side(session);
    double until = mark_seconds(session, transport->until, 0);
    if (transport->duration_seconds && isnan(until))
        return;
    if (transport->duration_seconds)
        transport_set_speed(session, (until - session->seconds) / cycle_seconds(side) /
                                         transport->duration_seconds);
    Span span = transport_span(session);
    double speed = transport_speed(session);
    if (speed >= FLAT_OUT && span.complete)
        speed = transport_top_speed(session);
    until = fmin(until, fault_seconds(session));
    double seconds = fmin(later(session, wall_seconds * speed), fmin(until, span.end_seconds));
    seconds = MAX(seconds, session->seconds);
    uint64_t cycle = survey_moment(side_survey(side), seconds).cycle;
    if (g_hash_table_size(session->breakpoints) && cycle > side_cycle(side))
        transport->search = (Search){at_breakpoint, session, .limit = cycle};
    set_clock(session, seconds);
    if (seconds >= until && !transport->search.test)
        transport_pause(session);
}

static bool look_for_breakpoint(Session *session, int64_t deadline_us) {
    Transport *transport = session->transport;
    double seconds = session->seconds;
    if (!go_on_searching(session, deadline_us))
        return false;
    if (transport->search.found) {
        session_side(session)->focus.unit = transport->search.unit;
        transport_pause(session);
    } else {
        set_clock(session, seconds);
    }
    transport->search = (Search){0};
    return true;
}

static bool work(Session *session, double wall_seconds, int64_t deadline_us) {
    Transport *transport = session->transport;
    if (transport->seeking) {
        double seconds = mark_seconds(session, transport->goal, deadline_us);
        if (isnan(seconds))
            return false;
        set_clock(session, seconds);
        transport->seeking = false;
    }
    while (transport->steps)
        if (!take_step(session, deadline_us))
            return false;
    if (transport->playing && transport->caught_up) {
        play_on(session, wall_seconds + transport->owed_seconds);
        transport->owed_seconds = 0;
        transport->under_way = transport->playing;
    } else if (transport->under_way) {
        transport->owed_seconds = MIN(transport->owed_seconds + wall_seconds, MOST_OWED_SECONDS);
    }
    if (transport->search.test && !look_for_breakpoint(session, deadline_us))
        return false;
    return catch_up(session, deadline_us);
}

bool transport_advance(Session *session, double wall_seconds, int64_t deadline_us) {
    bool caught_up = work(session, wall_seconds, deadline_us);
    // A side that is on its way is shown as it is, and not as it will be.
    for (Side *side = session->sides; side < session->sides + session->side_count; side++)
        if (side->moment.cycle != side_cycle(side))
            side->moment = survey_moment(side_survey(side),
                                         survey_seconds(side_survey(side), side_cycle(side)));
    return session->transport->caught_up = caught_up;
}

bool transport_caught_up(const Session *session) {
    return session->transport->caught_up;
}

static void arrive(Session *session) {
    while (!transport_advance(session, 0, NO_DEADLINE))
        continue;
}

void transport_settle(Session *session) {
    wait_for_ends(session, NO_DEADLINE);
    arrive(session);
}

bool transport_settle_within(Session *session, int64_t patience_us) {
    arrive(session);
    bool ended = wait_for_ends(session, g_get_monotonic_time() + patience_us);
    arrive(session);
    return ended;
}
