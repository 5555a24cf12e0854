#include "cli/debug/query.h"

#include "front/options.h"
#include "isa/asm/expression.h"
#include "isa/operator.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_TERMS = 1 << 26 }; // of all the loops in one evaluation

// A condition is tested for every lane, so a name is looked up only when the place changes.
typedef struct {
    const Launch *launch;
    uint32_t pc;
    Datum datum;
} Meaning;

struct Query {
    char *text;
    Expr *expr, *extent; // the second is a slice's length or end
    bool extent_is_end;
    GArray *meanings; // by the names' Expr.index
};

typedef struct {
    Query *query;
    const Viewpoint *view;
    Diagnostics *diagnostics;
    double variables[MAX_EXPR_VARIABLES];
    double terms;
} Evaluation;

static void number_names(Query *query, Expr *expr) {
    if (expr->op == EXPR_COUNTER) {
        expr->index = query->meanings->len;
        g_array_set_size(query->meanings, expr->index + 1);
    }
    for (unsigned i = 0; i < expr->argument_count; i++)
        number_names(query, expr->arguments[i]);
}

static Expr *parse(Query *query, const char *text, Diagnostics *diagnostics) {
    if (!text[strspn(text, " \t")]) {
        refuse_usage(diagnostics, "an expression is needed, such as r0, C[5] or threadIdx.x + 1");
        return NULL;
    }
    g_autoptr(Assembler) as = asm_new(NULL, text);
    as->in = lexer_start(as->program->lines, 1, 1);
    as->statement_line = 1;
    g_autoptr(Expr) expr = asm_expression(as, &(NameScope){.context = CONTEXT_DEBUG}, EXTENT_ALL);
    if (expr && asm_at(as, "=")) {
        refuse_usage(diagnostics,
                     "a run is replayed, so its values cannot be changed; == compares");
        return NULL;
    }
    if (!expr || !asm_expect_end(as)) {
        refuse_usage(diagnostics, "%s", ((Diagnostic *)as->errors->pdata[0])->message);
        return NULL;
    }
    number_names(query, expr);
    return g_steal_pointer(&expr);
}

Query *query_new(const char *text, Diagnostics *diagnostics) {
    g_autoptr(Query) query = g_new(Query, 1);
    *query = (Query){.text = g_strdup(text), .meanings = g_array_new(false, true, sizeof(Meaning))};
    g_auto(GStrv) range = g_regex_split_simple("^(.*)\\[([^][?]*):([^][]*)\\]$", text, 0, 0);
    g_auto(GStrv) run = g_strsplit(text, "@", 2);
    query->extent_is_end = g_strv_length(range) > 3;
    g_autofree char *first = query->extent_is_end
                                 ? g_strdup_printf("%s[%s]", range[1], *range[2] ? range[2] : "0")
                                 : g_strdup(run[0] ? run[0] : "");
    const char *extent = query->extent_is_end ? range[3] : run[0] ? run[1] : NULL;
    if (!(query->expr = parse(query, first, diagnostics)) ||
        (extent && (*extent || !query->extent_is_end) &&
         !(query->extent = parse(query, extent, diagnostics))))
        return NULL;
    return g_steal_pointer(&query);
}

void query_free(Query *query) {
    if (!query)
        return;
    expr_free(query->expr);
    expr_free(query->extent);
    g_array_unref(query->meanings);
    g_free(query->text);
    g_free(query);
}

const char *query_text(const Query *query) {
    return query->text;
}

static bool compute(Evaluation *e, const Expr *expr, double *value);

static bool look_up(Evaluation *e, const Expr *name, Datum *datum) {
    Meaning *known = &g_array_index(e->query->meanings, Meaning, name->index);
    const Viewpoint *view = e->view;
    bool live = view->life == THREAD_LIVE;
    if (!live || known->launch != view->launch || known->pc != view->pc) {
        known->launch = NULL;
        if (!name_look_up(view, name->name, &known->datum, e->diagnostics))
            return false;
        known->launch = live ? view->launch : NULL;
        known->pc = view->pc;
    }
    *datum = known->datum;
    return true;
}

static bool compute_whole(Evaluation *e, const Expr *expr, const char *what, int64_t *whole) {
    double value = 0;
    if (!compute(e, expr, &value))
        return false;
    if (!is_exact_integer(value))
        return refuse_usage(e->diagnostics,
                            "%s must be a whole number, not %g; div(a, b) divides integers", what,
                            value);
    *whole = (int64_t)value;
    return true;
}

bool datum_follow(const Viewpoint *view, Datum *datum, const char *name, Diagnostics *diagnostics) {
    uint64_t address = datum_bits(view, datum);
    const Region *region = view->block ? plan_find_region(view->plan, address)
                                       : memory_find_region(view->memory, address);
    uint64_t offset = region ? address - region_address(region) : 0;
    if (!region || offset >= region->bytes)
        return refuse_usage(diagnostics, "%s is 0x%" PRIx64 ", which is in no memory of the GPU's",
                            name, address);
    Type type = datum->type ? datum->type : region->type;
    if ((region->physical + offset) % type_bytes(type))
        return refuse_usage(diagnostics, "%s is 0x%" PRIx64 ", which is misaligned", name, address);
    *datum = (Datum){.kind = DATUM_MEMORY,
                     .type = type,
                     .rank = 1,
                     .size = {(region->bytes - offset) / type_bytes(type)},
                     .region = *region,
                     .offset = (int64_t)offset};
    return true;
}

// `room` gets how many elements there are from this one to the end of the last index's dimension.
static bool locate(Evaluation *e, const Expr *name, Datum *datum, uint64_t *room) {
    unsigned count = name->argument_count;
    if (!look_up(e, name, datum))
        return false;
    if (!count)
        return true;
    bool is_pointer = datum->is_pointer && !datum->rank;
    if (is_pointer && !datum_follow(e->view, datum, name->name, e->diagnostics))
        return false;
    if (!datum->rank)
        return refuse_usage(e->diagnostics, "%s is not an array", name->name);
    if (count != 1 && count != datum->rank)
        return refuse_usage(e->diagnostics, "%s takes %s", name->name,
                            datum->rank > 1 ? words("%u indices, or one", datum->rank).text
                                            : "one index, in row-major order");
    int64_t size = type_bytes(datum->type), element = 0;
    for (unsigned i = 0; i < count; i++) {
        int64_t index = 0, end = (int64_t)(count == 1 ? datum_elements(datum) : datum->size[i]);
        int64_t first = is_pointer ? -(datum->offset / size) : 0;
        if (!compute_whole(e, name->arguments[i], "an index", &index))
            return false;
        if (index < first || index >= end)
            return refuse_usage(e->diagnostics,
                                "the index %" PRId64 " is outside %s, which runs from %" PRId64
                                " to %" PRId64,
                                index, name->name, first, end - 1);
        element = element * end + index;
        *room = (uint64_t)(end - index);
    }
    datum->offset += element * size;
    datum->rank = 0;
    return true;
}

static bool compute_name(Evaluation *e, const Expr *name, double *value) {
    Datum datum = {0};
    uint64_t room = 0;
    if (!locate(e, name, &datum, &room))
        return false;
    if (datum.rank)
        return refuse_usage(e->diagnostics, "%s is an array; name an element, as in %s[0]",
                            name->name, name->name);
    *value = datum_number(e->view, &datum);
    return true;
}

static bool compute_loop(Evaluation *e, const Expr *loop, double *value) {
    int64_t count = 0;
    if (!compute_whole(e, loop->arguments[0], "a loop's count", &count))
        return false;
    if ((e->terms += (double)MAX(count, 0)) > MOST_TERMS)
        return refuse_usage(e->diagnostics, "loops may have at most %d terms in all", MOST_TERMS);
    *value = operator_empty_total(loop->op);
    for (int64_t i = 0; i < count; i++) {
        double terms[OPERATOR_GROUP] = {0};
        e->variables[loop->index] = (double)i;
        if (!compute(e, loop->arguments[1], terms))
            return false;
        *value = operator_fold(loop->op, *value, terms, 1);
    }
    return true;
}

static bool compute_operator(Evaluation *e, const Expr *expr, double *value) {
    double a = 0, b = 0;
    if (!compute(e, expr->arguments[0], &a))
        return false;
    if (expr->op == EXPR_CHOOSE)
        return compute(e, expr->arguments[a != 0 ? 1 : 2], value);
    bool decided = (expr->op == EXPR_AND && a == 0) || (expr->op == EXPR_OR && a != 0);
    if (expr->argument_count > 1 && !decided && !compute(e, expr->arguments[1], &b))
        return false;
    if (operator_takes_bits(expr->op) && !(is_exact_integer(a) && is_exact_integer(b)))
        return refuse_usage(e->diagnostics, "'%s' takes whole numbers of at most 53 bits",
                            expr_op_info(expr->op)->spelling);
    *value = operator_apply(expr->op, a, b);
    return true;
}

static bool compute(Evaluation *e, const Expr *expr, double *value) {
    if (expr->op == EXPR_COUNTER)
        return compute_name(e, expr, value);
    if (expr->op == EXPR_NUMBER || expr->op == EXPR_VARIABLE) {
        *value = expr->op == EXPR_NUMBER ? expr->value : e->variables[expr->index];
        return true;
    }
    return (expr->op >= EXPR_SUM ? compute_loop : compute_operator)(e, expr, value);
}

bool query_number(Query *query, const Viewpoint *view, double *number, Diagnostics *diagnostics) {
    if (query->extent || query->extent_is_end)
        return refuse_usage(diagnostics, "one value is needed here, not a slice");
    return compute(&(Evaluation){.query = query, .view = view, .diagnostics = diagnostics},
                   query->expr, number);
}

static bool slice(Evaluation *e, Datum *datum, uint64_t room) {
    const Query *query = e->query;
    const Expr *name = query->expr;
    if (!name->argument_count)
        return refuse_usage(e->diagnostics, "a slice starts at an element, as in A[0]@4 or A[0:4]");
    int64_t first = 0, end = (int64_t)room;
    if (query->extent &&
        (!compute_whole(e, query->extent, "a slice's extent", &end) ||
         (query->extent_is_end &&
          !compute_whole(e, name->arguments[name->argument_count - 1], "", &first))))
        return false;
    if (end <= first)
        return refuse_usage(e->diagnostics, "this slice is empty; A[2:6] is A[2] to A[5]");
    datum->rank = 1;
    datum->size[0] = MIN((uint64_t)(end - first), room);
    return true;
}

bool query_datum(Query *query, const Viewpoint *view, Datum *datum, Diagnostics *diagnostics) {
    Evaluation e = {.query = query, .view = view, .diagnostics = diagnostics};
    uint64_t room = 0;
    if (query->expr->op == EXPR_COUNTER)
        return locate(&e, query->expr, datum, &room) &&
               (!(query->extent || query->extent_is_end) || slice(&e, datum, room));
    double number = 0;
    bool computed = query_number(query, view, &number, diagnostics);
    *datum = datum_of_number(number);
    return computed;
}
