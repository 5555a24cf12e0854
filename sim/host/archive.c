#include "sim/host/archive.h"
#include "isa/bits.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

typedef struct {
    unsigned hash, references;
    const uint8_t *bytes; // its own, just after it, unless it is only a key to look up
} Page;

struct PageStore {
    GMutex lock;
    GHashTable *pages;
    size_t other_bytes;
};

// Whole pages of each piece of state are shared, and what is left over is packed together.
struct Snapshot {
    PageStore *store;
    GPtrArray *pages;
    GByteArray *rest;
};

struct Archive {
    Snapshot *saving;
    const Snapshot *restoring;
    size_t next_page, next_byte;
};

static unsigned page_hash(const void *page) {
    return ((const Page *)page)->hash;
}

static gboolean pages_equal(const void *a, const void *b) {
    return a == b || memcmp(((const Page *)a)->bytes, ((const Page *)b)->bytes, PAGE_BYTES) == 0;
}

// Four chains at once, since one multiply after another would be slower than memory.
static unsigned hash_bytes(const uint8_t *bytes) {
    uint64_t chains[4] = {0}, words[4];
    for (size_t at = 0; at < PAGE_BYTES; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        for (size_t i = 0; i < 4; i++) {
            uint64_t mixed = spread_bits(chains[i] ^ words[i]);
            chains[i] = mixed ^ mixed >> 32;
        }
    }
    return (unsigned)(chains[0] + 3 * chains[1] + 5 * chains[2] + 7 * chains[3]);
}

PageStore *page_store_new(void) {
    PageStore *store = g_new0(PageStore, 1);
    g_mutex_init(&store->lock);
    store->pages = g_hash_table_new_full(page_hash, pages_equal, g_free, NULL);
    return store;
}

void page_store_free(PageStore *store) {
    g_hash_table_unref(store->pages);
    g_mutex_clear(&store->lock);
    g_free(store);
}

size_t page_store_bytes(PageStore *store) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    return g_hash_table_size(store->pages) * (sizeof(Page) + PAGE_BYTES) + store->other_bytes;
}

static Page *share_page(PageStore *store, const uint8_t *bytes) {
    Page key = {hash_bytes(bytes), 0, bytes};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    Page *page = g_hash_table_lookup(store->pages, &key);
    if (!page) {
        page = g_malloc(sizeof(Page) + PAGE_BYTES);
        *page = (Page){key.hash, 0, memcpy(page + 1, bytes, PAGE_BYTES)};
        g_hash_table_add(store->pages, page);
    }
    page->references++;
    return page;
}

bool archive_restoring(const Archive *archive) {
    return archive->restoring != NULL;
}

void archive_bytes(Archive *archive, void *data, size_t bytes) {
    uint8_t *at = data;
    for (; bytes >= PAGE_BYTES; at += PAGE_BYTES, bytes -= PAGE_BYTES) {
        if (archive->saving) {
            g_ptr_array_add(archive->saving->pages, share_page(archive->saving->store, at));
            continue;
        }
        // Comparing first leaves the host's untouched pages unmapped.
        const Page *page = archive->restoring->pages->pdata[archive->next_page++];
        if (memcmp(at, page->bytes, PAGE_BYTES) != 0)
            memcpy(at, page->bytes, PAGE_BYTES);
    }
    if (bytes && archive->saving)
        g_byte_array_append(archive->saving->rest, at, (unsigned)bytes);
    else if (bytes)
        memcpy(at, archive->restoring->rest->data + archive->next_byte, bytes);
    archive->next_byte += bytes;
}

static size_t unshared_bytes(const Snapshot *snapshot) {
    return snapshot->rest->len + snapshot->pages->len * sizeof(Page *);
}

Snapshot *snapshot_take(PageStore *store, Archiver *archiver, void *state) {
    Snapshot *snapshot = g_atomic_rc_box_new(Snapshot);
    *snapshot = (Snapshot){store, g_ptr_array_new(), g_byte_array_new()};
    archiver(state, &(Archive){.saving = snapshot});
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    store->other_bytes += unshared_bytes(snapshot);
    return snapshot;
}

void snapshot_restore(const Snapshot *snapshot, Archiver *archiver, void *state) {
    archiver(state, &(Archive){.restoring = snapshot});
}

Snapshot *snapshot_ref(Snapshot *snapshot) {
    return g_atomic_rc_box_acquire(snapshot);
}

static void snapshot_clear(void *data) {
    Snapshot *snapshot = data;
    PageStore *store = snapshot->store;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    for (unsigned i = 0; i < snapshot->pages->len; i++) {
        Page *page = snapshot->pages->pdata[i];
        if (--page->references == 0)
            g_hash_table_remove(store->pages, page);
    }
    store->other_bytes -= unshared_bytes(snapshot);
    g_ptr_array_unref(snapshot->pages);
    g_byte_array_unref(snapshot->rest);
}

void snapshot_unref(Snapshot *snapshot) {
    g_atomic_rc_box_release_full(snapshot, snapshot_clear);
}

size_t snapshot_bytes(const Snapshot *snapshot) {
    return (size_t)snapshot->pages->len * PAGE_BYTES + snapshot->rest->len;
}
