// Keeps the programs that have been built, by the contents of all that went into them.
#pragma once

#include "cli/cc/build.h"

// A program of the build's inputs, from the cache if it can be, and with the messages that its
// build gave. Returns NULL after a diagnostic. Free the path with g_free.
char *cache_build(Build *build);

// The path of a file with this name and text, which stays the same from one run to the next. NULL
// if the cache cannot be written. Free it with g_free.
char *cache_source(const char *name, const char *text);
