#include "tests/viz/screen.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#ifdef HAVE_PRCTL
#include <sys/prctl.h>
#endif

enum { PATIENCE_US = 60 * G_USEC_PER_SEC, POLL_US = 5000 };

static void die_with_parent(void *unused) {
    (void)unused;
#ifdef HAVE_PRCTL
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
}

Screen *screen_new(void) {
    g_autofree char *xvfb = g_find_program_in_path("Xvfb");
    g_autofree char *xdotool = g_find_program_in_path("xdotool");
    if (!xvfb || !xdotool)
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    // The server takes a free display, and prints its number when it is ready.
    GSubprocess *server = g_subprocess_launcher_spawn(
        launcher, NULL, xvfb, "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp",
        "-noreset", "-extension", "GLX", "-r", NULL);
    g_autoptr(GDataInputStream) out =
        server ? g_data_input_stream_new(g_subprocess_get_stdout_pipe(server)) : NULL;
    g_autofree char *number = out ? g_data_input_stream_read_line(out, NULL, NULL, NULL) : NULL;
    if (!number)
        g_error("Xvfb did not start");
    return g_memdup2(&(Screen){.server = server, .display = g_strconcat(":", number, NULL)},
                     sizeof(Screen));
}

void screen_free(Screen *screen) {
    if (screen->gpusim) {
        kill(screen->gpusim->pid, SIGKILL);
        process_finish(screen->gpusim);
        printf("%s", screen->gpusim->err);
        process_free(screen->gpusim);
    }
    g_subprocess_send_signal(screen->server, SIGTERM);
    g_subprocess_wait(screen->server, NULL, NULL);
    g_object_unref(screen->server);
    g_free(screen->display);
    g_free(screen->window);
    g_free(screen);
}

static char **environment(const Screen *screen) {
    char **variables = g_environ_setenv(g_get_environ(), "DISPLAY", screen->display, true);
    return g_environ_setenv(variables, "SDL_VIDEODRIVER", "x11", true);
}

void screen_open(Screen *screen, const Scratch *folder, const char *arguments) {
    g_auto(GStrv) variables = environment(screen);
    screen->gpusim = process_start_with(folder, arguments, variables);
}

// What it printed, or NULL if it failed.
static char *xdotool(const Screen *screen, const char *arguments) {
    g_autoptr(GString) line = g_string_new("xdotool ");
    g_string_append(line, arguments);
    g_string_replace(line, "WINDOW", screen->window ? screen->window : "0", 0);
    g_auto(GStrv) argv = g_strsplit(line->str, " ", 0);
    g_auto(GStrv) variables = environment(screen);
    g_autofree char *out = NULL;
    int status;
    bool ran = g_spawn_sync(NULL, argv, variables, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                            NULL, NULL, &out, NULL, &status, NULL);
    return ran && status == 0 ? g_strchomp(g_steal_pointer(&out)) : NULL;
}

bool screen_do(Screen *screen, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    g_autofree char *out = xdotool(screen, arguments);
    return out;
}

bool screen_await(Screen *screen, const char *pattern) {
    int64_t deadline_us = g_get_monotonic_time() + PATIENCE_US;
    for (;; g_usleep(POLL_US)) {
        if (!screen->window)
            screen->window = xdotool(screen, "search --onlyvisible --class gpusim");
        g_autofree char *title = screen->window ? xdotool(screen, "getwindowname WINDOW") : NULL;
        if (title && g_regex_match_simple(pattern, title, 0, 0))
            return true;
        if (g_get_monotonic_time() > deadline_us) {
            printf("the title \"%s\" never matched \"%s\"\n", title ? title : "", pattern);
            return false;
        }
    }
}

Process *screen_quit(Screen *screen) {
    screen_do(screen, "windowfocus --sync WINDOW key q");
    process_finish(screen->gpusim);
    g_clear_pointer(&screen->window, g_free);
    return g_steal_pointer(&screen->gpusim);
}
