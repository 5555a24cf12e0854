// gpusim demo: a tour in the window, or a picture of one of its steps.
#include "cli/command.h"
#include "cli/view/view.h"

#if HAVE_VIZ
#include "viz/tour/tour.h"

#include <string.h>

// --scene 5 is that scene's first step, and --scene 5.2 its second.
static bool find_page(const Tour *tour, const char *wanted, unsigned *index,
                      Diagnostics *diagnostics) {
    g_auto(GStrv) parts = g_strsplit(wanted, ".", 2);
    guint64 scene = 0, step = 1;
    if (!parts[0] || !g_ascii_string_to_unsigned(parts[0], 10, 1, tour->scene_count, &scene, NULL))
        return refuse_usage(
            diagnostics,
            "--scene needs a scene from 1 to %u, or a scene and a step such as 1.2, not '%s'",
            tour->scene_count, wanted);
    unsigned first = 0, steps = 0;
    for (unsigned i = 0; i < tour->pages->len; i++) {
        first += tour_page(tour, i)->scene < scene;
        steps += tour_page(tour, i)->scene == scene;
    }
    if (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 1, steps, &step, NULL))
        return refuse_usage(diagnostics, "there is no --scene %s; that scene's last step is %s.%u",
                            wanted, parts[0], steps);
    *index = first + (unsigned)step - 1;
    return true;
}

// A film is of the whole tour, or else of the scene or the step that is named.
static unsigned last_filmed(const Tour *tour, const char *wanted, unsigned first) {
    if (wanted && strchr(wanted, '.'))
        return first;
    unsigned last = tour->pages->len - 1;
    while (wanted && tour_page(tour, last)->scene > tour_page(tour, first)->scene)
        last--;
    return last;
}

static void perform(const char *name, const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    if (name && source_has_extension(BUNDLE_PROGRAMS, name)) {
        refuse_usage(diagnostics, "%s is a program, not a tour; try 'gpusim view %s'", name, name);
        return;
    }
    g_autoptr(Source) source =
        source_open(BUNDLE_TOURS, name ? name : BUNDLED_PREFIX DEFAULT_TOUR, NULL, diagnostics);
    g_autoptr(Tour) tour = source ? tour_read(source, diagnostics) : NULL;
    g_autoptr(Session) session = session_new(view_load);
    unsigned page = 0;
    // A bundled tour is rehearsed by the tests, so its first picture need not wait.
    if (tour && find_page(tour, option_text(options, OPTION_SCENE, "1"), &page, diagnostics) &&
        (source->bundled || tour_rehearse(tour, session, diagnostics)) &&
        tour_show(tour, page, !(options->given & TAKES(SNAPSHOT)), session, diagnostics)) {
        session->guide.last_filmed =
            last_filmed(tour, option_text(options, OPTION_SCENE, NULL), page);
        view_present(session, options, reply);
    }
}
#else
static void perform(const char *name, const Options *options, Reply *reply) {
    (void)name, (void)options;
    diagnostics_add(reply->diagnostics, DIAG_MISSING, NULL, NOWHERE,
                    "cannot give a tour, since this gpusim was configured --without-viz");
}
#endif

const Command demo_command = {
    .name = "demo",
    .argument = "[TOUR]",
    .summary = "give a guided tour, in a window",
    .details = "Gives the bundled tour, or one of your own. Page Down goes on and Page Up goes\n"
               "back; the window's other keys still work. Press ? there for those.\n",
    .examples = "  gpusim demo\n"
                "  gpusim show intro.tour > mine.tour      a tour to edit\n"
                "  gpusim demo mine.tour --scene 5         start at its fifth scene\n"
                "  gpusim demo --scene 5.3 --snapshot slide.png\n",
    .options = PRESENT_OPTIONS | TAKES(SCENE),
    .perform = perform,
};
