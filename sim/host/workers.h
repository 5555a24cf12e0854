// Host threads that share out numbered tasks. They sleep between rounds, and the caller works too,
// so a busy host is never much slower than one thread.
#pragma once

typedef struct Workers Workers;

// `worker` is 0 on the calling thread, and below the count on any other.
typedef void Task(void *context, unsigned task, unsigned worker);

// `count` includes the caller. The others start when first needed.
Workers *workers_new(unsigned count);
void workers_free(Workers *workers);

// Returns when every task is done.
void workers_run(Workers *workers, Task *task, void *context, unsigned task_count);
