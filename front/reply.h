// All that a command has to say.
#pragma once

#include "sim/analysis/to_json.h"

typedef struct {
    Diagnostics *diagnostics;
    unsigned diagnostics_shown; // so many of the first have been printed already
    GPtrArray *notes;           // strings: things worth knowing that are not errors
    GString *text;              // for standard output; under --json, the field "text"
    GString *data;     // NULL, or what --out sends to standard output; `text` then goes to stderr
    json_t *json;      // NULL without --json
    ExitStatus status; // for what the command has reported by itself; diagnostics come first
} Reply;

Reply reply_new(void);
void reply_clear(Reply *reply);

// Adds a note, unless the reply already has it.
void reply_note(Reply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

// From here on, the reply is one JSON object.
void reply_use_json(Reply *reply);

// What goes to standard output, and to standard error. Free them with g_free.
char *reply_output(Reply *reply);
char *reply_errors(const Reply *reply);

// Prints both, and returns the exit status.
ExitStatus reply_send(Reply *reply);

// One that says only this.
Reply reply_of_error(DiagnosticKind kind, const char *message, bool json);

// A reply's text, made beforehand for a signal handler or for when memory has run out.
typedef struct {
    char *output, *errors;
} LastWords;

LastWords reply_prepare(Reply reply); // which it clears
void last_words_send(const LastWords *words);
