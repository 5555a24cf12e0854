// Each cell is followed backwards from its reads to its writes, so that the work is in proportion
// to what is live, and not to cells times blocks.
#include "isa/ptx/compile/liveness.h"

enum { END = 0 }; // of a linked list, whose links count from 1

// Steps that always run together.
typedef struct {
    uint32_t first, end;
    uint32_t edges;                  // into it
    uint32_t last_write, write_cell; // the moment of the last whole write of `write_cell`
    uint32_t entered_by, left_by;    // the cell last found live at its start, and at its end
    uint32_t stretch, stretch_cell;  // the latest in it
} BasicBlock;

typedef struct {
    uint32_t next, value;
} Link;

typedef struct {
    const Routine *routine;
    GArray *blocks, *links, *stretches;
    GArray *entered;      // blocks whose predecessors are still to be visited
    uint32_t *block_of;   // each step
    uint32_t *touches_of; // each cell: a list of moments, earliest first
} Search;

static BasicBlock *block_at(const Search *search, uint32_t index) {
    return &g_array_index(search->blocks, BasicBlock, index);
}

static Link link_at(const Search *search, uint32_t link) {
    return g_array_index(search->links, Link, link - 1);
}

static void prepend(Search *search, uint32_t *list, uint32_t value) {
    g_array_append_vals(search->links, &(Link){*list, value}, 1);
    *list = search->links->len;
}

static void find_blocks(Search *search) {
    const Routine *routine = search->routine;
    g_autofree uint32_t *block_of_label = g_new0(uint32_t, routine->label_count + 1);
    for (uint32_t i = 0; i < routine->steps->len; i++) {
        uint32_t label = routine_step(routine, i)->label;
        if (i == 0 || label || step_leaves(routine_step(routine, i - 1)))
            g_array_append_vals(search->blocks, &(BasicBlock){.first = i}, 1);
        search->block_of[i] = block_of_label[label] = search->blocks->len - 1;
        block_at(search, search->block_of[i])->end = i + 1;
    }
    for (uint32_t b = 0; b < search->blocks->len; b++) {
        const Step *last = routine_step(routine, block_at(search, b)->end - 1);
        if (last->code.opcode == OP_BRA)
            prepend(search, &block_at(search, block_of_label[last->code.src[0].bits])->edges, b);
        if ((!step_leaves(last) || step_is_guarded(last)) && b + 1 < search->blocks->len)
            prepend(search, &block_at(search, b + 1)->edges, b);
    }
}

// A guarded write leaves the old value in some lanes, so it counts as a read as well.
static void list_touches(Search *search) {
    for (uint32_t i = search->routine->steps->len; i--;) {
        Step *step = routine_step(search->routine, i);
        Touch touches[MAX_TOUCHES];
        for (unsigned t = step_touches(step, touches); t--;)
            FOR_EACH_CELL (cell, touches[t].cells) {
                if (touches[t].writes)
                    prepend(search, &search->touches_of[cell], MOMENTS * i + MOMENT_WRITE);
                if (!touches[t].writes || step_is_guarded(step))
                    prepend(search, &search->touches_of[cell], MOMENTS * i + MOMENT_READ);
            }
    }
}

// The cell is live in a block up to `to`: since its latest write there, or else since the start.
static void live_until(Search *search, uint32_t cell, uint32_t index, uint32_t to) {
    BasicBlock *block = block_at(search, index);
    bool written = block->write_cell == cell;
    Stretch stretch = {written ? block->last_write : MOMENTS * block->first, to};
    bool continues = block->stretch_cell == cell &&
                     g_array_index(search->stretches, Stretch, block->stretch).from == stretch.from;
    if (!continues) {
        block->stretch_cell = cell;
        block->stretch = search->stretches->len;
        g_array_append_val(search->stretches, stretch);
    }
    g_array_index(search->stretches, Stretch, block->stretch).to = to;
    if (!written && block->entered_by != cell) {
        block->entered_by = cell;
        g_array_append_val(search->entered, index);
    }
}

static void follow_cell(Search *search, uint32_t cell) {
    for (uint32_t link = search->touches_of[cell]; link != END; link = link_at(search, link).next) {
        uint32_t moment = link_at(search, link).value, index = search->block_of[moment / MOMENTS];
        if (moment % MOMENTS == MOMENT_WRITE) {
            block_at(search, index)->write_cell = cell;
            block_at(search, index)->last_write = moment;
        }
        live_until(search, cell, index, moment + 1);
    }
    for (uint32_t i = 0; i < search->entered->len; i++) {
        uint32_t edge = block_at(search, g_array_index(search->entered, uint32_t, i))->edges;
        for (; edge != END; edge = link_at(search, edge).next) {
            uint32_t index = link_at(search, edge).value;
            BasicBlock *before = block_at(search, index);
            if (before->left_by != cell)
                live_until(search, cell, index, MOMENTS * before->end);
            before->left_by = cell;
        }
    }
    g_array_set_size(search->entered, 0);
}

Liveness liveness_of(const Routine *routine) {
    uint32_t cells = routine->cells->len;
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(BasicBlock));
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GArray) entered = g_array_new(false, false, sizeof(uint32_t));
    g_autofree uint32_t *block_of = g_new0(uint32_t, routine->steps->len);
    g_autofree uint32_t *touches_of = g_new0(uint32_t, cells);
    Liveness liveness = {g_array_sized_new(false, false, sizeof(Stretch), cells),
                         g_new0(uint32_t, cells + 1)};
    Search search = {routine, blocks, links, liveness.stretches, entered, block_of, touches_of};
    find_blocks(&search);
    list_touches(&search);
    for (uint32_t cell = NO_CELL + 1; cell < cells; cell++) {
        follow_cell(&search, cell);
        liveness.first[cell + 1] = liveness.stretches->len;
    }
    return liveness;
}

void liveness_clear(Liveness *liveness) {
    g_array_unref(liveness->stretches);
    g_free(liveness->first);
}

uint32_t liveness_start(const Liveness *liveness, uint32_t cell) {
    uint32_t start = UINT32_MAX;
    FOR_EACH_STRETCH (stretch, liveness, cell)
        start = MIN(start, stretch->from);
    return start;
}
