// --code: which form of a kernel runs.
#pragma once

#include "front/options.h"
#include "front/reply.h"
#include "isa/program.h"
#include "sim/machine.h"

// Reads a value of --code. SASS is refused without its disassembler, or on narrower warps.
bool code_read(const char *text, const Machine *gpu, Code *code, Diagnostics *diagnostics);

// What a CUDA program's kernels are to run from, if they can.
bool code_for_cuda(const Options *options, const Machine *gpu, Code *code,
                   Diagnostics *diagnostics);

// What is set against a card unless --code is given: SASS where the machine asks for it and the
// tools are here, since that is what the card ran; else CODE_WRITTEN. A tool that is
// missing gets a note, if there is a reply.
Code code_to_compare(const Machine *gpu, Reply *reply);
