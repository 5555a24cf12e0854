// A temporary folder for one build or run.
#pragma once

#include "front/string_list.h"
#include "isa/diagnostic.h"

typedef struct {
    char *folder;   // is_plain_word() holds for it
    Strings *paths; // all that workspace_path() has given
} Workspace;

// Returns NULL after a diagnostic. Freeing it removes the folder and all that it holds.
Workspace *workspace_new(Diagnostics *diagnostics);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

// A path there that is new, and ends in `name`. It lasts as long as the workspace.
const char *workspace_path(Workspace *workspace, const char *name);

// Writes a file at such a path. Returns NULL after a diagnostic.
const char *workspace_write(Workspace *workspace, const char *name, const char *text,
                            Diagnostics *diagnostics);
const char *workspace_write_bytes(Workspace *workspace, const char *name, const char *bytes,
                                  size_t count, Diagnostics *diagnostics);

// Appends a file's bytes, if it can be read.
bool append_file(const char *path, GString *out);

// Puts a copy in place in one step, with the same permissions.
bool install_file(const char *from, const char *to, GError **error);

// Whether a shell, and nvcc's splitting at commas, would leave the text as it is.
bool is_plain_word(const char *text);
