#include "sim/exec/remarks.h"

typedef struct {
    uint64_t block;
    size_t start, length; // in `text`
} Printing;

typedef struct {
    uint64_t site, thread;
    uint64_t failures; // if it is an assertion
    Diagnostics *description;
} Overrun;

struct Remarks {
    GMutex lock;
    GString *text;
    GArray *printings, *overruns;
    bool lost_text;
};

static void clear_overrun(void *overrun) {
    g_ptr_array_unref(((Overrun *)overrun)->description);
}

Remarks *remarks_new(void) {
    Remarks *remarks = g_new(Remarks, 1);
    *remarks = (Remarks){.text = g_string_new(NULL),
                         .printings = g_array_new(false, false, sizeof(Printing)),
                         .overruns = g_array_new(false, false, sizeof(Overrun))};
    g_mutex_init(&remarks->lock);
    g_array_set_clear_func(remarks->overruns, clear_overrun);
    return remarks;
}

void remarks_free(Remarks *remarks) {
    if (!remarks)
        return;
    g_mutex_clear(&remarks->lock);
    g_string_free(remarks->text, true);
    g_array_unref(remarks->printings);
    g_array_unref(remarks->overruns);
    g_free(remarks);
}

void remarks_print(Remarks *remarks, uint64_t block, const GString *text) {
    g_mutex_lock(&remarks->lock);
    remarks->lost_text |= remarks->text->len + text->len > MOST_PRINTED_BYTES;
    if (!remarks->lost_text && text->len) {
        g_array_append_vals(remarks->printings, &(Printing){block, remarks->text->len, text->len},
                            1);
        g_string_append_len(remarks->text, text->str, (gssize)text->len);
    }
    g_mutex_unlock(&remarks->lock);
}

bool remarks_overflowed(const Remarks *remarks) {
    return remarks->lost_text;
}

void remarks_add_assertion(Remarks *remarks, uint64_t site, uint64_t thread, unsigned threads,
                           RemarkDescriber *describe, const void *context) {
    g_mutex_lock(&remarks->lock);
    GArray *overruns = remarks->overruns;
    unsigned i = 0;
    while (i < overruns->len && g_array_index(overruns, Overrun, i).site < site)
        i++;
    if (i == overruns->len || g_array_index(overruns, Overrun, i).site != site)
        g_array_insert_vals(overruns, i, &(Overrun){site, UINT64_MAX, 0, diagnostics_new()}, 1);
    Overrun *kept = &g_array_index(overruns, Overrun, i);
    kept->failures += threads;
    if (thread < kept->thread) {
        kept->thread = thread;
        g_ptr_array_set_size(kept->description, 0);
        describe(context, kept->description);
    }
    g_mutex_unlock(&remarks->lock);
}

void remarks_add_overrun(Remarks *remarks, uint64_t site, uint64_t thread,
                         RemarkDescriber *describe, const void *context) {
    remarks_add_assertion(remarks, site, thread, 0, describe, context);
}

static Diagnostic *take_description(const Overrun *overrun) {
    Diagnostic *description = g_ptr_array_steal_index(overrun->description, 0);
    g_autofree char *count =
        g_strdup_printf(" (%" G_GUINT64_FORMAT " threads failed it.)", overrun->failures);
    diagnostic_append(description, overrun->failures > 1 ? count : "");
    return description;
}

static int compare_blocks(const void *first, const void *second) {
    const Printing *a = first, *b = second;
    return (a->block > b->block) - (a->block < b->block);
}

static void forget_text(Remarks *remarks) {
    remarks->lost_text = false;
    g_string_truncate(remarks->text, 0);
    g_array_set_size(remarks->printings, 0);
}

// One host thread at a time runs a block, so a stable sort leaves nothing to chance.
void remarks_take(Remarks *remarks, GString *printed, Diagnostics *overruns) {
    g_array_sort(remarks->printings, compare_blocks);
    for (unsigned i = 0; i < remarks->printings->len; i++) {
        const Printing *printing = &g_array_index(remarks->printings, Printing, i);
        g_string_append_len(printed, remarks->text->str + printing->start,
                            (gssize)printing->length);
    }
    for (unsigned i = 0; overruns && i < remarks->overruns->len; i++)
        g_ptr_array_add(overruns, take_description(&g_array_index(remarks->overruns, Overrun, i)));
    forget_text(remarks);
    if (overruns)
        g_array_set_size(remarks->overruns, 0);
}

void remarks_forget(Remarks *remarks) {
    forget_text(remarks);
    g_array_set_size(remarks->overruns, 0);
}
