// What became of the issue slots.
#include "viz/views/charts/charts.h"

#define NEARLY_ALL_SLOTS 0.95

// STALL_COUNT stands for issues. A stall is counted when it ends, so until then its slots go with
// the idle ones.
static double slot_share(const Reading *reading, Stall use) {
    const Counters *counters = &reading->counters;
    uint64_t counted = counters->count[COUNT_INSTRUCTIONS];
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        counted += counters->stalls[stall];
    uint64_t slots = MAX(counters->count[COUNT_SLOTS], counted);
    uint64_t used =
        use == STALL_COUNT ? counters->count[COUNT_INSTRUCTIONS] : counters->stalls[use];
    return (double)(used + (use == STALL_IDLE ? slots - counted : 0)) / (double)MAX(slots, 1);
}

static const char *use_words(Stall use, bool ended) {
    if (use == STALL_IDLE && !ended)
        return "idle, or still waiting";
    return use == STALL_COUNT ? "issuing" : stall_info(use)->meaning;
}

void write_largest_loss(const Reading *reading, GString *out) {
    static const char *const causes[STALL_COUNT] = {[STALL_UNIT_BUSY] = "to a busy arithmetic unit",
                                                    [STALL_MEMORY_BUSY] =
                                                        "to a busy load-store unit",
                                                    [STALL_STAGES] = "to fetch, decode and store",
                                                    [STALL_IDLE] = "for lack of threads"};
    Stall most = 0;
    for (Stall use = 0; use < STALL_COUNT; use++)
        most = slot_share(reading, use) > slot_share(reading, most) ? use : most;
    if (slot_share(reading, STALL_COUNT) > NEARLY_ALL_SLOTS) {
        g_string_append(out, "issues in nearly every slot, so waiting is not what limits it.");
        return;
    }
    const char *cause = causes[most] ? causes[most] : stall_info(most)->meaning;
    g_string_append_printf(out, "loses %s of its issue slots %s.",
                           words_percent(slot_share(reading, most)).text,
                           most == STALL_IDLE && !reading->ended ? "idle or still waiting" : cause);
}

static const char *const use_explanations[STALL_COUNT + 1] = {
    [STALL_DEPENDENCY] = "The next instruction needed a result that was still being computed.",
    [STALL_MEMORY] = "The next instruction needed a value still on its way from a cache or DRAM.",
    [STALL_SHARED] = "The next instruction needed a value from shared memory.",
    [STALL_BRANCH] = "After a branch, the next instruction was not ready yet.",
    [STALL_BARRIER] = "Warps waited at a barrier for the rest of their block.",
    [STALL_UNIT_BUSY] = "An instruction was ready, but the unit that does its arithmetic was not.",
    [STALL_MEMORY_BUSY] =
        "A load or store was ready, but earlier ones still filled the way to memory.",
    [STALL_STAGES] = "Without a pipeline, fetch, decode and store each take a cycle of their own.",
    [STALL_IDLE] = "No thread to run; during a kernel, also waits that have not ended yet.",
    [STALL_COUNT] = "A slot is one chance to start an instruction. These were used.",
};

// The use that is largest in any run, among those not yet `listed`. STALL_COUNT if none is left.
static Stall largest_use(const Readings *readings, uint32_t listed) {
    Stall largest = STALL_COUNT;
    double most = 0;
    for (Stall use = 0; use < STALL_COUNT; use++)
        FOR_EACH_READING (reading, readings)
            if (!(listed >> use & 1) && slot_share(reading, use) > most) {
                most = slot_share(reading, use);
                largest = use;
            }
    return largest;
}

static void add_uses(BarTable *table, const Readings *readings, uint32_t uses, BarRow row,
                     Colour colour) {
    for (unsigned c = 0; c < readings->count; c++) {
        double share = 0;
        FOR_EACH_BIT (use, uses)
            share += slot_share(&readings->runs[c], (Stall)use);
        row.bars[c] = (Bar){share, share ? words_percent(share) : words("–"), colour, false};
    }
    table->rows[table->row_count++] = row;
}

// The largest stalls each have a row, in a fixed order so that they do not jump about.
void draw_stalls(Ui *ui, Box box, const Readings *readings) {
    BarTable table = {.title = "Issue slots", .column_count = readings->count};
    bool ended = true;
    for (unsigned c = 0; c < readings->count; c++) {
        table.headings[c] = words("%s", readings->runs[c].title);
        ended &= readings->runs[c].ended != NULL;
    }
    uint32_t listed = 0;
    unsigned room = bar_table_rows_that_fit(box) - 1;
    for (Stall use;
         count_bits(listed) < room && (use = largest_use(readings, listed)) < STALL_COUNT;)
        listed |= 1U << use;
    if (!listed) // nothing has happened yet
        listed = 1U << STALL_DEPENDENCY | 1U << STALL_MEMORY;
    uint32_t shown = listed;
    if (largest_use(readings, listed) < STALL_COUNT) // the last place goes to all the rest
        for (shown = 0; count_bits(shown) + 1 < room;)
            shown |= 1U << largest_use(readings, shown);
    for (unsigned i = 0; i <= STALL_COUNT; i++) {
        Stall use = (i + STALL_COUNT) % (STALL_COUNT + 1);
        if (use == STALL_COUNT || shown >> use & 1)
            add_uses(&table, readings, 1U << use,
                     (BarRow){.label = use_words(use, ended), .explanation = use_explanations[use]},
                     ui_stall_look(ui, use).colour);
    }
    if (shown != listed)
        add_uses(&table, readings, (uint32_t)low_bits(STALL_COUNT) & ~shown,
                 (BarRow){.label = "other reasons", .explanation = "Click to see every reason."},
                 ui->canvas->theme.hues[HUE_GREY]);
    bar_table_draw(ui, box, &table);
}

void write_stalls(const Reading *reading, GString *out) {
    g_string_append_printf(out, "%s starts an instruction at %s of its chances, and ",
                           reading->subject.text,
                           words_percent(slot_share(reading, STALL_COUNT)).text);
    write_largest_loss(reading, out);
}
