#define _GNU_SOURCE // for dladdr1()
#include "cudart/check/caller.h"

#include "cudart/runtime.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <unwind.h>

enum { MOST_FRAMES = 32 };

typedef struct {
    uintptr_t frames[MOST_FRAMES];
    unsigned count;
} Stack;

static struct {
    GHashTable *stacks; // each with its lines, once they are known
    GHashTable *tables; // of each file of code, by its link_map
} known;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data) {
    Stack *stack = data;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    stack->frames[stack->count++] = address - !interrupted; // a call returns to the next line
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

Caller *caller_now(void) {
    if (!known.stacks) {
        known.stacks = g_hash_table_new(g_bytes_hash, g_bytes_equal);
        known.tables = g_hash_table_new(NULL, NULL);
    }
    Stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    g_autoptr(GBytes) caller = g_bytes_new(stack.frames, stack.count * sizeof *stack.frames);
    void *same;
    if (g_hash_table_lookup_extended(known.stacks, caller, &same, NULL))
        return same;
    g_hash_table_insert(known.stacks, caller, NULL);
    return g_steal_pointer(&caller);
}

static struct link_map *file_of(const void *address) {
    Dl_info symbol;
    struct link_map *file;
    return dladdr1(address, &symbol, (void **)&file, RTLD_DL_LINKMAP) ? file : NULL;
}

// NULL if the file has none.
static Dwarf *tables_of(struct link_map *file) {
    void *tables;
    if (!g_hash_table_lookup_extended(known.tables, file, NULL, &tables)) {
        const char *path = *file->l_name ? file->l_name : "/proc/self/exe";
        tables = dwarf_begin(open(path, O_RDONLY | O_CLOEXEC), DWARF_C_READ);
        g_hash_table_insert(known.tables, file, tables);
    }
    return tables;
}

static void add_line(GArray *lines, Dwarf_Die *unit, const char *path, int line) {
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (!path)
        return;
    g_autofree char *full = g_canonicalize_filename(path, folder && *folder == '/' ? folder : NULL);
    int number = sources_number_line(runtime.sources, full, line);
    if (number)
        g_array_append_val(lines, number);
}

static Dwarf_Word number_in(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

// Adds the calls that were inlined at an address, from the inside out.
static void add_inlined_calls(GArray *lines, Dwarf_Die *unit, Dwarf_Die *scope, uintptr_t address) {
    Dwarf_Die child;
    Dwarf_Files *files;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_namespace || dwarf_haspc(&child, address) > 0)
            add_inlined_calls(lines, unit, &child, address);
    if (dwarf_tag(scope) == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(unit, &files, NULL) == 0)
        add_line(lines, unit, dwarf_filesrc(files, number_in(scope, DW_AT_call_file), NULL, NULL),
                 (int)number_in(scope, DW_AT_call_line));
}

static void add_frame_lines(GArray *lines, uintptr_t address) {
    struct link_map *file = file_of((void *)address);
    Dwarf *tables = file && file != file_of(&known) ? tables_of(file) : NULL;
    if (!tables)
        return;
    address -= file->l_addr;
    Dwarf_Die unit;
    // clang writes no index of its units' addresses.
    for (Dwarf_CU *at = NULL; dwarf_get_units(tables, at, &at, NULL, NULL, &unit, NULL) == 0;) {
        Dwarf_Line *row = dwarf_haspc(&unit, address) > 0 ? dwarf_getsrc_die(&unit, address) : NULL;
        int line;
        if (row && dwarf_lineno(row, &line) == 0) {
            add_line(lines, &unit, dwarf_linesrc(row, NULL, NULL), line);
            add_inlined_calls(lines, &unit, &unit, address);
            return;
        }
    }
}

static const GArray *lines_of(Caller *caller) {
    GArray *lines = g_hash_table_lookup(known.stacks, caller);
    if (lines)
        return lines;
    lines = g_array_new(false, false, sizeof(int));
    size_t bytes;
    const uintptr_t *frames = g_bytes_get_data(caller, &bytes);
    for (size_t i = 0; i < bytes / sizeof *frames; i++)
        add_frame_lines(lines, frames[i]);
    g_hash_table_insert(known.stacks, caller, lines);
    return lines;
}

int caller_line_matching(Caller *caller, const char *pattern) {
    const GArray *lines = caller ? lines_of(caller) : NULL;
    for (unsigned i = 0; lines && i < lines->len; i++) {
        int line = g_array_index(lines, int, i);
        if (!pattern ||
            g_regex_match_simple(pattern, live_program(runtime.live)->lines[line - 1], 0, 0))
            return line;
    }
    return 0;
}

int caller_line(Caller *caller) {
    return caller_line_matching(caller, NULL);
}
