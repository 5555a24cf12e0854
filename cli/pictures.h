// The options of any command that draws.
#pragma once

#include "front/options.h"
#include "viz/picture.h"

#define PICTURE_OPTIONS (TAKES(THEME) | TAKES(SIZE))

// Reads --theme, --size and the option that names the file. Without that, picture->path is NULL.
bool picture_from_options(const Options *options, Option file, Picture *picture,
                          Diagnostics *diagnostics);
