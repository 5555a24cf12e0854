// Writing the user's files, so that each is whole or as it was. A Stream is for output that is too
// long to hold, and is written as it is made.
#pragma once

#include "isa/diagnostic.h"

bool is_standard_output(const char *path); // "-", or any name that leads there

// A device, a pipe or an open descriptor is written to, where a file is replaced.
bool is_written_in_place(const char *path);

// The file that a chain of links ends at, which need not exist yet. Free it with g_free.
char *follow_links(const char *path);

// Each is false after a diagnostic.
bool write_file(const char *path, const char *bytes, size_t length, Diagnostics *diagnostics);
bool make_folder(const char *path, Diagnostics *diagnostics);

typedef struct {
    GString *pending; // append here, then call stream_drain()
    int descriptor;
    int error;              // the errno of the first write that failed, after which none is tried
    char *name;             // for messages
    char *path, *temporary; // a regular file is written beside its path, and renamed when whole
    bool owned;
} Stream;

Stream *stream_on(int descriptor, const char *name);
Stream *stream_create(const char *path, Diagnostics *diagnostics); // NULL after a diagnostic

// Tries that, and leaves the file as it was.
bool stream_can_create(const char *path, Diagnostics *diagnostics);

// Writes what is pending, if there is enough of it.
void stream_drain(Stream *stream);

// Writes the rest and frees the stream. Unless it is to be kept and all went well, a file stays as
// it was. False after a diagnostic.
bool stream_close(Stream *stream, bool keep, Diagnostics *diagnostics);

// Removes every unfinished file, for a process that must end at once. It allocates nothing.
void stream_abandon_all(void);
