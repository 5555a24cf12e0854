// Where host code is, by its stack and the program's line tables. Taking a stack is cheap; the
// tables are read only when a line is asked for.
#pragma once

#include <glib.h>

typedef GBytes Caller; // lasts as long as the program, and is the same for equal stacks

// In a signal handler, this is the stack of the code that was interrupted.
Caller *caller_now(void);

// The program's number for the innermost line that is in its own sources, or 0. NULL has none.
int caller_line(Caller *caller);

// The same among the lines whose text matches a pattern.
int caller_line_matching(Caller *caller, const char *pattern);
