// From an entry of a module to a Kernel: read each function, then run the passes on each, callees
// first, and join them up.
#include "isa/flow.h"
#include "isa/ptx/compile/assemble_routines.h"
#include "isa/ptx/compile/calls.h"
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/read/keep.h"

// A card's stack also holds the return addresses, and at least this much for each call. Frames here
// are not ptxas's, so the stack is made larger than was asked for.
enum { LEAST_CALL_BYTES = 8, STACK_MARGIN = 2 };

enum { BLOCK_REGISTERS = 65536, BLOCK_THREAD_UNIT = 128, THREAD_REGISTER_UNIT = 8 };

// A routine's frame lies above those of all that it calls. Routines that call each other may change
// any register, as far as each of them knows.
static void survey_callees(Routine **circle, unsigned count, uint64_t floor) {
    unsigned depth = 0;
    for (Routine **member = circle; member < circle + count; member++)
        for (unsigned i = 0; i < (*member)->steps->len; i++) {
            const Routine *callee = routine_step(*member, i)->callee;
            floor = callee ? MAX(floor, callee->frames_end) : floor;
            depth = callee ? MAX(depth, callee->call_depth + 1) : depth;
        }
    for (Routine **member = circle; member < circle + count; member++) {
        (*member)->frames_end = floor;
        (*member)->call_depth = depth;
        (*member)->registers = MAX_REGISTERS;
        (*member)->predicates = MAX_PREDICATES;
    }
}

static void compile(Translation *translation, Routine *routine, bool has_stack) {
    routine->frame_start = round_up(routine->frames_end, routine->frame_alignment);
    routine_step(routine, 1)->code.src[0] = routine_frame(routine);
    if (!routine->is_recursive)
        symbols_place_local(&translation->symbols, &routine->depot, routine->frame_start);
    routine_aim_accesses(routine, &translation->symbols);
    routine_fold(routine);
    if (!routine->function->unit->is_debug) {
        routine_merge_loads(routine, &translation->symbols);
        routine_pair_integers(routine);
        routine_schedule(routine);
    }
    routine_allocate(routine, has_stack, &translation->symbols);
    routine_predicate(routine);
    if (routine->is_recursive) {
        routine->registers = MAX_REGISTERS;
        routine->predicates = MAX_PREDICATES;
    } else if (routine->frame_bytes) {
        routine->frames_end = routine->frame_start + routine->frame_bytes;
    }
}

static void compile_all(Translation *translation, GPtrArray *routines, bool has_stack) {
    Routine **all = (Routine **)routines->pdata;
    for (unsigned i = 0; i < routines->len; i++) {
        routine_simplify_branches(all[i]);
        routine_survey_pointers(all[i], &translation->symbols);
    }
    for (unsigned first = 0, end = 0; first < routines->len; first = end) {
        while (end < routines->len && all[end]->circle == all[first]->circle)
            end++;
        survey_callees(all + first, end - first, translation->passing_bytes);
        for (unsigned i = first; i < end; i++)
            compile(translation, all[i], has_stack);
    }
}

static void build_kernel(Translation *translation, Kernel *kernel) {
    const PtxOptions *options = translation->options;
    Symbols *symbols = &translation->symbols;
    Routine *entry = translation->routines->pdata[0];
    g_autoptr(GPtrArray) routines = routines_in_order(entry);
    uint64_t largest_frame = 0, stack_bytes = 0;
    for (unsigned i = 0; i < routines->len; i++)
        if (((const Routine *)routines->pdata[i])->is_recursive)
            stack_bytes = (uint64_t)STACK_MARGIN *
                          (options->stack_bytes ? options->stack_bytes : USUAL_STACK_BYTES);
    kernel->shared_bytes =
        symbols_place_shared(symbols, translation->entry->body, options->dynamic_shared_bytes);
    compile_all(translation, routines, stack_bytes > 0);
    for (unsigned i = 0; i < routines->len; i++)
        if (((const Routine *)routines->pdata[i])->is_recursive)
            largest_frame = MAX(largest_frame, ((const Routine *)routines->pdata[i])->frame_bytes);

    uint64_t stack_start = round_up(entry->frames_end, MAX_ACCESS_BYTES);
    kernel->name = g_strdup(translation->entry->name);
    kernel->stack_bytes = stack_bytes ? stack_bytes + largest_frame : 0;
    kernel->local_bytes = stack_bytes ? stack_start + kernel->stack_bytes : entry->frames_end;
    kernel->call_depth =
        entry->call_depth + (unsigned)(stack_bytes / STACK_MARGIN / LEAST_CALL_BYTES);
    kernel->is_cuda = true;
    assemble_routines(routines, stack_start, kernel);
    if (symbols->shared)
        symbols_at(symbols, symbols->shared)->elements = kernel->shared_bytes;
    if (symbols->local)
        symbols_at(symbols, symbols->local)->elements = kernel->local_bytes;
    kernel->ptx_count = translation->listing->len;
    kernel->ptx = g_array_steal(translation->listing, NULL);
    kernel->symbol_count = symbols->list->len;
    kernel->symbols = g_array_steal(symbols->list, NULL);
    keep_in_kernel(translation, kernel);
    flow_analyse(kernel);
    // ptxas would spill rather than keep a block of the promised size from fitting.
    unsigned threads = translation->entry->entry.max_threads;
    unsigned allowed = (unsigned)(BLOCK_REGISTERS / round_up(MAX(threads, 1), BLOCK_THREAD_UNIT)) /
                       THREAD_REGISTER_UNIT * THREAD_REGISTER_UNIT;
    kernel->charged_registers = kernel->registers > allowed ? allowed : 0;
}

static void statement_clear(void *statement) {
    g_free(((PtxStatement *)statement)->text);
}

bool ptx_translate(const PtxModule *module, unsigned entry, const PtxOptions *options,
                   Kernel *kernel, Diagnostics *diagnostics) {
    const Definition *function = module->entries->pdata[entry];
    g_autoptr(GPtrArray) routines = g_ptr_array_new_with_free_func(routine_free);
    g_autoptr(GHashTable) routine_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) listing = g_array_new(false, false, sizeof(PtxStatement));
    g_array_set_clear_func(listing, statement_clear);
    Translation translation = {.module = module,
                               .options = options,
                               .entry = function,
                               .diagnostics = diagnostics,
                               .symbols = symbols_new(function->entry.parameter_bytes),
                               .routines = routines,
                               .routine_of = routine_of,
                               .listing = listing};
    translation_routine(&translation, function, 0);
    bool readable = true;
    for (unsigned i = 0; readable && i < routines->len; i++)
        readable = read_routine(&translation, routines->pdata[i]);
    *kernel = (Kernel){0};
    if (readable)
        build_kernel(&translation, kernel);
    g_clear_pointer(&translation.pointed_functions, g_ptr_array_unref);
    g_clear_pointer(&translation.dwarves, g_hash_table_unref);
    symbols_clear(&translation.symbols);
    return readable;
}
