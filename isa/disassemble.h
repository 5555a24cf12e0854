// Instructions and whole programs as the text that would assemble to them.
#pragma once

#include "isa/program.h"

// Appends one instruction, such as "@p0 ld.f32 r1, A[r0 + 1]". The label of instruction 7 is "L7".
void disassemble_instruction(const Kernel *kernel, uint32_t pc, GString *out);

// The same, or for a kernel from SASS, the machine instruction that it is part of.
void disassemble_as_run(const Kernel *kernel, uint32_t pc, GString *out);

// The same for a reader who has the source in view: a branch names its target's line.
void disassemble_beside_source(const Program *program, const Kernel *kernel, uint32_t pc,
                               GString *out);

// Where a machine instruction's first part is.
uint32_t kernel_listed_pc(const Kernel *kernel, uint32_t pc);

// An instruction's three parts, for a caller that sets them in columns: "@p0 ", "ld.f32" and " r1,
// A[r0 + 1]".
void disassemble_guard(const Instruction *instruction, GString *out);
void disassemble_mnemonic(const Instruction *instruction, GString *out);
void disassemble_operands(const Kernel *kernel, const Instruction *instruction, GString *out);

// Appends a complete .s file, with a comment where diverged lanes meet again. `with_encoding` adds
// each instruction's pc and 128-bit word as comments, and each kernel's literal pool.
void disassemble_program(const Program *program, bool with_encoding, GString *out);

// Appends a compiled kernel, with each of the program's lines as a comment above its instructions.
void disassemble_with_source(const Program *program, const Kernel *kernel, GString *out);

// Appends a kernel from SASS: each of the program's lines, and under it its PTX beside its SASS.
void disassemble_side_by_side(const Program *program, const Kernel *kernel, GString *out);

// Appends the comment that stands for a line of the program.
void disassemble_source_line(const Program *program, int line, GString *out);
