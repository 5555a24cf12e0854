// Putting a tour's pages on a session.
#include "viz/tour/tour.h"
#include "viz/views/view.h"

// A fault of the line itself is told as one; a fault in a file that it names keeps its own place.
static bool refuse_page(const Tour *tour, const TourPage *page, const Diagnostics *causes,
                        Diagnostics *diagnostics) {
    const Diagnostic *cause = causes->pdata[0];
    g_autofree char *place =
        cause->place.line ? g_strdup_printf(":%d", cause->place.line) : g_strdup("");
    g_autofree char *where =
        cause->file ? g_strconcat(cause->file, place, ": ", NULL) : g_strdup("");
    tour_refuse(tour, page->line, diagnostics, "%s%s", where, cause->message);
    ((Diagnostic *)diagnostics->pdata[diagnostics->len - 1])->kind = cause->kind;
    return false;
}

static bool load(const Tour *tour, const TourPage *page, Session *session,
                 Diagnostics *diagnostics) {
    const char *const *settings = (const char *const *)page->settings;
    return session_has_loaded(session, settings) || session_load(session, settings) ||
           refuse_page(tour, page, session->problems, diagnostics);
}

// Whatever the audience's questions changed, the page is as it was written.
static bool stage(const Tour *tour, const TourPage *page, Session *session,
                  Diagnostics *diagnostics) {
    for (unsigned i = 0; i < session->side_count; i++)
        session->sides[i].focus = NO_FOCUS;
    session->active = session->side_count - 1;
    session->enlarged = PANEL_ALL;
    session->overlays = page->overlays;
    session->source_hidden = page->source_hidden;
    g_hash_table_remove_all(session->breakpoints);
    transport_reset_speeds(session);
    view_show(session, page->view);
    g_autoptr(Diagnostics) causes = diagnostics_new();
    for (char **pair = page->selections; *pair; pair += 2)
        if (!session_select(session, pair[0], pair[1], causes))
            return refuse_page(tour, page, causes, diagnostics);
    return true;
}

static bool rehearse_page(const Tour *tour, const TourPage *page, Session *session,
                          Diagnostics *diagnostics) {
    if (!load(tour, page, session, diagnostics) || !stage(tour, page, session, diagnostics))
        return false;
    const Side *side = session_side(session);
    const View *view = view_info(page->view);
    if (!(side->machine->arch & view->arch))
        return tour_refuse(tour, page->line, diagnostics,
                           "the %s view needs a run on a %s; see --arch", view->title,
                           arch_title(view->arch));
    if (page->start_line != NONE && side_find_line(side, page->start_line) == NONE)
        return tour_refuse(tour, page->line, diagnostics,
                           "line %d of %s has no instruction to go to", page->start_line,
                           side->program->file);
    if (page->plays && page->start.kind == page->end.kind && page->end.value <= page->start.value)
        return tour_refuse(tour, page->line, diagnostics,
                           "--play must go to a later place than where this starts; see --at");
    return true;
}

bool tour_rehearse(const Tour *tour, Session *session, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < tour->pages->len; i++)
        if (!rehearse_page(tour, tour_page(tour, i), session, diagnostics))
            return false;
    return true;
}

static bool present(const Tour *tour, Session *session, Diagnostics *diagnostics) {
    const TourPage *page = tour_page(tour, session->guide.page);
    if (!stage(tour, page, session, diagnostics))
        return false;
    if (page->plays && !session->guide.animated) {
        transport_seek(session, page->end);
        return true;
    }
    transport_seek(session, page->start);
    if (page->start_line != NONE)
        transport_run_to_line(session, side_find_line(session_side(session), page->start_line));
    if (page->plays) {
        transport_set_duration(session, page->wall_seconds);
        transport_play(session, page->end);
    }
    return true;
}

// A selection that an edit has made wrong since the rehearsal leaves the page at its start.
static void arrive(void *context, Session *session) {
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    present(context, session, ignored);
}

static void open_page(const Tour *tour, unsigned index, bool animated, Guide *guide) {
    guide->title = tour_page(tour, index)->title;
    guide->text = tour_page(tour, index)->text;
    guide->page = index;
    guide->animated = animated;
}

static void turn(void *context, Session *session, int pages) {
    const Tour *tour = context;
    int64_t page = (int64_t)session->guide.page + pages;
    if (page < 0 || page >= tour->pages->len)
        return;
    open_page(tour, (unsigned)page, pages > 0, &session->guide);
    session->guide.wanted = tour_page(tour, (unsigned)page)->settings;
}

bool tour_show(Tour *tour, unsigned index, bool animated, Session *session,
               Diagnostics *diagnostics) {
    session->guide =
        (Guide){.page_count = tour->pages->len, .turn = turn, .arrive = arrive, .context = tour};
    open_page(tour, index, animated, &session->guide);
    return load(tour, tour_page(tour, index), session, diagnostics) &&
           present(tour, session, diagnostics);
}
