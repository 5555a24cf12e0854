#include "sim/trace/pipeline_chart.h"

#include "isa/disassemble.h"
#include "sim/analysis/wording.h"
#include "sim/trace/chart_page.h"

#include <inttypes.h>
#include <string.h>

enum { CPU_SCREENFUL = 16, GPU_SCREENFUL = 400, MOST_ISSUES = 5000 };
enum { CPU_COLUMNS = 26, GPU_COLUMNS = 62 };

struct PipelineChart {
    const Program *program;
    const Machine *machine;
    bool whole_range, one_scheduler;
    GArray *sightings;
    bool has_more;
};

PipelineChart *pipeline_chart_new(const Program *program, const Machine *machine,
                                  const Selection *selection) {
    PipelineChart *chart = g_new(PipelineChart, 1);
    *chart = (PipelineChart){.program = program,
                             .machine = machine,
                             .one_scheduler = true,
                             .sightings = g_array_new(false, false, sizeof(Sighting))};
    for (unsigned i = 0; i < selection->len; i++) {
        const Condition *condition = &g_array_index(selection, Condition, i);
        SelectionKey key = condition->key;
        chart->whole_range |= key == KEY_CYCLES && condition->last != UINT64_MAX;
        if (key == KEY_SCHEDULER || key == KEY_BLOCK || key == KEY_WARP || key == KEY_THREAD)
            chart->one_scheduler = false;
    }
    return chart;
}

void pipeline_chart_free(PipelineChart *chart) {
    g_array_unref(chart->sightings);
    g_free(chart);
}

static bool on_gpu(const PipelineChart *chart) {
    return chart->machine->arch == ARCH_GPU;
}

static const Sighting *sighting_at(const PipelineChart *chart, unsigned index) {
    return &g_array_index(chart->sightings, Sighting, index);
}

void pipeline_chart_add(PipelineChart *chart, const Sighting *sighting) {
    const Sighting *first = chart->sightings->len ? sighting_at(chart, 0) : sighting;
    unsigned screenful = on_gpu(chart) ? GPU_SCREENFUL : CPU_SCREENFUL;
    if (sighting->unit != first->unit ||
        (chart->one_scheduler && sighting->scheduler != first->scheduler))
        return;
    if (chart->sightings->len < (chart->whole_range ? MOST_ISSUES : screenful))
        g_array_append_vals(chart->sightings, sighting, 1);
    else
        chart->has_more = true;
}

// For each stage: its first cycle's letter, and that of the rest.
static const struct {
    const char *first, *rest, *legend;
} pipelines[] = {
    [PIPELINE_NONE] = {"FDXMS", "--X--", "F fetch, D decode, X execute, S store the result"},
    [PIPELINE_FIVE_STAGE] = {"FDXMW", "--X--",
                             "F fetch, D decode, X execute, M memory, W write back, - stalled, "
                             "x flushed"},
    [PIPELINE_SUPERSCALAR] = {"F-X.R", "--X..",
                              "F enters the window, - waits to start, X executes, . waits to "
                              "retire,\nR retires, x flushed"},
};

char stage_letter(Pipeline pipeline, Stage stage) {
    return pipelines[pipeline].first[stage];
}

uint64_t stage_end(const uint64_t stages[STAGE_COUNT], Stage stage) {
    return stage == STAGE_FINISH ? stages[stage] + 1 : stages[stage + 1];
}

uint64_t refetch_cycle(const CpuSpec *cpu, const uint64_t stages[STAGE_COUNT]) {
    return stages[STAGE_EXECUTE] + cpu->mispredict_cycles - (cpu->pipeline == PIPELINE_FIVE_STAGE);
}

static void draw_flush(const PipelineChart *chart, const Sighting *branch, ChartPage *page) {
    ChartRow *row = chart_page_add_row(page, "     (wrong path)");
    g_string_append(row->remarks, "flushed");
    chart_row_mark(row, branch->stages[STAGE_DECODE],
                   refetch_cycle(&chart->machine->cpu, branch->stages), 'x');
}

static void draw_instruction(const PipelineChart *chart, const Sighting *sighting,
                             ChartPage *page) {
    unsigned pipeline = chart->machine->cpu.pipeline;
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, "%4d ", sighting->line);
    disassemble_beside_source(chart->program, &chart->program->kernels[sighting->kernel],
                              sighting->pc, label);
    ChartRow *row = chart_page_add_row(page, label->str);
    sighting_write_remarks(sighting, row->remarks);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        uint64_t first = sighting->stages[stage];
        uint64_t end = stage_end(sighting->stages, stage);
        chart_row_mark(row, first, MIN(first + 1, end), stage_letter(pipeline, stage));
        chart_row_mark(row, first + 1, end, pipelines[pipeline].rest[stage]);
    }
    if (sighting->mispredicted)
        draw_flush(chart, sighting, page);
}

#define GPU_LEGEND                                                                                 \
    "Issues: A arithmetic, L load, S store, T atomic, B branch, | barrier, E exit\n"               \
    "Stalls: r for a result, m memory, s shared memory, b after a branch,\n"                       \
    "        w at a barrier, u arithmetic unit busy, q load-store unit busy"

char issue_letter(const Instruction *instruction, uint32_t mask) {
    switch (instruction->opcode) {
    case OP_LD: return 'L';
    case OP_ST: return 'S';
    case OP_BAR: return '|';
    case OP_EXIT: return mask ? 'E' : 'B';
    default:
        if (opcode_writes_memory(instruction->opcode))
            return 'T';
        return instruction->timing == TIMING_CONTROL ? 'B' : 'A';
    }
}

char stall_letter(Stall stall) {
    static const char letters[STALL_COUNT] = {
        [STALL_DEPENDENCY] = 'r', [STALL_MEMORY] = 'm',  [STALL_SHARED] = 's',
        [STALL_BRANCH] = 'b',     [STALL_BARRIER] = 'w', [STALL_UNIT_BUSY] = 'u',
        [STALL_MEMORY_BUSY] = 'q'};
    return letters[stall];
}

static void draw_issue(const PipelineChart *chart, const Sighting *sighting, ChartPage *page) {
    Words label = words("block %" PRIu64 " warp %u", sighting->block, sighting->warp);
    ChartRow *row = chart_page_find_row(page, label.text);
    if (sighting->stalled)
        chart_row_mark(row, sighting->cycle - sighting->stalled, sighting->cycle,
                       stall_letter(sighting->stall));
    chart_row_mark(row, sighting->cycle, sighting->cycle + 1,
                   issue_letter(&chart->program->kernels[sighting->kernel].code[sighting->pc],
                                sighting->mask));
}

static ChartPage *draw(const PipelineChart *chart, unsigned first, unsigned end) {
    ChartPage *page = chart_page_new();
    for (unsigned i = first; i < end; i++)
        (on_gpu(chart) ? draw_issue : draw_instruction)(chart, sighting_at(chart, i), page);
    return page;
}

// Writes as many issues as fit the width. Returns the first that did not.
static unsigned write_page(const PipelineChart *chart, unsigned first, GString *out) {
    unsigned end = first + 1, most = on_gpu(chart) ? GPU_COLUMNS : CPU_COLUMNS;
    g_autoptr(ChartPage) trial = draw(chart, first, end);
    for (; end < chart->sightings->len; end++) {
        (on_gpu(chart) ? draw_issue : draw_instruction)(chart, sighting_at(chart, end), trial);
        if (chart_page_columns(trial) > most)
            break;
    }
    g_autoptr(ChartPage) page = draw(chart, first, end);
    chart_page_write(page, on_gpu(chart) ? 1 : 2, out);
    return end;
}

void pipeline_chart_write(const PipelineChart *chart, GString *out) {
    unsigned count = chart->sightings->len, next = 0;
    if (!count)
        return;
    const Sighting *first = sighting_at(chart, 0);
    g_string_append_printf(out, "Pipeline of %s on %s, %s %u", chart->program->file,
                           chart->machine->name, on_gpu(chart) ? "SM" : "core", first->unit);
    if (on_gpu(chart) && chart->one_scheduler)
        g_string_append_printf(out, ", scheduler %u", first->scheduler);
    g_string_append_c(out, '\n');
    size_t start = out->len;
    do
        next = write_page(chart, next, out);
    while (next < count && (chart->whole_range || !on_gpu(chart)));
    bool folded = strchr(out->str + start, '~');
    g_string_append_printf(
        out, "%s\n", on_gpu(chart) ? GPU_LEGEND : pipelines[chart->machine->cpu.pipeline].legend);
    if (folded)
        g_string_append(out, "~ folds cycles in which nothing changes.\n");
    if (next < count || chart->has_more)
        g_string_append_printf(out, "For more, add --only cycles=%" PRIu64 "..\n",
                               sighting_at(chart, MIN(next, count - 1))->cycle);
}
