// gpusim lab
#include "cli/command.h"
#include "front/stream.h"
#include "sim/bundle.h"

#include <string.h>

#define HANDOUT "handout.md"

static unsigned count_labs(void) {
    for (unsigned count = 0;; count++) {
        g_autoptr(GPtrArray) next = bundle_lab(count + 1);
        if (!next)
            return count;
    }
}

// A handout opens with "# Lab 1: The title".
static char *title_of(const GPtrArray *files) {
    for (unsigned i = 0; i < files->len; i++) {
        const Source *file = files->pdata[i];
        if (strcmp(file->path, HANDOUT) == 0) {
            const char *title = file->text + strcspn(file->text, ":") + strlen(": ");
            return g_strndup(title, strcspn(title, "\n"));
        }
    }
    g_assert_not_reached();
}

static void list_labs(Reply *reply) {
    json_t *list = json_array();
    g_string_append(reply->text, "Labs, each of about an hour (gpusim lab N):\n");
    for (unsigned number = 1, count = count_labs(); number <= count; number++) {
        g_autoptr(GPtrArray) files = bundle_lab(number);
        g_autofree char *title = title_of(files);
        json_array_append_new(list, json_pack("{si ss}", "number", number, "title", title));
        g_string_append_printf(reply->text, "  %u  %s\n", number, title);
    }
    if (reply->json)
        json_object_set(reply->json, "labs", list);
    json_decref(list);
}

static bool is_taken(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static void tell_of_file(const char *path, bool written, Reply *reply) {
    g_string_append_printf(reply->text, "  %s%s\n", path,
                           written ? "" : " is already there, and is left as it is");
    if (reply->json)
        json_array_append_new(json_object_get(reply->json, "files"),
                              json_pack("{ss sb}", "path", path, "written", written));
}

static void copy_lab(unsigned number, Reply *reply) {
    g_autoptr(GPtrArray) files = bundle_lab(number);
    g_autofree char *title = title_of(files), *folder = g_strdup_printf("lab%u", number);
    if (!make_folder(folder, reply->diagnostics))
        return;
    if (reply->json)
        json_object_set_new(reply->json, "files", json_array());
    g_string_append_printf(reply->text, "Lab %u: %s\n", number, title);
    for (unsigned i = 0; i < files->len; i++) {
        const Source *file = files->pdata[i];
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        bool is_new = !is_taken(path);
        if (is_new && !write_file(path, file->text, strlen(file->text), reply->diagnostics))
            return;
        tell_of_file(path, is_new, reply);
    }
    g_string_append_printf(reply->text, "Now 'cd %s', and read " HANDOUT ".\n", folder);
}

static void perform(const char *name, const Options *options, Reply *reply) {
    (void)options;
    guint64 number;
    if (!name)
        list_labs(reply);
    else if (g_ascii_string_to_unsigned(name, 10, 1, count_labs(), &number, NULL))
        copy_lab((unsigned)number, reply);
    else
        refuse_usage(reply->diagnostics,
                     "there is no lab '%s'; give a number from 1 to %u, or none for a list", name,
                     count_labs());
}

const Command lab_command = {
    .name = "lab",
    .argument = "[N]",
    .summary = "list the labs, or copy one into the current folder",
    .details = "Makes the folder labN, with a handout, starter files and the specification that\n"
               "marks them. It overwrites nothing: for a fresh copy of a file, move yours away\n"
               "and run it again. Solutions are in labs/N/solution/ in gpusim's source.\n",
    .examples = "  gpusim lab      what there is\n"
                "  gpusim lab 1    make lab1/\n",
    .perform = perform,
};
