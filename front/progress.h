// One line on a terminal that says how far long work has come. Elsewhere, nothing is shown.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool wanted;
    gint64 due_us;
    int length; // of what the terminal shows now
} Progress;

Progress progress_begin(bool wanted);

// For work that could say so very often. Short work never comes to be due.
bool progress_is_due(const Progress *progress);

void progress_show(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_erase(Progress *progress);
