#include "sim/host/sparse.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

bool sparse_is_blank(const void *data, size_t bytes) {
    const uint8_t *first = data;
    return !bytes || (!*first && memcmp(first, first + 1, bytes - 1) == 0);
}

void *sparse_copy(void *zeros, const void *data, size_t bytes) {
    for (size_t at = 0; at < bytes; at += SPARSE_STRETCH_BYTES) {
        size_t length = MIN(SPARSE_STRETCH_BYTES, bytes - at);
        if (!sparse_is_blank((const uint8_t *)data + at, length))
            memcpy((uint8_t *)zeros + at, (const uint8_t *)data + at, length);
    }
    return zeros;
}
