// The lines of a tour file. Unlike an INI file's, its keys repeat and its values are prose,
// where ';' and '#' are plain text.
#include "isa/text.h"
#include "sim/ini.h"
#include "viz/tour/tour.h"

#include <string.h>

#define KEYS "format scene view step say"
typedef enum { KEY_FORMAT, KEY_SCENE, KEY_VIEW, KEY_STEP, KEY_SAY } TourKey;

typedef struct {
    TourKey key;
    int line;
    GString *value;
} Entry;

bool tour_refuse(const Tour *tour, int line, Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *added =
        diagnostics_addv(diagnostics, DIAG_SYNTAX, tour->file, (Place){line, 0}, format, arguments);
    va_end(arguments);
    added->source_line = line ? g_strdup(tour->lines[line - 1]) : NULL;
    return false;
}

static void clear_entry(void *entry) {
    g_string_free(((Entry *)entry)->value, true);
}

static bool refuse_key(const Tour *tour, int line, const char *name, Diagnostics *diagnostics) {
    g_auto(GStrv) keys = g_strsplit(KEYS, " ", 0);
    Suggestion suggestion = {.wrong = name};
    for (char **key = keys; *key; key++)
        suggestion_offer(&suggestion, *key);
    g_autofree char *hint = suggestion_text(&suggestion);
    return tour_refuse(tour, line, diagnostics,
                       "a line must begin with 'scene:', 'view:', 'step:' or 'say:'%s",
                       *hint ? hint : "; to continue the line above, indent this one");
}

// A line is a key and its value, a comment, or if it is indented further than the key above, the
// rest of that key's value.
static bool read_entries(const Tour *tour, GArray *entries, Diagnostics *diagnostics) {
    size_t key_indent = 0;
    for (int line = 1; tour->lines[line - 1]; line++) {
        g_autoptr(GString) whole = g_string_new(tour->lines[line - 1]);
        g_string_replace(whole, "\u00A0", " ", 0); // a no-break space, as pasted from a web page
        size_t indent = strspn(g_strdelimit(whole->str, "\t", ' '), " ");
        char *text = g_strstrip(whole->str), *colon = strchr(text, ':');
        g_autofree char *name = g_strchomp(g_strndup(text, strcspn(text, ":=")));
        int key = colon == text + strcspn(text, ":=") ? ini_choice(name, KEYS) : -1;
        bool continues = entries->len && indent > key_indent;
        if (!*text || *text == '#')
            continue;
        if (key < 0 && !continues)
            return refuse_key(tour, line, name, diagnostics);
        if (key < 0) {
            GString *value = g_array_index(entries, Entry, entries->len - 1).value;
            g_string_append_printf(value, "%s%s", value->len ? " " : "", text);
            continue;
        }
        Entry entry = {(TourKey)key, line, g_string_new(g_strchug(colon + 1))};
        g_array_append_val(entries, entry);
        key_indent = indent;
    }
    return true;
}

static bool check_format(const Tour *tour, const GArray *entries, Diagnostics *diagnostics) {
    const Entry *first = entries->len ? &g_array_index(entries, Entry, 0) : NULL;
    guint64 format;
    if (!first || first->key != KEY_FORMAT ||
        !g_ascii_string_to_unsigned(first->value->str, 10, 1, UINT32_MAX, &format, NULL))
        return tour_refuse(tour, first ? first->line : 0, diagnostics,
                           "a tour must begin with 'format: %d'", TOUR_FORMAT);
    return format <= TOUR_FORMAT ||
           tour_refuse(tour, first->line, diagnostics,
                       "this tour needs a newer gpusim; this one reads format %d", TOUR_FORMAT);
}

typedef struct {
    Tour *tour;
    Diagnostics *diagnostics;
    const Entry *scene; // the latest
    bool said;          // the latest page has words of its own
} Reader;

static TourPage *last_page(const Reader *reader) {
    return tour_page(reader->tour, reader->tour->pages->len - 1);
}

static bool fits(const Reader *reader, const Entry *entry, long longest) {
    long length = g_utf8_strlen(entry->value->str, -1);
    return length <= longest ||
           tour_refuse(reader->tour, entry->line, reader->diagnostics,
                       "this has %ld characters, and the window has room for %ld%s", length,
                       longest,
                       entry->key == KEY_SAY ? "; give the rest a 'step:' of its own" : "");
}

static bool scene_is_complete(const Reader *reader) {
    return !reader->scene || last_page(reader)->settings ||
           tour_refuse(reader->tour, reader->scene->line, reader->diagnostics,
                       "this scene needs a 'view:' before any 'step:', as in 'view: matadd.s'");
}

static bool begin_scene(Reader *reader, const Entry *entry) {
    if (!scene_is_complete(reader) || !fits(reader, entry, LONGEST_TITLE))
        return false;
    if (!entry->value->len)
        return tour_refuse(reader->tour, entry->line, reader->diagnostics, "a scene needs a title");
    TourPage page = {.scene = ++reader->tour->scene_count, .step = 1, .text = g_strdup("")};
    page.title = g_strdup_printf("%u. %s", page.scene, entry->value->str);
    g_array_append_val(reader->tour->pages, page);
    reader->scene = entry;
    reader->said = false;
    return true;
}

// A step, or a further view, keeps the words of the page before until it is given its own.
static TourPage *add_page(Reader *reader) {
    const TourPage *before = last_page(reader);
    TourPage page = {.scene = before->scene,
                     .step = before->step + 1,
                     .title = g_strdup(before->title),
                     .text = g_strdup(before->text)};
    g_array_append_val(reader->tour->pages, page);
    reader->said = false;
    return last_page(reader);
}

static bool read_view(Reader *reader, const Entry *entry) {
    TourPage *page = last_page(reader)->settings ? add_page(reader) : last_page(reader);
    page->line = entry->line;
    return tour_read_setting(reader->tour, entry->value->str, NULL, page, reader->diagnostics);
}

static bool read_step(Reader *reader, const Entry *entry) {
    if (!scene_is_complete(reader))
        return false;
    TourPage *page = add_page(reader);
    page->line = entry->line;
    return tour_read_setting(reader->tour, entry->value->str, page - 1, page, reader->diagnostics);
}

static bool read_saying(Reader *reader, const Entry *entry) {
    if (reader->said)
        return tour_refuse(
            reader->tour, entry->line, reader->diagnostics,
            "this is a second 'say:'; put a 'step:' before it, or indent it to continue the first");
    reader->said = true;
    g_free(last_page(reader)->text);
    last_page(reader)->text = g_strdup(entry->value->str);
    return fits(reader, entry, LONGEST_SAYING);
}

static bool read_entry(Reader *reader, const Entry *entry) {
    if (entry->key == KEY_FORMAT)
        return tour_refuse(reader->tour, entry->line, reader->diagnostics,
                           "'format:' is given twice");
    if (entry->key == KEY_SCENE)
        return begin_scene(reader, entry);
    if (!reader->scene)
        return tour_refuse(reader->tour, entry->line, reader->diagnostics,
                           "this needs a 'scene:' above it");
    return (entry->key == KEY_VIEW   ? read_view
            : entry->key == KEY_STEP ? read_step
                                     : read_saying)(reader, entry);
}

static void clear_page(void *data) {
    TourPage *page = data;
    g_free(page->title);
    g_free(page->text);
    g_strfreev(page->settings);
    g_strfreev(page->selections);
}

Tour *tour_read(const Source *source, Diagnostics *diagnostics) {
    g_autoptr(Tour) tour = g_new(Tour, 1);
    *tour = (Tour){.file = g_strdup(source->path),
                   .folder = source->bundled ? NULL : g_path_get_dirname(source->path),
                   .lines = g_strsplit_set(source->text, "\n", 0),
                   .pages = g_array_new(false, false, sizeof(TourPage))};
    g_array_set_clear_func(tour->pages, clear_page);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    if (!read_entries(tour, entries, diagnostics) || !check_format(tour, entries, diagnostics))
        return NULL;
    Reader reader = {.tour = tour, .diagnostics = diagnostics};
    for (unsigned i = 1; i < entries->len; i++)
        if (!read_entry(&reader, &g_array_index(entries, Entry, i)))
            return NULL;
    if (!reader.scene)
        tour_refuse(tour, 0, diagnostics,
                    "this tour has no 'scene:'; 'gpusim show " DEFAULT_TOUR
                    ".tour' prints a model");
    return reader.scene && scene_is_complete(&reader) ? g_steal_pointer(&tour) : NULL;
}

void tour_free(Tour *tour) {
    g_free(tour->file);
    g_free(tour->folder);
    g_strfreev(tour->lines);
    g_array_unref(tour->pages);
    g_free(tour);
}
