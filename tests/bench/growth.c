// Whether time and memory grow linearly: each kind of input at a large size, and at ten times that.
#include "tests/bench/bench.h"

#include <stdio.h>
#include <sys/resource.h>

// Linear growth gives less than 10, since starting up costs the same; quadratic gives up to 100.
enum { FACTOR = 10, BOUND = 15 };

#define KERNEL ".out A s32[32]\n.launch k grid=1 block=32\n.kernel k\n"
#define CUDA_KERNEL "__global__ void k(volatile int *a) {\n"
#define CUDA_MAIN "}\nint main() { int *a; cudaMalloc(&a, 128);\n"
#define HOST_READS "cudaDeviceSynchronize(); if (*each[i] != 1) return 1;"

// Each allocation is made, used by a launch and freed: the even ones first, from the oldest on.
#define CUDA_LIFE(allocate, after_launch)                                                          \
    CUDA_KERNEL "*a = 1; }\nint *each[#];\nint main() { int n = #;\n"                              \
                "for (int i = 0; i < n; i++) " allocate "(&each[i], 128);\n"                       \
                "for (int i = 0; i < n; i++) { k<<<1, 1>>>(each[i]); " after_launch " }\n"         \
                "for (int i = 0; i < n; i++) cudaFree(each[2 * i % n + 2 * i / n]); }"

// The file is `head`, `item` so many times, `closing` as often but counting down, and `tail`. "#"
// is the item's number, or their count.
typedef struct {
    const char *name;
    unsigned count;
    const char *file, *arguments, *head, *item, *closing, *tail;
} Growth;

static const Growth cases[] = {
    {"instructions", 9000, "a.s", "a.s", KERNEL, "add.s32 r0, r0, #\n", "", "exit\n"},
    {"labels", 4000, "a.s", "a.s", KERNEL "setp.lt.s32 p0, %threadIdx.x, 5\n",
     "@p0 bra L#\nadd.s32 r0, r0, 1\nL#:\n", "", "exit\n"},
    {"nested loops", 4000, "a.s", "a.s", KERNEL, "L#: add.s32 r0, r0, 1\n", "@p0 bra L#\n",
     "exit\n"},
    {"repeats", 9000, "a.s", "a.s", KERNEL ".repeat t, #\nadd.s32 r0, r0, t\n.end\n", "", "",
     "exit\n"},
    {"kernels", 100, "a.s", "a.s", ".out A s32[1]\n",
     ".launch k# grid=1 block=32\n.kernel k#\nst.s32 A[0], #\nexit\n", "", ""},
    {"launches", 9000, "a.s", "a.s", "", ".launch k grid=1 block=32\n", "", KERNEL "exit\n"},
    {"arrays", 190, "a.s", "a.s", "", ".in A# s32[1024] = i\n", "", KERNEL "exit\n"},
    {"claims", 9000, "a.s", "a.s", KERNEL "exit\n", ".expect A[i] = 0\n", "", ""},
    {"blocks", 20000, "a.s", "a.s", ".launch k grid=# block=32\n.kernel k\nexit\n", "", "", ""},
    {"table rows", 200000, "a.csv", "table.s --in T=a.csv", "", "#,1.5,2\n", "", ""},
    {"table columns", 200000, "a.csv", "table.s --in T=a.csv", "1.5", ",#", "", "\n"},
    {"CUDA statements", 200, "a.cu", "a.cu", CUDA_KERNEL, "a[1] += #;\n", "",
     CUDA_MAIN "k<<<1, 32>>>(a); }"},
    {"CUDA launches", 5000, "a.cu", "a.cu",
     CUDA_KERNEL CUDA_MAIN "for (int i = 0; i < #; i++) k<<<1, 32>>>(a); }", "", "", ""},
    {"CUDA allocations", 5000, "a.cu", "a.cu",
     CUDA_KERNEL CUDA_MAIN "for (int i = 0; i < #; i++) cudaMalloc(&a, 128); }", "", "", ""},
    {"CUDA frees", 5000, "a.cu", "a.cu", CUDA_LIFE("cudaMalloc", ""), "", "", ""},
    {"CUDA frees, checked", 5000, "a.cu", "a.cu --check", CUDA_LIFE("cudaMalloc", ""), "", "", ""},
    {"CUDA managed", 2000, "a.cu", "a.cu", CUDA_LIFE("cudaMallocManaged", HOST_READS), "", "", ""},
    {"CUDA managed, checked", 2000, "a.cu", "a.cu --check",
     CUDA_LIFE("cudaMallocManaged", HOST_READS), "", "", ""},
};

static void append_numbered(GString *text, const char *pattern, unsigned number) {
    for (const char *at = pattern; *at; at++)
        if (*at == '#')
            g_string_append_printf(text, "%u", number);
        else
            g_string_append_c(text, *at);
}

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

typedef struct {
    double cpu_seconds, peak_mib;
} Cost;

// Of a second run, so that a CUDA program's build is cached. Zeros if it fails.
static Cost measure(const Growth *growth, unsigned count) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(GString) text = g_string_new(NULL);
    append_numbered(text, growth->head, count);
    for (unsigned i = 0; i < count; i++)
        append_numbered(text, growth->item, i);
    for (unsigned i = count; i--;)
        append_numbered(text, growth->closing, i);
    append_numbered(text, growth->tail, count);
    scratch_write(folder, growth->file, text->str);
    g_string_free(g_steal_pointer(&text), true); // or it would count towards the child's peak
    scratch_write(folder, "table.s",
                  ".param M = 1\n.param N = 1\n.in T f32[M][N]\n" KERNEL "exit\n");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", folder, true);
    g_autofree char *arguments = g_strconcat("run --threads 1 ", growth->arguments, NULL);
    Cost cost = {0};
    for (int i = 0; i < 2; i++) {
        double start = children_seconds();
        g_autoptr(Process) process = process_start_with(folder, arguments, environment);
        process_finish(process);
        if (process->status != 0) {
            printf("%s: %s", process->status == 4 ? "skipped" : "FAILED", process->err);
            return (Cost){0};
        }
        cost = (Cost){children_seconds() - start, process->peak_mib};
    }
    return cost;
}

void bench_growth(Bench *bench) {
    for (const Growth *growth = cases; growth < cases + G_N_ELEMENTS(cases); growth++) {
        g_autofree char *label = g_strconcat("growth: ", growth->name, NULL);
        if (!bench_wants(bench, label))
            continue;
        Cost small = measure(growth, growth->count),
             large = measure(growth, FACTOR * growth->count);
        bool linear = large.cpu_seconds > 0 && large.cpu_seconds <= BOUND * small.cpu_seconds &&
                      large.peak_mib <= BOUND * small.peak_mib;
        printf("%-29s %7u: %5.2f s %4.0f MiB; ten times: %5.2f s %4.0f MiB  %s\n", label,
               growth->count, small.cpu_seconds, small.peak_mib, large.cpu_seconds, large.peak_mib,
               linear ? "met" : "MISSED");
    }
}
