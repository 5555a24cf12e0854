#include "cli/cc/rules.h"

#include "front/cuda/workspace.h"

#include <string.h>

// Returns what follows the name.
static const char *read_name(const char *text, GString *name) {
    for (; *text && !g_ascii_isspace(*text) && !g_str_has_prefix(text, "\\\n"); text++) {
        text +=
            (text[0] == '\\' && text[1] && strchr(" #", text[1])) || g_str_has_prefix(text, "$$");
        g_string_append_c(name, *text);
    }
    return text;
}

void rules_read(const char *path, const char *skipped_folder, Strings *files) {
    g_autoptr(GString) rule = g_string_new(NULL);
    append_file(path, rule);
    const char *text = strstr(rule->str, ": ");
    for (text = text ? text + 1 : ""; *text && *text != '\n';) {
        g_autoptr(GString) name = g_string_new(NULL);
        text = read_name(text, name);
        if (!name->len)
            text += *text == '\\' ? 2 : 1;
        else if (!g_str_has_prefix(name->str, skipped_folder) &&
                 !g_ptr_array_find_with_equal_func(files, name->str, g_str_equal, NULL))
            strings_add(files, name->str, NULL);
    }
}

static void write_name(const char *name, GString *out) {
    for (; *name; name++) {
        if (strchr(" #$", *name))
            g_string_append_c(out, *name == '$' ? '$' : '\\');
        g_string_append_c(out, *name);
    }
}

void rules_write(const char *target, const Strings *files, bool phony, GString *out) {
    write_name(target, out);
    g_string_append_c(out, ':');
    for (unsigned i = 0; i < files->len; i++) {
        g_string_append(out, " \\\n    ");
        write_name(strings_at(files, i), out);
    }
    g_string_append_c(out, '\n');
    for (unsigned i = 1; phony && i < files->len; i++) {
        write_name(strings_at(files, i), out);
        g_string_append(out, ":\n");
    }
}
