// `gpusim cc`: nvcc's flags, a course's Makefile with each compiler, and what is refused.
#include "cli/cc/flags.h"
#include "tests/cuda_course.h"

#include <string.h>

static Flags *read_flags(const char *line) {
    g_auto(GStrv) argv = NULL;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Flags *flags = flags_new();
    CHECK(g_shell_parse_argv(line, NULL, &argv, NULL) && flags_read(flags, argv, diagnostics));
    return flags;
}

static void check_list(const Flags *flags, FlagList list, const char *expected) {
    g_autoptr(GString) joined = g_string_new(NULL);
    for (unsigned i = 0; i < flags->lists[list]->len; i++)
        g_string_append_printf(joined, "%s|", strings_at(flags->lists[list], i));
    CHECK_TEXT(joined->str, expected);
}

TEST(values_are_joined_or_separate_and_split_as_nvcc_splits_them) {
    g_autoptr(Flags) flags =
        read_flags("-DA=1,B '-DC=f(1\\,2)' -D 'S=\"a,b\"' -lineinfo -lm -lcudart -O3 -Wall "
                   "-Xcompiler '-fPIC -Wextra',-fopenmp --output-file=x --std c++14 a.cu -dc");
    check_list(flags, LIST_DEFINES, "A=1|B|C=f(1,2)|S=\"a,b\"|");
    check_list(flags, LIST_HOST, "-O3|-Wall|-fPIC|-Wextra|-fopenmp|");
    check_list(flags, LIST_LINKER, "-lm|");
    check_list(flags, LIST_INPUTS, "a.cu|");
    CHECK_TEXT(flags->settings[SETTING_OUTPUT], "x");
    CHECK_TEXT(flags->settings[SETTING_STANDARD], "c++14");
    CHECK(flags->goal == GOAL_OBJECT && flags->settings[SETTING_RELOCATABLE]);
}

TEST(the_architecture_is_the_newest_that_an_h100_could_run) {
    static const struct {
        const char *flags;
        unsigned capability;
    } cases[] = {{"-arch=native", 90},
                 {"-arch sm_21", 75},
                 {"-arch=sm_120", 120},
                 {"-gencode arch=compute_50,code=sm_50 -gencode arch=compute_120,code=sm_120 "
                  "-gencode=arch=compute_86,code=sm_86",
                  86}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Flags) flags = read_flags(cases[i].flags);
        CHECK_EQUAL(flags_capability(flags), cases[i].capability);
    }
}

TEST(an_archive_that_l_names_counts_among_a_builds_inputs) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "libmine.a", "");
    g_autofree char *line = g_strdup_printf("a.cu -lm -lmine -L '%s'", folder);
    g_autoptr(Flags) flags = read_flags(line);
    g_autoptr(Strings) archives = flags_archives(flags);
    REQUIRE(archives->len == 1);
    CHECK(g_str_has_suffix(strings_at(archives, 0), "/libmine.a"));
}

static const char makefile[] = "NVCC = nvcc\n"
                               "FLAGS = -O2 -arch=sm_21 -I 'in $$c' -Xcompiler -Wall -MMD\n"
                               "prog: main.o say.o twice.a\n"
                               "\t$(NVCC) $^ -o $@ -L/usr/local/cuda/lib64 -lcudart -lcuda\n"
                               "%.a: %.o\n"
                               "\t$(NVCC) -lib $< -o $@\n"
                               "%.o: %.cu\n"
                               "\t$(NVCC) $(FLAGS) -dc $< -o $@\n"
                               "%.o: %.c\n"
                               "\t$(NVCC) $(FLAGS) '-DWORD=\"a, $$HOME\"' -c $<\n";

static const char main_cu[] =
    "#include \"twice.h\"\n"
    "#include <cuda_fp16.h>\n" // which overloads the dropped shuffles
    "extern \"C\" void say(int sum, int votes, int has_clock);\n"
    "__global__ void k(int *v) {\n"
    "    v[0] = twice(__shfl(int(threadIdx.x), 21));\n"
    "    v[1] = __ballot(threadIdx.x < 3) + __any(threadIdx.x == 5) + __all(threadIdx.x);\n"
    "}\n"
    "int main() {\n"
    "    cudaDeviceProp card;\n"
    "    int *v;\n"
    "    cudaGetDeviceProperties(&card, 0);\n"
    "    cudaMallocManaged(&v, 8);\n"
    "    k<<<1, 32>>>(v);\n"
    "    cudaThreadSynchronize();\n"
    "    say(v[0], v[1], card.clockRate > 1000000);\n"
    "    return 3;\n"
    "}\n";

// The folder's name would make a file if a shell ever saw it.
static void check_makefile(const char *compiler) {
    if (!course_can_build(compiler))
        return;
    g_autoptr(Scratch) top = scratch_new();
    g_autofree char *folder = g_build_filename(top, "Bob's $(touch X) `touch X`", NULL);
    scratch_write(folder, "Makefile", makefile);
    scratch_write(folder, "main.cu", main_cu);
    scratch_write(folder, "in $c/twice.h", "__device__ int twice(int x);\n");
    scratch_write(folder, "twice.cu", "__device__ int twice(int x) { return 2 * x; }\n");
    scratch_write(
        folder, "say.c",
        "#include <stdio.h>\n"
        "void say(int new, int b, int c) { printf(WORD \" %d %d %d\\n\", new, b, c); }\n");
    g_autoptr(Process) made = course_shell(
        folder, "MAKEFLAGS= make -s NVCC='gpusim cc --compiler %s' && cat main.d && ! test -e X",
        compiler);
    CHECK_EQUAL(made->status, 0);
    CHECK_TEXT(made->err, "");
    CHECK_CONTAINS(made->out, "in\\ $$c/twice.h");
    g_autoptr(Process) run = course_shell(folder, "GPUSIM_FLAGS='--gpu t4 --profile' ./prog");
    CHECK_EQUAL(run->status, 3);
    CHECK_TEXT(run->out, "a, $HOME 42 8 1\n");
    CHECK_CONTAINS(run->err, "t4");
    CHECK_CONTAINS(run->err, "v[0] = twice(");
}

TEST(a_courses_makefile_works_with_nvcc) {
    check_makefile("nvcc");
}

TEST(a_courses_makefile_works_with_clang) {
    check_makefile("clang");
}

TEST(the_compilers_errors_come_through_and_the_old_program_stays) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.cu", "\nint main() { return lacked_name; }\n");
    scratch_write(folder, "a", "old");
    g_autoptr(Process) cc =
        course_shell(folder, "gpusim cc --compiler clang a.cu -o a; echo $?; cat a");
    CHECK_TEXT(cc->out, "2\nold");
    CHECK_CONTAINS(cc->err, "a.cu:2:21: error: use of undeclared identifier 'lacked_name'\n");
    CHECK_CONTAINS(cc->err, "int main() { return lacked_name; }\n");
}

TEST(a_shared_library_whose_kernel_prints_can_be_linked) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "k.cu",
                  "__global__ void k() { printf(\"hello\"); }\n"
                  "extern \"C\" int go() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
    scratch_write(folder, "a.c", "int go(void); int main(void) { return go(); }");
    g_autoptr(Process) run =
        course_shell(folder, "gpusim cc --compiler clang -shared -Xcompiler -fPIC k.cu -o k.so && "
                             "gpusim cc --compiler clang a.c ./k.so && ./a.out");
    CHECK_EQUAL(run->status, 0);
    CHECK_TEXT(run->out, "hello");
}

TEST(a_call_into_a_binary_library_is_refused_by_name) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.c", "int cufftPlan1d(void); int main(void) { return cufftPlan1d(); }");
    g_autoptr(Process) cc = course_shell(folder, "gpusim cc --compiler clang a.c");
    CHECK_EQUAL(cc->status, 2);
    CHECK_CONTAINS(cc->err, "needs cuFFT (cufftPlan1d)");
}

TEST(bad_flags_are_refused_before_any_compiler_runs) {
    static const char *const cases[][2] = {
        {"a.cu -lcublas", "cuBLAS"},     {"a.cu -lm,cudnn", "cuDNN"},
        {"a.cu -cubin", "driver API"},   {"a.cu -arch=90", "such as sm_90"},
        {"a.cu -o", "-o needs a value"}, {"-o a.cu a", "names a source file"},
        {"-O2", "needs a file"},         {"a.cu --use-fast-math", "'--use_fast_math'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = gpusim(NULL, "cc %s", cases[i][0]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, cases[i][1]);
    }
}

TEST(having_no_compiler_is_status_4_and_says_what_to_install) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) run =
        course_shell(folder, "PATH=$PWD CUDA_HOME=$PWD '" GPUSIM_PROGRAM "' run classic.cu --json");
    CHECK_EQUAL(run->status, 4);
    CHECK_CONTAINS(process_string(run, "diagnostics.0.message"), "apt install clang");
}
