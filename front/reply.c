#include "front/reply.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { JSON_SCHEMA = 1 };

Reply reply_new(void) {
    return (Reply){.diagnostics = diagnostics_new(),
                   .notes = g_ptr_array_new_with_free_func(g_free),
                   .text = g_string_new(NULL)};
}

void reply_clear(Reply *reply) {
    g_ptr_array_unref(reply->diagnostics);
    g_ptr_array_unref(reply->notes);
    g_string_free(reply->text, true);
    if (reply->data)
        g_string_free(reply->data, true);
    json_decref(reply->json);
}

void reply_note(Reply *reply, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(reply->notes, note, g_str_equal, NULL))
        g_ptr_array_add(reply->notes, g_steal_pointer(&note));
}

void reply_use_json(Reply *reply) {
    reply->json = json_pack("{si ss s[] s[] s[]}", "schema", JSON_SCHEMA, "version",
                            PACKAGE_VERSION, "diagnostics", "notes", "runs");
}

char *reply_output(Reply *reply) {
    if (!reply->json)
        return g_strdup(reply->text->str);
    json_t *notes = json_array();
    for (unsigned i = 0; i < reply->notes->len; i++)
        json_array_append_new(notes, text_to_json(reply->notes->pdata[i]));
    json_object_set_new(reply->json, "notes", notes);
    json_object_set_new(reply->json, "diagnostics", diagnostics_to_json(reply->diagnostics));
    if (reply->text->len)
        json_object_set_new(reply->json, "text", text_to_json(reply->text->str));
    char *dumped = json_dumps(reply->json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    char *output = g_strconcat(dumped, "\n", NULL);
    free(dumped);
    return output;
}

char *reply_errors(const Reply *reply) {
    GString *errors = g_string_new(NULL);
    for (unsigned i = 0; i < reply->notes->len; i++)
        g_string_append_printf(errors, "gpusim: note: %s\n", (char *)reply->notes->pdata[i]);
    for (unsigned i = reply->diagnostics_shown; i < reply->diagnostics->len; i++)
        diagnostic_format(reply->diagnostics->pdata[i], errors);
    return g_string_free(errors, false);
}

ExitStatus reply_send(Reply *reply) {
    g_autofree char *output = reply_output(reply);
    if (reply->data)
        fwrite(reply->data->str, 1, reply->data->len, stdout);
    else
        fputs(output, stdout);
    bool is_lost = fflush(stdout) == EOF || ferror(stdout);
    if (is_lost)
        diagnostics_add(reply->diagnostics, DIAG_FILE, NULL, NOWHERE,
                        "cannot write to standard output: %s", g_strerror(errno));
    if (reply->data)
        fputs(output, stderr);
    // Errors come last, where a report cannot scroll them off the screen.
    g_autofree char *errors = reply_errors(reply);
    fputs(errors, stderr);
    ExitStatus status =
        reply->diagnostics->len ? diagnostics_status(reply->diagnostics) : reply->status;
    return is_lost ? MAX(status, STATUS_BAD_INPUT) : status;
}

Reply reply_of_error(DiagnosticKind kind, const char *message, bool json) {
    Reply reply = reply_new();
    if (json)
        reply_use_json(&reply);
    diagnostics_add(reply.diagnostics, kind, NULL, NOWHERE, "%s", message);
    return reply;
}

LastWords reply_prepare(Reply reply) {
    LastWords words = {reply_output(&reply), reply_errors(&reply)};
    reply_clear(&reply);
    return words;
}

void last_words_send(const LastWords *words) {
    // Nothing more can be done about a write that fails.
    if (write(STDOUT_FILENO, words->output, strlen(words->output)) >= 0)
        (void)!write(STDERR_FILENO, words->errors, strlen(words->errors));
}
