#include "sim/check/shadow.h"

#include "isa/instruction.h"
#include "sim/host/host_memory.h"

Shadow shadow_of(uint64_t bytes) {
    return (Shadow){.bytes = bytes, .cell_shift = lowest_bit(MAX_ACCESS_BYTES)};
}

void shadow_clear(Shadow *shadow) {
    g_free(shadow->written);
    g_free(shadow->origins);
    g_free(shadow->saved_in);
    for (History which = 0; which < HISTORY_DEPTH; which++)
        g_free(shadow->history[which]);
}

static void set_bits(Shadow *shadow, uint64_t offset, uint64_t end, bool written) {
    for (unsigned count; offset < end; offset += count) {
        count = (unsigned)MIN(end - offset, 64 - offset % 64);
        uint64_t *word = &shadow->written[offset / 64];
        uint64_t range = low_bits(count) << offset % 64, flips = (written ? ~*word : *word) & range;
        if (!flips)
            continue;
        uint64_t flipped = flips == range ? count : (unsigned)__builtin_popcountll(flips);
        shadow->unwritten += written ? -flipped : flipped;
        *word ^= flips;
    }
}

static void forget_all(Shadow *shadow) {
    g_free(shadow->written);
    g_clear_pointer(&shadow->origins, g_free);
    shadow->written = g_new0(uint64_t, shadow->bytes / 64 + 1);
    shadow->unwritten = shadow->bytes;
}

void shadow_set_written(Shadow *shadow, uint64_t offset, uint64_t bytes, bool written) {
    if (written && !shadow->unwritten)
        return;
    if (!written && bytes == shadow->bytes) {
        forget_all(shadow);
        return;
    }
    if (!shadow->written) {
        forget_all(shadow);
        set_bits(shadow, 0, shadow->bytes, true);
    }
    set_bits(shadow, offset, offset + bytes, written);
    for (uint64_t at = offset; !written && shadow->origins && at < offset + bytes; at += 4)
        shadow->origins[at / 4] = 0;
}

Provenance *shadow_origins(Shadow *shadow) {
    if (!shadow->origins)
        shadow->origins = host_allocate((shadow->bytes / 4 + 1) * sizeof(Provenance));
    return shadow->origins;
}

uint64_t shadow_find(const Shadow *shadow, uint64_t offset, uint64_t end, bool written) {
    if (!shadow->unwritten)
        return written ? offset : end;
    for (; offset < end; offset += 64 - offset % 64) {
        uint64_t word = shadow->written[offset / 64];
        uint64_t found = (written ? word : ~word) >> offset % 64;
        if (found)
            return MIN(offset + lowest_bit(found), end);
    }
    return end;
}

void shadow_copy_written(Shadow *to, uint64_t to_offset, const Shadow *from, uint64_t from_offset,
                         uint64_t bytes) {
    uint64_t end = from_offset + bytes, by = to_offset - from_offset;
    for (uint64_t at = from_offset; at < end;) {
        bool written = shadow_written_bytes(from, at, 1);
        uint64_t next = shadow_find(from, at, end, !written);
        shadow_set_written(to, at + by, next - at, written);
        for (; !written && from->origins && at < next; at += 4)
            if (shadow_origin(from, at) && shadow_origins(to))
                to->origins[(at + by) / 4] = shadow_origin(from, at);
        at = next;
    }
}

static Stamp *new_cells(const Shadow *shadow, unsigned shift) {
    return host_allocate(((shadow->bytes >> shift) + 1) * sizeof(Stamp));
}

bool shadow_fit_cells(Shadow *shadow, unsigned access_bytes) {
    unsigned shift = lowest_bit(access_bytes);
    if (shift >= shadow->cell_shift)
        return true;
    bool fitted = true;
    for (History which = 0; which < HISTORY_DEPTH; which++) {
        g_autofree Stamp *coarse = shadow->history[which];
        Stamp *fine = shadow->history[which] = coarse ? new_cells(shadow, shift) : NULL;
        fitted &= fine || !coarse;
        for (uint64_t cell = 0; fine && cell <= shadow->bytes >> shift; cell++)
            if (coarse[cell >> (shadow->cell_shift - shift)]) // blank pages stay unmapped
                fine[cell] = coarse[cell >> (shadow->cell_shift - shift)];
    }
    shadow->cell_shift = shift;
    return fitted;
}

bool shadow_keep_history(Shadow *shadow, History which) {
    if (!shadow->history[which])
        shadow->history[which] = new_cells(shadow, shadow->cell_shift);
    return shadow->history[which] != NULL;
}
