// Memory that a host program can touch too, from another thread even during a launch. A trial, such
// as a rehearsal, runs ahead and is then taken back: the host must not see its writes, nor lose its
// own. So while a trial lasts, each shared region that it reaches has a copy in place of its data.
#pragma once

#include "sim/exec/memory.h"

// What the host program does, given a region's address. Calls come from any thread, one at a time.
typedef struct {
    void (*reach)(uint64_t address); // before a launch first touches it, and perhaps again
    void *(*copy)(uint64_t address); // NULL if there is no room; trials then use the region itself
    void (*drop)(uint64_t address, void *copy);
} SharingHost;

Sharing *sharing_new(SharingHost host);
void sharing_free(Sharing *sharing);

// For memory_find_region(), when the region is `unreached`.
void sharing_reach(Sharing *sharing, Region *region);

// These do nothing if `sharing` is NULL. Trials may nest, and need an executor of their own.
void sharing_begin_trial(Sharing *sharing);
void sharing_end_trial(Sharing *sharing);
void sharing_end_launch(Sharing *sharing);

static inline bool region_is_copied(const Region *region) {
    return region->hosts_data && region->data != region->hosts_data;
}
