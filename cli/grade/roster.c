#include "cli/grade/roster.h"

#include "front/string_list.h"
#include "sim/bundle.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define NO_SOURCE "there is no .s or .cu file here"

typedef struct {
    GPtrArray *entries;
    struct stat specification;
} Search;

static void entry_free(void *data) {
    Entry *entry = data;
    g_free(entry->path);
    g_free(entry->refusal);
    g_free(entry);
}

static void add(GPtrArray *entries, const char *path, const char *refusal) {
    Entry entry = {g_strdup(path), g_strdup(refusal)};
    g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
}

static bool is_source(const char *path) {
    return is_cuda_source(path) || source_has_extension(BUNDLE_PROGRAMS, path);
}

static const char *refusal_of(const char *path, const struct stat *status) {
    if (S_ISLNK(status->st_mode)) // it could lead to the solution
        return "this is a link to another file; submit the file itself";
    if (!S_ISREG(status->st_mode))
        return "this is not an ordinary file";
    return is_source(path) ? NULL : "the name of a submission must end in .s or .cu";
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Leaves out what file managers and archivers add.
static Strings *list_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    Strings *paths = strings_new();
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (!g_regex_match_simple("^(\\.|__MACOSX$|Thumbs.db$|desktop.ini$)", name, G_REGEX_RAW, 0))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_names);
    return paths;
}

// At the top, each file or folder is taken for a student's. Below it, only sources count.
static void search_folder(Search *search, const char *folder, bool is_top) {
    g_autoptr(Strings) paths = list_folder(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = strings_at(paths, i);
        unsigned before = search->entries->len;
        struct stat status;
        if (lstat(path, &status) != 0)
            add(search->entries, path, g_strerror(errno));
        else if (status.st_dev == search->specification.st_dev &&
                 status.st_ino == search->specification.st_ino)
            continue;
        else if (S_ISDIR(status.st_mode))
            search_folder(search, path, false);
        else if (is_top || is_source(path))
            add(search->entries, path, refusal_of(path, &status));
        if (is_top && search->entries->len == before)
            add(search->entries, path, NO_SOURCE);
    }
}

GPtrArray *roster_new(char *const *paths, const char *specification, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    Search search = {.entries = entries};
    stat(specification, &search.specification); // a bundled one is in no folder
    for (; *paths; paths++) {
        struct stat status;
        unsigned before = entries->len;
        if (stat(*paths, &status) != 0) {
            diagnostics_add(diagnostics, DIAG_FILE, *paths, NOWHERE, "cannot read this file: %s",
                            g_strerror(errno));
            return NULL;
        }
        if (S_ISDIR(status.st_mode))
            search_folder(&search, *paths, true);
        else if (lstat(*paths, &status) == 0)
            add(entries, *paths, refusal_of(*paths, &status));
        if (entries->len == before)
            add(entries, *paths, NO_SOURCE);
    }
    return g_steal_pointer(&entries);
}

void roster_keep_one(GPtrArray *roster, const char *folder) {
    for (unsigned i = roster->len; i-- > 0 && roster->len > 1;)
        if (((Entry *)roster->pdata[i])->refusal)
            g_ptr_array_remove_index(roster, i);
    if (roster->len == 1)
        return;
    g_autofree char *refusal =
        g_strdup_printf("there are %u .s or .cu files here; submit just one", roster->len);
    g_ptr_array_set_size(roster, 0);
    add(roster, folder, refusal);
}
