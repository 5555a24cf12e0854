#include "tests/isa_asm_support.h"

#include <string.h>

TEST(a_wrong_instruction_gets_one_message_that_names_the_fix) {
    static const char *const cases[][2] = {
        {"p0 exit", "2:1: a guard starts with '@', as in '@p0 exit'"},
        {"  ad.s32 r0, r0, 1", "2:3: unknown instruction 'ad'; did you mean 'add'?"},
        {"jmp top", "did you mean 'bra'?"},
        {"add r0, r0, 1", "'add' needs a type, as in add.f32"},
        {"add.i32 r0, r0, 1", "2:5: 'add' has no type or modifier '.i32'; did you mean 's32'?"},
        {"add.b32 r0, r0, 1", "'add' has no .b32 form; it takes .u32, .s32, .f32,"},
        {"ld.gloabl.f32 r0, A[0]", "did you mean 'global'?"},
        {"shfl.b32 r0, r0, 1", "'shfl' must be shfl.idx, shfl.up, shfl.down or shfl.bfly"},
        {"cvt.f32 r0, r1", "'cvt' needs two types"},
        {"cvt.rn.s32.f32 r0, r1", "use .rni"},
        {"cvt.rni.f64.f32 r0, r1", "'.rni' rounds a float to an integer type"},
        {"add.rz.rm.f32 r0, r0, 1", "'.rm' cannot go with '.rz'"},
        {"add.sat.s32 r0, r0, 1", "'.sat' only goes with .f32"},
        {"div.approx.f64 r0, r0, 1", "'.approx' only goes with .f32"},
        {"setp.s32 p0, r0, 1", "needs a comparison"},
        {"setp.ltu.s32 p0, r0, 1", "only compares floats"},
        {"setp.lt.b32 p0, r0, 1", "bits are only .eq or .ne"},
        {"ld.v4.f64 r0, [r8]", "more than 16 bytes"},
        {"add.s32 r0, 1", "'add.s32' takes 3 operands, as in 'add.s32 r0, r1, r2'"},
        {"add.s32 r0 r1 r2", "expected ',' between operands"},
        {"mov.s32 r0, #5", "'#' starts a comment"},
        {"r0 = 1", "there is no assignment"},
        {"/* note */", "there are no /* */ comments"},
        {"@r0 exit", "r0 holds a number, but a predicate such as p0 is needed"},
        {"add.s32 r0, p0, 1", "p0 is a predicate"},
        {"mov.s32 r255, 0", "the registers are r0 to r254"},
        {"@p15 exit", "the predicates are p0 to p14"},
        {"mov.f64 r3, 0", "named by the even one: use r2 or r4"},
        {"mov.f64 r254, 0", "the last is r254"},
        {"ld.v2.f32 {r0, r2}, A[0]", "write {r0, r1}"},
        {"st.v2.f32 A[0], 0", "expected a register"},
        {"add.s32 r0|p0, r0, 1", "no second result"},
        {"and.b32 r0, -r0, 1", "bits have no sign"},
        {"add.u32 r0, |r0|, 1", "needs a signed or float operand"},
        {"add.f32 r0, A[r1], 1", "load the element into a register first"},
        {"add.f32 A[r1], r0, 1", "only st writes it to memory"},
        {"st.f32 r0, A[r1]", "the place in memory first"},
        {"mov.s32 r0, r1 + 1", "an instruction of its own"},
        {"mov.s32 r0, 2 * n", "'n' is not a constant"},
        {"mov.s32 r0, %threadidx", "did you mean '%threadIdx.x'?"},
        {"mov.s32 r0, threadIdx.x", "write %threadIdx.x"},
        {"mov.f32 r0, %tid.x", "'cvt.f32.u32 r0, %tid.x'"},
        {"mov.s32 r0, N/3", "s32 needs a whole number"},
        {"mov.s32 r0, 1 << 32", "does not fit in s32"},
        {"mov.s32 r0, -2147483649", "does not fit in s32"},
        {"mov.u64 r0, 18446744073709551616", "does not fit in u64"},
        {"st.u8 [r0], 256", "does not fit in u8"},
        {"mov.f32 r0, 1e39", "does not fit in f32"},
        {"mov.s32 r0, 0f3F800000", "the bits of an f32"},
        {"mov.pred p0, 2", "a predicate is 0 or 1"},
        {"mov.s32 r0, \u22121", "2:13: '\u2212' (U+2212) is a Unicode minus sign"},
        {"mov.s32\u200B r0, 1", "invisible character (U+200B)"},
        {"bar.sync 16", "numbered 0 to 15"},
        {"ld.f32 r0, A[r0][r1]", "one index, in row-major order"},
        {"ld.f32 r0, A[r0, r1]", "one index, in row-major order"},
        {"ld.f32 r0, A[r0 + r1]", "one register plus or minus a constant"},
        {"ld.f32 r0, A[N - r0]", "one register plus or minus a constant"},
        {"ld.f32 r0, A[r0 * 2]", "one register plus or minus a constant"},
        {"ld.f32 r0, A[r0 + 0.5]", "must be a whole number"},
        {"ld.f32 r0, [A + r0]", "goes before the brackets"},
        {"ld.f32 r0, [64]", "an address is a pair of registers"},
        {"ld.f32 r0, A[index]", "keep a variable in a register"},
        {"lea r2, [r4]", "an element of an array"},
        {"ld.f32 r0, a[0]\nld.f32 r0, a[1]", "unknown array 'a'; did you mean 'A'?"},
        {"ld.s32 r0, A[0]", "'A' holds f32, but is accessed as s32"},
        {"ld.shared.f32 r0, A[0]", "'A' is in global memory"},
        {"st.f32 K[0], 1", "kernels cannot write"},
        {"st.const.f32 [r0], 1", "kernels cannot write"},
        {".local s s32[1]\nred.add.s32 s[0], 1", "has no atomics"},
        {"ld.f64 r0, x[0]", "as 'x' on line 2: 'X' holds f32, but is accessed as f64"},
        {"ld.f32 r0, n[0]", "'k' uses 'n' as an array, but this is a number"},
        {"mov.s32 r0, x", "'k' uses 'x' as a number, but this is an array"},
        {"mov.pred p0, n", "'k' reads 'n' as pred"},
        {"ld.f32 r0, x[x]", "used above as an array"},
        {"loop: bra lop", "unknown label 'lop'; did you mean 'loop'?"},
        {"bra 1b", "no label '1:' above"},
        {"1: bra 1f", "no label '1:' below"},
        {"1: bra 1", "needs a direction"},
        {"bra p0, top", "'@p0 bra label'"},
        {".repeat t, 3\ntop: nop\n.end", "use a numeric label"},
        {".repeat t, 100\n1: oops.s32 t\nbra 1b\n.end", "unknown instruction"},
        {".repeat t, 0.5\nmov.s32 r0, t\n.end", "a count must be a whole number"},
        {".shared A f32[4]", "'A' is already declared on line 4"},
        {".shared s f32[0]\nld.f32 r0, s[0]", "a size must be at least 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = around_code(cases[i][0]);
        check_refused(source, cases[i][1]);
    }
}

TEST(a_wrong_directive_gets_one_message_that_names_the_fix) {
    static const char *const cases[][2] = {
        {".parm M = 1\n.in B f32[M]", "unknown directive '.parm'; did you mean '.param'?"},
        {".param M = size\n.in B f32[M]\n.expect B[i] = 0", "unknown name 'size'"},
        {".global B f32[1]\n.expect B[0] = 0", "did you mean '.inout'?"},
        {".param R1 = 1", "'R1' is a register"},
        {".param M = random", "only be used in an array's formula"},
        {".param M = cel(1)", "did you mean 'ceil'?"},
        {".param M = pow(2)", "pow() takes 2 arguments"},
        {".param M = min(1, 2, 3)", "or a new variable, a count and a formula"},
        {".param M = A[0]", "a constant is needed here"},
        {".in B float[4]", "did you mean 'f32'?"},
        {".in B b32[4]", "unknown element type"},
        {".in B f32[2, 2]", "f32[M][N]"},
        {".in B f32[5/2]", "this is 2.5"},
        {".in B f32[2] = {1, 2, 3}", "needs 2 values in this list, but it has 3"},
        {".in B f32[2][2] = {{1},\n{2, 3, 4}}", "needs 2 values in this list, but it has 1"},
        {".in B f32[2] = {1, 2", "this '{' has no '}'"},
        {".in B u8[1] = {256}", "'B' holds u8"},
        {".in B u64[1] = {9007199254740993}", "would round this"},
        {".param i = 2\n.in B f32[2] = i", "both an index of this formula and declared"},
        {".in B f32[2] = B[0]", "unknown name 'B'"},
        {".expect A[i][j][k] = 0", "takes 2 indices"},
        {".expect A[i, j] = 0", "A[i][j]"},
        {".expect A[0] = other", "a claim's variable must be a whole index"},
        {".expect A[0]", "expected a comparison"},
        {".expect A[0] < 1 && A[1] < 1", "a claim makes one comparison"},
        {".expect A[0] < 1 tol=1", "only goes with '='"},
        {".expect A[i] = sum(i, 2, 1)", "already a variable"},
        {".require cycles < A[0]", "check the array 'A' with .expect"},
        {".launch kernal", "did you mean 'kernel'?"},
        {".launch kernel(1)", "takes 0 arguments"},
        {".launch kernel grid=5/2", "round it with ceil()"},
        {".launch kernel block=(1, 0)", "must be at least 1"},
        {".launch kernel grid=(1, 1, 1, 1)", "at most three parts"},
        {".launch kernel threads=4", "expected 'grid=' or 'block='"},
        {".kernel kernel", "already a kernel"},
        {".kernel other", "'other' is never launched"},
        {".kernel other(r0, n)\nmov.s32 r0, n\n.launch other(1, 2)", "'r0' is a register"},
        {".repeat t, 2\n.launch kernel", "this .repeat has no .end"},
        {".repeat 2\n.end", "takes a variable and a count"},
        {".repeat t, 2\n.tmp T f32[1]\n.end\n.expect T[0] = 0", "cannot be inside .repeat"},
        {".end", "a kernel needs no .end"},
        {"nop\nexit", "outside any kernel"},
        {"__global__ void f() {\n}", "this is CUDA C"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source =
            g_strconcat(".in A f32[2][2]\n", cases[i][0], "\n.kernel kernel\n.launch kernel", NULL);
        check_refused(source, cases[i][1]);
    }
    check_refused("", "this file has no kernel");
}

TEST(errors_come_several_at_a_time_in_the_order_of_their_lines) {
    g_autofree char *errors =
        errors_of(".kernel k\nbra away\nnop 1\n.param 3\n.launch k", STATUS_BAD_INPUT);
    CHECK_TEXT(errors,
               "2:5: unknown label 'away'; mark a line of this kernel with 'away:'\n"
               "3:5: 'nop' takes no operands\n"
               "4:8: expected a name for a parameter (letters, digits and _), but found '3'");
}

// `part` may hold one %u, which counts the times.
static char *repeated(const char *start, const char *part, unsigned times) {
    GString *source = g_string_new(start);
    const char *number = strstr(part, "%u");
    for (unsigned i = 0; i < times; i++)
        if (number)
            g_string_append_printf(source, "%.*s%u%s", (int)(number - part), part, i, number + 2);
        else
            g_string_append(source, part);
    return g_string_free(source, false);
}

TEST(errors_stop_at_twenty) {
    g_autofree char *source = repeated(".kernel k\n", "oops\n", 100);
    g_autofree char *errors = errors_of(source, STATUS_BAD_INPUT);
    CHECK_CONTAINS(errors, "\n21:1:");
    CHECK(!strstr(errors, "\n22:1:"));
}

TEST(each_limit_is_refused_by_name) {
    static const struct {
        const char *start, *part;
        unsigned times;
        const char *message;
    } cases[] = {
        {".param N = ", "(", 10000, "operators deep"},
        {".param N = ", "-", 10000, "operators deep"},
        {".param N = ", "1?1:", 10000, "operators deep"},
        {".in A f32[2] = i", "+i", 10000, "operators deep"},
        {".param N", "N", 200, "at most 127 characters"},
        {".param N = sum(k, 1e12, k)", "", 0, "too long to compute"},
        {".in A f32[65536][32768]", "", 0, "at most 2147483647 elements"},
        {".in A f32", "[1]", 5, "at most 4 dimensions"},
        {"", ".in A%u f32[1]\n", 2001, "at most 2000 arrays"},
        {"", ".kernel k%u\n", 1001, "at most 1000 kernels"},
        {"", ".repeat t%u, 1\n", 33, "at most 32 deep"},
        {".repeat t, 1e18\n.end", "", 0, "may unroll at most"},
        {".repeat t, 9999\n.repeat u, 9999\n.end\n.end", "", 0, "may unroll at most"},
        {".kernel k\n.repeat t, 100001\nnop\n.end", "", 0, "at most 100000 instructions"},
        {".kernel k\n.repeat t, 100001\n.launch k\n.end", "", 0, "at most 100000 launches"},
        {".kernel k\n", ".local s%u u8[1]\n", 256, "at most 255 arguments and arrays"},
        {".kernel k\n.shared s f64[1 << 30]", "", 0, "bytes of shared memory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = repeated(cases[i].start, cases[i].part, cases[i].times);
        g_autofree char *errors = errors_of(source, STATUS_LIMIT);
        CHECK_CONTAINS(errors, cases[i].message);
    }
}
