// Where uninitialised values come from, and how to tell a student; and outputs that hold one.
#include "sim/check/values.h"

#include <inttypes.h>

enum { MOST_PADDING_BYTES = 15 }; // in a struct

static bool same_source(const Source *a, const Source *b) {
    return a->kind == b->kind && a->line == b->line && a->array.name == b->array.name;
}

Provenance origin_new(Checker *checker, Site *site, const Source *source, uint64_t offset) {
    GArray *sources = checker->sources;
    unsigned i = site->source;
    if (i >= sources->len || !same_source(&g_array_index(sources, Source, i), source))
        for (i = 0; i < sources->len && !same_source(&g_array_index(sources, Source, i), source);)
            i++;
    if (i == sources->len)
        g_array_append_vals(sources, source, 1);
    site->source = i;
    return (Provenance)(i + 1) << ORIGIN_SOURCE_SHIFT | offset;
}

static const char *likely_fix(const Source *source) {
    if (source->kind == SOURCE_REGISTER)
        return "give it a value first, on every path";
    if (source->kind == SOURCE_ABSENT_LANE)
        return "let every lane take part, those without data giving a neutral value";
    if (source->space != SPACE_GLOBAL)
        return source->space == SPACE_SHARED
                   ? "shared memory starts as garbage, so write every element that is read"
                   : "local memory starts as garbage, so write every element that is read";
    return source->is_cuda ? "cudaMalloc clears nothing, so copy to it, cudaMemset it or write it"
                           : "write it first, or give the array contents, as with = 0";
}

Defect *origin_report(Checker *checker, const Program *program, Provenance origin, uint64_t count) {
    const Source *source =
        &g_array_index(checker->sources, Source, (origin >> ORIGIN_SOURCE_SHIFT) - 1);
    uint64_t offset = origin & (ORIGIN_COMPUTED - 1);
    Cause cause = {DIAG_UNINITIALISED, source->line, source->array.name};
    Defect *defect = checker->lost_track ? NULL : defects_count(&checker->defects, cause, count);
    if (!defect)
        return NULL;
    GString *out = defect->what;
    g_string_append(out, "uninitialised: ");
    describe_line(program, source->line, source->line, out);
    g_string_append(out, " reads ");
    if (source->kind == SOURCE_ABSENT_LANE)
        g_string_append_printf(out, "lane %" PRIu64 ", which takes no part in the shuffle", offset);
    else if (source->kind == SOURCE_REGISTER)
        g_string_append_printf(out, "%s before it is set", source->array.name);
    else
        array_format_element(&source->array, offset / type_bytes(source->array.type), out);
    g_string_append(out, source->kind == SOURCE_MEMORY ? " before it is written, and " : ", and ");
    defect->counted = "uses";
    defect->fix = likely_fix(source);
    return defect;
}

// The elements of an output that nothing has written.
typedef struct {
    uint64_t first, count;
} Gaps;

static void check_elements(Checker *checker, const Array *array, const Shadow *shadow,
                           uint64_t first, uint64_t end, Gaps *gaps) {
    const Program *program = checker->memory->job->program;
    uint64_t size = type_bytes(array->type);
    for (uint64_t next = first; first < end; first = next) {
        Provenance origin = shadow_origin(shadow, first * size);
        while (next < end && origins_share_source(shadow_origin(shadow, next * size), origin))
            next++;
        Defect *defect = origin ? origin_report(checker, program, origin, next - first) : NULL;
        if (defect) {
            g_string_append(defect->what, "that value ends up in the output ");
            array_format_element(array, first, defect->what);
        }
        if (!origin) {
            gaps->first = gaps->count ? gaps->first : first;
            gaps->count += next - first;
        }
    }
}

static Gaps find_gaps(Checker *checker, const Array *array, const Shadow *shadow, uint64_t offset,
                      uint64_t end) {
    uint64_t size = type_bytes(array->type);
    bool may_be_structs = array->address && size == 1;
    Gaps gaps = {0};
    for (uint64_t at = offset; (at = shadow_find(shadow, at, end, false)) < end;) {
        uint64_t next = shadow_find(shadow, at, end, true);
        if (!may_be_structs || next - at > MOST_PADDING_BYTES || next - at == end - offset)
            check_elements(checker, array, shadow, divide_up(at, size), next / size, &gaps);
        at = next;
    }
    return gaps;
}

void checker_check_output(Checker *checker, const Region *region, uint64_t offset, uint64_t bytes,
                          int line) {
    const Array *array = &checker->memory->job->program->arrays[region->id];
    Gaps gaps = find_gaps(checker, array, checker_shadow(checker, region), offset, offset + bytes);
    Cause cause = {DIAG_UNWRITTEN, line, defects_intern(&checker->defects, array->name)};
    Defect *defect =
        gaps.count && !checker->lost_track ? defects_count(&checker->defects, cause, 1) : NULL;
    if (defect) {
        uint64_t elements = bytes / type_bytes(array->type);
        g_string_append(defect->what, "never written: no thread wrote ");
        array_format_element(array, gaps.first, defect->what);
        g_string_append_printf(defect->what, " (%" PRIu64 " of %" PRIu64 " elements)", gaps.count,
                               elements);
        defect->fix = gaps.count >= elements
                          ? "see that a kernel is launched and stores to this array"
                          : "see that the grid covers the array, rounding up, "
                            "and that the index and its bounds test are right";
    }
    defects_keep_pending(&checker->defects);
}
