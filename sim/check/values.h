// Follows uninitialised values through registers and memory. To load or copy one is no error, since
// padding and unused halos are. It is reported, at the line that first read it, when it steers a
// branch, forms an address, is printed, or goes into a result in global memory.
#pragma once

#include "sim/check/rehearsal.h"

typedef enum {
    SOURCE_REGISTER,
    SOURCE_ABSENT_LANE, // that a shuffle read from
    SOURCE_MEMORY,
} SourceKind;

// A place in the program where uninitialised values come from.
typedef struct {
    SourceKind kind;
    int line;
    bool is_cuda;
    Space space;
    Array array; // of a register, only the name
} Source;

// A Provenance is the number of a Source, from 1; whether arithmetic has changed the value since;
// and a byte's offset in the array, or a lane.
enum { ORIGIN_SOURCE_SHIFT = 41 };
#define ORIGIN_COMPUTED (UINT64_C(1) << 40)

static inline bool origins_share_source(Provenance a, Provenance b) {
    return !((a ^ b) >> ORIGIN_SOURCE_SHIFT);
}

Provenance origin_new(Checker *checker, Site *site, const Source *source, uint64_t offset);

// Counts a use. Returns the defect if it is new, for the caller to append what the use was.
Defect *origin_report(Checker *checker, const Program *program, Provenance origin, uint64_t count);

// Before an instruction that has unset sources in its active lanes.
void values_follow(Checker *checker, const Op *op, Site *site, uint32_t mask);

// After a load, or before a store or an atomic.
void values_load(Checker *checker, const Touch *touch);
void values_write(Checker *checker, const Touch *touch);

// Lanes at a warp operation, and groups of which some say where each of them is.
typedef struct {
    uint32_t lanes;
    const Group *groups, *end;
} Gathering;

static inline const Op *gathering_op(const Plan *plan, const Gathering *gathering, size_t lane) {
    const Group *group = gathering->groups;
    while (group + 1 < gathering->end && !(group->lanes >> lane & 1))
        group++;
    return &plan->ops[group->pc];
}

// Before the operation gives its results.
void values_meet(Checker *checker, const Gathering *gathering);

// After a printf, whose values were at `address` in each lane.
void values_print(Checker *checker, const Op *op, uint32_t mask, const uint64_t *address);

// Below, for values.c and values_memory.c: registers are numbered as scoreboard entries.

static inline unsigned register_entry(const Operand *operand, unsigned word) {
    return operand->kind == OPERAND_REGISTER ? 1 + operand->index + word : 0;
}

Provenance values_origin(Checker *checker, const Op *op, unsigned entry, size_t lane);

// Has a place for each lane of the selected warp. Fill in those that are then made unset.
Provenance *values_origins(Checker *checker, unsigned entry);
void values_unset(Checker *checker, unsigned entry, uint32_t lanes);

// `origins` is by lane. `use` completes "thread 5 of block 0 ...", and is followed by the element
// of `store`, if any.
void values_report(Checker *checker, const Op *op, const Provenance *origins, uint32_t lanes,
                   const char *use, const Touch *store);
