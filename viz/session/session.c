#include "viz/session/session.h"

#include "viz/session/transport.h"

#include <string.h>

Session *session_new(Loader *loader) {
    Session *session = g_new(Session, 1);
    *session = (Session){.whole = true,
                         .hover = NO_FOCUS,
                         .breakpoints = g_hash_table_new(NULL, NULL),
                         .problems = diagnostics_new(),
                         .loader = loader,
                         .transport = transport_new()};
    return session;
}

void setup_clear(Setup *setup) {
    for (unsigned i = 0; i < setup->side_count; i++)
        playback_free(setup->sides[i].playback);
    g_clear_pointer(&setup->notes, g_ptr_array_unref);
    if (setup->owner)
        setup->free_owner(setup->owner);
    *setup = (Setup){0};
}

void session_free(Session *session) {
    setup_clear(&session->setup);
    g_hash_table_unref(session->breakpoints);
    g_ptr_array_unref(session->problems);
    g_strfreev(session->settings);
    g_free(session->transport);
    g_free(session);
}

static bool start_playbacks(Setup *setup, Diagnostics *diagnostics) {
    for (Side *side = setup->sides; side < setup->sides + setup->side_count; side++) {
        side->program = side->job->program;
        side->focus = NO_FOCUS;
        side->playback = playback_new(side->job, side->machine, &setup->options, diagnostics);
        if (!side->playback)
            return false;
        side->moment = survey_moment(side_survey(side), 0);
    }
    return true;
}

bool setup_load(Setup *setup, Loader *loader, const char *const *settings,
                Diagnostics *diagnostics) {
    *setup = (Setup){0};
    if (loader(settings, setup, diagnostics) && start_playbacks(setup, diagnostics))
        return true;
    setup_clear(setup);
    return false;
}

void session_adopt(Session *session, Setup *setup, const char *const *settings) {
    Setup old = session->setup;
    session->setup = *setup;
    *setup = old;
    for (unsigned i = 0; i < MAX_SIDES; i++)
        session->sides[i] = session->setup.sides[i];
    session->side_count = session->setup.side_count;
    session->active = session->side_count - 1;
    char **copy = g_strdupv((char **)settings);
    g_strfreev(session->settings);
    session->settings = copy;
    session->loads++;
    session->seconds = 0;
    g_hash_table_remove_all(session->breakpoints);
    transport_seek(session, MARK_START);
}

bool session_load(Session *session, const char *const *settings) {
    Setup setup;
    g_ptr_array_set_size(session->problems, 0);
    if (!setup_load(&setup, session->loader, settings, session->problems))
        return false;
    session_adopt(session, &setup, settings);
    setup_clear(&setup);
    return true;
}

bool session_has_loaded(const Session *session, const char *const *settings) {
    return session->settings && !session->problems->len &&
           g_strv_equal((const char *const *)session->settings, settings);
}
