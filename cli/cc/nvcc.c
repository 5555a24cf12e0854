// Building with nvcc. It pastes its arguments into shell commands, so it is given only plain words:
// any other flag reaches the host's compiler in a file, and any other file through a stand-in.
#include "cli/cc/build.h"

#include "front/cuda/machine_code.h"
#include "front/options.h"

#include <string.h>

#define UNQUOTABLE "\"\\\n"

// A file that includes the given one, so that messages and line numbers still name that. But nvcc
// writes a name into PTX without escaping it, so some files can only be copied.
static const char *plain_source(Build *build, const char *path, const char *stand_in) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (is_plain_word(absolute) && is_plain_word(path))
        return path;
    g_autoptr(GString) text = g_string_new(NULL);
    if (strpbrk(absolute, UNQUOTABLE))
        append_file(path, text);
    else
        g_string_printf(text, "#include \"%s\"\n", absolute);
    return workspace_write(build->workspace, stand_in, text->str, build->diagnostics);
}

static void quote_for_gcc(const char *word, GString *out) {
    for (; *word; word++)
        g_string_append_printf(out, "%s%c", g_ascii_isalnum(*word) ? "" : "\\", *word);
    g_string_append_c(out, '\n');
}

static bool add_host_flags(Build *build, const char *source, Strings *argv) {
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(Strings) pairs = strings_new();
    // These come before the toolkit's own headers, and add the names that it has dropped.
    strings_add(pairs, "-I", NULL);
    strings_printf(pairs, "%s/nvcc", build->tools->headers);
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    if (strpbrk(absolute, UNQUOTABLE))
        strings_add(pairs, "-iquote", folder, NULL);
    add_preprocessor_flags(build, pairs);
    for (unsigned i = 0; i < pairs->len; i += 2) {
        const char *flag = strings_at(pairs, i), *value = strings_at(pairs, i + 1);
        // nvcc keeps its own macros from the pass that compiles what is already preprocessed.
        if ((flag[1] == 'D' || flag[1] == 'U') && is_plain_word(value)) {
            strings_add(argv, flag, value, NULL);
        } else {
            quote_for_gcc(flag, file);
            quote_for_gcc(value, file);
        }
    }
    quote_for_gcc(LINE_TABLES, file);
    quote_for_gcc(KEEP_CALLS, file);
    const Strings *host = build->flags->lists[LIST_HOST];
    for (unsigned i = 0; i < host->len; i++)
        quote_for_gcc(strings_at(host, i), file);
    const char *path = workspace_write(build->workspace, "flags", file->str, build->diagnostics);
    if (path)
        strings_printf(argv, "-Xcompiler=@%s", path);
    return path != NULL;
}

static bool add_pre_includes(Build *build, Strings *argv) {
    const Strings *headers = build->flags->lists[LIST_PRE_INCLUDES];
    for (unsigned i = 0; i < headers->len; i++) {
        const char *name = strings_at(headers, i);
        const char *path = is_plain_word(name) ? name : plain_source(build, name, "first.h");
        if (!path)
            return false;
        strings_add(argv, "-include", path, NULL);
    }
    return true;
}

static unsigned cubin_capability(const Build *build) {
    return build->flags->capability >= OLDEST_CAPABILITY ? flags_capability(build->flags)
                                                         : USUAL_CAPABILITY;
}

// The PTX is what runs. The machine code beside it tells how many registers each kernel takes.
static void add_target(const Build *build, Strings *argv) {
    unsigned capability = flags_capability(build->flags);
    strings_printf(argv, "-gencode=arch=compute_%u,code=sm_%u", capability,
                   cubin_capability(build));
    strings_printf(argv, "-gencode=arch=compute_%u,code=compute_%u", capability, capability);
    strings_add(argv, "--no-compress", NULL);
}

static void add_device_flags(const Build *build, Strings *argv) {
    const Flags *flags = build->flags;
    strings_add(argv, flags->settings[SETTING_DEVICE_DEBUG] ? "-G" : "-lineinfo", NULL);
    if (flags->settings[SETTING_RELOCATABLE])
        strings_add(argv, "-rdc=true", NULL);
    if (flags->settings[SETTING_FAST_MATH])
        strings_add(argv, "--use_fast_math", NULL);
    strings_add_each(argv, "-Xptxas", flags->lists[LIST_PTXAS]);
    strings_extend(argv, flags->lists[LIST_NVCC]);
}

static Strings *begin_command(const Build *build) {
    Strings *argv = strings_new();
    strings_add(argv, build->tools->compiler, NULL);
    if (build->flags->settings[SETTING_HOST_COMPILER])
        strings_add(argv, "-ccbin", build->tools->linker, NULL);
    return argv;
}

static bool all_plain(const Strings *argv, Diagnostics *diagnostics) {
    for (unsigned i = 1; i < argv->len; i++)
        if (!is_plain_word(strings_at(argv, i)))
            return refuse_usage(diagnostics,
                                "nvcc would hand '%s' to a shell; use only letters, "
                                "digits and _-+=./:%% there",
                                strings_at(argv, i));
    return true;
}

bool nvcc_compile(Build *build, const Unit *unit) {
    static const char *const languages[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_CUDA] = "cu"};
    const char *source = plain_source(build, unit->source, "unit.cu");
    const char *standard = build->flags->settings[SETTING_STANDARD];
    g_autoptr(Strings) argv = begin_command(build);
    if (!source || !add_pre_includes(build, argv))
        return false;
    strings_add(argv, "-x", languages[unit->language], source, "-o", unit->output, NULL);
    if (standard && unit->language != LANGUAGE_C)
        strings_printf(argv, "-std=%s", standard);
    add_device_flags(build, argv);
    if (unit->goal == GOAL_OBJECT)
        strings_add(argv, "-c", "-MD", "-MF", unit->rules[0], NULL);
    else
        strings_add(argv, unit->goal == GOAL_PTX ? "-ptx" : "-E", NULL);
    if (!all_plain(argv, build->diagnostics) || !add_host_flags(build, unit->source, argv))
        return false;
    if (unit->goal == GOAL_OBJECT)
        add_target(build, argv);
    else
        strings_printf(argv, "-arch=compute_%u", flags_capability(build->flags));
    bool cubin_runs =
        cubin_capability(build) == SASS_CAPABILITY && !build->flags->settings[SETTING_RELOCATABLE];
    EarlyListings *listings = cubin_runs ? build->listings : NULL;
    early_listings_watch_nvcc(listings, build->workspace->folder);
    bool compiled = build_run(build, argv, "compile");
    early_listings_stop_watching(listings);
    return compiled;
}

// A copy, since nvcc would follow a link.
static void add_object(Build *build, const char *path, Strings *argv) {
    const char *copy =
        workspace_path(build->workspace, g_str_has_suffix(path, ".a") ? "in.a" : "in.o");
    if (install_file(path, copy, NULL))
        strings_add(argv, copy, NULL);
}

const char *nvcc_link_device(Build *build, const Strings *objects) {
    const char *output = workspace_path(build->workspace, "device.o");
    g_autoptr(Strings) argv = begin_command(build);
    strings_add(argv, "-dlink", "-Xcompiler=-fPIC", "-o", output, NULL);
    if (!build->for_card)
        strings_add(argv, "-cudadevrt=none", NULL);
    for (unsigned i = 0; i < objects->len; i++)
        if (g_regex_match_simple("\\.(o|obj|a)$", strings_at(objects, i), G_REGEX_RAW, 0))
            add_object(build, strings_at(objects, i), argv);
    g_autoptr(Strings) archives = flags_archives(build->flags); // no shared library holds such code
    for (unsigned i = 0; i < archives->len; i++)
        add_object(build, strings_at(archives, i), argv);
    if (!all_plain(argv, build->diagnostics))
        return NULL;
    add_target(build, argv);
    return build_run(build, argv, "link the device code") ? output : NULL;
}
