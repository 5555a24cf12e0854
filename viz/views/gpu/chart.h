// The layout of an SM's chart.
#pragma once

#include "viz/views/gpu/gpu.h"

enum { MOST_ROWS = 64 };

typedef struct {
    Ui *ui;
    const GpuScene *scene;
    Box cells;
    uint64_t first_cycle, end_cycle;
    double cycle_width;
    unsigned first_row, row_count;
    double tops[MOST_ROWS + 1];
    uint8_t *issuers; // for each cycle on show, a bit for each scheduler that issued
    bool clicked;
} WarpChart;

static inline double chart_cycle_x(const WarpChart *chart, uint64_t cycle) {
    cycle = CLAMP(cycle, chart->first_cycle, chart->end_cycle);
    return chart->cells.x + (double)(cycle - chart->first_cycle) * chart->cycle_width;
}

Look gpu_turn_look(const Ui *ui);

// Its words are NULL for a stall that a warp cannot have.
Look gpu_wait_look(const Ui *ui, Stall stall, char letter[2]);

void gpu_draw_bars(const WarpChart *chart);
