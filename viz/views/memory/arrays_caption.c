// What a launch does to the arrays, in a sentence or two.
#include "viz/views/memory/memory.h"

// Returns whether there were any.
static bool write_names(const Side *side, bool (*does)(Opcode), const char *lead, GString *out) {
    const Launch *launch = side_launch(side);
    const Kernel *kernel = &side->program->kernels[launch->kernel];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++) {
        int array = does(at->opcode) && at->symbol != NO_SYMBOL
                        ? launch_array(side->program, launch, (unsigned)at->symbol)
                        : NONE;
        if (array != NONE && !g_ptr_array_find(names, side->program->arrays[array].name, NULL))
            g_ptr_array_add(names, side->program->arrays[array].name);
    }
    for (unsigned i = 0; i < names->len; i++)
        g_string_append_printf(out, "%s%s",
                               !i                   ? lead
                               : i + 1 < names->len ? ", "
                                                    : " and ",
                               (const char *)names->pdata[i]);
    return names->len > 0;
}

void write_arrays_caption(const Side *side, GString *out) {
    const Program *program = side->program;
    g_string_append_printf(out, "Launch %s of %s runs %s",
                           words_count(side->moment.launch + 1).text,
                           words_count(program->launch_count).text, side_kernel(side)->name);
    bool reads = write_names(side, opcode_reads_memory, ", which reads ", out);
    write_names(side, opcode_writes_memory, reads ? ", and writes " : ", which writes ", out);
    g_string_append_c(out, '.');
    for (unsigned i = 0, told = 0; i < program->array_count && told < 2; i++) {
        HeatMap map = map_of_array(side, i);
        uint64_t last;
        if (!is_history(program, &program->arrays[i]) || !map.writes || !heat_map_shows(&map, 0) ||
            !heat_map_last_shown(&map, &last) || !last)
            continue;
        g_string_append_printf(out, " %s has gone from %s to %s.", program->arrays[i].name,
                               heat_map_words(heat_map_value(&map, 0)).text,
                               heat_map_words(heat_map_value(&map, last)).text);
        told++;
    }
}
