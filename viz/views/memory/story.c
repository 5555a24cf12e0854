// An access in a sentence: who asked for what, what it cost, and why.
#include "viz/views/memory/route.h"

#include <inttypes.h>
#include <stdlib.h>

Words route_actor(const Route *route) {
    const Record *record = route->record;
    Words block = words("%" PRIu64, record->block);
    if (route->kind != ROUTE_LINES)
        return words("Warp %u of block %s", record->first_thread / route->width, block.text);
    if (count_bits(route->lanes) > 1)
        return words("A vector of block %s's threads", block.text);
    return words("Thread %u of block %s", record->first_thread + lowest_bit(route->lanes),
                 block.text);
}

const char *route_verb(const Route *route) {
    return route->opcode == OP_LD ? "loads" : route->opcode == OP_ST ? "stores" : "updates";
}

Words route_cost_words(const Route *route, unsigned cost) {
    static const char *const nouns[][2] = {[ROUTE_SECTORS] = {"sector", "sectors"},
                                           [ROUTE_BANKS] = {"pass", "passes"},
                                           [ROUTE_CONSTANTS] = {"address", "addresses"},
                                           [ROUTE_LINES] = {"line", "lines"}};
    return words("%u %s", cost, nouns[route->kind][cost != 1]);
}

// The bytes from each lane's address to the next one's. False if they vary.
static bool find_stride(const Route *route, int64_t *stride) {
    uint32_t rest = route->lanes & (route->lanes - 1);
    uint64_t last = route_address(route, lowest_bit(route->lanes));
    *stride = rest ? (int64_t)(route_address(route, lowest_bit(rest)) - last) : 0;
    FOR_EACH_BIT (lane, rest) {
        if ((int64_t)(route_address(route, (unsigned)lane) - last) != *stride)
            return false;
        last = route_address(route, (unsigned)lane);
    }
    return true;
}

// "32 neighbouring elements of A"
static void write_pattern(const Route *route, GString *out) {
    const Record *record = route->record;
    unsigned lanes = count_bits(route->lanes), places = route->used_bytes / record->access.bytes;
    Words first = route_element_words(route, route_address(route, lowest_bit(route->lanes)));
    Words array = words("%s%s", record->region.space == SPACE_SHARED ? "the shared array " : "",
                        record->region.name);
    const char *name = array.text;
    const char *things =
        record->access.bytes > type_bytes(record->region.type) ? "vectors" : "elements";
    int64_t stride;
    if (lanes == 1)
        g_string_append(out, first.text);
    else if (places == 1)
        g_string_append_printf(out, "%s in all %u lanes", first.text, lanes);
    else if (!find_stride(route, &stride))
        g_string_append_printf(out, "%u %s of %s", places, things, name);
    else if (llabs(stride) == record->access.bytes)
        g_string_append_printf(out, "%u neighbouring %s of %s", lanes, things, name);
    else
        g_string_append_printf(out, "%u %s of %s that lie %s bytes apart", lanes, things, name,
                               words_count((uint64_t)llabs(stride)).text);
}

static void write_sectors(const Route *route, GString *out) {
    Words cost = route_cost_words(route, route->cost);
    unsigned moved = route->cost * route->target_bytes;
    if (route->repeats && route->cost == route->ideal) {
        g_string_append_printf(out,
                               "Atomic updates of one element must take turns, so %u of the %u "
                               "lanes must wait for another.",
                               route->repeats, count_bits(route->lanes));
        return;
    }
    g_string_append_printf(out, "Memory moves whole sectors of %u bytes", route->target_bytes);
    if (route->cost > route->ideal)
        g_string_append_printf(
            out, ", so this takes %s where %u would do: only %u of %s bytes are used.", cost.text,
            route->ideal, route->used_bytes, words_count(moved).text);
    else if (count_bits(route->lanes) == 1)
        g_string_append_printf(out, ", though this one lane needs only %u.", route->used_bytes);
    else
        g_string_append_printf(out, ", and %s serve%s all %u lanes: the access is coalesced.",
                               cost.text, route->cost == 1 ? "s" : "", count_bits(route->lanes));
}

static void write_banks(const Route *route, GString *out) {
    const Target *busiest = route->targets;
    for (const Target *bank = busiest; bank < route->targets + route->target_count; bank++)
        busiest = bank->words > busiest->words ? bank : busiest;
    Words cost = route_cost_words(route, route->cost);
    if (route->cost > route->ideal)
        g_string_append_printf(
            out,
            "A bank serves one word at a time, and bank %u is asked for %u: this "
            "bank conflict takes %s where %u would do.",
            (unsigned)busiest->start, busiest->words, cost.text, route->ideal);
    else if (busiest->words > 1)
        g_string_append_printf(out, "The banks need %s for that many bytes: no conflict.",
                               cost.text);
    else if (count_bits(busiest->lanes) > 1)
        g_string_append_printf(out,
                               "Lanes that want the same word share it, and no bank is asked "
                               "for two, so %s will do: no conflict.",
                               cost.text);
    else
        g_string_append_printf(out,
                               "No bank of shared memory is asked for two words, so %s will "
                               "do: no conflict.",
                               cost.text);
}

static void write_constants(const Route *route, GString *out) {
    g_string_append(out,
                    "The constant cache hands one address a cycle to all the lanes that want it");
    g_string_append_printf(out, ", so this takes %u cycle%s of its time.", route->cost,
                           route->cost == 1 ? "" : "s");
}

static void write_lines(const Route *route, GString *out) {
    const Machine *machine = route->side->machine;
    const Issue *issue = &route->record->issue;
    MemoryLevel source = route_source(route);
    bool several = route->cost > 1;
    if (several)
        g_string_append_printf(out, "They span %u cache lines. ", route->cost);
    if (!machine_has_level(machine, LEVEL_L1))
        g_string_append_printf(out, "This CPU has no L1, so it goes to %s: %u cycles.",
                               memory_level_name(source), level_latency_cycles(machine, source));
    else if (source == LEVEL_L1)
        g_string_append_printf(out, "A hit: an earlier access already brought %s into L1.",
                               several ? "them"
                                       : words("its %u-byte line", route->target_bytes).text);
    else if (source < LEVEL_DRAM && !issue->hits[source - LEVEL_L1])
        g_string_append(out, "A miss in L1, but a whole vector is stored, so nothing is fetched.");
    else
        g_string_append_printf(out,
                               "A miss: %s whole %u-byte line must come from %s, %u cycles away, "
                               "and brings its other elements along.",
                               several ? "a" : "the", route->target_bytes,
                               memory_level_name(source), level_latency_cycles(machine, source));
}

void route_write_story(const Route *route, GString *out) {
    g_string_append_printf(out, "%s %s ", route_actor(route).text, route_verb(route));
    write_pattern(route, out);
    g_string_append(out, ". ");
    switch (route->kind) {
    case ROUTE_SECTORS: write_sectors(route, out); break;
    case ROUTE_BANKS: write_banks(route, out); break;
    case ROUTE_CONSTANTS: write_constants(route, out); break;
    case ROUTE_LINES: write_lines(route, out); break;
    }
}
