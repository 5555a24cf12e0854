#include "tests/viz/audience.h"

#include "cli/view/view.h"

#include <string.h>

Audience *audience_new(ViewKind view, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *line = g_strdup_vprintf(format, list);
    va_end(list);
    g_auto(GStrv) settings = g_strsplit(line, " ", 0);
    Session *session = session_new(view_load);
    if (!session_load(session, (const char *const *)settings))
        g_print("%s: %s\n", line, ((Diagnostic *)session->problems->pdata[0])->message);
    REQUIRE(session->side_count);
    view_show(session, view);
    // The page is laid out as at any size, but few pixels are filled.
    Audience audience = {session, frame_new(session, THEME_LIGHT),
                         cairo_image_surface_create(CAIRO_FORMAT_RGB24, 160, 90)};
    transport_settle(session);
    return g_memdup2(&audience, sizeof audience);
}

void audience_free(Audience *audience) {
    cairo_surface_destroy(audience->image);
    frame_free(audience->frame);
    session_free(audience->session);
    g_free(audience);
}

void audience_wait(Audience *audience) {
    for (Pace pace; (pace = frame_advance(audience->frame, 0.1, 0)) != PACE_IDLE;)
        if (pace < PACE_PLAYING)
            g_usleep(1000);
    frame_show(audience->frame, audience->image, 0);
}

void audience_press(Audience *audience, const char *keys) {
    g_auto(GStrv) names = g_strsplit(keys, " ", 0);
    for (char **name = names; *name; name++) {
        frame_key(audience->frame, strcmp(*name, "Space") == 0 ? " " : *name);
        audience_wait(audience);
    }
}
