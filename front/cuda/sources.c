#include "front/cuda/sources.h"

#include <string.h>

typedef struct {
    int before, count; // lines of the program
} Span;

Sources *sources_new(Program *program) {
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){program, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->spans);
    g_free(sources);
}

static bool is_system_header(const char *path) {
    if (g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/lib/"))
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *header = g_build_filename(folder, "cuda_runtime.h", NULL);
    return strcmp(folder, path) != 0 &&
           (g_file_test(header, G_FILE_TEST_EXISTS) || is_system_header(folder));
}

static Span read_file(Program *program, const char *path, const char *name) {
    g_autofree char *text = NULL;
    size_t bytes;
    if (is_system_header(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &bytes, NULL))
        return (Span){0};
    g_autoptr(GString) clean = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)bytes);
    g_string_assign(clean, valid + (g_str_has_prefix(valid, "\uFEFF") ? strlen("\uFEFF") : 0));
    g_string_replace(clean, "\r\n", "\n", 0);
    g_string_replace(clean, "\r", "\n", 0);
    g_autofree char *folder = g_get_current_dir();
    bool is_below = g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
    int before = program_add_source(program,
                                    name       ? name
                                    : is_below ? path + strlen(folder) + 1
                                               : path,
                                    clean->str);
    return (Span){before, (int)program->line_count - before};
}

static Span span_of(Sources *sources, const char *path, const char *name) {
    const Span *known = g_hash_table_lookup(sources->spans, path);
    if (known)
        return *known;
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    Span span = strcmp(full, path) == 0 ? read_file(sources->program, full, name)
                                        : span_of(sources, full, name);
    g_hash_table_insert(sources->spans, g_strdup(path), g_memdup2(&span, sizeof span));
    return span;
}

void sources_add(Sources *sources, const char *path, const char *name) {
    span_of(sources, path, name);
}

int sources_number_line(void *sources, const char *path, int line) {
    Span span = span_of(sources, path, NULL);
    return line >= 1 && line <= span.count ? span.before + line : 0;
}
