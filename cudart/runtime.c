#include "cudart/runtime.h"

#include "cudart/api/device.h"
#include "cudart/check/guard.h"
#include "cudart/module.h"
#include "cudart/schedule.h"
#include "cudart/session.h"

#include <stdio.h>

Runtime runtime;

static unsigned depth; // of calls within calls

GRecMutex *runtime_lock(void) {
    static GRecMutex lock;
    return &lock;
}

GRecMutex *runtime_enter(void) {
    g_rec_mutex_lock(runtime_lock());
    if (!depth++)
        guard_lower();
    if (!runtime.live) {
        runtime.printed = g_string_new(NULL);
        session_begin();
        schedule_begin();
        device_reset_settings();
    }
    module_load();
    return runtime_lock();
}

void runtime_leave(GRecMutex **lock) {
    if (!--depth && runtime.checks)
        guard_raise();
    g_rec_mutex_unlock(*lock);
}

cudaError_t runtime_catch_up(void) {
    fwrite(runtime.printed->str, 1, runtime.printed->len, stdout);
    g_string_truncate(runtime.printed, 0);
    runtime.fault_seen = runtime.fault != cudaSuccess;
    return answer(runtime.fault);
}
