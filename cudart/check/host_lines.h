// The source lines of host code, from the DWARF tables of the program and its libraries.
#pragma once

#include <glib.h>
#include <stdint.h>

// Adds the program's number, an int, for the line at an address and for each call that was inlined
// there. Adds none for code outside its own sources, or on a system without libdw.
void host_lines_add(GArray *lines, uintptr_t address);
