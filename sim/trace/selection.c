#include "sim/trace/selection.h"

#include "sim/ini.h"

#include <inttypes.h>
#include <string.h>

#define KEY_NAMES "core sm scheduler block warp thread line launch cycles"

Selection *selection_new(void) {
    return g_array_new(false, false, sizeof(Condition));
}

// Leaves `bound` alone if the text is empty.
static bool read_bound(char *text, uint64_t *bound) {
    guint64 value = *bound;
    bool valid =
        !*g_strstrip(text) || g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &value, NULL);
    *bound = value;
    return valid;
}

static bool read_range(const char *text, Condition *condition) {
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    condition->last = UINT64_MAX;
    return ends[0] && read_bound(ends[0], &condition->first) && (*ends[0] || ends[1]) &&
           read_bound(ends[1] ? ends[1] : ends[0], &condition->last) &&
           condition->first <= condition->last;
}

bool selection_add(Selection *selection, const char *key, const char *value,
                   Diagnostics *diagnostics) {
    int choice = ini_choice(strcmp(key, "cycle") == 0 ? "cycles" : key, KEY_NAMES);
    if (choice < 0) {
        diagnostics_add(diagnostics, DIAG_USAGE, NULL, NOWHERE,
                        "--only has no key '%s'; its keys are " KEY_NAMES, key);
        return false;
    }
    g_auto(GStrv) ranges = g_strsplit(value, ",", 0);
    for (char **range = ranges; *range; range++) {
        Condition condition = {.key = (SelectionKey)choice};
        if (!read_range(*range, &condition)) {
            diagnostics_add(
                diagnostics, DIAG_USAGE, NULL, NOWHERE,
                "--only %s needs a whole number or a rising range such as 2..5, not '%s'", key,
                value);
            return false;
        }
        g_array_append_val(selection, condition);
    }
    return true;
}

bool selection_has(const Selection *selection, SelectionKey key) {
    for (unsigned i = 0; i < selection->len; i++)
        if (g_array_index(selection, Condition, i).key == key)
            return true;
    return false;
}

static Arch key_arch(SelectionKey key) {
    if (key == KEY_CORE)
        return ARCH_CPU;
    return key == KEY_SM || key == KEY_SCHEDULER ? ARCH_GPU : ARCH_BOTH;
}

bool selection_covers(const Selection *selection, Arch arch) {
    unsigned named = 0;
    for (SelectionKey key = 0; key < KEY_COUNT; key++)
        named |= key_arch(key) != ARCH_BOTH && selection_has(selection, key) ? key_arch(key) : 0;
    return !named || (named & arch);
}

static bool within(const Condition *condition, uint64_t value) {
    return value >= condition->first && value <= condition->last;
}

static bool meets(const Condition *condition, const Sighting *sighting) {
    if (condition->key == KEY_THREAD) {
        FOR_EACH_BIT (lane, sighting->lanes)
            if (within(condition, sighting->first_thread + lane))
                return true;
        return false;
    }
    const uint64_t values[KEY_COUNT] = {
        [KEY_CORE] = sighting->unit,           [KEY_SM] = sighting->unit,
        [KEY_SCHEDULER] = sighting->scheduler, [KEY_BLOCK] = sighting->block,
        [KEY_WARP] = sighting->warp,           [KEY_LINE] = sighting->line,
        [KEY_LAUNCH] = sighting->launch,       [KEY_CYCLES] = sighting->cycle};
    return within(condition, values[condition->key]);
}

bool selection_matches(const Selection *selection, Arch arch, const Sighting *sighting) {
    unsigned asked = 0, met = 0;
    for (unsigned i = 0; i < selection->len; i++) {
        const Condition *condition = &g_array_index(selection, Condition, i);
        if (key_arch(condition->key) & arch) {
            asked |= 1U << condition->key;
            met |= (unsigned)meets(condition, sighting) << condition->key;
        }
    }
    return asked == met;
}

static char *line_obstacle(const Condition *condition, const Program *program) {
    for (unsigned k = 0; k < program->kernel_count; k++)
        for (unsigned pc = 0; pc < program->kernels[k].length; pc++)
            if (within(condition, program_origin(program, program->kernels[k].code[pc].line).line))
                return NULL;
    return g_strdup_printf("%s has no instruction at line %" PRIu64, program->file,
                           condition->first);
}

char *condition_obstacle(const Condition *condition, const Program *program, const Machine *machine,
                         unsigned warp_size) {
    uint64_t blocks = 1, threads = 1;
    for (unsigned i = 0; i < program->launch_count; i++) {
        blocks = MAX(blocks, dim3_volume(program->launches[i].grid));
        threads = MAX(threads, dim3_volume(program->launches[i].block));
    }
    const struct {
        const char *things;
        uint64_t first, last;
    } spans[KEY_COUNT] = {
        [KEY_CORE] = {"cores", 0, machine->cpu.cores - 1},
        [KEY_SM] = {"SMs", 0, machine->gpu.sms - 1},
        [KEY_SCHEDULER] = {"an SM's schedulers", 0, machine->gpu.schedulers - 1},
        [KEY_BLOCK] = {"blocks", 0, blocks - 1},
        [KEY_WARP] = {"a block's warps", 0, (threads - 1) / warp_size},
        [KEY_THREAD] = {"a block's threads", 0, threads - 1},
        [KEY_LAUNCH] = {"launches", 1, program->launch_count},
        [KEY_CYCLES] = {"cycles", 0, UINT64_MAX},
    };
    SelectionKey key = condition->key;
    bool of_machine = key == KEY_CORE || key == KEY_SM || key == KEY_SCHEDULER;
    if (!program->kernel_count && !of_machine) // a CUDA program has yet to say
        return NULL;
    if (key == KEY_LINE)
        return line_obstacle(condition, program);
    if (!(key_arch(key) & machine->arch))
        return g_strdup_printf("no %s runs", arch_title(key_arch(key)));
    if (condition->first <= spans[key].last && condition->last >= spans[key].first)
        return NULL;
    return g_strdup_printf("%s are numbered %" PRIu64 " to %" PRIu64, spans[key].things,
                           spans[key].first, spans[key].last);
}
