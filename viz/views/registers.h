// Which of a thread's registers are worth showing, and the type that each was written as.
#pragma once

#include "viz/views/issue_words.h"

typedef struct {
    unsigned location;    // the first of a pair, for a 64-bit type
    Type type;            // TYPE_NONE if nothing has written it yet
    const Record *writer; // the latest, if the history has it
} Register;

typedef struct {
    unsigned count, left_out;
    Register at[LOCATION_COUNT];
} Registers;

// Up to `most`, in order: those that the code nearest before `pc + ahead` uses. The writes that
// count are those before `pc`, and those that the history has seen finish.
void registers_list(Registers *list, const History *history, Threads threads, uint32_t pc,
                    unsigned ahead, unsigned most);

uint64_t register_bits(const Plan *plan, const Warp *warp, Register reg, unsigned lane);

bool instruction_reads(const Instruction *instruction, unsigned location);
