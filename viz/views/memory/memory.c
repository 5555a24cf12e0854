// The Memory view: one access in detail, over the arrays and the traffic that all accesses make.
#include "viz/views/memory/memory.h"

#include "viz/views/view.h"

#include <math.h>

enum { TRAFFIC_WIDTH = 240, STRIP_ACCESSES = 30, STRIP_PITCH = 10 };

// Stepping among accesses lasts until the clock moves.
typedef struct {
    unsigned back; // from the latest
    uint64_t cycle;
    unsigned run, unit;
} Stepping;

static bool is_selected(const Side *side, const Record *record) {
    const Focus *focus = &side->focus;
    return (record->events & EVENT_ACCESSED) && record->access.lanes[record->region.space] &&
           side_selects(side, record->block, record->first_thread) &&
           (focus->line == NONE || side_instruction(side, record)->line == focus->line) &&
           (focus->array == NONE || record->region.id == (uint32_t)focus->array);
}

// Oldest first. A long wait can leave the recent history without any; the run ahead has kept some.
static GPtrArray *list_accesses(const Side *side) {
    GPtrArray *accesses = g_ptr_array_new();
    unsigned count;
    const Record *records = playback_records(side->playback, &count);
    for (unsigned i = 0; i < count; i++)
        if (is_selected(side, &records[i]))
            g_ptr_array_add(accesses, (void *)&records[i]);
    if (accesses->len)
        return accesses;
    g_autoptr(GPtrArray) firsts = survey_first_accesses(side_survey(side));
    for (unsigned i = 0; i < firsts->len; i++) {
        const Record *record = firsts->pdata[i];
        if (record->issue.cycle < side_cycle(side) && is_selected(side, record))
            g_ptr_array_add(accesses, (void *)record);
    }
    return accesses;
}

static bool is_recent(const Side *side, const Record *record) {
    return record->issue.cycle + playback_history_cycles(side->playback) >= side_cycle(side);
}

static unsigned shown_index(Ui *ui, const GPtrArray *accesses) {
    const Side *side = session_side(ui->session);
    const Stepping *stepping = ui->state;
    if (stepping->cycle == side_cycle(side) && stepping->run == ui->session->active &&
        stepping->unit == side->focus.unit && stepping->back)
        return accesses->len - 1 - MIN(stepping->back, accesses->len - 1);
    for (unsigned i = 0; i < accesses->len; i++)
        if ((int64_t)((const Record *)accesses->pdata[i])->issue.cycle == side->focus.issue_cycle)
            return i;
    return accesses->len - 1;
}

static void show_index(Ui *ui, const GPtrArray *accesses, int index) {
    Side *side = session_side(ui->session);
    int last = (int)accesses->len - 1;
    side->focus.issue_cycle = NONE;
    *(Stepping *)ui->state = (Stepping){(unsigned)(last - CLAMP(index, 0, last)), side_cycle(side),
                                        ui->session->active, side->focus.unit};
}

static bool find_shown_route(Ui *ui, Route *route) {
    const Side *side = session_side(ui->session);
    g_autoptr(GPtrArray) accesses = list_accesses(side);
    if (accesses->len)
        route_trace(route, side, accesses->pdata[shown_index(ui, accesses)]);
    return accesses->len > 0;
}

static void step(Ui *ui, int by) {
    g_autoptr(GPtrArray) accesses = list_accesses(session_side(ui->session));
    if (accesses->len)
        show_index(ui, accesses, (int)shown_index(ui, accesses) + by);
}

static void press_earlier(Ui *ui) {
    step(ui, -1);
}

static void press_later(Ui *ui) {
    step(ui, 1);
}

static void press_arrays(Ui *ui) {
    session_toggle_panel(ui->session, PANEL_ARRAYS);
}

static void press_access(Ui *ui) {
    session_toggle_panel(ui->session, PANEL_ACCESS);
}

// A bar for each access around the one shown, tall and red if it was costly.
static void draw_strip(Ui *ui, Box strip, const GPtrArray *accesses, unsigned shown) {
    unsigned fit = MIN((unsigned)(strip.width / STRIP_PITCH), accesses->len);
    unsigned first = MIN(accesses->len - fit, shown - MIN(shown, fit / 2));
    strip.width = fit * STRIP_PITCH;
    for (unsigned i = 0; i < fit; i++) {
        Route route;
        route_trace(&route, session_side(ui->session), accesses->pdata[first + i]);
        Box place = {strip.x + i * STRIP_PITCH, strip.y, STRIP_PITCH - 2, strip.height},
            bar = place;
        canvas_fill(ui->canvas,
                    box_cut_bottom(&bar, bar.height * (route_is_costly(&route) ? 1 : 0.4)),
                    route_colour(ui, &route));
        if (first + i == shown)
            canvas_outline(ui->canvas, place, 2, ui->canvas->theme.ink);
        if (ui_hovered(ui, box_inset(place, -1, 0))) {
            g_string_truncate(ui->hint, 0);
            route_write_story(&route, ui->hint);
        }
    }
    if (ui_click(ui, strip))
        show_index(ui, accesses, (int)(first + (ui->x - strip.x) / STRIP_PITCH));
}

// Where a GPU's load found its data, as far as is known, ready to lead a phrase.
static Words source_words(const Side *side, const Record *record) {
    const Answer *answer = &record->answer;
    const char *source = answer->from_dram ? "DRAM" : "L2";
    uint64_t hits = record->issue.hits[0], misses = record->issue.misses[0];
    if (answer->done_cycle > side_cycle(side))
        return words("on its way from %s; ", source);
    if (answer->done_cycle)
        return words("from %s in %s cycles; ", source,
                     words_count(answer->done_cycle - answer->issue_cycle).text);
    bool known = side->machine->arch == ARCH_GPU && hits + misses;
    return words("%s", !known ? "" : misses ? "missed L1; " : "found in L1; ");
}

static void draw_stepper(Ui *ui, Box row, const GPtrArray *accesses, unsigned shown) {
    const Side *side = session_side(ui->session);
    const Record *record = accesses->pdata[shown];
    const Issue *issue = &record->issue;
    bool gpu = side->machine->arch == ARCH_GPU;
    if (ui_button(ui, &row, "◀", false, "Show the access before this one (Up)"))
        press_earlier(ui);
    if (ui_button(ui, &row, "▶", false, "Show the access after this one (Down)"))
        press_later(ui);
    TextStyle style = ui_faint(ui, TEXT_SMALL);
    const char *label = is_recent(side, record) ? " recent accesses  " : " earlier accesses  ";
    ui_label(ui, box_cut_left(&row, canvas_text_width(ui->canvas, style, label)), style, "%s",
             label);
    draw_strip(ui, box_inset(box_cut_left(&row, STRIP_ACCESSES * STRIP_PITCH), 0, 3), accesses,
               shown);

    style.align = ALIGN_RIGHT;
    ui_label(ui, row, style, "%s%s %u, cycle %s", source_words(side, record).text,
             gpu ? "SM" : "core", issue->unit, words_count(issue->cycle).text);
}

static const char *why_no_access(const Side *side) {
    const Focus *focus = &side->focus;
    bool narrowed =
        focus->line != NONE || focus->block != NONE || focus->warp != NONE || focus->array != NONE;
    return narrowed ? "What is selected has not touched memory lately."
                    : "Nothing has touched memory yet.";
}

// The other run's counterpart of an access: the same deed on an array of the same name, or else its
// most wasteful.
static bool find_rival_route(const Side *rival, const Route *ours, Route *best) {
    g_autoptr(GPtrArray) firsts = survey_first_accesses(side_survey(rival));
    double best_score = 0;
    for (unsigned i = 0; i < MIN(firsts->len, rival->program->line_count); i++) {
        const Record *record = firsts->pdata[i];
        if (!record->access.lanes[record->region.space])
            continue;
        Route route;
        route_trace(&route, rival, record);
        bool alike = route.opcode == ours->opcode &&
                     g_str_equal(record->region.name, ours->record->region.name);
        double score = alike * MAX_TARGETS + (double)route.cost / route.ideal;
        if (score > best_score) {
            best_score = score;
            *best = route;
        }
    }
    return best_score > 0;
}

// Two programs on one kind of machine are compared access for access.
static const Side *rival_side(const Session *session) {
    bool gpus = session_has_rivals(session) && session->sides->machine->arch == ARCH_GPU;
    return gpus ? &session->sides[!session->active] : NULL;
}

static void draw_accesses(Ui *ui, Box box, const Route *route) {
    Session *session = ui->session;
    const Side *side = session_side(session), *rival = rival_side(session);
    if (!route) {
        draw_no_route(ui, ui_panel(ui, box, NULL), side, why_no_access(side));
        return;
    }
    Route other;
    if (rival && find_rival_route(rival, route, &other)) {
        Box (*cut)(Box *, double) = rival < side ? box_cut_top : box_cut_bottom;
        Box theirs = cut(&box, (box.height - BUTTON_HEIGHT - GAP) / 2);
        cut(&box, GAP / 2.0);
        draw_route(ui, ui_panel(ui, theirs, NULL), &other, side_title(session, rival));
    }
    if (ui_hovered(ui, box))
        session->hover.line = route->line;
    box = ui_panel(ui, box, NULL);
    g_autoptr(GPtrArray) accesses = list_accesses(side);
    draw_stepper(ui, box_cut_bottom(&box, BUTTON_HEIGHT), accesses, shown_index(ui, accesses));
    box_cut_bottom(&box, GAP / 2.0);
    draw_route(ui, box, route, rival ? side_title(session, side) : NULL);
}

static void draw(Ui *ui, Box box) {
    Session *session = ui->session;
    Side *side = session_side(session);
    Route shown;
    const Route *route = find_shown_route(ui, &shown) ? &shown : NULL;
    if (session->enlarged == PANEL_ACCESS) {
        draw_accesses(ui, box, route);
        return;
    }
    if (session->enlarged != PANEL_ARRAYS) {
        double share = rival_side(session)                        ? 0.7
                       : side->program->array_count > MANY_ARRAYS ? 0.36
                                                                  : 0.46;
        draw_accesses(ui, box_cut_top(&box, round(box.height * share)), route);
        box_cut_top(&box, GAP);
        draw_traffic(ui, box_cut_right(&box, TRAFFIC_WIDTH), side);
        box_cut_right(&box, GAP);
    }
    draw_arrays(ui, box, side, route);
}

// With a dozen arrays, the story is which of them change, until someone picks an access.
static bool arrays_are_the_story(Ui *ui) {
    const Side *side = session_side(ui->session);
    const Stepping *stepping = ui->state;
    bool picked = side->focus.line != NONE || side->focus.warp != NONE ||
                  ui->session->enlarged == PANEL_ACCESS ||
                  (stepping->back && stepping->cycle == side_cycle(side));
    return ui->session->enlarged == PANEL_ARRAYS ||
           (side->program->array_count > MANY_ARRAYS && !picked);
}

static void write_access(const Side *side, const Route *route, GString *out) {
    if (!is_recent(side, route->record))
        g_string_append_printf(
            out, "Earlier, in cycle %s: ", words_count(route->record->issue.cycle).text);
    route_write_story(route, out);
}

static void write_caption(Ui *ui, GString *out) {
    const Side *side = session_side(ui->session);
    Route route;
    if (side->program->launch_count && arrays_are_the_story(ui))
        write_arrays_caption(side, out);
    else if (find_shown_route(ui, &route))
        write_access(side, &route, out);
    else
        g_string_append_printf(out, "%s Press n to run on to the next load or store.",
                               why_no_access(side));
}

static void list_lines(Ui *ui, GArray *lines) {
    Route route;
    if (!find_shown_route(ui, &route))
        return;
    CurrentLine line = {.line = route.line, .colour = route_colour(ui, &route)};
    g_strlcpy(line.tag, route_is_costly(&route) ? "✗" : "✓", sizeof line.tag);
    g_array_append_val(lines, line);
}

static bool is_event(void *context, const Issue *issue) {
    const Side *side = session_side(context);
    if (issue->unit != side->focus.unit || !(issue->executor->events & EVENT_ACCESSED))
        return false;
    Record record = record_of(issue);
    return is_selected(side, &record);
}

const View memory_view = {
    .title = "Memory",
    .arch = ARCH_BOTH,
    .is_event = is_event,
    .draw = draw,
    .write_caption = write_caption,
    .list_lines = list_lines,
    .keys = (const Key[]){{"Up", "the access before this one", press_earlier},
                          {"Down", "the access after this one", press_later},
                          {"a", "the arrays alone", press_arrays},
                          {"l", "the lanes alone", press_access},
                          {0}},
    .state_bytes = sizeof(Stepping),
};
