// Finds the command, runs it, and prints its reply.
#include "cli/command.h"
#include "cli/help.h"
#include "front/interrupt.h"
#include "front/shortage.h"
#include "isa/text.h"
#include "sim/bundle.h"

#include <signal.h>
#include <string.h>

static const Command *const commands[] = {
    &run_command,     &view_command,     &demo_command,      &debug_command, &sweep_command,
    &compare_command, &validate_command, &calibrate_command, &cc_command,    &disasm_command,
    &list_command,    &show_command,     &grade_command,     &lab_command};

static const Command *find_command(const char *name, Diagnostics *diagnostics) {
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        suggestion_offer(&suggestion, commands[i]->name);
    }
    g_autofree char *hint = strchr(name, '.') ? g_strdup_printf("; try 'gpusim run %s'", name)
                                              : suggestion_text(&suggestion);
    refuse_usage(diagnostics, "there is no command '%s'%s", name,
                 *hint ? hint : "; see 'gpusim --help'");
    return NULL;
}

static bool arguments_fit(const Command *command, const Options *options,
                          Diagnostics *diagnostics) {
    const GPtrArray *words = options->words;
    bool is_cuda = words->len > 1 && is_cuda_source(words->pdata[1]);
    unsigned wanted = command->argument ? 2 : 1;
    if (command->more_arguments)
        return words->len >= wanted || refuse_usage(diagnostics, "'%s' needs %s %s", command->name,
                                                    command->argument, command->more_arguments);
    if (words->len < wanted && *command->argument != '[')
        return refuse_usage(diagnostics, "'%s' needs a %s; 'gpusim list' shows the bundled ones",
                            command->name, command->argument);
    if (words->len > wanted && is_cuda)
        return refuse_usage(diagnostics,
                            "unexpected argument '%s'; the program's own arguments "
                            "follow '--', and more source files go in --cflags",
                            (char *)words->pdata[wanted]);
    if (words->len > wanted || (options->arguments && !is_cuda && command != &cc_command))
        return refuse_usage(diagnostics, "unexpected argument '%s'; see 'gpusim %s --help'",
                            words->len > wanted ? (char *)words->pdata[wanted]
                                                : *options->arguments,
                            command->name);
    return true;
}

static bool is_found(BundleKind kind, const char *name) {
    g_autoptr(Source) bundled = bundle_open(kind, name);
    return bundled || g_file_test(name, G_FILE_TEST_IS_REGULAR);
}

// "homework" means homework.cu where there is no homework.s, even beside the built program.
static void complete_name(GPtrArray *words) {
    char *name = words->pdata[1];
    g_autofree char *assembly = g_strconcat(name, ".s", NULL),
                    *cuda = g_strconcat(name, ".cu", NULL);
    if (is_found(BUNDLE_PROGRAMS, assembly) || !is_found(BUNDLE_CUDA_PROGRAMS, cuda))
        return;
    words->pdata[1] = g_steal_pointer(&cuda);
    g_free(name);
}

static void dispatch(Options *options, Reply *reply) {
    GPtrArray *words = options->words;
    if (options_are_for(options, "help")) {
        g_ptr_array_remove_index(words, 0);
        options->given |= TAKES(HELP);
    }
    bool wants_help = options->given & TAKES(HELP);
    if (options->given & TAKES(VERSION)) {
        g_string_append(reply->text, PACKAGE_STRING "\n");
        return;
    }
    if (!words->len) {
        help_write_overview(commands, G_N_ELEMENTS(commands), reply->text);
        if (!wants_help)
            refuse_usage(reply->diagnostics, "a command is needed");
        return;
    }
    if (wants_help && options_are_for(options, "man")) {
        help_write_man_page(commands, G_N_ELEMENTS(commands), reply->text);
        return;
    }
    const Command *command = find_command(words->pdata[0], reply->diagnostics);
    if (!command)
        return;
    if (words->len > 1 && (command->options & TAKES(COMPILER) || command == &show_command))
        complete_name(words);
    if (wants_help)
        help_write_command(command, reply->text);
    else if (arguments_fit(command, options, reply->diagnostics) &&
             options_allow(options, command->options | COMMON_OPTIONS, command->name,
                           reply->diagnostics))
        command->perform(words->len > 1 ? words->pdata[1] : NULL, options, reply);
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); // so that a closed pipe is reported like any other failed write
    Reply reply = reply_new();
    Options options;
    bool parsed = true;
    if (argc > 1 && strcmp(argv[1], cc_command.name) == 0)
        options_for_cc(&options, argv + 2);
    else
        parsed = options_parse(&options, argv, reply.diagnostics);
    if (options.given & TAKES(JSON))
        reply_use_json(&reply);
    interrupt_install(reply.json);
    interrupt_on_termination();
    shortage_install(reply.json);
    if (parsed)
        dispatch(&options, &reply);
    interrupt_set_mode(INTERRUPT_SILENT);
    ExitStatus status = reply_send(&reply);
    options_clear(&options);
    reply_clear(&reply);
    interrupt_end_if_terminated();
    return (int)(interrupt_noted() ? STATUS_INTERRUPTED : status);
}
