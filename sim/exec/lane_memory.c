#include "sim/exec/lane_memory.h"

#include "sim/exec/half.h"
#include "sim/exec/overrun.h"
#include "sim/exec/scalar.h"

void lane_unpack(const Op *op, const uint8_t *bytes, uint32_t *result, size_t width) {
    size_t size = MIN(op->element_bytes, 4);
    bool is_signed = size < 4 && type_kind(op->instruction->type) == KIND_SIGNED;
    for (size_t i = 0; i * size < access_bytes(op); i++) {
        uint32_t word = 0;
        copy_bytes(&word, bytes + i * size, (unsigned)size);
        result[i * width] = is_signed ? (uint32_t)sign_extend(word, 8 * (unsigned)size) : word;
    }
}

static void lane_pack(const Op *op, const uint32_t *source, size_t width, uint8_t *bytes) {
    size_t size = MIN(op->element_bytes, 4);
    for (size_t i = 0; i * size < access_bytes(op); i++)
        copy_bytes(bytes + i * size, &source[i * width], (unsigned)size);
}

static uint64_t atomic_sum(Type type, Space space, uint64_t a, uint64_t b) {
    // The adder in L2 passes a NaN on just as it is.
    if (type == TYPE_F64 && space == SPACE_GLOBAL && (isnan(as_f64(a)) || isnan(as_f64(b))))
        return isnan(as_f64(b)) ? b : a;
    if (type == TYPE_F64)
        return f64_result(as_f64(a) + as_f64(b), a, b, 0);
    if (type != TYPE_F32)
        return a + b;
    if (space != SPACE_GLOBAL)
        return f32_result(as_f32((uint32_t)a) + as_f32((uint32_t)b));
    // The adder in L2 has no denormals.
    return flush_denormal(
        f32_result(as_f32(flush_denormal((uint32_t)a)) + as_f32(flush_denormal((uint32_t)b))));
}

static bool is_less(Type type, uint64_t a, uint64_t b) {
    unsigned bits = 8 * type_bytes(type);
    return type_kind(type) == KIND_SIGNED ? sign_extend(a, bits) < sign_extend(b, bits) : a < b;
}

// Reading 8 bytes where 4 have just been copied would stall the host.
static uint64_t read_element(const uint8_t *at, unsigned size) {
    uint32_t word = 0;
    uint64_t pair;
    copy_bytes(size == 8 ? (void *)&pair : &word, at, size);
    return size == 8 ? pair : word;
}

uint64_t atomic_result(const Instruction *instruction, Space space, const uint8_t *old, uint64_t b,
                       uint64_t c) {
    Type type = instruction->type;
    uint64_t a = read_element(old, type_bytes(type));
    switch (instruction->opcode) {
    case OP_ATOM_ADD:
    case OP_RED_ADD: return atomic_sum(type, space, a, b);
    case OP_ATOM_ADD_F16: return half_add_pair(HALF_IEEE, (uint32_t)a, (uint32_t)b);
    case OP_ATOM_ADD_BF16: return half_add_pair(HALF_BRAIN, (uint32_t)a, (uint32_t)b);
    case OP_ATOM_MIN:
    case OP_RED_MIN: return is_less(type, a, b) ? a : b;
    case OP_ATOM_MAX:
    case OP_RED_MAX: return is_less(type, a, b) ? b : a;
    case OP_ATOM_AND:
    case OP_RED_AND: return a & b;
    case OP_ATOM_OR:
    case OP_RED_OR: return a | b;
    case OP_ATOM_XOR:
    case OP_RED_XOR: return a ^ b;
    case OP_ATOM_INC: return a >= b ? 0 : a + 1;
    case OP_ATOM_DEC: return a == 0 || a > b ? b : a - 1;
    case OP_ATOM_CAS: return a == b ? c : a;
    default: return b;
    }
}

Target lane_target(const Executor *x, const Op *op, size_t lane) {
    uint64_t base =
        executor_value(x, op->src[0], !op->region, lane) + (uint64_t)(int64_t)op->offset;
    if (op->region && op->instruction->by_offset)
        return (Target){op->region, (int32_t)base - (int64_t)op->region->physical};
    if (op->region)
        return (Target){op->region, (int64_t)(int32_t)base * op->element_bytes};
    const Region *region = plan_find_region(x->plan, base);
    return (Target){region, (int64_t)(base - (region ? region_address(region) : 0))};
}

static FaultKind check_target(const Executor *x, const Op *op, Target target) {
    const Region *region = target.region;
    if (!region || target.offset < 0 || (uint64_t)target.offset + access_bytes(op) > region->bytes)
        return FAULT_OUT_OF_BOUNDS;
    if (!target_is_aligned(op, target))
        return FAULT_MISALIGNED;
    return may_access(x->plan, op->instruction, region->space) ? FAULT_NONE : FAULT_WRONG_SPACE;
}

static uint8_t *host_address(const Executor *x, Target target, size_t lane) {
    return region_start(x->plan, x->block, x->warp->first_thread + lane, target.region) +
           target.offset;
}

static void write_now(Executor *x, Space space, uint8_t *at, const void *bytes, unsigned size) {
    if (x->watcher)
        x->watcher(x->watcher_context, space, at, bytes, size);
    copy_bytes(at, bytes, size);
}

static void access_lane(Executor *x, const Op *op, Target target, size_t lane) {
    const Instruction *instruction = op->instruction;
    const Region *region = target.region;
    StoreBuffer *buffer = region->space == SPACE_GLOBAL ? x->stores : NULL;
    uint64_t address = x->access.address[lane];
    uint8_t *at = host_address(x, target, lane), bytes[MAX_ACCESS_BYTES] = {0};
    Deferred work = {op, x->banks[BANK_WARP] + op->dst + lane, x->plan->width, 0, 0};
    unsigned size = access_bytes(op);

    if (instruction->opcode == OP_ST) {
        lane_pack(op, executor_row(x, op->src[1]) + lane, work.width, bytes);
        if (buffer)
            store_buffer_write(buffer, region, address, bytes, size);
        else
            write_now(x, region->space, at, bytes, size);
        return;
    }
    if (instruction->opcode != OP_LD) {
        work.b = executor_value(x, op->src[1], size == 8, lane);
        work.c = executor_value(x, op->src[2], size == 8, lane);
    }
    if (buffer && (instruction->opcode != OP_LD || instruction->is_volatile ||
                   !store_buffer_read(buffer, region, address, bytes, size))) {
        store_buffer_defer(buffer, region, address, work);
        x->access.deferred = true;
        return;
    }
    if (op->write_count)
        lane_unpack(op, buffer ? bytes : at, work.result, work.width);
    if (instruction->opcode != OP_LD) {
        uint64_t value = atomic_result(instruction, region->space, at, work.b, work.c);
        write_now(x, region->space, at, &value, size);
    }
}

void thread_read(const Thread *thread, Target target, uint8_t *bytes, unsigned size) {
    const Region *region = target.region;
    if (thread->stores && region->space == SPACE_GLOBAL)
        store_buffer_read(thread->stores, region, region->physical + (uint64_t)target.offset, bytes,
                          size);
    else
        memcpy(bytes,
               region_start(thread->plan, thread->block, thread->index, region) + target.offset,
               size);
}

// A lane beyond its array reads zeros and changes nothing, but for the first elements of a vector.
static void access_stray_lane(Executor *x, const Op *op, Target target, size_t lane) {
    Op element = *op;
    unsigned words = type_registers(op->instruction->type);
    element.vector = 1;
    for (unsigned i = 0; i < op->vector; i++, target.offset += op->element_bytes) {
        element.dst = op->dst + i * words * x->plan->width;
        element.src[1].offset = op->src[1].offset + i * words * x->plan->width;
        x->access.address[lane] = target.region->physical + (uint64_t)target.offset;
        bool exists = check_target(x, &element, target) == FAULT_NONE;
        uint8_t bytes[MAX_ACCESS_BYTES] = {0};
        if (exists && op->instruction->opcode == OP_ST)
            access_lane(x, &element, target, lane);
        else if (exists)
            thread_read(&(Thread){x->plan, x->block, x->warp->first_thread + lane, x->stores},
                        target, bytes, op->element_bytes);
        if (op->write_count)
            lane_unpack(&element, bytes, x->banks[BANK_WARP] + element.dst + lane, x->plan->width);
    }
}

void access_each_lane(Executor *x, const Op *op, uint32_t mask) {
    Access *access = &x->access;
    memset(access, 0, offsetof(Access, address));
    access->bytes = access_bytes(op);
    access->span = UINT64_MAX;
    // No lane acts until all are known to be safe, so that a fault leaves the warp as it was.
    Target targets[MAX_LANES];
    uint32_t strays = 0;
    FOR_EACH_BIT (lane, mask) {
        Target target = targets[lane] = lane_target(x, op, lane);
        FaultKind kind = check_target(x, op, target);
        if (kind != FAULT_NONE && !survive_overrun(x, op, kind, target, (unsigned)lane))
            return;
        if (kind != FAULT_NONE && !overrun_has_storage(x->plan, op, target)) {
            strays |= 1U << lane;
            continue;
        }
        access->lanes[target.region->space] |= 1U << lane;
        access->address[lane] = target.region->physical + (uint64_t)target.offset;
    }
    x->events |= mask == strays ? 0 : EVENT_ACCESSED;
    FOR_EACH_BIT (lane, mask & ~strays)
        access_lane(x, op, targets[lane], lane);
    FOR_EACH_BIT (lane, strays)
        access_stray_lane(x, op, targets[lane], lane);
}
