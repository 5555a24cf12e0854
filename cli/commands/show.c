// gpusim show
#include "cli/command.h"
#include "front/load.h"
#include "isa/manual.h"
#include "isa/text.h"
#include "sim/bundle.h"

#include <string.h>

static const char *const manuals[] = {"isa", "isa-advanced", NULL};

static bool is_bundled(BundleKind kind, const char *name) {
    g_autoptr(Source) bundled = bundle_open(kind, name);
    return bundled != NULL;
}

static bool exists(BundleKind kind, const char *name) {
    g_autofree char *path = source_path(kind, name, NULL);
    return path || is_bundled(kind, name);
}

// A file that exists just as it was typed is known by its extension alone.
static bool is_machine(const char *name) {
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR) && strchr(name, '.'))
        return source_has_extension(BUNDLE_MACHINES, name);
    return exists(BUNDLE_MACHINES, name);
}

static void refuse_name(const char *name, Diagnostics *diagnostics) {
    g_auto(GStrv) programs = bundle_names(BUNDLE_PROGRAMS);
    g_auto(GStrv) machines = bundle_names(BUNDLE_MACHINES);
    g_auto(GStrv) tours = bundle_names(BUNDLE_TOURS);
    const char *const *lists[] = {(const char *const *)tours, (const char *const *)programs,
                                  (const char *const *)machines, manuals};
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    Suggestion suggestion = {.wrong = stem};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *known = lists[i]; *known; known++)
            suggestion_offer(&suggestion, *known);
    g_autofree char *hint = suggestion_text(&suggestion);
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE,
                    "there is no program, machine or manual called '%s'%s", name,
                    *hint ? hint : "; see 'gpusim list'");
}

// In `gpusim show matadd > matadd.s` the shell has already made an empty file of that name.
static Source *open_source(BundleKind kind, const char *name, Diagnostics *diagnostics) {
    g_autoptr(Source) source = source_open(kind, name, NULL, diagnostics);
    Source *bundled = source && !*source->text ? bundle_open(kind, name) : NULL;
    return bundled ? bundled : g_steal_pointer(&source);
}

static void show_machine(const char *name, const Options *options, Reply *reply) {
    g_autoptr(Source) source = open_source(BUNDLE_MACHINES, name, reply->diagnostics);
    Machine machine;
    if (!source || !machine_read(source, &machine, reply->diagnostics))
        return;
    const char *stray = first_setting(ARCH_BOTH ^ machine.arch, options);
    if (stray)
        refuse_usage(reply->diagnostics, "--set %s does not apply, since %s is a %s", stray, name,
                     arch_title(machine.arch));
    else if (apply_settings(&machine, options, reply->diagnostics))
        machine_write(&machine, reply->text);
}

static void show_text(BundleKind kind, const char *name, Reply *reply) {
    g_autoptr(Source) source = open_source(kind, name, reply->diagnostics);
    if (source)
        g_string_append(reply->text, source->text);
}

static BundleKind kind_of_text(const char *name) {
    if (source_has_extension(BUNDLE_TWINS, name))
        return is_bundled(BUNDLE_CUDA_PROGRAMS, name) ? BUNDLE_CUDA_PROGRAMS : BUNDLE_TWINS;
    return exists(BUNDLE_PROGRAMS, name) ? BUNDLE_PROGRAMS : BUNDLE_TOURS;
}

static void perform(const char *name, const Options *options, Reply *reply) {
    bool is_manual = g_strv_contains(manuals, name);
    BundleKind kind = kind_of_text(name);
    if (!is_manual && is_machine(name))
        show_machine(name, options, reply);
    else if (!is_manual && !exists(kind, name))
        refuse_name(name, reply->diagnostics);
    else if (options->given & TAKES(SET))
        refuse_usage(reply->diagnostics, "--set changes a machine, and %s is not one", name);
    else if (is_manual)
        manual_write(strcmp(name, manuals[0]) != 0, reply->text);
    else
        show_text(kind, name, reply);
}

const Command show_command = {
    .name = "show",
    .argument = "NAME",
    .summary = "print a program, a machine, a tour or the ISA manual",
    .details = "Prints a program's source, a machine as a complete file, a tour, or the manual\n"
               "of the instruction set: 'isa' for a first program, 'isa-advanced' for more.\n",
    .examples = "  gpusim show matadd.s > mine.s                    a program to edit\n"
                "  gpusim show edu-gpu --set gpu.sms=8 > mine.ini   a machine to edit\n"
                "  gpusim show intro.tour > mine.tour               a tour to edit\n"
                "  gpusim show matadd.cu                            a program's twin in CUDA\n"
                "  gpusim show isa\n",
    .options = TAKES(SET),
    .perform = perform,
};
