// The commands around `run`, and what a mistyped command line gets.
#include "sim/bundle.h"
#include "tests/command.h"
#include "tests/test.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *arguments, *kind, *message;
} mistakes[] = {
    {"", "usage", "a command is needed"},
    {"rnu matadd", "usage", "did you mean 'run'?"},
    {"matadd.s", "usage", "try 'gpusim run matadd.s'"},
    {"run", "usage", "'run' needs a FILE"},
    {"run matadd matmul", "usage", "unexpected argument 'matmul'"},
    {"run matadd --acrh gpu", "usage", "did you mean '--arch'?"},
    {"run matadd --arch", "usage", "--arch"},
    {"run matadd --arch tpu", "usage", "--arch must be cpu, gpu or both"},
    {"list --cpu edu-cpu", "usage", "'list' does not take --cpu"},
    {"run matad", "file", "did you mean 'matadd'?"},
    {"run elsewhere/matadd.s", "file", "no file or bundled program"},
    {"run '\xff.s'", "file", "no file or bundled program"},
    {"run -- --help", "file", "called '--help'"},
    {"run matadd -D n=4", "usage", "did you mean 'N'?"},
    {"run matadd --vs matmul -D SIZE=4", "usage", "matadd.s has M, N; matmul.s has N, M, K"},
    {"run matadd -D N", "usage", "-D needs NAME=VALUE"},
    {"run matadd -D N=1,024", "usage", "needs one number"},
    {"run matadd -D N=0.5", "syntax", ""},
    {"run matadd --threads 0", "usage", "--threads needs a whole number from 1"},
    {"run matadd --seed 1.5", "usage", "--seed needs a whole number"},
    {"run matadd --max-instructions lots", "usage", "--max-instructions needs"},
    {"run matadd --gpu h10", "file", "did you mean 'h100'?"},
    {"run matadd --gpu edu-cpu", "machine", "edu-cpu is a CPU, not a GPU"},
    {"run matadd --set gpu.smz=8", "machine", "did you mean 'sms'?"},
    {"run matadd --set sms=8", "usage", "did you mean 'gpu.sms'?"},
    {"run matadd --set gpu.sms=0", "machine", "sms must be a whole number from 1"},
    {"run matadd --arch gpu --set cpu.sms=8", "machine", "only a GPU has"},
    {"run matadd --vs matadd_loop --cpu basic-cpu", "usage", "add --arch cpu or --arch both"},
    {"run matadd --vs matmul --vs reduce", "usage", "only once"},
    {"cc", "usage", "'cc' must come first"},
    {"cc a.cu -- b.cu", "usage", "'cc' must come first"},
    {"show isaa", "file", "did you mean 'isa'?"},
    {"show edu-gpu --set cpu.forwarding=off", "usage", "edu-gpu is a GPU"},
    {"show matadd --set gpu.sms=2", "usage", "matadd is not one"},
};

TEST(a_mistaken_command_gives_status_2_and_its_cause_as_text_and_as_json) {
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(Process) process = gpusim(NULL, "--json %s", mistakes[i].arguments);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, mistakes[i].message);
        CHECK_EQUAL(json_array_size(process_field(process, "runs")), 0);
        CHECK_TEXT(process_string(process, "diagnostics.0.kind"), mistakes[i].kind);
        CHECK_CONTAINS(process_string(process, "diagnostics.0.message"), mistakes[i].message);
    }
}

TEST(every_command_prints_one_json_object_when_asked) {
    const char *commands[] = {"--help", "--version", "run --help",
                              "list",   "show isa",  "disasm matadd"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Process) process = gpusim(NULL, "%s --json", commands[i]);
        CHECK_EQUAL(process->status, 0);
        CHECK_BETWEEN(process_number(process, "schema"), 1, 1);
        CHECK(process_field(process, "text") || process_field(process, "programs.0.summary"));
    }
}

TEST(an_argument_for_the_program_is_not_taken_for_an_option) {
    g_autoptr(Process) process = gpusim(NULL, "run none.cu --arg --json");
    CHECK_EQUAL(process->status, 2);
    CHECK_TEXT(process->out, "");
}

TEST(help_has_examples_and_fits_80_columns) {
    const char *commands[] = {"", "run", "disasm", "list", "show"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Process) process = gpusim(NULL, "%s --help", commands[i]);
        CHECK_EQUAL(process->status, 0);
        CHECK_CONTAINS(process->out, "Examples:\n  gpusim ");
        CHECK(!g_regex_match_simple(".{81}", process->out, 0, 0));
    }
}

TEST(version_names_the_release) {
    g_autoptr(Process) process = gpusim(NULL, "--version");
    CHECK_TEXT(process->out, "gpusim " PACKAGE_VERSION "\n");
}

TEST(list_names_every_bundled_program_and_machine) {
    g_autoptr(Process) process = gpusim(NULL, "list");
    CHECK_CONTAINS(process->out, "C = A + B, one thread for each element.\n");
    CHECK(!g_regex_match_simple(".{81}", process->out, 0, 0));
    for (BundleKind kind = BUNDLE_PROGRAMS; kind <= BUNDLE_MACHINES; kind++) {
        g_auto(GStrv) names = bundle_names(kind);
        for (char **name = names; *name; name++)
            CHECK_CONTAINS(process->out, *name);
    }
}

TEST(what_show_and_disasm_print_runs_like_the_original) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) original =
        gpusim(NULL, "run reduce -D N=999 --arch gpu --set gpu.sms=2 --json");
    g_autoptr(Process) machine = gpusim(NULL, "show edu-gpu --set gpu.sms=2");
    scratch_write(folder, "Copy.INI", machine->out);
    const char *commands[] = {"show reduce.s", "disasm reduce -D N=999 --encoding"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Process) printed = gpusim(NULL, "%s", commands[i]);
        scratch_write(folder, "copy.s", printed->out);
        g_autoptr(Process) copy =
            gpusim(folder, "run copy -DN=999 --arch gpu --gpu Copy.INI --json");
        CHECK_TEXT(process_string(copy, "runs.0.machine"), "Copy");
        CHECK(process_number(copy, "runs.0.cycles") == process_number(original, "runs.0.cycles"));
    }
}

TEST(show_redirected_to_a_file_of_the_same_name_prints_the_bundled_one) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "matadd.s", "");
    scratch_write(folder, "h100.ini", "");
    g_autoptr(Process) program = gpusim(folder, "show matadd.s"),
                       machine = gpusim(folder, "show h100");
    CHECK_CONTAINS(program->out, ".kernel matadd");
    CHECK_CONTAINS(machine->out, "sms = 132");
}

TEST(the_two_manuals_differ_in_what_they_hold) {
    g_autoptr(Process) basic = gpusim(NULL, "show isa"),
                       advanced = gpusim(NULL, "show isa-advanced");
    CHECK_CONTAINS(basic->out, "bar.sync");
    CHECK(!strstr(basic->out, "shfl.bfly"));
    CHECK_CONTAINS(advanced->out, "shfl.bfly");
}

static void check_write_fails(int out) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) process = process_start(folder, "run matadd -D N=1", out, -1);
    close(out);
    process_finish(process);
    CHECK_EQUAL(process->status, 2);
    CHECK_CONTAINS(process->err, "cannot write to standard output");
}

TEST(a_full_disk_is_an_error) {
    int full = open("/dev/full", O_WRONLY);
    if (full < 0)
        test_skip("there is no /dev/full");
    else
        check_write_fails(full);
}

TEST(a_closed_pipe_is_an_error) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    close(ends[0]);
    check_write_fails(ends[1]);
}
