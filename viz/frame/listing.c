#include "viz/frame/listing.h"

#include "sim/bundle.h"

#include <string.h>

// A comment line this long was broken by its author only to fit, and goes on in the next.
enum { FULL_COMMENT_BYTES = 78 };
enum { INDENT_COLUMNS = 4 };

static void row_clear(void *row) {
    g_free(((ListingRow *)row)->text);
    g_free(((ListingRow *)row)->remark);
}

static void squeeze_spaces(char *text) {
    char *out = g_strstrip(text);
    for (const char *in = out; *in; in++)
        if (!g_ascii_isspace(*in) || !g_ascii_isspace(in[1]))
            *out++ = g_ascii_isspace(*in) ? ' ' : *in;
    *out = '\0';
}

// Breaks at spaces, or within a word that is longer than a row.
static void fold(GArray *rows, RowKind kind, int line, const char *text, int columns) {
    bool code = kind == ROW_DIRECTIVE || kind == ROW_INSTRUCTION, first = true;
    int margin = (int)strspn(text, " "), indent = margin;
    text += margin;
    columns = code ? columns : columns * 4 / 3; // prose is set in narrower letters
    do {
        const char *end = text, *space = NULL;
        for (int column = indent; *end && column < columns; column++) {
            end = g_utf8_next_char(end);
            space = *end == ' ' ? end : space;
        }
        end = *end && space ? space : end;
        ListingRow row = {kind, line, first,
                          g_strdup_printf("%*s%.*s", indent, "", (int)(end - text), text), NULL};
        g_array_append_val(rows, row);
        text = end + (*end == ' ');
        first = false;
        indent = code ? margin + 2 : 0;
    } while (*text);
}

static const char *comment_of(const char *line) {
    for (; *line; line++)
        if (*line == ';' || *line == '#' || g_str_has_prefix(line, "//"))
            return line;
    return NULL;
}

static const char *without_mark(const char *comment) {
    return comment + strspn(comment, ";#/ \t");
}

static bool is_prose(const char *line) {
    line = line ? line + strspn(line, " \t") : "";
    return g_str_has_prefix(line, "; ") && g_ascii_isgraph(line[2]);
}

// A remark that stands in a column of its own must not run on from the command before it.
static void mark_column(GString *text) {
    const char *gap = g_strrstr(g_strchomp(text->str), "   ");
    if (gap)
        g_string_insert(text, gap - text->str + 1, "—");
}

// Returns how many lines the paragraph took.
static int add_comment(GArray *rows, char *const *lines, int line, int columns) {
    g_autoptr(GString) text = g_string_new(without_mark(comment_of(*lines)));
    int count = 1;
    for (; strlen(lines[count - 1]) >= FULL_COMMENT_BYTES && is_prose(lines[count]); count++)
        g_string_append(text, comment_of(lines[count]) + 1);
    mark_column(text);
    squeeze_spaces(text->str);
    fold(rows, *text->str ? ROW_COMMENT : ROW_BLANK, line, text->str, columns);
    return count;
}

static int add_line(GArray *rows, char *const *lines, int line, bool executes, int columns) {
    const char *comment = comment_of(*lines);
    g_autofree char *code =
        g_strndup(*lines, comment ? (size_t)(comment - *lines) : strlen(*lines));
    squeeze_spaces(code);
    if (!*code && comment)
        return add_comment(rows, lines, line, columns);
    unsigned first = rows->len;
    fold(rows, executes ? ROW_INSTRUCTION : *code ? ROW_DIRECTIVE : ROW_BLANK, line, code, columns);
    for (unsigned i = first; comment && i < rows->len; i++)
        g_array_index(rows, ListingRow, i).remark = g_strdup(without_mark(comment));
    return 1;
}

// The panel is narrow, so each level of indentation keeps only one column.
static int add_cuda_line(GArray *rows, const char *text, int line, bool executes, int columns) {
    int width = 0;
    for (; *text == ' ' || *text == '\t'; text++)
        width += *text == '\t' ? INDENT_COLUMNS : 1;
    int margin = MIN((width + INDENT_COLUMNS - 1) / INDENT_COLUMNS, columns / 4);
    bool is_comment = g_str_has_prefix(text, "//");
    g_autofree char *squeezed = g_strdup(is_comment ? text + strspn(text, "/") : text);
    squeeze_spaces(squeezed);
    g_autofree char *code = g_strdup_printf("%*s%s", is_comment ? 0 : margin, "", squeezed);
    fold(rows,
         executes     ? ROW_INSTRUCTION
         : !*squeezed ? ROW_BLANK
         : is_comment ? ROW_COMMENT
                      : ROW_DIRECTIVE,
         line, code, columns);
    return 1;
}

// The listing's lines above that file's first, or -1 if it is not listed.
static int lines_above(const Program *program, const char *listed, const char *file) {
    for (unsigned i = 0; file && program && i < program->later_file_count; i++)
        if (strcmp(program->later_files[i].file, file) == 0)
            return program->later_files[i].line;
    return !file || strcmp(file, listed) == 0 ? 0 : -1;
}

static void add_errors(GArray *rows, const Program *program, const char *file,
                       const Diagnostics *errors, int first, int last, int columns) {
    for (unsigned i = 0; errors && i < errors->len; i++) {
        const Diagnostic *error = errors->pdata[i];
        int above = lines_above(program, file, error->file);
        bool elsewhere = above < 0;
        int line = elsewhere || !error->place.line ? 0 : above + error->place.line;
        if (line < first || line > last)
            continue;
        g_autofree char *text = elsewhere ? g_strdup_printf("%s: %s", error->file, error->message)
                                          : g_strdup(error->message);
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        squeeze_spaces(valid);
        fold(rows, ROW_ERROR, line, valid, columns);
    }
}

GArray *listing_new(char *const *lines, const Program *program, const char *file,
                    const Diagnostics *errors, int columns) {
    int count = (int)g_strv_length((char **)lines);
    g_autofree bool *executes = g_new0(bool, count + 1);
    for (unsigned k = 0; program && k < program->kernel_count; k++)
        for (unsigned pc = 0; pc < program->kernels[k].length; pc++)
            executes[program->kernels[k].code[pc].line] = true;
    GArray *rows = g_array_new(false, false, sizeof(ListingRow));
    g_array_set_clear_func(rows, row_clear);
    bool is_cuda = is_cuda_source(program ? program->file : file) ||
                   (!program && g_regex_match_simple("\\.(cuh|hp*)$", file, G_REGEX_RAW, 0));
    add_errors(rows, program, file, errors, 0, 0, columns);
    for (int line = 1, taken; line <= count; line += taken) {
        if (program && line > 1 && program_origin(program, line).line == 1)
            fold(rows, ROW_COMMENT, line, program_origin(program, line).file, columns);
        taken = is_cuda ? add_cuda_line(rows, lines[line - 1], line, executes[line], columns)
                        : add_line(rows, lines + line - 1, line, executes[line], columns);
        add_errors(rows, program, file, errors, line,
                   line + taken > count ? INT_MAX : line + taken - 1, columns);
    }
    return rows;
}
