#include "sim/host/workers.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    Workers *all;
    GThread *thread;
    atomic_uint next_task; // of its own share
} Worker;

struct Workers {
    unsigned count;
    Worker *each;
    GMutex lock;
    GCond opened, drained;
    unsigned round, busy;
    bool open, quitting;
    Task *task;
    void *context;
    unsigned task_count;
};

static unsigned share_start(const Workers *workers, unsigned worker) {
    return worker * workers->task_count / workers->count;
}

// Its own share first, whose state is likely still in this core's cache; then the others'.
static void work(Workers *workers, unsigned worker) {
    for (unsigned i = 0; i < workers->count; i++) {
        unsigned owner = (worker + i) % workers->count, end = share_start(workers, owner + 1);
        for (unsigned task; (task = atomic_fetch_add(&workers->each[owner].next_task, 1)) < end;)
            workers->task(workers->context, task, worker);
    }
}

static void *serve(void *data) {
    Worker *worker = data;
    Workers *workers = worker->all;
    unsigned last_round = 0;
    g_mutex_lock(&workers->lock);
    while (!workers->quitting) {
        if (!workers->open || workers->round == last_round) {
            g_cond_wait(&workers->opened, &workers->lock);
            continue;
        }
        last_round = workers->round;
        workers->busy++;
        g_mutex_unlock(&workers->lock);
        work(workers, (unsigned)(worker - workers->each));
        g_mutex_lock(&workers->lock);
        if (--workers->busy == 0)
            g_cond_signal(&workers->drained);
    }
    g_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_new(unsigned count) {
    Workers *workers = g_new0(Workers, 1);
    workers->count = count;
    workers->each = g_new0(Worker, count);
    g_mutex_init(&workers->lock);
    g_cond_init(&workers->opened);
    g_cond_init(&workers->drained);
    return workers;
}

void workers_free(Workers *workers) {
    g_mutex_lock(&workers->lock);
    workers->quitting = true;
    g_cond_broadcast(&workers->opened);
    g_mutex_unlock(&workers->lock);
    for (unsigned i = 1; i < workers->count; i++)
        if (workers->each[i].thread)
            g_thread_join(workers->each[i].thread);
    g_mutex_clear(&workers->lock);
    g_cond_clear(&workers->opened);
    g_cond_clear(&workers->drained);
    g_free(workers->each);
    g_free(workers);
}

void workers_run(Workers *workers, Task *task, void *context, unsigned task_count) {
    g_mutex_lock(&workers->lock);
    workers->task = task;
    workers->context = context;
    workers->task_count = task_count;
    for (unsigned i = 0; i < workers->count; i++) {
        Worker *worker = &workers->each[i];
        atomic_store(&worker->next_task, share_start(workers, i));
        // A thread that cannot start leaves its share to the others.
        if (i > 0 && !worker->all) {
            worker->all = workers;
            worker->thread = g_thread_try_new("gpusim", serve, worker, NULL);
        }
    }
    workers->round++;
    workers->open = true;
    g_cond_broadcast(&workers->opened);
    g_mutex_unlock(&workers->lock);

    work(workers, 0);

    // Only threads that took a task are waited for, not those that have yet to wake.
    g_mutex_lock(&workers->lock);
    workers->open = false;
    while (workers->busy)
        g_cond_wait(&workers->drained, &workers->lock);
    g_mutex_unlock(&workers->lock);
}
