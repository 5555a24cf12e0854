// Recorded issues, in words.
#pragma once

#include "viz/views/history.h"

enum { USUAL_DIGITS = 4, EXACT_DIGITS = 9 };

Words words_kernel_location(const Kernel *kernel, unsigned location); // "UR4" in machine code
Words words_location(unsigned location);                              // "r3", "p0"
Words words_instruction(const History *history, uint32_t pc);         // "@p0 bra line 28"
Words words_mnemonic(const Instruction *instruction);                 // "ld.f32"
Words words_value(Type type, uint64_t bits, int digits);              // "-3", "2.0", "true"

// " · launch 2 of 5: reduce", or nothing if there is only one.
Words words_launch(const History *history);

// Of a launch: "thread 5 of block 2", "threads 32–63 of block 2".
Words words_threads(const Launch *launch, Threads threads, unsigned lanes);

// What a memory instruction touched: "A[5]", "A[96..127]", "A[0, 32, …]".
Words words_elements(const Record *record);

// These are of its first active lane. A source comes with any sign that the instruction gives it.
Words words_source(const Instruction *instruction, const Record *record, unsigned source);
Words words_result(const Instruction *instruction, const Record *record);

// What it computes, from the record's values or else from the letters a, b and c: "2.0 + 3.0".
Words words_sum(const Instruction *instruction, const Record *record);
