// A build's recipe (flags, folder, tools) names a list of the files that it read last time. Their
// contents and the recipe name the program.
#include "cli/cc/cache.h"

#include "front/cuda/cache_folder.h"
#include "front/self.h"

#include <glib/gstdio.h>
#include <string.h>

static char *name_recipe(const Build *build) {
    static const char *const variables[] = {
        "CPATH",        "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH",
        "LIBRARY_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
        "NVCC_CCBIN"};
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const Flags *flags = build->flags;
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *target = g_strdup_printf("%u %d", flags->capability, build->for_card);
    cache_digest(sum, folder);
    cache_digest(sum, target);
    cache_digest(sum, build->tools->library);
    for (FlagList list = 0; list < LIST_COUNT; list++) {
        for (unsigned i = 0; i < flags->lists[list]->len; i++)
            cache_digest(sum, strings_at(flags->lists[list], i));
        cache_digest(sum, NULL);
    }
    for (FlagSetting setting = SETTING_COMPILER + 1; setting < SETTING_COUNT; setting++)
        cache_digest(sum, flags->settings[setting]);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        cache_digest(sum, g_getenv(variables[i]));
    cache_digest_tool(sum, self_path());
    cache_digest_tool(sum, build->tools->compiler);
    cache_digest_tool(sum, build->tools->linker);
    cache_digest_tool(sum, build->tools->ptxas);
    return g_strdup(g_checksum_get_string(sum));
}

// `list` has a path on each line. NULL if one cannot be read. MD5 is for speed: Thrust's headers
// come to megabytes, and the cache is the user's own.
static char *name_program(const char *recipe, const char *list) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_auto(GStrv) paths = g_strsplit(list, "\n", 0);
    cache_digest(sum, recipe);
    for (char **path = paths; *path && **path; path++) {
        g_autofree char *bytes = NULL;
        size_t length;
        if (!g_file_get_contents(*path, &bytes, &length, NULL))
            return NULL;
        cache_digest(sum, *path);
        g_checksum_update(sum, (const guchar *)bytes, (gssize)length + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static char *look_up(const char *recipe, GString *messages) {
    g_autofree char *list_path = cache_path(recipe, ".inputs");
    g_autoptr(GString) list = g_string_new(NULL);
    g_autofree char *key = append_file(list_path, list) ? name_program(recipe, list->str) : NULL;
    if (!key)
        return NULL;
    g_autofree char *program = cache_path(key, ".program"), *said = cache_path(key, ".messages");
    if (!cache_touch(program))
        return NULL;
    cache_touch(list_path);
    if (cache_touch(said))
        append_file(said, messages);
    return g_steal_pointer(&program);
}

// A file that was saved while the compiler ran may not be the one that it read.
static bool changed_since(const Strings *files, int64_t start_us) {
    for (unsigned i = 0; i < files->len; i++) {
        GStatBuf status;
        if (g_stat(strings_at(files, i), &status) != 0)
            return true;
        int64_t changed_us = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
        if (changed_us >= start_us && changed_us <= g_get_real_time())
            return true;
    }
    return false;
}

static void store(const Build *build, const char *recipe, const char *made, int64_t start_us) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < build->dependencies->len; i++)
        g_string_append_printf(list, "%s\n", strings_at(build->dependencies, i));
    g_autofree char *key = name_program(recipe, list->str), *folder = cache_path("", "");
    if (!key || changed_since(build->dependencies, start_us) || g_mkdir_with_parents(folder, 0700))
        return;
    g_autofree char *program = cache_path(key, ".program"), *said = cache_path(key, ".messages");
    g_autofree char *list_path = cache_path(recipe, ".inputs");
    if ((!build->messages->len || cache_store(said, build->messages->str)) &&
        install_file(made, program, NULL))
        cache_store(list_path, list->str);
    cache_trim();
}

char *cache_build(Build *build) {
    g_autofree char *recipe = name_recipe(build);
    char *found = look_up(recipe, build->messages);
    if (found)
        return found;
    int64_t start_us = g_get_real_time();
    const char *made = build_link(build, GOAL_PROGRAM);
    if (made)
        store(build, recipe, made, start_us);
    return g_strdup(made);
}

char *cache_source(const char *name, const char *text) {
    g_autofree char *folder = cache_path("bundled", "");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) old = g_string_new(NULL);
    bool ready = (append_file(path, old) && strcmp(old->str, text) == 0) || cache_store(path, text);
    return ready ? g_steal_pointer(&path) : NULL;
}
