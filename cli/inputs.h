// --in: reads arrays from the user's files, whose shapes set the program's size parameters.
#pragma once

#include "front/load.h"
#include "front/reply.h"

// Reads the files, and assembles each program again with their sizes. For each of them, `given`
// gets a list with the contents of every array, or NULL for one that no file fills.
bool inputs_load(const Options *options, LoadedProgram *loaded, unsigned count, GPtrArray **given,
                 Reply *reply);
