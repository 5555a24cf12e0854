#include "sim/exec/approximate.h"
#include "isa/bits.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

// e^x - 1, for |x| up to about 0.35.
static double small_expm1(double x) {
    static const double inverse[] = {1.0 / 10, 1.0 / 9, 1.0 / 8, 1.0 / 7, 1.0 / 6,
                                     1.0 / 5,  1.0 / 4, 1.0 / 3, 1.0 / 2};
    double sum = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(inverse); i++)
        sum = 1 + sum * (x * inverse[i]);
    return sum * x;
}

// For |x| up to 1000.
static double power_of_two(double x) {
    int64_t whole = (int64_t)(x + (x < 0 ? -0.5 : 0.5));
    double scale = as_f64((uint64_t)(whole + 1023) << 52);
    return (1 + small_expm1((x - (double)whole) * G_LN2)) * scale;
}

float approximate_exp2(float x) {
    return isnan(x) ? x : (float)power_of_two(CLAMP(x, -200, 200));
}

float approximate_log2(float x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : (x > 0 ? x : NAN);
    int exponent;
    double mantissa = frexpf(x, &exponent);
    if (mantissa < G_SQRT2 / 2) {
        mantissa *= 2;
        exponent--;
    }
    // ln m = 2 (t + t^3 / 3 + t^5 / 5 + ...)
    double t = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int n = 13; n > 0; n -= 2)
        sum = sum * t * t + 1.0 / n;
    return (float)(exponent + 2 * t * sum / G_LN2);
}

float approximate_sin_turns(double turns) {
    if (!isfinite(turns))
        return NAN;
    if (turns != 0)
        turns -= nearbyint(turns);
    if (fabs(turns) > 0.25)
        turns = copysign(0.5, turns) - turns;
    double x = turns * 2 * G_PI, sum = 1;
    for (int n = 15; n > 1; n -= 2)
        sum = 1 - sum * x * x / (n * (n - 1));
    return (float)(sum * x);
}

float approximate_sin(float x) {
    return approximate_sin_turns(x / (2 * G_PI));
}

float approximate_cos(float x) {
    return approximate_sin_turns(x / (2 * G_PI) + 0.25);
}

float approximate_tanh(float x) {
    if (isnan(x))
        return x;
    double twice = 2.0 * CLAMP(x, -20, 20);
    double grown = fabs(twice) < 0.35 ? small_expm1(twice) : power_of_two(twice / G_LN2) - 1;
    return (float)(grown / (grown + 2));
}
