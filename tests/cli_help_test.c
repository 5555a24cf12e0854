// The man page and bash's completion, against the tables and files that they come from.
#include "front/options.h"
#include "sim/bundle.h"
#include "tests/command.h"
#include "tests/test.h"

#define BASH_COMPLETION "/usr/share/bash-completion/bash_completion"

#define X(id, name, letter, value, help) "--" name " ",
static const char *const spellings[] = {OPTIONS(X)};
#undef X

static Process *shell(const Scratch *folder, const char *script) {
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GPUSIM", GPUSIM_PROGRAM, true);
    environment = g_environ_setenv(environment, "SOURCE", SOURCE_DIR, true);
    Process *process = process_start_shell(folder, script, environment);
    process_finish(process);
    return process;
}

TEST(the_man_page_renders_cleanly_with_every_command_and_option) {
    g_autofree char *groff = g_find_program_in_path("groff");
    if (!groff) {
        test_skip("groff is not installed");
        return;
    }
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) page =
        shell(folder, "\"$GPUSIM\" help man | groff -man -ww -Tascii -P-cbou | tr '\\n' ' '");
    CHECK_TEXT(page->err, "");
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        CHECK_CONTAINS(page->out, spellings[i]);
    CHECK_CONTAINS(page->out, "grade SPEC SUBMISSION...");
    CHECK_CONTAINS(page->out, "make NVCC='gpusim cc'");
    CHECK_CONTAINS(page->out, ".repeat unrolled"); // which starts a line, as a request would
}

// What Tab offers after "gpusim LINE", sorted, with a space before and after each word.
static char *offered(const char *line) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "mine.s", "");
    scratch_write(folder, "mine.ini", "");
    scratch_write(
        folder, "tab",
        ". " BASH_COMPLETION "; . \"$SOURCE/cli/completion.bash\"; compopt() { :; }\n"
        "COMP_LINE=\"gpusim $1\" COMP_POINT=${#COMP_LINE}\n"
        "gpusim() { \"$GPUSIM\" \"$@\"; }\n"
        "read -ra COMP_WORDS <<<\"${COMP_LINE//=/ = }\"\n"
        "[[ $1 != *' ' && $1 ]] || COMP_WORDS+=('')\n"
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
        "_gpusim; printf '%s\\n' '' \"${COMPREPLY[@]}\" | LC_ALL=C sort | tr '\\n' ' '\n");
    g_autofree char *script =
        g_strdup_printf("BASH_COMPLETION_COMPAT_DIR=/dev/null BASH_COMPLETION_USER_FILE=/dev/null "
                        "bash tab '%s'",
                        line);
    g_autoptr(Process) process = shell(folder, script);
    CHECK_TEXT(process->err, "");
    return g_strdup(process->out);
}

static bool can_complete(void) {
    bool installed = g_file_test(BASH_COMPLETION, G_FILE_TEST_EXISTS);
    if (!installed)
        test_skip("bash-completion is not installed");
    return installed;
}

TEST(tab_completes_commands_options_and_their_values) {
    static const char *const cases[][2] = {
        {"de", " debug demo "},
        {"help gr", " grade "},
        {"run --tr", " --trace --trace-file "},
        {"list --", " --help --json "},
        {"cc -X", " -Xcompiler -Xlinker -Xptxas "},
        {"run --timing ", " auto exact off "},
        {"run --timing=e", " exact "},
        {"run --seed ", " "},
        {"run --check mi", " mine.s "},
        {"run --cpu ", " basic-cpu desktop-cpu edu-cpu mine.ini "},
        {"run --gpu h", " h100 h200 "},
        {"run --set gpu.sched", " gpu.scheduler= gpu.schedulers= "},
        {"run --set gpu.scheduler=", " greedy-then-oldest oldest-block round-robin "},
        {"run --set cpu.forwarding=", " off on "},
        {"run matadd.s -D ", " M= N= "},
        {"run matadd.s --in A=mine.i", " mine.ini "},
        {"view --view ", " charts cpu gpu memory race "},
        {"view --overlay ", " blocks numbers sms warps "},
        {"sweep --metric ", " bandwidth gflops speedup time "},
        {"compare --measured h1", " h100.rec "},
        {"show is", " isa isa-advanced "},
        {"demo i", " intro.tour "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases) && can_complete(); i++) {
        g_autofree char *words = offered(cases[i][0]);
        CHECK_TEXT(words, cases[i][1]);
    }
}

TEST(tab_offers_every_bundled_program) {
    if (!can_complete())
        return;
    g_autofree char *words = offered("run ");
    g_auto(GStrv) names = bundle_names(BUNDLE_PROGRAMS);
    for (char **name = names; *name; name++) {
        g_autofree char *word = g_strdup_printf(" %s.s ", *name);
        CHECK_CONTAINS(words, word);
    }
    CHECK_CONTAINS(words, " classic.cu ");
}
