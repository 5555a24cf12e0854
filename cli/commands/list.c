// gpusim list
#include "cli/command.h"
#include "sim/analysis/wording.h"
#include "sim/bundle.h"

#include <string.h>

enum { COLUMNS = 80 };

// Appends a label and its text, which is broken at spaces to fit the screen.
static void write_entry(const char *label, const char *text, GString *out) {
    int indent = (int)strlen(label), column = indent;
    g_auto(GStrv) pieces = g_strsplit(text, " ", 0);
    g_string_append(out, label);
    for (char **word = pieces; *word; word++) {
        int width = 1 + (int)g_utf8_strlen(*word, -1);
        if (column + width > COLUMNS) {
            g_string_append_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        g_string_append_printf(out, " %s", *word);
        column += width;
    }
    g_string_append_c(out, '\n');
}

// Its first line is a comment that sums it up.
static void list_source(BundleKind kind, const char *name, json_t *list, Reply *reply) {
    g_autoptr(Source) source = bundle_open(kind, name);
    const char *comment = source->text + strspn(source->text, ";#/ ");
    g_autofree char *summary = g_strndup(comment, strcspn(comment, "\n"));
    if (reply->json)
        json_array_append_new(list, json_pack("{ss ss}", "name", source->path, "summary", summary));
    else
        write_entry(words("  %-18s", source->path).text, summary, reply->text);
}

static void list_machine(BundleKind kind, const char *name, json_t *list, Reply *reply) {
    g_autoptr(Source) source = bundle_open(kind, name);
    Machine machine;
    if (!machine_read(source, &machine, reply->diagnostics))
        return;
    const char *origin = origin_name(machine.origin);
    if (reply->json)
        json_array_append_new(list, json_pack("{ss ss ss ss}", "name", name, "arch",
                                              arch_name(machine.arch), "origin", origin,
                                              "description", machine.description));
    else
        write_entry(words("  %-11s %-11s", name, origin).text, machine.description, reply->text);
}

static void list_name(BundleKind kind, const char *name, json_t *list, Reply *reply) {
    g_autoptr(Source) source = bundle_open(kind, name);
    if (reply->json)
        json_array_append_new(list, json_pack("{ss}", "name", source->path));
    else
        g_string_append_printf(reply->text, "  %s\n", source->path);
}

static const struct {
    BundleKind kind;
    const char *field, *heading;
    void (*list_one)(BundleKind kind, const char *name, json_t *list, Reply *reply);
} parts[] = {
    {BUNDLE_PROGRAMS, "programs", "Programs (gpusim run NAME):\n", list_source},
    {BUNDLE_CUDA_PROGRAMS, "cuda_programs", "\nCUDA programs (gpusim run NAME -- ARGS):\n",
     list_source},
    {BUNDLE_MACHINES, "machines", "\nMachines (--cpu NAME, --gpu NAME):\n", list_machine},
    {BUNDLE_TOURS, "tours", "\nTours (gpusim demo NAME):\n", list_source},
    {BUNDLE_TWINS, "twins", "\nThe programs' twins in CUDA (gpusim show NAME):\n", list_name},
    {BUNDLE_RECORDINGS, "recordings", "\nRecordings of real cards (--measured NAME):\n", list_name},
};

static void perform(const char *argument, const Options *options, Reply *reply) {
    (void)argument, (void)options;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_auto(GStrv) names = bundle_names(parts[i].kind);
        g_autoptr(json_t) list = json_array();
        if (reply->json)
            json_object_set(reply->json, parts[i].field, list);
        else
            g_string_append(reply->text, parts[i].heading);
        for (char **name = names; *name; name++)
            parts[i].list_one(parts[i].kind, *name, list, reply);
    }
}

const Command list_command = {
    .name = "list",
    .summary = "name the bundled programs, machines and tours",
    .details = "Names the programs, machines and tours that are built into gpusim. They are\n"
               "found by name from any folder, and 'gpusim show NAME' prints one.\n",
    .examples = "  gpusim list\n"
                "  gpusim list --json\n",
    .perform = perform,
};
