// The searches of a kernel's control-flow graph, against their definitions on random graphs.
#include "isa/flow_graph.h"
#include "tests/test.h"

enum { LENGTH = 24, GRAPHS = 500 };

static void scramble(Instruction code[LENGTH], uint32_t seed) {
    static const Opcode opcodes[] = {OP_NOP, OP_BRA, OP_BRA, OP_BRA, OP_CALL, OP_EXIT};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (Instruction *at = code; at < code + LENGTH; at++) {
        *at = instruction_blank(opcodes[g_rand_int(random) % G_N_ELEMENTS(opcodes)]);
        at->src[0].bits = g_rand_int(random) % LENGTH;
        if (g_rand_int(random) % 4)
            at->guard.kind = OPERAND_PREDICATE;
    }
    code[LENGTH - 1] = instruction_blank(OP_EXIT);
}

// Adds to `seen` a bit for each pc that a walk from `pc` comes to, and bit LENGTH for the end.
static uint32_t walk(const Instruction *code, uint32_t pc, uint32_t seen, bool into_calls) {
    if (seen >> pc & 1)
        return seen;
    seen |= 1U << pc;
    Opcode opcode = code[pc].opcode;
    if (opcode == OP_BRA || (opcode == OP_CALL && into_calls))
        seen = walk(code, instruction_target(&code[pc]), seen, into_calls);
    if (instruction_is_guarded(&code[pc]) || opcode == OP_NOP || opcode == OP_CALL)
        return walk(code, pc + 1, seen, into_calls);
    return opcode == OP_EXIT ? seen | 1U << LENGTH : seen;
}

// A bit for each other instruction without which no path from `pc` ends.
static uint32_t unavoidable(const Instruction *code, uint32_t pc) {
    uint32_t found = 0;
    for (uint32_t other = 0; pc < LENGTH && other < LENGTH; other++)
        if (other != pc && !(walk(code, pc, 1U << other, false) >> LENGTH))
            found |= 1U << other;
    return found;
}

TEST(the_post_dominator_is_the_first_instruction_that_no_path_avoids) {
    Instruction code[LENGTH];
    for (uint32_t seed = 0; seed < GRAPHS; seed++) {
        scramble(code, seed);
        g_autofree uint32_t *after =
            flow_post_dominators(&(Kernel){.code = code, .length = LENGTH});
        for (uint32_t pc = 0; pc < LENGTH; pc++) {
            bool ends = walk(code, pc, 0, false) >> LENGTH;
            REQUIRE(ends == (after[pc] != NO_PC));
            REQUIRE(!ends || (unavoidable(code, pc) | 1U << LENGTH) ==
                                 (unavoidable(code, after[pc]) | 1U << after[pc] | 1U << LENGTH));
        }
    }
}

TEST(a_mark_spreads_to_each_instruction_that_leads_to_it) {
    Instruction code[LENGTH];
    for (uint32_t seed = 0; seed < GRAPHS; seed++) {
        scramble(code, seed);
        bool marked[LENGTH] = {0};
        marked[seed % LENGTH] = true;
        flow_mark_leading(&(Kernel){.code = code, .length = LENGTH}, marked);
        for (uint32_t pc = 0; pc < LENGTH; pc++)
            REQUIRE(marked[pc] == (walk(code, pc, 0, true) >> seed % LENGTH & 1));
    }
}
