#include "cli/cc/child.h"

#include "front/interrupt.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef HAVE_PRCTL
#include <sys/prctl.h>
#endif

enum {
    TICK_MS = 10,
    // A terminal sends Ctrl-C to the child itself, so it is first given time to answer that.
    TICKS_TO_INTERRUPT = 30,
    TICKS_TO_KILL = 150,
    CHUNK_BYTES = 1 << 16,
};

// Our standard input, as far as any child has wanted it. The window loads on a thread of its own.
static struct {
    GMutex lock;
    GByteArray *bytes;
    bool ended;
} heard;

typedef struct {
    GPid pid;
    int status;
    int feed; // the pipe to its standard input, or -1
    size_t fed_bytes;
    unsigned interrupted_ticks;
    bool ended;
} Running;

// Never waits, since the child may want no input, and none may ever come.
static bool hear_more(void) {
    if (heard.ended || poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0)
        return false;
    guint8 chunk[CHUNK_BYTES];
    ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
    heard.ended = count <= 0;
    if (count > 0)
        g_byte_array_append(heard.bytes, chunk, (unsigned)count);
    return count > 0;
}

static void feed(Running *running) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&heard.lock);
    heard.bytes = heard.bytes ? heard.bytes : g_byte_array_new();
    while (running->fed_bytes < heard.bytes->len || hear_more()) {
        ssize_t count = write(running->feed, heard.bytes->data + running->fed_bytes,
                              heard.bytes->len - running->fed_bytes);
        if (count < 0)
            return;
        running->fed_bytes += (size_t)count;
    }
    if (heard.ended) {
        close(running->feed);
        running->feed = -1;
    }
}

static gboolean tick(void *data) {
    Running *running = data;
    if (running->ended)
        return G_SOURCE_REMOVE;
    if (running->feed >= 0)
        feed(running);
    running->interrupted_ticks += interrupt_noted();
    if (running->interrupted_ticks == TICKS_TO_INTERRUPT)
        kill(running->pid, SIGINT);
    if (running->interrupted_ticks == TICKS_TO_KILL)
        kill(running->pid, SIGKILL);
    return G_SOURCE_CONTINUE;
}

static void note_end(GPid pid, int status, void *data) {
    (void)pid;
    Running *running = data;
    running->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    running->ended = true;
}

static void await(Running *running) {
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(GSource) timer = g_timeout_source_new(TICK_MS);
    g_autoptr(GSource) watch = g_child_watch_source_new(running->pid);
    g_source_set_callback(timer, tick, running, NULL);
    g_source_set_callback(watch, G_SOURCE_FUNC(note_end), running, NULL);
    g_source_attach(timer, context);
    g_source_attach(watch, context);
    while (!running->ended)
        g_main_context_iteration(context, true);
}

// So that a grader's time limit on gpusim ends the student's program too.
static void end_with_parent(void *unused) {
    (void)unused;
#ifdef HAVE_PRCTL
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

static char **make_environment(const Strings *variables) {
    char **environment = g_get_environ();
    for (unsigned i = 0; variables && i < variables->len; i++) {
        g_auto(GStrv) pair = g_strsplit(strings_at(variables, i), "=", 2);
        environment = g_environ_setenv(environment, pair[0], pair[1], true);
    }
    return environment;
}

// Appending lets both streams go to one file.
static int open_output(const char *path) {
    return path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

static bool start(const Child *child, Running *running, GError **error) {
    g_auto(GStrv) environment = make_environment(child->variables);
    g_autofree const char **argv = g_new0(const char *, child->argv->len + 2);
    argv[0] = child->program ? child->program : strings_at(child->argv, 0);
    for (unsigned i = 0; i < child->argv->len; i++)
        argv[i + 1] = strings_at(child->argv, i);
    GSpawnFlags flags = G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_SEARCH_PATH |
                        G_SPAWN_DO_NOT_REAP_CHILD |
                        (child->input == INPUT_OURS ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    int out = child->out_to_err ? dup(STDERR_FILENO) : open_output(child->out);
    int err = open_output(child->err);
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, argv, (const char *const *)environment, flags, end_with_parent, NULL, -1, out, err,
        NULL, NULL, 0, &running->pid, child->input == INPUT_REPLAYED ? &running->feed : NULL, NULL,
        NULL, error);
    close_if_open(out);
    close_if_open(err);
    if (running->feed >= 0)
        g_unix_set_fd_nonblocking(running->feed, true, NULL);
    return started;
}

bool child_run(const Child *child, int *status, Diagnostics *diagnostics) {
    Running running = {.feed = -1};
    g_autoptr(GError) error = NULL;
    if (!start(child, &running, &error)) {
        diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE, "cannot run %s: %s",
                        strings_at(child->argv, 0), error->message);
        return false;
    }
    await(&running);
    close_if_open(running.feed);
    *status = running.status;
    return true;
}
