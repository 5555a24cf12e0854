// Lists of strings, for command lines and file names.
#pragma once

#include <glib.h>

typedef GPtrArray Strings; // owns them
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Strings, g_ptr_array_unref)

Strings *strings_new(void);

// These add copies.
void strings_add(Strings *list, ...) G_GNUC_NULL_TERMINATED;
void strings_printf(Strings *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
void strings_extend(Strings *list, const Strings *more);

// Adds each after a flag of its own, as in "-I a -I b".
void strings_add_each(Strings *list, const char *flag, const Strings *values);

static inline const char *strings_at(const Strings *list, unsigned index) {
    return list->pdata[index];
}
