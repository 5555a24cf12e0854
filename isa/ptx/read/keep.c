#include "isa/ptx/read/keep.h"

#include "isa/ptx/read/dwarf.h"

enum { DEEPEST_MEMBER = 4, MOST_VARIABLES = 4096 };

typedef struct {
    const DwarfEntry *entry, *scope;
    uint32_t home; // in the frame, if it is in registers
    bool has_home, in_scope;
    int last_line;
} Kept;

struct Keeper {
    Dwarf *dwarf;
    const DwarfEntry *function; // NULL until its first label
    GArray *kept;
    GHashTable *copied_from; // the cell, for each that was last written by a move
};

static const Whereabout *whereabout(const DwarfEntry *entry, unsigned index) {
    return entry->whereabouts && index < entry->whereabouts->len
               ? &g_array_index(entry->whereabouts, Whereabout, index)
               : NULL;
}

// 0 for one in a header.
static int declared_line(const Reader *r, const DwarfEntry *entry) {
    const PtxOptions *options = r->translation->options;
    const char *file =
        g_hash_table_lookup(r->routine->function->unit->sources, GUINT_TO_POINTER(entry->file));
    return file && entry->line && options->number_line
               ? options->number_line(options->context, file, (int)entry->line)
               : 0;
}

static void gather(Reader *r, const DwarfEntry *scope) {
    for (const DwarfEntry *entry = scope->child; entry; entry = entry->sibling) {
        if (entry->tag == TAG_BLOCK)
            gather(r, entry);
        if ((entry->tag != TAG_VARIABLE && entry->tag != TAG_PARAMETER) || !entry->name ||
            !declared_line(r, entry))
            continue;
        Kept kept = {entry, scope, .has_home = whereabout(entry, 0) && *whereabout(entry, 0)->in};
        kept.home = kept.has_home ? (uint32_t)routine_reserve_frame(r->routine, 8, 8) : 0;
        g_array_append_val(r->keeper->kept, kept);
    }
}

// The cells of the register, or none.
static Cells cells_of(Reader *r, const Whereabout *place) {
    Term term = {0};
    if (!*place->in || !reader_find_register(r, text_of(place->in), &term) ||
        term.operand.kind != OPERAND_REGISTER)
        return (Cells){0};
    return (Cells){term.operand.index, term.bytes > 4 ? 2 : 1};
}

static void store_at_home(Reader *r, const Kept *kept, Cells cells) {
    for (uint32_t word = 0; kept->has_home && word < cells.count; word++)
        reader_add(
            r, step_local_access(&r->translation->symbols, OP_ST, register_at(cells.first + word),
                                 register_at(r->routine->frame_cell), kept->home + 4 * word));
}

// Round a loop, a value moves between a variable's registers, which is no assignment.
static bool has_only_moved(Reader *r, const Kept *kept, Cells cells) {
    uint32_t source = GPOINTER_TO_UINT(
        g_hash_table_lookup(r->keeper->copied_from, GUINT_TO_POINTER(cells.first)));
    for (unsigned w = 0; source && whereabout(kept->entry, w); w++)
        if (cells_of(r, whereabout(kept->entry, w)).first == source)
            return true;
    return false;
}

// A unit's DWARF is read once for all the functions of a kernel.
static Dwarf *dwarf_of(Translation *translation, const Unit *unit) {
    if (!translation->dwarves)
        translation->dwarves = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)dwarf_free);
    if (!g_hash_table_contains(translation->dwarves, unit))
        g_hash_table_insert(translation->dwarves, (void *)unit, dwarf_read(unit));
    return g_hash_table_lookup(translation->dwarves, unit);
}

void keep_at_label(Reader *r, Text label) {
    if (!r->keeper) {
        Dwarf *dwarf = dwarf_of(r->translation, r->routine->function->unit);
        Keeper keeper = {dwarf, dwarf_function_at(dwarf, label),
                         g_array_new(false, false, sizeof(Kept)), g_hash_table_new(NULL, NULL)};
        r->keeper = g_memdup2(&keeper, sizeof keeper);
        if (keeper.function)
            gather(r, keeper.function);
        // Taking the arguments would otherwise count as a part of the first call's line.
        for (unsigned i = 0; r->first_line && i < r->routine->steps->len; i++)
            routine_step(r->routine, i)->code.line = r->first_line;
    }
    for (unsigned i = 0; i < r->keeper->kept->len; i++) {
        Kept *kept = &g_array_index(r->keeper->kept, Kept, i);
        kept->in_scope |= text_equal(kept->scope->first_label, label);
        kept->in_scope &= !text_equal(kept->scope->end_label, label);
        for (unsigned w = 0; whereabout(kept->entry, w); w++)
            if (text_equal(whereabout(kept->entry, w)->from, label) &&
                !has_only_moved(r, kept, cells_of(r, whereabout(kept->entry, w))))
                store_at_home(r, kept, cells_of(r, whereabout(kept->entry, w)));
    }
}

static bool writes_cell(const Routine *routine, unsigned first_step, unsigned end_step,
                        uint32_t cell) {
    for (unsigned i = first_step; i < end_step; i++)
        FOR_EACH_TOUCH (touch, routine_step(routine, i))
            if (touch->writes && cell - touch->cells.first < touch->cells.count)
                return true;
    return false;
}

void keep_after_instruction(Reader *r, unsigned first_step) {
    unsigned end_step = r->routine->steps->len;
    if (r->keeper && end_step > first_step) {
        const Instruction *last = &routine_step(r->routine, end_step - 1)->code;
        bool copies = last->opcode == OP_MOV && last->src[0].kind == OPERAND_REGISTER;
        g_hash_table_insert(r->keeper->copied_from, GUINT_TO_POINTER(last->dst[0].index),
                            GUINT_TO_POINTER(copies ? last->src[0].index : NO_CELL));
    }
    for (unsigned i = 0; r->keeper && i < r->keeper->kept->len; i++) {
        Kept *kept = &g_array_index(r->keeper->kept, Kept, i);
        kept->last_line = kept->in_scope ? MAX(kept->last_line, r->line) : kept->last_line;
        const Whereabout *only = whereabout(kept->entry, 0);
        Cells cells = kept->has_home && !only->from.length ? cells_of(r, only) : (Cells){0};
        if (cells.count && writes_cell(r->routine, first_step, end_step, cells.first))
            store_at_home(r, kept, cells);
    }
}

// Takes over the name. A structure in memory becomes its members.
static void add_variable(Reader *r, Variable variable, const DwarfEntry *type, unsigned depth) {
    const Dwarf *dwarf = r->keeper->dwarf;
    GArray *variables = r->routine->variables;
    bool has_members = type && (type->tag == TAG_STRUCTURE || type->tag == TAG_CLASS) &&
                       variable.storage != STORED_AS_ARRAY && depth < DEEPEST_MEMBER &&
                       variables->len < MOST_VARIABLES;
    if (!has_members) {
        dwarf_describe(dwarf, type, &variable);
        g_array_append_val(variables, variable);
        return;
    }
    for (const DwarfEntry *member = type->child; member; member = member->sibling) {
        if (member->tag != TAG_MEMBER || !member->name || !whereabout(member, 0))
            continue;
        Variable part = variable;
        part.name = g_strconcat(variable.name, ".", member->name, NULL);
        part.offset += (uint32_t)whereabout(member, 0)->offset;
        add_variable(r, part, dwarf_type(dwarf, member->type), depth + 1);
    }
    g_free(variable.name);
}

static void locate(const Reader *r, const Kept *kept, Variable *variable) {
    const Whereabout *place = whereabout(kept->entry, 0);
    const Name *name = place && place->symbol.length ? reader_find(r, place->symbol) : NULL;
    variable->storage = STORED_NOWHERE;
    if (kept->has_home || (name && name->in_frame))
        variable->storage = STORED_IN_FRAME;
    else if (name && name->declared.storage == STORAGE_PARAMETER && r->routine->function->is_entry)
        variable->storage = STORED_IN_PARAMETERS;
    else if (place && place->symbol.length && (!name || name->declared.storage == STORAGE_SHARED))
        variable->storage = STORED_AS_ARRAY;
    variable->offset = name ? (uint32_t)(name->offset + place->offset) : kept->home;
}

static void add_kept(Reader *r, const Kept *kept) {
    const DwarfEntry *entry = kept->entry;
    Variable variable = {.name = g_strdup(entry->name),
                         .is_parameter = entry->tag == TAG_PARAMETER,
                         .first_line = declared_line(r, entry),
                         .last_line = kept->last_line ? kept->last_line : INT_MAX};
    locate(r, kept, &variable);
    // On its own first line, a kernel has yet to store them, and the launch's are seen instead.
    variable.first_line +=
        variable.is_parameter && kept->has_home && r->routine->function->is_entry;
    add_variable(r, variable, dwarf_type(r->keeper->dwarf, entry->type), 0);
}

void keep_finish_routine(Reader *r) {
    Keeper *keeper = r->keeper;
    if (!keeper)
        return;
    const DwarfEntry *function = keeper->function;
    if (function) {
        r->routine->variables = g_array_new(false, false, sizeof(Variable));
        Variable own = {.name = g_strdup(r->routine->function->name), .first_line = r->first_line};
        g_array_append_val(r->routine->variables, own);
    }
    for (unsigned i = 0; i < keeper->kept->len; i++)
        add_kept(r, &g_array_index(keeper->kept, Kept, i));
    for (const DwarfEntry *global =
             function && r->routine->function->is_entry ? dwarf_root(keeper->dwarf)->child : NULL;
         global; global = global->sibling)
        if (global->tag == TAG_VARIABLE && global->name && global->whereabouts &&
            declared_line(r, global))
            add_kept(r, &(Kept){.entry = global});
    g_array_unref(keeper->kept);
    g_hash_table_unref(keeper->copied_from);
    g_clear_pointer(&r->keeper, g_free);
}

void keep_in_kernel(const Translation *translation, Kernel *kernel) {
    if (!((const Routine *)translation->routines->pdata[0])->variables)
        return;
    for (unsigned i = 0; i < translation->routines->len; i++) {
        const Routine *routine = translation->routines->pdata[i];
        uint32_t first_pc = i ? routine->first_pc : 0;
        if (i && !first_pc) // nothing calls it any more
            continue;
        if (!routine->variables)
            kernel_add_variable(
                kernel, (Variable){.name = g_strdup(routine->function->name), .offset = first_pc});
        for (unsigned v = 0; routine->variables && v < routine->variables->len; v++) {
            Variable variable = g_array_index(routine->variables, Variable, v);
            variable.name = g_strdup(variable.name);
            variable.function = first_pc;
            if (variable.storage == STORED_AS_CODE)
                variable.offset = first_pc;
            if (variable.storage == STORED_IN_FRAME)
                variable.offset += (uint32_t)routine->frame_start;
            if (variable.storage == STORED_IN_FRAME && routine->is_recursive)
                variable.storage = STORED_NOWHERE;
            kernel_add_variable(kernel, variable);
        }
    }
}
