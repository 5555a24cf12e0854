// How hard each level of memory has worked so far, from the nearest to the furthest.
#include "viz/views/memory/memory.h"

#include <math.h>

static const char *level_meaning(const Machine *machine, MemoryLevel level) {
    bool gpu = machine->arch == ARCH_GPU;
    switch (level) {
    case LEVEL_SHARED:
        return "Shared memory is a scratchpad in each SM, which a block fills itself";
    case LEVEL_L1:
        return gpu ? "L1 is each SM's own small cache" : "L1 is each core's nearest cache";
    case LEVEL_L2: return gpu ? "L2 is the cache that all SMs share" : "L2 serves what L1 misses";
    case LEVEL_L3: return "L3 is the cache that all cores share";
    default: return "DRAM is the main memory, which serves what every cache misses";
    }
}

static Words rate_words(Traffic traffic) {
    if (isnan(traffic.gb_per_s))
        return words("busy %s of the time", words_percent(traffic.share).text);
    if (isnan(traffic.peak_gb_per_s))
        return words("%s GB/s", words_number(traffic.gb_per_s).text);
    return words("%s of %s GB/s", words_number(traffic.gb_per_s).text,
                 words_number(traffic.peak_gb_per_s).text);
}

// With room, the name and hits have a row of their own above the bar.
static void draw_level(Ui *ui, Box box, const Side *side, MemoryLevel level, Traffic traffic) {
    const Theme *theme = &ui->canvas->theme;
    const double name_width = 58;
    Words hits = isnan(traffic.hit_rate) ? words("%s", "")
                                         : words("%s hits", words_percent(traffic.hit_rate).text);
    ui_explain(ui, box, "%s, %u cycles away. Averaged over the kernels so far: %s%s%s.",
               level_meaning(side->machine, level), level_latency_cycles(side->machine, level),
               rate_words(traffic).text, *hits.text ? ", with " : "", hits.text);
    bool roomy = box.height >= 2 * ROW;
    Box heading = roomy ? box_cut_top(&box, ROW) : box_cut_left(&box, name_width);
    double size = box.height + (roomy ? ROW : 0) >= 3 * ROW ? TEXT_BODY : TEXT_SMALL;
    TextStyle style = ui_ink(ui, size);
    ui_label(ui, heading, style, "%s", memory_level_name(level));
    style.align = ALIGN_RIGHT;
    if (roomy)
        ui_label(ui, heading, style, "%s", hits.text);
    Box bar = roomy ? box_cut_top(&box, fmin(box.height - 2, 2 * size)) : box_inset(box, 0, 1);
    if (!isnan(traffic.share)) {
        canvas_fill(ui->canvas, bar, theme->grid);
        canvas_fill(ui->canvas, (Box){bar.x, bar.y, bar.width * traffic.share, bar.height},
                    colour_mix(ui_side_colour(ui, side), theme->paper, 0.4));
    }
    style.align = ALIGN_CENTRE;
    ui_label(ui, bar, style, "%s", rate_words(traffic).text);
}

void draw_traffic(Ui *ui, Box box, const Side *side) {
    const double tallest = 80;
    Counters counters = run_counters(side_run(side));
    bool shares = false;
    for (unsigned k = 0; k < side->program->kernel_count; k++)
        shares |= side->program->kernels[k].shared_bytes > 0;
    MemoryLevel levels[LEVEL_COUNT];
    unsigned count = 0;
    for (MemoryLevel level = shares ? LEVEL_SHARED : LEVEL_L1; level < LEVEL_COUNT; level++)
        if (machine_has_level(side->machine, level))
            levels[count++] = level;
    box = ui_panel(ui, box, "Traffic against peak");
    double pitch = fmin(box.height / MAX(count, 1), tallest);
    for (unsigned i = 0; i < count; i++)
        draw_level(ui, box_cut_top(&box, pitch), side, levels[i],
                   traffic_of(side->machine, &counters, levels[i]));
    if (count == 1 + (unsigned)shares && levels[count - 1] == LEVEL_DRAM && box.height >= 2 * ROW)
        canvas_paragraph(ui->canvas, box, ui_faint(ui, TEXT_SMALL), "This machine has no caches.");
}
