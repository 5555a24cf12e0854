// Uninitialised values on their way to and from memory. A register counts as set if any of its
// bytes was written, since the rest may be padding.
#include "sim/check/values.h"

// The part of an access that one register holds.
static unsigned word_bytes(const Op *op) {
    return MIN(op->element_bytes, 4);
}

// The lanes for which no byte of that part of the access is written.
static uint32_t unwritten_lanes(const Touch *touch, unsigned within, unsigned bytes) {
    const Shadow *shadow = touch->shadow;
    if (!shadow->unwritten || shadow->unwritten == shadow->bytes)
        return shadow->unwritten ? touch->lanes : 0;
    uint32_t lanes = 0, all = (1U << bytes) - 1;
    FOR_EACH_BIT (lane, touch->lanes) {
        uint64_t offset = touch_offset(touch, lane) + within;
        lanes |= (uint32_t) !(shadow->written[offset / 64] >> offset % 64 & all) << lane;
    }
    return lanes;
}

// The array that the last uninitialised value was read from, which the next is likely to be too.
typedef struct {
    uint64_t start, bytes; // physical
    Provenance origin;     // of its first byte
} LastArray;

static LastArray array_read(Checker *checker, const Touch *touch, size_t lane) {
    uint64_t offset;
    Source source = {SOURCE_MEMORY, touch->op->instruction->line,
                     checker->pass.plan->kernel->is_cuda, touch->space,
                     touch_array(checker, touch, lane, &offset)};
    return (LastArray){touch->address[lane] - offset, array_bytes(&source.array),
                       origin_new(checker, touch->site, &source, 0)};
}

static void add_to_addresses(Provenance *restrict sums, const uint64_t *restrict address,
                             uint64_t term) {
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        sums[lane] = address[lane] + term;
}

// For a whole warp. False if any lane's word holds no copy.
static bool gather_copies(Provenance *restrict origins, const Provenance *copies,
                          const uint64_t *address, uint64_t term) {
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        if (!(origins[lane] = copies[(address[lane] + term) / 4]))
            return false;
    return true;
}

// Sets the origins of these lanes, which read unwritten memory that far into their access.
static void find_origins(Checker *checker, const Touch *touch, uint32_t lanes, unsigned within,
                         Provenance *restrict origins) {
    const Provenance *copies = touch->shadow->origins;
    LastArray last = {0};
    if (lanes == UINT32_MAX && touch->region && !copies) {
        Site *site = touch->site;
        if (!site->first_origin)
            site->first_origin = array_read(checker, touch, 0).origin;
        add_to_addresses(origins, touch->address, site->first_origin - touch->base + within);
        return;
    }
    if (lanes == UINT32_MAX && copies && !touch->stride &&
        gather_copies(origins, copies, touch->address, within - touch->base))
        return;
    FOR_EACH_BIT (lane, lanes) {
        if ((origins[lane] = shadow_origin(touch->shadow, touch_offset(touch, lane) + within)))
            continue;
        if (touch->address[lane] - last.start >= last.bytes)
            last = array_read(checker, touch, lane);
        origins[lane] = last.origin + touch->address[lane] - last.start + within;
    }
}

void values_load(Checker *checker, const Touch *touch) {
    unsigned size = word_bytes(touch->op);
    for (unsigned word = 0; word < touch->site->write_count; word++) {
        uint32_t lanes = unwritten_lanes(touch, word * size, size);
        unsigned entry = touch->site->writes[word];
        if (!lanes)
            continue;
        find_origins(checker, touch, lanes, word * size, values_origins(checker, entry));
        values_unset(checker, entry, lanes);
    }
}

// Of that part of each lane's access.
HOT_INLINE void set_written(const Touch *touch, uint32_t lanes, unsigned within, unsigned bytes,
                            bool written) {
    Shadow *shadow = touch->shadow;
    uint64_t start = 0, end = 0;
    FOR_EACH_BIT (lane, shadow->unwritten || !written ? lanes : 0) {
        uint64_t offset = touch_offset(touch, lane) + within;
        if (offset != end) {
            shadow_set_written(shadow, start, end - start, written);
            start = offset;
        }
        end = offset + bytes;
    }
    if (end)
        shadow_set_written(shadow, start, end - start, written);
}

// Reports the lanes that store a result, and returns those that only copy something uninitialised.
static uint32_t judge_stored_word(Checker *checker, const Touch *touch, unsigned entry) {
    const Op *op = touch->op;
    uint32_t lanes = touch->lanes & checker->validity[entry].unset;
    if (!lanes)
        return 0;
    Provenance *origins = values_origins(checker, entry);
    FOR_EACH_BIT (lane, lanes & ~checker->validity[entry].has_origin)
        origins[lane] = values_origin(checker, op, entry, lane);
    uint32_t results = 0;
    FOR_EACH_BIT (lane, touch->space == SPACE_GLOBAL ? lanes : 0)
        results |= (uint32_t)((origins[lane] & ORIGIN_COMPUTED) != 0) << lane;
    values_report(checker, op, origins, results, "stores what comes of it in ", touch);
    return lanes & ~results;
}

static void store_copies(Checker *checker, const Touch *touch, uint32_t lanes, unsigned word) {
    unsigned size = word_bytes(touch->op),
             entry = register_entry(&touch->op->instruction->src[1], word);
    if (touch->shadow->unwritten < touch->shadow->bytes)
        set_written(touch, lanes, word * size, size, false);
    const Provenance *origins = values_origins(checker, entry);
    Provenance *copies = shadow_origins(touch->shadow);
    FOR_EACH_BIT (lane, copies ? lanes : 0)
        copies[(touch_offset(touch, lane) + word * size) / 4] = origins[lane];
}

// Of lanes that update one place, only the first finds it unwritten.
static void update(Checker *checker, const Touch *touch) {
    const Op *op = touch->op;
    Provenance origins[MAX_LANES];
    FOR_EACH_BIT (
        lane, op->instruction->opcode == OP_ATOM_EXCH ? 0 : unwritten_lanes(touch, 0, touch->bytes))
        if (!shadow_written_bytes(touch->shadow, touch_offset(touch, lane), touch->bytes)) {
            find_origins(checker, touch, 1U << lane, 0, origins);
            values_report(checker, op, origins, 1U << lane, "updates it", NULL);
            shadow_set_written(touch->shadow, touch_offset(touch, lane), touch->bytes, true);
        }
}

void values_write(Checker *checker, const Touch *touch) {
    const Operand *value = &touch->op->instruction->src[1];
    if (touch->site->kind == SITE_ATOMIC)
        update(checker, touch);
    unsigned words = touch->site->kind == SITE_STORE ? touch->bytes / word_bytes(touch->op) : 0;
    uint32_t copying[MAX_ACCESS_BYTES], only_copying = words ? touch->lanes : 0;
    for (unsigned word = 0; word < words; word++)
        only_copying &= copying[word] =
            judge_stored_word(checker, touch, register_entry(value, word));
    set_written(touch, touch->lanes & ~only_copying, 0, touch->bytes, true);
    for (unsigned word = 0; word < words; word++)
        if (copying[word])
            store_copies(checker, touch, copying[word], word);
}

// Each value takes at most 8 bytes. Padding between them was never stored, and so has no origin.
void values_print(Checker *checker, const Op *op, uint32_t mask, const uint64_t *address) {
    const Executor *x = &checker->executor;
    const Shadow *local = &checker->block->local;
    Provenance origins[MAX_LANES];
    FOR_EACH_BIT (lane, local->origins ? mask : 0) {
        const Region *region = plan_find_region(x->plan, address[lane]);
        if (!region || region->space != SPACE_LOCAL)
            continue;
        uint64_t start = (x->warp->first_thread + lane) * thread_local_bytes(x->plan);
        uint64_t at = address[lane] - region_address(region);
        uint64_t end = MIN(at + UINT64_C(8) * x->banks[BANK_WARP][op->dst + lane], region->bytes);
        for (origins[lane] = 0; at < end && !origins[lane]; at += 4) {
            uint64_t offset = start + region->physical + at;
            origins[lane] =
                shadow_written_bytes(local, offset, 4) ? 0 : shadow_origin(local, offset);
        }
        values_report(checker, op, origins, (uint32_t)(origins[lane] != 0) << lane, "prints it",
                      NULL);
    }
}
