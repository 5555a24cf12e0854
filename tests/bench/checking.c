// What --check costs: each bundled program with it and without, on one host thread.
#include "sim/bundle.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { MOST_TIMES_PLAIN = 4 };

typedef struct {
    double cpu_seconds, peak_mib;
} Cost;

static double children_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// Without its data, a program is so brief that the least of three counts; and --check must fail it.
static bool measure(Bench *bench, const Scratch *folder, const char *arguments, bool checks,
                    Cost *cost) {
    *cost = (Cost){INFINITY, INFINITY};
    for (int i = 0; i < (folder ? 3 : 1); i++) {
        double before = children_cpu_seconds();
        g_autoptr(Process) process = gpusim(folder, "%s%s", arguments, checks ? " --check" : "");
        if (process->status != (folder && checks)) {
            printf("FAILED with status %d: gpusim %s\n%s", process->status, arguments,
                   process->err);
            bench->failures++;
            return false;
        }
        *cost = (Cost){MIN(cost->cpu_seconds, children_cpu_seconds() - before), process->peak_mib};
    }
    return true;
}

// A `folder` holds the program without its data.
static void compare(Bench *bench, const Scratch *folder, const char *program, Size size,
                    const char *timing) {
    const char *kind = folder ? "uninitialised" : (size == SIZE_SMALL ? "small" : "large");
    g_autofree char *label = g_strdup_printf("check: %-16s %s timing=%-5s", program, kind, timing);
    g_autofree char *arguments =
        g_strdup_printf("run %s.s %s --arch gpu --threads 1 --json --timing %s", program,
                        bench_defines(program, size), timing);
    Cost plain, checked;
    if (!bench_wants(bench, label) || !measure(bench, folder, arguments, false, &plain) ||
        !measure(bench, folder, arguments, true, &checked))
        return;
    double time = checked.cpu_seconds / plain.cpu_seconds;
    double memory = checked.peak_mib / plain.peak_mib;
    bool missed = time > MOST_TIMES_PLAIN || memory > MOST_TIMES_PLAIN;
    printf("%s %7.3f s of CPU, x%.2f %7.1f MiB, x%.2f%s\n", label, plain.cpu_seconds, time,
           plain.peak_mib, memory, missed ? "  MISSED" : "");
    bench->failures += missed;
}

// The checker's worst case: its inputs get no contents, and it claims nothing.
static void compare_uninitialised(Bench *bench, const char *program) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Source) source = bundle_open(BUNDLE_PROGRAMS, program);
    g_autoptr(GRegex) input = g_regex_new("^\\.in( [^=;\\n]*).*", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *blank = g_regex_replace(input, source->text, -1, 0, ".tmp\\1", 0, NULL);
    g_autoptr(GString) text = g_string_new(blank);
    g_string_replace(text, "\n.expect", "\n;", 0);
    scratch_write(folder, source->path, text->str);
    compare(bench, folder, program, SIZE_LARGE, "auto");
    compare(bench, folder, program, SIZE_LARGE, "off");
}

void bench_checking(Bench *bench) {
    g_auto(GStrv) programs = bundle_names(BUNDLE_PROGRAMS);
    for (char **program = programs; *program; program++)
        for (Size size = SIZE_SMALL; size <= SIZE_LARGE; size++) {
            compare(bench, NULL, *program, size, "auto");
            compare(bench, NULL, *program, size, "off");
        }
    const char *blanked[] = {"matadd",         "matmul",  "matmul_tiled",
                             "reduce_shuffle", "stencil", "transpose_padded"};
    for (size_t i = 0; i < G_N_ELEMENTS(blanked); i++)
        compare_uninitialised(bench, blanked[i]);
}
