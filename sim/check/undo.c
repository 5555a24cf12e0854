#include "sim/check/undo.h"

#include "sim/host/sparse.h"

#include <string.h>

typedef struct {
    Shadow *shadow;
    const Region *region; // whose data may be a copy until the rehearsal ends
    uint64_t offset, bytes;
    uint8_t *old;          // NULL for zeros
    uint64_t *old_written; // NULL if all were written, or none
    bool was_written;      // which of those
    uint64_t rehearsed_hash;
} Page;

static uint8_t *page_data(const Page *page) {
    return page->region->data + page->offset;
}

static void clear_page(void *data) {
    Page *page = data;
    g_clear_pointer(&page->old, g_free);
    g_clear_pointer(&page->old_written, g_free);
}

Undo undo_new(void) {
    Undo undo = {g_array_new(false, false, sizeof(Page)), 1};
    g_array_set_clear_func(undo.pages, clear_page);
    return undo;
}

void undo_clear(Undo *undo) {
    g_array_unref(undo->pages);
}

bool undo_save(Undo *undo, Shadow *shadow, const Region *region, uint64_t offset) {
    if (!shadow->saved_in)
        shadow->saved_in = g_new0(uint32_t, shadow->bytes / UNDO_PAGE_BYTES + 1);
    if (shadow->saved_in[offset / UNDO_PAGE_BYTES] == undo->round)
        return true;
    shadow->saved_in[offset / UNDO_PAGE_BYTES] = undo->round;
    offset -= offset % UNDO_PAGE_BYTES;
    uint64_t end = MIN(offset + UNDO_PAGE_BYTES, shadow->bytes);
    Page page = {.shadow = shadow,
                 .region = region,
                 .offset = offset,
                 .bytes = end - offset,
                 .was_written = shadow_written_bytes(shadow, offset, 1)};
    if (!sparse_is_blank(page_data(&page), page.bytes)) {
        if (!(page.old = g_try_malloc(page.bytes)))
            return false;
        memcpy(page.old, page_data(&page), page.bytes);
    }
    if (shadow_find(shadow, offset, end, !page.was_written) < end)
        page.old_written = g_memdup2(shadow->written + offset / 64, divide_up(page.bytes, 64) * 8);
    g_array_append_val(undo->pages, page);
    return true;
}

static void restore_data(const Page *page) {
    if (page->old)
        memcpy(page_data(page), page->old, page->bytes);
    else
        memset(page_data(page), 0, page->bytes);
}

static void next_round(Undo *undo) {
    g_array_set_size(undo->pages, 0);
    undo->round++;
}

void undo_all(Undo *undo) {
    for (unsigned i = 0; i < undo->pages->len; i++) {
        const Page *page = &g_array_index(undo->pages, Page, i);
        Shadow old = {.bytes = page->bytes, .unwritten = 1, .written = page->old_written};
        restore_data(page);
        if (page->old_written)
            shadow_copy_written(page->shadow, page->offset, &old, 0, page->bytes);
        else
            shadow_set_written(page->shadow, page->offset, page->bytes, page->was_written);
    }
    next_round(undo);
}

static uint64_t hash_page(const Page *page) {
    uint64_t hash = 0;
    for (uint64_t at = 0; at < page->bytes; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, page_data(page) + at, MIN(sizeof word, page->bytes - at));
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash;
}

void undo_data(Undo *undo) {
    for (unsigned i = 0; i < undo->pages->len; i++) {
        Page *page = &g_array_index(undo->pages, Page, i);
        page->rehearsed_hash = page->shadow->unwritten ? hash_page(page) : 0;
        restore_data(page);
        clear_page(page);
    }
}

void undo_compare(Undo *undo) {
    for (unsigned i = 0; i < undo->pages->len; i++) {
        const Page *page = &g_array_index(undo->pages, Page, i);
        if (page->shadow->unwritten && hash_page(page) != page->rehearsed_hash)
            shadow_set_written(page->shadow, 0, page->shadow->bytes, true);
    }
    next_round(undo);
}
