#include "sim/exec/print.h"

#include "sim/exec/lane_memory.h"
#include "sim/exec/scalar.h"

enum { LONGEST_STRING = 1 << 20, WIDEST_FIELD = 1 << 12 };

// Memory that is not there reads as zeros.
static uint64_t peek(const Thread *thread, uint64_t address, unsigned size) {
    const Region *region = plan_find_region(thread->plan, address);
    uint64_t value = 0;
    for (unsigned i = 0; region && i < size; i++) {
        uint64_t offset = address + i - region_address(region);
        if (offset < region->bytes)
            thread_read(thread, (Target){region, (int64_t)offset}, (uint8_t *)&value + i, 1);
    }
    return value;
}

static char *peek_string(const Thread *thread, uint64_t address) {
    GString *text = g_string_new(address ? "" : "(null)");
    for (char next; text->len < LONGEST_STRING && (next = (char)peek(thread, address++, 1));)
        g_string_append_c(text, next);
    return g_string_free(text, false);
}

// A printf's values lie one after another, each aligned to its size.
typedef struct {
    const Thread *thread;
    uint64_t next;
    uint32_t count;
} Values;

static uint64_t take_value(Values *values, unsigned size) {
    values->next = round_up(values->next, size) + size;
    values->count++;
    return peek(values->thread, values->next - size, size);
}

static int read_field_size(const char **at, Values *values) {
    char *end = (char *)*at + 1;
    int64_t size = **at == '*' ? (int32_t)take_value(values, 4) : 0;
    if (**at != '*' && !g_ascii_isdigit(**at))
        return 0;
    if (**at != '*')
        size = g_ascii_strtoll(*at, &end, 10);
    *at = end;
    return (int)CLAMP(size, -WIDEST_FIELD, WIDEST_FIELD);
}

// The host's printf does the formatting, as it does for a card, but only of a conversion that was
// put together here from known parts.
static void append_converted(GString *out, const char *conversion, ...) {
    va_list value;
    va_start(value, conversion);
    void (*append)(GString *, const char *, va_list) = g_string_append_vprintf;
    append(out, conversion, value);
    va_end(value);
}

static void append_value(GString *conversion, char letter, unsigned bits, Values *values,
                         GString *out) {
    bool is_integer = strchr("diouxX", letter);
    g_string_append_printf(conversion, "%s%c", is_integer ? "ll" : "", letter);
    if (is_integer) {
        uint64_t value = take_value(values, bits == 64 ? 8 : 4);
        Format format = {strchr("di", letter) ? KIND_SIGNED : KIND_UNSIGNED, bits};
        append_converted(out, conversion->str, (long long)extend(value, format));
    } else if (letter == 'c') {
        append_converted(out, conversion->str, (int)take_value(values, 4));
    } else if (letter == 's') {
        g_autofree char *string = peek_string(values->thread, take_value(values, 8));
        append_converted(out, conversion->str, string);
    } else if (letter == 'p') {
        append_converted(out, conversion->str, GSIZE_TO_POINTER(take_value(values, 8)));
    } else {
        append_converted(out, conversion->str, as_f64(take_value(values, 8)));
    }
}

// `start` is at a '%'. Returns what follows its conversion; one that is unknown is left as text.
static const char *append_conversion(const char *start, Values *values, GString *out) {
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    g_autoptr(GString) conversion = g_string_new_len(start, at - start);
    int width = read_field_size(&at, values);
    if (width)
        g_string_append_printf(conversion, "%d", width);
    int precision = -1;
    if (*at == '.') {
        at++;
        precision = read_field_size(&at, values);
    }
    if (precision >= 0)
        g_string_append_printf(conversion, ".%d", precision);
    size_t letters = strspn(at, "hljztL");
    unsigned bits = !letters ? 32 : (*at != 'h' ? 64 : (letters == 1 ? 16 : 8));
    at += letters;
    if (*at && strchr("diouxXcspfFeEgGaA", *at))
        append_value(conversion, *at, bits, values, out);
    else if (*at == '%')
        g_string_append_c(out, '%');
    else
        g_string_append_len(out, start, at - start + (*at != '\0'));
    return at + (*at != '\0');
}

void print_formatted(Executor *x, const Op *op, uint32_t mask) {
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_BIT (lane, mask) {
        Thread thread = {x->plan, x->block, x->warp->first_thread + lane, x->stores};
        uint64_t address = executor_value(x, op->src[0], true, lane);
        Values values = {&thread, executor_value(x, op->src[1], true, lane), 0};
        g_autofree char *format = peek_string(&thread, address);
        for (const char *at = format; address && *at;)
            if (*at == '%')
                at = append_conversion(at, &values, text);
            else
                g_string_append_c(text, *at++);
        x->banks[BANK_WARP][op->dst + lane] = address ? values.count : UINT32_MAX;
    }
    if (!x->watcher) // whose steps are only a trial
        remarks_print(x->plan->memory->remarks, x->block->index, text);
}

void fail_assertion(Executor *x, const Op *op, uint32_t mask) {
    unsigned lane = lowest_bit(mask);
    Fault *fault = executor_fault(x, op, FAULT_ASSERT, lane);
    fault->value = (int64_t)executor_value(x, op->src[0], true, lane);
    const Plan *plan = x->plan;
    if (!plan->memory->explain_stray)
        return;
    x->events &= ~(uint32_t)EVENT_FAULT;
    Thread thread = {plan, x->block, fault->thread, NULL};
    uint64_t claim = peek(&thread, (uint64_t)fault->value + 24, 8);
    uint64_t line = peek(&thread, (uint64_t)fault->value + 8, 4);
    if (!x->watcher)
        remarks_add_assertion(plan->memory->remarks, claim + line,
                              x->block->index * plan->threads + fault->thread, count_bits(mask),
                              executor_diagnose_fault, x);
}

void describe_assertion(const Plan *plan, const Fault *fault, GString *out) {
    Thread thread = {plan, fault->block, fault->thread, NULL};
    uint64_t record = (uint64_t)fault->value;
    g_autofree char *file = peek_string(&thread, peek(&thread, record, 8));
    g_autofree char *function = peek_string(&thread, peek(&thread, record + 16, 8));
    g_autofree char *claim = peek_string(&thread, peek(&thread, record + 24, 8));
    Dim3 block = dim3_place(plan->launch->grid, fault->block->index);
    Dim3 place = dim3_place(plan->launch->block, fault->thread);
    g_string_append_printf(
        out, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.", file,
        (unsigned)peek(&thread, record + 8, 4), function, block.x, block.y, block.z, place.x,
        place.y, place.z, claim);
}
