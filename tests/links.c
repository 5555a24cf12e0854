#include "tests/links.h"

#include "tests/test.h"

#include <glib.h>
#include <string.h>

static char *read_page(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

// A heading's anchor is its letters, digits, dashes and underscores, with dashes for spaces.
static bool has_anchor(const char *page, const char *anchor) {
    g_auto(GStrv) lines = g_strsplit(page, "\n", 0);
    for (char **line = lines; *line; line++) {
        if (**line != '#')
            continue;
        g_autoptr(GString) made = g_string_new(NULL);
        for (const char *c = g_strchug(*line + strspn(*line, "#")); *c; c++)
            if (g_ascii_isalnum(*c) || strchr(" -_", *c))
                g_string_append_c(made, *c == ' ' ? '-' : g_ascii_tolower(*c));
        if (strcmp(made->str, anchor) == 0)
            return true;
    }
    return false;
}

static void check_links(const char *path) {
    g_autofree char *page = read_page(path), *folder = g_path_get_dirname(path);
    REQUIRE(page);
    g_autoptr(GRegex) link = g_regex_new("\\]\\(([\\w./-]*)#?([\\w-]*)\\)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *target =
            *parts[1] ? g_build_filename(folder, parts[1], NULL) : g_strdup(path);
        g_autofree char *text = *parts[2] ? read_page(target) : NULL;
        bool leads = text ? has_anchor(text, parts[2]) : g_file_test(target, G_FILE_TEST_EXISTS);
        check_true(leads, parts[0], path, 0);
    }
}

void check_manual_links(const char *top) {
    g_autofree char *readme = g_build_filename(top, "README.md", NULL);
    g_autofree char *folder = g_build_filename(top, "docs", NULL);
    g_autoptr(GDir) docs = g_dir_open(folder, 0, NULL);
    REQUIRE(docs);
    check_links(readme);
    for (const char *name; (name = g_dir_read_name(docs));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".md"))
            check_links(path);
    }
}
