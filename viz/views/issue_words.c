#include "viz/views/issue_words.h"

#include "isa/disassemble.h"
#include "isa/location.h"

#include <inttypes.h>
#include <string.h>

Words words_kernel_location(const Kernel *kernel, unsigned location) {
    g_autoptr(GString) name = g_string_new(NULL);
    kernel_name_location(kernel, location, name);
    return words("%s", name->str);
}

Words words_location(unsigned location) {
    return location < FIRST_PREDICATE ? words("r%u", location)
                                      : words("p%u", location - FIRST_PREDICATE);
}

Words words_instruction(const History *history, uint32_t pc) {
    g_autoptr(GString) text = g_string_new(NULL);
    disassemble_beside_source(history->side->program, history->kernel, pc, text);
    return words("%s", text->str);
}

Words words_mnemonic(const Instruction *instruction) {
    g_autoptr(GString) text = g_string_new(NULL);
    disassemble_mnemonic(instruction, text);
    return words("%s", text->str);
}

// A whole number keeps its point, so that it cannot be taken for an integer.
static Words words_float(Type type, uint64_t bits, int digits) {
    double value;
    type_to_doubles(type, &bits, 1, 1, &value);
    Words text = ABS(value) >= 1000 && ABS(value) < 1e7 && digits < EXACT_DIGITS
                     ? words("%.1f", value)
                     : words("%.*g", digits, value);
    bool rounded = value != g_ascii_strtod(text.text, NULL);
    return strpbrk(text.text, ".en") ? text : words(rounded ? "%s." : "%s.0", text.text);
}

Words words_value(Type type, uint64_t bits, int digits) {
    bool wide = type_bytes(type) == 8;
    bits = wide ? bits : (uint32_t)bits;
    // An address is too long, and only its end differs from its neighbours'. CUDA's are often s64.
    bool may_point = type == TYPE_U64 || (type == TYPE_S64 && (int64_t)bits > 0);
    if (may_point && bits >> REGION_SHIFT && digits < EXACT_DIGITS)
        return words("0x…%04" PRIx64, bits & 0xffff);
    switch (type_kind(type)) {
    case KIND_PREDICATE: return words("%s", bits ? "true" : "false");
    case KIND_FLOAT: return words_float(type, bits, digits);
    case KIND_SIGNED: return words("%" PRId64, wide ? (int64_t)bits : (int32_t)bits);
    case KIND_BITS: return words(bits > UINT8_MAX ? "0x%" PRIx64 : "%" PRIu64, bits);
    default: return words("%" PRIu64, bits);
    }
}

Words words_launch(const History *history) {
    unsigned launches = history->side->program->launch_count;
    return launches == 1 ? (Words){0}
                         : words(" · launch %u of %u: %.40s", history->launch_index + 1, launches,
                                 history->kernel->name);
}

Words words_threads(const Launch *launch, Threads threads, unsigned lanes) {
    uint32_t first = threads.first_thread;
    uint64_t last = MIN(first + lanes, dim3_volume(launch->block)) - 1;
    Words which =
        last == first ? words("thread %u", first) : words("threads %u–%" PRIu64, first, last);
    return words("%s of block %" PRIu64, which.text, threads.block);
}

static int lower_first(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

Words words_elements(const Record *record) {
    const Region *region = &record->region;
    uint64_t starts[MAX_LANES], bytes = type_bytes(region->type);
    uint64_t each = MAX(record->access.bytes / bytes, 1);
    unsigned count = 0;
    FOR_EACH_BIT (lane, region->space == SPACE_LOCAL ? 0 : record->access.lanes[region->space]) {
        uint64_t offset = record->access.address[lane] - region->physical;
        if (offset < region->bytes)
            starts[count++] = offset / bytes;
    }
    if (!count)
        return words("%.40s", region->name);
    qsort(starts, count, sizeof *starts, lower_first);
    unsigned gap = 1;
    while (gap < count && starts[gap] <= starts[gap - 1] + each)
        gap++;
    uint64_t last = starts[gap - 1] + each - 1;
    Words run = last == starts[0] ? words("%" PRIu64, last)
                                  : words("%" PRIu64 "..%" PRIu64, starts[0], last);
    if (gap == count)
        return words("%.40s[%s]", region->name, run.text);
    bool more = each > 1 || starts[count - 1] != starts[gap];
    return words("%.40s[%s, %" PRIu64 "%s]", region->name, run.text, starts[gap],
                 more ? ", …" : "");
}

// The type of the result, or of a source.
static Type operand_type(const Instruction *instruction, bool result, unsigned index) {
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(instruction, slots);
    for (const OperandSlot *slot = slots; slot < slots + count; slot++)
        if ((slot->role == ROLE_RESULT) == result && slot->index == index)
            return slot->type;
    return TYPE_NONE;
}

Words words_source(const Instruction *instruction, const Record *record, unsigned source) {
    const Operand *operand = &instruction->src[source];
    Type type = operand_type(instruction, false, source);
    Words value = record ? words_value(type, record->issue.sources[source], USUAL_DIGITS)
                         : words("%c", 'a' + source);
    if (operand->absolute)
        value = words("|%s|", value.text);
    // A predicate is recorded after its negation.
    return operand->negated && type != TYPE_PRED ? words("-(%s)", value.text) : value;
}

Words words_result(const Instruction *instruction, const Record *record) {
    return words_value(operand_type(instruction, true, 0), record->result, USUAL_DIGITS);
}

static const char *operator_sign(const Instruction *instruction) {
    static const char *const comparisons[] = {NULL, "<", "=", "≤", ">", "≠", "≥", NULL};
    static const char *const signs[OPCODE_COUNT] = {
        [OP_ADD] = "+",   [OP_SUB] = "−", [OP_MUL] = "×",      [OP_MUL_WIDE] = "×", [OP_MAD] = "×",
        [OP_FMA] = "×",   [OP_DIV] = "÷", [OP_MAD_WIDE] = "×", [OP_SHL] = "<<",     [OP_SHR] = ">>",
        [OP_AND] = "and", [OP_OR] = "or", [OP_XOR] = "xor",    [OP_REM] = "mod"};
    if (instruction->opcode == OP_SETP)
        return comparisons[instruction->compare & ~COMPARE_UNORDERED];
    return signs[instruction->opcode];
}

Words words_sum(const Instruction *instruction, const Record *record) {
    Words sources[MAX_SOURCES] = {0};
    unsigned count = 0;
    for (; count < MAX_SOURCES && instruction->src[count].kind != OPERAND_NONE; count++)
        sources[count] = words_source(instruction, record, count);
    const char *sign = operator_sign(instruction);
    if (sign)
        return words("%s %s %s%s%s", sources[0].text, sign, sources[1].text, count > 2 ? " + " : "",
                     sources[2].text);
    if (instruction->opcode == OP_MOV)
        return sources[0];
    return words("%s(%s%s%s%s%s)", opcode_info(instruction->opcode)->mnemonic, sources[0].text,
                 count > 1 ? ", " : "", sources[1].text, count > 2 ? ", " : "", sources[2].text);
}
