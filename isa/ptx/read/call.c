// Calls. Arguments and results travel as words: the first in fixed registers, and any more through
// the start of local memory. Each side copies them at once, so that neither is in a later call's
// way.
#include "isa/ptx/read/reader.h"

enum { LARGEST_PASSED_BYTES = 1 << 16 };

static unsigned words_for(uint64_t bytes) {
    return (unsigned)(MAX(bytes, 1) + 3) / 4;
}

static Cells new_words(Reader *r, unsigned count) {
    Cells words = {r->routine->cells->len, count};
    for (unsigned i = 0; i < count; i++)
        routine_value(r->routine, 1);
    return words;
}

void reader_give_cells(Reader *r, Name *parameter) {
    uint64_t bytes = parameter->declared.bytes;
    if (bytes > LARGEST_PASSED_BYTES)
        reader_refuse(r, "an argument of more than %d bytes", LARGEST_PASSED_BYTES);
    else
        parameter->words = new_words(r, words_for(bytes));
}

void reader_move_to_frame(Reader *r, Name *parameter) {
    if (parameter->words.count)
        r->routine->frame_bytes = round_up(r->routine->frame_bytes, 4);
    FOR_EACH_CELL (cell, parameter->words) {
        uint32_t offset = (uint32_t)parameter->offset + 4 * (cell - parameter->words.first);
        Step store = step_local_access(&r->translation->symbols, OP_ST, register_at(cell),
                                       register_at(r->routine->frame_cell), offset);
        g_array_append_val(r->prologue, store);
    }
}

// Appends a value's words to those that travel together. A wide one starts in an even register.
static void add_words(GArray *words, Operand first, unsigned count) {
    if (count > 1 && words->len % 2)
        g_array_append_vals(words, &NO_OPERAND, 1);
    for (unsigned i = 0; i < count; i++) {
        Operand word = operand_word(first, i);
        g_array_append_val(words, word);
    }
}

// The words of a parameter or a register. Those that were never set are left out when `sending`.
static void add_term_words(Reader *r, GArray *words, const Term *term, bool sending) {
    const Name *name = term->kind == TERM_NAME ? reader_find(r, term->token.text) : NULL;
    if (!name || !name->words.count) {
        Type type = term->bytes == 8 ? TYPE_B64 : TYPE_B32;
        add_words(words, (sending ? reader_source : reader_result)(r, term, type),
                  type_registers(type));
        return;
    }
    add_words(words, register_at(name->words.first), name->words.count);
    Operand *word = &g_array_index(words, Operand, words->len - name->words.count);
    FOR_EACH_CELL (cell, name->words) {
        if (sending && !routine_cell(r->routine, cell)->is_written)
            word[cell - name->words.first] = NO_OPERAND;
        routine_cell(r->routine, cell)->is_written |= !sending;
    }
}

static GArray *list_words(Reader *r, const PtxArgument *list, bool sending) {
    GArray *words = g_array_new(false, false, sizeof(Operand));
    for (unsigned i = 0; list && i < list->count; i++)
        add_term_words(r, words, &list->terms[i], sending);
    return words;
}

static GArray *declared_words(Reader *r, const GArray *declarations, bool sending) {
    GArray *words = g_array_new(false, false, sizeof(Operand));
    for (unsigned i = 0; i < declarations->len; i++) {
        Term term = {.kind = TERM_NAME,
                     .token.text = g_array_index(declarations, Declaration, i).name};
        reader_find_register(r, term.token.text, &term);
        add_term_words(r, words, &term, sending);
    }
    return words;
}

static Cells passing_registers(Reader *r, const GArray *words) {
    Cells fixed = new_words(r, MIN(words->len, PASSING_REGISTERS));
    FOR_EACH_CELL (cell, fixed)
        routine_cell(r->routine, cell)->fixed = (int)(FIRST_PASSING_REGISTER + cell - fixed.first);
    unsigned *most = &r->translation->passing_bytes;
    *most = MAX(*most, 4 * (words->len - fixed.count));
    return fixed;
}

static Step pass_in_memory(Reader *r, Opcode opcode, Operand word, unsigned index) {
    return step_local_access(&r->translation->symbols, opcode, word, immediate(0),
                             4 * (index - PASSING_REGISTERS));
}

static Cells send(Reader *r, const GArray *words) {
    Cells fixed = passing_registers(r, words);
    for (unsigned i = words->len; i--;) {
        Operand word = g_array_index(words, Operand, i);
        word = word.kind ? word : immediate(0);
        reader_add(r, i < fixed.count ? step_move(TYPE_B32, register_at(fixed.first + i), word)
                                      : pass_in_memory(r, OP_ST, word, i));
    }
    return fixed;
}

static void receive(Reader *r, const GArray *words, Cells fixed) {
    for (unsigned i = 0; i < words->len; i++) {
        Operand word = g_array_index(words, Operand, i);
        if (word.kind)
            reader_add(r, i < fixed.count ? step_move(TYPE_B32, word, register_at(fixed.first + i))
                                          : pass_in_memory(r, OP_LD, word, i));
    }
}

static void declare_all(Reader *r, const GArray *declarations) {
    const Definition *function = r->routine->function;
    for (unsigned i = 0; i < declarations->len; i++) {
        Name *name = reader_declare(r, &g_array_index(declarations, Declaration, i));
        if (function->is_entry && i < function->entry.parameter_count)
            name->offset = function->entry.parameters[i].offset;
        else if (name->declared.storage == STORAGE_PARAMETER)
            reader_give_cells(r, name);
    }
}

void reader_enter(Reader *r) {
    const Definition *function = r->routine->function;
    declare_all(r, function->parameters);
    declare_all(r, function->results);
    r->return_label = reader_new_label(r);
    reader_add(r, step_bare(OP_NOP));
    reader_add(r, step_move(TYPE_U32, register_at(r->routine->frame_cell), immediate(0)));
    if (function->is_entry)
        return;
    g_autoptr(GArray) words = declared_words(r, function->parameters, false);
    r->group++;
    routine_step(r->routine, 0)->received = passing_registers(r, words);
    receive(r, words, routine_step(r->routine, 0)->received);
}

void reader_leave(Reader *r) {
    const Definition *function = r->routine->function;
    r->group++;
    reader_add(r, step_label(r->return_label));
    g_autoptr(GArray) words = declared_words(r, function->results, true);
    Cells results = send(r, words);
    reader_add(r, step_bare(function->is_entry ? OP_EXIT : OP_RET))->passed = results;
}

void read_return(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    statement_take(s, "uni");
    reader_add(r,
               r->routine->function->is_entry ? step_bare(OP_EXIT) : step_branch(r->return_label));
}

static void call(Reader *r, const Definition *function, const GArray *arguments,
                 const GArray *results) {
    Step step = step_bare(OP_CALL);
    step.callee = translation_routine(r->translation, function, r->line);
    step.passed = send(r, arguments);
    step.received = passing_registers(r, results);
    reader_add(r, step);
    receive(r, results, step.received);
}

static unsigned count_words(const GArray *declarations) {
    unsigned count = 0;
    for (unsigned i = 0; i < declarations->len; i++) {
        unsigned words = words_for(g_array_index(declarations, Declaration, i).bytes);
        count += words + (words > 1 && count % 2);
    }
    return count;
}

// The pointer is compared with each function that it could point to.
static void call_through_pointer(Reader *r, Operand pointer, const GArray *arguments,
                                 const GArray *results) {
    Translation *translation = r->translation;
    if (!translation->pointed_functions)
        translation->pointed_functions = module_pointed_functions(translation->module);
    uint32_t done = reader_new_label(r);
    for (unsigned i = 0; i < translation->pointed_functions->len; i++) {
        const Definition *function = translation->pointed_functions->pdata[i];
        if (count_words(function->parameters) != arguments->len ||
            count_words(function->results) != results->len)
            continue;
        uint32_t next = reader_new_label(r);
        reader_branch_if(r, TYPE_U64, pointer, COMPARE_LESS | COMPARE_GREATER,
                         definition_address(function, NULL), next);
        call(r, function, arguments, results);
        reader_add(r, step_branch(done));
        reader_add(r, step_label(next));
    }
    reader_add(r, step_bare(OP_TRAP));
    reader_add(r, step_label(done));
}

static void refuse_missing_function(Reader *r, Text name) {
    if (text_starts(name, "cuda") || text_starts(name, "__cudaCDP"))
        reader_refuse(r, "device-side launch or the device runtime (%.*s)", TEXT(name));
    else
        reader_refuse(r, "%.*s, a function that none of the program's PTX defines", TEXT(name));
}

// call (results), function, (arguments), prototype
void read_call(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    statement_take(s, "uni");
    unsigned place = s->arguments[0].is_list;
    const Term *target = reader_argument(r, s, place);
    const PtxArgument *given = s->arguments[place + 1].is_list ? &s->arguments[place + 1] : NULL;
    g_autoptr(GArray) arguments = list_words(r, given, true);
    g_autoptr(GArray) results = list_words(r, place ? &s->arguments[0] : NULL, false);
    if (target->kind != TERM_NAME) {
        call_through_pointer(r, reader_source(r, target, TYPE_U64), arguments, results);
        return;
    }
    const Definition *function =
        module_resolve(r->translation->module, r->routine->function->unit, target->token.text);
    if (function && function->parameters && !function->is_entry)
        call(r, function, arguments, results);
    else
        refuse_missing_function(r, target->token.text);
}
