// Showing a session: in the window, as a picture or as a film.
#include "cli/view/view.h"

#if HAVE_VIZ
#include "front/interrupt.h"
#include "viz/session/transport.h"
#include "viz/window/film.h"
#include "viz/window/window.h"

enum { DEFAULT_FILM_SECONDS = 10, LONGEST_FILM_SECONDS = 600, PATIENCE_SECONDS = 5 };

// Of the runs on show: what went wrong, and under --json the counters of those shown at their ends.
static void report_runs(Session *session, Reply *reply) {
    for (unsigned i = 0; i < session->side_count; i++) {
        const Side *side = &session->sides[i];
        const Ending *ending = survey_ending(side_survey(side));
        if (!session_shows(session, i) || !ending)
            continue;
        const Diagnostics *problems = reply->diagnostics->len ? NULL : ending->diagnostics;
        for (unsigned d = 0; problems && d < problems->len; d++) {
            const Diagnostic *problem = problems->pdata[d];
            diagnostics_add(reply->diagnostics, problem->kind, problem->file, problem->place, "%s",
                            problem->message)
                ->source_line = g_strdup(problem->source_line);
        }
        Outcome outcome = ending->outcome;
        outcome.run = side_run(side);
        outcome.bundled = side->bundled;
        if (reply->json && outcome.finished &&
            side_cycle(side) == survey_horizon(side_survey(side)))
            json_array_append_new(json_object_get(reply->json, "runs"), outcome_to_json(&outcome));
    }
}

static bool take_snapshot(Session *session, Frame *frame, const Picture *picture,
                          const Options *options, Reply *reply) {
    transport_pause(session);
    if (!(options->given & TAKES(AT)))
        transport_settle(session);
    else if (!transport_settle_within(session, (int64_t)PATIENCE_SECONDS * G_USEC_PER_SEC))
        reply_note(reply,
                   "this run is long, so the picture's timeline ends before it does, and it was "
                   "not checked; give --at as a share, such as 50%%, to wait for its end");
    if (!picture_write(picture, frame_paint, frame, reply->diagnostics))
        return false;
    g_string_append_printf(reply->text, "%s\n", frame_caption(frame));
    return true;
}

static bool record(Session *session, Frame *frame, const Picture *picture, const Options *options,
                   Diagnostics *diagnostics) {
    uint64_t seconds = session->guide.turn ? LONGEST_FILM_SECONDS : DEFAULT_FILM_SECONDS;
    if (!option_number(options, OPTION_SECONDS, 1, LONGEST_FILM_SECONDS, &seconds, diagnostics) ||
        !film_possible(picture->path, diagnostics))
        return false;
    // A tour has chosen its own speed, and a close-up with no end in mind keeps one that can be
    // read.
    if (!session->guide.turn && (session->whole || options->given & TAKES(UNTIL)))
        transport_set_duration(session, (double)seconds);
    transport_settle(session);
    interrupt_set_mode(INTERRUPT_DEFERRED);
    return film_record(picture, frame, session, (double)seconds, interrupt_noted, diagnostics);
}

void view_present(Session *session, const Options *options, Reply *reply) {
    Picture picture;
    bool recording = options->given & TAKES(RECORD);
    if (recording && options->given & TAKES(SNAPSHOT))
        refuse_usage(reply->diagnostics, "choose one of --snapshot and --record");
    else if (!recording && options->given & TAKES(SECONDS))
        refuse_usage(reply->diagnostics, "--seconds is the length of a film; add --record FILE");
    if (reply->diagnostics->len ||
        !picture_from_options(options, OPTION_SNAPSHOT, &picture, reply->diagnostics))
        return;
    g_autoptr(Frame) frame = frame_new(session, picture.theme);
    bool shown;
    if (recording) {
        picture.path = option_text(options, OPTION_RECORD, NULL);
        shown = record(session, frame, &picture, options, reply->diagnostics);
    } else if (picture.path) {
        shown = take_snapshot(session, frame, &picture, options, reply);
    } else {
        shown = window_run(frame, options->given & TAKES(SIZE) ? picture.width : 0, picture.height,
                           reply->diagnostics);
    }
    if (shown)
        report_runs(session, reply);
}
#endif
