#include "front/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FIRST_UPDATE_US = 500000, UPDATE_INTERVAL_US = 100000 };

Progress progress_begin(bool wanted) {
    return (Progress){.wanted = wanted && isatty(STDERR_FILENO),
                      .due_us = g_get_monotonic_time() + FIRST_UPDATE_US};
}

bool progress_is_due(const Progress *progress) {
    return progress->wanted && g_get_monotonic_time() >= progress->due_us;
}

// A line that wrapped could not be overwritten.
static int usable_columns(void) {
    struct winsize size;
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80) - 1;
}

static void overwrite(Progress *progress, const char *text) {
    int columns = usable_columns();
    fprintf(stderr, "\r%-*.*s", MIN(progress->length, columns), columns, text);
    progress->length = (int)strlen(text);
}

void progress_show(Progress *progress, const char *format, ...) {
    if (!progress->wanted)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    overwrite(progress, text);
    progress->due_us = g_get_monotonic_time() + UPDATE_INTERVAL_US;
}

void progress_erase(Progress *progress) {
    if (!progress->length)
        return;
    progress->length += (int)strlen("^C"); // which the terminal may have echoed
    overwrite(progress, "");
    fputc('\r', stderr);
}
