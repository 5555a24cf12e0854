#include "cudart/check/heap.h"

#include "cudart/check/naming.h"
#include "cudart/session.h"
#include "isa/bits.h"
#include "isa/ptx/library.h"

#include <string.h>

typedef struct {
    size_t offset, bytes, span; // of its data: what was asked for, and what it takes
    int line, freed_line;
    bool in_use;
} HeapBlock;

// The first wrong access of a line, or the blocks that a line has leaked.
typedef struct {
    int line;
    GString *text;
    uint64_t count, bytes;
} Tally;

static GTree *blocks; // by offset
static GArray *tallies;
static GHashTable *samples;              // the last block of each span that came or went
static uint64_t last_clock = UINT64_MAX; // of the rehearsal, if it has touched the heap

static int lower_first(const void *a, const void *b, void *unused) {
    (void)unused;
    return ((size_t)a > (size_t)b) - ((size_t)a < (size_t)b);
}

// The last that starts at or before an offset, or NULL.
static HeapBlock *block_before(size_t offset) {
    GTreeNode *above = g_tree_upper_bound(blocks, GSIZE_TO_POINTER(offset));
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(blocks);
    return node ? g_tree_node_value(node) : NULL;
}

static Tally *tally_of(int line) {
    unsigned i = 0;
    while (i < tallies->len && g_array_index(tallies, Tally, i).line != line)
        i++;
    if (i == tallies->len)
        g_array_append_vals(tallies, &(Tally){.line = line}, 1);
    return &g_array_index(tallies, Tally, i);
}

// Its offset is 0 if no header is there.
static HeapBlock read_block(size_t header_offset) {
    PtxHeapHeader header = {0};
    if (header_offset + sizeof header <= runtime.heap->bytes)
        memcpy(&header, runtime.heap->data + header_offset, sizeof header);
    uint32_t address = (uint32_t)((uintptr_t)runtime.heap->address + header_offset);
    if (!header.units || (header.mark != address && header.mark != ~address))
        return (HeapBlock){0};
    HeapBlock block = {.offset = header_offset + sizeof header,
                       .span = (header.units - 1) * sizeof header,
                       .in_use = header.mark == ~address};
    // The header has only the low half of the size.
    block.bytes = block.span - (block.in_use ? (uint32_t)(block.span - header.bytes) : 0);
    return block;
}

static void add_block(GTree *tree, const HeapBlock *block) {
    g_tree_insert(tree, GSIZE_TO_POINTER(block->offset), g_memdup2(block, sizeof *block));
}

static GTree *tree_new(void) {
    return g_tree_new_full(lower_first, NULL, NULL, g_free);
}

// A launch's threads may take their blocks in another order than in its rehearsal. So the truth is
// read from the heap, and each block gets the lines of its like.
static void reload(void) {
    GTree *found = tree_new();
    for (HeapBlock block = read_block(PTX_HEAP_FIRST_UNIT * sizeof(PtxHeapHeader)); block.offset;
         block = read_block(block.offset + block.span)) {
        const HeapBlock *like = g_tree_lookup(blocks, GSIZE_TO_POINTER(block.offset));
        if (!like || like->span != block.span)
            like = g_hash_table_lookup(samples, GSIZE_TO_POINTER(block.span));
        block.line = like ? like->line : 0;
        block.freed_line = like ? like->freed_line : 0;
        add_block(found, &block);
    }
    g_tree_unref(blocks);
    blocks = found;
}

static void keep_sample(const HeapBlock *block) {
    g_hash_table_insert(samples, GSIZE_TO_POINTER(block->span), g_memdup2(block, sizeof *block));
}

static void note_allocation(HeapBlock made, int line) {
    if (!made.in_use)
        return;
    made.line = line;
    for (HeapBlock *old;
         (old = block_before(made.offset + made.span)) && old->offset >= made.offset;)
        g_tree_remove(blocks, GSIZE_TO_POINTER(old->offset));
    add_block(blocks, &made);
    keep_sample(&made);
    live_set_written(runtime.live, (uintptr_t)runtime.heap->address + made.offset, made.bytes,
                     false);
}

static void follow_library(const Instruction *instruction, size_t offset, size_t bytes) {
    if (instruction->opcode != OP_ST)
        return;
    size_t data = offset - offsetof(PtxHeapHeader, mark) + sizeof(PtxHeapHeader);
    HeapBlock *freed = g_tree_lookup(blocks, GSIZE_TO_POINTER(data));
    if (bytes == sizeof(PtxHeapHeader)) {
        note_allocation(read_block(offset), instruction->line);
    } else if (freed) {
        freed->in_use = false;
        freed->freed_line = instruction->line;
        keep_sample(freed);
    }
}

static GString *describe(const Executor *x, const Instruction *instruction, unsigned lane,
                         const HeapBlock *block, size_t offset) {
    bool freed = block && !block->in_use && offset < block->offset + block->bytes;
    GString *text = g_string_new(freed ? "use after free: " : "out of bounds: ");
    describe_thread(x->plan, x->block, x->warp->first_thread + lane, text);
    g_string_append(text, instruction->opcode == OP_LD ? " reads " : " writes ");
    if (!block)
        return g_string_append(text, "the heap before its first block");
    g_string_append_printf(text, "byte %zu of a block from malloc%s, ", offset - block->offset,
                           naming_at(block->line).text);
    if (freed)
        g_string_append_printf(text, "which was freed%s", naming_at(block->freed_line).text);
    else
        g_string_append_printf(text, "which has %s", words_plural(block->bytes, "byte").text);
    return text;
}

static void follow_lane(const Executor *x, const Instruction *instruction, unsigned lane,
                        size_t offset, size_t bytes) {
    const HeapBlock *block = block_before(offset);
    if (block && block->in_use && offset + bytes <= block->offset + block->bytes)
        return;
    if (instruction->is_volatile ||
        (instruction->opcode != OP_LD && instruction->opcode != OP_ST)) {
        follow_library(instruction, offset, bytes);
        return;
    }
    Tally *tally = tally_of(instruction->line);
    if (!tally->count++)
        tally->text = describe(x, instruction, lane, block, offset);
}

static void clear_tally(void *tally) {
    if (((Tally *)tally)->text)
        g_string_free(((Tally *)tally)->text, true);
}

void heap_follow(const Executor *x, const Instruction *instruction, const Region *region,
                 uint32_t lanes) {
    if (!blocks) {
        blocks = tree_new();
        samples = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        tallies = g_array_new(false, false, sizeof(Tally));
        g_array_set_clear_func(tallies, clear_tally);
    }
    if (x->clock <= last_clock) { // a rehearsal has begun, or begun again
        g_array_set_size(tallies, 0);
        reload();
    }
    last_clock = x->clock;
    FOR_EACH_BIT (lane, lanes)
        follow_lane(x, instruction, lane, x->access.address[lane] - region->physical,
                    x->access.bytes);
}

void heap_end_launch(void) {
    if (last_clock == UINT64_MAX)
        return;
    last_clock = UINT64_MAX;
    // What the rehearsal left unwritten may lie elsewhere now.
    live_set_written(runtime.live, (uintptr_t)runtime.heap->address, runtime.heap->bytes, true);
    for (unsigned i = 0; i < tallies->len; i++) {
        Tally *tally = &g_array_index(tallies, Tally, i);
        if (tally->count > 1)
            g_string_append_printf(tally->text, " (%s times)", words_count(tally->count).text);
        session_diagnose(DIAG_OUT_OF_BOUNDS, tally->line, "%s", tally->text->str);
    }
    g_array_set_size(tallies, 0);
}

static gboolean count_leak(void *offset, void *value, void *unused) {
    (void)offset, (void)unused;
    const HeapBlock *block = value;
    if (block->in_use) {
        tally_of(block->line)->count++;
        tally_of(block->line)->bytes += block->bytes;
    }
    return false;
}

void heap_tell_leaks(void) {
    if (!blocks)
        return;
    reload();
    g_tree_foreach(blocks, count_leak, NULL);
    for (unsigned i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        session_diagnose(
            DIAG_LEAK, tally->line,
            "leak: what malloc gives a kernel is never freed (%s in %s); call free in a kernel",
            words_plural(tally->bytes, "byte").text, words_plural(tally->count, "block").text);
    }
    g_array_set_size(tallies, 0);
}

void heap_forget(void) {
    g_clear_pointer(&blocks, g_tree_unref);
    g_clear_pointer(&samples, g_hash_table_unref);
    g_clear_pointer(&tallies, g_array_unref);
}
