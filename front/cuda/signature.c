#include "front/cuda/signature.h"

#include "isa/variable.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 48, NEARBY_LINES = 16 };

// From the C++ library.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *bytes, int *status);

char *signature_demangle(const char *mangled) {
    char *plain =
        g_str_has_prefix(mangled, "_Z") ? __cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
    GString *name = g_string_new(plain ? plain : mangled);
    free(plain);
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    return g_string_free(name, false);
}

// The first of `marks` that no bracket encloses, or else the end.
static char *outermost(const char *text, const char *marks) {
    for (int depth = 0; *text && (depth || !strchr(marks, *text)); text++)
        depth += (strchr("(<[", *text) != NULL) - (strchr(")>]", *text) != NULL);
    return (char *)text;
}

// What follows the last "::" that no bracket encloses.
static char *unqualified(char *name) {
    for (char *colon; *(colon = outermost(name, ":"));)
        name = colon + 1;
    return name;
}

char *signature_plain_name(const char *mangled) {
    g_autofree char *whole = signature_demangle(mangled);
    char *name = whole + (g_str_has_prefix(whole, "void ") ? strlen("void ") : 0);
    char *parameters = outermost(name, "(");
    if (*parameters && outermost(parameters + 1, ")")[1] == ':') // a function's static variable
        return g_strdup(unqualified(name));
    *parameters = '\0';
    if (strlen(name) > LONGEST_NAME)
        name = unqualified(name);
    if (strlen(name) <= LONGEST_NAME || !strchr(name, '<'))
        return g_strdup(name);
    return g_strdup_printf("%.*s<...>", (int)strcspn(name, "<"), name);
}

bool signature_answers_to(const char *plain_name, const char *wanted) {
    size_t length = strlen(wanted);
    for (const char *name = plain_name;; name++) {
        if (length && strncmp(name, wanted, length) == 0 && (!name[length] || name[length] == '<'))
            return true;
        if (!*(name = outermost(name, ":")))
            return false;
    }
}

// Splits what follows an opening parenthesis at its commas.
static GPtrArray *split_list(const char *text) {
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    for (const char *end = ","; *end == ','; text = end + 1) {
        end = outermost(text, ",)");
        g_ptr_array_add(items, g_strndup(text, end - text));
    }
    return items;
}

static Type type_in(const char *declaration) {
    static const struct {
        const char *pattern;
        Type type;
    } types[] = {
        {"<", TYPE_NONE},
        {"\\*.*\\*", TYPE_U64},
        {"\\bfloat[1-4]?\\b", TYPE_F32},
        {"\\bdouble[1-4]?\\b", TYPE_F64},
        {"\\b(unsigned char|uchar[1-4]|bool)\\b", TYPE_U8},
        {"\\bchar[1-4]?\\b", TYPE_S8},
        {"\\b(unsigned short|ushort[1-4])\\b", TYPE_U16},
        {"\\bshort[1-4]?\\b", TYPE_S16},
        {"\\b(unsigned long|size_t)\\b", TYPE_U64},
        {"\\blong\\b", TYPE_S64},
        {"\\b(unsigned|uint[1-4])\\b", TYPE_U32},
        {"\\bint[1-4]?\\b", TYPE_S32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_regex_match_simple(types[i].pattern, declaration, 0, 0))
            return types[i].type;
    return TYPE_NONE;
}

static char *name_in(const char *declaration) {
    g_auto(GStrv) parts = g_regex_split_simple("[\\s*&]([A-Za-z_]\\w*)\\s*(?:\\)?\\s*[[=].*)?$",
                                               declaration, G_REGEX_DOTALL, 0);
    return parts[0] && parts[1] ? g_strdup(parts[1]) : NULL;
}

static char *text_without_comments(const Program *program, int first, int last) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = MAX(first, 1); line <= MIN(last, (int)program->line_count); line++)
        g_string_append_printf(text, "%s\n", program->lines[line - 1]);
    g_autoptr(GRegex) comment = g_regex_new("//[^\\n]*|/\\*.*?\\*/", G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace_literal(comment, text->str, -1, 0, " ", 0, NULL);
}

// The parameters of the nearest definition that begins at or above the line, or NULL.
static GPtrArray *declared_parameters(const char *word, const Program *program, int line) {
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strdup_printf("\\A[^\\n]*?\\b%s\\s*\\(", escaped);
    for (int first = line; first > MAX(line - NEARBY_LINES, 0); first--) {
        g_autofree char *text = text_without_comments(program, first, first + 2 * NEARBY_LINES);
        g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
        if (parts[0] && parts[1])
            return split_list(parts[1]);
    }
    return NULL;
}

Signature signature_of(const char *mangled, unsigned parameter_count, const Program *program,
                       int line) {
    Signature signature = {.name = signature_plain_name(mangled),
                           .parameters = g_new0(Parameter, parameter_count)};
    const char *word = unqualified(signature.name);
    signature.word = g_strndup(word, strcspn(word, "<"));
    g_autofree char *whole = signature_demangle(mangled);
    const char *list = outermost(whole, "(");
    g_autoptr(GPtrArray) types = *list ? split_list(list + 1) : NULL;
    g_autoptr(GPtrArray) declared = declared_parameters(signature.word, program, line);
    bool named = declared && declared->len == parameter_count;
    bool typed = types && types->len == parameter_count;
    for (unsigned i = 0; i < parameter_count && (named || typed); i++) {
        const char *type = (typed ? types : declared)->pdata[i];
        signature.parameters[i] = (Parameter){.name = named ? name_in(declared->pdata[i]) : NULL,
                                              .type = type_in(type),
                                              .is_pointer = *outermost(type, "*") != '\0'};
    }
    return signature;
}

void signature_clear(Signature *signature, unsigned parameter_count) {
    for (unsigned i = 0; i < parameter_count; i++)
        g_free(signature->parameters[i].name);
    g_free(signature->parameters);
    g_free(signature->name);
    g_free(signature->word);
}

void signature_name_slots(const Signature *signature, const PtxEntry *entry, Kernel *kernel) {
    for (unsigned i = 0; i < kernel->variable_count; i++) {
        Variable *function = &kernel->variables[i];
        g_autofree char *mangled = function->storage == STORED_AS_CODE ? function->name : NULL;
        function->name = mangled ? signature_plain_name(mangled) : function->name;
    }
    kernel->symbols =
        g_renew(Symbol, kernel->symbols, kernel->symbol_count + entry->parameter_count);
    for (unsigned i = 0; i < entry->parameter_count; i++) {
        PtxField field = entry->parameters[i];
        const char *name = signature->parameters[i].name;
        if (!name || field.bytes > sizeof(uint64_t))
            continue;
        for (ConstantSlot *slot = kernel->slots; slot < kernel->slots + kernel->slot_count; slot++)
            if (slot->offset == field.offset && type_bytes(slot->type) >= field.bytes)
                slot->symbol = kernel->symbol_count;
        kernel_add_variable(kernel, (Variable){.name = g_strdup(name),
                                               .storage = STORED_IN_PARAMETERS,
                                               .offset = field.offset,
                                               .type = signature->parameters[i].type,
                                               .is_pointer = signature->parameters[i].is_pointer,
                                               .is_parameter = true});
        kernel->symbols[kernel->symbol_count++] =
            (Symbol){.name = g_strdup(name), .kind = SYMBOL_SCALAR_ARGUMENT, .index = i};
    }
}

void signature_note_target(Kernel *kernel, unsigned parameter, const Array *target) {
    for (Symbol *symbol = kernel->symbols; symbol < kernel->symbols + kernel->symbol_count;
         symbol++)
        if (symbol->kind == SYMBOL_SCALAR_ARGUMENT && symbol->index == parameter &&
            target->elements > symbol->elements) {
            symbol->type = target->type;
            symbol->elements = target->elements;
        }
}

int signature_launch_line(const Signature *signature, const Program *program, int otherwise) {
    g_autofree char *escaped = g_regex_escape_string(signature->word, -1);
    g_autofree char *pattern = g_strdup_printf("^(?!\\s*//).*\\b%s\\s*(<.*>\\s*)?<<\\s*<", escaped);
    int found = 0, count = 0;
    for (unsigned i = 0; i < program->line_count; i++)
        if (strstr(program->lines[i], signature->word) &&
            g_regex_match_simple(pattern, program->lines[i], 0, 0)) {
            found = (int)i + 1;
            count++;
        }
    return count == 1 ? found : otherwise;
}
