// The blocks that each resource lets an SM hold, and which of them is the limit.
#include "viz/views/charts/charts.h"

#include "sim/gpu/occupancy.h"

#include <limits.h>
#include <math.h>

// The launch at the clock, or once they are all over, the longest.
typedef struct {
    const Kernel *kernel;
    Occupancy occupancy;
    unsigned grid_blocks; // that the busiest SM gets
    unsigned warps;       // that it then holds
} Residence;

static Residence residence_of(const Reading *reading) {
    const Side *side = reading->side;
    unsigned index = side->moment.launch;
    const RunResult *result = reading->ended ? run_result(reading->ended) : NULL;
    for (unsigned i = 0; result && i < result->launch_count; i++)
        if (!i || result->launches[i].kernel_seconds > result->launches[index].kernel_seconds)
            index = i;
    const Launch *launch = &side->program->launches[index];
    Residence residence = {.kernel = &side->program->kernels[launch->kernel]};
    Occupancy held = occupancy_of(side->machine, residence.kernel, dim3_volume(launch->block));
    uint64_t blocks = divide_up(dim3_volume(launch->grid), side->machine->gpu.sms);
    residence.occupancy = held;
    residence.grid_blocks = (unsigned)MIN(blocks, UINT_MAX - 1);
    residence.warps = held.warps / held.blocks * MIN(held.blocks, residence.grid_blocks);
    return residence;
}

static Bar limit_bar(const Ui *ui, const Reading *reading, unsigned allowed, unsigned held) {
    const Theme *theme = &ui->canvas->theme;
    if (allowed == UINT_MAX)
        return (Bar){.text = words("no limit")};
    bool limits = allowed == held;
    return (Bar){fmin(allowed / (2.0 * reading->side->machine->gpu.max_blocks), 1),
                 words("%s block%s", words_count(allowed).text, allowed == 1 ? "" : "s"),
                 limits ? ui_side_colour(ui, reading->side)
                        : colour_mix(theme->panel, theme->hues[HUE_GREY], 0.35),
                 limits};
}

enum { ROW_GRID = LIMIT_COUNT, ROW_RESULT }; // after one for each Limiter

void draw_occupancy(Ui *ui, Box box, const Readings *readings) {
    BarTable table = {
        .title = "Occupancy",
        .row_count = ROW_RESULT + 1,
        .rows = {
            [LIMIT_WARPS] =
                {.label = "warp slots allow",
                 .explanation =
                     "An SM has room for a fixed number of warps. The shortest bar is the limit."},
            [LIMIT_BLOCKS] = {.label = "block slots allow",
                              .explanation =
                                  "An SM keeps track of a fixed number of blocks, however small."},
            [LIMIT_REGISTERS] =
                {.label = "registers allow",
                 .explanation = "All the threads on an SM take their registers from one pool."},
            [LIMIT_SHARED] =
                {.label = "shared memory allows",
                 .explanation =
                     "All the blocks on an SM take their shared arrays from one memory."},
            [ROW_RESULT] = {.label = "so an SM holds",
                            .explanation = "Occupancy: the more warps an SM holds, the more it can "
                                           "run while others wait."},
            [ROW_GRID] = {.label = "the grid gives an SM",
                          .explanation =
                              "The launch's blocks, divided among the SMs and rounded up."},
        }};

    FOR_EACH_READING (reading, readings) {
        if (reading->side->machine->arch != ARCH_GPU)
            continue;
        Residence residence = residence_of(reading);
        unsigned column = table.column_count++, most = reading->side->machine->gpu.max_warps;
        unsigned held = MIN(residence.occupancy.blocks, residence.grid_blocks);
        double share = (double)residence.warps / most;
        bool alone = !session_has_rivals(ui->session);
        table.headings[column] =
            alone ? words("kernel %s", residence.kernel->name) : words("%s", reading->title);
        table.rows[ROW_RESULT].bars[column] =
            (Bar){share, words(alone ? "%u of %u warps" : "%u/%u warps", residence.warps, most),
                  ui->canvas->theme.hues[HUE_GREEN], true};
        for (unsigned limit = 0; limit <= ROW_GRID; limit++)
            table.rows[limit].bars[column] =
                limit_bar(ui, reading,
                          limit < LIMIT_COUNT ? residence.occupancy.blocks_allowed[limit]
                                              : residence.grid_blocks,
                          held);
    }
    bar_table_draw(ui, box, &table);
}

void write_occupancy(const Reading *reading, GString *out) {
    if (reading->side->machine->arch != ARCH_GPU)
        return;
    Residence residence = residence_of(reading);
    unsigned most = reading->side->machine->gpu.max_warps;
    g_string_append_printf(out, "In kernel %s, the busiest SM holds %u of a possible %u warps",
                           residence.kernel->name, residence.warps, most);
    if (residence.warps == most)
        g_string_append(out, ": it is full.");
    else if (residence.grid_blocks < residence.occupancy.blocks)
        g_string_append(out, ": the grid has too few blocks to fill it.");
    else
        g_string_append_printf(
            out, ": it runs out of %s at %u block%s.", limiter_words(residence.occupancy.limiter),
            residence.occupancy.blocks, residence.occupancy.blocks == 1 ? "" : "s");
}
