// The decoded instruction, which every front end produces and the simulator runs, and the table
// of opcodes that describes it.
#pragma once

#include "isa/bits.h"
#include "isa/type.h"

enum {
    MAX_REGISTERS = 255, // r0 to r254
    MAX_PREDICATES = 15, // p0 to p14
    MAX_BARRIERS = 16,
    MAX_SOURCES = 3,
    MAX_OPERANDS = 1 + MAX_SOURCES,
    MAX_ACCESS_BYTES = 16,    // of a vector load or store
    MAX_FUSED_LOCATIONS = 16, // registers and predicates that instructions which issue together use
    NO_SYMBOL = -1,
};

#define NO_PC UINT32_MAX

#define OPCODE(id, ...) OP_##id,
typedef enum {
#include "isa/opcodes.def"
    OPCODE_COUNT
} Opcode;
#undef OPCODE

// Those that a .s file can have. The rest serve machine code.
#define WRITTEN_OPCODES OP_ADD3

// The dotted words that an opcode takes, in any order, besides its types.
typedef enum {
    MOD_COMPARE = 1 << 0,  // .eq, .lt, ...: one is required
    MOD_ROUND = 1 << 1,    // .rn .rz .rm .rp, where a type is a float
    MOD_INTEGRAL = 1 << 2, // .rni .rzi .rmi .rpi, from a float
    MOD_SAT = 1 << 3,      // .sat: clamps an f32 result to [0, 1], and cvt's to its type's range
    MOD_FTZ = 1 << 4,      // .ftz: f32 denormals count as zero
    MOD_APPROX = 1 << 5,   // .approx: f32 on the special-function unit
    MOD_SPACE = 1 << 6,    // .global .shared .local .const
    MOD_VECTOR = 1 << 7,   // .v2 .v4
    MOD_VOLATILE = 1 << 8, // .volatile
    MOD_SECOND = 1 << 9,   // not a word: "d|p" names a predicate as a second result
    // PTX's spellings, which are accepted and change nothing:
    MOD_LO = 1 << 10,            // .lo
    MOD_SYNC = 1 << 11,          // .sync
    MOD_UNI = 1 << 12,           // .uni
    MOD_SCOPE = 1 << 13,         // .cta .gl .sys
    MOD_ALWAYS_APPROX = 1 << 14, // .approx
} Modifier;

// Which unit an instruction needs. Machine files give each one's latency and rate.
typedef enum {
    TIMING_INTEGER,
    TIMING_MULTIPLY, // of integers
    TIMING_FP32,
    TIMING_FP64,
    TIMING_DIVIDE,
    TIMING_SPECIAL,
    TIMING_CONVERT,
    TIMING_CONTROL,
    TIMING_SHUFFLE,
    TIMING_MEMORY,
    TIMING_COUNT,
    TIMING_ADDER, // only in the table: INTEGER, FP32 or FP64, by the type
} TimingClass;

typedef enum {
    SECTION_BASIC,
    SECTION_ARITHMETIC,
    SECTION_LOGIC,
    SECTION_SPECIAL,
    SECTION_HALF,
    SECTION_MEMORY,
    SECTION_ATOMIC,
    SECTION_WARP,
    SECTION_FLOW,
    SECTION_COUNT
} Section;

typedef struct {
    const char *mnemonic;
    unsigned types;       // a bit for each Type; 0 if the opcode takes none
    const char *operands; // see opcodes.def
    unsigned modifiers;
    TimingClass timing;
    Section section;
    const char *meaning;
} OpcodeInfo;

const OpcodeInfo *opcode_info(Opcode opcode);

// A comparison is the set of outcomes that make it true.
typedef enum {
    COMPARE_NONE = 0,
    COMPARE_LESS = 1,
    COMPARE_EQUAL = 2,
    COMPARE_GREATER = 4,
    COMPARE_UNORDERED = 8, // floats only: either side is a NaN
    COMPARE_COUNT = 15,
} Compare;

typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_COUNT } Rounding;

typedef enum {
    SPACE_GENERIC, // whichever holds the array or address
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_CONST,
    SPACE_COUNT
} Space;

// Read-only 32-bit registers: CUDA's name, PTX's name, meaning.
#define SPECIALS(X)                                                                                \
    X(THREAD_X, "threadIdx.x", "tid.x", "the thread's place in its block")                         \
    X(THREAD_Y, "threadIdx.y", "tid.y", NULL)                                                      \
    X(THREAD_Z, "threadIdx.z", "tid.z", NULL)                                                      \
    X(BLOCK_X, "blockIdx.x", "ctaid.x", "the block's place in the grid")                           \
    X(BLOCK_Y, "blockIdx.y", "ctaid.y", NULL)                                                      \
    X(BLOCK_Z, "blockIdx.z", "ctaid.z", NULL)                                                      \
    X(BLOCK_DIM_X, "blockDim.x", "ntid.x", "the size of a block, in threads")                      \
    X(BLOCK_DIM_Y, "blockDim.y", "ntid.y", NULL)                                                   \
    X(BLOCK_DIM_Z, "blockDim.z", "ntid.z", NULL)                                                   \
    X(GRID_DIM_X, "gridDim.x", "nctaid.x", "the size of the grid, in blocks")                      \
    X(GRID_DIM_Y, "gridDim.y", "nctaid.y", NULL)                                                   \
    X(GRID_DIM_Z, "gridDim.z", "nctaid.z", NULL)                                                   \
    X(WARP_SIZE, "warpSize", "warpSize", "the lanes in a warp")                                    \
    X(LANE, "laneid", "laneid", "the thread's lane in its warp")                                   \
    X(WARP, "warpid", "warpid", "the warp's number in its block")                                  \
    X(CLOCK, "clock", "clock", "the cycles since the launch began")                                \
    X(CLOCK_HIGH, "clock_hi", "clock_hi", "the upper 32 bits of that count")                       \
    X(SM, "smid", "smid", "the number of the SM that runs the thread; 0 on a CPU, or untimed")

#define X(id, name, ptx_name, meaning) SPECIAL_##id,
typedef enum { SPECIALS(X) SPECIAL_COUNT } Special;
#undef X

// Whether it depends on when or where the thread runs, and so is read afresh each time.
static inline bool special_changes(Special special) {
    return special >= SPECIAL_CLOCK;
}

const char *compare_name(Compare compare);     // "lt", "geu", ...
const char *rounding_name(Rounding rounding);  // "rn", ...
const char *space_name(Space space);           // "global", ...; "" for SPACE_GENERIC
const char *special_name(Special special);     // "threadIdx.x", ...
const char *special_ptx_name(Special special); // "tid.x", ...

typedef enum {
    OPERAND_NONE,
    OPERAND_REGISTER,  // the first, where the operand takes several
    OPERAND_PREDICATE, // `index`
    OPERAND_IMMEDIATE, // `bits`, zero above a 32-bit register's width; 0 or 1 for a predicate
    OPERAND_CONSTANT,  // slot `index` of the launch's constant bank
    OPERAND_SPECIAL,   // `index` is a Special
} OperandKind;

typedef struct {
    OperandKind kind;
    bool absolute; // |r0|
    bool negated;  // -r0, -|r0| or !p0
    uint32_t index;
    uint64_t bits;
} Operand;

typedef struct {
    Opcode opcode;
    Type type;
    Type from_type; // cvt's second type
    Compare compare;
    Rounding rounding;
    Space space;     // as written; see symbol_space() for an array's own
    unsigned vector; // elements that ld or st moves: 1, 2 or 4; 1 for other opcodes
    bool integral;   // rounds to a whole number; always so from a float to an integer
    bool saturate, flush_to_zero, approximate, is_volatile;

    Operand guard; // OPERAND_NONE: every lane
    Operand dst[2];
    Operand src[MAX_SOURCES]; // a memory operand's index or address is src[0]; a label, too,
                              // as an immediate that holds the instruction's index
    int symbol;               // the array that a memory operand names, or NO_SYMBOL for an address
    int32_t offset;           // added to src[0]: elements of an array, bytes of an address

    // The rest is not encoded.
    int line;
    TimingClass timing;
    bool fused; // arithmetic that issues with the previous instruction, in the same slot
    // The memory operand is a 32-bit byte offset in shared or local memory, or among the
    // parameters, and `symbol` is the array that it should fall in.
    bool by_offset;
    // A shuffle's selector has PTX's bounds too: the last lane in its second byte, and the mask of
    // the bits that number a segment in its third.
    bool bounded;
    // PTX's memory orders, which matter only to the search for races: .relaxed or .acquire makes
    // a load atomic, and .release is a fence before the access, for the grid or only the block.
    bool is_atomic_load, releases_to_grid, releases_to_block;
    // For machine code:
    uint8_t prepared; // this many of the parts fused to it run before it, to make its operands
    uint8_t setting;  // a truth table or a shift; see opcodes.def
    uint8_t inverted; // a bit for each term of a sum
    Operand carry;    // a predicate; none is false
    bool converged;   // a warp operation among the running lanes, which waits for no others
    bool keeps_turn;  // closes a loop that never gives way to the warp's other lanes
    // From flow_analyse():
    uint32_t join; // where lanes that part at this branch or call meet again, or NO_PC
    bool is_join;
    bool may_spin; // closes a loop that may be waiting for another thread
} Instruction;

// An instruction with nothing set but its opcode.
Instruction instruction_blank(Opcode opcode);

static inline bool instruction_is_guarded(const Instruction *instruction) {
    return instruction->guard.kind != OPERAND_NONE;
}

// The pc that a branch, a call or a join names.
static inline uint32_t instruction_target(const Instruction *instruction) {
    return (uint32_t)instruction->src[0].bits;
}

typedef enum { ROLE_RESULT, ROLE_SOURCE, ROLE_MEMORY, ROLE_LABEL } Role;

typedef struct {
    Role role;
    unsigned index;     // into dst for ROLE_RESULT, else into src
    Type type;          // for ROLE_MEMORY: s32 with an array's index, u64 with an address
    unsigned registers; // in a row: 2 for a 64-bit value, times the vector's length
    bool optional;
} OperandSlot;

// The operands in the order they are written, without dst[1]. Returns how many.
unsigned instruction_slots(const Instruction *instruction, OperandSlot slots[MAX_OPERANDS]);

// The class that the opcode, types and modifiers imply.
TimingClass instruction_timing(const Instruction *instruction);

// Floating-point operations for each thread that executes it.
unsigned instruction_flops(const Instruction *instruction);

bool opcode_reads_memory(Opcode opcode);
bool opcode_writes_memory(Opcode opcode);
// Whether a thread that executes it never simply goes on to the next instruction.
bool opcode_leaves(Opcode opcode);

// Registers and predicates in one numbering, for analyses that treat them alike.
// Machine code has further registers: see MachineRegisters.
enum { FIRST_PREDICATE = MAX_REGISTERS + 145, LOCATION_COUNT = FIRST_PREDICATE + MAX_PREDICATES };

// -1 unless it is a register or a predicate.
int operand_location(const Operand *operand);

typedef struct {
    unsigned read_count, write_count;
    uint16_t reads[8], writes[5];
} Uses;

Uses instruction_uses(const Instruction *instruction);
