// A CUDA program's own files, which are read when PTX first names them.
#pragma once

#include "isa/program.h"

typedef struct {
    Program *program;  // that gets their lines
    GHashTable *spans; // for each path, as it was given and in full
} Sources;

Sources *sources_new(Program *program);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// Adds a file to the program, unless it is there already, cannot be read, or is a system header.
// Without a `name`, it goes by its path.
void sources_add(Sources *sources, const char *path, const char *name);

// For PtxOptions: a line's number in the program, or 0 if its file is not one of those.
int sources_number_line(void *sources, const char *path, int line);
