// Rules for make, in which compilers list the files that they have read.
#pragma once

#include "front/string_list.h"

#include <stdbool.h>

// Adds the first rule's prerequisites, but for those listed already and those in `skipped_folder`.
void rules_read(const char *path, const char *skipped_folder, Strings *files);

// With `phony`, each file after the first gets an empty rule too, as for -MP.
void rules_write(const char *target, const Strings *files, bool phony, GString *out);
