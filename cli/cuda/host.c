#include "cli/cuda/host.h"

#include "cli/cc/cache.h"
#include "front/code.h"
#include "front/cuda/hosted.h"
#include "front/interrupt.h"
#include "sim/bundle.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

void host_free(Host *host) {
    g_clear_pointer(&host->build, build_free);
    flags_free(host->flags);
    g_free(host->name);
    g_free(host->program);
    g_free(host);
}

static Strings *given_arguments(const Options *options) {
    Strings *arguments = strings_new();
    char **lists[] = {options->values[OPTION_ARG], options->arguments};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **argument = lists[i]; argument && *argument; argument++)
            strings_add(arguments, *argument, NULL);
    return arguments;
}

// For -D N=64, puts 64 in place of each {N}, so that a sweep can vary the arguments.
static bool fill_in(Strings *arguments, const char *define) {
    const char *equals = strchr(define, '=');
    if (!equals)
        return false;
    g_autofree char *blank = g_strdup_printf("{%.*s}", (int)(equals - define), define);
    unsigned filled = 0;
    for (unsigned i = 0; i < arguments->len; i++) {
        g_autofree char *old = arguments->pdata[i];
        GString *text = g_string_new(old);
        filled += g_string_replace(text, blank, equals + 1, 0);
        arguments->pdata[i] = g_string_free(text, false);
    }
    return filled;
}

static bool read_flags(Flags *flags, const Options *options, Diagnostics *diagnostics) {
    for (char **text = options->values[OPTION_CFLAGS]; text && *text; text++) {
        g_auto(GStrv) argv = NULL;
        if (!(*text)[strspn(*text, " \t")])
            continue;
        if (!g_shell_parse_argv(*text, NULL, &argv, NULL))
            return refuse_usage(diagnostics, "--cflags has a quote that is never closed");
        if (!flags_read(flags, argv, diagnostics))
            return false;
    }
    for (char **text = options->values[OPTION_DEFINE]; text && *text; text++) {
        g_autoptr(Strings) arguments = given_arguments(options);
        if (!fill_in(arguments, *text))
            strings_add(flags->lists[LIST_DEFINES], *text, NULL);
    }
    if (options_are_for(options, "debug") && !(options->given & TAKES(OPTIMISED)) &&
        g_ascii_strcasecmp(option_text(options, OPTION_CODE, "ptx"), "sass") != 0)
        flags_set(flags, SETTING_DEVICE_DEBUG, "");
    if (options->given & TAKES(COMPILER))
        flags_set(flags, SETTING_COMPILER, option_text(options, OPTION_COMPILER, NULL));
    return (flags->goal == GOAL_PROGRAM && !flags->settings[SETTING_OUTPUT]) ||
           refuse_usage(diagnostics, "--cflags cannot choose what is made; 'gpusim cc' can");
}

// A compiler needs a bundled program to be a file, and so does the runtime, to quote its lines.
static char *write_out(const Source *source, Build *build) {
    char *cached = cache_source(source->path, source->text);
    return cached ? cached
                  : g_strdup(workspace_write(build->workspace, source->path, source->text,
                                             build->diagnostics));
}

static Host *host_of(const char *file, const Source *bundled, const Options *options, bool for_card,
                     Diagnostics *diagnostics) {
    g_autofree char *path = g_strdup(file);
    g_autoptr(Host) host = g_new(Host, 1);
    *host = (Host){g_strdup(file ? file : bundled->path), !file, options, .flags = flags_new()};
    // Variables are plain to see in PTX.
    if (options_are_for(options, "debug"))
        host->code = code_name(CODE_PTX);
    if (!read_flags(host->flags, options, diagnostics))
        return NULL;
    if (for_card)
        flags_set(host->flags, SETTING_COMPILER, "nvcc");
    host->build = build_new(host->flags, diagnostics);
    if (!host->build || (!file && !(path = write_out(bundled, host->build))))
        return NULL;
    Strings *inputs = host->flags->lists[LIST_INPUTS];
    // A compiler would take these for a flag, and a file of flags.
    g_ptr_array_insert(inputs, 0, g_strconcat(strchr("-@", *path) ? "./" : "", path, NULL));
    host->build->for_card = for_card;
    if (for_card) {
        strings_printf(inputs, "%s/nvcc/card.cu", host->build->tools->headers);
        strings_add(host->flags->lists[LIST_DEFINES], "GPUSIM_FOR_CARD", NULL);
    }
    return g_steal_pointer(&host);
}

Host *host_new(const char *name, const Options *options, bool for_card, Diagnostics *diagnostics) {
    g_autofree char *path = source_path(BUNDLE_CUDA_PROGRAMS, name, NULL);
    g_autoptr(Source) bundled =
        path ? NULL : source_open(BUNDLE_CUDA_PROGRAMS, name, NULL, diagnostics);
    if (!path && !bundled)
        return NULL;
    return host_of(path, bundled, options, for_card, diagnostics);
}

Host *host_of_bundled(const Source *source, const Options *options, bool for_card,
                      Diagnostics *diagnostics) {
    return host_of(NULL, source, options, for_card, diagnostics);
}

void host_suit_card(Host *host, const CardProperties *card) {
    unsigned capability = (unsigned)(10 * card->major + card->minor);
    if (!host->flags->capability && capability < USUAL_CAPABILITY)
        host->flags->capability = capability;
}

bool host_use_machine(Host *host, const Machine *machine) {
    g_autoptr(GString) text = g_string_new(NULL);
    machine_write(machine, text);
    host->machine =
        workspace_write(host->build->workspace, "card.ini", text->str, host->build->diagnostics);
    return host->machine != NULL;
}

bool host_link(Host *host) {
    host->program = cache_build(host->build);
    g_clear_pointer(&host->build->listings, early_listings_free);
    // A sweep, or the window, builds the same program again and again.
    static GMutex lock;
    static unsigned last_hash;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (g_string_hash(host->build->messages) != last_hash)
        fputs(host->build->messages->str, stderr);
    last_hash = g_string_hash(host->build->messages);
    return host->program != NULL;
}

// What is wrong with the options is for the run to say.
static bool will_run_sass(const Host *host) {
    const Options *options = host->options;
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    Machine gpu;
    Code code;
    return (!host->code || (options->given & TAKES(CODE))) &&
           g_ascii_strcasecmp(option_text(options, OPTION_ARCH, "gpu"), "cpu") != 0 &&
           cuda_load_gpu(options, &gpu, ignored) && code_for_cuda(options, &gpu, &code, ignored) &&
           code == CODE_SASS;
}

Host *host_build(const char *name, const Options *options, Diagnostics *diagnostics) {
    g_autoptr(Host) host = host_new(name, options, false, diagnostics);
    if (host && will_run_sass(host))
        host->build->listings = early_listings_new();
    return host && host_link(host) ? g_steal_pointer(&host) : NULL;
}

static char *runtime_flags(const Host *host, const HostRun *run, bool json) {
    Options passed = *host->options;
    passed.given &= ~(run->withheld | TAKES(JSON));
    passed.given |= json ? TAKES(JSON) : 0;
    char *machine[] = {(char *)host->machine, NULL};
    if (host->machine) {
        passed.given = (passed.given & ~TAKES(SET)) | TAKES(GPU);
        passed.values[OPTION_GPU] = machine;
    }
    char *code[] = {(char *)host->code, NULL};
    if (host->code && !(passed.given & TAKES(CODE))) {
        passed.given |= TAKES(CODE);
        passed.values[OPTION_CODE] = code;
    }
    return hosted_flags(&passed);
}

static Strings *make_variables(const Host *host, const HostRun *run, const char *reply_file,
                               bool json) {
    Strings *variables = strings_new();
    g_autofree char *flags = runtime_flags(host, run, json);
    strings_printf(variables, FLAGS_VARIABLE "=%s", flags);
    strings_printf(variables, SOURCE_VARIABLE "=%s",
                   strings_at(host->flags->lists[LIST_INPUTS], 0));
    if (host->bundled)
        strings_printf(variables, BUNDLED_VARIABLE "=%s", host->name);
    strings_printf(variables, REPLY_VARIABLE "=%s", reply_file);
    strings_add(variables, host->variable, NULL);
    strings_add(variables, run->variables[0], run->variables[1], run->variables[2], NULL);
    return variables;
}

// The program goes by its source's name, as in its own usage message.
static Strings *make_argv(const Host *host) {
    Strings *argv = given_arguments(host->options);
    char **defines = host->options->values[OPTION_DEFINE];
    for (unsigned i = defines ? g_strv_length(defines) : 0; i-- > 0;) // the last one counts
        fill_in(argv, defines[i]);
    g_autofree char *stem = source_stem(BUNDLE_CUDA_PROGRAMS, host->name);
    g_ptr_array_insert(argv, 0, g_strconcat("./", stem, NULL));
    return argv;
}

bool host_run(Host *host, HostRun *run, Reply *reply) {
    Workspace *workspace = host->build->workspace;
    const char *reply_file = workspace_path(workspace, "reply");
    g_autoptr(Strings) variables = make_variables(host, run, reply_file, reply->json);
    g_autoptr(Strings) argv = make_argv(host);
    if (run->profiler) {
        g_free(argv->pdata[0]);
        argv->pdata[0] = g_strdup(host->program);
        for (int i = 0; run->profiler[i]; i++)
            g_ptr_array_insert(argv, i, g_strdup(run->profiler[i]));
    }
    Child child = {.argv = argv,
                   .program = run->profiler ? NULL : host->program,
                   .variables = variables,
                   .input = run->input,
                   .out_to_err = run->out_to_err,
                   .out = run->out ? workspace_path(workspace, "out") : NULL,
                   .err = run->err ? workspace_path(workspace, "err") : NULL};
    if (!child_run(&child, &run->status, reply->diagnostics))
        return false;
    // The program's own writes there fail without a word.
    if (!workspace_write(workspace, "room", "left", reply->diagnostics))
        return false;
    if (run->out)
        append_file(child.out, run->out);
    if (run->err)
        append_file(child.err, run->err);
    host->replied = !host->build->for_card && hosted_reply_load(reply_file, reply);
    if (interrupt_noted() && diagnostics_status(reply->diagnostics) != STATUS_INTERRUPTED)
        diagnostics_add(reply->diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE, "interrupted");
    else if (!host->replied && !host->build->for_card && run->status >= 0)
        reply_note(reply, "there is no report, since the program ended without calling exit()");
    return !interrupt_noted();
}

void host_diagnose_status(const Host *host, int status, Reply *reply) {
    if (status == -SIGPIPE || status == -SIGXFSZ)
        diagnostics_add(reply->diagnostics, DIAG_FILE, host->name, NOWHERE,
                        "the program could not write its output: %s", g_strsignal(-status));
    else if (status < 0 && !(host->replied && reply->diagnostics->len))
        diagnostics_add(reply->diagnostics, DIAG_FAULT, host->name, NOWHERE,
                        "the host code was ended by signal %d (%s)", -status, g_strsignal(-status));
    else if (status && !reply->diagnostics->len)
        diagnostics_add(reply->diagnostics, DIAG_FAULT, host->name, NOWHERE,
                        "the program ended with status %d", status);
}
