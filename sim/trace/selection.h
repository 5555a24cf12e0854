// Which issues a trace or a chart is to show: the conditions of --only.
#pragma once

#include "sim/run/run.h"
#include "sim/trace/sighting.h"

typedef enum {
    KEY_CORE,
    KEY_SM,
    KEY_SCHEDULER,
    KEY_BLOCK,
    KEY_WARP,
    KEY_THREAD,
    KEY_LINE,
    KEY_LAUNCH,
    KEY_CYCLES,
    KEY_COUNT
} SelectionKey;

typedef struct {
    SelectionKey key;
    uint64_t first, last;
} Condition;

// Of Condition. An issue must meet one condition of each key that has any.
typedef GArray Selection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, g_array_unref)

Selection *selection_new(void);

// `value` is N, A..B, A.. or ..B, or several of those with commas between.
bool selection_add(Selection *selection, const char *key, const char *value,
                   Diagnostics *diagnostics);

bool selection_has(const Selection *selection, SelectionKey key);

// Naming only cores leaves a GPU out, and naming only SMs or schedulers a CPU.
bool selection_covers(const Selection *selection, Arch arch);

bool selection_matches(const Selection *selection, Arch arch, const Sighting *sighting);

// Why no issue of this program on this machine can meet the condition, or NULL if one may.
char *condition_obstacle(const Condition *condition, const Program *program, const Machine *machine,
                         unsigned warp_size);
