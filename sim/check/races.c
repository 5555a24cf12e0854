// Two accesses race if they touch the same byte, one of them writes, they are not both atomic, and
// nothing orders them. Each cell of memory keeps the few accesses that a later one could race with.
//
// Most reads are of memory that nothing writes until the next launch or barrier, so at first a read
// is skipped if no write has come yet. Should one come after all, the rehearsal starts again, and
// keeps those reads.
#include "sim/check/rehearsal.h"

enum { MOST_RESTARTS = 8 }; // after which no read is skipped

// The check of one instruction.
typedef struct {
    Checker *checker;
    const Order *order;
    const Touch *touch;
    Stamp oldest; // that can matter
    Stamp now;    // but for the thread
    uint32_t first_thread;
} Search;

static const char *verb(const Site *site) {
    return site->kind == SITE_LOAD ? "reads" : (site->kind == SITE_STORE ? "writes" : "updates");
}

typedef struct {
    const Site *site;
    int line;
    uint64_t block;
    uint32_t thread;
} Party;

static void describe_race(const Plan *plan, const Party *writer, const Party *other,
                          const Array *array, uint64_t offset, GString *out) {
    g_string_append(out, "race: ");
    describe_thread(plan, &(Block){.index = writer->block}, writer->thread, out);
    g_string_append_printf(out, " %s ", verb(writer->site));
    array_format_element(array, offset / type_bytes(array->type), out);
    g_string_append(out, " at ");
    describe_line(plan->program, writer->line, writer->line, out);
    g_string_append(out, " and thread ");
    describe_place(plan->launch->block, other->thread, out);
    if (other->block != writer->block) {
        g_string_append(out, " of block ");
        describe_place(plan->launch->grid, other->block, out);
    }
    g_string_append_printf(out, " %s it at ", verb(other->site));
    describe_line(plan->program, other->line, writer->line, out);
    g_string_append(out, ", in either order");
}

// A race is put down to its plain write, or else to its atomic one.
static void report(const Search *search, Stamp earlier, size_t lane) {
    Checker *checker = search->checker;
    const Plan *plan = checker->pass.plan;
    const Touch *touch = search->touch;
    Party now = {touch->site, touch->op->instruction->line, search->order->block->index,
                 search->first_thread + (uint32_t)lane};
    Party then = {&checker->sites[stamp_pc(earlier)], plan->kernel->code[stamp_pc(earlier)].line, 0,
                  stamp_thread(earlier)};
    bool blames_now =
        then.site->kind == SITE_LOAD ||
        (now.site->kind == SITE_STORE && (then.site->kind == SITE_ATOMIC || now.line > then.line));
    const Party *writer = blames_now ? &now : &then, *other = blames_now ? &then : &now;
    uint64_t offset;
    Array array = touch_array(checker, touch, lane, &offset);
    Cause cause = {DIAG_RACE, writer->line, array.name};
    bool is_new = defects_count(&checker->defects, cause, 1) != NULL;
    Defect *defect = defects_pending(&checker->defects, cause);
    Distance distance = order_distance(search->order, earlier, now.thread);
    if (!is_new && distance <= defect->reach)
        return;
    // The fix must suit the threads that are furthest apart, and so must the example.
    const char *fix = advice_for_race(checker, writer->site, other->site, distance);
    bool keeps_example = !is_new && (fix == defect->fix || distance != OTHER_BLOCK);
    if (keeps_example &&
        advice_for_race(checker, writer->site, other->site, (Distance)defect->reach) != defect->fix)
        return; // this race is of another sort
    defect->reach = distance;
    defect->fix = fix;
    if (keeps_example)
        return;
    then.block = order_block_of(search->order, earlier);
    describe_race(plan, writer, other, &array, offset, g_string_truncate(defect->what, 0));
    defect->site = checker_site(checker, now.thread, stamp_pc(search->now), touch->address[lane]);
    defect->counted = "accesses";
}

// `volatile` does not make the lanes of a warp, or the warps of a block, keep in step.
static bool is_harmless(const Search *search, Stamp earlier, Distance distance) {
    const Site *sites = search->checker->sites;
    const Site *a = search->touch->site, *b = &sites[stamp_pc(earlier)];
    const Site *reader = a->kind == SITE_LOAD ? a : b, *writer = reader == a ? b : a;
    if (a->is_strong && b->is_strong)
        return !reader->is_volatile_data || writer->kind == SITE_ATOMIC ||
               (distance != SAME_TEAM && search->touch->space == SPACE_GLOBAL);
    return reader->is_peek &&
           opcode_checks_a_peek(search->order->plan->kernel->code[writer - sites].opcode);
}

HOT_INLINE bool races_with(const Search *search, Stamp earlier, bool was_read, uint32_t thread) {
    if (earlier < search->oldest)
        return false;
    Distance distance = order_distance(search->order, earlier, thread);
    return !order_by_barrier(search->order, earlier, thread, distance) &&
           !is_harmless(search, earlier, distance) &&
           !order_otherwise(search->order, earlier, was_read, thread);
}

// Of the two accesses that are kept, the new one replaces one that came before it, or else the one
// that leaves the two furthest apart.
HOT_INLINE void remember(const Search *search, History first, uint64_t cell, uint32_t thread) {
    Shadow *shadow = search->touch->shadow;
    Stamp *kept = &shadow->history[first][cell];
    Distance distance =
        *kept < search->oldest ? SAME_THREAD : order_distance(search->order, *kept, thread);
    if (!order_by_barrier(search->order, *kept, thread, distance)) {
        if (!shadow->history[first + 1] && !shadow_keep_history(shadow, first + 1)) {
            search->checker->lacks_memory = true;
            return;
        }
        kept = &shadow->history[first + 1][cell];
        if (*kept >= search->oldest && order_distance(search->order, *kept, thread) > distance)
            return;
    }
    *kept = search->now | thread;
}

// Whether the lane's store changes nothing that `earlier`, a store by another thread, left.
static bool stores_the_same(const Search *search, Stamp earlier, size_t lane) {
    const Touch *touch = search->touch;
    const Executor *x = &search->checker->executor;
    const uint32_t *rows = executor_row(x, touch->op->raw[1]);
    uint32_t other = stamp_thread(earlier) - search->first_thread;
    bool at_once = (earlier ^ search->now) >> STAMP_THREAD_BITS == 0 && other < lane &&
                   touch->lanes >> other & 1 && touch->address[other] == touch->address[lane];
    const uint8_t *old =
        touch->region ? touch->region->data : (const uint8_t *)x->block + x->plan->layout.shared;
    old += touch_offset(touch, lane);
    size_t size = MIN(touch->op->element_bytes, 4);
    for (size_t i = 0; i * size < touch->bytes; i++)
        if (memcmp(&rows[i * MAX_LANES + lane],
                   at_once ? (const void *)&rows[i * MAX_LANES + other] : old + i * size,
                   size) != 0)
            return false;
    return true;
}

// Threads that all store one value may each read it back.
static bool reads_agreed_value(const Search *search, Stamp written, uint32_t thread) {
    return (written & STAMP_AGREED) && search->touch->site->kind == SITE_LOAD &&
           order_distance(search->order, written, thread) != OTHER_BLOCK &&
           (stamp_thread(written) ^ thread) < MAX_LANES;
}

// Returns the access that this one races with, or 0. `kept` is where this one goes.
HOT_INLINE Stamp check_cell(const Search *search, History kept, uint64_t cell, size_t lane) {
    Stamp *const *history = search->touch->shadow->history;
    uint32_t thread = search->first_thread + (uint32_t)lane;
    Stamp rival = 0,
          written = kept == LAST_WRITE || history[LAST_WRITE] ? history[LAST_WRITE][cell] : 0;
    if (races_with(search, written, false, thread) && !reads_agreed_value(search, written, thread))
        rival = written;
    if (rival && kept == LAST_WRITE && stores_the_same(search, written, lane)) {
        history[LAST_WRITE][cell] = search->now | STAMP_AGREED | thread;
        if (search->touch->region &&
            cell << search->touch->shadow->cell_shift == touch_offset(search->touch, lane))
            repeats_count(search->checker, search->touch, lane, written);
        return 0;
    }
    for (History which = READ; which < HISTORY_DEPTH && !rival; which++) {
        bool was_read = which <= OTHER_READ;
        if (history[which] && kept != (was_read ? READ : UPDATE) &&
            races_with(search, history[which][cell], was_read, thread))
            rival = history[which][cell];
    }
    if (kept == LAST_WRITE)
        history[LAST_WRITE][cell] = search->now | thread;
    else
        remember(search, kept, cell, thread);
    return rival;
}

// Most cells have been touched by no other thread, and need only be stamped. Returns the lanes
// whose cells are not of those.
HOT_INLINE uint32_t stamp_private_cells(const Search *search, History kept) {
    const Touch *touch = search->touch;
    const Shadow *shadow = touch->shadow;
    const Stamp *others[HISTORY_DEPTH];
    unsigned other_count = 0, shift = shadow->cell_shift;
    for (History which = 0; which < HISTORY_DEPTH; which++)
        if (shadow->history[which] && which != kept && (kept == LAST_WRITE || which != kept + 1))
            others[other_count++] = shadow->history[which];
    Stamp *own = shadow->history[kept], oldest = search->oldest, now = search->now;
    Stamp resumed = stamp_of(search->order->block->resumed_at, 0, 0);
    const uint64_t *address = touch->address, base = touch->base;
    uint32_t first_thread = search->first_thread, shared = 0;
    FOR_EACH_BIT (lane, touch->lanes) {
        uint64_t cell = (address[lane] - base) >> shift;
        uint32_t thread = first_thread + (uint32_t)lane;
        Stamp last = own[cell];
        for (unsigned i = 0; last < oldest || (last >= resumed && stamp_thread(last) == thread);) {
            if (i == other_count) {
                own[cell] = now | thread;
                last = 0;
                break;
            }
            last = others[i++][cell];
        }
        shared |= (uint32_t)(last != 0) << lane;
    }
    return shared;
}

HOT_INLINE void check_lanes(const Search *search, History kept) {
    const Touch *touch = search->touch;
    Shadow *shadow = touch->shadow;
    if (!shadow_fit_cells(shadow, touch->bytes) || !shadow_keep_history(shadow, kept)) {
        search->checker->lacks_memory = true;
        return;
    }
    unsigned shift = shadow->cell_shift, cells = touch->bytes >> shift;
    FOR_EACH_BIT (lane, cells == 1 ? stamp_private_cells(search, kept) : touch->lanes) {
        uint64_t first = (touch->address[lane] - touch->base) >> shift;
        bool reported = false;
        for (uint64_t cell = first; cell < first + cells; cell++) {
            Stamp rival = check_cell(search, kept, cell, lane);
            if (rival && !reported)
                report(search, rival, lane);
            reported |= rival != 0;
        }
    }
}

static void restart_and_track(Checker *checker, const Touch *touch, uint64_t since) {
    checker->must_restart = true;
    touch->shadow->tracked_at = checker->opened_at;
    for (uint32_t pc = 0; !touch->region && pc < checker->pass.plan->kernel->length; pc++)
        checker->sites[pc].is_tracked |= checker->sites[pc].skipped_at >= since;
}

void races_check(Checker *checker, const Touch *touch) {
    const Order *order = &checker->order;
    Shadow *shadow = touch->shadow;
    Site *site = touch->site;
    uint64_t since = touch->region ? order->launched_at : order->block->synced_at;
    if (site->kind == SITE_LOAD && shadow->changed_at < since &&
        checker->restarts < MOST_RESTARTS &&
        !(touch->region ? shadow->tracked_at == checker->opened_at : site->is_tracked)) {
        shadow->skipped_at = order->now;
        site->skipped_at = touch->region ? site->skipped_at : order->now;
        return;
    }
    Search search = {checker,
                     order,
                     touch,
                     stamp_of(since, 0, 0),
                     stamp_of(order->now, (uint32_t)(site - checker->sites), 0),
                     checker->executor.warp->first_thread};
    if (site->kind == SITE_LOAD) {
        check_lanes(&search, READ);
        return;
    }
    shadow->stores = (shadow->changed_at < since ? 0 : shadow->stores) + count_bits(touch->lanes);
    shadow->changed_at = order->now;
    if (shadow->skipped_at >= since)
        restart_and_track(checker, touch, since);
    else if (site->is_strong)
        check_lanes(&search, UPDATE);
    else
        check_lanes(&search, LAST_WRITE);
}
