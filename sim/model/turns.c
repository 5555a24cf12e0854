#include "sim/model/turns.h"

// More than any GPU holds at once, so that whatever ends on a GPU also ends here.
enum { MOST_WAITING_THREADS = 300000 };

static bool can_start_block(const Turns *turns, const Grid *grid) {
    return grid->next_block < grid->end_block &&
           (uint64_t)turns->waiting.length * grid->plan->threads < MOST_WAITING_THREADS;
}

static Block *next_block(Turns *turns, Grid *grid) {
    if (!can_start_block(turns, grid))
        return g_queue_pop_head(&turns->waiting);
    Block *block = turns->spare ? g_steal_pointer(&turns->spare) : blocks_allocate(grid->plan, 1);
    if (block)
        block_start(grid->plan, block, grid->next_block++);
    else
        grid->fault.kind = FAULT_HOST_MEMORY;
    return block;
}

static bool change_block(Turns *turns, Grid *grid) {
    Block *block = turns->block;
    if (block && block->live_threads) {
        g_queue_push_tail(&turns->waiting, block);
    } else if (block) {
        grid->blocks_done++;
        grid->progress_at = grid->instructions;
        blocks_free(turns->spare);
        turns->spare = block;
    }
    turns->block = next_block(turns, grid);
    return turns->block != NULL;
}

bool turns_next(Turns *turns, Grid *grid, Executor *x, bool yielded) {
    const Plan *plan = grid->plan;
    turns->progressed |= !yielded;
    Warp *warp;
    do {
        bool finished = !turns->block || !turns->block->live_threads;
        if (finished || ++turns->warp == plan->layout.warps) {
            if ((finished || !turns->progressed) && !change_block(turns, grid))
                return false;
            turns->warp = 0;
            turns->progressed = false;
        }
        warp = block_warp(plan, turns->block, turns->warp);
    } while (!warp->active);
    executor_select(x, turns->block, warp);
    return true;
}

bool turns_list_blocks(const Turns *turns, const Grid *grid, GPtrArray *blocks) {
    if (turns->block)
        g_ptr_array_add(blocks, turns->block);
    for (const GList *link = turns->waiting.head; link; link = link->next)
        g_ptr_array_add(blocks, link->data);
    // The running block would itself be waiting by then.
    return grid->next_block < grid->end_block &&
           (turns->waiting.length + UINT64_C(1)) * grid->plan->threads < MOST_WAITING_THREADS;
}

void turns_clear(Turns *turns) {
    g_queue_clear_full(&turns->waiting, blocks_free);
    blocks_free(turns->block);
    blocks_free(turns->spare);
    *turns = (Turns){0};
}

static void *archive_block(const Plan *plan, Block *block, Archive *archive) {
    if (archive_restoring(archive) && !(block = blocks_allocate(plan, 1)))
        g_error("out of memory"); // as a failed g_malloc would
    archive_bytes(archive, block, plan->layout.bytes);
    return block;
}

void turns_archive(Turns *turns, Executor *x, Archive *archive) {
    unsigned running = turns->block != NULL, waiting = turns->waiting.length;
    if (archive_restoring(archive))
        turns_clear(turns);
    ARCHIVE(archive, running);
    ARCHIVE(archive, waiting);
    ARCHIVE(archive, turns->warp);
    ARCHIVE(archive, turns->progressed);
    // Saving takes each block from the head and puts it back at the tail.
    for (unsigned i = 0; i < waiting; i++) {
        Block *block = archive_restoring(archive) ? NULL : g_queue_pop_head(&turns->waiting);
        g_queue_push_tail(&turns->waiting, archive_block(x->plan, block, archive));
    }
    if (running) {
        turns->block = archive_block(x->plan, turns->block, archive);
        executor_select(x, turns->block, block_warp(x->plan, turns->block, turns->warp));
    }
}
