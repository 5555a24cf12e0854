#include "cli/sweep/grid.h"

#include "isa/assemble.h"

#include <math.h>
#include <string.h>

static const struct {
    Option option;
    const char *name; // NULL where each value brings its own
} listable[] = {{OPTION_DEFINE, NULL},
                {OPTION_SET, NULL},
                {OPTION_VS, "vs"},
                {OPTION_GPU, "gpu"},
                {OPTION_CPU, "cpu"}};

static void axis_free(void *data) {
    Axis *axis = data;
    g_free(axis->name);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

static bool refuse_size(Diagnostics *diagnostics) {
    diagnostics_add(diagnostics, DIAG_LIMIT, NULL, NOWHERE,
                    "a sweep can have at most %d points; list fewer values, or give a range a "
                    "step, as in 16..4096*2 or 0..10000+500",
                    MAX_POINTS);
    return false;
}

// The length of the text up to the first of `marks` that is outside parentheses.
static size_t span_outside_parentheses(const char *text, const char *marks) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || !strchr(marks, text[length])); length++)
        depth += (text[length] == '(') - (text[length] == ')');
    return length;
}

static bool read_number(const char *text, size_t length, double *value) {
    g_autofree char *copy = g_strndup(text, length);
    return assemble_number(copy, value) && isfinite(*value);
}

static void add_number(Axis *axis, double value) {
    g_ptr_array_add(axis->values, g_strdup_printf("%.15g", value + 0.0));
}

// FIRST..LAST, FIRST..LAST+STEP or FIRST..LAST*FACTOR.
static bool add_range(Axis *axis, const char *text, Diagnostics *diagnostics) {
    const char *dots = strstr(text, ".."), *end = dots + 2;
    const char *sign = end + span_outside_parentheses(end, "+*");
    double first, last, step = 1;
    if (*end == '.' || !read_number(text, dots - text, &first) ||
        !read_number(end, sign - end, &last) ||
        (*sign && !read_number(sign + 1, strlen(sign + 1), &step)))
        return refuse_usage(diagnostics,
                            "%s: '%s' is not a range like 1..8, 0..100+25 or 16..1024*2",
                            axis->name, text);
    bool by_factor = *sign == '*';
    if (last < first || (by_factor ? first <= 0 || step <= 1 : step <= 0))
        return refuse_usage(diagnostics, "%s: the range '%s' never rises to its end", axis->name,
                            text);
    // The slack keeps the end of 0..0.3+0.1, which rounding would lose.
    double steps = (by_factor ? log(last / first) / log(step) : (last - first) / step) + 1e-12;
    if (steps + axis->values->len >= MAX_POINTS)
        return refuse_size(diagnostics);
    for (int i = 0; i <= steps; i++)
        add_number(axis, by_factor ? first * pow(step, i) : first + i * step);
    return true;
}

static bool add_item(Axis *axis, const char *item, Diagnostics *diagnostics) {
    double number;
    if (!*item)
        return refuse_usage(
            diagnostics, "%s: the list has an empty value; put no space after a comma", axis->name);
    if (!axis_names_files(axis)) {
        if (strstr(item, ".."))
            return add_range(axis, item, diagnostics);
        if (axis->values->len && item[0] == '0' && g_ascii_isdigit(item[1]))
            return refuse_usage(diagnostics,
                                "%s: a comma separates values, so write the number that ends in "
                                "',%s' without one",
                                axis->name, item);
        if (read_number(item, strlen(item), &number)) {
            add_number(axis, number);
            return true;
        }
    }
    if (axis->option == OPTION_DEFINE)
        return refuse_usage(diagnostics, "-D %s needs numbers, as in 16,32,64, not '%s'",
                            axis->name, item);
    axis->numeric = false;
    g_ptr_array_add(axis->values, g_strdup(item));
    return true;
}

static int by_number(const void *first, const void *second) {
    double a = g_ascii_strtod(*(char *const *)first, NULL);
    double b = g_ascii_strtod(*(char *const *)second, NULL);
    return (a > b) - (a < b);
}

static void drop_repeats(GPtrArray *values) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < values->len; i++)
        if (g_hash_table_contains(seen, values->pdata[i]))
            g_ptr_array_remove_index(values, i--);
        else
            g_hash_table_add(seen, values->pdata[i]);
}

static bool read_list(Axis *axis, const char *list, Diagnostics *diagnostics) {
    // A file's own name may have a comma.
    bool whole = axis_names_files(axis) && g_file_test(list, G_FILE_TEST_EXISTS);
    do {
        size_t length = span_outside_parentheses(list, whole ? "" : ",");
        g_autofree char *item = g_strstrip(g_strndup(list, length));
        if (!add_item(axis, item, diagnostics))
            return false;
        if (axis->values->len > MAX_POINTS)
            return refuse_size(diagnostics);
        list += length;
    } while (*list++);
    if (axis->numeric)
        g_ptr_array_sort(axis->values, by_number);
    drop_repeats(axis->values);
    return true;
}

static char **axis_keys(const Axis *axis) {
    char **keys = g_strsplit(axis->name, ",", 0);
    for (char **key = keys; *key; key++)
        g_strstrip(*key);
    return keys;
}

// One value would silently replace the other, and the table would show what was never run.
static bool keys_are_new(const Axis *axis, GHashTable *seen, Diagnostics *diagnostics) {
    g_auto(GStrv) keys = axis_keys(axis);
    for (char **key = keys; *key; key++) {
        g_autofree char *folded = g_ascii_strdown(*key, -1);
        const char *name = axis->option == OPTION_SET ? folded : *key;
        if (!g_hash_table_add(seen, g_strdup_printf("%d %s", axis->option, name)))
            return refuse_usage(diagnostics, "%s is given twice; list its values with commas",
                                *key);
    }
    return true;
}

static bool add_axis(Grid *grid, Option option, const char *name, const char *text,
                     GHashTable *seen, Diagnostics *diagnostics) {
    g_auto(GStrv) pair = name ? NULL : option_pair(option, text, diagnostics);
    if (!name && !pair)
        return false;
    Axis *axis = g_new(Axis, 1);
    *axis = (Axis){.option = option,
                   .name = g_strdup(name ? name : pair[0]),
                   .values = g_ptr_array_new_with_free_func(g_free),
                   .numeric = true};
    g_ptr_array_add(grid->axes, axis);
    return keys_are_new(axis, seen, diagnostics) &&
           read_list(axis, name ? text : pair[1], diagnostics);
}

static int rank(const Axis *axis) {
    return 2 * (axis->values->len == 1) + !axis->numeric;
}

static int by_rank(const void *first, const void *second) {
    return rank(*(Axis *const *)first) - rank(*(Axis *const *)second);
}

bool grid_read(Grid *grid, const Options *options, Diagnostics *diagnostics) {
    *grid = (Grid){.axes = g_ptr_array_new_with_free_func(axis_free), .point_count = 1};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(listable); i++)
        for (char **text = options->values[listable[i].option]; text && *text; text++)
            if (!add_axis(grid, listable[i].option, listable[i].name, *text, seen, diagnostics))
                return false;
    if (!grid->axes->len)
        return refuse_usage(diagnostics, "a sweep needs values to try, as in -D N=16,32,64, "
                                         "--set gpu.sms=1..8 or --gpu t4,h100");
    g_ptr_array_sort(grid->axes, by_rank); // which is stable
    for (unsigned i = 0; i < grid->axes->len; i++) {
        Axis *axis = grid->axes->pdata[i];
        axis->stride = grid->point_count;
        grid->varied += i == 0 || axis->values->len > 1;
        grid->point_count *= axis->values->len;
        if (grid->point_count > MAX_POINTS)
            return refuse_size(diagnostics);
    }
    return true;
}

void grid_clear(Grid *grid) {
    g_clear_pointer(&grid->axes, g_ptr_array_unref);
}

static char **values_at(const Grid *grid, Option option, unsigned point) {
    GPtrArray *values = g_ptr_array_new();
    for (unsigned i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid_axis(grid, i);
        const char *value = axis_value(axis, point);
        g_auto(GStrv) keys = axis_keys(axis);
        for (char **key = keys; *key && axis->option == option; key++)
            g_ptr_array_add(values, axis_names_files(axis) ? g_strdup(value)
                                                           : g_strconcat(*key, "=", value, NULL));
    }
    g_ptr_array_add(values, NULL);
    return (char **)g_ptr_array_free(values, values->len == 1);
}

Options grid_options(const Grid *grid, const Options *options, unsigned point) {
    Options at = {.given = options->given,
                  .words = g_ptr_array_ref(options->words),
                  .arguments = options->arguments};
    for (Option option = 0; option < OPTION_COUNT; option++) {
        char **listed = values_at(grid, option, point);
        at.values[option] = listed ? listed : g_strdupv(options->values[option]);
    }
    return at;
}

char *grid_describe(const Grid *grid, unsigned point) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < grid->varied; i++)
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", grid_axis(grid, i)->name,
                               axis_value(grid_axis(grid, i), point));
    return g_string_free(text, false);
}
