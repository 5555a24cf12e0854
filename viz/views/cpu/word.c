// The instruction register, with the real bits of the fields that most instructions use.
#include "isa/encode.h"
#include "viz/views/cpu/cpu.h"

typedef struct {
    const char *name;
    Field field;
    int source;        // which it is, or NONE
    double characters; // of room
    const char *meaning;
} Shown;

static const Shown shown[] = {
    {"opcode", FIELD_OPCODE, NONE, 8, "which instruction this is"},
    {"type", FIELD_TYPE, NONE, 5.2, "what kind of number it works on"},
    {"guard", FIELD_GUARD, NONE, 5.6,
     "the predicate that must hold for it to act; all ones for none"},
    {"result", FIELD_DST, NONE, 8.6, "the register that it writes; all ones for none"},
    {"a", FIELD_A_INDEX, 0, 11.8,
     "the first operand: three bits for its kind, and eight for which"},
    {"b", FIELD_B_INDEX, 1, 11.8,
     "the second operand: three bits for its kind, and eight for which"},
    {"c", FIELD_C_INDEX, 2, 11.8,
     "the third operand: three bits for its kind, and eight for which"},
    {"array", FIELD_SYMBOL, NONE, 8.6, "the array that it reads or writes; all ones for none"},
    {"literal", FIELD_LITERAL, NONE, 10.6,
     "a constant, an offset or a jump's target, in hexadecimal"},
};

static Field kind_field(const Shown *field) {
    return field->field - (FIELD_A_INDEX - FIELD_A_KIND);
}

// A literal's place in the pool depends on the instructions before it.
static Word encode(const Kernel *kernel, uint32_t pc) {
    g_autoptr(GArray) pool = literal_pool_new();
    Word word = instruction_encode(&kernel->code[pc], pool);
    if (!word_field(word, FIELD_POOLED))
        return word;
    g_array_set_size(pool, 0);
    for (uint32_t at = 0; at <= pc; at++)
        word = instruction_encode(&kernel->code[at], pool);
    return word;
}

static Words binary(Word word, Field field) {
    Words digits = {0};
    unsigned width = field_info(field)->width;
    for (unsigned i = 0; i < width; i++)
        digits.text[i] = (char)('0' + (word_field(word, field) >> (width - 1 - i) & 1));
    return digits;
}

static Words field_bits(Word word, const Shown *field) {
    if (field->field == FIELD_LITERAL)
        return words("0x%08x", word_field(word, FIELD_LITERAL));
    return words("%s%s", field->source == NONE ? "" : binary(word, kind_field(field)).text,
                 binary(word, field->field).text);
}

static Words operand_name(const Kernel *kernel, Operand operand) {
    switch (operand.kind) {
    case OPERAND_REGISTER: return words_location(operand.index);
    case OPERAND_PREDICATE: return words("%sp%u", operand.negated ? "!" : "", operand.index);
    case OPERAND_IMMEDIATE: return words("the literal");
    case OPERAND_CONSTANT:
        return words("%s", kernel->symbols[kernel->slots[operand.index].symbol].name);
    case OPERAND_SPECIAL: return words("%s", special_name(operand.index));
    default: return (Words){0};
    }
}

static Words literal_value(const Instruction *instruction, Word word) {
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(instruction, slots);
    if (word_field(word, FIELD_POOLED))
        return words("pool[%u]", word_field(word, FIELD_LITERAL));
    for (const OperandSlot *slot = slots; slot < slots + count; slot++)
        if (slot->role != ROLE_RESULT && instruction->src[slot->index].kind == OPERAND_IMMEDIATE)
            return words_value(slot->type, instruction->src[slot->index].bits, 3);
    return instruction->offset ? words("%d", instruction->offset) : (Words){0};
}

// Empty if the instruction does not use the field.
static Words field_value(const Kernel *kernel, const Instruction *instruction, Word word,
                         const Shown *field) {
    switch (field->field) {
    case FIELD_OPCODE: return words("%s", opcode_info(instruction->opcode)->mnemonic);
    case FIELD_TYPE: return words("%s", type_name(instruction->type));
    case FIELD_GUARD: return operand_name(kernel, instruction->guard);
    case FIELD_DST: return operand_name(kernel, instruction->dst[0]);
    case FIELD_LITERAL: return literal_value(instruction, word);
    case FIELD_SYMBOL:
        return words("%s", instruction->symbol == NO_SYMBOL
                               ? ""
                               : kernel->symbols[instruction->symbol].name);
    default: return operand_name(kernel, instruction->src[field->source]);
    }
}

static void explain_field(Ui *ui, Box box, const Shown *field) {
    const FieldInfo *info = field_info(field->field);
    unsigned first =
        field->source == NONE ? info->first_bit : field_info(kind_field(field))->first_bit;
    ui_explain(ui, box, "From bits %u to %u of the instruction's 128: %s.", first,
               info->first_bit + info->width - 1, field->meaning);
}

void cpu_draw_word(Ui *ui, Box box, const CpuScene *scene, const Flight *flight, Colour colour) {
    const Theme *theme = &ui->canvas->theme;
    const Kernel *kernel = scene->history.kernel;
    const Instruction *instruction = flight ? flight->instruction : NULL;
    Word word = instruction ? encode(kernel, flight->pc) : (Word){0};
    double characters = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        characters += shown[i].characters;
    Box rest = box;
    for (const Shown *field = shown; field < shown + G_N_ELEMENTS(shown); field++) {
        Box cell = box_cut_left(&rest, box.width * field->characters / characters);
        Words value = instruction ? field_value(kernel, instruction, word, field) : (Words){0};
        bool used = *value.text;
        explain_field(ui, cell, field);
        canvas_fill(ui->canvas, cell, colour_mix(theme->paper, colour, used ? 0.16 : 0));
        canvas_outline(ui->canvas, cell, 1, theme->grid);
        cell = box_inset(cell, 1, 2);
        double line = cell.height / 3;
        ui_label(ui, box_cut_top(&cell, line), centred(ui_faint(ui, TEXT_SMALL)), "%s",
                 field->name);
        Colour ink = used ? theme->ink : colour_mix(theme->paper, theme->ink, 0.45);
        if (instruction)
            draw_code(ui, box_cut_top(&cell, line), centred(code_style(ink)),
                      field_bits(word, field).text);
        if (used)
            ui_label(ui, cell, centred(heading_style(ui)), "%s", value.text);
    }
    canvas_outline(ui->canvas, box, 2, colour);
}
