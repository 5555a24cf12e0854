#include "isa/asm/operand.h"

#include "isa/asm/expression.h"

#include <math.h>

int token_argument(const Assembler *as, const Token *token) {
    const Name *name = asm_lookup(as, token);
    if (!name || name->kind != NAME_SYMBOL)
        return NO_SYMBOL;
    SymbolKind kind = kernel_symbol(as->kernel, name->index)->kind;
    return kind == SYMBOL_SHARED || kind == SYMBOL_LOCAL ? NO_SYMBOL : (int)name->index;
}

bool asm_predicate(Assembler *as, Operand *operand) {
    const Token *token = &as->in.token;
    int number = token_register(token, 'p');
    if (token_register(token, 'r') >= 0)
        return asm_error(as, token->place,
                         "%s holds a number, but a predicate such as p0 is needed here; setp "
                         "makes one, as in 'setp.ne.s32 p0, %s, 0'",
                         token->text, token->text);
    if (number < 0)
        return asm_expected(as, "a predicate, such as p0");
    if (number >= MAX_PREDICATES)
        return asm_error(as, token->place, "there is no %s; the predicates are p0 to p%d",
                         token->text, MAX_PREDICATES - 1);
    operand->kind = OPERAND_PREDICATE;
    operand->index = (uint32_t)number;
    lexer_advance(&as->in);
    return true;
}

static bool refuse_predicate(Assembler *as) {
    return asm_error(as, as->in.token.place,
                     "%s is a predicate, but a register such as r0 is needed here; selp turns a "
                     "predicate into a number",
                     as->in.token.text);
}

// The first of `count` registers in a row.
static bool parse_register(Assembler *as, Type type, unsigned count, Operand *operand) {
    const Token *token = &as->in.token;
    int number = token_register(token, 'r');
    if (number < 0)
        return token_register(token, 'p') >= 0 ? refuse_predicate(as)
                                               : asm_expected(as, "a register, such as r0");
    if (number >= MAX_REGISTERS)
        return asm_error(as, token->place, "there is no %s; the registers are r0 to r%d",
                         token->text, MAX_REGISTERS - 1);
    if (type_registers(type) == 2 && number % 2 != 0)
        return asm_error(as, token->place,
                         "a 64-bit value takes a pair of registers, named by the even one: use "
                         "r%d or r%d",
                         number - 1, number + 1);
    if ((unsigned)number + count > MAX_REGISTERS)
        return asm_error(as, token->place,
                         "this takes %u registers from %s on, but the last is r%d", count,
                         token->text, MAX_REGISTERS - 1);
    operand->kind = OPERAND_REGISTER;
    operand->index = (uint32_t)number;
    lexer_advance(&as->in);
    return true;
}

static bool is_vector(const OperandSlot *slot) {
    return slot->registers > type_registers(slot->type);
}

// "r4", or a vector in full: "{r4, r5, r6, r7}".
static bool parse_registers(Assembler *as, const OperandSlot *slot, Operand *operand) {
    bool listed = is_vector(slot) && asm_accept(as, "{");
    if (!listed && asm_at(as, "{"))
        return asm_error(as, as->in.token.place,
                         "a list of registers needs ld or st with .v2 or .v4");
    if (!parse_register(as, slot->type, slot->registers, operand))
        return false;
    if (!listed)
        return true;
    unsigned step = type_registers(slot->type), i = step;
    while (i < slot->registers && asm_accept(as, ",") &&
           token_register(&as->in.token, 'r') == (int)(operand->index + i)) {
        lexer_advance(&as->in);
        i += step;
    }
    if (i == slot->registers && asm_accept(as, "}"))
        return true;
    g_autoptr(GString) list = g_string_new(NULL);
    for (i = 0; i < slot->registers; i += step)
        g_string_append_printf(list, "%sr%u", i ? ", " : "", operand->index + i);
    return asm_error(as, as->in.token.place, "a vector's registers are in a row: write {%s}",
                     list->str);
}

bool asm_result(Assembler *as, const OperandSlot *slot, Operand *operand) {
    if (slot->type == TYPE_PRED)
        return asm_predicate(as, operand);
    Token after = lexer_peek(&as->in);
    if (asm_at(as, "[") || (as->in.token.kind == TOKEN_NAME && token_is(&after, "[")))
        return asm_error(as, as->in.token.place,
                         "the result comes first and goes to a register; only st writes it to "
                         "memory, as in 'st.f32 C[r0], r1'");
    if (asm_at(as, "%") && (token_register(&after, 'r') >= 0))
        return asm_error(as, as->in.token.place, "a register has no '%%': write %s", after.text);
    return parse_registers(as, slot, operand);
}

static bool find_special(Assembler *as, const Token *name, Special *found) {
#define X(id, cuda_name, ptx_name, meaning) {"%" cuda_name, "%" ptx_name},
    static const char *const names[SPECIAL_COUNT][2] = {SPECIALS(X)};
#undef X
    for (*found = 0; *found < SPECIAL_COUNT; ++*found)
        if (token_is(name, names[*found][0] + 1) || token_is(name, names[*found][1] + 1))
            return true;
    if (token_register(name, 'r') >= 0 || token_register(name, 'p') >= 0)
        return asm_error(as, name->place, "a register has no '%%': write %s", name->text);
    g_autofree char *wrong = g_strconcat("%", name->text, NULL);
    Suggestion suggestion = {.wrong = wrong};
    for (Special special = 0; special < SPECIAL_COUNT; special++) {
        suggestion_offer(&suggestion, names[special][0]);
        suggestion_offer(&suggestion, names[special][1]);
    }
    return asm_unknown(as, name->place, "special register", &suggestion);
}

static bool parse_special(Assembler *as, Type type, Operand *operand) {
    Place place = asm_take(as).place;
    if (as->in.token.kind != TOKEN_NAME)
        return asm_expected(as, "a special register, such as %threadIdx.x");
    Token name = asm_take(as);
    Special special;
    if (!find_special(as, &name, &special))
        return false;
    if (type == TYPE_PRED)
        return asm_error(as, place, "%%%s is a number, not a predicate; compare it with setp",
                         name.text);
    if (type_bytes(type) != 4 || type_is_float(type))
        return asm_error(as, place,
                         "%%%s is a 32-bit integer, not %s; convert it first, as in "
                         "'cvt.%s.u32 r0, %%%s'",
                         name.text, type_name(type), type_name(type == TYPE_B64 ? TYPE_U64 : type),
                         name.text);
    *operand = (Operand){.kind = OPERAND_SPECIAL, .index = special};
    return true;
}

// "r0", "-r0", "|r0|" or "-|r0|".
static bool parse_register_source(Assembler *as, const OperandSlot *slot, Operand *operand) {
    Place place = as->in.token.place;
    operand->negated = asm_accept(as, "-");
    operand->absolute = asm_accept(as, "|");
    Kind kind = type_kind(slot->type);
    if (operand->negated && kind == KIND_BITS)
        return asm_error(as, place, "bits have no sign, so '-' needs a type such as .s32 or .f32");
    if (operand->absolute && kind != KIND_SIGNED && kind != KIND_FLOAT)
        return asm_error(as, place, "|...| needs a signed or float operand, but this one is %s",
                         type_name(slot->type));
    return parse_registers(as, slot, operand) && (!operand->absolute || asm_expect(as, "|"));
}

static bool parse_immediate(Assembler *as, Type type, Operand *operand) {
    Place place = as->in.token.place;
    if (asm_at(as, "["))
        return asm_error(as, place,
                         "only ld, st and atomics can reach memory; load the value into a "
                         "register first");
    Number number;
    if (!asm_number(as, &number))
        return false;
    operand->kind = OPERAND_IMMEDIATE;
    g_autofree char *problem = number_to_bits(number, type, &operand->bits);
    return !problem || asm_error(as, place, "%s", problem);
}

bool asm_source(Assembler *as, const OperandSlot *slot, Operand *operand) {
    if (is_vector(slot))
        return parse_registers(as, slot, operand);
    if (asm_at(as, "%"))
        return parse_special(as, slot->type, operand);
    Token first = as->in.token, second = lexer_peek(&as->in);
    int argument = token_argument(as, &first);
    if (argument != NO_SYMBOL && !token_is(&second, "["))
        return kernel_read_argument(as, as->kernel, (unsigned)argument, slot->type,
                                    asm_take(as).place, operand);
    const Token *named = token_is(&first, "-") || token_is(&first, "!") ? &second : &first;
    bool is_register = token_register(named, 'r') >= 0 || token_register(named, 'p') >= 0;
    if (is_register && slot->type == TYPE_PRED) {
        operand->negated = asm_accept(as, "!");
        return asm_predicate(as, operand);
    }
    if (slot->type != TYPE_PRED && (is_register || token_is(named, "|") || token_is(named, "{")))
        return parse_register_source(as, slot, operand);
    return parse_immediate(as, slot->type, operand);
}

static bool varies(const Assembler *as, const Token *token) {
    return token_is(token, "%") || token_register(token, 'r') >= 0 ||
           token_register(token, 'p') >= 0 || token_argument(as, token) != NO_SYMBOL;
}

// Whether a term between here and the ']' starts with something that is not a constant.
static bool has_varying_term(const Assembler *as) {
    bool starts_term = true;
    for (Lexer in = as->in; in.token.kind != TOKEN_END && !token_is(&in.token, "]");
         lexer_advance(&in)) {
        if (starts_term && varies(as, &in.token))
            return true;
        starts_term = token_is(&in.token, "+") || token_is(&in.token, "-");
    }
    return false;
}

static bool refuse_arithmetic(Assembler *as) {
    return asm_error(as, as->in.token.place,
                     "the brackets take one register plus or minus a constant; compute anything "
                     "else first, with add, sub or mad");
}

// A sum of constants and at most one source.
static bool parse_terms(Assembler *as, Type type, Operand *source, double *offset) {
    if (!has_varying_term(as))
        return asm_constant(as, EXTENT_ALL, offset);
    do {
        bool negative = asm_accept(as, "-");
        double term = 0;
        if (!varies(as, &as->in.token)) {
            if (!asm_constant(as, EXTENT_TERM, &term))
                return false;
        } else if (negative || source->kind != OPERAND_NONE) {
            return refuse_arithmetic(as);
        } else if (!asm_source(as, &(OperandSlot){.type = type, .registers = type_registers(type)},
                               source)) {
            return false;
        }
        *offset += negative ? -term : term;
    } while (asm_accept(as, "+") || asm_at(as, "-"));
    return token_operator(&as->in.token) == EXPR_OP_COUNT || refuse_arithmetic(as);
}

static bool parse_brackets(Assembler *as, Instruction *instruction) {
    bool is_address = instruction->symbol == NO_SYMBOL;
    Place place = as->in.token.place;
    const Name *name = asm_lookup(as, &as->in.token);
    if (is_address && name && (name->kind == NAME_ARRAY || name->kind == NAME_SYMBOL))
        return asm_error(as, place, "an array's name goes before the brackets, as in %s[r0]",
                         as->in.token.text);
    double offset = 0;
    if (!parse_terms(as, is_address ? TYPE_U64 : TYPE_S32, &instruction->src[0], &offset))
        return false;
    if (is_address && instruction->src[0].kind != OPERAND_REGISTER)
        return asm_error(as, place,
                         "an address is a pair of registers, as in [r2 + 4]; lea makes one");
    if (offset != floor(offset))
        return asm_error(as, place, "an index must be a whole number, but %.15g is not", offset);
    if (offset < INT32_MIN || offset > INT32_MAX)
        return asm_error(as, place, "the offset %.15g does not fit in 32 bits", offset);
    instruction->offset = (int32_t)offset;
    bool has_comma = asm_at(as, ",");
    if (!has_comma && !asm_expect(as, "]"))
        return false;
    return !(has_comma || asm_at(as, "[")) ||
           asm_error(as, as->in.token.place,
                     "an instruction takes one index, in row-major order; compute row * width + "
                     "column first, as in 'mad.s32 r2, r0, N, r1', then use [r2]");
}

bool asm_memory(Assembler *as, Instruction *instruction) {
    Token name = as->in.token;
    if (name.kind == TOKEN_NAME && token_register(&name, 'r') < 0) {
        instruction->symbol = kernel_array_symbol(as, &name);
        if (instruction->symbol == NO_SYMBOL)
            return false;
        lexer_advance(&as->in);
        if (!asm_accept(as, "["))
            return asm_error(as, name.place, "'%s' is an array; name an element, as in %s[r0]",
                             name.text, name.text);
    } else if (instruction->opcode == OP_LEA) {
        return asm_expected(as, "an element of an array, such as A[r0]");
    } else if (!asm_accept(as, "[")) {
        return asm_expected(as, instruction->opcode == OP_ST
                                    ? "the place in memory first, as in 'st.f32 C[r0], r1'"
                                    : "a place in memory, such as A[r0]");
    }
    return parse_brackets(as, instruction) && kernel_check_access(as, instruction, name.place);
}
