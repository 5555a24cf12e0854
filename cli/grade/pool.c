#include "cli/grade/pool.h"

#include "cli/grade/mark.h"
#include "front/cuda/workspace.h"
#include "front/interrupt.h"
#include "front/progress.h"
#include "sim/bundle.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 200, CHUNK_BYTES = 1 << 16 };

typedef struct {
    pid_t pid; // 0 while the place is free
    unsigned entry;
    GString *heard;
    Workspace *workspace; // only for CUDA
} Worker;

typedef struct {
    Spec *spec;
    const GPtrArray *roster;
    Toolchain *tools;
    Worker *workers;
    struct pollfd *pipes; // one from each
    unsigned size, started, done;
    json_t *results;
    Diagnostics *diagnostics;
} Pool;

static const Entry *entry_at(const Pool *pool, unsigned index) {
    return pool->roster->pdata[index];
}

// The cases that have no mark fail for the reason given.
static void conclude(Pool *pool, unsigned entry, json_t *marks, DiagnosticKind kind,
                     const char *reason) {
    const char *path = entry_at(pool, entry)->path;
    const GPtrArray *cases = pool->spec->cases;
    g_autoptr(Diagnostics) problems = diagnostics_new();
    diagnostics_add(problems, kind, path, NOWHERE, "%s", reason);
    while (json_array_size(marks) < cases->len)
        json_array_append_new(
            marks, mark_failure(pool->spec, cases->pdata[json_array_size(marks)], problems));
    json_array_set_new(pool->results, entry, marks_total(pool->spec, path, marks));
    pool->done++;
}

static void blame_host(Pool *pool, unsigned entry, const char *reason) {
    diagnostics_add(pool->diagnostics, DIAG_MISSING, entry_at(pool, entry)->path, NOWHERE,
                    "this computer could not grade this file, so no grades are given: %s", reason);
}

static void start(Pool *pool, unsigned place, unsigned entry) {
    const char *path = entry_at(pool, entry)->path;
    Workspace *workspace = is_cuda_source(path) ? workspace_new(pool->diagnostics) : NULL;
    int ends[2] = {-1, -1};
    pid_t pid = !pool->diagnostics->len && pipe(ends) == 0 ? fork() : -1;
    if (pid == 0) {
        setsid(); // so that its compiler has no terminal to wait for, and can be ended with it
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        worker_run(pool->spec, path, pool->tools, workspace ? workspace->folder : NULL);
    }
    if (pid < 0) {
        blame_host(pool, entry, g_strerror(errno));
        g_clear_pointer(&workspace, workspace_free);
        return;
    }
    close(ends[1]);
    pool->workers[place] = (Worker){pid, entry, g_string_new(NULL), workspace};
    pool->pipes[place] = (struct pollfd){ends[0], POLLIN, 0};
}

static void fill_place(Pool *pool, unsigned place) {
    while (!pool->workers[place].pid && pool->started < pool->roster->len &&
           !pool->diagnostics->len) {
        unsigned entry = pool->started++;
        if (entry_at(pool, entry)->refusal)
            conclude(pool, entry, json_array(), DIAG_FILE, entry_at(pool, entry)->refusal);
        else
            start(pool, place, entry);
    }
}

static json_t *read_marks(Pool *pool, const Worker *worker) {
    json_t *marks = json_array();
    g_auto(GStrv) lines = g_strsplit(worker->heard->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(json_t) message = json_loads(*line, JSON_DECODE_ANY, NULL);
        if (json_is_object(message))
            json_array_append(marks, message);
        else if (json_is_string(message))
            blame_host(pool, worker->entry, json_string_value(message));
    }
    return marks;
}

static void take_result(Pool *pool, const Worker *worker, int status) {
    json_t *marks = read_marks(pool, worker);
    int ending = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool lacked_memory = WIFEXITED(status) && WEXITSTATUS(status) == STATUS_LIMIT; // see shortage.h
    g_autofree char *reason =
        ending == SIGXCPU ? g_strdup_printf("grading this takes more than the limit of %.15g s of "
                                            "processor time (seconds=)",
                                            pool->spec->cpu_seconds)
        : lacked_memory
            ? g_strdup_printf("grading this needs more than the limit of %.15g MiB (memory_mib=)",
                              pool->spec->memory_mib)
            : g_strdup_printf(CRASH_MESSAGE " (%s)",
                              ending ? g_strsignal(ending) : "it exited early");
    if (ending == SIGKILL || ending == SIGTERM)
        blame_host(pool, worker->entry,
                   "its process was killed; if memory is short, try fewer --threads");
    conclude(pool, worker->entry, marks,
             ending == SIGXCPU || lacked_memory ? DIAG_LIMIT : DIAG_FAULT, reason);
}

// Ends the worker and all that it has started. Returns its status.
static int stop(Pool *pool, unsigned place) {
    int status = 0;
    kill(pool->workers[place].pid, SIGKILL);
    kill(-pool->workers[place].pid, SIGKILL);
    waitpid(pool->workers[place].pid, &status, 0);
    close(pool->pipes[place].fd);
    pool->pipes[place].fd = -1;
    return status;
}

static void vacate(Worker *worker) {
    g_string_free(worker->heard, true);
    g_clear_pointer(&worker->workspace, workspace_free);
    worker->pid = 0;
}

static void listen_to(Pool *pool, unsigned place) {
    Worker *worker = &pool->workers[place];
    char chunk[CHUNK_BYTES];
    ssize_t count = read(pool->pipes[place].fd, chunk, sizeof chunk);
    if (count > 0) {
        g_string_append_len(worker->heard, chunk, count);
        return;
    }
    waitid(P_PID, (id_t)worker->pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    take_result(pool, worker, stop(pool, place));
    vacate(worker);
}

static void work(Pool *pool) {
    Progress progress = progress_begin(pool->roster->len > 1);
    while (pool->done < pool->roster->len && !pool->diagnostics->len && !interrupt_noted()) {
        for (unsigned place = 0; place < pool->size; place++)
            fill_place(pool, place);
        bool has_news = pool->done < pool->started && poll(pool->pipes, pool->size, TICK_MS) > 0;
        for (unsigned place = 0; has_news && place < pool->size; place++)
            if (pool->workers[place].pid && pool->pipes[place].revents)
                listen_to(pool, place);
        progress_show(&progress, "graded %u of %u", pool->done, pool->roster->len);
    }
    progress_erase(&progress);
}

json_t *pool_grade(Spec *spec, const GPtrArray *roster, Toolchain *tools, unsigned processes,
                   Diagnostics *diagnostics) {
    unsigned size = MIN(processes, roster->len);
    g_autofree Worker *workers = g_new0(Worker, size);
    g_autofree struct pollfd *pipes = g_new0(struct pollfd, size);
    g_autoptr(json_t) results = json_array();
    for (unsigned i = 0; i < roster->len; i++)
        json_array_append_new(results, json_null());
    for (unsigned place = 0; place < size; place++)
        pipes[place].fd = -1;
    Pool pool = {spec, roster, tools, workers, pipes, size, 0, 0, results, diagnostics};
    InterruptMode mode = interrupt_set_mode(INTERRUPT_DEFERRED);
    work(&pool);
    for (unsigned place = 0; place < size; place++)
        if (workers[place].pid) {
            stop(&pool, place);
            vacate(&workers[place]);
        }
    interrupt_set_mode(mode);
    if (interrupt_noted())
        diagnostics_add(diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE,
                        "interrupted after %u of %u submissions", pool.done, roster->len);
    return diagnostics->len ? NULL : g_steal_pointer(&results);
}
