#include "front/string_list.h"

Strings *strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void strings_add(Strings *list, ...) {
    va_list texts;
    va_start(texts, list);
    for (const char *text; (text = va_arg(texts, const char *));)
        g_ptr_array_add(list, g_strdup(text));
    va_end(texts);
}

void strings_printf(Strings *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(list, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void strings_extend(Strings *list, const Strings *more) {
    for (unsigned i = 0; i < more->len; i++)
        strings_add(list, strings_at(more, i), NULL);
}

void strings_add_each(Strings *list, const char *flag, const Strings *values) {
    for (unsigned i = 0; i < values->len; i++)
        strings_add(list, flag, strings_at(values, i), NULL);
}
