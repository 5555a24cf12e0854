// Snapshots. Each part of the simulator lists its state once, in an `_archive` function that both
// saves and restores. Equal pages are stored once, however many snapshots hold them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Any thread may use a store, and the snapshots in it.
typedef struct PageStore PageStore;
typedef struct Snapshot Snapshot;
typedef struct Archive Archive;

PageStore *page_store_new(void);
void page_store_free(PageStore *store); // after its snapshots
size_t page_store_bytes(PageStore *store);

typedef void Archiver(void *state, Archive *archive);

Snapshot *snapshot_take(PageStore *store, Archiver *archiver, void *state);
void snapshot_restore(const Snapshot *snapshot, Archiver *archiver, void *state);
Snapshot *snapshot_ref(Snapshot *snapshot);
void snapshot_unref(Snapshot *snapshot);

// Of the state that it holds, shared or not.
size_t snapshot_bytes(const Snapshot *snapshot);

bool archive_restoring(const Archive *archive);
void archive_bytes(Archive *archive, void *data, size_t bytes);

#define ARCHIVE(archive, field) archive_bytes(archive, &(field), sizeof(field))
