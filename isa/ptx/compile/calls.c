// Tarjan's search for strongly connected components, which finishes callees first.
#include "isa/ptx/compile/calls.h"

typedef struct {
    GPtrArray *sorted, *open;
    GHashTable *numbers; // in the order of arrival, from 1
} Search;

// Returns the earliest open routine that this one reaches.
static unsigned visit(Search *search, Routine *routine) {
    unsigned own = GPOINTER_TO_UINT(g_hash_table_lookup(search->numbers, routine));
    if (own)
        return routine->circle ? UINT_MAX : own;
    own = g_hash_table_size(search->numbers) + 1;
    g_hash_table_insert(search->numbers, routine, GUINT_TO_POINTER(own));
    unsigned first = search->open->len, earliest = UINT_MAX;
    g_ptr_array_add(search->open, routine);
    for (unsigned i = 0; i < routine->steps->len; i++) {
        Routine *callee = routine_step(routine, i)->callee;
        unsigned reached = callee ? visit(search, callee) : UINT_MAX;
        earliest = MIN(earliest, reached);
    }
    if (earliest < own)
        return earliest;
    while (search->open->len > first) {
        Routine *member = g_ptr_array_steal_index(search->open, search->open->len - 1);
        member->circle = own;
        member->is_recursive = earliest == own;
        g_ptr_array_add(search->sorted, member);
    }
    return UINT_MAX;
}

GPtrArray *routines_in_order(Routine *kernel) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Search search = {g_ptr_array_new(), open, numbers};
    visit(&search, kernel);
    return search.sorted;
}
