#include "tests/command.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 300 };

#ifdef __APPLE__
enum { RESIDENT_UNITS_PER_MIB = 1 << 20 };
#else
enum { RESIDENT_UNITS_PER_MIB = 1 << 10 };
#endif

// A fault in the test's own set-up, after which no result would mean anything.
static void must(bool succeeded, GError *const *error) {
    if (!succeeded)
        g_error("%s", (*error)->message);
}

Scratch *scratch_new(void) {
    GError *error = NULL;
    char *path = g_dir_make_tmp("gpusim-XXXXXX", &error);
    must(path, &error);
    return path;
}

static void remove_tree(const char *path) {
    g_autoptr(GDir) folder =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_remove(path);
}

void scratch_free(Scratch *scratch) {
    remove_tree(scratch);
    g_free(scratch);
}

void scratch_write(const Scratch *scratch, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    GError *error = NULL;
    must(g_file_set_contents(path, text, -1, &error), &error);
}

static int nameless_file(void) {
    GError *error = NULL;
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("gpusim-XXXXXX", &path, &error);
    must(file >= 0, &error);
    g_remove(path);
    return file;
}

static char *read_and_close(int file) {
    GError *error = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, &error);
    must(mapped, &error);
    close(file);
    size_t length = g_mapped_file_get_length(mapped);
    return length ? g_strndup(g_mapped_file_get_contents(mapped), length) : g_strdup("");
}

// A hung gpusim then fails its test instead of hanging it.
static void limit_time(void *unused) {
    (void)unused;
    alarm(PATIENCE_SECONDS);
}

static Process *spawn(const Scratch *folder, char **argv, char **environment, int out, int err) {
    GError *error = NULL;
    Process *process = g_new(Process, 1);
    *process = (Process){.out_file = nameless_file(),
                         .err_file = nameless_file(),
                         .start_us = g_get_monotonic_time()};
    must(g_spawn_async_with_fds(folder, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD, limit_time,
                                NULL, &process->pid, -1, out < 0 ? process->out_file : out,
                                err < 0 ? process->err_file : err, &error),
         &error);
    return process;
}

static Process *start(const Scratch *folder, const char *arguments, char **environment, int out,
                      int err) {
    g_autofree char *program = g_shell_quote(GPUSIM_PROGRAM);
    g_autofree char *line = g_strconcat(program, " ", arguments, NULL);
    g_auto(GStrv) argv = NULL;
    GError *error = NULL;
    must(g_shell_parse_argv(line, NULL, &argv, &error), &error);
    return spawn(folder, argv, environment, out, err);
}

Process *process_start_shell(const Scratch *folder, const char *script, char **environment) {
    return spawn(folder, (char *[]){"/bin/sh", "-c", (char *)script, NULL}, environment, -1, -1);
}

Process *process_start(const Scratch *folder, const char *arguments, int out, int err) {
    return start(folder, arguments, NULL, out, err);
}

Process *process_start_with(const Scratch *folder, const char *arguments, char **environment) {
    return start(folder, arguments, environment, -1, -1);
}

void process_finish(Process *process) {
    int status;
    struct rusage usage;
    if (wait4(process->pid, &status, 0, &usage) < 0)
        g_error("cannot wait for gpusim");
    process->seconds = (double)(g_get_monotonic_time() - process->start_us) / G_USEC_PER_SEC;
    process->peak_mib = (double)usage.ru_maxrss / RESIDENT_UNITS_PER_MIB;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    process->out = read_and_close(process->out_file);
    process->err = read_and_close(process->err_file);
    process->json = json_loads(process->out, JSON_REJECT_DUPLICATES, NULL);
}

Process *gpusim(const Scratch *folder, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    g_autoptr(Scratch) empty = folder ? NULL : scratch_new();
    Process *process = process_start(folder ? folder : empty, arguments, -1, -1);
    process_finish(process);
    return process;
}

Process *gpusim_interrupted(const Scratch *folder, const char *arguments, char **shown) {
    int screen, terminal;
    if (openpty(&screen, &terminal, NULL, NULL, NULL) != 0)
        g_error("cannot open a terminal");
    Process *process = process_start(folder, arguments, -1, terminal);
    close(terminal);
    char text[256];
    ssize_t count = read(screen, text, sizeof text);
    *shown = g_strndup(text, count > 0 ? (size_t)count : 0);
    kill(process->pid, SIGINT);
    process_finish(process);
    close(screen);
    return process;
}

void process_free(Process *process) {
    g_free(process->out);
    g_free(process->err);
    json_decref(process->json);
    g_free(process);
}

json_t *process_field(const Process *process, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", 0);
    json_t *value = process->json;
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    return value;
}

const char *process_string(const Process *process, const char *path) {
    return json_string_value(process_field(process, path));
}

double process_number(const Process *process, const char *path) {
    const json_t *value = process_field(process, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

Process *gpusim_on_mock(const char *setting, const Scratch *folder, const char *arguments) {
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    g_autofree char *libraries = g_strdup(g_getenv("LD_LIBRARY_PATH"));
    g_autofree char *path = g_strjoin(":", MOCK_DRIVER_FOLDER, libraries, NULL);
    g_setenv("LD_LIBRARY_PATH", path, true);
    g_setenv(pair[0], pair[1], true);
    Process *process = gpusim(folder, "%s", arguments);
    g_unsetenv(pair[0]);
    g_setenv("LD_LIBRARY_PATH", libraries ? libraries : "", true);
    return process;
}

double least_peak_mib(void) {
    g_autoptr(Process) idle = gpusim(NULL, "--version");
    return idle->peak_mib;
}
