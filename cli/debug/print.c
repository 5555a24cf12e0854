// The commands that show values.
#include "cli/debug/debugger.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LANES_A_ROW = 8 };

typedef struct {
    unsigned number;
    char format;
    Query *query;
} Display;

static bool format_query(Query *query, const Viewpoint *view, char format, GString *out,
                         Diagnostics *diagnostics) {
    Datum datum = {0};
    if (!query_datum(query, view, &datum, diagnostics))
        return false;
    datum_format(view, &datum, format, out);
    return true;
}

void show_named(const Viewpoint *view, const char *name, char format) {
    g_autoptr(Diagnostics) problems = diagnostics_new();
    g_autoptr(GString) value = g_string_new(NULL);
    Datum datum = {0};
    if (name_look_up(view, name, &datum, problems)) {
        datum_format(view, &datum, format, value);
        printf("%s = %s\n", name, value->str);
    } else {
        puts(((Diagnostic *)problems->pdata[0])->message);
    }
}

// threadIdx and its kin, without a .x.
static bool show_triple(const Viewpoint *view, const char *name) {
    for (Special special = 0; special < SPECIAL_WARP_SIZE; special += 3) {
        if (strcmp(words("%s.x", name).text, special_name(special)) != 0)
            continue;
        printf("%s = ", name);
        for (unsigned axis = 0; axis < 3; axis++)
            printf("%s%c = %" PRIu64, axis ? ", " : "{", 'x' + axis,
                   datum_bits(view, &(Datum){.kind = DATUM_SPECIAL, .index = special + axis}));
        puts("}");
        return true;
    }
    return false;
}

// A structure is its members, which have names of their own.
static bool show_members(const Viewpoint *view, const char *name, char format) {
    g_autofree char *prefix = g_strconcat(name, ".", NULL);
    bool any = false;
    for (unsigned i = 0; i < view->kernel->variable_count; i++) {
        const Variable *member = &view->kernel->variables[i];
        if (g_str_has_prefix(member->name, prefix) && variable_is_visible(view, member)) {
            show_named(view, member->name, format);
            any = true;
        }
    }
    return any;
}

bool debug_print(Debugger *d, const char *arguments) {
    char format;
    if (!take_format(&arguments, &format, d->errors))
        return false;
    Viewpoint view = debugger_view(d);
    if (show_triple(&view, arguments) || show_members(&view, arguments, format))
        return true;
    g_autoptr(Query) query = query_new(arguments, d->errors);
    g_autoptr(GString) value = g_string_new(NULL);
    if (!query || !format_query(query, &view, format, value, d->errors))
        return false;
    printf("%s = %s\n", arguments, value->str);
    return true;
}

// x/8x A[4] is print/x A[4]@8.
bool debug_examine(Debugger *d, const char *arguments) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^(?:/(\\d*)[bhwg]?([a-z]?)[bhwg]?)?\\s*&?(.+)$", arguments, 0, 0);
    if (g_strv_length(parts) < 4)
        return refuse_usage(d->errors, "say what to examine, as in 'x/8 A[4]'");
    g_autofree char *slice = g_strdup_printf(
        "%s%s%s%s%s@%s", *parts[2] ? "/" : "", parts[2], *parts[2] ? " " : "", parts[3],
        g_str_has_suffix(parts[3], "]") ? "" : "[0]", *parts[1] ? parts[1] : "1");
    return debug_print(d, slice);
}

// Each lane is asked where it stands itself, since that decides what its names mean.
static GPtrArray *lane_values(Debugger *d, Query *query, char format) {
    Viewpoint view = debugger_view(d);
    uint32_t first = viewpoint_warp_start(&view);
    uint32_t end = MIN(first + view.warp_size, (uint32_t)dim3_volume(view.launch->block));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Diagnostics) problems = diagnostics_new();
    uint32_t pc = view.pc;
    for (uint32_t thread = first; thread < end; thread++) {
        viewpoint_turn(&view, thread);
        bool together = view.life == THREAD_LIVE && view.pc == pc;
        Datum datum = {0};
        if (!query_datum(query, &view, &datum, problems)) {
            g_ptr_array_add(values, g_strdup("-"));
            continue;
        }
        if (datum.rank && !refuse_usage(d->errors, "name one element, not an array"))
            return NULL;
        Words value =
            words_bits(datum_bits(&view, &datum), datum.is_pointer ? TYPE_U64 : datum.type,
                       datum.is_pointer ? 'x' : format);
        g_ptr_array_add(values, g_strdup_printf(together || d->frame ? "%s" : "(%s)", value.text));
    }
    if (problems->len < values->len)
        return g_steal_pointer(&values);
    refuse_usage(d->errors, "%s", ((Diagnostic *)problems->pdata[0])->message);
    return NULL;
}

bool debug_lanes(Debugger *d, const char *arguments) {
    char format;
    if (!*arguments)
        return info_lanes(d, "");
    g_autoptr(Query) query =
        take_format(&arguments, &format, d->errors) ? query_new(arguments, d->errors) : NULL;
    g_autoptr(GPtrArray) values = query ? lane_values(d, query, format) : NULL;
    if (!values)
        return false;
    size_t width = 0;
    for (unsigned lane = 0; lane < values->len; lane++)
        width = MAX(width, strlen(values->pdata[lane]));
    unsigned row = width > 9 ? LANES_A_ROW / 2 : LANES_A_ROW;
    for (unsigned lane = 0; lane < values->len; lane++) {
        if (lane % row == 0)
            printf("lane %2u:", lane);
        printf(" %*s%s", (int)width, (char *)values->pdata[lane],
               (lane + 1) % row == 0 || lane + 1 == values->len ? "\n" : "");
    }
    return true;
}

void show_type(const Datum *datum) {
    printf("%s%s", datum->type ? type_name(datum->type) : "void", datum->is_pointer ? " *" : "");
    for (unsigned i = 0; i < datum->rank; i++)
        printf("[%" PRIu64 "]", datum->size[i]);
    if (datum->kind == DATUM_MEMORY)
        printf(", in %s memory", space_name(datum->region.space));
    putchar('\n');
}

bool debug_whatis(Debugger *d, const char *arguments) {
    Viewpoint view = debugger_view(d);
    g_autoptr(Query) query = query_new(arguments, d->errors);
    Datum datum = {0};
    if (!query || !query_datum(query, &view, &datum, d->errors))
        return false;
    show_type(&datum);
    return true;
}

void display_free(void *display) {
    query_free(((Display *)display)->query);
    g_free(display);
}

// As in gdb, one that means nothing here is left out.
static bool show_display(Debugger *d, Display *display, Diagnostics *diagnostics) {
    Viewpoint view = debugger_view(d);
    g_autoptr(GString) value = g_string_new(NULL);
    if (!format_query(display->query, &view, display->format, value, diagnostics))
        return false;
    printf("%u: %s = %s\n", display->number, query_text(display->query), value->str);
    return true;
}

void show_displays(Debugger *d) {
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    for (unsigned i = 0; i < d->displays->len; i++)
        show_display(d, d->displays->pdata[i], ignored);
}

bool debug_display(Debugger *d, const char *arguments) {
    if (!*arguments) {
        show_displays(d);
        return true;
    }
    Display display = {.number = d->displays_made + 1};
    if (!take_format(&arguments, &display.format, d->errors) ||
        !(display.query = query_new(arguments, d->errors)))
        return false;
    if (!show_display(d, &display, d->errors)) {
        query_free(display.query);
        return false;
    }
    d->displays_made++;
    g_ptr_array_add(d->displays, g_memdup2(&display, sizeof display));
    return true;
}

bool debug_undisplay(Debugger *d, const char *arguments) {
    unsigned before = d->displays->len;
    for (unsigned i = before; i--;)
        if (!*arguments ||
            strcmp(arguments, words("%u", ((Display *)d->displays->pdata[i])->number).text) == 0)
            g_ptr_array_remove_index(d->displays, i);
    return !*arguments || d->displays->len < before ||
           refuse_usage(d->errors, "there is no display number '%s'", arguments);
}

bool info_display(Debugger *d, const char *arguments) {
    (void)arguments;
    for (unsigned i = 0; i < d->displays->len; i++) {
        const Display *display = d->displays->pdata[i];
        printf("%u: %s\n", display->number, query_text(display->query));
    }
    if (!d->displays->len)
        puts("Nothing is on display.");
    return true;
}
