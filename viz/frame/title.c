// The window's title.
#include "viz/frame/parts.h"

#include <inttypes.h>

static void write_place(const Side *side, GString *out) {
    const Focus *focus = &side->focus;
    g_string_append_printf(out, " | %scycle %" PRIu64 " | %s %u", side_cycle(side) ? "" : "before ",
                           cycle_on_show(side_cycle(side)),
                           side->machine->arch == ARCH_GPU ? "SM" : "core", focus->unit);
    if (focus->block != NONE)
        g_string_append_printf(out, " | block %" PRId64, focus->block);
    if (focus->warp != NONE)
        g_string_append_printf(out, " | warp %d", focus->warp);
}

char *frame_title(const Frame *frame) {
    Session *session = frame->ui.session;
    const Side *side = session_side(session);
    g_autofree char *name = g_filename_display_basename(side->program->file);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s | %s", name, view_info(session->view)->title);
    if (transport_playing(session))
        g_string_append(title, " | playing");
    else if (!transport_caught_up(session) || reloader_busy(frame->reloader))
        g_string_append(title, " | working");
    else
        write_place(side, title);
    if (session->problems->len)
        g_string_append(title, " | not loaded");
    if (frame->notice)
        g_string_append_printf(title, " | %s", frame->notice);
    g_string_append(title, " - gpusim");
    return g_string_free(title, false);
}
