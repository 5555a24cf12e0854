// gpusim view: the live window, or a picture of it.
#include "cli/view/view.h"

#include "cli/command.h"
#include "sim/bundle.h"
#include "sim/ini.h"

#define SETTING_OPTIONS (EXPERIMENT_OPTIONS & ~(TAKES(TIMING) | TAKES(THREADS)))

#if HAVE_VIZ
#include "viz/session/transport.h"
#include "viz/views/view.h"

static char **list_settings(const char *file, const Options *options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *unlike_an_option = g_strconcat(*file == '-' ? "./" : "", file, NULL);
    g_strv_builder_add(builder, unlike_an_option);
    if (options->given & TAKES(CHECK))
        g_strv_builder_add(builder, option_spelling(OPTION_CHECK));
    for (Option option = 0; option < OPTION_COUNT; option++)
        for (char **value = options->values[option];
             (SETTING_OPTIONS >> option & 1) && value && *value; value++) {
            g_strv_builder_add(builder, option_spelling(option));
            g_strv_builder_add(builder, *value);
        }
    // The window adds settings at the end, so there can be no "--".
    for (char **argument = options->arguments; argument && *argument; argument++) {
        g_strv_builder_add(builder, option_spelling(OPTION_ARG));
        g_strv_builder_add(builder, *argument);
    }
    return g_strv_builder_end(builder);
}

static bool choose_view(Session *session, const Options *options, Diagnostics *diagnostics) {
    const char *name = option_text(options, OPTION_VIEW, "race");
    int kind = ini_choice(name, VIEW_NAMES);
    if (kind < 0)
        return refuse_usage(diagnostics,
                            "--view must be race, cpu, gpu, memory or charts, not '%s'", name);
    view_show(session, (ViewKind)kind);
    for (char **text = options->values[OPTION_OVERLAY]; text && *text; text++) {
        int overlay = ini_choice(*text, OVERLAY_NAMES);
        if (overlay < 0)
            return refuse_usage(diagnostics, "--overlay must be one of " OVERLAY_NAMES ", not '%s'",
                                *text);
        session->overlays |= 1U << overlay;
    }
    return true;
}

static bool read_mark(const Options *options, Option option, Mark *mark, Diagnostics *diagnostics) {
    const char *text = option_text(options, option, NULL);
    return !text || mark_parse(text, mark) ||
           refuse_usage(diagnostics,
                        "%s needs a cycle or a share of the run, such as 120 or 50%%, not '%s'",
                        option_spelling(option), text);
}

// A race starts by itself. A close-up, or a place that was asked for, waits to be looked at.
static bool choose_moment(Session *session, const Options *options, Diagnostics *diagnostics) {
    Mark at = {MARK_SHARE, options->given & TAKES(SNAPSHOT) ? 0.5 : 0}, until = MARK_END;
    if (!read_mark(options, OPTION_AT, &at, diagnostics) ||
        !read_mark(options, OPTION_UNTIL, &until, diagnostics))
        return false;
    if (options->given & TAKES(UNTIL) && options->given & TAKES(SNAPSHOT))
        return refuse_usage(diagnostics,
                            "a snapshot is taken --at a place; --until is for playing");
    if (at.kind == until.kind && at.value > until.value)
        return refuse_usage(diagnostics, "--until must not be before --at");
    transport_seek(session, at);
    if (options->given & (TAKES(RECORD) | TAKES(UNTIL)) ||
        (session->whole && !(options->given & TAKES(AT))))
        transport_play(session, until);
    return true;
}

static bool choose_focus(Session *session, const Options *options, Diagnostics *diagnostics) {
    for (char **text = options->values[OPTION_ONLY]; text && *text; text++) {
        g_auto(GStrv) pair = option_pair(OPTION_ONLY, *text, diagnostics);
        if (!pair || !session_select(session, pair[0], pair[1], diagnostics))
            return false;
    }
    return true;
}

static void view_program(const char *file, const Options *options, Reply *reply) {
    g_autoptr(Session) session = session_new(view_load);
    g_auto(GStrv) settings = list_settings(file, options);
    if (!session_load(session, (const char *const *)settings)) {
        g_ptr_array_extend_and_steal(reply->diagnostics, session->problems);
        session->problems = diagnostics_new();
    } else if (choose_view(session, options, reply->diagnostics) &&
               choose_focus(session, options, reply->diagnostics) &&
               choose_moment(session, options, reply->diagnostics)) {
        for (unsigned i = 0; i < session->setup.notes->len; i++)
            reply_note(reply, "%s", (char *)session->setup.notes->pdata[i]);
        view_present(session, options, reply);
    }
}
#else
static void view_program(const char *file, const Options *options, Reply *reply) {
    (void)options;
    diagnostics_add(reply->diagnostics, DIAG_MISSING, NULL, NOWHERE,
                    "cannot show '%s', since this gpusim was configured --without-viz", file);
}
#endif

static void perform(const char *file, const Options *options, Reply *reply) {
    if (file && !source_has_extension(BUNDLE_TOURS, file))
        view_program(file, options, reply);
    else if (options->given & ~(demo_command.options | COMMON_OPTIONS))
        refuse_usage(reply->diagnostics, "these options need a program, as in 'gpusim view "
                                         "matadd.s'; a tour makes its own settings");
    else
        demo_command.perform(file, options, reply);
}

const Command view_command = {
    .name = "view",
    .argument = "[FILE]",
    .summary = "watch a program run, in a window",
    .details = "Opens a window on the running simulation. Press ? there for the keys.\n"
               "With no FILE, it gives the tour of 'gpusim demo'.\n",
    .examples = "  gpusim view matadd.s\n"
                "  gpusim view matmul.s --vs matmul_tiled.s\n"
                "  gpusim view matadd.s --view gpu --at 300 --only sm=1 --snapshot warps.png\n"
                "  gpusim view homework.cu --kernel reduce --arch both -- 4096\n"
                "  gpusim view matadd.s --record race.mp4 --size 1920x1080\n",
    .options = SETTING_OPTIONS | PRESENT_OPTIONS | TAKES(VIEW) | TAKES(AT) | TAKES(UNTIL) |
               TAKES(OVERLAY) | TAKES(ONLY),
    .perform = perform,
};
