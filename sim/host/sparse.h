// Large arrays that are mostly zeros. The host gives a page room only once it is written.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SPARSE_STRETCH_BYTES = 1 << 16 };

bool sparse_is_blank(const void *data, size_t bytes);

// Copies into memory that is all zeros, leaving alone the stretches that stay so. Returns `zeros`.
void *sparse_copy(void *zeros, const void *data, size_t bytes);
