// `gpusim run` on programs that are right: its report, its JSON and its options.
#include "tests/command.h"
#include "tests/test.h"

#include <string.h>

static const char unchecked[] = ".param V = 1\n"
                                ".out C s32[2]\n"
                                ".launch k grid=1 block=2\n"
                                ".kernel k\n"
                                "mov.s32 r0, %threadIdx.x\n"
                                "mul.s32 r1, %warpSize, V\n"
                                "st.s32 C[r0], r1\n"
                                "exit\n";

static void check_hash(const Process *process, const char *path, int32_t element) {
    int32_t elements[] = {element, element};
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)elements, sizeof elements);
    CHECK_TEXT(process_string(process, path), hash);
}

static void check_ratio(double got, double part, double whole) {
    CHECK_BETWEEN(got * whole / part, 1 - 1e-9, 1 + 1e-9);
}

TEST(the_report_leads_with_the_winner_and_fits_a_screen) {
    g_autoptr(Process) process = gpusim(NULL, "run matadd.s");
    CHECK_EQUAL(process->status, 0);
    CHECK_TEXT(process->err, "");
    g_auto(GStrv) lines = g_strsplit(process->out, "\n", 0);
    REQUIRE(g_strv_length(lines) > 3);
    CHECK_TEXT(lines[0], "matadd.s (bundled) with M=256, N=256");
    CHECK_CONTAINS(lines[1], "With copies and launches: ");
    CHECK_CONTAINS(lines[2], "edu-gpu beats edu-cpu by ");
    CHECK_BETWEEN(g_strv_length(lines), 15, 40);
    CHECK(!g_regex_match_simple(".{81}", process->out, 0, 0));
    const char *parts[] = {"teaching", "correct",   "IPC", "GFLOP/s",
                           "GB/s",     "Occupancy", "L1 ", "waiting for memory"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        CHECK_CONTAINS(process->out, parts[i]);
}

TEST(the_report_in_the_readme_is_what_gpusim_prints) {
    g_autofree char *readme = NULL;
    REQUIRE(g_file_get_contents(SOURCE_DIR "/README.md", &readme, NULL, NULL));
    const char *command = strstr(readme, "$ build/gpusim run matadd.s\n");
    REQUIRE(command);
    g_auto(GStrv) lines = g_strsplit(command, "\n", 0);
    g_autoptr(Process) process = gpusim(NULL, "run matadd.s");
    for (char **line = lines + 1; *line && strcmp(*line, "```") != 0; line++)
        if (strcmp(*line, "...") != 0)
            CHECK_CONTAINS(process->out, *line);
}

TEST(json_has_every_promised_field) {
    g_autoptr(Process) process = gpusim(NULL, "run matadd.s -D M=8 -D N=64 --json");
    const char *fields[] = {"arch",
                            "machine",
                            "cycles",
                            "estimated",
                            "kernel_seconds",
                            "total_seconds",
                            "instructions",
                            "thread_instructions",
                            "flops",
                            "stalls.memory",
                            "verified",
                            "outputs.C.sha256",
                            "host_seconds",
                            "launches.0.cycles",
                            "launches.0.stalls.memory",
                            "findings"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(fields); i++) {
        g_autofree char *path = g_strdup_printf("runs.%zu.%s", i % 2, fields[i / 2]);
        check_true(process_field(process, path), path, __FILE__, __LINE__);
    }
    CHECK_TEXT(process_string(process, "runs.0.arch"), "cpu");
    CHECK(!process_field(process, "runs.0.load_sectors"));
    CHECK_BETWEEN(process_number(process, "runs.1.load_sectors"), 128, 128);
    CHECK_BETWEEN(process_number(process, "runs.1.store_sectors"), 64, 64);
    CHECK_BETWEEN(process_number(process, "runs.1.shared_wavefronts"), 0, 0);
    CHECK(json_is_true(process_field(process, "runs.1.verified")));
    CHECK(json_is_false(process_field(process, "runs.1.estimated")));
}

TEST(a_grid_that_nearly_fills_the_chip_has_enough_blocks) {
    // 32 blocks of 256 threads, where the SMs hold 33 and then 55.
    const char *command =
        "run matadd -D M=32 --arch gpu --gpu h100 --json --set gpu.sms=11 --set gpu.max_blocks=%d";
    g_autoptr(Process) full = gpusim(NULL, command, 3), sparse = gpusim(NULL, command, 5);
    CHECK(json_is_false(process_field(full, "runs.0.occupancy.too_few_blocks")));
    CHECK(json_is_true(process_field(sparse, "runs.0.occupancy.too_few_blocks")));
}

TEST(derived_figures_follow_from_the_counters) {
    g_autoptr(Process) process = gpusim(NULL, "run matadd -D M=64 --gpu h100 --json");
    double cycles = process_number(process, "runs.1.cycles");
    double seconds = process_number(process, "runs.1.kernel_seconds");
    check_ratio(process_number(process, "runs.1.ipc"),
                process_number(process, "runs.1.instructions"), cycles);
    check_ratio(process_number(process, "runs.1.gflop_per_s"), 64 * 256 / 1e9, seconds);
    check_ratio(process_number(process, "runs.1.occupancy.achieved"),
                process_number(process, "runs.1.warp_cycles"), cycles * 132 * 64);
    CHECK(json_is_true(process_field(process, "runs.1.occupancy.too_few_blocks")));
    CHECK_BETWEEN(process_number(process, "comparison.kernel.winner"), 1, 1);
    check_ratio(process_number(process, "comparison.kernel.speedup"),
                process_number(process, "runs.0.kernel_seconds"), seconds);
}

TEST(the_manual_names_every_counter_stall_and_json_field) {
    g_autofree char *manual = NULL;
    REQUIRE(g_file_get_contents(SOURCE_DIR "/docs/commands.md", &manual, NULL, NULL));
    g_autoptr(Process) process = gpusim(NULL, "run matadd -D N=1 --json");
    const char *objects[] = {
        "", "runs.0", "runs.1", "runs.0.stalls", "runs.1.stalls", "runs.1.launches.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        json_t *object = process_field(process, objects[i]);
        CHECK(json_object_size(object) > 0);
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            g_autofree char *quoted = g_strdup_printf("`%s`", json_object_iter_key(at));
            check_true(strstr(manual, quoted), quoted, __FILE__, __LINE__);
        }
    }
}

TEST(json_gives_a_repeated_launch_its_own_total_time) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.s", ".repeat t, 2\n.launch k block=32\n.end\n.kernel k\nexit\n");
    g_autoptr(Process) json = gpusim(folder, "run a.s --arch gpu --gpu h100 --code written --json");
    CHECK(process_number(json, "runs.0.launches.1.total_seconds") <
          process_number(json, "runs.0.launches.0.total_seconds"));
}

TEST(a_program_with_no_expect_is_not_checked) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "plain.s", unchecked);
    g_autoptr(Process) text = gpusim(folder, "run plain.s"),
                       json = gpusim(folder, "run plain.s --json");
    CHECK_EQUAL(text->status, 0);
    CHECK_CONTAINS(text->out, "not checked");
    CHECK(json_is_null(process_field(json, "runs.0.verified")));
}

TEST(a_cpu_takes_the_chosen_gpus_warp_size_and_outputs_are_hashed_as_raw_bytes) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "plain.s", unchecked);
    g_autoptr(Process) process = gpusim(folder, "run plain --gpu basic-gpu -D V=9 -D V=3 --json");
    check_hash(process, "runs.0.outputs.C.sha256", 4 * 3);
    check_hash(process, "runs.1.outputs.C.sha256", 4 * 3);
}

TEST(files_in_the_current_folder_win_and_the_report_says_so) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "matadd.s", unchecked);
    scratch_write(folder, "h100.ini", "[machine]\nextends = h100\n[gpu]\nsms = 2\n");
    g_autoptr(Process) process = gpusim(folder, "run matadd --arch gpu --gpu h100");
    CHECK_CONTAINS(process->out,
                   "./matadd.s with V=1\nh100 is read from ./h100.ini\nmodified h100 takes ");
}

TEST(the_seed_decides_the_random_data) {
    g_autoptr(Process) usual = gpusim(NULL, "run matadd -D N=1 --json");
    for (int seed = 1; seed <= 2; seed++) {
        g_autoptr(Process) seeded = gpusim(NULL, "run matadd -D N=1 --seed %d --json", seed);
        CHECK_EQUAL(seeded->status, 0);
        CHECK_EQUAL(json_equal(process_field(usual, "runs.0.outputs"),
                               process_field(seeded, "runs.0.outputs")),
                    seed == 1);
    }
}

TEST(vs_runs_on_the_gpu_unless_arch_says_otherwise) {
    const char *cases[][3] = {
        {"", "gpu", "gpu"}, {"--arch cpu", "cpu", "cpu"}, {"--arch both", "cpu", "gpu"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process =
            gpusim(NULL, "run matmul_loop --vs matmul -D N=9 --json %s", cases[i][0]);
        CHECK_TEXT(process_string(process, "runs.0.program"), "matmul_loop.s");
        CHECK_TEXT(process_string(process, "runs.0.arch"), cases[i][1]);
        CHECK_TEXT(process_string(process, "runs.1.program"), "matmul.s");
        CHECK_TEXT(process_string(process, "runs.1.arch"), cases[i][2]);
        CHECK(json_is_true(process_field(process, "comparison.outputs_agree.C")));
    }
}

TEST(vs_says_whether_the_outputs_agree) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(GString) other = g_string_new(unchecked);
    g_string_replace(other, "V = 1", "V = 2", 1);
    scratch_write(folder, "one.s", unchecked);
    scratch_write(folder, "two.s", other->str);
    const char *cases[][2] = {
        {"matadd_loop --vs matadd -D N=4", "matadd.s beats matadd_loop.s by "},
        {"one --vs two -D V=5", "one.s and two.s tie.\nBoth give the same C, bit for bit."},
        {"one --vs two", "The outputs differ: C in 2 of 2 elements, by up to 32."},
        {"one --vs matadd -D N=1", "C has another size or type"},
        {"one --vs reduce -D N=1", "no output of the same name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = gpusim(folder, "run %s", cases[i][0]);
        CHECK_CONTAINS(process->out, cases[i][1]);
    }
}

TEST(a_setting_for_a_machine_that_does_not_run_is_pointed_out) {
    g_autoptr(Process) process =
        gpusim(NULL, "run matadd -D N=1 --arch gpu --set cpu.forwarding=off --json");
    CHECK_EQUAL(process->status, 0);
    CHECK_CONTAINS(process->err, "--set cpu.forwarding=off has no effect");
    CHECK_CONTAINS(process_string(process, "notes.0"), "has no effect");
}
