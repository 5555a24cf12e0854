#include "isa/asm/mnemonic.h"

#include "isa/asm/modifier.h"

#include <string.h>

enum { MAX_WORDS = 16 };

// A mnemonic cut at its dots, in lower case. Word 0 is the base.
typedef struct {
    Assembler *as;
    const Token *token;
    char text[MAX_WORD_LENGTH + 1];
    const char *word[MAX_WORDS];
    unsigned count;
    // Which word gave each part, or 0.
    unsigned type_word[2];
    unsigned modifier_word[16]; // by the Modifier's bit number
} Words;

static Place word_place(const Words *words, unsigned index) {
    Place place = words->token->place;
    place.column += (int)(words->word[index] - words->text);
    return place;
}

static bool split_words(Words *words) {
    words->word[words->count++] = words->text;
    for (size_t i = 0; words->token->text[i]; i++) {
        char character = words->token->text[i];
        words->text[i] = character == '.' ? '\0' : g_ascii_tolower(character);
        if (character != '.')
            continue;
        if (words->count == MAX_WORDS)
            return asm_error(words->as, words->token->place, "this has too many dotted words");
        words->word[words->count++] = words->text + i + 1;
    }
    return true;
}

static bool starts_with_word(const char *dotted, const char *word) {
    while (*word && *word == *dotted)
        word++, dotted++;
    return !*word && (!*dotted || *dotted == '.');
}

// A bit for each word that the row's mnemonic takes, or 0 unless they are all there.
static unsigned match_row(const Words *words, const char *mnemonic) {
    if (!starts_with_word(mnemonic, words->word[0]))
        return 0;
    unsigned taken = 1;
    for (const char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot + 1, '.')) {
        unsigned i = 1;
        while (i < words->count && !starts_with_word(dot + 1, words->word[i]))
            i++;
        if (i == words->count)
            return 0;
        taken |= 1U << i;
    }
    return taken;
}

// What other assembly languages call the same thing.
static const char *foreign_mnemonic(const char *base) {
    static const char *const names[][2] = {
        {"load", "ld"},   {"lw", "ld"},       {"ldr", "ld"},   {"store", "st"},
        {"sw", "st"},     {"str", "st"},      {"jmp", "bra"},  {"jump", "bra"},
        {"goto", "bra"},  {"beq", "@p0 bra"}, {"cmp", "setp"}, {"bne", "@p0 bra"},
        {"halt", "exit"}, {"mod", "rem"},     {"li", "mov"},   {"__syncthreads", "bar.sync"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(base, names[i][0]) == 0)
            return names[i][1];
    return NULL;
}

static bool report_unknown_base(const Words *words) {
    const char *base = words->word[0];
    Suggestion suggestion = {.wrong = base, .best = foreign_mnemonic(base)};
    const char *forms[WRITTEN_OPCODES];
    unsigned form_count = 0;
    g_autoptr(GStringChunk) bases = g_string_chunk_new(256);
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++) {
        const char *mnemonic = opcode_info(opcode)->mnemonic;
        if (starts_with_word(mnemonic, base))
            forms[form_count++] = mnemonic;
        suggestion_offer(&suggestion, g_string_chunk_insert_len(bases, mnemonic,
                                                                (gssize)strcspn(mnemonic, ".")));
    }
    if (form_count > 0) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (unsigned i = 0; i < form_count; i++)
            asm_append_choice(list, i, form_count, "", forms[i]);
        return asm_error(words->as, words->token->place, "'%s' must be %s", base, list->str);
    }
    if (token_register(words->token, 'p') >= 0)
        return asm_error(words->as, words->token->place,
                         "a guard starts with '@', as in '@%s exit'", words->token->text);
    if (!suggestion.best && words->count == 1 && asm_at_end(words->as))
        return asm_error(words->as, words->token->place,
                         "unknown instruction '%s'; for a label, write '%s:'", words->token->text,
                         words->token->text);
    return asm_unknown(words->as, words->token->place, "instruction", &suggestion);
}

// The row with the most words wins. Returns the words that it takes, or 0.
static unsigned find_row(const Words *words, Opcode *found) {
    unsigned best = 0;
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++) {
        unsigned taken = match_row(words, opcode_info(opcode)->mnemonic);
        if (taken && __builtin_popcount(taken) > __builtin_popcount(best)) {
            best = taken;
            *found = opcode;
        }
    }
    return best;
}

static char *list_types(unsigned types) {
    GString *list = g_string_new(NULL);
    unsigned index = 0;
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (types >> type & 1)
            asm_append_choice(list, index++, (unsigned)__builtin_popcount(types), ".",
                              type_name(type));
    return g_string_free(list, false);
}

static unsigned types_needed(const OpcodeInfo *info) {
    return (info->types != 0) + (strchr(info->operands, 'f') != NULL);
}

static bool add_type(Words *words, unsigned index, Type type, Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    unsigned given = (words->type_word[0] != 0) + (words->type_word[1] != 0);
    static const char *const amounts[] = {"no type", "one type", "two types"};
    if (given == types_needed(info))
        return asm_error(words->as, word_place(words, index), "'%s' takes %s", info->mnemonic,
                         amounts[given]);
    if (!(info->types >> type & 1)) {
        g_autofree char *list = list_types(info->types);
        return asm_error(words->as, word_place(words, index), "'%s' has no .%s form; it takes %s",
                         info->mnemonic, type_name(type), list);
    }
    words->type_word[given] = index;
    *(given == 0 ? &instruction->type : &instruction->from_type) = type;
    return true;
}

static unsigned *word_of(Words *words, Modifier group) {
    return &words->modifier_word[__builtin_ctz(group)];
}

static bool report_unknown_word(const Words *words, unsigned index, const OpcodeInfo *info) {
    Suggestion suggestion = {.wrong = words->word[index]};
    if (suggestion.wrong[0] == 'i' && g_ascii_isdigit(suggestion.wrong[1]) &&
        info->types >> TYPE_S32 & 1)
        suggestion.best = suggestion.wrong[1] == '6' ? "s64" : "s32";
    for (Type type = TYPE_COUNT - 1; type > TYPE_NONE; type--)
        if (info->types >> type & 1)
            suggestion_offer(&suggestion, type_name(type));
    ModifierWord list[MAX_MODIFIER_WORDS];
    for (unsigned i = 0, count = modifier_words(list); i < count; i++)
        if (info->modifiers & list[i].group)
            suggestion_offer(&suggestion, list[i].spelling);
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++) {
        const char *mnemonic = opcode_info(opcode)->mnemonic, *dot = strrchr(mnemonic, '.');
        if (dot && opcode_info(opcode) != info && starts_with_word(mnemonic, words->word[0]))
            suggestion_offer(&suggestion, dot + 1);
    }
    g_autofree char *hint = suggestion_text(&suggestion);
    return asm_error(words->as, word_place(words, index), "'%s' has no type or modifier '.%s'%s",
                     info->mnemonic, suggestion.wrong, hint);
}

static bool add_modifier(Words *words, unsigned index, Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    ModifierWord list[MAX_MODIFIER_WORDS];
    for (unsigned i = 0, count = modifier_words(list); i < count; i++) {
        if (!(info->modifiers & list[i].group) || strcmp(list[i].spelling, words->word[index]) != 0)
            continue;
        unsigned *earlier = word_of(words, list[i].group);
        if (*earlier)
            return asm_error(words->as, word_place(words, index),
                             "'.%s' cannot go with '.%s'; keep one of them", words->word[index],
                             words->word[*earlier]);
        *earlier = index;
        modifier_apply(&list[i], instruction);
        return true;
    }
    return report_unknown_word(words, index, info);
}

static bool complete_types(const Words *words, Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    Place place = words->token->place;
    if (types_needed(info) == 2 && instruction->from_type == TYPE_NONE)
        return asm_error(words->as, place,
                         "'%s' needs two types, the result's first: %s.f32.s32 turns an s32 into "
                         "an f32",
                         info->mnemonic, info->mnemonic);
    if (!info->types || instruction->type != TYPE_NONE)
        return true;
    // A vote has only one type, which therefore goes without saying.
    if (info->section == SECTION_WARP && __builtin_popcount(info->types) == 1) {
        instruction->type = (Type)__builtin_ctz(info->types);
        return true;
    }
    Type example = info->types >> TYPE_F32 & 1
                       ? TYPE_F32
                       : (Type)__builtin_ctz(info->types & ~(1U << TYPE_PRED));
    g_autofree char *list = list_types(info->types);
    return asm_error(words->as, place, "'%s' needs a type, as in %s.%s; it takes %s",
                     info->mnemonic, words->token->text, type_name(example), list);
}

static bool allow_if(Words *words, Modifier group, bool allowed, const char *reason) {
    unsigned index = *word_of(words, group);
    return !index || allowed ||
           asm_error(words->as, word_place(words, index), "'.%s' %s", words->word[index], reason);
}

static bool check_compare(Words *words, const Instruction *instruction) {
    Compare compare = instruction->compare;
    if (opcode_info(instruction->opcode)->modifiers & MOD_COMPARE && compare == COMPARE_NONE)
        return asm_error(
            words->as, words->token->place,
            "'%s' needs a comparison (.eq, .ne, .lt, .le, .gt or .ge), as in %s.lt.s32",
            words->word[0], words->word[0]);
    Kind kind = type_kind(instruction->type);
    bool is_ordered = compare < (COMPARE_LESS | COMPARE_EQUAL | COMPARE_GREATER);
    bool is_equality = compare == COMPARE_EQUAL || compare == (COMPARE_LESS | COMPARE_GREATER);
    return allow_if(words, MOD_COMPARE, kind == KIND_FLOAT || is_ordered,
                    "is about NaNs, so it only compares floats") &&
           allow_if(words, MOD_COMPARE, kind != KIND_BITS || is_equality,
                    "needs a signed or unsigned type; bits are only .eq or .ne");
}

static bool check_modifiers(Words *words, const Instruction *instruction) {
    Type type = instruction->type, from = instruction->from_type;
    bool to_float = type_is_float(type), from_float = type_is_float(from);
    if (*word_of(words, MOD_INTEGRAL) && !allow_if(words, MOD_ROUND, false, "is a second rounding"))
        return false;
    return check_compare(words, instruction) &&
           allow_if(words, MOD_ROUND, to_float,
                    from_float ? "rounds to a float; for an integer, use .rni, .rzi, .rmi or .rpi"
                               : "only rounds a float result") &&
           allow_if(words, MOD_INTEGRAL, from_float && (!to_float || type == from),
                    "rounds a float to an integer type, or to a whole number of its own type") &&
           allow_if(words, MOD_SAT, type == TYPE_F32 || instruction->opcode == OP_CVT,
                    "only goes with .f32, or with cvt") &&
           allow_if(words, MOD_FTZ, type == TYPE_F32 || from == TYPE_F32, "only goes with .f32") &&
           allow_if(words, MOD_APPROX, type == TYPE_F32, "only goes with .f32") &&
           allow_if(words, MOD_VECTOR, instruction->vector * type_bytes(type) <= MAX_ACCESS_BYTES,
                    "would move more than 16 bytes at once; use .v2");
}

bool asm_mnemonic(Assembler *as, const Token *token, Instruction *instruction) {
    Words words = {.as = as, .token = token};
    if (!split_words(&words))
        return false;
    Opcode opcode = OP_NOP;
    unsigned taken = find_row(&words, &opcode);
    if (!taken)
        return report_unknown_base(&words);
    *instruction = instruction_blank(opcode);
    for (unsigned i = 1; i < words.count; i++) {
        if (taken >> i & 1)
            continue;
        Type type = type_from_name(words.word[i]);
        if (!(type == TYPE_NONE ? add_modifier(&words, i, instruction)
                                : add_type(&words, i, type, instruction)))
            return false;
    }
    if (!complete_types(&words, instruction) || !check_modifiers(&words, instruction))
        return false;
    if (type_is_float(instruction->from_type) && !type_is_float(instruction->type) &&
        !instruction->integral) {
        instruction->integral = true;
        instruction->rounding = ROUND_ZERO;
    }
    return true;
}
