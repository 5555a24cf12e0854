#include "isa/influence.h"

#include <string.h>

enum { ANY_ADDRESS = MAX_SYMBOLS }; // stands for the symbol of an access through an address

typedef struct {
    bool has[MAX_SYMBOLS + 1];
} Symbols;

typedef struct {
    uint64_t words[(LOCATION_COUNT + 63) / 64];
} Locations;

static unsigned symbol_of(const Instruction *access) {
    return access->symbol == NO_SYMBOL ? ANY_ADDRESS : (unsigned)access->symbol;
}

static bool mark(bool *flag, bool marked) {
    bool is_new = marked && !*flag;
    *flag |= marked;
    return is_new;
}

// Marks each array that a launch passes for a marked symbol, and with `both_ways` the reverse too.
// Returns whether anything changed.
static bool share_marks(const Program *program, Symbols *kernels, bool *arrays, bool both_ways) {
    bool grew = false;
    for (unsigned k = 0; k < program->kernel_count; k++)
        if (kernels[k].has[ANY_ADDRESS])
            for (unsigned i = 0; i < program->array_count; i++)
                grew |= mark(&arrays[i], true);
    for (unsigned i = 0; i < program->launch_count; i++) {
        const Launch *launch = &program->launches[i];
        for (unsigned s = 0; s < program->kernels[launch->kernel].symbol_count; s++) {
            int array = launch_array(program, launch, s);
            bool *symbol = &kernels[launch->kernel].has[s];
            if (array >= 0)
                grew |= mark(&arrays[array], *symbol) || mark(symbol, both_ways && arrays[array]);
        }
    }
    return grew;
}

bool *arrays_accessed(const Program *program, bool (*is_of_sort)(Opcode)) {
    g_autofree Symbols *kernels = g_new0(Symbols, program->kernel_count + 1);
    for (unsigned k = 0; k < program->kernel_count; k++) {
        const Kernel *kernel = &program->kernels[k];
        for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
            kernels[k].has[symbol_of(at)] |= is_of_sort(at->opcode);
    }
    bool *arrays = g_new0(bool, program->array_count + 1);
    share_marks(program, kernels, arrays, false);
    return arrays;
}

// One kernel's part in a search that goes on until nothing more is marked.
typedef struct {
    const Kernel *kernel;
    InfluenceSource *is_source;
    Symbols *symbols;
    bool memory_is_marked; // somewhere, so an address may lead to it
    Locations *before;     // each instruction
    Locations at_return;
    bool branches, steers, grew;
} Search;

static bool has(const Locations *set, unsigned location) {
    return set->words[location / 64] >> location % 64 & 1;
}

static bool has_operand(const Locations *set, const Operand *operand) {
    int location = operand_location(operand);
    return location >= 0 && has(set, (unsigned)location);
}

static void merge(Search *search, Locations *into, const Locations *from) {
    for (size_t i = 0; i < G_N_ELEMENTS(into->words); i++) {
        search->grew |= (from->words[i] & ~into->words[i]) != 0;
        into->words[i] |= from->words[i];
    }
}

static bool reads_marked_memory(const Search *search, const Instruction *at) {
    return opcode_reads_memory(at->opcode) &&
           (at->symbol == NO_SYMBOL
                ? search->memory_is_marked
                : search->symbols->has[at->symbol] || search->symbols->has[ANY_ADDRESS]);
}

// Turns the marks before an instruction into those after it.
static void apply(Search *search, const Instruction *at, Locations *set) {
    const OpcodeInfo *info = opcode_info(at->opcode);
    Uses uses = instruction_uses(at);
    bool marked = false;
    for (unsigned i = 0; i < uses.read_count; i++)
        marked |= has(set, uses.reads[i]);
    search->grew |= mark(&search->branches, marked && info->timing == TIMING_CONTROL);
    if (info->timing == TIMING_MEMORY)
        search->steers |= has_operand(set, &at->guard) || has_operand(set, &at->src[0]);
    if (info->section == SECTION_WARP)
        search->steers |= has_operand(set, &at->guard) ||
                          has_operand(set, &at->src[at->timing == TIMING_SHUFFLE ? 2 : 1]);
    marked |= search->branches || reads_marked_memory(search, at) ||
              search->is_source(search->kernel, at);
    if (opcode_writes_memory(at->opcode))
        search->grew |= mark(&search->symbols->has[symbol_of(at)], marked);
    for (unsigned i = 0; i < uses.write_count; i++) {
        uint64_t *word = &set->words[uses.writes[i] / 64], bit = UINT64_C(1) << uses.writes[i] % 64;
        if (marked)
            *word |= bit;
        else if (!instruction_is_guarded(at))
            *word &= ~bit;
    }
}

static void visit(Search *search, uint32_t pc) {
    const Instruction *at = &search->kernel->code[pc];
    Opcode opcode = at->opcode;
    Locations after = search->before[pc];
    apply(search, at, &after);
    if (opcode == OP_BRA || opcode == OP_CALL)
        merge(search, &search->before[instruction_target(at)], &after);
    if (opcode == OP_RET)
        merge(search, &search->at_return, &after);
    if (opcode == OP_CALL)
        merge(search, &search->before[pc + 1], &search->at_return);
    if (instruction_is_guarded(at) || (opcode != OP_BRA && opcode != OP_RET && opcode != OP_EXIT))
        merge(search, &search->before[pc + 1], &after);
}

static void search_kernel(Search *search) {
    search->before = g_new0(Locations, search->kernel->length + 1);
    do {
        search->grew = false;
        search->memory_is_marked |= memchr(search->symbols, true, sizeof(Symbols)) != NULL;
        for (uint32_t pc = 0; pc < search->kernel->length; pc++)
            visit(search, pc);
    } while (search->grew);
    g_free(search->before);
}

bool *arrays_influenced(const Program *program, InfluenceSource *is_source, bool *steers) {
    g_autofree Symbols *kernels = g_new0(Symbols, program->kernel_count + 1);
    bool *arrays = g_new0(bool, program->array_count + 1);
    *steers = false;
    do
        for (unsigned k = 0; k < program->kernel_count; k++) {
            Search search = {.kernel = &program->kernels[k],
                             .is_source = is_source,
                             .symbols = &kernels[k],
                             .memory_is_marked = memchr(arrays, true, program->array_count)};
            search_kernel(&search);
            *steers |= search.steers || search.branches;
        }
    while (share_marks(program, kernels, arrays, true));
    return arrays;
}
