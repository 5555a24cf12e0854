// .param, and the arrays: .in, .out, .inout, .tmp and .const.
#include "isa/asm/directives.h"
#include "isa/asm/expression.h"

#include <inttypes.h>
#include <string.h>

// Whether the expression after the "=" uses a parameter, and is more than that one's name.
static bool is_worked_out(const Assembler *as, Lexer in) {
    unsigned tokens = 0;
    bool uses_param = false;
    for (lexer_advance(&in); in.token.kind != TOKEN_END; lexer_advance(&in), tokens++)
        uses_param |= asm_lookup(as, &in.token) != NULL;
    return uses_param && tokens > 1;
}

bool asm_param(Assembler *as) {
    Token name;
    if (!asm_take_new_name(as, "a parameter", &name))
        return false;
    if (as->params->len == MAX_PARAMS)
        return asm_limit(as, name.place, "a program may have at most %d parameters", MAX_PARAMS);
    double value;
    Lexer definition = as->in;
    bool parsed = asm_expect(as, "=") && asm_constant(as, EXTENT_ALL, &value) && asm_expect_end(as);
    Name *declared = asm_declare(as, &name);
    if (!parsed)
        return false;
    for (unsigned i = 0; i < as->define_count; i++)
        if (strcmp(as->defines[i].name, name.text) == 0 &&
            !(as->defines[i].from_file && is_worked_out(as, definition)))
            value = as->defines[i].value;
    *declared = (Name){NAME_PARAM, as->params->len, value, name.place.line};
    Param param = {g_strdup(name.text), value, name.place.line};
    g_array_append_val(as->params, param);
    return true;
}

static bool is_element_type(Type type) {
    return type_kind(type) >= KIND_UNSIGNED;
}

static bool parse_element_type(Assembler *as, Type *type) {
    if (as->in.token.kind != TOKEN_NAME)
        return asm_expected(as, "a type and a size, such as f32[256]");
    Token token = asm_take(as);
    *type = type_from_name(token.text);
    if (is_element_type(*type))
        return true;
    static const char *const c_types[][2] = {
        {"float", "f32"}, {"double", "f64"}, {"int", "s32"}, {"i32", "s32"}, {"i64", "s64"}};
    Suggestion suggestion = {.wrong = token.text};
    for (size_t i = 0; i < G_N_ELEMENTS(c_types); i++)
        if (token_is(&token, c_types[i][0]))
            suggestion.best = c_types[i][1];
    for (Type each = TYPE_COUNT - 1; each > TYPE_NONE; each--)
        if (is_element_type(each))
            suggestion_offer(&suggestion, type_name(each));
    if (suggestion.best)
        return asm_unknown(as, token.place, "element type", &suggestion);
    return asm_error(as, token.place,
                     "unknown element type '%s'; the name comes first and then the type, as in "
                     "'A f32[256]'",
                     token.text);
}

static bool parse_dimension(Assembler *as, Array *array) {
    Token first = as->in.token, second = lexer_peek(&as->in);
    if (array->rank == MAX_DIMENSIONS)
        return asm_limit(as, first.place, "an array may have at most %d dimensions",
                         MAX_DIMENSIONS);
    double size;
    if (!asm_whole_number(as, "a size", 1, &size))
        return false;
    if (size * (double)array->elements > INT32_MAX)
        return asm_limit(as, first.place, "an array may have at most %d elements", INT32_MAX);
    if (asm_at(as, ","))
        return asm_error(as, as->in.token.place, "each size has its own brackets, as in f32[M][N]");
    const Name *name = asm_lookup(as, &first);
    if (name && name->kind == NAME_PARAM && token_is(&second, "]"))
        array->size_param[array->rank] = (int)name->index;
    array->size[array->rank++] = (uint64_t)size;
    array->elements *= (uint64_t)size;
    return asm_expect(as, "]");
}

bool asm_shape(Assembler *as, Array *array) {
    array->elements = 1;
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++)
        array->size_param[d] = -1;
    if (!parse_element_type(as, &array->type))
        return false;
    if (!asm_at(as, "["))
        return asm_expected(as, "a size in brackets, such as [256], or [1] for a single value");
    while (asm_accept(as, "["))
        if (!parse_dimension(as, array))
            return false;
    return true;
}

static bool parse_list_value(Assembler *as, const Array *array, GArray *values) {
    Place place = as->in.token.place;
    Number number;
    if (!asm_number(as, &number))
        return false;
    uint64_t element;
    if (type_from_doubles(array->type, &number.value, 1, &element) != 1)
        return asm_error(as, place, "'%s' holds %s, and %.15g is not a whole number in its range",
                         array->name, type_name(array->type), number.value);
    if (number.form == NUMBER_INTEGER && !type_is_float(array->type) &&
        (uint64_t)ABS(number.value) != number.bits)
        return asm_error(as, place, "data is read in double precision, which would round this");
    g_array_append_val(values, number.value);
    return true;
}

// A list holds either one list for each index of its dimension, or all of its `elements`.
static bool parse_list(Assembler *as, const Array *array, unsigned dimension, uint64_t elements,
                       GArray *values) {
    Place place = as->in.token.place;
    if (!asm_expect(as, "{"))
        return false;
    bool nested = asm_at(as, "{");
    if (nested && dimension + 1 == array->rank)
        return asm_error(as, as->in.token.place, "'%s' has %u dimension%s, but its lists go deeper",
                         array->name, array->rank, array->rank == 1 ? "" : "s");
    uint64_t count = 0, needed = nested ? array->size[dimension] : elements;
    for (; !asm_accept(as, "}"); count++) {
        if (asm_at_end(as))
            return asm_error(as, place, "this '{' has no '}'");
        if (!(nested ? parse_list(as, array, dimension + 1, elements / needed, values)
                     : parse_list_value(as, array, values)))
            return false;
        if (!asm_accept(as, ",") && !asm_at(as, "}") && !asm_at_end(as))
            return asm_expected(as, "',' or '}'");
    }
    return count == needed ||
           asm_error(as, place, "'%s' needs %" PRIu64 " %s in this list, but it has %" PRIu64,
                     array->name, needed, nested ? "rows" : "values", count);
}

static bool parse_contents(Assembler *as, Array *array) {
    if (asm_at(as, "{")) {
        g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
        bool parsed = parse_list(as, array, 0, array->elements, values);
        array->values = g_array_steal(values, NULL);
        return parsed;
    }
    static const char *const indices[MAX_DIMENSIONS] = {"i", "j", "k", "l"};
    NameScope scope = {.context = CONTEXT_DATA};
    for (unsigned d = 0; d < array->rank; d++)
        scope_add_variable(&scope, indices[d]);
    array->formula = asm_expression(as, &scope, EXTENT_ALL);
    return array->formula != NULL;
}

bool asm_array(Assembler *as, ArrayRole role) {
    Token name;
    if (!asm_take_new_name(as, "an array", &name))
        return false;
    if (as->arrays->len == MAX_ARRAYS)
        return asm_limit(as, name.place, "a program may have at most %d arrays", MAX_ARRAYS);
    Array array = {.name = g_strdup(name.text), .role = role, .line = name.place.line};
    bool has_shape = asm_shape(as, &array);
    bool parsed = has_shape && (!asm_accept(as, "=") || parse_contents(as, &array));
    // Only now, so that a formula cannot read its own array.
    Name *declared = asm_declare(as, &name);
    if (has_shape)
        *declared = (Name){.kind = NAME_ARRAY, .index = as->arrays->len, .line = array.line};
    g_array_append_val(as->arrays, array);
    return parsed && asm_expect_end(as);
}
