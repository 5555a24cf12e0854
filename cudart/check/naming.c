#include "cudart/check/naming.h"

Words naming_at(int line) {
    const Program *program = live_program(runtime.live);
    FileLine origin = program_origin(program, line);
    if (!line)
        return words("%s", "");
    g_autofree char *file = g_path_get_basename(origin.file);
    return origin.file == program->file ? words(" at line %d", origin.line)
                                        : words(" at line %d of %s", origin.line, file);
}

Words naming_allocation(const Allocation *allocation) {
    int line = caller_line(allocation->made_by);
    g_autoptr(GRegex) pattern = g_regex_new(
        "cuda(?:Malloc|HostAlloc)\\w*\\s*\\([^,&]*&\\s*\\(?(\\w+)\\)*\\s*,", 0, 0, NULL);
    g_auto(GStrv) parts =
        g_regex_split(pattern, line ? live_program(runtime.live)->lines[line - 1] : "", 0);
    // Around just one match are the text before it, the name, and the text after.
    return words("%.40s", g_strv_length(parts) == 3 ? parts[1] : allocation->name);
}

static Words element(const Allocation *allocation, Words name, int64_t offset) {
    int64_t size = type_bytes(allocation->type);
    if (allocation->is_typed ? offset % size != 0 : offset != 0)
        return words("byte %" G_GINT64_FORMAT " of %s", offset, name.text);
    return words("%s[%" G_GINT64_FORMAT "]", name.text, offset / size);
}

Words naming_element(const Allocation *allocation, int64_t offset) {
    return element(allocation, naming_allocation(allocation), offset);
}

Words naming_element_in_kernel(const Allocation *allocation, int64_t offset) {
    return element(allocation, words("%.40s", allocation->name), offset);
}
