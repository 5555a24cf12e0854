// Whether a load, store or atomic suits the array that it names.
#include "isa/asm/kernel.h"

static bool types_agree(Type accessed, Type element) {
    bool same_family = type_is_float(accessed) == type_is_float(element);
    return type_bytes(accessed) == type_bytes(element) &&
           (same_family || type_kind(accessed) == KIND_BITS);
}

static const char *space_problem(const Access *access, Space space) {
    if (space == SPACE_CONST && access->writes)
        return "constant memory, which kernels cannot write";
    if (space == SPACE_LOCAL && access->is_atomic)
        return "local memory, which belongs to one thread and has no atomics";
    return NULL;
}

char *access_problem(const Access *access, const char *name, Type element, Space space) {
    if (access->space != SPACE_GENERIC && access->space != space)
        return g_strdup_printf("'%s' is in %s memory, not .%s; write .%s, or leave the word out",
                               name, space_name(space), space_name(access->space),
                               space_name(space));
    if (space_problem(access, space))
        return g_strdup_printf("'%s' is in %s", name, space_problem(access, space));
    if (access->type != TYPE_NONE && !types_agree(access->type, element))
        return g_strdup_printf("'%s' holds %s, but is accessed as %s; use .%s, and cvt to convert",
                               name, type_name(element), type_name(access->type),
                               type_name(element));
    return NULL;
}

static void note_argument_access(GArray *accesses, const Access *access) {
    for (unsigned i = 0; i < accesses->len; i++) {
        const Access *noted = &g_array_index(accesses, Access, i);
        if (noted->symbol == access->symbol && noted->type == access->type &&
            noted->space == access->space && noted->writes == access->writes)
            return;
    }
    g_array_append_vals(accesses, access, 1);
}

bool kernel_check_access(Assembler *as, const Instruction *instruction, Place place) {
    Access access = {.type = instruction->type,
                     .space = instruction->space,
                     .writes = opcode_writes_memory(instruction->opcode),
                     .is_atomic = opcode_info(instruction->opcode)->section == SECTION_ATOMIC,
                     .symbol = (unsigned)instruction->symbol,
                     .line = instruction->line};
    if (instruction->symbol == NO_SYMBOL) {
        const char *problem = space_problem(&access, access.space);
        return !problem || asm_error(as, place, "this address is in %s", problem);
    }
    const Symbol *symbol = kernel_symbol(as->kernel, access.symbol);
    if (symbol->kind == SYMBOL_ARRAY_ARGUMENT) {
        note_argument_access(as->kernel->argument_accesses, &access);
        return true;
    }
    Type element = symbol->type;
    Space space = symbol->kind == SYMBOL_SHARED ? SPACE_SHARED : SPACE_LOCAL;
    if (symbol->kind == SYMBOL_ARRAY) {
        const Array *array = &g_array_index(as->arrays, Array, symbol->index);
        element = array->type;
        space = array_space(array);
    }
    g_autofree char *problem = access_problem(&access, symbol->name, element, space);
    return !problem || asm_error(as, place, "%s", problem);
}
