// Reading and writing machine files, whose format is in docs/machines.md.
#include "isa/text.h"
#include "sim/bundle.h"
#include "sim/ini.h"
#include "sim/machine_keys.h"

#include <string.h>
#include <sys/stat.h>

enum { FORMAT = 1, MAX_COMPLAINTS = 20, COMMENT_COLUMN = 34 };

enum { HEAD_FORMAT, HEAD_DESCRIPTION, HEAD_ORIGIN, HEAD_MODIFIED, HEAD_EXTENDS, HEAD_COUNT };
static const char *const head_keys[] = {"format",   "description", "origin",
                                        "modified", "extends",     NULL};
static const char *const sections[] = {"machine", "cpu", "gpu", NULL};

typedef struct Reader {
    const Source *source;
    const struct Reader *extender;    // the file that extends this one
    const IniEntry *head[HEAD_COUNT]; // the keys of [machine]
    const IniEntry *arch_heading;     // [cpu] or [gpu]
    Diagnostics *diagnostics;
} Reader;

#define REFUSE(reader, entry, ...)                                                                 \
    (ini_diagnose((reader)->source->path, entry, (reader)->diagnostics, __VA_ARGS__), false)

static bool read_source(const Source *source, const Reader *extender, Machine *machine,
                        Diagnostics *diagnostics);

static bool refuse_unknown(const Reader *reader, const IniEntry *entry, const char *what,
                           const char *name, const char *const *known, const char *advice) {
    Suggestion suggestion = {.wrong = name};
    for (; *known; known++)
        suggestion_offer(&suggestion, *known);
    g_autofree char *hint = suggestion_text(&suggestion);
    return REFUSE(reader, entry, "%s '%s'%s", what, name, *hint ? hint : advice);
}

static bool note_heading(Reader *reader, const IniEntry *entry) {
    if (!g_strv_contains(sections, entry->section))
        return refuse_unknown(reader, entry, "there is no section", entry->section, sections,
                              "; a machine file has [machine], and [cpu] or [gpu]");
    if (strcmp(entry->section, "machine") == 0)
        return true;
    if (reader->arch_heading)
        return REFUSE(reader, entry, "a file describes one machine, and line %d already has [%s]",
                      reader->arch_heading->line, reader->arch_heading->section);
    reader->arch_heading = entry;
    return true;
}

static bool note_head_key(Reader *reader, const IniEntry *entry) {
    for (int i = 0; i < HEAD_COUNT; i++)
        if (strcmp(entry->key, head_keys[i]) == 0) {
            reader->head[i] = entry;
            return true;
        }
    bool misplaced = machine_key_find(ARCH_BOTH, entry->key);
    return refuse_unknown(reader, entry, "[machine] has no key", entry->key, head_keys,
                          misplaced ? "; it belongs under [cpu] or [gpu]"
                                    : "; it takes format, description, origin and extends");
}

static bool in_head(const IniEntry *entry) {
    return entry->key && strcmp(entry->section, "machine") == 0;
}

// Checked before all else, since a later format may have sections and keys that this one lacks.
static bool format_is_known(const Reader *reader, const GPtrArray *entries) {
    for (unsigned i = 0; i < entries->len; i++) {
        const IniEntry *entry = entries->pdata[i];
        if (!in_head(entry) || strcmp(entry->key, head_keys[HEAD_FORMAT]) != 0)
            continue;
        double format = g_ascii_strtod(entry->value, NULL);
        if (format != FORMAT)
            return REFUSE(reader, entry, "this gpusim reads format %d, not '%s'%s", FORMAT,
                          entry->value, format > FORMAT ? "; the file needs a newer gpusim" : "");
    }
    return true;
}

static bool read_outline(Reader *reader, const GPtrArray *entries) {
    for (unsigned i = 0; i < entries->len; i++) {
        const IniEntry *entry = entries->pdata[i];
        if (!entry->key ? !note_heading(reader, entry)
                        : in_head(entry) && !note_head_key(reader, entry))
            return false;
    }
    return true;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_same_source(const Source *a, const Source *b) {
    return a->bundled == b->bundled &&
           (a->bundled ? strcmp(a->path, b->path) == 0 : is_same_file(a->path, b->path));
}

// A bundled machine extends only bundled ones, and so does a file that names itself.
static Source *open_base(const Reader *reader) {
    const Source *source = reader->source;
    const IniEntry *extends = reader->head[HEAD_EXTENDS];
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *path = source_path(BUNDLE_MACHINES, extends->value, folder);
    if (source->bundled || (path && is_same_file(path, source->path))) {
        Source *bundled = bundle_open(BUNDLE_MACHINES, extends->value);
        if (bundled)
            return bundled;
    }
    g_autoptr(Diagnostics) why = diagnostics_new();
    Source *base = source_open(BUNDLE_MACHINES, extends->value, folder, why);
    if (!base)
        ini_diagnose(source->path, extends, reader->diagnostics, "cannot extend that: %s",
                     ((const Diagnostic *)why->pdata[0])->message);
    return base;
}

static bool read_base(const Reader *reader, Machine *machine) {
    g_autoptr(Source) base = open_base(reader);
    if (!base)
        return false;
    for (const Reader *link = reader; link; link = link->extender)
        if (is_same_source(link->source, base))
            return REFUSE(reader, reader->head[HEAD_EXTENDS], "this makes %s extend itself",
                          base->path);
    if (!read_source(base, reader, machine, reader->diagnostics))
        return false;
    const IniEntry *heading = reader->arch_heading;
    if (heading && strcmp(heading->section, arch_name(machine->arch)) != 0)
        return REFUSE(reader, heading, "this file extends %s, which is a %s", machine->name,
                      arch_title(machine->arch));
    return true;
}

static bool start_blank(const Reader *reader, Machine *machine) {
    if (!reader->arch_heading) {
        diagnostics_add(reader->diagnostics, DIAG_MACHINE, reader->source->path, NOWHERE,
                        "a machine file needs a [cpu] or [gpu] section");
        return false;
    }
    bool is_cpu = strcmp(reader->arch_heading->section, arch_name(ARCH_CPU)) == 0;
    *machine = (Machine){.arch = is_cpu ? ARCH_CPU : ARCH_GPU};
    for (unsigned i = 0; i < machine_key_count; i++) {
        const MachineKey *key = &machine_keys[i];
        machine->unstated[i] = true;
        if (key->arch & machine->arch && key->unless_stated)
            g_free(machine_key_parse(machine, key, key->unless_stated));
    }
    return true;
}

static bool read_key(const Reader *reader, const IniEntry *entry, Machine *machine) {
    if (g_strv_contains(head_keys, entry->key))
        return REFUSE(reader, entry, "%s belongs under [machine]", entry->key);
    // These values are never free text, so a comment needs no space before it.
    g_autofree char *value = g_strndup(entry->value, strcspn(entry->value, ";#"));
    const MachineKey *key = machine_key_find(machine->arch, entry->key);
    g_autofree char *complaint = key ? machine_key_parse(machine, key, value)
                                     : machine_key_complaint(machine->arch, entry->key);
    return !complaint || REFUSE(reader, entry, "%s", complaint);
}

static bool read_keys(const Reader *reader, const GPtrArray *entries, Machine *machine) {
    unsigned complaints = 0;
    for (unsigned i = 0; i < entries->len && complaints < MAX_COMPLAINTS; i++) {
        const IniEntry *entry = entries->pdata[i];
        complaints += entry->key && !in_head(entry) && !read_key(reader, entry, machine);
    }
    return complaints == 0;
}

// Text that is too long is cut between characters.
static void copy_text(char *field, size_t size, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *end;
    g_strlcpy(field, valid, size);
    g_utf8_validate(field, -1, &end);
    field[end - field] = '\0';
}

static bool read_head(const Reader *reader, Machine *machine) {
    const IniEntry *origin = reader->head[HEAD_ORIGIN], *modified = reader->head[HEAD_MODIFIED];
    if (origin) {
        int choice = ini_choice(origin->value, "teaching data-sheet calibrated");
        if (choice < 0)
            return REFUSE(reader, origin,
                          "origin must be teaching, data-sheet or calibrated, not '%s'",
                          origin->value);
        machine->origin = (Origin)choice;
        machine->modified = false;
    }
    if (modified && ini_switch(modified->value) < 0)
        return REFUSE(reader, modified, "modified must be yes or no, not '%s'", modified->value);
    machine->modified |= modified && ini_switch(modified->value);

    const Source *source = reader->source;
    g_autofree char *name = source_stem(BUNDLE_MACHINES, source->path);
    copy_text(machine->name, sizeof machine->name, name);
    copy_text(machine->file, sizeof machine->file, source->bundled ? "" : source->path);
    if (reader->head[HEAD_DESCRIPTION])
        copy_text(machine->description, sizeof machine->description,
                  reader->head[HEAD_DESCRIPTION]->value);
    return true;
}

static bool read_source(const Source *source, const Reader *extender, Machine *machine,
                        Diagnostics *diagnostics) {
    Reader reader = {.source = source, .extender = extender, .diagnostics = diagnostics};
    g_autoptr(GPtrArray) entries = ini_parse(source->path, source->text, diagnostics);
    if (!entries || !format_is_known(&reader, entries) || !read_outline(&reader, entries))
        return false;
    bool extends = reader.head[HEAD_EXTENDS];
    if (extends ? !read_base(&reader, machine) : !start_blank(&reader, machine))
        return false;
    const Machine base = *machine;
    if (!read_keys(&reader, entries, machine))
        return false;
    machine->modified |= extends && !machine_keys_equal(machine, &base);
    return read_head(&reader, machine);
}

// An edited copy of a bundled machine still has its description, but is no longer that machine.
static bool is_edited_copy(const Machine *machine, Diagnostics *diagnostics) {
    g_auto(GStrv) names = bundle_names(BUNDLE_MACHINES);
    for (char **name = names; *name; name++) {
        g_autoptr(Source) source = bundle_open(BUNDLE_MACHINES, *name);
        Machine bundled;
        if (read_source(source, NULL, &bundled, diagnostics) &&
            strcmp(bundled.description, machine->description) == 0)
            return !machine_keys_equal(machine, &bundled);
    }
    return false;
}

bool machine_read(const Source *source, Machine *machine, Diagnostics *diagnostics) {
    if (!read_source(source, NULL, machine, diagnostics))
        return false;
    machine->modified |= !source->bundled && is_edited_copy(machine, diagnostics);
    return machine_validate(machine, diagnostics);
}

bool machine_load(const char *name_or_file, Arch arch, Machine *machine, Diagnostics *diagnostics) {
    g_autoptr(Source) source = source_open(BUNDLE_MACHINES, name_or_file, NULL, diagnostics);
    if (!source || !machine_read(source, machine, diagnostics))
        return false;
    if (!(machine->arch & arch))
        diagnostics_add(diagnostics, DIAG_MACHINE, NULL, NOWHERE, "%s is a %s, not a %s",
                        name_or_file, arch_title(machine->arch), arch_title(arch));
    return machine->arch & arch;
}

static void write_key(const Machine *machine, unsigned index, const char *note, GString *out) {
    const MachineKey *key = &machine_keys[index];
    size_t start = out->len;
    g_string_append_printf(out, "%s%s = ", machine->unstated[index] ? "; " : "", key->name);
    if (!machine->unstated[index])
        machine_key_format(machine, key, out);
    int padding = MAX(COMMENT_COLUMN - (int)(out->len - start), 1);
    g_string_append_printf(out, "%*s; %s", padding, "", note ? note : key->meaning);
    if (key->choices && !note) {
        g_string_append(out, ": ");
        machine_key_describe(key, out);
    }
    g_string_append_c(out, '\n');
}

void machine_write(const Machine *machine, GString *out) {
    machine_write_noted(machine, NULL, out);
}

void machine_write_noted(const Machine *machine, char *const *notes, GString *out) {
    g_string_append_printf(out, "[machine]\nformat = %d\ndescription = %s\norigin = %s\n%s\n[%s]\n",
                           FORMAT, machine->description, origin_name(machine->origin),
                           machine->modified ? "modified = yes\n" : "", arch_name(machine->arch));
    for (unsigned i = 0; i < machine_key_count; i++)
        if (machine_keys[i].arch & machine->arch)
            write_key(machine, i, notes ? notes[i] : NULL, out);
}
