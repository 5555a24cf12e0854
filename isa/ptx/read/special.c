// PTX's special registers. The ISA has some; the rest are constants, or follow from those.
#include "isa/ptx/read/reader.h"

// What a card sets aside at the start of each block's shared memory for cooperative groups.
enum { MOST_WARPS = 64 };

static Operand special(Special which) {
    return (Operand){.kind = OPERAND_SPECIAL, .index = which};
}

static Operand launch_value(const Reader *r, LaunchValue value) {
    const Symbol *parameters = symbols_at(&r->translation->symbols, PARAMETERS_SYMBOL);
    return (Operand){.kind = OPERAND_CONSTANT, .index = launch_value_offset(parameters, value)};
}

static Operand compute(Reader *r, Opcode opcode, Type type, Operand a, Operand b) {
    return reader_compute(r, opcode, type, a, b, NO_OPERAND);
}

static Operand read_time(Reader *r, Text name) {
    Operand since_launch = reader_pair(r, special(SPECIAL_CLOCK), special(SPECIAL_CLOCK_HIGH));
    Operand time = compute(r, OP_ADD, TYPE_U64, since_launch, launch_value(r, LAUNCH_START_CYCLE));
    unsigned mhz = r->translation->options->clock_mhz;
    if (text_starts(name, "%globaltimer") && mhz) {
        time = compute(r, OP_SHL, TYPE_U64, time, immediate(PERIOD_WHOLE_BITS));
        time = compute(r, OP_MUL_HI, TYPE_U64, time, immediate(clock_period(mhz)));
    }
    return text_among(name, "%clock_hi %globaltimer_hi")
               ? reader_pair(r, operand_word(time, 1), immediate(0))
               : time;
}

static Operand read_lane_mask(Reader *r, Text name) {
    uint32_t from_own = text_is(name, "%lanemask_eq") ? 1 : UINT32_MAX;
    if (text_among(name, "%lanemask_gt %lanemask_le"))
        from_own <<= 1;
    Operand mask = compute(r, OP_SHL, TYPE_B32, immediate(from_own), special(SPECIAL_LANE));
    if (text_among(name, "%lanemask_lt %lanemask_le"))
        mask = compute(r, OP_NOT, TYPE_B32, mask, NO_OPERAND);
    return reader_pair(r, mask, immediate(0));
}

static Operand reserved_shared_memory(Reader *r) {
    Text first_place = {r->translation->entry->body, 0};
    Declaration area = {.name = first_place, .alignment = 16, .bytes = RESERVED_SHARED_BYTES};
    int symbol = symbols_shared_variable(&r->translation->symbols, &area);
    return (Operand){.kind = OPERAND_IMMEDIATE, .index = (uint32_t)symbol};
}

// No operand for a name that is none of these.
static Operand read_constant(Reader *r, Text name) {
    const PtxOptions *options = r->translation->options;
    Operand workspace = launch_value(r, LAUNCH_GRID_WORKSPACE);
    const struct {
        const char *name;
        Operand value;
    } constants[] = {
        {"%dynamic_smem_size", immediate(options->dynamic_shared_bytes)},
        {"%nsmid", immediate(MAX(options->sms, 1))},
        {"%nwarpid", immediate(MOST_WARPS)},
        {"%cluster_ctarank", immediate(0)},
        {"%cluster_nctarank", immediate(1)},
        {"%envreg1", operand_word(workspace, 1)},
        {"%envreg2", workspace},
        {"%heap", launch_value(r, LAUNCH_HEAP)},
        {"%heap_bytes", launch_value(r, LAUNCH_HEAP_BYTES)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (text_is(name, constants[i].name))
            return constants[i].value;
    if (text_is(name, "%reserved_smem_offset_1"))
        return reserved_shared_memory(r);
    return text_starts(name, "%envreg") || text_among(name, "%pm0 %pm1 %pm2 %pm3") ? immediate(0)
                                                                                   : NO_OPERAND;
}

bool reader_special(Reader *r, Text name, Operand *value) {

    *value = text_is(name, "WARP_SZ") ? immediate(32) : NO_OPERAND;
    if (*name.start != '%')
        return value->kind != OPERAND_NONE;
    if (text_among(name, "%clock %clock_hi %clock64 %globaltimer %globaltimer_lo %globaltimer_hi"))
        *value = read_time(r, name);
    else if (text_among(name, "%lanemask_eq %lanemask_le %lanemask_lt %lanemask_ge %lanemask_gt"))
        *value = read_lane_mask(r, name);
    else
        *value = read_constant(r, name);
    for (Special which = 0; which < SPECIAL_COUNT && !value->kind; which++)
        if (text_is((Text){name.start + 1, name.length - 1}, special_ptx_name(which)))
            *value = reader_pair(r, special(which), immediate(0));
    return value->kind != OPERAND_NONE;
}
