// What went wrong in a sweep. What several points said is said once.
#include "cli/sweep/sweep.h"
#include "front/interrupt.h"

#include <string.h>

// A diagnostic, and the points that gave it.
typedef struct {
    const Diagnostic *diagnostic;
    unsigned first, last, count;
} Complaint;

static void note_complaints(const Diagnostics *said, unsigned point, GHashTable *by_text,
                            GPtrArray *complaints) {
    for (unsigned i = 0; said && i < said->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        diagnostic_format(said->pdata[i], text);
        Complaint *complaint = g_hash_table_lookup(by_text, text->str);
        if (!complaint) {
            complaint = g_new(Complaint, 1);
            *complaint = (Complaint){said->pdata[i], point, point, 1};
            g_hash_table_insert(by_text, g_strdup(text->str), complaint);
            g_ptr_array_add(complaints, complaint);
        }
        complaint->count += complaint->last != point;
        complaint->last = point;
    }
}

static void complain(const Grid *grid, const Complaint *complaint, Diagnostics *diagnostics) {
    const Diagnostic *said = complaint->diagnostic;
    g_autofree char *point = grid_describe(grid, complaint->first);
    g_autofree char *where = complaint->count == grid->point_count ? g_strdup("")
                             : complaint->count == 1 ? g_strdup_printf(" (at %s)", point)
                                                     : g_strdup_printf(" (at %s, and %u more)",
                                                                       point, complaint->count - 1);
    diagnostics_add(diagnostics, said->kind, said->file, said->place, "%s%s", said->message, where)
        ->source_line = g_strdup(said->source_line);
}

void sweep_diagnose(const Sweep *sweep, Diagnostics *diagnostics) {
    g_autoptr(GHashTable) by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) complaints = g_ptr_array_new_with_free_func(g_free);
    unsigned done = 0;
    for (unsigned i = 0; i < sweep->grid.point_count; i++) {
        const Point *point = &sweep->points[i];
        note_complaints(point->refusal, i, by_text, complaints);
        for (unsigned side = 0; side < sweep->sides && point->samples[side]; side++)
            note_complaints(point->samples[side]->diagnostics, i, by_text, complaints);
        done += strcmp(point_status(point), "not run") != 0;
    }
    for (unsigned i = 0; i < complaints->len; i++)
        complain(&sweep->grid, complaints->pdata[i], diagnostics);
    if (interrupt_noted())
        diagnostics_add(diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE,
                        "interrupted after %u of %u points", done, sweep->grid.point_count);
}
