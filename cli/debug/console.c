// Where commands come from: a terminal, through libedit, or a pipe or a file.
#include "cli/debug/debugger.h"
#include "front/interrupt.h"
#include "isa/text.h"

#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REMEMBERED_LINES = 1000, MOST_NESTED_FILES = 8, MAX_COMMAND_FILE_BYTES = 16 << 20 };

static bool goes_on(const Debugger *d) {
    return !d->quit && !interrupt_noted() && !ferror(stdout);
}

static char *prompt(EditLine *editor) {
    (void)editor;
    return "(gpusim) ";
}

// Adds as much as all the candidates share, or if that is nothing lists them.
static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    Debugger *d = NULL;
    el_get(editor, EL_CLIENTDATA, &d);
    const LineInfo *typed = el_line(editor);
    g_autofree char *line = g_strndup(typed->buffer, (size_t)(typed->cursor - typed->buffer));
    size_t end = strlen(line), start = end;
    bool is_first_word = !strchr(line + strspn(line, " "), ' ');
    while (start && (g_ascii_isalnum(line[start - 1]) ||
                     strchr(is_first_word ? "-" : "_.", line[start - 1])))
        start--;
    g_autoptr(GPtrArray) names = debugger_completions(d, line, start);
    if (!names->len)
        return CC_REFRESH_BEEP;
    g_autofree char *shared = g_strdup(names->pdata[0]);
    for (unsigned i = 1; i < names->len; i++)
        while (!g_str_has_prefix(names->pdata[i], shared))
            shared[strlen(shared) - 1] = 0;
    if (shared[end - start] || names->len == 1) {
        el_insertstr(editor, shared + (end - start));
        el_insertstr(editor, names->len == 1 && is_first_word ? " " : "");
        return CC_REFRESH;
    }
    for (unsigned i = 0; i < names->len; i++)
        printf("%s%s", i ? "  " : "\n", (char *)names->pdata[i]);
    putchar('\n');
    return CC_REDISPLAY;
}

static EditLine *editor_new(Debugger *d, History *past) {
    setlocale(LC_CTYPE, "");
    EditLine *editor = el_init("gpusim", stdin, stdout, stderr);
    el_set(editor, EL_CLIENTDATA, d);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_ADDFN, "complete", "complete a word", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor, NULL);
    return editor;
}

// A repeated `list` goes on from where it was.
static char *line_to_repeat(const char *line) {
    bool lists = g_regex_match_simple("^\\s*(l|li|lis|list)\\s+[^-\\s]", line, 0, 0);
    return g_strdup(lists ? "list" : line);
}

static void converse(Debugger *d) {
    History *past = history_init();
    HistEvent event;
    history(past, &event, H_SETSIZE, REMEMBERED_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    EditLine *editor = editor_new(d, past);
    g_autofree char *repeated = NULL;
    while (interrupt_forget() && goes_on(d)) {
        int length = 0;
        const char *line = el_gets(editor, &length);
        if (!line) {
            d->quit = !interrupt_noted();
            puts(d->quit ? "quit" : "");
        } else if (line[strspn(line, " \t\r\n")]) {
            history(past, &event, H_ENTER, line);
            g_free(repeated);
            repeated = debugger_execute(d, line) ? line_to_repeat(line) : NULL;
        } else if (repeated) {
            debugger_execute(d, repeated);
        }
    }
    el_end(editor);
    history_end(past);
    d->refused = false; // a slip of the fingers says nothing about the session
}

// Nothing is busy while it waits for a line, so Ctrl-C must act at once.
static void obey_pipe(Debugger *d) {
    char *line = NULL;
    size_t capacity = 0;
    while (goes_on(d)) {
        InterruptMode mode = interrupt_set_mode(INTERRUPT_AT_ONCE);
        bool ended = getline(&line, &capacity, stdin) < 0;
        interrupt_set_mode(mode);
        if (ended)
            break;
        debugger_execute(d, line);
    }
    free(line);
}

void console_run(Debugger *d) {
    (isatty(STDIN_FILENO) ? converse : obey_pipe)(d);
}

bool debug_source(Debugger *d, const char *arguments) {
    if (!*arguments || d->nesting == MOST_NESTED_FILES)
        return refuse_usage(d->errors, "'source' needs a file, and nests at most %d deep",
                            MOST_NESTED_FILES);
    g_autoptr(Diagnostics) problems = diagnostics_new();
    g_autofree char *text = text_read(arguments, MAX_COMMAND_FILE_BYTES, problems);
    if (!text)
        return refuse_usage(d->errors, "%s: %s", arguments,
                            ((Diagnostic *)problems->pdata[0])->message);
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    d->nesting++;
    for (char **line = lines; *line && goes_on(d); line++)
        debugger_execute(d, *line);
    d->nesting--;
    return true;
}
