#include "isa/manual.h"

#include "isa/encode.h"

#include <string.h>

static const char basic_introduction[] =
    "# The instruction set\n\n"
    "This page has what a first program needs. [isa-advanced.md](isa-advanced.md) has the other\n"
    "instructions and the binary encoding, and [assembly.md](assembly.md) has the directives.\n\n"
    "Every thread of a launch runs the same kernel, with registers of its own. An instruction is\n"
    "a name, a type and operands, with the result first:\n\n"
    "```\n"
    "        mad.s32     r0, %blockIdx.x, %blockDim.x, %threadIdx.x  ; which thread am I?\n"
    "        setp.ge.s32 p0, r0, N                                   ; p0 = r0 >= N\n"
    "   @p0  exit                                                    ; only if p0 is true\n"
    "        ld.f32      r1, A[r0]\n"
    "        mul.f32     r1, r1, 2\n"
    "        st.f32      B[r0], r1\n"
    "        exit\n"
    "```\n\n"
    "## Operands\n\n"
    "| Written | Meaning |\n"
    "|---|---|\n"
    "| `r0` to `r254` | A 32-bit register. A 64-bit value takes an even one and the next |\n"
    "| `p0` to `p14` | A predicate: true or false |\n"
    "| `7`, `0.5`, `N - 1` | A constant of the instruction's type: `mov.f32 r0, 1` means 1.0 |\n"
    "| `A[r0]`, `A[r0 + 1]` | An element of an array, counted in row-major order |\n"
    "| `@p0`, `@!p0` | A guard, before any instruction: only threads whose `p0` is true, or "
    "false, execute it |\n"
    "| `%threadIdx.x` | A special register, from the last table |\n\n"
    "Set a register or predicate before you read it. It holds 0 until then, but on a card it "
    "would\n"
    "hold garbage, so `--check` and `gpusim grade` count that as a bug.\n\n"
    "## Types\n\n"
    "A type is a letter and a width in bits: `s` for a signed integer, `u` for an unsigned one, "
    "`f` for\n"
    "an IEEE 754 float and `b` for plain bits. Most programs need only `s32` and `f32`. Integer\n"
    "arithmetic wraps around. A register is only bits, which each instruction reads as its own "
    "type:\n"
    "nothing but `cvt` turns an integer into a float.\n\n"
    "## Instructions\n\n"
    "`T` stands for one of the types listed. `d` is the result, and `a`, `b` and `c` are the "
    "sources.\n\n";

static const char basic_notes[] =
    "`CMP` is `eq`, `ne`, `lt`, `le`, `gt` or `ge`. `cvt.f32.s32 r1, r0` turns an integer into a "
    "float;\n"
    "the other way, it drops the fraction.\n\n"
    "## Special registers\n\n"
    "These are read-only and 32 bits wide. Those that end in `.x` also have a `.y` and a `.z`.\n\n";

static const char advanced_introduction[] =
    "# The instruction set: advanced\n\n"
    "This page continues [isa.md](isa.md). `T` stands for one of the types listed, `d` is the "
    "result,\n"
    "and `a`, `b` and `c` are the sources. Operands in braces may be left out.\n\n"
    "## More operands\n\n"
    "| Written | Meaning |\n"
    "|---|---|\n"
    "| `-r0`, `\\|r0\\|`, `-\\|r0\\|` | A source that is negated, made absolute, or both, at no "
    "cost |\n"
    "| `!p0` | The opposite of a predicate |\n"
    "| `0f7fc00000`, `0d3ff0000000000000` | An f32 or an f64, by its bits |\n"
    "| `[r2]`, `[r2 + 4]` | Memory at the 64-bit address in `r2` and `r3`, plus a number of "
    "bytes |\n"
    "| `n` | A scalar argument of the kernel, read from the launch's constant bank |\n\n"
    "## Modifiers\n\n"
    "Modifiers are dotted words after the name, in any order: `add.rz.ftz.f32`. The tables list "
    "those\n"
    "that each instruction takes.\n\n";

typedef struct {
    const char *title, *notes;
} SectionText;

static const SectionText sections[SECTION_COUNT] = {
    [SECTION_BASIC] =
        {"The basic instructions in full",
         "An f32 result that is a NaN has the bits `0x7fffffff`, unless it was only moved or\n"
         "converted. An f64 result keeps the payload of a source's NaN: b's before c's before a's, "
         "but\n"
         "a's first in `div`. With `.ftz`, a result is flushed if it is below 2⁻¹²⁶ when rounded "
         "to "
         "24 bits.\n"
         "`div.approx` takes 1 / b for 0 once b is beyond 2¹²⁶.\n\n"
         "The six plain comparisons are false if either side is a NaN. For floats, `equ`, `neu`, "
         "`ltu`,\n"
         "`leu`, `gtu` and `geu` are true in that case; `nan` asks whether either is a NaN, and "
         "`num`\n"
         "whether neither is.\n\n"
         "From a float to an integer, `cvt` saturates, and rounds as `.rzi` unless told "
         "otherwise.\n"
         "From an integer to a narrower one it keeps the low bits, unless `.sat` is given.\n\n"
         "A load of 8 or 16 bits extends its value to 32, with its sign if the type is signed.\n"},
    [SECTION_ARITHMETIC] = {"Arithmetic", NULL},
    [SECTION_LOGIC] = {"Counting and picking bits", NULL},
    [SECTION_SPECIAL] = {"Special functions", NULL},
    [SECTION_HALF] = {"Half precision",
                      "A 16-bit float is the lower half of a register, and a pair fills one.\n"},
    [SECTION_MEMORY] =
        {"Addresses",
         "Addresses are generic: one 64-bit value can point into global, shared, local or "
         "constant\n"
         "memory. Every access must be aligned to its whole size, so `ld.v4.f32` needs a multiple "
         "of\n"
         "16 bytes.\n"},
    [SECTION_ATOMIC] = {"Atomics",
                        "No other thread's access comes between an atomic's read and its write. An "
                        "atomic f32 add\n"
                        "on global memory flushes denormals to zero.\n"},
    [SECTION_WARP] =
        {"Warp operations",
         "The optional last operand is the mask of the lanes that take part, with bit 0 for lane "
         "0. By\n"
         "default that is all lanes that have not exited. The operation waits for those lanes, on "
         "a CPU\n"
         "too. A shuffle from beyond the warp gives the lane's own value, and a second result of "
         "false.\n"},
    [SECTION_FLOW] = {"Calls and the rest", "Calls nest 64 deep.\n"},
};

static const struct {
    unsigned modifiers;
    const char *name, *words, *meaning; // a modifier with no name changes nothing
} modifier_rows[] = {
    {MOD_ROUND, "round", "`.rn` `.rz` `.rm` `.rp`",
     "rounds a float result to the nearest (the default), towards zero, down or up"},
    {MOD_INTEGRAL, "whole", "`.rni` `.rzi` `.rmi` `.rpi`",
     "rounds a float to a whole number, in the same four ways"},
    {MOD_SAT, "sat", "`.sat`",
     "clamps an f32 result to [0, 1], and an integer from `cvt` to its type's range"},
    {MOD_FTZ, "ftz", "`.ftz`", "f32 denormals count as zero"},
    {MOD_APPROX, "approx", "`.approx`", "a quicker f32 estimate, from the special-function unit"},
    {MOD_SPACE, "space", "`.global` `.shared` `.local` `.const`",
     "states which memory holds the array or address"},
    {MOD_VECTOR, "vector", "`.v2` `.v4`",
     "moves 2 or 4 elements, at most 16 bytes, to or from consecutive registers"},
    {MOD_VOLATILE, "volatile", "`.volatile`",
     "for memory that another thread is reading or writing"},
    {MOD_SECOND, "second", "`d\\|p`", "names a predicate as a second result"},
    {MOD_LO | MOD_SYNC | MOD_UNI | MOD_SCOPE | MOD_ALWAYS_APPROX, NULL,
     "`.lo` `.sync` `.uni` `.cta` `.gl` `.sys`",
     "accepted where PTX has them, and change nothing; so is `.approx` on what is always an "
     "estimate"},
};

static void write_modifiers(GString *out) {
    g_string_append(out, "| Listed as | Written | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(modifier_rows); i++)
        g_string_append_printf(out, "| %s | %s | %s |\n",
                               modifier_rows[i].name ? modifier_rows[i].name : "",
                               modifier_rows[i].words, modifier_rows[i].meaning);
}

static void write_form(Opcode opcode, GString *out) {
    const OpcodeInfo *info = opcode_info(opcode);
    g_string_append_printf(out, "`%s%s%s%s", info->mnemonic,
                           info->modifiers & MOD_COMPARE ? ".CMP" : "", info->types ? ".T" : "",
                           strchr(info->operands, 'f') ? ".T" : "");
    Instruction blank = instruction_blank(opcode);
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(&blank, slots);
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(out, "%s%s", i > 0 ? ", " : " ", slots[i].optional ? "{" : "");
        switch (slots[i].role) {
        case ROLE_RESULT: g_string_append(out, "d"); break;
        case ROLE_SOURCE: g_string_append_c(out, (char)('a' + slots[i].index)); break;
        case ROLE_MEMORY: g_string_append(out, "A[a]"); break;
        case ROLE_LABEL: g_string_append(out, "label"); break;
        }
        g_string_append(out, slots[i].optional ? "}" : "");
    }
    g_string_append_c(out, '`');
}

static void write_types(const OpcodeInfo *info, GString *out) {
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (info->types >> type & 1)
            g_string_append_printf(out, " %s", type_name(type));
}

static void write_modifier_names(const OpcodeInfo *info, GString *out) {
    for (size_t i = 0; i < G_N_ELEMENTS(modifier_rows); i++)
        if (modifier_rows[i].name && (info->modifiers & modifier_rows[i].modifiers))
            g_string_append_printf(out, " %s", modifier_rows[i].name);
}

static void write_instructions(Section section, bool in_full, GString *out) {
    g_string_append(out, in_full ? "| Form | Types | Modifiers | Opcode | Meaning |\n"
                                   "|---|---|---|---|---|\n"
                                 : "| Form | Types | Meaning |\n|---|---|---|\n");
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++) {
        const OpcodeInfo *info = opcode_info(opcode);
        if (info->section != section)
            continue;
        g_string_append(out, "| ");
        write_form(opcode, out);
        g_string_append(out, " |");
        write_types(info, out);
        if (in_full) {
            g_string_append(out, " |");
            write_modifier_names(info, out);
            g_string_append_printf(out, " | %u", opcode);
        }
        g_string_append_printf(out, " | %s |\n", info->meaning);
    }
}

static void write_specials(GString *out) {
#define X(id, name, ptx_name, meaning) {name, ptx_name, meaning},
    static const char *const specials[][3] = {SPECIALS(X)};
#undef X
    g_string_append(out, "| Name | PTX's name, also accepted | Meaning |\n|---|---|---|\n");
    for (Special special = 0; special < SPECIAL_COUNT; special++) {
        const char *const *row = specials[special];
        if (row[2])
            g_string_append_printf(out, "| `%%%s` | `%%%s` | %s |\n", row[0], row[1], row[2]);
    }
}

static void write_encoding(GString *out) {
    g_string_append(
        out, "\n## Encoding\n\n"
             "Every instruction is 128 bits, with each field always in the same place. `gpusim "
             "disasm`\nshows a program's words, from bit 127 down.\n\n"
             "| Bits | Field | Holds |\n|---|---|---|\n");
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const FieldInfo *info = field_info(field);
        g_string_append_printf(out, "| %u", info->first_bit);
        if (info->width > 1)
            g_string_append_printf(out, "-%u", info->first_bit + info->width - 1);
        g_string_append_printf(out, " | `%s` | %s |\n", info->name, info->meaning);
    }
    g_string_append(out, "\nThe types are numbered");
    for (Type type = TYPE_PRED; type < TYPE_COUNT; type++)
        g_string_append_printf(out, "%s%u %s", type == TYPE_PRED ? " " : ", ", type,
                               type_name(type));
    g_string_append(
        out, ".\n\n"
             "A literal is an immediate, a label or an offset other than 0. An instruction's only "
             "literal\n"
             "goes in `literal` if it fits; a 64-bit operand extends the field's sign. Otherwise "
             "`pooled`\n"
             "is set, and the field says where the instruction's literals begin in the kernel's "
             "pool of\n"
             "64-bit entries: the immediates in order, then the offset of any memory operand.\n");
}

void manual_write(bool advanced, GString *out) {
    if (!advanced) {
        g_string_append(out, basic_introduction);
        write_instructions(SECTION_BASIC, false, out);
        g_string_append_printf(out, "\n%s", basic_notes);
        write_specials(out);
        return;
    }
    g_string_append(out, advanced_introduction);
    write_modifiers(out);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        g_string_append_printf(out, "\n## %s\n\n", sections[section].title);
        write_instructions(section, true, out);
        if (sections[section].notes)
            g_string_append_printf(out, "\n%s", sections[section].notes);
    }
    write_encoding(out);
}
