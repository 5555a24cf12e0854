// Grades for other programs, with the fields that docs/grading.md lists.
#include "cli/csv_text.h"
#include "cli/grade/mark.h"
#include "cli/grade/report.h"
#include "front/stream.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILE_NAME = 200 };

static void write_csv_row(const json_t *result, GString *out) {
    csv_append_text(out, text_in(result, "file"));
    g_string_append_printf(out, ",%.15g,%.15g,%s,", number_in(result, "score"),
                           number_in(result, "max_score"), text_in(result, "status"));
    size_t i;
    const json_t *score;
    json_array_foreach (json_object_get(result, "scores"), i, score)
        g_string_append_printf(out, "%.15g,", json_number_value(score));
    csv_append_text(out, text_in(result, "problem"));
    g_string_append_c(out, '\n');
}

void export_csv(const Spec *spec, const json_t *results, GString *out) {
    g_string_append(out, "file,score,max_score,status,");
    for (unsigned c = 0; c < spec->checks->len; c++) {
        csv_append_text(out, ((Check *)spec->checks->pdata[c])->name);
        g_string_append_c(out, ',');
    }
    g_string_append(out, "problem\n");
    size_t i;
    const json_t *result;
    json_array_foreach (results, i, result)
        write_csv_row(result, out);
}

void export_json(const Spec *spec, json_t *results, json_t *object) {
    json_t *checks = json_array();
    for (unsigned c = 0; c < spec->checks->len; c++) {
        const Check *check = spec->checks->pdata[c];
        json_array_append_new(checks,
                              json_pack("{so sf si}", "name", text_to_json(check->name),
                                        "max_score", check->points, "line", check->first_line));
    }
    json_object_set_new(object, "checks", checks);
    json_object_set(object, "submissions", results);
}

static json_t *gradescope_test(const json_t *mark, const json_t *check) {
    bool passed = flag_in(check, "passed");
    g_autofree char *name =
        g_strdup_printf("%s (%s)", text_in(check, "name"), text_in(mark, "name"));
    g_autofree char *output =
        g_strconcat(text_in(check, "message"), passed ? "" : "\n", text_in(mark, "feedback"), NULL);
    return json_pack("{ss ss sf sf ss ss ss ss}", "name", name, "name_format", "text", "score",
                     number_in(check, "score"), "max_score", number_in(check, "max_score"),
                     "status", passed ? "passed" : "failed", "output", output, "output_format",
                     "text", "visibility", flag_in(mark, "hidden") ? "after_published" : "visible");
}

bool export_gradescope(const json_t *result, const char *path, Diagnostics *diagnostics) {
    json_t *tests = json_array();
    const json_t *mark, *check;
    size_t i, c;
    json_array_foreach (json_object_get(result, "cases"), i, mark)
        json_array_foreach (json_object_get(mark, "checks"), c, check)
            json_array_append_new(tests, gradescope_test(mark, check));
    // Standard output has the hidden cases too.
    g_autoptr(json_t) whole = json_pack("{sf ss so}", "score", number_in(result, "score"),
                                        "stdout_visibility", "hidden", "tests", tests);
    char *text = json_dumps(whole, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    bool written = write_file(path, text, strlen(text), diagnostics);
    free(text);
    return written;
}

// The length of the folders that begin every submission's path.
static size_t common_folders(const json_t *results) {
    const char *first = text_in(json_array_get(results, 0), "file");
    size_t length = strlen(first), i;
    const json_t *result;
    json_array_foreach (results, i, result)
        while (length &&
               (first[length - 1] != '/' || strncmp(first, text_in(result, "file"), length) != 0))
            length--;
    return length;
}

// "ada/sum.s" gives "ada_sum.s.txt". No two are alike, even where letter case does not count.
static char *feedback_name(const char *path, GHashTable *taken) {
    g_autofree char *cut = g_strndup(path, LONGEST_FILE_NAME);
    g_autofree char *flat = g_strdelimit(g_utf8_make_valid(cut, -1), "/\n", '_');
    char *name = g_strconcat(flat, ".txt", NULL);
    for (unsigned copy = 2; !g_hash_table_add(taken, g_utf8_casefold(name, -1)); copy++) {
        g_free(name);
        name = g_strdup_printf("%s-%u.txt", flat, copy);
    }
    return name;
}

bool export_feedback(const json_t *results, const char *folder, Diagnostics *diagnostics) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t skipped = common_folders(results), i;
    const json_t *result;
    json_array_foreach (results, i, result) {
        g_autofree char *name = feedback_name(text_in(result, "file") + skipped, taken);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GString) text = g_string_new(NULL);
        report_feedback(result, true, text);
        if (!write_file(path, text->str, text->len, diagnostics))
            return false;
    }
    return true;
}
