#include "front/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WORTH_WRITING_BYTES = 1 << 16 };

static GSList *temporaries; // of the open streams

Stream *stream_on(int descriptor, const char *name) {
    Stream *stream = g_new(Stream, 1);
    *stream =
        (Stream){.pending = g_string_new(NULL), .descriptor = descriptor, .name = g_strdup(name)};
    return stream;
}

Stream *stream_create(const char *path, Diagnostics *diagnostics) {
    Stream *stream = stream_on(-1, path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        stream->descriptor = open(path, O_WRONLY); // a pipe or a device, which must not be replaced
    } else if (!exists || access(path, W_OK) == 0) {
        char *target = realpath(path, NULL); // so that a link stays a link
        stream->path = g_strdup(target ? target : path);
        free(target);
        stream->temporary = g_strconcat(stream->path, ".XXXXXX", NULL);
        stream->descriptor =
            g_mkstemp_full(stream->temporary, O_WRONLY, exists ? (int)status.st_mode & 0777 : 0666);
    }
    stream->owned = stream->descriptor >= 0;
    if (stream->owned && stream->temporary)
        temporaries = g_slist_prepend(temporaries, stream->temporary);
    if (stream->owned)
        return stream;
    stream->error = errno;
    stream_close(stream, false, diagnostics);
    return NULL;
}

static void write_pending(Stream *stream) {
    for (size_t done = 0; !stream->error && done < stream->pending->len;) {
        ssize_t written =
            write(stream->descriptor, stream->pending->str + done, stream->pending->len - done);
        stream->error = written < 0 ? errno : 0;
        done += written;
    }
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
    Stream *stream = stream_create(path, diagnostics);
    return stream && stream_close(stream, false, diagnostics);
}
