#include "sim/machine_keys.h"

#include "isa/text.h"
#include "sim/ini.h"

#include <math.h>
#include <string.h>

#define KEY(kind, machines, name, field, least, most, choices, ...)                                \
    {name,    ARCH_##machines,       KEY_##kind, offsetof(Machine, field), least, most,            \
     choices, .meaning = __VA_ARGS__},
#define WHOLE(machines, name, field, least, most, ...)                                             \
    KEY(WHOLE, machines, name, field, least, most, NULL, __VA_ARGS__)
#define POWER_OF_TWO(machines, name, field, least, most, ...)                                      \
    KEY(POWER_OF_TWO, machines, name, field, least, most, NULL, __VA_ARGS__)
#define REAL(machines, name, field, least, most, ...)                                              \
    KEY(REAL, machines, name, field, least, most, NULL, __VA_ARGS__)
#define SWITCH(machines, name, field, ...)                                                         \
    KEY(SWITCH, machines, name, field, 0, 1, NULL, __VA_ARGS__)
#define CHOICE(machines, name, field, choices, ...)                                                \
    KEY(CHOICE, machines, name, field, 0, 0, choices, __VA_ARGS__)
const MachineKey machine_keys[] = {
#include "sim/machine_keys.def"
};
const unsigned machine_key_count = G_N_ELEMENTS(machine_keys);
_Static_assert(G_N_ELEMENTS(machine_keys) <= MAX_MACHINE_KEYS, "raise MAX_MACHINE_KEYS");

const MachineKey *machine_key_find(Arch arch, const char *name) {
    for (unsigned i = 0; i < machine_key_count; i++)
        if (machine_keys[i].arch & arch && g_ascii_strcasecmp(machine_keys[i].name, name) == 0)
            return &machine_keys[i];
    return NULL;
}

char *machine_key_complaint(Arch arch, const char *name) {
    Suggestion suggestion = {.wrong = name};
    for (unsigned i = 0; i < machine_key_count; i++)
        if (machine_keys[i].arch & arch)
            suggestion_offer(&suggestion, machine_keys[i].name);
    const MachineKey *other = machine_key_find(ARCH_BOTH, name);
    g_autofree char *hint = other ? g_strdup_printf("; only a %s has", arch_title(other->arch))
                                  : suggestion_text(&suggestion);
    return g_strdup_printf("a %s has no key '%s'%s", arch_title(arch), name,
                           *hint ? hint : "; 'gpusim show MACHINE' lists the keys");
}

bool machine_key_needed(const Machine *machine, const MachineKey *key) {
    const struct {
        const char *prefix;
        unsigned kib;
    } caches[] = {{"l1_", machine->l1.kib}, {"l2_", machine->l2.kib}, {"l3_", machine->l3.kib}};
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
        if (!caches[i].kib && g_str_has_prefix(key->name, caches[i].prefix) &&
            !g_str_has_suffix(key->name, "_kib"))
            return false;
    return key->arch & machine->arch;
}

double machine_key_get(const Machine *machine, const MachineKey *key) {
    const void *field = (const char *)machine + key->offset;
    switch (key->kind) {
    case KEY_REAL: return *(const double *)field;
    case KEY_SWITCH: return *(const bool *)field;
    default: return *(const unsigned *)field;
    }
}

void machine_key_put(Machine *machine, const MachineKey *key, double value) {
    void *field = (char *)machine + key->offset;
    if (key->kind != KEY_CHOICE)
        value = CLAMP(value, key->least, key->most);
    switch (key->kind) {
    case KEY_REAL: *(double *)field = value; break;
    case KEY_SWITCH: *(bool *)field = value != 0; break;
    default: *(unsigned *)field = (unsigned)lround(value); break;
    }
    machine->unstated[key - machine_keys] = false;
}

// A negative result means that the key cannot take the text.
static double parse_number(const MachineKey *key, const char *text) {
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || !(value >= key->least && value <= key->most))
        return -1;
    if (key->kind != KEY_REAL && value != floor(value))
        return -1;
    if (key->kind == KEY_POWER_OF_TWO && __builtin_popcount((unsigned)value) != 1)
        return -1;
    return fabs(value);
}

char *machine_key_parse(Machine *machine, const MachineKey *key, const char *value) {
    double parsed = key->kind == KEY_SWITCH   ? ini_switch(value)
                    : key->kind == KEY_CHOICE ? ini_choice(value, key->choices)
                                              : parse_number(key, value);
    if (parsed >= 0) {
        machine_key_put(machine, key, parsed);
        return NULL;
    }
    GString *complaint = g_string_new(NULL);
    g_string_printf(complaint, "%s must be ", key->name);
    machine_key_describe(key, complaint);
    g_string_append_printf(complaint, ", not '%s'", value);
    if (!key->choices && strchr(value, ','))
        g_string_append(complaint, "; write numbers without commas, as in 1500 or 2.5");
    return g_string_free(complaint, false);
}

static void format_number(double value, GString *out) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", value);
    if (g_ascii_strtod(text, NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    g_string_append(out, text);
}

void machine_key_format(const Machine *machine, const MachineKey *key, GString *out) {
    double value = machine_key_get(machine, key);
    if (key->kind == KEY_CHOICE) {
        g_auto(GStrv) choices = g_strsplit(key->choices, " ", 0);
        g_string_append(out, choices[(unsigned)value]);
    } else if (key->kind == KEY_SWITCH) {
        g_string_append(out, value != 0 ? "on" : "off");
    } else {
        format_number(value, out);
    }
}

void machine_key_describe(const MachineKey *key, GString *out) {
    if (key->kind == KEY_CHOICE || key->kind == KEY_SWITCH) {
        g_auto(GStrv) choices = g_strsplit(key->choices ? key->choices : "on off", " ", 0);
        for (char **choice = choices; *choice; choice++)
            g_string_append_printf(out, "%s%s",
                                   choice == choices ? ""
                                   : choice[1]       ? ", "
                                                     : " or ",
                                   *choice);
        return;
    }
    g_string_append(out, key->kind == KEY_REAL    ? "a number from "
                         : key->kind == KEY_WHOLE ? "a whole number from "
                                                  : "a power of two from ");
    format_number(key->least, out);
    g_string_append(out, " to ");
    format_number(key->most, out);
}

bool machine_keys_equal(const Machine *a, const Machine *b) {
    for (unsigned i = 0; i < machine_key_count; i++)
        if (machine_key_needed(a, &machine_keys[i]) &&
            machine_key_get(a, &machine_keys[i]) != machine_key_get(b, &machine_keys[i]))
            return false;
    return a->arch == b->arch;
}
