// Selecting by name, as the command line and tours do.
#include "sim/ini.h"
#include "sim/trace/selection.h"
#include "viz/session/session.h"

#define KEYS "core sm block warp thread line run array element panel"
typedef enum { BY_RUN = 6, BY_ARRAY, BY_ELEMENT, BY_PANEL } OwnKey; // the rest are a Selection's

static SelectionKey unit_key(const Side *side) {
    return side->machine->arch == ARCH_GPU ? KEY_SM : KEY_CORE;
}

static void select_one(Side *side, SelectionKey key, uint64_t value) {
    Focus *focus = &side->focus;
    if (key == unit_key(side))
        focus->unit = (unsigned)MIN(value, machine_units(side->machine) - 1);
    if (key == KEY_BLOCK)
        focus->block = (int64_t)value;
    if (key == KEY_WARP)
        focus->warp = (int)value;
    if (key == KEY_LINE)
        focus->line = side_find_line(side, (int)value);
    if (key == KEY_THREAD)
        side_select_thread(side, value);
}

// Each of these returns NULL, or why the side has no such thing.

static char *select_issues(Side *side, const Condition *condition) {
    char *obstacle =
        condition_obstacle(condition, side->program, side->machine, side_warp_size(side));
    if (!obstacle)
        select_one(side, condition->key, condition->first);
    return obstacle;
}

static char *select_array(Side *side, const char *name) {
    side->focus.array = program_find_array(side->program, name);
    return side->focus.array == NONE ? g_strdup_printf("%s has no such array", side->program->file)
                                     : NULL;
}

// Of the selected array, or else of the first output.
static char *select_element(Side *side, uint64_t element) {
    const Program *program = side->program;
    for (unsigned i = 0; side->focus.array == NONE && i < program->array_count; i++)
        if (array_is_output(&program->arrays[i]))
            side->focus.array = (int)i;
    if (side->focus.array == NONE || element >= program->arrays[side->focus.array].elements)
        return g_strdup("the array has no such element");
    side->focus.element = (int64_t)element;
    return NULL;
}

static char *select_run(Session *session, uint64_t number) {
    if (number < 1 || number > session->side_count)
        return g_strdup_printf("runs are numbered 1 to %u", session->side_count);
    session->active = (unsigned)number - 1;
    return NULL;
}

static char *select_panel(Session *session, const char *name) {
    int panel = ini_choice(name, PANEL_NAMES);
    if (panel < 0)
        return g_strdup("the panels are " PANEL_NAMES);
    session->enlarged = (Panel)panel;
    return NULL;
}

// It is enough that one side has it.
static char *select_in_sides(Session *session, const char *key, const char *value) {
    int choice = ini_choice(key, KEYS);
    guint64 number = 0;
    if (choice < 0)
        return g_strdup("the keys are " KEYS);
    if (choice == BY_PANEL)
        return select_panel(session, value);
    if (choice != BY_ARRAY && !g_ascii_string_to_unsigned(value, 10, 0, INT64_MAX, &number, NULL))
        return g_strdup("one whole number is needed");
    if (choice == BY_RUN)
        return select_run(session, number);
    static const SelectionKey keys[BY_RUN] = {KEY_CORE, KEY_SM,     KEY_BLOCK,
                                              KEY_WARP, KEY_THREAD, KEY_LINE};
    g_autofree char *reason = NULL;
    bool selected = false;
    for (Side *side = session->sides; side < session->sides + session->side_count; side++) {
        g_autofree char *obstacle =
            choice == BY_ARRAY ? select_array(side, value)
            : choice == BY_ELEMENT
                ? select_element(side, number)
                : select_issues(side, &(Condition){keys[choice], number, number});
        selected |= !obstacle;
        // That the other side is of the wrong kind is the lesser reason.
        if (!reason ||
            (choice < BY_RUN && keys[choice] == unit_key(side) && !session_has_rivals(session))) {
            g_free(reason);
            reason = g_steal_pointer(&obstacle);
        }
    }
    return selected ? NULL : g_steal_pointer(&reason);
}

bool session_select(Session *session, const char *key, const char *value,
                    Diagnostics *diagnostics) {
    g_autofree char *obstacle = select_in_sides(session, key, value);
    if (obstacle)
        diagnostics_add(diagnostics, DIAG_USAGE, NULL, NOWHERE, "cannot select %s=%s: %s", key,
                        value, obstacle);
    return !obstacle;
}
