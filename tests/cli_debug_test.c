#include "tests/command.h"
#include "tests/cuda_course.h"
#include "tests/round_trip.h"
#include "tests/test.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *const machines[] = {"--gpu edu-gpu", "--gpu h100", "--gpu basic-gpu",
                                       "--cpu edu-cpu", "--cpu desktop-cpu"};

// Each thread adds its number to C[i] three times, by way of a call and shared memory.
static const char triple[] = ".param N = 16\n"                            // 1
                             ".out C s32[N]\n"                            // 2
                             ".out Total s32[1]\n"                        // 3
                             ".launch triple grid=2 block=8\n"            // 4
                             ".expect C[i] = 3 * i\n"                     // 5
                             ".kernel triple\n"                           // 6
                             ".shared tile s32[8]\n"                      // 7
                             "mad.s32 r0, %blockIdx.x, 8, %threadIdx.x\n" // 8
                             "mov.s32 r1, 0\n"                            // 9
                             "again: call add_once\n"                     // 10
                             "st.s32 C[r0], r2\n"                         // 11
                             "add.s32 r1, r1, 1\n"                        // 12
                             "setp.lt.s32 p0, r1, 3\n"                    // 13
                             "@p0 bra again\n"                            // 14
                             "mov.s32 r3, %threadIdx.x\n"                 // 15
                             "st.s32 tile[r3], r2\n"                      // 16
                             "bar.sync\n"                                 // 17
                             "atom.add.s32 r4, Total[0], 1\n"             // 18
                             "exit\n"                                     // 19
                             "add_once: add.s32 r2, r2, r0\n"             // 20
                             "ret\n";                                     // 21

static Process *debug_source(const char *source, const char *options, const char *commands) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.s", source);
    scratch_write(folder, "commands", commands);
    return gpusim(folder, "debug a.s -x commands %s", options);
}

// The parts, which '|' separates, must come in this order.
static void check_session(const Process *process, int status, const char *parts) {
    g_auto(GStrv) each = g_strsplit(parts, "|", 0);
    const char *rest = process->out;
    for (char **part = each; *part && CHECK_CONTAINS(rest, *part); part++)
        rest = strstr(rest, *part) + strlen(*part);
    if (!CHECK_EQUAL(process->status, status) || status != 2)
        CHECK(!strstr(process->err, "error"));
}

static void check_everywhere(const char *source, const char *commands, int status,
                             const char *parts) {
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Process) process = debug_source(source, machines[i], commands);
        check_session(process, status, parts);
    }
}

TEST(a_conditional_breakpoint_stops_before_its_line_in_either_direction) {
    check_everywhere(
        triple, "b 11 if r0 == 13\nc\np C[13]\nc 2\np C[r0]\np r2\nrc\np r1\np C[13]\ni b\nd\nc\n",
        0,
        "Breakpoint 1, thread 5 of block 1|C[13] = 0|C[r0] = 26|r2 = 39|r1 = 1|C[13] = 13|"
        "hit 4 times|every .expect holds");
}

TEST(steps_follow_one_thread_into_and_over_calls_and_reverse_steps_undo_them) {
    check_everywhere(
        triple,
        "tb again thread 3 block 1\nc\ns\nbt\nfin\np r2\nn 4\nn\np r2\nrn\np r2\nrs 5\n"
        "rf\np r2\nuntil 15\np r1\nn 9\n",
        0,
        "thread 3 of block 1|10    again|20    add_once|#0  add_once at a.s:20|"
        "#1  triple at a.s:10|11    st|r2 = 11|10    again|11    st|r2 = 22|10    again|"
        "r2 = 11|21    ret|10    again|r2 = 0|15    mov|r1 = 3|has exited");
}

TEST(who_goes_back_through_an_elements_writes_and_then_says_there_are_none) {
    check_everywhere(triple, "c\nwho C[9]\nwho r2\nwho C[9]\nwho C[9]\nwho C[9]\n", 0,
                     "line 11 writes C[9] = 27 (it was 18)|thread 1 of block 1|"
                     "line 20 writes r2 = 27 (it was 18)|C[9] = 18 (it was 9)|C[9] = 9 (it was 0)|"
                     "No thread has written C[9]");
}

TEST(a_watchpoint_sees_a_store_that_is_still_on_its_way_to_memory) {
    check_everywhere(triple,
                     "watch C[2]\nc\np C[2]\nd\nwatch tile[7]\nc\np tile[7:]\nd\nc\np Total\n", 0,
                     "Watchpoint 1: line 11 writes C[2] = 2 (it was 0)|C[2] = 2|"
                     "writes tile[7] = 21 (it was 0)|thread 7 of block 0|{21}|Total = {16}");
}

TEST(looking_at_pending_atomics_does_not_perform_them_twice) {
    check_everywhere(triple, "b 19\nc\np Total[0] > r4\nc\nd\nc\np Total[0]\n", 0,
                     "Total[0] > r4 = 1|Total[0] = 16");
}

TEST(values_are_shown_across_lanes_as_slices_and_in_other_formats) {
    g_autoptr(Process) process = debug_source(
        triple, "",
        "b 17 block 1\nc\nlanes r2\np C[8:11]\np C[14]@2\np/x r2\np sum(k, 8, tile[k])\n"
        "thread 7\np threadIdx\np %blockIdx.x * N\ni shared\ni warps\ni lanes\nx/2 C[9]\n");
    check_session(
        process, 0,
        "lane  0: 24 27 30 33 36 39 42 45|{24, 27, 30}|{42, 45}|0x18|= 276|x = 7, y = 0|= 16|"
        "tile = {24, 27,|0x000000ff  line 17  ready to issue|########....|{27, 30}");
}

TEST(a_warp_that_waits_says_for_what) {
    g_autoptr(Process) process = debug_source(
        ".in A f32[64] = 1\n.launch k grid=1 block=64\n.kernel k\nmov.s32 r0, %threadIdx.x\n"
        "setp.lt.s32 p0, r0, 32\n@p0 bra meet\nld.f32 r1, A[r0]\nadd.f32 r1, r1, r1\nmeet: "
        "bar.sync\nexit\n",
        "", "rwatch A[32]\nc\ni warps\n");
    check_session(process, 0, "line 8   waiting for memory (r1)");
}

TEST(a_fault_stops_with_its_thread_chosen_and_cannot_be_passed) {
    static const char faulty[] =
        ".out C s32[13]\n.launch k grid=2 block=8\n.kernel k\n"
        "mad.s32 r0, %blockIdx.x, 8, %threadIdx.x\nst.s32 C[r0], r0\nexit\n";
    check_everywhere(faulty, "c\np r0\nrs\np r0\ns\ns\n", 1,
                     "out of bounds|thread 5 of block 1, in k|5     st|r0 = 13|4     mad|r0 = 0|"
                     "5     st|out of bounds");
    g_autoptr(Process) process = debug_source(faulty, "", "c\nc\n");
    CHECK_CONTAINS(process->err, "the run fails here");
}

TEST(with_check_a_race_stops_one_of_its_threads_and_the_run_can_go_on) {
    static const char racy[] =
        ".out C s32[64]\n.launch k grid=1 block=64\n.kernel k\n.shared t s32[64]\n"
        "mov.s32 r0, %threadIdx.x\nst.s32 t[r0], r0\nxor.b32 r1, r0, 32\n"
        "ld.s32 r2, t[r1]\nst.s32 C[r0], r2\nexit\n";
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(Process) process =
            debug_source(racy, i ? "--check --arch cpu" : "--check", "c\np r0 < 64\nc 9\n");
        check_session(process, 1, "race|, in k, cycle|r0 < 64 = 1");
    }
    g_autoptr(Process) unchecked = debug_source(racy, "", "c\n");
    check_session(unchecked, 0, "has ended");
}

TEST(a_breakpoint_on_a_later_launchs_first_instruction_has_its_threads) {
    check_everywhere(
        ".out C s32[4]\n.launch put(1) grid=1 block=4\n.launch put(2) grid=1 block=4\n"
        ".kernel put(v)\nmov.s32 r0, %threadIdx.x\nst.s32 C[r0], v\nexit\n",
        "b put if v == 2\nc\np C\ni args\nn 2\np C[0]\nwho C[0]\nwho C[0]\n", 0,
        "thread 0 of block 0 in launch 2|{1, 1, 1, 1}|v = 2|C[0] = 2|(it was 1)|in launch 1");
}

TEST(a_wrong_command_is_explained_and_gives_status_2) {
    static const char *const cases[][2] = {{"brak 8", "did you mean 'break'"},
                                           {"re", "could be reverse-continue"},
                                           {"b 99", "no line 99"},
                                           {"b agian", "did you mean 'again'"},
                                           {"p C[16]", "runs from 0 to 15"},
                                           {"p C[1/2]", "whole number"},
                                           {"p r1 = 2", "cannot be changed"},
                                           {"p (1", "expected"},
                                           {"p r99", "does not use r99"},
                                           {"thread 8", "the last is 7"},
                                           {"watch N", "nothing writes N"},
                                           {"delete 7", "no breakpoint number '7'"},
                                           {"finish", "the kernel itself"},
                                           {"b 9 if nope\nc", "could not be tested"}};
    g_autoptr(GString) commands = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(commands, "%s\r\n", cases[i][0]);
    g_autoptr(Process) process = debug_source(triple, "", commands->str);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(process->err, cases[i][1]);
    CHECK_EQUAL(process->status, 2);
}

// Types the keys, and reads until the terminal shows the answer.
static void converse(int screen, const char *keys, const char *answer) {
    g_autoptr(GString) shown = g_string_new(NULL);
    REQUIRE(write(screen, keys, strlen(keys)) >= 0);
    while (!strstr(shown->str, answer) && poll(&(struct pollfd){screen, POLLIN, 0}, 1, 60000) > 0) {
        char text[256];
        ssize_t count = read(screen, text, sizeof text);
        if (count <= 0)
            break;
        g_string_append_len(shown, text, count);
    }
    CHECK_CONTAINS(shown->str, answer);
}

TEST(at_a_terminal_tab_completes_an_empty_line_repeats_and_ctrl_c_stops_a_continue) {
    int screen, terminal;
    REQUIRE(openpty(&screen, &terminal, NULL, NULL, NULL) == 0);
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "long.s",
                  ".launch k grid=1 block=1\n.kernel k\nmov.s32 r0, 0\nloop: add.s32 r0, r0, 1\n"
                  "setp.lt.s32 p0, r0, 2000000000\n@p0 bra loop\nexit\n");
    g_autofree char *script = g_strdup_printf("TERM=vt100 exec '%s' debug long.s <>%s >&0 2>&0",
                                              GPUSIM_PROGRAM, ttyname(terminal));
    g_autoptr(Process) process = process_start_shell(folder, script, NULL);
    converse(screen, "", "(gpusim) ");
    converse(screen, "nexti\n", "r0, r0, 1\r\n(gpusim) ");
    converse(screen, "\n", "2000000000\r\n(gpusim) ");
    converse(screen, "backt\t\n", "long.s:5\r\n(gpusim) ");
    converse(screen, "continue\n", "continue");
    while (poll(&(struct pollfd){screen, POLLIN, 0}, 1, 200) > 0)
        converse(screen, "", "\n");
    kill(process->pid, SIGINT);
    converse(screen, "", "(gpusim) ");
    converse(screen, "p r0 > 1\n", "r0 > 1 = 1\r\n(gpusim) ");
    converse(screen, "quit\n", "quit");
    process_finish(process);
    CHECK_EQUAL(process->status, 0);
    close(screen);
    close(terminal);
}

static const char overrun_cu[] =
    "#include <cstdio>\n"                                    // 1
    "__device__ float square(float x) {\n"                   // 2
    "    return x * x;\n"                                    // 3
    "}\n"                                                    // 4
    "__global__ void squares(float *out, int n) {\n"         // 5
    "    __shared__ int tile[2][4];\n"                       // 6
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"   // 7
    "    tile[threadIdx.x / 4][threadIdx.x % 4] = i;\n"      // 8
    "    float sum = 0;\n"                                   // 9
    "    for (int k = 0; k < 2; k++)\n"                      // 10
    "        sum += square(i + k);\n"                        // 11
    "    if (i == 9) printf(\"hello %d\\n\", tile[0][1]);\n" // 12
    "    __syncthreads();\n"                                 // 13
    "    out[i] = sum;\n"                                    // 14
    "}\n"
    "int main() { float *out; cudaMalloc(&out, 52); squares<<<2, 8>>>(out, 13); }\n";

static Process *debug_cuda(const char *compiler, const char *commands) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.cu", overrun_cu);
    g_autofree char *script = g_strdup_printf("printf '%s' | '%s' debug a.cu --compiler %s",
                                              commands, GPUSIM_PROGRAM, compiler);
    Process *process = process_start_shell(folder, script, NULL);
    process_finish(process);
    return process;
}

TEST(with_nvcc_a_kernels_variables_go_by_their_names) {
    if (!course_can_build("nvcc"))
        return;
    g_autoptr(Process) process = debug_cuda(
        "nvcc",
        "b 11 if i == 10 && k == 1\nc\ni locals\np tile[1][2]\ns\np x\nup\np sum\nfin\nd\nc\n"
        "p i\np n\nlanes sum\nwho sum\nc\nc\np out[2]\n");
    check_session(
        process, 2,
        "thread 2 of block 1|i = 10|sum = 100|k = 1|tile[1][2] = 14|3     |x = 11|sum = 100|"
        "hello 9|out of bounds|thread 5 of block 1|i = 13|n = 13|145 181|"
        "line 11 writes sum = 365|out[2] = 13");
    CHECK_CONTAINS(process->err, "the kernel itself");
}

TEST(with_clang_an_overrun_stops_with_parameters_and_says_that_locals_are_missing) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Process) process = debug_cuda("clang", "c\np threadIdx.x\np i\nc\np out[2]\n");
    check_session(process, 2, "hello 9|out of bounds|threadIdx.x = 5|out[2] = 13");
    CHECK_CONTAINS(process->err, "local variables need nvcc");
}

TEST(machine_code_is_listed_as_the_card_has_it_with_its_uniform_registers) {
    if (!has_sass_tools() || !course_can_build("clang"))
        return;
    g_autoptr(Process) process =
        debug_cuda("clang --code sass", "c\ndisassemble\ninfo registers\n");
    check_session(process, 1, "out of bounds|STG.E|R0 |UR4 ");
}
