#include "sim/exec/vectors.h"

bool host_has_vectors(HostVectors vectors) {
#if defined __x86_64__ && !defined BASELINE_VECTORS
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    if (vectors == VECTORS_AVX2)
        return avx2;
    if (vectors == VECTORS_AVX512)
        return avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw");
#endif
    return vectors == VECTORS_BEST || vectors == VECTORS_BASELINE;
}

LaneHandlerFinder *lane_handlers_for(HostVectors vectors) {
#if defined __x86_64__ && !defined BASELINE_VECTORS
    if ((vectors == VECTORS_BEST || vectors == VECTORS_AVX512) && host_has_vectors(VECTORS_AVX512))
        return lane_handler_avx512;
    if (vectors != VECTORS_BASELINE && host_has_vectors(VECTORS_AVX2))
        return lane_handler_avx2;
#endif
    (void)vectors;
    return lane_handler_baseline;
}
