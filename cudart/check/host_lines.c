#define _GNU_SOURCE // for dladdr1()
#include "cudart/check/host_lines.h"

#ifdef HAVE_LIBDW
#include "cudart/runtime.h"
#include "front/self.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>

static GHashTable *known_tables; // of each file of code, by its link_map

static struct link_map *file_of(const void *address) {
    Dl_info symbol;
    struct link_map *file;
    return dladdr1(address, &symbol, (void **)&file, RTLD_DL_LINKMAP) ? file : NULL;
}

// NULL if the file has none.
static Dwarf *tables_of(struct link_map *file) {
    if (!known_tables)
        known_tables = g_hash_table_new(NULL, NULL);
    void *tables;
    if (!g_hash_table_lookup_extended(known_tables, file, NULL, &tables)) {
        const char *path = *file->l_name ? file->l_name : self_path();
        tables = dwarf_begin(open(path, O_RDONLY | O_CLOEXEC), DWARF_C_READ);
        g_hash_table_insert(known_tables, file, tables);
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

void host_lines_add(GArray *lines, uintptr_t address) {
    struct link_map *file = file_of((void *)address);
    Dwarf *tables = file && file != file_of(&known_tables) ? tables_of(file) : NULL;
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
#else
void host_lines_add(GArray *lines, uintptr_t address) {
    (void)lines;
    (void)address;
}
#endif
