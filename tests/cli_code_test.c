// --code: which form of a kernel runs, with NVIDIA's tools, without them, and when they fail.
#include "front/cuda/machine_code.h"
#include "tests/cuda_course.h"

#include <string.h>

#define NO_TOOLS "PATH=/nowhere CUDA_HOME=/nowhere "
#define GPUSIM "'" GPUSIM_PROGRAM "' "
#define DENSE "dense.s -D N=16 --gpu h100 --json "

static const char two_kernels[] =
    "#include <stdio.h>\n"
    "__constant__ float step = 2;\n"
    "__global__ void fill(float *v) { v[threadIdx.x] = threadIdx.x; }\n"
    "__global__ void raise(float *v) {\n"
    "    v[threadIdx.x] += step;\n"
    "}\n"
    "int main() {\n"
    "    float *v, last;\n"
    "    cudaMalloc(&v, 32 * sizeof *v);\n"
    "    fill<<<1, 32>>>(v);\n"
    "    raise<<<1, 32>>>(v);\n"
    "    cudaMemcpy(&last, v + 31, sizeof last, cudaMemcpyDeviceToHost);\n"
    "    printf(\"%g\\n\", last);\n"
    "}\n";

static bool has_tools(void) {
    g_autoptr(Diagnostics) lack = diagnostics_new();
    if (!machine_code_has_tools(true, lack))
        test_skip("ptxas or nvdisasm is not installed");
    return !lack->len;
}

// It holds the built program, and toolkits whose nvdisasm is a script. NULL if the test is skipped.
static const Scratch *course(void) {
    static Scratch *folder;
    if (!has_tools() || !course_can_build("nvcc"))
        return NULL;
    if (folder)
        return folder;
    folder = course_folder("code");
    g_autofree char *real = find_nvidia_program("nvdisasm");
    g_autofree char *odd = g_strdup_printf("#!/bin/sh\nPATH='%s'\necho >>calls\n"
                                           "'%s' \"$@\" | sed s/FADD/FROB/\n",
                                           g_getenv("PATH"), real);
    scratch_write(folder, "odd/bin/nvdisasm", odd);
    scratch_write(folder, "broken/bin/nvdisasm",
                  "#!/bin/sh\necho 'nvdisasm fatal   : too old' >&2; exit 1\n");
    scratch_write(folder, "two.cu", two_kernels);
    g_autoptr(Process) built = course_shell(folder, "chmod +x */bin/*; gpusim cc two.cu -o two");
    CHECK_EQUAL(built->status, 0);
    return folder;
}

// The program's report is the process's JSON.
static Process *run_two(const char *variables, const char *flags) {
    return course_shell(course(), "%s GPUSIM_FLAGS='--json %s' ./two 2>&1 >out && grep -qx 33 out",
                        variables, flags);
}

TEST(a_s_file_runs_as_written_unless_code_says_otherwise) {
    g_autoptr(Process) written = gpusim(NULL, "run " DENSE "--arch gpu");
    g_autoptr(Process) ptx = gpusim(NULL, "run " DENSE "--arch gpu --code ptx");
    CHECK_TEXT(process_string(written, "runs.0.code"), "written");
    CHECK_TEXT(process_string(ptx, "runs.0.code"), "ptx");
    CHECK(json_is_true(process_field(ptx, "runs.0.verified")));
    CHECK(process_number(ptx, "runs.0.instructions") !=
          process_number(written, "runs.0.instructions"));
}

TEST(a_compiled_s_file_keeps_its_lines_its_arrays_names_and_their_bounds) {
    g_autoptr(Process) written = gpusim(NULL, "run strided.s --arch gpu --json");
    g_autoptr(Process) ptx = gpusim(NULL, "run strided.s --arch gpu --code ptx --json");
    CHECK_CONTAINS(process_string(ptx, "runs.0.findings.1.message"), "load from A");
    CHECK_EQUAL(process_number(ptx, "runs.0.findings.1.line"),
                process_number(written, "runs.0.findings.1.line"));
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "over.s",
                  ".out C u32[3]\n.launch k grid=1 block=4\n.kernel k\n"
                  "mov.u32 r0, %threadIdx.x\nst.u32 C[r0], r0\nexit\n");
    g_autoptr(Process) over = gpusim(folder, "run over.s --arch gpu --code ptx --json");
    CHECK_CONTAINS(over->err, "over.s:5: error: out of bounds");
    CHECK(json_is_false(process_field(over, "runs.0.finished")));
}

TEST(from_sass_the_gpu_gives_what_the_cpu_gives_as_written) {
    if (!has_tools())
        return;
    g_autoptr(Process) both = course_shell(NULL, "gpusim run " DENSE "--code sass");
    CHECK_EQUAL(both->status, 0);
    CHECK_TEXT(process_string(both, "runs.0.code"), "written");
    CHECK_TEXT(process_string(both, "runs.1.code"), "sass");
    CHECK(json_equal(process_field(both, "runs.0.outputs"), process_field(both, "runs.1.outputs")));
    g_autoptr(Process) compared = course_shell(NULL, "gpusim compare " DENSE "--measured h100");
    CHECK_TEXT(process_string(compared, "runs.0.code"), "sass");
    CHECK(json_is_true(process_field(compared, "measured.matches")));
}

TEST(disasm_sets_ptx_beside_sass_under_each_line) {
    if (!has_tools())
        return;
    g_autoptr(Process) listing = course_shell(NULL, "gpusim disasm dense.s -D N=16 --code sass");
    CHECK(g_regex_match_simple("\n; dense.s:\\d+  fma.*\n +fma.rn.f32 .* [0-9a-f]{4}  FFMA ",
                               listing->out, 0, 0));
    CHECK(g_regex_match_simple("BRA 0x[0-9a-f]{4}\n", listing->out, 0, 0));
}

TEST(without_the_tools_sass_gives_status_4_and_compare_says_that_it_runs_as_written) {
    g_autoptr(Process) demanded = course_shell(NULL, NO_TOOLS GPUSIM "run " DENSE "--code sass");
    CHECK_EQUAL(demanded->status, 4);
    CHECK_CONTAINS(demanded->err, "nvdisasm");
    g_autoptr(Process) usual =
        course_shell(NULL, NO_TOOLS GPUSIM "compare " DENSE "--measured h100");
    CHECK_EQUAL(usual->status, 0);
    CHECK_TEXT(process_string(usual, "runs.0.code"), "written");
    CHECK_CONTAINS(usual->err, "as written");
}

TEST(code_that_cannot_run_there_is_refused) {
    const char *refusals[][2] = {
        {"run matadd --code cubin", "ptx, sass or written"},
        {"run matadd --code sass --arch cpu", "for a GPU"},
        {"run matadd --code sass --gpu basic-gpu", "32 lanes"},
        {"run matadd --code ptx --gpu basic-gpu", "32 lanes"},
        {"run classic.cu --code written", "for a .s file"},
        {"disasm matadd --code ptx --encoding", "leave out"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autoptr(Process) process = gpusim(NULL, "%s", refusals[i][0]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, refusals[i][1]);
    }
}

TEST(sass_is_the_default_only_for_timing_on_a_machine_that_asks_for_it) {
    const char *choices[][2] = {{"", "sass"},           {"--gpu h200", "sass"},
                                {"--gpu t4", "ptx"},    {"--gpu t4 --code sass", "sass"},
                                {"--code ptx", "ptx"},  {"--set gpu.code=ptx", "ptx"},
                                {"--timing off", "ptx"}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && course(); i++) {
        g_autoptr(Process) process = run_two("", choices[i][0]);
        CHECK_EQUAL(process->status, 0);
        CHECK_TEXT(process_string(process, "runs.0.code"), choices[i][1]);
    }
}

TEST(only_the_kernel_with_an_unknown_opcode_falls_back_and_nvdisasm_runs_once) {
    if (!course())
        return;
    g_autoptr(Process) first = run_two("PATH=/nowhere CUDA_HOME=odd", "--code sass");
    CHECK_EQUAL(first->status, 0);
    CHECK_TEXT(process_string(first, "runs.0.code"), "mixed");
    CHECK_TEXT(process_string(first, "runs.0.launches.0.code"), "sass");
    CHECK_TEXT(process_string(first, "runs.0.fallbacks.0.kernel"), "raise");
    g_autoptr(Process) second =
        course_shell(course(), "PATH=/nowhere CUDA_HOME=odd ./two; wc -l <calls");
    CHECK_CONTAINS(second->err, "raise ran from PTX, since the machine instruction 'FROB");
    CHECK_TEXT(second->out, "33\n1\n");
}

// Only the program has GPUSIM_REPLY. A listing that came too late would be made a second time.
TEST(a_first_run_has_its_listing_made_during_the_build) {
    if (!course() || !course_can_build("clang"))
        return;
    scratch_write(course(), "early/nvdisasm",
                  "#!/bin/sh\necho \"${GPUSIM_REPLY:+not }early\" >>when\n");
    const char *compilers[] = {"nvcc", "clang"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Process) run = course_shell(course(),
                                              "chmod +x early/*; : >when; PATH=$PWD/early:$PATH "
                                              "gpusim run two.cu --compiler %s >out && cat when",
                                              compilers[i]);
        CHECK_EQUAL(run->status, 0);
        CHECK_TEXT(run->out, "early\n");
    }
}

TEST(a_cuda_program_runs_from_ptx_and_says_why_when_nvdisasm_is_missing_or_fails) {
    if (!course())
        return;
    g_autoptr(Process) missing = run_two(NO_TOOLS, "");
    CHECK_EQUAL(missing->status, 0);
    CHECK_CONTAINS(process_string(missing, "runs.0.fallbacks.1.reason"), "nvdisasm");
    g_autoptr(Process) demanded = run_two(NO_TOOLS, "--code sass");
    CHECK_EQUAL(demanded->status, 4);
    g_autoptr(Process) broken = run_two("PATH=/nowhere CUDA_HOME=broken", "");
    CHECK_TEXT(process_string(broken, "runs.0.fallbacks.0.reason"), "nvdisasm failed: too old");
}

TEST(a_picked_launch_of_clangs_runs_from_ptx_on_the_cpu_and_from_sass_on_the_gpu) {
    if (!course() || !course_can_build("clang"))
        return;
    g_autoptr(Process) both = course_shell(
        course(), "gpusim run two.cu --compiler clang --kernel raise --arch both --profile --json");
    CHECK_EQUAL(both->status, 0);
    CHECK_TEXT(process_string(both, "runs.0.code"), "ptx");
    CHECK_TEXT(process_string(both, "runs.1.code"), "sass");
    CHECK(json_is_true(process_field(both, "comparison.outputs_agree.v")));
    CHECK_CONTAINS(both->out, "v[threadIdx.x] += step;");
}
