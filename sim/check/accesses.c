// Sorts the lanes of a load, store or atomic by the memory that they touch, for the other checks.
#include "sim/check/values.h"
#include "sim/exec/sharing.h"

static bool holds_address(const Region *region, uint64_t physical) {
    return region && physical - region->physical < region->bytes;
}

HOT_INLINE Touch touch_of(Checker *checker, const Op *op, Site *site, Space space,
                          const Region *region, const uint64_t *address) {
    Touch touch = {op, site, space, .bytes = access_bytes(op), .address = address};
    if (space == SPACE_GLOBAL) {
        g_assert(region);
        if (site->region != region) {
            site->region = region;
            site->first_origin = 0;
            site->shadow = checker_shadow(checker, region);
        }
        touch.region = region;
        touch.shadow = site->shadow;
        touch.base = region->physical;
    } else if (space == SPACE_SHARED) {
        touch.shadow = &checker->block->shared;
    } else {
        touch.shadow = &checker->block->local;
        touch.stride = thread_local_bytes(checker->pass.plan);
        touch.base = -(checker->executor.warp->first_thread * touch.stride);
    }
    return touch;
}

// Of the access that has just been made: the first of these lanes, and all others in its array.
HOT_INLINE Touch touch_made(Checker *checker, const Op *op, Site *site, Space space,
                            uint32_t lanes) {
    const Access *access = &checker->executor.access;
    const Region *region = site->region;
    uint64_t first = access->address[lowest_bit(lanes)];
    if (space == SPACE_GLOBAL && !holds_address(region, first))
        region = memory_region_at(checker->memory, first);
    Touch touch = touch_of(checker, op, site, space, region, access->address);
    touch.lanes = lanes;
    if (space == SPACE_GLOBAL && access->span == UINT64_MAX)
        FOR_EACH_BIT (lane, lanes)
            touch.lanes &= ~((uint32_t)!holds_address(region, access->address[lane]) << lane);
    return touch;
}

static void synchronise(Checker *checker, const Touch *touch) {
    const Instruction *instruction = touch->op->instruction;
    Order *order = &checker->order;
    FenceScope scope = instruction->releases_to_grid    ? SCOPE_GRID
                       : instruction->releases_to_block ? SCOPE_BLOCK
                                                        : SCOPE_NONE;
    bool releases = touch->site->kind != SITE_LOAD &&
                    (scope || order->block->last_fence > order->block->began_at);
    bool acquires = touch->site->write_count && (releases || g_hash_table_size(order->releases));
    FOR_EACH_BIT (lane, releases || acquires ? touch->lanes : 0) {
        unsigned channel = order_channel(order, touch->space, touch->address[lane]);
        uint32_t thread = checker->executor.warp->first_thread + (uint32_t)lane;
        if (acquires)
            order_acquire(order, channel, thread);
        if (releases)
            order_release(order, channel, thread, 1, scope);
    }
}

HOT_INLINE void check_order(Checker *checker, const Touch *touch) {
    if (touch->space == SPACE_LOCAL)
        return;
    races_check(checker, touch);
    if (touch->site->is_strong)
        synchronise(checker, touch);
}

void accesses_check_load(Checker *checker, const Op *op, Site *site) {
    const Access *access = &checker->executor.access;
    for (Space space = SPACE_GLOBAL; space <= SPACE_LOCAL; space++)
        for (uint32_t lanes = access->lanes[space]; lanes;) {
            Touch touch = touch_made(checker, op, site, space, lanes);
            if (touch.shadow->unwritten)
                values_load(checker, &touch);
            check_order(checker, &touch);
            lanes &= ~touch.lanes;
        }
}

void accesses_tell_watcher(Checker *checker, const Op *op, Site *site) {
    for (uint32_t lanes = checker->executor.access.lanes[SPACE_GLOBAL]; lanes;) {
        Touch touch = touch_made(checker, op, site, SPACE_GLOBAL, lanes);
        checker->access_watcher(checker->access_context, &checker->executor, op, touch.region,
                                touch.lanes);
        lanes &= ~touch.lanes;
    }
}

// Finds those of the lanes that are aligned and within the first one's array, and their addresses.
static uint32_t locate(const Executor *x, const Op *op, uint32_t lanes, Target target,
                       uint64_t *address) {
    const uint32_t *low = executor_row(x, op->src[0]), *high = low + MAX_LANES;
    unsigned first = lowest_bit(lanes), bytes = access_bytes(op);
    int64_t scale = op->region && !op->instruction->by_offset ? op->element_bytes : 1;
    uint64_t physical = target.region->physical, size = target.region->bytes;
    uint32_t inside = 0;
    FOR_EACH_BIT (lane, size < bytes ? 0 : lanes) {
        uint64_t further =
            !op->region ? ((uint64_t)(high[lane] - high[first]) << 32) + low[lane] - low[first]
                        : (uint64_t)((int32_t)(low[lane] - low[first]) * scale);
        uint64_t offset = (uint64_t)target.offset + further;
        address[lane] = physical + offset;
        inside |= (uint32_t)(offset <= size - bytes && !(address[lane] & (bytes - 1))) << lane;
    }
    return inside;
}

static void save_page(Checker *checker, const Touch *touch, uint64_t offset) {
    checker->lacks_memory |= !undo_save(&checker->undo, touch->shadow, touch->region, offset);
}

static void save_pages(Checker *checker, const Touch *touch, Target first) {
    // Even a vector that runs off the end writes its first elements.
    uint64_t saved = (uint64_t)first.offset;
    if (saved < touch->region->bytes)
        save_page(checker, touch, saved);
    else
        saved = UINT64_MAX;
    FOR_EACH_BIT (lane, touch->lanes)
        if ((touch_offset(touch, lane) ^ saved) >= UNDO_PAGE_BYTES)
            save_page(checker, touch, saved = touch_offset(touch, lane));
}

HOT_INLINE void before_write(Checker *checker, const Op *op, Site *site, uint32_t mask,
                             bool checks) {
    const Executor *x = &checker->executor;
    uint64_t address[MAX_LANES];
    for (uint32_t done; mask; mask &= ~done) {
        Target target = lane_target(x, op, lowest_bit(mask));
        done = mask & -mask;
        if (!target.region || target.region->space == SPACE_CONST ||
            (!checks && target.region->space != SPACE_GLOBAL))
            continue;
        Touch touch = touch_of(checker, op, site, target.region->space, target.region, address);
        touch.lanes = locate(x, op, mask, target, address);
        done |= touch.lanes;
        if (touch.space == SPACE_GLOBAL && (checks || !region_is_copied(touch.region)))
            save_pages(checker, &touch, target);
        if (checks && touch.lanes) {
            values_write(checker, &touch);
            check_order(checker, &touch);
        }
    }
}

void accesses_check_write(Checker *checker, const Op *op, Site *site, uint32_t mask) {
    before_write(checker, op, site, mask, true);
}

void accesses_save_pages(Checker *checker, const Op *op, Site *site, uint32_t mask) {
    if (!op->region || op->region->space == SPACE_GLOBAL)
        before_write(checker, op, site, mask, false);
}

// A CUDA kernel also has a symbol for all of its shared or local memory, so the smallest wins. The
// arrays of two functions may share a place, so the one that the access is `meant` for comes first.
static Array own_array(const Plan *plan, Space space, const Region *meant, uint64_t *offset) {
    uint64_t all_bytes =
        space == SPACE_SHARED ? plan->kernel->shared_bytes : plan->kernel->local_bytes;
    bool is_known =
        holds_address(meant, *offset) && meant->space == space && meant->bytes < all_bytes;
    const Symbol *best = NULL;
    for (unsigned i = 0; i < plan->kernel->symbol_count; i++) {
        const Region *region = &plan->regions[i];
        if (region->space == space && holds_address(region, *offset) &&
            (!is_known || region == meant) &&
            (!best || region->bytes <= best->elements * type_bytes(best->type)))
            best = &plan->kernel->symbols[i];
    }
    if (!best) // an overrun into a gap
        return (Array){.name = (char *)space_name(space),
                       .type = TYPE_U8,
                       .rank = 1,
                       .size = {*offset + 1},
                       .elements = *offset + 1};
    *offset -= best->index;
    uint64_t rows = best->columns ? best->elements / best->columns : best->elements;
    return (Array){.name = best->name,
                   .type = best->type,
                   .rank = best->columns ? 2 : 1,
                   .size = {rows, best->columns},
                   .elements = best->elements};
}

Array touch_array(Checker *checker, const Touch *touch, size_t lane, uint64_t *offset) {
    const Plan *plan = checker->pass.plan;
    const Region *meant =
        touch->op->region
            ? touch->op->region
            : checker->executor.recent_regions[(touch->op - plan->ops) % RECENT_REGIONS];
    *offset = touch->address[lane] - (touch->region ? touch->region->physical : 0);
    Array array = touch->region ? plan->program->arrays[touch->region->id]
                                : own_array(plan, touch->space, meant, offset);
    array.name = (char *)defects_intern(&checker->defects, array.name);
    return array;
}
