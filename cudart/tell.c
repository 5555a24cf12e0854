// Diagnostics while the program runs: each is printed at once, and its repeats are only counted.
#include "cudart/session.h"
#include "sim/analysis/wording.h"

#include <stdio.h>
#include <string.h>

static GHashTable *repeats; // how often each diagnostic has come again

// A message may name its launch, so one at a known line is a repeat whatever its words.
static gboolean is_repeat(const void *first, const void *second) {
    const Diagnostic *a = first, *b = second;
    return a->kind == b->kind && g_strcmp0(a->file, b->file) == 0 &&
           a->place.line == b->place.line && (a->place.line || strcmp(a->message, b->message) == 0);
}

static size_t repeats_of(const Diagnostic *first) {
    return repeats ? GPOINTER_TO_SIZE(g_hash_table_lookup(repeats, first)) : 0;
}

static void count_repeat(void *first, void *same, void *unused) {
    (void)same, (void)unused;
    if (!repeats)
        repeats = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(repeats, first, GSIZE_TO_POINTER(repeats_of(first) + 1));
}

void session_tell(Diagnostics *diagnostics) {
    Reply *reply = &runtime.reply;
    if (!diagnostics->len)
        return;
    g_autoptr(GHashTable) again = g_hash_table_new(NULL, NULL);
    unsigned earlier = reply->diagnostics->len, same;
    while (diagnostics->len) {
        if (!g_ptr_array_find_with_equal_func(reply->diagnostics, diagnostics->pdata[0], is_repeat,
                                              &same) ||
            same >= earlier) {
            g_ptr_array_add(reply->diagnostics, g_ptr_array_steal_index(diagnostics, 0));
            continue;
        }
        g_hash_table_add(again, reply->diagnostics->pdata[same]);
        g_ptr_array_remove_index(diagnostics, 0);
    }
    g_hash_table_foreach(again, count_repeat, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    while (reply->diagnostics_shown < reply->diagnostics->len)
        diagnostic_format(reply->diagnostics->pdata[reply->diagnostics_shown++], text);
    fflush(stdout);
    fputs(text->str, stderr);
}

void session_diagnose(DiagnosticKind kind, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(Diagnostics) one = diagnostics_new();
    program_diagnose(live_program(runtime.live), one, kind, (Place){line, 0}, "%s", message);
    session_tell(one);
}

void session_note_repeats(Reply *reply) {
    for (unsigned i = 0; i < reply->diagnostics->len; i++) {
        const Diagnostic *first = reply->diagnostics->pdata[i];
        if (repeats_of(first) && first->place.line)
            reply_note(reply, "the error at %s:%d came %s", first->file, first->place.line,
                       words_plural(repeats_of(first) + 1, "time").text);
    }
}
