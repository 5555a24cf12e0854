// The last step of a build. The host's compiler links, so that nothing of NVIDIA's comes in.
#include "cli/cc/build.h"

#include <string.h>

// Apple's linker does unasked what these flags ask for, and refuses them. NULL ends a list of
// strings.
#ifdef MACH_O
#define GNU_LINKER(flags) NULL
#else
#define GNU_LINKER(flags) "-Wl," flags
#endif

static Strings *gather_objects(Build *build) {
    const Strings *inputs = build->flags->lists[LIST_INPUTS];
    g_autoptr(Strings) objects = strings_new();
    for (unsigned i = 0; i < inputs->len; i++) {
        const char *path = strings_at(inputs, i);
        if (build_language(build, path) == LANGUAGE_NONE)
            strings_add(build->dependencies, path, NULL);
        else if (!(path = build_compile(build, path, GOAL_OBJECT)))
            return NULL;
        strings_add(objects, path, NULL);
    }
    g_ptr_array_extend_and_steal(build->dependencies, flags_archives(build->flags));
    return g_steal_pointer(&objects);
}

// A program that never calls the library must load it too, to give its report.
static void add_library(const char *folder, const char *name, Strings *argv) {
    if (folder)
        strings_add(argv, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
    strings_add(argv, GNU_LINKER("--enable-new-dtags,--no-as-needed"), NULL);
    strings_add(argv, name, NULL);
}

// Only nvcc can tell where its toolkit is, since the one on the PATH may be a script that calls it.
// It lists its folder of stubs first, and that of the real libraries last.
static char *find_nvidia_libraries(Build *build) {
    g_autoptr(Strings) argv = strings_new();
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GRegex) pattern = g_regex_new("^#\\$ LIBRARIES=.*[ \"]-L([^\"\\n]*[^\"\\s])",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    strings_add(argv, build->tools->compiler, "--dryrun", "-x", "cu", "-E", "/dev/null", NULL);
    build_try(build, argv, said);
    return g_regex_match(pattern, said->str, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// cudart/nvcc/card.cu stands between the program and these functions of NVIDIA's runtime.
static void add_nvidia_runtime(Build *build, Strings *argv) {
    g_autofree char *folder = find_nvidia_libraries(build);
    add_library(folder, "-lcudart", argv);
    strings_add(argv, "-Wl,--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel",
                "-Wl,--wrap=cudaLaunchCooperativeKernel", NULL);
}

static bool try_link(Build *build, const Strings *objects, const char *output, GString *said) {
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, build->tools->linker, "-o", output, GNU_LINKER("--start-group"), NULL);
    strings_extend(argv, objects);
    strings_extend(argv, build->flags->lists[LIST_HOST]);
    strings_extend(argv, build->flags->lists[LIST_LINKER]);
    strings_add(argv, GNU_LINKER("--end-group"), NULL);
    strings_add(argv, "-pthread", "-ldl", "-lstdc++", "-lm", NULL);
    g_autofree char *runtime = g_build_filename(build->tools->library, RUNTIME_LIBRARY, NULL);
    if (build->for_card)
        add_nvidia_runtime(build, argv);
    else
        add_library(build->tools->library, runtime, argv);
    if (build->flags->settings[SETTING_RELOCATABLE]) // or a shared library's link would not fail
        strings_add(argv, GNU_LINKER("--no-undefined"), NULL);
    if (!build->tools->is_nvcc)
        strings_add(argv, "-Qunused-arguments", NULL);
    g_string_truncate(said, 0);
    return build_try(build, argv, said);
}

static bool add_device_link(Build *build, Strings *objects) {
    const char *device = nvcc_link_device(build, objects);
    strings_add(objects, device, NULL);
    return device != NULL;
}

// As GNU ld, gold and lld each say it.
static bool lacks_main(const char *said) {
    return g_regex_match_simple("undefined (reference to .main'|symbol: main$)", said,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

// nvcc's relocatable objects need a device link, unless the Makefile has made one. Only a link that
// fails tells.
static bool link_program(Build *build, Strings *objects, const char *output) {
    g_autoptr(GString) said = g_string_new(NULL);
    bool linked = try_link(build, objects, output, said);
    if (build->tools->is_nvcc && !linked && strstr(said->str, "__cudaRegisterLinkedBinary")) {
        if (!add_device_link(build, objects))
            return false;
        linked = try_link(build, objects, output, said);
    }
    if (!linked && lacks_main(said->str))
        return !diagnostics_add(build->diagnostics, DIAG_SYNTAX, NULL, NOWHERE,
                                "the program has no main(); kernels need host code to launch them, "
                                "so name the file that has it, or mark them with 'gpusim grade'");
    if (linked)
        g_string_append(build->messages, said->str);
    return linked || build_fail(build, said, "link");
}

static bool make_archive(Build *build, const Strings *objects, const char *output) {
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, "ar", "qcs", output, NULL);
    strings_extend(argv, objects);
    return build_run(build, argv, "make the archive");
}

// With clang the runtime links the device code, so the step's object is an empty one.
static const char *link_device(Build *build, const Strings *objects) {
    if (build->tools->is_nvcc)
        return nvcc_link_device(build, objects);
    const char *output = workspace_path(build->workspace, "device.o");
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, build->tools->compiler, "-c", "-x", "c", "/dev/null", "-o", output, NULL);
    return build_run(build, argv, "link the device code") ? output : NULL;
}

const char *build_link(Build *build, Goal goal) {
    g_autoptr(Strings) objects = gather_objects(build);
    if (!objects)
        return NULL;
    if (goal == GOAL_DEVICE_LINK)
        return link_device(build, objects);
    const char *output = workspace_path(build->workspace, "linked");
    return (goal == GOAL_ARCHIVE ? make_archive(build, objects, output)
                                 : link_program(build, objects, output))
               ? output
               : NULL;
}
