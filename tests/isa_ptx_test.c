// The translation to PTX. card_answers_test.c checks what it computes on a card.
#include "isa/assemble.h"
#include "isa/ptx/write.h"
#include "sim/bundle.h"
#include "tests/command.h"
#include "tests/edge_program.h"
#include "tests/feature_programs.h"
#include "tests/later_program.h"
#include "tests/random_program.h"
#include "tests/test.h"

#include <string.h>

static char *translate(const char *source, unsigned capability) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = assemble("test.s", source, NULL, 0, diagnostics);
    REQUIRE(program != NULL);
    GString *ptx = g_string_new(NULL);
    ptx_write(program, capability, ptx);
    return g_string_free(ptx, false);
}

static char *translate_code(const char *code, unsigned capability) {
    g_autofree char *source =
        g_strdup_printf(".inout A f32[64]\n.launch k grid=1 block=32\n.kernel k\n%s\nexit\n", code);
    return translate(source, capability);
}

static bool has_ptxas(void) {
    g_autofree char *path = g_find_program_in_path("ptxas");
    if (!path)
        test_skip("ptxas, from the CUDA Toolkit, is not on the PATH");
    return path != NULL;
}

static void check_ptxas_accepts(const char *name, const char *source, unsigned capability) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autofree char *ptx = translate(source, capability);
    g_autofree char *file = g_strconcat(name, ".ptx", NULL);
    g_autofree char *complaints = NULL;
    scratch_write(folder, file, ptx);
    int status = -1;
    g_spawn_sync(folder, (char *[]){"ptxas", "-arch=sm_90", file, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, NULL, &complaints, &status, NULL);
    CHECK_TEXT(complaints, "");
    CHECK_EQUAL(status, 0);
}

TEST(ptxas_accepts_every_bundled_program) {
    if (!has_ptxas())
        return;
    g_auto(GStrv) names = bundle_names(BUNDLE_PROGRAMS);
    for (char **name = names; *name; name++) {
        g_autoptr(Source) source = bundle_open(BUNDLE_PROGRAMS, *name);
        check_ptxas_accepts(*name, source->text, PTX_NEWEST_CAPABILITY);
    }
}

TEST(ptxas_accepts_the_instructions_that_serve_cuda) {
    if (has_ptxas())
        check_ptxas_accepts("later", later_program, PTX_NEWEST_CAPABILITY);
}

TEST(ptxas_accepts_random_programs_and_every_feature) {
    if (!has_ptxas())
        return;
    for (uint32_t seed = 0; seed < 6; seed++) {
        g_autofree char *source = random_program(seed, 100);
        check_ptxas_accepts("random", source,
                            seed % 2 ? PTX_OLDEST_CAPABILITY : PTX_NEWEST_CAPABILITY);
    }
    for (const FeatureProgram *feature = feature_programs; feature->name; feature++)
        check_ptxas_accepts(feature->name, feature->source, PTX_NEWEST_CAPABILITY);
}

TEST(ptxas_accepts_what_stands_in_for_an_old_cards_missing_instructions) {
    if (!has_ptxas())
        return;
    static const Instruction missing[] = {{.opcode = OP_TANH, .type = TYPE_F32},
                                          {.opcode = OP_ATOM_ADD, .type = TYPE_F64}};
    for (size_t i = 0; i < G_N_ELEMENTS(missing); i++) {
        Instruction instruction = instruction_blank(missing[i].opcode);
        instruction.type = missing[i].type;
        g_autofree char *source = edge_program(&instruction);
        check_ptxas_accepts("old", source, PTX_OLDEST_CAPABILITY);
    }
}

TEST(the_target_is_the_oldest_that_loses_nothing) {
    static const struct {
        const char *code;
        unsigned capability;
        const char *heading;
    } cases[] = {{"nop", 52, ".version 6.0\n.target sm_50\n"},
                 {"nop", 61, ".version 6.0\n.target sm_60\n"},
                 {"nop", 120, ".version 6.0\n.target sm_70\n"},
                 {"tanh.f32 r0, r0", 70, ".version 6.0\n.target sm_70\n"},
                 {"tanh.f32 r0, r0", 90, ".version 7.0\n.target sm_75\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *ptx = translate_code(cases[i].code, cases[i].capability);
        CHECK_CONTAINS(ptx, cases[i].heading);
    }
}

TEST(a_multiply_and_an_add_state_their_rounding_so_that_they_stay_apart) {
    g_autofree char *ptx = translate_code("mul.f32 r0, r1, r2\nadd.f32 r0, r0, 1", 90);
    CHECK_CONTAINS(ptx, "mul.rn.f32          %r0, %r1, %r2;");
    CHECK_CONTAINS(ptx, "add.rn.f32          %r0, %r0, 0f3F800000;");
}

TEST(an_index_is_widened_once_and_its_constant_goes_into_the_access) {
    g_autofree char *ptx = translate_code("ld.f32 r1, A[r0 + 3]", 90);
    CHECK_CONTAINS(ptx, "    // ld.f32 r1, A[r0 + 3]\n"
                        "        mul.wide.s32        %td1, %r0, 4;\n"
                        "        add.s64             %td2, %array_A, %td1;\n"
                        "        ld.global.f32       %r1, [%td2+12];\n");
}

TEST(only_registers_that_may_be_read_unwritten_are_cleared) {
    g_autofree char *ptx = translate_code(
        "mov.u32 r0, 1\n@p0 mov.u32 r1, 1\n@p0 bra 1f\nmov.u32 r2, 1\n1: mad.u32 r3, r0, r1, r2",
        90);
    CHECK_CONTAINS(ptx, "%r1, 0;");
    CHECK_CONTAINS(ptx, "%r2, 0;");
    CHECK_CONTAINS(ptx, "%p0, 0;");
    CHECK(!strstr(ptx, "%r0, 0;") && !strstr(ptx, "%r3, 0;"));
}

TEST(a_shuffle_looks_for_missing_lanes_only_if_there_can_be_any) {
    g_autofree char *whole = translate_code("shfl.down.u32 r0, r0, 1", 90);
    g_autofree char *partial = translate_code("@p0 exit\nshfl.down.u32 r0, r0, 1", 90);
    CHECK(!strstr(whole, "ballot"));
    CHECK_CONTAINS(partial, "ballot");
}

TEST(logic_on_integers_is_written_with_the_types_of_bits) {
    g_autofree char *ptx =
        translate_code("and.s32 r0, r0, 1\nshl.u64 r2, r2, 1\nshr.s32 r0, r0, 1", 90);
    CHECK_CONTAINS(ptx, "and.b32");
    CHECK_CONTAINS(ptx, "shl.b64");
    CHECK_CONTAINS(ptx, "  shr.s32");
}

TEST(a_dot_in_a_kernels_name_is_spelt_as_ptx_allows) {
    g_autofree char *ptx = translate(".launch a.b block=1\n.kernel a.b\nexit\n", 90);
    CHECK_CONTAINS(ptx, ".entry kernel_a$b(");
}

TEST(loops_too_deeply_nested_to_read_carry_every_predicate) {
    g_autoptr(GString) code = g_string_new("setp.lt.u32 p0, %laneid, 0\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(code, "L%d: nop\n", i);
    for (int i = 100; i--;)
        g_string_append_printf(code, "@p0 bra L%d\n", i);
    g_autofree char *ptx = translate_code(code->str, 90);
    CHECK_CONTAINS(ptx, "%p0, %carried_p0, 0;");
}

TEST(what_ptxas_is_known_to_miscompile_takes_a_longer_way) {
    static const char *const cases[][2] = {
        {"add.f32 r0, r0, r0\nshl.b64 r2, r2, r0", "%rd2, %rd2, %ti0;"},
        {"add.f32 r0, r0, r0\nst.u8 [r2], r0", "], %ti0;"},
        {"1: @p0 add.u32 r0, r0, 1\nsetp.lt.u32 p0, r0, 9\n@p0 bra 1b", "%p0, %carried_p0, 0;"},
        {"bfe.s32 r0, r0, 40, 3", "shr.s32"},
        {"rem.s32 r0, |r0|, 7", "max.s32"},
        {"setp.le.f32 p0, 0, |r0|", "%r0, 0x7FFFFFFF;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *ptx = translate_code(cases[i][0], 90);
        CHECK_CONTAINS(ptx, cases[i][1]);
    }
    g_autofree char *plain = translate_code("1: setp.lt.u32 p0, r0, 9\n@p0 bra 1b", 90);
    CHECK(!strstr(plain, "carried"));
}

TEST(disasm_prints_ptx_but_not_with_an_encoding) {
    g_autoptr(Process) printed = gpusim(NULL, "disasm vecadd --ptx -D N=77");
    CHECK_EQUAL(printed->status, 0);
    CHECK_CONTAINS(printed->out, ".visible .entry kernel_vecadd(");
    CHECK_CONTAINS(printed->out, ", 77;");
    g_autoptr(Process) refused = gpusim(NULL, "disasm vecadd --ptx --encoding");
    CHECK_EQUAL(refused->status, STATUS_BAD_INPUT);
}
