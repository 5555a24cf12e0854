// The types of registers and array elements, and their values as host numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { KIND_NONE, KIND_PREDICATE, KIND_BITS, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT } Kind;

#define TYPES(X)                                                                                   \
    X(NONE, "", 0, KIND_NONE)                                                                      \
    X(PRED, "pred", 0, KIND_PREDICATE)                                                             \
    X(U8, "u8", 1, KIND_UNSIGNED)                                                                  \
    X(S8, "s8", 1, KIND_SIGNED)                                                                    \
    X(U16, "u16", 2, KIND_UNSIGNED)                                                                \
    X(S16, "s16", 2, KIND_SIGNED)                                                                  \
    X(B32, "b32", 4, KIND_BITS)                                                                    \
    X(U32, "u32", 4, KIND_UNSIGNED)                                                                \
    X(S32, "s32", 4, KIND_SIGNED)                                                                  \
    X(F32, "f32", 4, KIND_FLOAT)                                                                   \
    X(B64, "b64", 8, KIND_BITS)                                                                    \
    X(U64, "u64", 8, KIND_UNSIGNED)                                                                \
    X(S64, "s64", 8, KIND_SIGNED)                                                                  \
    X(F64, "f64", 8, KIND_FLOAT)

#define X(id, name, bytes, kind) TYPE_##id,
typedef enum { TYPES(X) TYPE_COUNT } Type;
#undef X

const char *type_name(Type type);

#define X(id, name, bytes, kind) bytes,
static inline unsigned type_bytes(Type type) {
    static const uint8_t sizes[] = {TYPES(X)};
    return sizes[type];
}
#undef X

#define X(id, name, bytes, kind) kind,
static inline Kind type_kind(Type type) {
    static const Kind kinds[] = {TYPES(X)};
    return kinds[type];
}
#undef X

static inline bool type_is_float(Type type) {
    return type_kind(type) == KIND_FLOAT;
}

// The NaNs that instructions give.
#define F32_NAN UINT32_C(0x7FFFFFFF)
#define F64_NAN UINT64_C(0xFFF8000000000000)

// 2 for a 64-bit type, which takes a pair of registers; else 1.
static inline unsigned type_registers(Type type) {
    return type_bytes(type) == 8 ? 2 : 1;
}

// TYPE_NONE for an unknown name. Letter case does not matter.
Type type_from_name(const char *name);

// Writes `count` numbers as elements. Floats are rounded to nearest. An integer type takes only
// whole numbers in its range: the result is the index of the first that is not, else `count`.
size_t type_from_doubles(Type type, const double *numbers, size_t count, void *elements);

// Reads `count` elements that lie `stride` elements apart.
void type_to_doubles(Type type, const void *elements, ptrdiff_t stride, size_t count,
                     double *numbers);
