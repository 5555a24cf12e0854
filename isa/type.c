#include "isa/type.h"

#include <glib.h>
#include <math.h>

#define X(id, name, bytes, kind) name,
static const char *const names[] = {TYPES(X)};
#undef X

const char *type_name(Type type) {
    return names[type];
}

Type type_from_name(const char *name) {
    for (Type type = TYPE_PRED; type < TYPE_COUNT; type++)
        if (g_ascii_strcasecmp(name, names[type]) == 0)
            return type;
    return TYPE_NONE;
}

#define WITH_HOST_TYPE(type, LOOP)                                                                 \
    switch (type) {                                                                                \
    case TYPE_U8: LOOP(uint8_t); break;                                                            \
    case TYPE_S8: LOOP(int8_t); break;                                                             \
    case TYPE_U16: LOOP(uint16_t); break;                                                          \
    case TYPE_S16: LOOP(int16_t); break;                                                           \
    case TYPE_B32:                                                                                 \
    case TYPE_U32: LOOP(uint32_t); break;                                                          \
    case TYPE_S32: LOOP(int32_t); break;                                                           \
    case TYPE_F32: LOOP(float); break;                                                             \
    case TYPE_B64:                                                                                 \
    case TYPE_U64: LOOP(uint64_t); break;                                                          \
    case TYPE_S64: LOOP(int64_t); break;                                                           \
    case TYPE_F64: LOOP(double); break;                                                            \
    default: g_assert_not_reached();                                                               \
    }

static size_t count_that_fit(Type type, const double *numbers, size_t count) {
    if (type_is_float(type))
        return count;
    double span = ldexp(1, 8 * (int)type_bytes(type));
    double lowest = type_kind(type) == KIND_SIGNED ? -span / 2 : 0;
    for (size_t i = 0; i < count; i++)
        if (!(numbers[i] >= lowest && numbers[i] < lowest + span) ||
            numbers[i] != floor(numbers[i]))
            return i;
    return count;
}

size_t type_from_doubles(Type type, const double *numbers, size_t count, void *elements) {
    count = count_that_fit(type, numbers, count);
#define STORE(T)                                                                                   \
    for (size_t i = 0; i < count; i++)                                                             \
    ((T *)elements)[i] = (T)numbers[i]
    WITH_HOST_TYPE(type, STORE)
    return count;
}

void type_to_doubles(Type type, const void *elements, ptrdiff_t stride, size_t count,
                     double *numbers) {
    // In groups, which the compiler turns into vector instructions.
    if (type == TYPE_F32 && stride == 1) {
        enum { GROUP = 8 };
        const float *floats = elements;
        for (; count >= GROUP; count -= GROUP, floats += GROUP, numbers += GROUP)
            for (size_t i = 0; i < GROUP; i++)
                numbers[i] = floats[i];
        elements = floats;
    }
#define LOAD(T)                                                                                    \
    for (size_t i = 0; i < count; i++)                                                             \
    numbers[i] = (double)((const T *)elements)[(ptrdiff_t)i * stride]
    WITH_HOST_TYPE(type, LOAD)
}
