// From the terms of a statement to operands.
#include "isa/ptx/read/reader.h"

Step *reader_add(Reader *r, Step step) {
    step.code.line = r->line;
    step.group = r->group;
    g_array_append_val(r->routine->steps, step);
    return routine_step(r->routine, r->routine->steps->len - 1);
}

Operand reader_temporary(Reader *r, Type type) {
    return routine_value(r->routine, type == TYPE_PRED ? 0 : type_registers(type));
}

Operand reader_compute(Reader *r, Opcode opcode, Type type, Operand a, Operand b, Operand c) {
    Operand result = reader_temporary(r, type);
    reader_add(r, step_of(opcode, type, result, a, b, c));
    return result;
}

Operand reader_pair(Reader *r, Operand low, Operand high) {
    Operand value = reader_temporary(r, TYPE_U64);
    reader_add(r, step_move(TYPE_U32, value, low));
    reader_add(r, step_move(TYPE_U32, operand_word(value, 1), high));
    return value;
}

void reader_convert(Reader *r, Type to, Operand d, Type from, Operand a) {
    Step *step = reader_add(r, step_of(OP_CVT, to, d, a, NO_OPERAND, NO_OPERAND));
    step->code.from_type = from;
    step->code.timing = instruction_timing(&step->code);
}

static Operand shared_address(Reader *r, const Declaration *declared) {
    int symbol = symbols_shared_variable(&r->translation->symbols, declared);
    if (!symbol)
        reader_refuse(r, "more than %d shared variables", MOST_SHARED_VARIABLES);
    return (Operand){.kind = OPERAND_IMMEDIATE, .index = (uint32_t)symbol}; // see aim.c
}

static Operand frame_address(Reader *r, Name *name) {
    if (!name->in_frame) {
        name->offset =
            routine_reserve_frame(r->routine, name->declared.bytes, name->declared.alignment);
        name->in_frame = true;
        reader_move_to_frame(r, name);
    }
    if (text_starts(name->declared.name, "__local_depot")) {
        r->routine->depot.offset = name->offset;
        r->routine->depot.bytes = name->declared.bytes;
    }
    Operand address = reader_compute(r, OP_ADD, TYPE_U32, register_at(r->routine->frame_cell),
                                     immediate((uint32_t)name->offset), NO_OPERAND);
    return reader_pair(r, address, immediate(0));
}

static Operand own_address(Reader *r, Name *name, Space *space) {
    if (name->targets) {
        scan_fail(&r->scanner, "'%.*s' is a list of labels, and has no address",
                  TEXT(name->declared.name));
        *space = SPACE_CONST;
        return immediate(0);
    }
    if (name->declared.storage == STORAGE_SHARED) {
        *space = SPACE_SHARED;
        return shared_address(r, &name->declared);
    }
    bool is_kernels = name->declared.storage == STORAGE_PARAMETER && !name->words.count;
    *space = is_kernels ? SPACE_CONST : SPACE_LOCAL;
    return is_kernels ? immediate(name->offset) : frame_address(r, name);
}

Operand reader_address_of(Reader *r, const Term *term, Space *space) {
    Text text = term->token.text;
    Name *name = reader_find(r, text);
    if (name)
        return own_address(r, name, space);
    const Translation *translation = r->translation;
    const Definition *found = module_resolve(translation->module, r->routine->function->unit, text);
    *space = found && found->declared.storage == STORAGE_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    if (*space == SPACE_SHARED)
        return shared_address(r, &found->declared);
    if (found && (found->variable.name || found->parameters))
        return immediate(definition_address(found, translation->options->addresses));
    if (found)
        reader_refuse(r, "a variable of type .%.*s", TEXT(found->declared.foreign));
    else if (*text.start == '%')
        reader_refuse(r, "%s %.*s",
                      g_strstr_len(text.start, (gssize)text.length, "cluster")
                          ? "thread block clusters, through"
                          : "the register",
                      TEXT(text));
    else
        scan_fail(&r->scanner, "'%.*s' is not defined", TEXT(text));
    return immediate(0);
}

static Operand named_value(Reader *r, const Term *term, Type type) {
    Operand value;
    Space space;
    if (!reader_special(r, term->token.text, &value))
        value = reader_address_of(r, term, &space);
    return type_bytes(type) < 8 ? operand_word(value, 0) : value;
}

static Operand checked_register(Reader *r, const Term *term, Type type) {
    if (term->kind == TERM_REGISTER && (type == TYPE_PRED) == (term->bytes == 0) &&
        (type_bytes(type) < 8 || term->bytes == 8) && (type == TYPE_PRED || !term->operand.negated))
        return term->operand;
    scan_fail(&r->scanner, "'%.*s' is no register of type .%s", TEXT(term->token.text),
              type_name(type));
    return reader_temporary(r, type);
}

Operand reader_source(Reader *r, const Term *term, Type type) {
    if (term->kind == TERM_NUMBER) {
        Operand literal = immediate(ptx_literal_bits(term->token, type));
        literal.bits ^= type == TYPE_PRED && term->operand.negated;
        return literal;
    }
    Operand value = term->kind == TERM_NAME && type != TYPE_PRED ? named_value(r, term, type)
                                                                 : checked_register(r, term, type);
    if (!term->offset || type == TYPE_PRED)
        return value;
    bool wide = type_bytes(type) == 8;
    return reader_compute(r, OP_ADD, wide ? TYPE_U64 : TYPE_U32, value,
                          immediate(wide ? term->offset : (uint32_t)term->offset), NO_OPERAND);
}

Operand reader_extended(Reader *r, const Term *term, Type type) {
    Operand value = reader_source(r, term, type);
    if (promoted(type) == type)
        return value;
    uint32_t span = 1U << 8 * type_bytes(type), low = (uint32_t)value.bits % span;
    if (term->kind == TERM_NUMBER)
        return immediate(type_kind(type) == KIND_SIGNED && low >= span / 2 ? low - span : low);
    Operand extended = reader_temporary(r, TYPE_U32);
    reader_convert(r, promoted(type), extended, type, value);
    return extended;
}

Operand reader_result(Reader *r, const Term *term, Type type) {
    return term->kind == TERM_SINK ? reader_temporary(r, type) : checked_register(r, term, type);
}

Operand reader_operand(Reader *r, const Statement *s, unsigned index, Type type) {
    return reader_source(r, reader_argument(r, s, index), type);
}

void reader_assign(Reader *r, const Term *term, Type type, Operand value) {
    Operand result = reader_result(r, term, type);
    if (term->bytes < 8 || type_bytes(type) == 8)
        reader_add(r, step_move(promoted(type), result, value));
    else if (type_kind(type) == KIND_SIGNED)
        reader_convert(r, TYPE_S64, result, TYPE_S32, value);
    else
        reader_convert(r, TYPE_U64, result, TYPE_U32, value);
}

void reader_put_bytes(Reader *r, uint32_t cell, unsigned offset, unsigned bytes, Operand value) {
    Operand word = register_at(cell);
    bool is_written = routine_cell(r->routine, cell)->is_written;
    routine_cell(r->routine, cell)->is_written = true;
    if (offset == 0 && (bytes == 4 || !is_written)) {
        reader_add(r, step_move(TYPE_B32, word, value));
        return;
    }
    unsigned selector = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        selector |= (byte - offset < bytes ? 4 + byte - offset : byte) << 4 * byte;
    reader_add(r, step_of(OP_PRMT, TYPE_B32, word, is_written ? word : immediate(0), value,
                          immediate(selector)));
}

Operand reader_get_bytes(Reader *r, Operand word, unsigned offset) {
    return offset ? reader_compute(r, OP_SHR, TYPE_U32, word, immediate(8 * (uint64_t)offset),
                                   NO_OPERAND)
                  : word;
}
