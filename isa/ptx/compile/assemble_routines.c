#include "isa/ptx/compile/assemble_routines.h"

#include "isa/ptx/finish.h"

typedef struct {
    uint32_t pc;
    const Routine *callee;
} Call;

typedef struct {
    GArray *code, *calls;
    // The instruction that the latest ones are fused to:
    uint32_t head, group;
    bool touched[LOCATION_COUNT];
    unsigned touched_count;
} Assembly;

static Instruction *code_at(const Assembly *assembly, uint32_t pc) {
    return &g_array_index(assembly->code, Instruction, pc);
}

static void touch(Assembly *assembly, const uint16_t *locations, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        assembly->touched_count += !assembly->touched[locations[i]];
        assembly->touched[locations[i]] = true;
    }
}

// A group issues as one instruction, on the slowest unit that a part of it needs.
static void add_step(Assembly *assembly, const Step *step) {
    Instruction code = step->code;
    Uses uses = instruction_uses(&code);
    uint32_t group = step_is_arithmetic(step) ? step->group : 0, pc = assembly->code->len;
    code.fused =
        group && group == assembly->group && pc - assembly->head < UINT8_MAX &&
        assembly->touched_count + uses.read_count + uses.write_count <= MAX_FUSED_LOCATIONS;
    if (code.fused) {
        Instruction *head = code_at(assembly, assembly->head);
        head->timing = MAX(head->timing, code.timing);
    } else {
        memset(assembly->touched, 0, sizeof assembly->touched);
        assembly->touched_count = 0;
        assembly->head = pc;
    }
    assembly->group = group;
    touch(assembly, uses.reads, uses.read_count);
    touch(assembly, uses.writes, uses.write_count);
    g_array_append_val(assembly->code, code);
}

static void move_stack(Assembly *assembly, Opcode opcode, const Routine *routine, int line) {
    Operand stack = register_at(STACK_REGISTER);
    Step step = step_of(opcode, TYPE_U32, stack, stack,
                        immediate(round_up(routine->frame_bytes, MAX_ACCESS_BYTES)), NO_OPERAND);
    step.code.line = line;
    if (routine->is_recursive && routine->frame_bytes)
        add_step(assembly, &step);
}

static void add_call(Assembly *assembly, const Routine *routine, const Step *step) {
    move_stack(assembly, OP_ADD, routine, step->code.line);
    g_array_append_vals(assembly->calls, &(Call){assembly->code->len, step->callee}, 1);
    add_step(assembly, step);
    move_stack(assembly, OP_SUB, routine, step->code.line);
}

static void add_routine(Assembly *assembly, Routine *routine) {
    g_autofree uint32_t *places = g_new0(uint32_t, routine->label_count + 1);
    routine->first_pc = assembly->code->len;
    for (unsigned i = 0; i < routine->steps->len; i++) {
        const Step *step = routine_step(routine, i);
        if (step->callee) {
            add_call(assembly, routine, step);
        } else if (step->code.opcode != OP_NOP) {
            add_step(assembly, step);
        } else {
            places[step->label] = assembly->code->len;
            assembly->group = 0;
        }
    }
    for (uint32_t pc = routine->first_pc; pc < assembly->code->len; pc++)
        if (code_at(assembly, pc)->opcode == OP_BRA)
            code_at(assembly, pc)->src[0].bits = places[code_at(assembly, pc)->src[0].bits];
}

void assemble_routines(const GPtrArray *routines, uint64_t stack_start, Kernel *kernel) {
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Instruction));
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Call));
    Assembly assembly = {.code = code, .calls = calls};
    Step start_stack = step_move(TYPE_U32, register_at(STACK_REGISTER), immediate(stack_start));
    if (kernel->stack_bytes)
        add_step(&assembly, &start_stack);
    for (unsigned i = routines->len; i--;)
        add_routine(&assembly, routines->pdata[i]);
    for (unsigned i = 0; i < calls->len; i++) {
        Call call = g_array_index(calls, Call, i);
        code_at(&assembly, call.pc)->src[0] = immediate(call.callee->first_pc);
    }
    const Routine *entry = routines->pdata[routines->len - 1];
    kernel->length = code->len;
    kernel->code = g_array_steal(code, NULL);
    finish_cuda_kernel(kernel, entry->function->entry.parameter_bytes);
}
