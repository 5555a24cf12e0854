// Holds the source's #include lines to the tables of folders in docs/architecture.md.
#include "tests/test.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *parent, *folder; // "sim/" and "gpu", or "" and "sim"
    const char *allowed; // text that names the parent's other folders, such as "`sim`, `isa`"
} Rule;

static void check_file(const char *path, const Rule *rule) {
    g_autofree char *text = NULL;
    REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *pattern = g_strdup_printf("^#include \"%s(\\w+)/", rule->parent);
    g_autoptr(GRegex) include = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *quoted = g_strdup_printf(*rule->parent ? "`%s/`" : "`%s`", parts[1]),
                        *used = g_build_filename(SOURCE_DIR, rule->parent, parts[1], NULL);
        if (g_file_test(used, G_FILE_TEST_IS_DIR))
            check_true(strcmp(parts[1], rule->folder) == 0 || strstr(rule->allowed, quoted),
                       parts[0], path, 0);
    }
}

static void check_tree(const char *path, const Rule *rule) {
    g_autoptr(GDir) tree = g_dir_open(path, 0, NULL);
    for (const char *name; tree && (name = g_dir_read_name(tree));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (g_regex_match_simple("\\.(c|h|def)$", name, 0, 0))
            check_file(inner, rule);
        else
            check_tree(inner, rule);
    }
}

TEST(each_folder_includes_only_those_that_the_guide_allows) {
    g_autofree char *guide = NULL;
    REQUIRE(g_file_get_contents(SOURCE_DIR "/docs/architecture.md", &guide, NULL, NULL));
    *strstr(guide, "\n## ") = '\0';
    g_autoptr(GRegex) row = g_regex_new("^\\| `(\\w+)/.*\\|(.*)\\|$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(row, guide, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) cells = g_match_info_fetch_all(match);
        g_autofree char *path = g_build_filename(SOURCE_DIR, cells[1], NULL);
        if (g_hash_table_add(seen, g_strdup(cells[1])))
            check_tree(path, &(Rule){"", cells[1], cells[2]});
    }
    const char *const folders[] = {"isa", "sim", "viz", "cuda_ref", "front", "cudart", "cli"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        check_true(g_hash_table_contains(seen, folders[i]), folders[i], "the guide's table", 0);
}

TEST(each_layer_of_sim_includes_only_those_listed_before_it) {
    g_autofree char *guide = NULL;
    REQUIRE(g_file_get_contents(SOURCE_DIR "/docs/architecture.md", &guide, NULL, NULL));
    char *layers = strstr(guide, "| Layer |");
    g_autoptr(GDir) sim = g_dir_open(SOURCE_DIR "/sim", 0, NULL);
    REQUIRE(layers && sim);
    for (const char *name; (name = g_dir_read_name(sim));) {
        g_autofree char *path = g_build_filename(SOURCE_DIR, "sim", name, NULL),
                        *quoted = g_strdup_printf("`%s/`", name);
        const char *place = strstr(layers, quoted);
        g_autofree char *earlier = g_strndup(layers, place ? (size_t)(place - layers) : 0);
        check_tree(path, &(Rule){"sim/", name, earlier});
    }
}
