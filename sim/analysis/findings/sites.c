// A line of CUDA may load from two arrays and store to a third, through pointers. Findings need
// those apart, and want the arrays' names.
#include "sim/analysis/findings/inquiry.h"

enum { MOST_STEPS = 24 }; // back from an access to the pointer that it starts from

// The nearest instruction before `pc` that writes the register, or NO_PC.
static uint32_t writer_of(const Kernel *kernel, uint32_t pc, unsigned location) {
    while (pc-- > 0) {
        Uses uses = instruction_uses(&kernel->code[pc]);
        for (unsigned i = 0; i < uses.write_count; i++)
            if (uses.writes[i] == location)
                return pc;
    }
    return NO_PC;
}

static Array array_of_symbol(const Symbol *symbol) {
    return (Array){.name = symbol->name, .type = symbol->type, .elements = symbol->elements};
}

static Array array_at(const Program *program, uint64_t address) {
    for (unsigned i = 0; i < program->array_count; i++)
        if (address - program->arrays[i].address < array_bytes(&program->arrays[i]))
            return program->arrays[i];
    return (Array){0};
}

// What a 64-bit operand points into: a parameter's array or a variable. It has no name if neither.
static Array pointee(const Program *program, const Kernel *kernel, uint32_t pc, Operand operand,
                     unsigned *steps) {
    if (operand.kind == OPERAND_IMMEDIATE)
        return array_at(program, operand.bits);
    if (operand.kind == OPERAND_CONSTANT) {
        const Symbol *symbol = &kernel->symbols[kernel->slots[operand.index].symbol];
        return symbol->kind != SYMBOL_PARAMETERS && symbol->elements ? array_of_symbol(symbol)
                                                                     : (Array){0};
    }
    if (operand.kind != OPERAND_REGISTER || ++*steps > MOST_STEPS ||
        (pc = writer_of(kernel, pc, operand.index)) == NO_PC)
        return (Array){0};
    OperandSlot slots[MAX_OPERANDS];
    Array found = {0};
    for (unsigned i = instruction_slots(&kernel->code[pc], slots); i-- && !found.name;)
        if (slots[i].role == ROLE_SOURCE && type_bytes(slots[i].type) == 8)
            found = pointee(program, kernel, pc, kernel->code[pc].src[slots[i].index], steps);
    return found;
}

static bool is_access(const Instruction *instruction) {
    return opcode_reads_memory(instruction->opcode) || opcode_writes_memory(instruction->opcode);
}

static Array array_accessed(const Program *program, const Kernel *kernel, uint32_t pc) {
    const Instruction *access = &kernel->code[pc];
    unsigned steps = 0;
    return is_access(access) && access->symbol == NO_SYMBOL
               ? pointee(program, kernel, pc, access->src[0], &steps)
               : (Array){0};
}

// All of a line's arithmetic is one site.
static char *site_key(const Instruction *at, const Array *array) {
    if (!is_access(at) && at->opcode != OP_BAR)
        return g_strdup_printf("%d", at->line);
    return g_strdup_printf("%d %d %d %d %s", at->line, at->opcode, at->space, at->symbol,
                           array->name ? array->name : "");
}

static void add_sites(const Run *run, unsigned index, GArray *sites, GArray *arrays) {
    const Program *program = run_job(run)->program;
    const Kernel *kernel = &program->kernels[index];
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        const Counters *counters = &run_result(run)->profile[index][pc];
        if (!counters->count[COUNT_INSTRUCTIONS])
            continue;
        Array array = array_accessed(program, kernel, pc);
        char *key = site_key(&kernel->code[pc], &array);
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)); // from 1
        if (!number) {
            LineProfile site = {.line = kernel->code[pc].line, .kernel = index, .pc = pc};
            g_array_append_val(arrays, array);
            number = g_array_append_val(sites, site)->len;
        }
        g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
        counters_add(&g_array_index(sites, LineProfile, number - 1).counters, counters);
    }
}

GArray *profile_sites(const Run *run, GArray *arrays) {
    GArray *sites = g_array_new(false, false, sizeof(LineProfile));
    for (unsigned k = 0; k < run_job(run)->program->kernel_count; k++)
        add_sites(run, k, sites, arrays);
    return sites;
}
