// Loads, stores and atomics. Shared and local memory, and a kernel's parameters, are reached by
// 32-bit offsets; the parameters of a call are registers.
#include "isa/ptx/read/reader.h"

// A thread's accesses take effect in order, and the caches take no hints. Returns whether the
// access must see other threads' stores.
static bool take_ordering(Statement *s) {
    statement_take(s, "weak cta gpu sys cluster release acq_rel noftz ca cg cs lu wb wt");
    for (Text *word = s->words; word < s->words + s->word_count; word++)
        if (text_starts(*word, "L1::") || text_starts(*word, "L2::"))
            word->length = 0;
    return statement_take(s, "volatile relaxed acquire mmio cv");
}

static void take_space(Reader *r, Statement *s, Instruction *code) {
    if (statement_take(s, "shared::cluster"))
        reader_refuse(r, "thread block clusters (%.*s)", TEXT(s->spelling));
    bool is_parameter = statement_take(s, "param param::entry param::func");
    if (is_parameter && r->routine->function->is_entry) {
        code->space = SPACE_CONST;
        code->symbol = PARAMETERS_SYMBOL;
    } else if (is_parameter || statement_take(s, "local")) {
        code->space = SPACE_LOCAL;
        code->symbol = symbols_whole(&r->translation->symbols, SPACE_LOCAL);
    } else if (statement_take(s, "shared shared::cta")) {
        code->space = SPACE_SHARED;
        code->symbol = PARAMETERS_SYMBOL; // until aim.c finds the variable
    } else if (statement_take(s, "global")) {
        code->space = SPACE_GLOBAL;
    } else if (statement_take(s, "const")) {
        code->space = SPACE_CONST;
    }
    code->by_offset = code->symbol != NO_SYMBOL;
}

// A constant's address may be cut to 32 bits, since all of them have the same upper half.
static Operand whole_constant_address(Reader *r, Operand low) {
    const Translation *translation = r->translation;
    uint64_t high = 0;
    for (unsigned i = 0; i < ptx_variable_count(translation->module); i++)
        if (ptx_variable(translation->module, i)->space == SPACE_CONST)
            high = translation->options->addresses[i] >> 32;
    return reader_pair(r, low, immediate(high));
}

// A generic access may name a variable of any space.
static void read_address(Reader *r, const Term *term, Instruction *code) {
    Term base = *term;
    base.offset = 0;
    // The parts of a vector may be accessed one after another.
    int64_t offset = (int64_t)term->offset;
    if (offset < INT32_MIN || offset > INT32_MAX - 4 * MAX_ACCESS_BYTES)
        reader_refuse(r, "an offset of more than 32 bits");
    else
        code->offset = (int32_t)offset;
    if (code->space == SPACE_CONST && !code->by_offset && term->bytes == 4) {
        code->src[0] = whole_constant_address(r, term->operand);
        return;
    }
    if (term->kind != TERM_NAME || text_is(term->token.text, "%heap")) {
        code->src[0] = reader_source(r, &base, code->by_offset ? TYPE_U32 : TYPE_U64);
        return;
    }
    Space space;
    code->src[0] = reader_address_of(r, term, &space);
    if (code->space == SPACE_GENERIC && space != SPACE_GLOBAL) {
        code->space = space;
        code->by_offset = true;
        code->symbol = space == SPACE_LOCAL ? symbols_whole(&r->translation->symbols, space)
                                            : PARAMETERS_SYMBOL;
    }
    if (code->by_offset)
        code->src[0] = operand_word(code->src[0], 0);
}

// Everything of an access but its values.
static Step read_access(Reader *r, Statement *s, Opcode opcode, unsigned address) {
    Step step = step_bare(opcode);
    Instruction *code = &step.code;
    code->type = reader_type(r, s, 0)->type;
    bool releases = statement_take(s, "release acq_rel"), in_block = statement_take(s, "cta");
    bool is_atomic = statement_take(s, "relaxed acquire");
    code->releases_to_grid = releases && !in_block;
    code->releases_to_block = releases || r->fenced_block;
    code->is_atomic_load = is_atomic && opcode == OP_LD;
    code->is_volatile = (take_ordering(s) || is_atomic) && (opcode == OP_LD || opcode == OP_ST);
    take_space(r, s, code);
    step.reads_only = statement_take(s, "nc") || code->space == SPACE_CONST;
    read_address(r, reader_argument(r, s, address), code);
    return step;
}

static void load(Reader *r, Step step, const Term *results) {
    Instruction *code = &step.code;
    unsigned words = type_registers(code->type);
    bool direct = code->vector == 1 && (results->bytes < 8 || words == 2);
    code->dst[0] = direct ? reader_result(r, results, code->type)
                          : routine_value(r->routine, code->vector * words);
    reader_add(r, step);
    for (unsigned i = 0; !direct && i < code->vector; i++)
        reader_assign(r, &results[i], code->type, operand_word(code->dst[0], i * words));
}

static void store(Reader *r, Step step, const Term *values) {
    Instruction *code = &step.code;
    unsigned words = type_registers(code->type);
    code->src[1] = code->vector == 1 ? reader_source(r, values, code->type)
                                     : routine_value(r->routine, code->vector * words);
    for (unsigned i = 0; code->vector > 1 && i < code->vector; i++)
        reader_add(r, step_move(promoted(code->type), operand_word(code->src[1], i * words),
                                reader_source(r, &values[i], code->type)));
    reader_add(r, step);
}

static void access_passed_value(Reader *r, Opcode opcode, Type type, const Term *value, Cells words,
                                uint64_t offset) {
    unsigned bytes = type_bytes(type), within = offset % 4;
    if (!bytes || offset > UINT32_MAX || offset + bytes > 4 * (uint64_t)words.count ||
        offset % MIN(bytes, 4)) {
        scan_fail(&r->scanner, "this access does not fit its parameter");
        return;
    }
    uint32_t cell = words.first + (uint32_t)(offset / 4);
    Operand whole = opcode == OP_ST ? reader_source(r, value, type) : reader_temporary(r, type);
    for (unsigned word = 0; word < type_registers(type); word++)
        if (opcode == OP_ST)
            reader_put_bytes(r, cell + word, within, MIN(bytes, 4), operand_word(whole, word));
        else if (bytes < 4)
            reader_convert(r, promoted(type), whole, type,
                           reader_get_bytes(r, register_at(cell), within));
        else
            reader_add(r, step_move(TYPE_B32, operand_word(whole, word), register_at(cell + word)));
    if (opcode == OP_LD)
        reader_assign(r, value, type, whole);
}

static unsigned take_vector(Reader *r, Statement *s, unsigned values) {
    unsigned vector = statement_take(s, "v4") ? 4 : (statement_take(s, "v2") ? 2 : 1);
    Type type = reader_type(r, s, 0)->type;
    if (s->arguments[values].count != vector || type == TYPE_PRED)
        reader_refuse_statement(r, s);
    return r->scanner.failed ? 0 : vector;
}

void read_load_store(Reader *r, Statement *s, Opcode opcode) {
    unsigned address = opcode == OP_LD, vector = take_vector(r, s, !address);
    const Term *values = reader_argument(r, s, !address), *place = reader_argument(r, s, address);
    const Name *name = place->kind == TERM_NAME ? reader_find(r, place->token.text) : NULL;
    Type type = reader_type(r, s, 0)->type;
    if (name && name->words.count && statement_take(s, "param param::func")) {
        for (unsigned i = 0; i < vector; i++)
            access_passed_value(r, opcode, type, &values[i], name->words,
                                place->offset + (uint64_t)i * type_bytes(type));
        return;
    }
    Step step = read_access(r, s, opcode, address);
    // A kernel's parameters are loaded one by one, so that each can become a constant operand.
    bool is_parameter = step.code.by_offset && step.code.space == SPACE_CONST;
    step.code.vector = is_parameter ? 1 : MIN(vector, MAX_ACCESS_BYTES / MAX(type_bytes(type), 1));
    for (unsigned i = 0; i < vector; i += step.code.vector) {
        (opcode == OP_LD ? load : store)(r, step, &values[i]);
        step.code.offset += (int32_t)(step.code.vector * type_bytes(type));
    }
}

static Opcode take_atomic_operation(Reader *r, Statement *s) {
    Half half = reader_type(r, s, 0)->half;
    if (half && statement_take(s, "add"))
        return half == HALF_F16 ? OP_ATOM_ADD_F16 : OP_ATOM_ADD_BF16;
    for (Opcode opcode = OP_ATOM_ADD; !half && opcode <= OP_ATOM_CAS; opcode++)
        if (statement_take(s, opcode_info(opcode)->mnemonic + strlen("atom.")))
            return opcode;
    reader_refuse_statement(r, s);
    return OP_ATOM_ADD;
}

// A `red` is an `atom` whose result goes unused. A vector is atomic only element by element.
void read_atomic(Reader *r, Statement *s, Opcode opcode) {
    unsigned address = opcode == OP_ATOM_ADD, vector = take_vector(r, s, address + 1);
    Step step = read_access(r, s, take_atomic_operation(r, s), address);
    Instruction *code = &step.code;
    if (address && s->arguments[0].count != vector)
        reader_refuse_statement(r, s);
    for (unsigned i = 0; i < vector && !r->scanner.failed; i++) {
        code->dst[0] = address ? reader_result(r, &s->arguments[0].terms[i], code->type)
                               : reader_temporary(r, code->type);
        code->src[1] = reader_extended(r, &s->arguments[address + 1].terms[i], code->type);
        if (code->opcode == OP_ATOM_CAS)
            code->src[2] = reader_operand(r, s, address + 2, code->type);
        reader_add(r, step);
        code->offset += (int32_t)type_bytes(code->type);
    }
}

// The copy is made at once, so there is never anything to wait for. A fourth operand says how many
// bytes to read, or with a predicate to read none; the rest are zeros.
void read_async_copy(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    if (!statement_take(s, "async") || statement_take(s, "bulk"))
        reader_refuse(r, "the tensor memory accelerator (%.*s)", TEXT(s->spelling));
    if (statement_take(s, "commit_group wait_group wait_all"))
        return;
    unsigned plain_arguments = statement_take(s, "L2::cache_hint") ? 4 : 3;
    take_ordering(s);
    statement_take(s, "shared shared::cta global");
    uint64_t bytes = reader_argument(r, s, 2)->token.bits;
    const char *words = bytes == 16 ? "v4.b32" : (bytes == 8 ? "v2.b32" : "b32");
    const char *values = bytes == 16 ? "{%t0, %t1, %t2, %t3}" : (bytes == 8 ? "{%t0, %t1}" : "%t0");
    if (s->argument_count <= plain_arguments) {
        reader_expand(r, s, "ld.global.%s %s, $1; st.shared.%s $0, %s;", words, values, words,
                      values);
        return;
    }
    bool by_predicate = reader_argument(r, s, 3)->operand.kind == OPERAND_PREDICATE;
    reader_expand(
        r, s,
        "mov.b32 %%t0, 0; mov.b32 %%t1, 0; mov.b32 %%t2, 0; mov.b32 %%t3, 0; %s;"
        "setp.ge.u32 %%q0, %%t4, $2; @%%q0 ld.global.%s %s, $1; st.shared.%s $0, %s;"
        "@%%q0 bra done; mov.b32 %%t5, $0; mov.b64 %%w0, $1;"
        "next: setp.eq.u32 %%q0, %%t4, 0; @%%q0 bra done;"
        "ld.global.u8 %%t6, [%%w0]; st.shared.u8 [%%t5], %%t6;"
        "add.u32 %%t5, %%t5, 1; add.u64 %%w0, %%w0, 1; sub.u32 %%t4, %%t4, 1; bra next; done:",
        by_predicate ? "selp.u32 %t4, 0, $2, $3" : "mov.u32 %t4, $3", words, values, words, values);
}
