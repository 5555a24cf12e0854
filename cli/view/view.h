// What `view` and `demo` share.
#pragma once

#include "cli/experiment.h"
#include "cli/pictures.h"
#include "viz/session/session.h"

#define PRESENT_OPTIONS (PICTURE_OPTIONS | TAKES(SNAPSHOT) | TAKES(RECORD) | TAKES(SECONDS))

// A Loader of settings as `gpusim run` reads them.
bool view_load(const char *const *settings, Setup *setup, Diagnostics *diagnostics);

// Opens the window on a loaded session, or writes the file that the options ask for instead.
void view_present(Session *session, const Options *options, Reply *reply);
