#include "cli/debug/names.h"

#include "front/options.h"
#include "isa/asm/lexer.h"
#include "isa/location.h"
#include "isa/text.h"

#include <string.h>

const Variable *function_at(const Kernel *kernel, uint32_t pc) {
    const Variable *found = NULL;
    for (unsigned i = 0; i < kernel->variable_count; i++) {
        const Variable *each = &kernel->variables[i];
        if (each->storage == STORED_AS_CODE && each->offset <= pc &&
            (!found || each->offset > found->offset))
            found = each;
    }
    return found;
}

bool kernel_has_locals(const Kernel *kernel) {
    return function_at(kernel, 0);
}

// Of those in scope, the one declared last. A thread that is not running is in the kernel itself.
static const Variable *find_variable(const Viewpoint *view, const char *name) {
    const Kernel *kernel = view->kernel;
    bool live = view->life == THREAD_LIVE;
    const Variable *function = live ? function_at(kernel, view->pc) : NULL, *found = NULL;
    int line = kernel->code[view->pc].line;
    for (unsigned i = 0; i < kernel->variable_count; i++) {
        const Variable *each = &kernel->variables[i];
        bool in_scope = each->storage == STORED_AS_ARRAY || each->storage == STORED_IN_PARAMETERS ||
                        (function && each->function == function->offset &&
                         each->first_line <= line && line <= each->last_line);
        if (each->storage != STORED_AS_CODE && in_scope && strcmp(each->name, name) == 0 &&
            (!found || each->first_line > found->first_line))
            found = each;
    }
    return found;
}

bool variable_is_visible(const Viewpoint *view, const Variable *variable) {
    return find_variable(view, variable->name) == variable;
}

static Datum whole_region(const Region *region) {
    return (Datum){.kind = DATUM_MEMORY,
                   .type = region->type,
                   .rank = 1,
                   .size = {region->bytes / type_bytes(region->type)},
                   .region = *region};
}

static Datum whole_array(const Viewpoint *view, int index) {
    const Array *array = &view->program->arrays[index];
    Datum datum = whole_region(&view->memory->regions[index]);
    if (!view->kernel->is_cuda) { // whose shapes are only guesses
        datum.rank = array->rank;
        memcpy(datum.size, array->size, sizeof datum.size);
    }
    return datum;
}

typedef enum { NOT_FOUND, FOUND, REFUSED } Finding;

static Finding refuse_absent(const Viewpoint *view, const char *name, Diagnostics *diagnostics) {
    refuse_usage(diagnostics, "%s has no value now: %s %s", name,
                 words_thread(view->program, view->id).text, viewpoint_absence(view));
    return REFUSED;
}

static Finding find_symbol(const Viewpoint *view, const char *name, Datum *datum,
                           Diagnostics *diagnostics) {
    for (unsigned i = 0; i < view->kernel->symbol_count; i++) {
        const Symbol *symbol = &view->kernel->symbols[i];
        bool is_private = symbol->kind == SYMBOL_SHARED || symbol->kind == SYMBOL_LOCAL;
        if (strcmp(symbol->name, name) != 0 || (view->kernel->is_cuda && !is_private))
            continue;
        if (is_private && !view->block)
            return refuse_absent(view, name, diagnostics);
        int array = is_private ? -1
                    : i < view->kernel->argument_count
                        ? view->launch->arguments[i].array
                        : launch_array(view->program, view->launch, i);
        *datum = is_private   ? whole_region(&view->plan->regions[i])
                 : array >= 0 ? whole_array(view, array)
                              : datum_of_number(view->launch->arguments[i].value);
        if (is_private && symbol->columns) {
            datum->rank = 2;
            datum->size[0] /= datum->size[1] = symbol->columns;
        }
        return FOUND;
    }
    int array = program_find_array(view->program, name);
    int param = program_find_param(view->program, name);
    if (array >= 0 || param >= 0)
        *datum = array >= 0 ? whole_array(view, array)
                            : datum_of_number(view->program->params[param].value);
    return array >= 0 || param >= 0 ? FOUND : NOT_FOUND;
}

// A launch keeps only the parameters that its kernel reads.
static bool read_parameter(const Viewpoint *view, uint32_t offset, unsigned bytes, uint64_t *bits) {
    for (unsigned i = 0; i < view->kernel->slot_count; i++) {
        const ConstantSlot *slot = &view->kernel->slots[i];
        if (slot->offset <= offset &&
            offset + bytes <= slot->offset + (slot->type == TYPE_B32 ? 4 : 8)) {
            *bits = view->launch->constants[i] >> 8 * (offset - slot->offset) & low_bits(8 * bytes);
            return true;
        }
    }
    return false;
}

static Finding locate_variable(const Viewpoint *view, const Variable *variable, Datum *datum,
                               Diagnostics *diagnostics) {
    const char *name = variable->name;
    if (!variable->type && !variable->is_pointer) {
        refuse_usage(diagnostics,
                     "%s is of a type that cannot be shown whole; a structure's members can, as "
                     "in %s.x, with nvcc",
                     name, name);
        return REFUSED;
    }
    *datum = (Datum){.kind = variable->storage == STORED_IN_FRAME ? DATUM_MEMORY : DATUM_BITS};
    if (variable->storage == STORED_AS_ARRAY) {
        Finding found = find_symbol(view, name, datum, diagnostics);
        if (found != FOUND)
            return found;
    } else if (variable->storage == STORED_IN_FRAME) {
        datum->region = (Region){.space = SPACE_LOCAL,
                                 .bytes = view->kernel->local_bytes - variable->offset,
                                 .physical = variable->offset,
                                 .name = name};
    } else if (variable->storage == STORED_NOWHERE || variable->rank ||
               !read_parameter(view, variable->offset,
                               variable->is_pointer ? 8 : type_bytes(variable->type),
                               &datum->bits)) {
        refuse_usage(diagnostics, "%s is optimised out%s", name,
                     view->kernel->stack_bytes ? ", or in a function that recurses" : "");
        return REFUSED;
    }
    datum->type = variable->type;
    datum->is_pointer = variable->is_pointer;
    datum->rank = variable->rank;
    memcpy(datum->size, variable->size, sizeof datum->size);
    if (datum->rank == 1 && !datum->size[0]) // extern __shared__
        datum->size[0] = datum->region.bytes / type_bytes(datum->type);
    return FOUND;
}

// Registers have no types, so this is what the nearest instruction above that writes it makes.
static Type register_type(const Kernel *kernel, uint32_t pc, unsigned number) {
    for (unsigned back = 1; back <= kernel->length; back++) {
        const Instruction *code = &kernel->code[(pc + kernel->length - back) % kernel->length];
        OperandSlot slots[MAX_OPERANDS];
        if (code->dst[0].kind != OPERAND_REGISTER || !instruction_slots(code, slots) ||
            number - code->dst[0].index >= slots[0].registers)
            continue;
        Type type = slots[0].type;
        if ((number - code->dst[0].index) % type_registers(type))
            return TYPE_U32;
        return type == TYPE_B32 || type_bytes(type) < 4 ? TYPE_S32 : type;
    }
    return TYPE_S32;
}

// One of SASS's own names, such as UR4. Returns its number as in Uses, or -1.
static int find_location(const Kernel *kernel, const Token *token) {
    g_autoptr(GString) listed = g_string_new(NULL);
    for (unsigned location = 0;
         kernel->machine_code && location < FIRST_PREDICATE + kernel->predicates; location++) {
        kernel_name_location(kernel, location, g_string_truncate(listed, 0));
        if (g_ascii_strcasecmp(listed->str, token->text) == 0)
            return (int)location;
    }
    return -1;
}

// r3, p0, or with a type r3.f32.
static Finding find_register(const Viewpoint *view, const char *name, Datum *datum,
                             Diagnostics *diagnostics) {
    Token token = {.kind = TOKEN_NAME};
    size_t stem = strcspn(name, ".");
    g_strlcpy(token.text, name, MIN(stem + 1, sizeof token.text));
    int number = token_register(&token, 'r'), predicate = token_register(&token, 'p');
    int listed = number < 0 && predicate < 0 ? find_location(view->kernel, &token) : -1;
    if (listed >= FIRST_PREDICATE)
        predicate = listed - FIRST_PREDICATE;
    else if (listed >= 0)
        number = listed;
    Type type = name[stem] ? type_from_name(name + stem + 1) : TYPE_S32;
    if ((number < 0 && predicate < 0) || !type_bytes(type))
        return NOT_FOUND;
    if (!view->block)
        return refuse_absent(view, name, diagnostics);
    if (number >= 0 && !name[stem])
        type = register_type(view->kernel, view->pc, (unsigned)number);
    if (number >= 0 ? (unsigned)number + type_registers(type) > view->kernel->registers
                    : (unsigned)predicate >= view->kernel->predicates) {
        refuse_usage(diagnostics, "%s does not use %s", view->kernel->name, name);
        return REFUSED;
    }
    *datum = (Datum){.kind = number >= 0 ? DATUM_REGISTER : DATUM_PREDICATE,
                     .type = number >= 0 ? type : TYPE_U32,
                     .index = (unsigned)MAX(number, predicate)};
    return FOUND;
}

static Finding find_special(const char *name, Datum *datum) {
    for (Special special = 0; !special_changes(special); special++)
        if (g_ascii_strcasecmp(name, special_name(special)) == 0) {
            *datum = (Datum){.kind = DATUM_SPECIAL, .type = TYPE_U32, .index = special};
            return FOUND;
        }
    return NOT_FOUND;
}

GPtrArray *names_visible(const Viewpoint *view) {
    GPtrArray *names = g_ptr_array_new();
    const Kernel *kernel = view->kernel;
    for (unsigned i = 0; i < kernel->variable_count; i++)
        if (variable_is_visible(view, &kernel->variables[i]))
            g_ptr_array_add(names, kernel->variables[i].name);
    for (unsigned i = 0; i < kernel->symbol_count; i++)
        if (!kernel->is_cuda || kernel->symbols[i].kind == SYMBOL_SHARED)
            g_ptr_array_add(names, kernel->symbols[i].name);
    for (unsigned i = 0; i < view->program->array_count; i++)
        g_ptr_array_add(names, view->program->arrays[i].name);
    for (unsigned i = 0; i < view->program->param_count; i++)
        g_ptr_array_add(names, view->program->params[i].name);
    for (Special special = 0; !special_changes(special); special++)
        g_ptr_array_add(names, (char *)special_name(special));
    return names;
}

static bool refuse_unknown(const Viewpoint *view, const char *name, Diagnostics *diagnostics) {
    const Kernel *kernel = view->kernel;
    for (unsigned i = 0; i < kernel->variable_count; i++) {
        const Variable *variable = &kernel->variables[i];
        if (variable->storage == STORED_AS_CODE || strcmp(variable->name, name) != 0)
            continue;
        if (view->life != THREAD_LIVE)
            return !refuse_absent(view, name, diagnostics);
        return refuse_usage(diagnostics, "%s is not in scope here; it is declared on line %d", name,
                            program_origin(view->program, variable->first_line).line);
    }
    if (kernel->is_cuda && !kernel_has_locals(kernel))
        return refuse_usage(diagnostics,
                            "there is no parameter or array '%s'; local variables need nvcc, "
                            "without --optimised",
                            name);
    g_autoptr(GPtrArray) names = names_visible(view);
    Suggestion suggestion = {.wrong = name};
    for (unsigned i = 0; i < names->len; i++)
        suggestion_offer(&suggestion, names->pdata[i]);
    g_autofree char *hint = suggestion_text(&suggestion);
    return refuse_usage(diagnostics, "there is no '%s' here%s", name,
                        !*hint && kernel->is_cuda ? "; macros and the host's variables are not kept"
                                                  : hint);
}

bool name_look_up(const Viewpoint *view, const char *name, Datum *datum, Diagnostics *diagnostics) {
    const Variable *variable = find_variable(view, name);
    Finding found = variable ? locate_variable(view, variable, datum, diagnostics)
                             : find_symbol(view, name, datum, diagnostics);
    if (found == NOT_FOUND)
        found = find_special(name, datum);
    if (found == NOT_FOUND)
        found = find_register(view, name, datum, diagnostics);
    return found == NOT_FOUND ? refuse_unknown(view, name, diagnostics) : found == FOUND;
}
