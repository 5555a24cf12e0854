#include "sim/exec/sharing.h"

struct Sharing {
    SharingHost host;
    GMutex lock;
    GPtrArray *reached; // of Region, which stay in place during a launch
    unsigned trials;
};

Sharing *sharing_new(SharingHost host) {
    Sharing *sharing = g_new(Sharing, 1);
    *sharing = (Sharing){.host = host, .reached = g_ptr_array_new()};
    g_mutex_init(&sharing->lock);
    return sharing;
}

static void forget_reached(Sharing *sharing) {
    for (unsigned i = 0; i < sharing->reached->len; i++) {
        Region *region = sharing->reached->pdata[i];
        if (region_is_copied(region))
            sharing->host.drop(region->address, region->data);
        region->data = region->hosts_data;
        region->unreached = true;
    }
    g_ptr_array_set_size(sharing->reached, 0);
}

void sharing_free(Sharing *sharing) {
    if (!sharing)
        return;
    g_ptr_array_unref(sharing->reached);
    g_mutex_clear(&sharing->lock);
    g_free(sharing);
}

void sharing_reach(Sharing *sharing, Region *region) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&sharing->lock);
    if (!region->unreached)
        return;
    sharing->host.reach(region->address);
    void *copy = sharing->trials ? sharing->host.copy(region->address) : NULL;
    if (copy)
        region->data = copy;
    g_ptr_array_add(sharing->reached, region);
    g_atomic_int_set(&region->unreached, false);
}

void sharing_begin_trial(Sharing *sharing) {
    if (sharing && !sharing->trials++)
        forget_reached(sharing);
}

void sharing_end_trial(Sharing *sharing) {
    if (sharing && !--sharing->trials)
        forget_reached(sharing);
}

void sharing_end_launch(Sharing *sharing) {
    if (sharing)
        forget_reached(sharing);
}
