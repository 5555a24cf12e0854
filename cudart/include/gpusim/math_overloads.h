// The names of <math.h> and <cmath> in kernels. clang overloads functions by where they run, so
// these stand beside the host's. They must come before <cmath>: its constexpr functions would
// otherwise count as the device's too.
#pragma once
#pragma clang system_header

#include "float_intrinsics.h"
#include "math/library.h"
#include "traits.h"

// clang-format off
#define GPUSIM_IN_STD(name) namespace std { using ::name; using ::name##f; }

// <cmath> would send an integer to a function that the device lacks.
#define GPUSIM_OF_INTEGER(Result, name)                                                            \
    template <class Integer>                                                                       \
    GPUSIM_DEVICE gpusim::IfInteger<Integer, Result> name(Integer x) {                              \
        return name((double)x);                                                                    \
    }

#define GPUSIM_UNARY_AS(name, of_float, of_double)                                                 \
    GPUSIM_DEVICE float name##f(float x) { return of_float(x); }                                   \
    GPUSIM_DEVICE float name(float x) { return of_float(x); }                                      \
    GPUSIM_DEVICE double name(double x) { return of_double(x); }                                   \
    GPUSIM_OF_INTEGER(double, name) GPUSIM_IN_STD(name)

// GNU's <cmath> promotes arguments of mixed types and comes back here; Apple's, only on the host.
#ifdef __APPLE__
#define GPUSIM_OF_MIXED(name)                                                                      \
    template <class X, class Y>                                                                    \
    GPUSIM_DEVICE gpusim::IfNumber<X, gpusim::IfNumber<Y, double>> name(X x, Y y) {              \
        return name((double)x, (double)y);                                                         \
    }
#else
#define GPUSIM_OF_MIXED(name)
#endif

#define GPUSIM_BINARY_AS(name, of_float, of_double)                                                \
    GPUSIM_DEVICE float name##f(float x, float y) { return of_float(x, y); }                       \
    GPUSIM_DEVICE float name(float x, float y) { return of_float(x, y); }                          \
    GPUSIM_DEVICE double name(double x, double y) { return of_double(x, y); }                      \
    GPUSIM_OF_MIXED(name) GPUSIM_IN_STD(name)

#define GPUSIM_UNARY(name, from) GPUSIM_UNARY_AS(name, from##name##f, from##name)
#define GPUSIM_BINARY(name, from) GPUSIM_BINARY_AS(name, from##name##f, from##name)

// --use_fast_math swaps these for intrinsics.
#ifdef __USE_FAST_MATH__
#define GPUSIM_FAST(name) __##name##f
#else
#define GPUSIM_FAST(name) gpusim_##name##f
#endif

GPUSIM_UNARY_AS(sin, GPUSIM_FAST(sin), gpusim_sin)
GPUSIM_UNARY_AS(cos, GPUSIM_FAST(cos), gpusim_cos)
GPUSIM_UNARY_AS(tan, GPUSIM_FAST(tan), gpusim_tan)
GPUSIM_UNARY_AS(tanh, GPUSIM_FAST(tanh), gpusim_tanh)
GPUSIM_UNARY_AS(exp, GPUSIM_FAST(exp), gpusim_exp)
GPUSIM_UNARY_AS(exp10, GPUSIM_FAST(exp10), gpusim_exp10)
GPUSIM_UNARY_AS(log, GPUSIM_FAST(log), gpusim_log)
GPUSIM_UNARY_AS(log2, GPUSIM_FAST(log2), gpusim_log2)
GPUSIM_UNARY_AS(log10, GPUSIM_FAST(log10), gpusim_log10)
GPUSIM_BINARY_AS(pow, GPUSIM_FAST(pow), gpusim_pow)

GPUSIM_UNARY(ceil, __builtin_)
GPUSIM_UNARY(fabs, __builtin_)
GPUSIM_UNARY(floor, __builtin_)
GPUSIM_UNARY(nearbyint, __builtin_)
GPUSIM_UNARY(rint, __builtin_)
GPUSIM_UNARY(sqrt, __builtin_)
GPUSIM_UNARY(trunc, __builtin_)
GPUSIM_BINARY(copysign, __builtin_)
GPUSIM_BINARY(fmax, __builtin_)
GPUSIM_BINARY(fmin, __builtin_)

GPUSIM_UNARY(acos, gpusim_)
GPUSIM_UNARY(acosh, gpusim_)
GPUSIM_UNARY(asin, gpusim_)
GPUSIM_UNARY(asinh, gpusim_)
GPUSIM_UNARY(atan, gpusim_)
GPUSIM_UNARY(atanh, gpusim_)
GPUSIM_UNARY(cbrt, gpusim_)
GPUSIM_UNARY(cosh, gpusim_)
GPUSIM_UNARY(erf, gpusim_)
GPUSIM_UNARY(erfc, gpusim_)
GPUSIM_UNARY(exp2, gpusim_)
GPUSIM_UNARY(expm1, gpusim_)
GPUSIM_UNARY(lgamma, gpusim_)
GPUSIM_UNARY(log1p, gpusim_)
GPUSIM_UNARY(logb, gpusim_)
GPUSIM_UNARY(round, gpusim_)
GPUSIM_UNARY(sinh, gpusim_)
GPUSIM_UNARY(tgamma, gpusim_)
GPUSIM_BINARY(atan2, gpusim_)
GPUSIM_BINARY(fdim, gpusim_)
GPUSIM_BINARY(fmod, gpusim_)
GPUSIM_BINARY(hypot, gpusim_)
GPUSIM_BINARY(nextafter, gpusim_)
GPUSIM_BINARY(remainder, gpusim_)

// CUDA's additions work on the host too, unless its C library has them.
#define GPUSIM_ADDITION(name)                                                                      \
    GPUSIM_UNARY(name, gpusim_)                                                                    \
    template <class = void> float name##f(float x) { return gpusim_##name##f(x); }                 \
    template <class = void> double name(double x) { return gpusim_##name(x); }

GPUSIM_ADDITION(cospi)
GPUSIM_ADDITION(erfcinv)
GPUSIM_ADDITION(erfcx)
GPUSIM_ADDITION(erfinv)
GPUSIM_ADDITION(normcdf)
GPUSIM_ADDITION(normcdfinv)
GPUSIM_ADDITION(rcbrt)
GPUSIM_ADDITION(rsqrt)
GPUSIM_ADDITION(sinpi)
GPUSIM_BINARY(rhypot, gpusim_)
GPUSIM_DEVICE float fdividef(float x, float y) { return x / y; }
GPUSIM_DEVICE double fdivide(double x, double y) { return x / y; }

// Functions of other shapes. `f` is the suffix of the name, and `own` that of the type.
#define GPUSIM_OTHERS(Real, f, own)                                                                \
    GPUSIM_DEVICE Real fma##f(Real x, Real y, Real z) { return __builtin_fma##own(x, y, z); }      \
    GPUSIM_DEVICE Real ldexp##f(Real x, int n) { return gpusim_ldexp##own(x, n); }                 \
    GPUSIM_DEVICE Real scalbn##f(Real x, int n) { return gpusim_ldexp##own(x, n); }                \
    GPUSIM_DEVICE Real scalbln##f(Real x, long n) {                                                \
        return gpusim_ldexp##own(x, n < -9999 ? -9999 : n > 9999 ? 9999 : n);                      \
    }                                                                                              \
    GPUSIM_DEVICE Real frexp##f(Real x, int *n) { return gpusim_frexp(x, n); }                     \
    GPUSIM_DEVICE int ilogb##f(Real x) { return gpusim_ilogb(x); }                                 \
    GPUSIM_DEVICE Real modf##f(Real x, Real *whole) { return gpusim_modf##own(x, whole); }         \
    GPUSIM_DEVICE Real remquo##f(Real x, Real y, int *n) { return gpusim_remquo(x, y, n); }        \
    GPUSIM_DEVICE long lrint##f(Real x) { return GPUSIM_NEAREST(Real, x); }                        \
    GPUSIM_DEVICE long long llrint##f(Real x) { return GPUSIM_NEAREST(Real, x); }                  \
    GPUSIM_DEVICE long lround##f(Real x) { return GPUSIM_NEAREST(Real, round(x)); }                \
    GPUSIM_DEVICE long long llround##f(Real x) { return GPUSIM_NEAREST(Real, round(x)); }          \
    GPUSIM_DEVICE void sincospi##f(Real x, Real *sine, Real *cosine) {                             \
        gpusim_sincospi##own(x, sine, cosine);                                                     \
    }
#define GPUSIM_NEAREST(Real, x) __##Real##2ll_rn(x)

GPUSIM_OTHERS(float, f, f)
GPUSIM_OTHERS(float, , f)
GPUSIM_OTHERS(double, , )
GPUSIM_OF_INTEGER(int, ilogb)
GPUSIM_OF_INTEGER(long, lrint)
GPUSIM_OF_INTEGER(long, lround)
GPUSIM_OF_INTEGER(long long, llrint)
GPUSIM_OF_INTEGER(long long, llround)
template <class Integer>
GPUSIM_DEVICE gpusim::IfInteger<Integer, double> ldexp(Integer x, int n) {
    return gpusim_ldexp(x, n);
}

GPUSIM_DEVICE void sincosf(float x, float *sine, float *cosine) {
    GPUSIM_FAST(sincos)(x, sine, cosine);
}
GPUSIM_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
GPUSIM_DEVICE void sincos(double x, double *sine, double *cosine) {
    gpusim_sincos(x, sine, cosine);
}
GPUSIM_DEVICE float nanf(const char *) { return GPUSIM_NAN; }
GPUSIM_DEVICE double nan(const char *) { return GPUSIM_NAN; }

GPUSIM_IN_STD(fma) GPUSIM_IN_STD(ldexp) GPUSIM_IN_STD(scalbn) GPUSIM_IN_STD(scalbln)
GPUSIM_IN_STD(frexp) GPUSIM_IN_STD(ilogb) GPUSIM_IN_STD(modf) GPUSIM_IN_STD(remquo)
GPUSIM_IN_STD(lrint) GPUSIM_IN_STD(llrint) GPUSIM_IN_STD(lround) GPUSIM_IN_STD(llround)
GPUSIM_IN_STD(nan)

// The squares of floats cannot overflow a double.
#define GPUSIM_LENGTHS(name, of_square)                                                            \
    GPUSIM_REPLACEABLE double name(int count, const double *sides) {                               \
        return gpusim_##name(count, sides);                                                        \
    }                                                                                              \
    GPUSIM_REPLACEABLE float name##f(int count, const float *sides) {                              \
        double square = 0;                                                                         \
        bool infinite = false;                                                                     \
        for (int i = 0; i < count; i++) {                                                          \
            square += (double)sides[i] * sides[i];                                                 \
            infinite |= __builtin_isinf(sides[i]);                                                 \
        }                                                                                          \
        return of_square(infinite ? GPUSIM_INFINITY : square);                                     \
    }                                                                                              \
    GPUSIM_SIDES(name, float, f) GPUSIM_SIDES(name, double, )
#define GPUSIM_SIDES(name, Real, f)                                                                \
    GPUSIM_REPLACEABLE Real name##3d##f(Real x, Real y, Real z) {                                  \
        Real sides[] = {x, y, z};                                                                  \
        return name##f(3, sides);                                                                  \
    }                                                                                              \
    GPUSIM_REPLACEABLE Real name##4d##f(Real x, Real y, Real z, Real w) {                          \
        Real sides[] = {x, y, z, w};                                                               \
        return name##f(4, sides);                                                                  \
    }

GPUSIM_LENGTHS(norm, __builtin_sqrt)
GPUSIM_LENGTHS(rnorm, gpusim_rsqrt)

#ifdef __APPLE__
#define GPUSIM_CLASS(Real, name)                                                                   \
    GPUSIM_DEVICE bool name(Real x) { return __builtin_##name(x); }                                \
    namespace std { using ::name; }
GPUSIM_CLASS(float, isinf) GPUSIM_CLASS(float, isnan)
GPUSIM_CLASS(float, isfinite) GPUSIM_CLASS(double, isfinite)
GPUSIM_CLASS(float, signbit) GPUSIM_CLASS(double, signbit)
#endif

// GNU's <cmath> has those for both sides, except that it takes isinf and isnan of a double from C.
GPUSIM_DEVICE bool isinf(double x) { return __builtin_isinf(x); }
GPUSIM_DEVICE bool isnan(double x) { return __builtin_isnan(x); }
GPUSIM_DEVICE int __isinff(float x) { return __builtin_isinf(x); }
GPUSIM_DEVICE int __isnanf(float x) { return __builtin_isnan(x); }
GPUSIM_DEVICE int __finitef(float x) { return __builtin_isfinite(x); }

GPUSIM_DEVICE int abs(int x) { return x < 0 ? 0u - x : x; }
GPUSIM_DEVICE long labs(long x) { return x < 0 ? 0ul - x : x; }
GPUSIM_DEVICE long long llabs(long long x) { return labs(x); }
GPUSIM_DEVICE long abs(long x) { return labs(x); }
GPUSIM_DEVICE long long abs(long long x) { return labs(x); }
GPUSIM_DEVICE float abs(float x) { return __builtin_fabsf(x); }
GPUSIM_DEVICE double abs(double x) { return __builtin_fabs(x); }

namespace std { using ::abs; using ::isinf; using ::isnan; using ::labs; using ::llabs; }
// clang-format on
