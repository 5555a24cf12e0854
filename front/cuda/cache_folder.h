// ~/.cache/gpusim, where the work of compilers and disassemblers is kept. Every file there is put
// in place in one step, so several gpusims may use it at once.
#pragma once

#include <glib.h>
#include <stdbool.h>

char *cache_path(const char *key, const char *extension); // free it with g_free

// These add to a key: a text, which may be NULL, and which version of a program is at a path.
void cache_digest(GChecksum *sum, const char *text);
void cache_digest_tool(GChecksum *sum, const char *path);

// Makes the file's folder too. False if the cache cannot be written.
bool cache_store(const char *path, const char *text);

// Marks a file as used, which saves it from cache_trim(). False if it is not there.
bool cache_touch(const char *path);

// Removes the least recently used files beyond the cache's size.
void cache_trim(void);
