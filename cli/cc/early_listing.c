#include "cli/cc/early_listing.h"

#include "front/cuda/machine_code.h"
#include "front/cuda/workspace.h"

#include <glib/gstdio.h>
#include <string.h>

enum { LOOK_EVERY_US = 5000 };

struct EarlyListings {
    GPtrArray *threads;
    GAsyncQueue *stop; // an item in it ends the present watch; NULL if there is none
};

typedef struct {
    char *folder;
    GAsyncQueue *stop;
} Lookout;

static void join(void *thread) {
    g_thread_join(thread);
}

EarlyListings *early_listings_new(void) {
    return g_memdup2(&(EarlyListings){.threads = g_ptr_array_new_with_free_func(join)},
                     sizeof(EarlyListings));
}

void early_listings_free(EarlyListings *listings) {
    g_ptr_array_unref(listings->threads);
    g_free(listings);
}

static void *list_ptx(void *text) {
    machine_code_prepare(text, strlen(text), true);
    g_free(text);
    return NULL;
}

void early_listings_add_ptx(EarlyListings *listings, const char *text) {
    if (listings)
        g_ptr_array_add(listings->threads, g_thread_new("listing", list_ptx, g_strdup(text)));
}

// The path of a file there that has that ending and is not empty, or NULL.
static char *find_written(const char *folder, const char *ending) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_str_has_suffix(name, ending) && g_stat(path, &status) == 0 && status.st_size)
            return g_steal_pointer(&path);
    }
    return NULL;
}

// nvcc makes the fat binary from the finished cubin.
static bool take_cubin(const char *folder, GString *cubin) {
    g_autofree char *fatbin = find_written(folder, ".fatbin.c");
    g_autofree char *path = fatbin ? find_written(folder, ".cubin") : NULL;
    return path && append_file(path, cubin);
}

static void *list_cubin(void *data) {
    g_autofree Lookout *lookout = data;
    g_autofree char *folder = lookout->folder;
    g_autoptr(GAsyncQueue) stop = lookout->stop;
    g_autoptr(GString) cubin = g_string_new(NULL);
    while (!g_async_queue_timeout_pop(stop, LOOK_EVERY_US))
        if (take_cubin(folder, cubin)) {
            machine_code_prepare(cubin->str, cubin->len, false);
            break;
        }
    return NULL;
}

void early_listings_watch_nvcc(EarlyListings *listings, const char *folder) {
    if (!listings)
        return;
    listings->stop = g_async_queue_new();
    Lookout lookout = {g_strdup(folder), g_async_queue_ref(listings->stop)};
    g_ptr_array_add(listings->threads,
                    g_thread_new("listing", list_cubin, g_memdup2(&lookout, sizeof lookout)));
}

void early_listings_stop_watching(EarlyListings *listings) {
    if (!listings)
        return;
    g_async_queue_push(listings->stop, listings);
    g_clear_pointer(&listings->stop, g_async_queue_unref);
}
