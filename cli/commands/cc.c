// gpusim cc
#include "cli/cc/build.h"
#include "cli/cc/rules.h"
#include "cli/command.h"
#include "front/interrupt.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *with_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return g_strdup_printf("%.*s%s", (int)length, path, extension);
}

// The value of -o, or else the usual name, in the folder of -odir.
static char *output_path(const Flags *flags, const char *usual) {
    const char *given = flags->settings[SETTING_OUTPUT];
    const char *folder = flags->settings[SETTING_OUTPUT_FOLDER];
    return given    ? g_strdup(given)
           : folder ? g_build_filename(folder, usual, NULL)
                    : g_strdup(usual);
}

static bool deliver(const Build *build, const char *made, const char *path) {
    g_autoptr(GError) error = NULL;
    if (made && !install_file(made, path, &error))
        diagnostics_add(build->diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot write '%s': %s", path,
                        error->message);
    return made && !error;
}

static bool deliver_text(Build *build, const char *made, const char *path, Reply *reply) {
    return path ? deliver(build, made, path) : made && append_file(made, reply->text);
}

static bool is_system_header(const Build *build, const char *path) {
    return g_str_has_prefix(path, "/usr/") || strstr(path, build->tools->headers) == path;
}

static const char *make_rules(Build *build, const char *object) {
    char *const *settings = build->flags->settings;
    for (unsigned i = build->dependencies->len; settings[SETTING_USER_RULES] && i-- > 1;)
        if (is_system_header(build, strings_at(build->dependencies, i)))
            g_ptr_array_remove_index(build->dependencies, i);
    g_autoptr(GString) text = g_string_new(NULL);
    rules_write(settings[SETTING_RULES_TARGET] ? settings[SETTING_RULES_TARGET] : object,
                build->dependencies, settings[SETTING_PHONY_RULES], text);
    return workspace_write(build->workspace, "rules", text->str, build->diagnostics);
}

static bool compile_one(Build *build, const char *source, Reply *reply) {
    Goal goal = build->flags->goal;
    char *const *settings = build->flags->settings;
    const char *rules_file = settings[SETTING_RULES_FILE];
    g_ptr_array_set_size(build->dependencies, 0);
    const char *made = build_compile(build, source, goal == GOAL_RULES ? GOAL_OBJECT : goal);
    g_autofree char *name = g_path_get_basename(source);
    g_autofree char *usual = with_extension(name, goal == GOAL_PTX ? ".ptx" : ".o");
    g_autofree char *output = output_path(build->flags, usual);
    g_autofree char *beside = with_extension(output, ".d");
    const char *text_file =
        g_strcmp0(settings[SETTING_OUTPUT], "-") ? settings[SETTING_OUTPUT] : NULL;
    bool to_terminal = settings[SETTING_OUTPUT] && !text_file;
    if (!made || goal == GOAL_PREPROCESSED || (goal == GOAL_PTX && to_terminal))
        return deliver_text(build, made, text_file, reply);
    if (goal == GOAL_RULES)
        return deliver_text(build, make_rules(build, usual), rules_file ? rules_file : text_file,
                            reply);
    return deliver(build, made, output) &&
           (!(settings[SETTING_RULES] || settings[SETTING_USER_RULES]) ||
            deliver(build, make_rules(build, output), rules_file ? rules_file : beside));
}

static void compile_each(Build *build, Reply *reply) {
    const Strings *inputs = build->flags->lists[LIST_INPUTS];
    if (inputs->len > 1 && build->flags->settings[SETTING_OUTPUT]) {
        refuse_usage(build->diagnostics, "-o names one file, but each source makes its own");
        return;
    }
    for (unsigned i = 0; i < inputs->len && compile_one(build, strings_at(inputs, i), reply); i++) {
    }
}

// Returns the path of what it made, or NULL.
static char *link_all(Build *build) {
    Goal goal = build->flags->goal;
    g_autofree char *output = output_path(build->flags, goal == GOAL_ARCHIVE       ? "a.a"
                                                        : goal == GOAL_DEVICE_LINK ? "a_dlink.o"
                                                                                   : "a.out");
    return deliver(build, build_link(build, goal), output) ? g_canonicalize_filename(output, NULL)
                                                           : NULL;
}

// Makefiles look for nvcc's release in this.
static void write_version(Build *build, GString *out) {
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, build->tools->compiler, "--version", NULL);
    g_string_append_printf(out, PACKAGE_STRING ", building with %s\n", build->tools->compiler);
    build_try(build, argv, out);
}

static bool inputs_are_safe(const Flags *flags, Diagnostics *diagnostics) {
    const Strings *inputs = flags->lists[LIST_INPUTS];
    const char *output = flags->settings[SETTING_OUTPUT];
    struct stat written, read;
    for (unsigned i = 0; output && i < inputs->len && stat(output, &written) == 0; i++)
        if (stat(strings_at(inputs, i), &read) == 0 && read.st_dev == written.st_dev &&
            read.st_ino == written.st_ino)
            return refuse_usage(diagnostics, "-o %s would overwrite an input", output);
    if (output && g_str_has_suffix(output, ".cu") && flags->goal != GOAL_PREPROCESSED)
        return refuse_usage(diagnostics,
                            "-o %s names a source file; -o is followed by what is to be "
                            "made, as in 'gpusim cc prog.cu -o prog'",
                            output);
    return inputs->len || flags->goal == GOAL_VERSION ||
           refuse_usage(diagnostics, "'cc' needs a file to compile; see 'gpusim cc --help'");
}

// Returns the path of what it linked, if anything.
static char *build_goal(const Flags *flags, Reply *reply) {
    g_autoptr(Build) build = build_new(flags, reply->diagnostics);
    char *linked = NULL;
    if (!build)
        return NULL;
    if (flags->goal == GOAL_VERSION)
        write_version(build, reply->text);
    else if (flags->goal == GOAL_PROGRAM || flags->goal >= GOAL_DEVICE_LINK)
        linked = link_all(build);
    else
        compile_each(build, reply);
    fputs(build->messages->str, stderr);
    return linked;
}

static void become(const char *program, const Strings *arguments, Diagnostics *diagnostics) {
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, program, NULL);
    strings_extend(argv, arguments);
    g_ptr_array_add(argv, NULL);
    signal(SIGPIPE, SIG_DFL); // or the program would go on ignoring it
    execv(program, (char **)argv->pdata);
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot run '%s'", program);
}

static void perform(const char *argument, const Options *options, Reply *reply) {
    if (argument || !options->arguments) {
        refuse_usage(reply->diagnostics, "'cc' must come first, and takes only a compiler's flags");
        return;
    }
    g_autoptr(Flags) flags = flags_new();
    if (!flags_read(flags, options->arguments, reply->diagnostics) ||
        !inputs_are_safe(flags, reply->diagnostics))
        return;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autofree char *linked = build_goal(flags, reply);
    if (linked && flags->goal == GOAL_PROGRAM && flags->settings[SETTING_RUN])
        become(linked, flags->lists[LIST_RUN_ARGUMENTS], reply->diagnostics);
}

const char cc_flags_help[] =
    "  --compiler nvcc|clang  the default is nvcc where it is installed, or else clang\n"
    "  -o FILE   -c  -dc  -dlink  -lib  -shared  -ptx  -E  -M  -MD  -run  -v  --version\n"
    "  -I  -D  -U  -include  -l  -L  -O  -g  -G  -std  -Xcompiler  -Xlinker  -Xptxas\n"
    "  -arch  -gencode  -rdc  -maxrregcount  --use_fast_math  -fmad  -ftz\n";

const Command cc_command = {
    .name = "cc",
    .argument = "[FILE...]",
    .summary = "build a CUDA program that runs on the simulator",
    .details =
        "Compiles and links .cu, .c, .cpp and object files, as nvcc does and with its flags.\n"
        "The program runs its kernels on the simulator, takes gpusim's options from\n"
        "$GPUSIM_FLAGS, and reports on standard error.\n",
    .examples = "  gpusim cc homework.cu -o homework && ./homework\n"
                "  GPUSIM_FLAGS='--gpu t4 --profile' ./homework\n"
                "  make NVCC='gpusim cc'\n",
    .perform = perform,
};
