// gpusim view, with no display: snapshots, films and refusals.
#include "cli/view/view.h"
#include "sim/analysis/wording.h"
#include "tests/command.h"
#include "tests/test.h"
#include "viz/session/transport.h"

#include <string.h>

#define SMALL "view matadd.s -DM=8 -DN=8 --size 320x180"

static unsigned count_files(const Scratch *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}

static Process *gpusim_with(const Scratch *folder, const char *name, const char *value,
                            const char *arguments) {
    g_auto(GStrv) variables = g_environ_setenv(g_get_environ(), name, value, true);
    Process *process = process_start_with(folder, arguments, variables);
    process_finish(process);
    return process;
}

TEST(with_check_the_window_tells_of_a_race) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process = gpusim(
        folder, "view '" SOURCE_DIR "/tests/data/bugs/warp_assumed_in_step.s' --check --view gpu "
                "--at 100%% --size 320x180 --snapshot race.png");
    CHECK_CONTAINS(process->out, "race: thread");
}

TEST(a_driver_that_shows_nothing_counts_as_no_display) {
    const char *const drivers[] = {"dummy", "offscreen", "none-such"};
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        g_autoptr(Process) process = gpusim_with(NULL, "SDL_VIDEODRIVER", drivers[i], SMALL);
        CHECK_EQUAL(process->status, 4);
        CHECK_CONTAINS(process->err, "--snapshot");
    }
}

TEST(the_first_cycle_is_number_0_as_in_a_trace) {
    g_autoptr(Process) process = gpusim(
        NULL, "view first.s --cpu basic-cpu --view cpu --at 0 --size 640x360 --snapshot a.png");
    CHECK_CONTAINS(process->out, "Fetch: the PC holds 0");
}

TEST(a_still_picture_of_a_cycle_need_not_wait_for_the_end) {
    g_autoptr(Session) session = session_new(view_load);
    REQUIRE(
        session_load(session, (const char *[]){"matmul_loop.s", "-DN=400", "--arch=cpu", NULL}));
    transport_seek(session, (Mark){MARK_CYCLE, 100});
    CHECK(!transport_settle_within(session, 0));
    CHECK_EQUAL(side_cycle(session_side(session)), 100);
}

TEST(a_refused_view_names_the_cause_and_writes_nothing) {
    const char *const cases[][2] = {
        {"--snapshot a.png --at 101%", "--at needs"},
        {"--snapshot a.png --at 1.5", "--at needs"},
        {"--snapshot a.png --view sm", "--view must"},
        {"--snapshot a.png --only sm=4", "numbered 0 to 3"},
        {"--snapshot a.png --only array=Z", "no such array"},
        {"--snapshot a.jpg", ".png, .svg or .pdf"},
        {"--record a.avi", ".mp4, .webm or .gif"},
        {"--record a.mp4 --snapshot a.png", "choose one"},
        {"--record a.mp4 --at 9 --until 3", "before --at"},
        {"--record no/a.mp4", "No such file"},
    };
    g_autoptr(Scratch) folder = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = gpusim(folder, SMALL " %s", cases[i][0]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, cases[i][1]);
    }
    CHECK_EQUAL(count_files(folder), 0);
}

TEST(a_snapshot_of_a_wrong_program_is_drawn_and_has_status_1) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.s",
                  ".out A s32[1]\n.launch k\n.kernel k\nmov.s32 r0, 1\nst.s32 A[r0], 0\nexit\n");
    g_autoptr(Process) process = gpusim(folder, "view a.s --view cpu --at 100%% --snapshot a.svg");
    CHECK_EQUAL(process->status, 1);
    CHECK_CONTAINS(process->out, "The CPU run stops at line 5");
    CHECK_EQUAL(count_files(folder), 2);
}

// A stand-in for ffmpeg counts the bytes of the frames. Each step here is still, for 10 frames.
TEST(a_film_is_of_the_whole_tour_or_of_the_scene_or_step_named) {
    const struct {
        const char *scene;
        unsigned steps;
    } cases[] = {{"", 4}, {"--scene 2", 2}, {"--scene 2.1", 1}};
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.tour",
                  "format: 1\nscene: A\nview: first.s\nscene: B\nview: first.s -DN=2\nstep: --at "
                  "3\nscene: C\nview: first.s\n");
    g_autofree char *stand_in = g_build_filename(folder, "ffmpeg", NULL);
    REQUIRE(g_file_set_contents_full(stand_in, "#!/bin/sh\nwc -c >&2\n", -1, 0, 0700, NULL));
    g_autofree char *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process =
            gpusim_with(folder, "PATH", path,
                        words("demo a.tour %s --size 640x360 --record a.gif", cases[i].scene).text);
        CHECK_EQUAL(g_ascii_strtoull(process->err, NULL, 10) / 640 / 360 / 4,
                    UINT64_C(10) * cases[i].steps);
    }
}

TEST(a_film_needs_ffmpeg_and_a_failing_one_leaves_the_old_file) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) missing = gpusim_with(folder, "PATH", folder, SMALL " --record a.mp4");
    CHECK_EQUAL(missing->status, 4);
    CHECK_CONTAINS(missing->err, "ffmpeg");
    g_autofree char *stand_in = g_build_filename(folder, "ffmpeg", NULL);
    REQUIRE(g_file_set_contents_full(stand_in, "#!/bin/sh\nexit 1\n", -1, 0, 0700, NULL));
    scratch_write(folder, "a.mp4", "old");
    g_autoptr(Process) failed = gpusim_with(folder, "PATH", folder, SMALL " --record a.mp4");
    g_autofree char *path = g_build_filename(folder, "a.mp4", NULL), *kept = NULL;
    CHECK_EQUAL(failed->status, 2);
    CHECK(g_file_get_contents(path, &kept, NULL, NULL) && strcmp(kept, "old") == 0);
    CHECK_EQUAL(count_files(folder), 2);
}

TEST(a_film_plays_for_the_seconds_asked_whatever_it_is_called) {
    g_autofree char *ffprobe = g_find_program_in_path("ffprobe");
    if (!ffprobe) {
        test_skip("ffmpeg is not installed");
        return;
    }
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process =
        gpusim(folder, SMALL " --seconds 1 '--record=-a:b $c; %%d.gif' --json");
    CHECK_EQUAL(process->status, 0);
    CHECK_EQUAL(json_array_size(process_field(process, "runs")), 2); // both got to their ends
    CHECK_EQUAL(count_files(folder), 1);
    const char *argv[] = {ffprobe,
                          "-v",
                          "error",
                          "-count_frames",
                          "-show_entries",
                          "stream=nb_read_frames",
                          "-of",
                          "csv=p=0",
                          "file:-a:b $c; %d.gif",
                          NULL};
    g_autofree char *frames = NULL;
    REQUIRE(g_spawn_sync(folder, (char **)argv, NULL, 0, NULL, NULL, &frames, NULL, NULL, NULL));
    CHECK_BETWEEN(g_ascii_strtod(frames, NULL), 20, 21); // ten a second, and a second of the last
}
