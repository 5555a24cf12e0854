#include "front/cuda/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

bool is_plain_word(const char *text) {
    return !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./:%")];
}

Workspace *workspace_new(Diagnostics *diagnostics) {
    const char *parent = g_get_tmp_dir();
    parent = is_plain_word(parent) && g_path_is_absolute(parent) ? parent : "/tmp";
    g_autofree char *folder = g_build_filename(parent, "gpusim-XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE,
                        "cannot make a temporary folder in %s: %s", parent, g_strerror(errno));
        return NULL;
    }
    Workspace *workspace = g_new(Workspace, 1);
    *workspace = (Workspace){g_steal_pointer(&folder), strings_new()};
    return workspace;
}

static void remove_tree(const char *path) {
    if (g_remove(path) == 0)
        return;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_rmdir(path);
}

void workspace_free(Workspace *workspace) {
    remove_tree(workspace->folder);
    g_free(workspace->folder);
    g_ptr_array_unref(workspace->paths);
    g_free(workspace);
}

const char *workspace_path(Workspace *workspace, const char *name) {
    Strings *paths = workspace->paths;
    strings_printf(paths, "%s/%u-%s", workspace->folder, paths->len, name);
    return strings_at(paths, paths->len - 1);
}

const char *workspace_write_bytes(Workspace *workspace, const char *name, const char *bytes,
                                  size_t count, Diagnostics *diagnostics) {
    const char *path = workspace_path(workspace, name);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents_full(path, bytes, (gssize)count, G_FILE_SET_CONTENTS_NONE, 0666,
                                 &error))
        return path;
    diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "%s", error->message);
    return NULL;
}

const char *workspace_write(Workspace *workspace, const char *name, const char *text,
                            Diagnostics *diagnostics) {
    return workspace_write_bytes(workspace, name, text, strlen(text), diagnostics);
}

bool append_file(const char *path, GString *out) {
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        return false;
    g_string_append_len(out, bytes, (gssize)length);
    return true;
}

bool install_file(const char *from, const char *to, GError **error) {
    g_autofree char *bytes = NULL;
    size_t length;
    // Renaming over /dev/null would replace it.
    bool special = g_file_test(to, G_FILE_TEST_EXISTS) && !g_file_test(to, G_FILE_TEST_IS_REGULAR);
    return g_file_get_contents(from, &bytes, &length, error) &&
           g_file_set_contents_full(to, bytes, (gssize)length,
                                    special ? G_FILE_SET_CONTENTS_NONE
                                            : G_FILE_SET_CONTENTS_CONSISTENT,
                                    access(from, X_OK) == 0 ? 0777 : 0666, error);
}
