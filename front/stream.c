#include "front/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WORTH_WRITING_BYTES = 1 << 16, MAX_LINKS = 40 };

static GSList *temporaries; // of the open streams

static bool is_open_as(const char *path, int descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && !S_ISCHR(opened.st_mode) &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool is_standard_output(const char *path) {
    static const char *const names[] = {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", NULL};
    return g_strv_contains(names, path) || is_open_as(path, STDOUT_FILENO);
}

bool is_written_in_place(const char *path) {
    struct stat file;
    return is_standard_output(path) || is_open_as(path, STDERR_FILENO) ||
           g_str_has_prefix(path, "/dev/fd/") ||
           (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

char *follow_links(const char *path) {
    char *target = g_strdup(path);
    for (int i = 0; i < MAX_LINKS; i++) {
        g_autofree char *link = g_file_read_link(target, NULL);
        if (!link)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return target;
}

Stream *stream_on(int descriptor, const char *name) {
    Stream *stream = g_new(Stream, 1);
    *stream =
        (Stream){.pending = g_string_new(NULL), .descriptor = descriptor, .name = g_strdup(name)};
    return stream;
}

// Returns the descriptor of a new file beside the one that it is to replace, or -1.
static int open_temporary(Stream *stream, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        errno = EISDIR;
    if (exists ? S_ISDIR(old.st_mode) || access(path, W_OK) != 0 : errno != ENOENT)
        return -1;
    stream->path = follow_links(path);
    stream->temporary = g_strconcat(stream->path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(stream->temporary, O_WRONLY, exists ? 0600 : 0666);
    if (descriptor < 0)
        return -1;
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);
    temporaries = g_slist_prepend(temporaries, stream->temporary);
    return descriptor;
}

Stream *stream_create(const char *path, Diagnostics *diagnostics) {
    if (is_standard_output(path))
        return stream_on(STDOUT_FILENO, "standard output");
    if (is_open_as(path, STDERR_FILENO))
        return stream_on(STDERR_FILENO, "standard error");
    Stream *stream = stream_on(-1, path);
    stream->descriptor =
        is_written_in_place(path) ? open(path, O_WRONLY | O_APPEND) : open_temporary(stream, path);
    stream->owned = stream->descriptor >= 0;
    if (stream->owned)
        return stream;
    stream->error = errno;
    stream_close(stream, false, diagnostics);
    return NULL;
}

static void write_bytes(Stream *stream, const char *bytes, size_t length) {
    for (size_t done = 0; !stream->error && done < length;) {
        ssize_t written = write(stream->descriptor, bytes + done, length - done);
        stream->error = written < 0 ? errno : 0;
        done += written;
    }
}

static void write_pending(Stream *stream) {
    write_bytes(stream, stream->pending->str, stream->pending->len);
    g_string_truncate(stream->pending, 0);
}

void stream_drain(Stream *stream) {
    if (stream->pending->len >= WORTH_WRITING_BYTES)
        write_pending(stream);
}

static void close_file(Stream *stream, bool keep) {
    if (close(stream->descriptor) != 0 && !stream->error)
        stream->error = errno;
    if (!stream->temporary)
        return;
    if (keep && !stream->error && rename(stream->temporary, stream->path) != 0)
        stream->error = errno;
    if (!keep || stream->error)
        unlink(stream->temporary);
    temporaries = g_slist_remove(temporaries, stream->temporary);
}

void stream_abandon_all(void) {
    for (const GSList *at = temporaries; at; at = at->next)
        unlink(at->data);
}

bool stream_close(Stream *stream, bool keep, Diagnostics *diagnostics) {
    write_pending(stream);
    if (stream->owned)
        close_file(stream, keep);
    bool written = !stream->error;
    if (!written)
        diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot write to %s: %s",
                        stream->name, g_strerror(stream->error));
    g_string_free(stream->pending, true);
    g_free(stream->name);
    g_free(stream->path);
    g_free(stream->temporary);
    g_free(stream);
    return written;
}

bool stream_can_create(const char *path, Diagnostics *diagnostics) {
    if (is_written_in_place(path) && access(path, W_OK) == 0)
        return true; // closing a named pipe would tell its reader that nothing is coming
    Stream *stream = stream_create(path, diagnostics);
    return stream && stream_close(stream, false, diagnostics);
}

bool write_file(const char *path, const char *bytes, size_t length, Diagnostics *diagnostics) {
    Stream *stream = stream_create(path, diagnostics);
    if (stream)
        write_bytes(stream, bytes, length);
    return stream && stream_close(stream, true, diagnostics);
}

bool make_folder(const char *path, Diagnostics *diagnostics) {
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot make the folder %s: %s", path,
                    g_strerror(errno));
    return false;
}
