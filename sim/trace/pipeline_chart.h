// The textbook chart: a row for each instruction of one CPU core, or each warp of one SM, and a
// column for each cycle.
#pragma once

#include "sim/trace/selection.h"

typedef struct PipelineChart PipelineChart;

// It keeps the first screenful, or more if the selection's cycles have an end.
PipelineChart *pipeline_chart_new(const Program *program, const Machine *machine,
                                  const Selection *selection);
void pipeline_chart_free(PipelineChart *chart);

// Issues must come in order of cycle.
void pipeline_chart_add(PipelineChart *chart, const Sighting *sighting);

void pipeline_chart_write(const PipelineChart *chart, GString *out);

// The window draws the same charts with these. `stages` is an Issue's.

// The cycle after an instruction's last in a stage.
uint64_t stage_end(const uint64_t stages[STAGE_COUNT], Stage stage);

// What is fetched behind a wrong guess is flushed, until this cycle fetches from the right path.
uint64_t refetch_cycle(const CpuSpec *cpu, const uint64_t stages[STAGE_COUNT]);

char stage_letter(Pipeline pipeline, Stage stage);
char issue_letter(const Instruction *instruction, uint32_t mask);
char stall_letter(Stall stall);
