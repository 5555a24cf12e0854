#include "cli/debug/journey.h"

#include "front/interrupt.h"

// A hit's reason is one of these, or a breakpoint's place in the list after them.
enum { REASON_STEP, REASON_GUARDED_STEP, REASON_EXIT, FIRST_BREAKPOINT };

typedef struct {
    Debugger *d;
    Journey plan;
    Breakpoint **points;
    unsigned point_count;
    Hit origin;   // of the present step
    bool leaving; // the thread has yet to issue the instruction that it stands at
    bool unborn;
    Instant left;   // when it did
    bool has_start; // going back: `start` is the earliest of the line so far
    Hit start;
    uint32_t last_pc; // of that line, which comes round again if it is a whole loop
    Instant incidents_seen;
} Traveller;

static bool follows_thread(const Traveller *t) {
    return t->plan.goal != GOAL_NONE && !t->plan.any_thread;
}

static void probe(void *context, Sweep *sweep, const Issue *issue, IssuePhase phase) {
    const Traveller *t = context;
    const Executor *x = issue->executor;
    ThreadId focus = t->d->focus;
    uint32_t lanes = issue->lanes;
    if (follows_thread(t) && (x->plan->launch != &x->plan->program->launches[focus.launch] ||
                              !(lanes &= lanes_among(issue, focus, 1))))
        return;
    if (t->plan.goal != GOAL_NONE && phase == BEFORE_ISSUE)
        sweep_pick(sweep, issue, phase, lowest_bit(lanes),
                   lanes & lanes_taking_part(issue) ? REASON_STEP : REASON_GUARDED_STEP);
    else if (follows_thread(t) && !t->plan.backwards && !(x->warp->live & lanes))
        sweep_pick(sweep, issue, phase, lowest_bit(lanes), REASON_EXIT);
    for (unsigned i = 0; i < t->point_count; i++) {
        uint32_t met = breakpoint_test(t->points[i], issue, phase, lanes);
        uint32_t own = met ? met & lanes_among(issue, focus, 1) : 0;
        if (met)
            sweep_pick(sweep, issue, phase, lowest_bit(own ? own : met), FIRST_BREAKPOINT + i);
    }
}

static const Kernel *kernel_of(const Traveller *t, const Hit *hit) {
    const Program *program = t->d->program;
    return &program->kernels[program->launches[hit->site.launch].kernel];
}

static bool same_line(const Traveller *t, const Hit *a, const Hit *b) {
    return kernel_of(t, a)->code[a->site.pc].line == kernel_of(t, b)->code[b->site.pc].line;
}

static bool steps_by_line(const Traveller *t, const Hit *hit) {
    return t->plan.goal == GOAL_LINE && kernel_of(t, hit)->is_cuda && !t->plan.any_thread;
}

static bool is_passed_over(const Traveller *t, const Hit *hit) {
    return (t->plan.over_calls && hit->depth > t->origin.depth) ||
           (steps_by_line(t, hit) && hit->reason == REASON_GUARDED_STEP) ||
           (t->plan.goal == GOAL_LINE && is_prologue(kernel_of(t, hit), hit->site.pc));
}

static bool reaches_goal(const Traveller *t, const Hit *hit) {
    const Hit *origin = &t->origin;
    if (t->plan.goal == GOAL_RETURN)
        return hit->depth < origin->depth;
    if (t->plan.goal == GOAL_BEYOND)
        return hit->depth < origin->depth ||
               (hit->site.pc > origin->site.pc && !same_line(t, hit, origin));
    return !steps_by_line(t, hit) || t->unborn || !same_line(t, hit, origin) ||
           hit->site.pc == origin->site.pc;
}

// Going back by lines, a line's start is known only once the instruction before it has been seen.
static bool ends_reverse_line(Traveller *t, Hit *hit) {
    bool continues = t->has_start && same_line(t, hit, &t->start) && hit->site.pc != t->last_pc;
    if (t->has_start && !continues && !--t->plan.count) {
        *hit = t->start;
        return true;
    }
    t->last_pc = continues ? t->last_pc : hit->site.pc;
    t->has_start = true;
    t->start = *hit;
    t->origin.depth = t->plan.over_calls ? hit->depth : t->origin.depth;
    return false;
}

static bool ends_steps(Traveller *t, Hit *hit) {
    if (t->leaving) {
        t->leaving = false;
        t->left = hit->site.at;
        return false;
    }
    if (is_passed_over(t, hit))
        return false;
    if (t->plan.backwards && steps_by_line(t, hit))
        return ends_reverse_line(t, hit);
    if (!reaches_goal(t, hit))
        return false;
    t->origin = *hit;
    t->unborn = false;
    return !--t->plan.count;
}

static bool ends_at_breakpoint(Traveller *t, const Hit *hit, Breakpoint *point) {
    if (t->leaving || instant_compare(hit->site.at, t->left) == 0)
        return false;
    point->hits++;
    if (!point->ignored)
        return t->plan.goal != GOAL_NONE || !--t->plan.count;
    point->ignored--;
    return false;
}

static bool ends_at_hit(Traveller *t, Arrival *arrival) {
    unsigned reason = arrival->hit.reason;
    if (reason < FIRST_BREAKPOINT) {
        arrival->kind = reason == REASON_EXIT ? ARRIVED_AT_EXIT : ARRIVED_AT_GOAL;
        return reason == REASON_EXIT || ends_steps(t, &arrival->hit);
    }
    arrival->kind = ARRIVED_AT_BREAKPOINT;
    arrival->breakpoint = t->points[reason - FIRST_BREAKPOINT];
    return ends_at_breakpoint(t, &arrival->hit, arrival->breakpoint);
}

// A step is stopped by another thread's incident only if the run cannot survive that.
static bool meets_incident(Traveller *t, Instant before, Incident *incident) {
    Journal *journal = survey_journal(playback_survey(t->d->playback));
    for (const Incident *next = journal_next(journal, t->incidents_seen);
         next && instant_compare(next->site.at, before) < 0;
         next = journal_next(journal, t->incidents_seen)) {
        *incident = *next;
        const IssueSite *site = &incident->site;
        if (incident->fatal || !follows_thread(t) ||
            (site->block == t->d->focus.block && site->thread == t->d->focus.thread))
            return true;
        t->incidents_seen = site->at;
    }
    return false;
}

static Instant starting_instant(const Debugger *d, const Journey *journey) {
    Instant at = d->at, after = {at.cycle, at.order + 1, BEFORE_ISSUE};
    if (journey->ceiling && journey->ceiling <= at.cycle)
        return (Instant){.cycle = journey->ceiling};
    if (d->standing == STANDING_BETWEEN || (journey->backwards && journey->errand) ||
        (journey->goal != GOAL_NONE && !journey->any_thread))
        return instant_settled(at, d->arch);
    if (at.phase == AFTER_ISSUE)
        return after;
    return (Instant){at.cycle, at.order, journey->backwards ? at.phase : AFTER_ISSUE};
}

static Traveller set_out(Debugger *d, const Journey *journey) {
    Viewpoint view = viewpoint_of(playback_run(d->playback), d->focus);
    bool live = view.life == THREAD_LIVE;
    Traveller t = {
        .d = d,
        .plan = *journey,
        .points =
            (Breakpoint **)(journey->errand ? (void *)&journey->errand : d->breakpoints->pdata),
        .point_count = journey->errand       ? 1
                       : journey->any_thread ? 0
                                             : d->breakpoints->len,
        .origin = {.site = {.launch = d->focus.launch, .pc = viewpoint_frame_pc(&view, d->frame)},
                   .depth = viewpoint_depth(&view) - d->frame},
        .unborn = view.life == THREAD_UNBORN,
        .left = {.cycle = UINT64_MAX},
        .incidents_seen = d->at};
    t.leaving = follows_thread(&t) && !journey->backwards && live && view.wait < WAIT_TEAM;
    return t;
}

Arrival journey_make(Debugger *d, const Journey *journey) {
    Traveller t = set_out(d, journey);
    debugger_release(d);
    g_autoptr(Sweep) sweep =
        sweep_new(d->playback, starting_instant(d, journey), journey->backwards, journey->floor,
                  t.point_count || journey->goal != GOAL_NONE ? probe : NULL, &t);
    for (Arrival arrival = {0};;) {
        SweepState state = sweep_next(sweep, &arrival.hit);
        if (state != SWEEP_HIT)
            arrival.hit.site.at = (Instant){.cycle = sweep_cycle(sweep)};
        if (!journey->backwards && meets_incident(&t, arrival.hit.site.at, &arrival.incident))
            arrival.kind = ARRIVED_AT_INCIDENT;
        else if (state == SWEEP_OVER)
            arrival =
                (Arrival){.kind = t.has_start ? ARRIVED_AT_GOAL : ARRIVED_NOWHERE, .hit = t.start};
        else if (state == SWEEP_BUSY && interrupt_noted())
            arrival.kind = ARRIVED_INTERRUPTED;
        else if (state == SWEEP_BUSY || !ends_at_hit(&t, &arrival))
            continue;
        return arrival;
    }
}
