#include "front/cuda/cache_folder.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <utime.h>

enum {
    MAX_CACHE_BYTES = 256 << 20,
    IN_USE_SECONDS = 60, // another gpusim may be about to run so new a program
};

char *cache_path(const char *key, const char *extension) {
    return g_strconcat(g_get_user_cache_dir(), "/" PACKAGE "/", key, extension, NULL);
}

void cache_digest(GChecksum *sum, const char *text) {
    text = text ? text : "\1";
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

// Asking a compiler for its version would cost more than all the rest.
void cache_digest_tool(GChecksum *sum, const char *path) {
    GStatBuf status = {0};
    if (path)
        g_stat(path, &status);
    const int64_t marks[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    cache_digest(sum, path);
    g_checksum_update(sum, (const guchar *)marks, sizeof marks);
}

bool cache_store(const char *path, const char *text) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0700) == 0 &&
           g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
}

bool cache_touch(const char *path) {
    return g_utime(path, NULL) == 0;
}

typedef struct {
    char *path;
    GStatBuf status;
} Entry;

static int newest_first(const void *first, const void *second) {
    time_t a = ((const Entry *)first)->status.st_mtime,
           b = ((const Entry *)second)->status.st_mtime;
    return (a < b) - (a > b);
}

void cache_trim(void) {
    g_autofree char *folder = cache_path("", "");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        Entry entry = {.path = g_build_filename(folder, name, NULL)};
        g_lstat(entry.path, &entry.status);
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, newest_first);
    int64_t bytes = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        bytes += entry->status.st_size;
        if (bytes > MAX_CACHE_BYTES && time(NULL) - entry->status.st_mtime > IN_USE_SECONDS)
            g_unlink(entry->path);
        g_free(entry->path);
    }
}
