// What the parts of the PTX writer share while they translate one kernel.
#pragma once

#include "isa/ptx/write.h"

// PTX has no register pairs: r2 and r3 are %r2 and %r3, and their pair is %rd2. Where a kernel uses
// both views, each write is copied to the other, and ptxas drops the copies that nothing reads.
typedef enum { VIEW_WORDS = 1, VIEW_PAIR = 2, VIEW_BOTH = 3 } View;

typedef enum {
    TEMPORARY_WORD,
    TEMPORARY_INTEGER,
    TEMPORARY_PAIR,
    TEMPORARY_PREDICATE,
    TEMPORARY_KINDS
} Temporary;

typedef struct {
    const Program *program;
    const Kernel *kernel;
    unsigned capability;
    bool with_lines;
    // Over all of the kernel's launches:
    uint64_t most_threads;
    bool has_partial_warp, has_flat_blocks;

    GString *body;
    GStringChunk *texts;
    uint8_t views[(MAX_REGISTERS + 1) / 2]; // of each pair
    unsigned temporaries[TEMPORARY_KINDS];
    unsigned calls;
    unsigned carried; // a bit for each predicate that a loop hands from one trip to the next
    bool uses_halves;
    bool points_outside_global; // it takes the address of a shared or local array

    const Instruction *at;
    // Of the instructions before it:
    unsigned calls_written;
    uint32_t all_lanes_from; // the pc up to which they may have sent some lanes elsewhere
} PtxWriter;

// operand.c. A text lasts until the next instruction has been written.

const char *ptx_text(PtxWriter *w, const char *format, ...) G_GNUC_PRINTF(2, 3);

// One statement, without its semicolon. The second takes the current instruction's guard.
void ptx_emit(PtxWriter *w, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ptx_emit_guarded(PtxWriter *w, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ptx_label(PtxWriter *w, const char *label);

const char *ptx_temporary(PtxWriter *w, Type type);

// Emits "operation t, operands" for a new temporary t of that type, and returns t.
const char *ptx_compute(PtxWriter *w, Type type, const char *operation, const char *operands, ...)
    G_GNUC_PRINTF(4, 5);

Type ptx_bits_type(Type type); // b32 or b64; a predicate stays one
const char *ptx_register(PtxWriter *w, unsigned index, Type type);
const char *ptx_special(PtxWriter *w, Special special);
const char *ptx_symbol(PtxWriter *w, unsigned symbol); // the register that holds its address
const char *ptx_parameter(PtxWriter *w, PtxParameter parameter); // without the register's '%'

// The current instruction's operands. A source's sign and absolute value are applied first; the
// second form is never an immediate.
const char *ptx_source(PtxWriter *w, unsigned index, Type type);
const char *ptx_source_register(PtxWriter *w, unsigned index, Type type);
const char *ptx_source_integer(PtxWriter *w, unsigned index, Type type); // nor an untyped register
const char *ptx_operand(PtxWriter *w, const OperandSlot *slot);

// Each writes the current instruction.
void ptx_write_arithmetic(PtxWriter *w);
void ptx_write_access(PtxWriter *w);
void ptx_write_half(PtxWriter *w);
void ptx_write_half_atomic(PtxWriter *w, const char *space, const char *address);
void ptx_write_lea(PtxWriter *w);
void ptx_write_control(PtxWriter *w);
void ptx_write_warp_operation(PtxWriter *w);

// loop.c. The first returns the predicates that each instruction must fetch, as bits.
uint16_t *ptx_find_carried_predicates(PtxWriter *w);
void ptx_fetch_carried(PtxWriter *w, unsigned predicates);
void ptx_keep_carried(PtxWriter *w); // after the current instruction

// start.c: declarations and the code that gives a thread the simulator's first state.
void ptx_write_parameters(PtxWriter *w, GString *out);
void ptx_write_declarations(PtxWriter *w, GString *out);
void ptx_write_start(PtxWriter *w);

// Marks what a thread that goes from `first` to `last` may read before it has written it.
void ptx_find_early_reads(const Kernel *kernel, uint32_t first, uint32_t last,
                          bool early[LOCATION_COUNT]);
