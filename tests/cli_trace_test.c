// --profile, --pipeline, --trace, --trace-file and --only.
#include "sim/analysis/to_json.h"
#include "tests/command.h"
#include "tests/cuda_course.h"
#include "tests/test.h"

#include <string.h>
#include <unistd.h>

TEST(the_profile_accounts_for_every_issue) {
    g_autoptr(Process) process = gpusim(NULL, "run strided -D N=64 --arch gpu --profile --json"),
                       text = gpusim(NULL, "run strided -D N=64 --arch gpu --profile");
    json_t *lines = process_field(process, "runs.0.profile");
    json_int_t issues = 0;
    for (size_t i = 0; i < json_array_size(lines); i++)
        issues += json_integer_value(json_object_get(json_array_get(lines, i), "instructions"));
    CHECK_EQUAL(issues, process_number(process, "runs.0.instructions"));
    CHECK(g_regex_match_simple("32 sectors +\\d+ +ld.f32", text->out, 0, 0));
}

TEST(the_chart_shows_stalls_flushes_and_folded_waits) {
    g_autoptr(Process) process = gpusim(NULL, "run matmul_loop -D N=2 --pipeline");
    const char *parts[] = {"F D - X M W", "M - ~ -", "(wrong path)", "block 0 warp 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        CHECK_CONTAINS(process->out, parts[i]);
}

TEST(a_trace_has_every_issue_in_order_of_cycle) {
    const char *machines[] = {"cpu", "cpu --cpu desktop-cpu", "gpu", "gpu --gpu h100"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Process) process =
            gpusim(NULL, "run scan -D N=1024 --arch %s --trace --json", machines[i]);
        uint64_t issues = 0, last = 0;
        bool ordered = true;
        for (char *line = process->err; (line = strchr(line, '\n'));) {
            char *end = ++line;
            uint64_t cycle = *line == ' ' ? g_ascii_strtoull(line, &end, 10) : 0;
            if (end == line)
                continue;
            ordered &= cycle >= last;
            last = cycle;
            issues++;
        }
        CHECK(ordered);
        CHECK_EQUAL(issues, process_number(process, "runs.0.instructions"));
    }
}

static json_int_t whole(const json_t *event, const char *key) {
    return json_integer_value(json_object_get(event, key));
}

TEST(slices_on_one_track_never_overlap) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process =
        gpusim(folder, "run scan -D N=600 --cpu desktop-cpu --trace-file t.json");
    g_autofree char *path = g_build_filename(folder, "t.json", NULL);
    g_autoptr(json_t) file = json_load_file(path, 0, NULL), ends = json_object();
    json_t *events = json_object_get(file, "traceEvents");
    REQUIRE(process->status == 0 && json_array_size(events) > 1000);
    unsigned overlaps = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        g_autofree char *track =
            g_strdup_printf("%lld %lld", whole(event, "pid"), whole(event, "tid"));
        if (!whole(event, "dur"))
            continue;
        overlaps += whole(event, "ts") < whole(ends, track);
        json_object_set_new(ends, track, json_integer(whole(event, "ts") + whole(event, "dur")));
    }
    CHECK_EQUAL(overlaps, 0);
}

TEST(only_narrows_a_trace_and_refuses_what_cannot_match) {
    g_autoptr(Process) narrow =
        gpusim(NULL, "run vecadd -D N=512 --trace --json --only sm=1 --only warp=2");
    CHECK(g_regex_match_simple("\\d+ +1 +1 +2 ffffffff", narrow->err, 0, 0));
    CHECK(!g_regex_match_simple("edu-cpu|[013-7] ffffffff", narrow->err, 0, 0));
    const char *refused[] = {"sm=4",   "core=1",      "line=1", "launch=2",
                             "warp=8", "cycles=5..2", "x=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(Process) process =
            gpusim(NULL, "run vecadd -D N=512 --trace --only %s", refused[i]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, "--only");
    }
}

TEST(a_closed_pipe_stops_the_run_and_leaves_the_trace_file_as_it_was) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "t.txt", "before");
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    close(ends[0]);
    g_autoptr(Process) process =
        process_start(folder, "run matmul --trace --trace-file t.txt", ends[1], -1);
    process_finish(process);
    close(ends[1]);
    CHECK_EQUAL(process->status, 2);
    CHECK_TEXT(process->err, "gpusim: error: cannot write to standard output: Broken pipe\n");
    g_autofree char *path = g_build_filename(folder, "t.txt", NULL), *text = NULL;
    CHECK(g_file_get_contents(path, &text, NULL, NULL));
    CHECK_TEXT(text, "before");
}

TEST(a_trace_follows_a_link_and_shares_standard_output_with_the_report) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process = course_shell(
        folder, "run() { gpusim run matadd -D M=1 -D N=1 --arch gpu \"$@\"; }; ln -s real link; "
                "run --trace >printed; run --trace-file /dev/stdout >named; cmp printed named; "
                "run --trace-file link >report; cat real report | cmp - printed; "
                "run --trace --out C=/dev/stdout 2>/dev/null | wc -l | tr -d ' '");
    CHECK_TEXT(process->out, "1\n");
    CHECK_TEXT(process->err, "");
}
