#include "cudart/check/caller.h"

#include "cudart/check/host_lines.h"
#include "cudart/runtime.h"

#include <unwind.h>

enum { MOST_FRAMES = 32 };

typedef struct {
    uintptr_t frames[MOST_FRAMES];
    unsigned count;
} Stack;

static GHashTable *known_stacks; // each with its lines, once they are known

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data) {
    Stack *stack = data;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    stack->frames[stack->count++] = address - !interrupted; // a call returns to the next line
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

Caller *caller_now(void) {
    if (!known_stacks)
        known_stacks = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    Stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    g_autoptr(GBytes) caller = g_bytes_new(stack.frames, stack.count * sizeof *stack.frames);
    void *same;
    if (g_hash_table_lookup_extended(known_stacks, caller, &same, NULL))
        return same;
    g_hash_table_insert(known_stacks, caller, NULL);
    return g_steal_pointer(&caller);
}

static const GArray *lines_of(Caller *caller) {
    GArray *lines = g_hash_table_lookup(known_stacks, caller);
    if (lines)
        return lines;
    lines = g_array_new(false, false, sizeof(int));
    size_t bytes;
    const uintptr_t *frames = g_bytes_get_data(caller, &bytes);
    for (size_t i = 0; i < bytes / sizeof *frames; i++)
        host_lines_add(lines, frames[i]);
    g_hash_table_insert(known_stacks, caller, lines);
    return lines;
}

int caller_line_matching(Caller *caller, const char *pattern) {
    const GArray *lines = caller ? lines_of(caller) : NULL;
    for (unsigned i = 0; lines && i < lines->len; i++) {
        int line = g_array_index(lines, int, i);
        if (!pattern ||
            g_regex_match_simple(pattern, live_program(runtime.live)->lines[line - 1], 0, 0))
            return line;
    }
    return 0;
}

int caller_line(Caller *caller) {
    return caller_line_matching(caller, NULL);
}
