// nvdisasm takes about half a second, however little it is given. So for a program that will run
// from SASS, threads have its listing made and cached while the host code is compiled and linked.
// They only save time: the runtime looks a listing up by its code, and makes any that is missing.
#pragma once

#include <glib.h>

typedef struct EarlyListings EarlyListings;

EarlyListings *early_listings_new(void);
void early_listings_free(EarlyListings *listings); // once they are all in the cache

// The rest do nothing if `listings` is NULL.

void early_listings_add_ptx(EarlyListings *listings, const char *text);

// Between these two, nvcc compiles one file with `folder` for its temporary files. Its cubin is
// taken from there as soon as it is whole.
void early_listings_watch_nvcc(EarlyListings *listings, const char *folder);
void early_listings_stop_watching(EarlyListings *listings);
