#include "viz/session/settings.h"

#include <string.h>

// A value follows its option as the next word, after an "=", or at once as in -DN=4.
char **settings_without(char *const *settings, const char *option, const char *prefix) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *settings; settings++) {
        const char *rest = g_str_has_prefix(*settings, option) ? *settings + strlen(option) : NULL;
        const char *value = !rest ? NULL : *rest ? rest + (*rest == '=') : settings[1];
        if (value && g_str_has_prefix(value, prefix))
            settings += !*rest;
        else
            g_strv_builder_add(builder, *settings);
    }
    return g_strv_builder_end(builder);
}

char **settings_with(char *const *settings, const char *option, const char *value) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)settings);
    g_strv_builder_add(builder, option);
    g_strv_builder_add(builder, value);
    return g_strv_builder_end(builder);
}

char **settings_with_machine(char *const *settings, Arch arch, const char *name) {
    const char *option = arch == ARCH_CPU ? "--cpu" : "--gpu";
    g_auto(GStrv) unset = settings_without(settings, "--set", arch_name(arch));
    g_auto(GStrv) unnamed = settings_without(unset, option, "");
    return settings_with(unnamed, option, name);
}

char **settings_with_program(char *const *settings, const char *file) {
    static const char *const own[] = {"-D",       "--define",   "--in",     "--vs",    "--arg",
                                      "--cflags", "--compiler", "--kernel", "--launch"};
    char **list = g_strdupv((char **)settings);
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        g_auto(GStrv) longer = list;
        list = settings_without(longer, own[i], "");
    }
    g_free(list[0]);
    list[0] = g_strdup(file);
    return list;
}
