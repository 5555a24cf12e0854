#include "sim/exec/store_buffer.h"

#include "isa/bits.h"
#include "sim/exec/lane_memory.h"

#include <string.h>

static unsigned bucket_of(uint64_t chunk) {
    return (unsigned)(spread_bits(chunk) >> 32) % STORE_BUCKETS;
}

bool store_buffer_overlaps(const StoreBuffer *buffer, const uint64_t *address, uint32_t lanes) {
    uint64_t chunk = UINT64_MAX;
    FOR_EACH_BIT (lane, lanes) {
        if (address[lane] / CHUNK_BYTES == chunk)
            continue;
        chunk = address[lane] / CHUNK_BYTES;
        for (uint32_t link = buffer->newest[bucket_of(chunk)]; link;) {
            const BufferedAccess *entry = LOG_ITEM(&buffer->entries, BufferedAccess, link - 1);
            if (entry->chunk == chunk)
                return true;
            link = entry->older;
        }
    }
    return false;
}

static BufferedAccess *add_entry(StoreBuffer *buffer, const Region *region, uint64_t chunk) {
    BufferedAccess *entry = LOG_APPEND(&buffer->entries, BufferedAccess);
    uint32_t *newest = &buffer->newest[bucket_of(chunk)];
    entry->cycle = buffer->cycle;
    entry->older = *newest;
    entry->chunk = chunk;
    entry->bytes = 0;
    entry->host = region->data + (chunk * CHUNK_BYTES - region->physical);
    entry->is_deferred = false;
    *newest = buffer->entries.count;
    buffer->regions |= UINT64_C(1) << region->id % 64;
    return entry;
}

// Neighbouring lanes of one store share an entry.
static BufferedAccess *entry_for_store(StoreBuffer *buffer, const Region *region, uint64_t chunk) {
    if (buffer->entries.count) {
        BufferedAccess *last =
            LOG_ITEM(&buffer->entries, BufferedAccess, buffer->entries.count - 1);
        if (last->chunk == chunk && last->cycle == buffer->cycle && !last->is_deferred)
            return last;
    }
    return add_entry(buffer, region, chunk);
}

void store_buffer_write(StoreBuffer *buffer, const Region *region, uint64_t address,
                        const void *bytes, unsigned size) {
    for (unsigned done = 0, part; done < size; done += part) {
        unsigned start = (address + done) % CHUNK_BYTES;
        part = MIN(size - done, CHUNK_BYTES - start);
        BufferedAccess *entry = entry_for_store(buffer, region, (address + done) / CHUNK_BYTES);
        copy_bytes(entry->data + start, (const uint8_t *)bytes + done, part);
        entry->bytes |= low_bits(part) << start;
    }
}

void store_buffer_defer(StoreBuffer *buffer, const Region *region, uint64_t address,
                        Deferred deferred) {
    BufferedAccess *entry = add_entry(buffer, region, address / CHUNK_BYTES);
    entry->bytes = low_bits(access_bytes(deferred.op)) << address % CHUNK_BYTES;
    entry->is_deferred = true;
    entry->deferred = deferred;
}

bool store_buffer_read(const StoreBuffer *buffer, const Region *region, uint64_t address,
                       uint8_t *bytes, unsigned size) {
    uint64_t chunk = address / CHUNK_BYTES;
    unsigned start = address % CHUNK_BYTES;
    uint64_t wanted = low_bits(size) << start;
    copy_bytes(bytes, region->data + (address - region->physical), size);
    for (uint32_t link = buffer->newest[bucket_of(chunk)]; link && wanted;) {
        const BufferedAccess *entry = LOG_ITEM(&buffer->entries, BufferedAccess, link - 1);
        link = entry->older;
        if (entry->chunk != chunk || !(entry->bytes & wanted))
            continue;
        // Even a waiting load holds up later ones, which must not see an older value than it does.
        if (entry->is_deferred)
            return false;
        FOR_EACH_BIT (byte, entry->bytes & wanted)
            bytes[byte - start] = entry->data[byte];
        wanted &= ~entry->bytes;
    }
    return true;
}

static void commit_deferred(const Deferred *deferred, uint8_t *at) {
    const Op *op = deferred->op;
    if (op->write_count)
        lane_unpack(op, at, deferred->result, deferred->width);
    if (op->instruction->opcode != OP_LD) {
        uint64_t value = atomic_result(op->instruction, SPACE_GLOBAL, at, deferred->b, deferred->c);
        copy_bytes(at, &value, op->element_bytes);
    }
}

static void commit(const BufferedAccess *entry) {
    if (entry->is_deferred) {
        commit_deferred(&entry->deferred, entry->host + lowest_bit(entry->bytes));
        return;
    }
    for (uint64_t left = entry->bytes; left;) {
        unsigned start = lowest_bit(left);
        unsigned length = left == UINT64_MAX ? CHUNK_BYTES : lowest_bit(~(left >> start));
        copy_bytes(entry->host + start, entry->data + start, length);
        left &= ~low_bits(start + length);
    }
}

void buffered_accesses_commit(BufferedAccess *const *entries, uint32_t count) {
    enum { AHEAD = 8 }; // the host fetches an entry, then its chunk, before they are needed
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count)
            host_prefetch(entries[i + 2 * AHEAD], sizeof(BufferedAccess));
        if (i + AHEAD < count)
            host_prefetch(entries[i + AHEAD]->host, CHUNK_BYTES);
        commit(entries[i]);
    }
}

void store_buffer_empty(StoreBuffer *buffer) {
    if (buffer->entries.count)
        memset(buffer->newest, 0, sizeof buffer->newest);
    buffer->entries.count = 0;
    buffer->regions = 0;
}
