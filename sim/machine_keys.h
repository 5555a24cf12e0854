// machine_keys.def as a table, and each key's value as text.
#pragma once

#include "sim/machine.h"

typedef enum { KEY_WHOLE, KEY_POWER_OF_TWO, KEY_REAL, KEY_SWITCH, KEY_CHOICE } KeyKind;

typedef struct {
    const char *name;
    Arch arch;
    KeyKind kind;
    size_t offset;       // of its field in a Machine
    double least, most;  // of a number
    const char *choices; // separated by spaces
    const char *meaning;
    const char *unless_stated; // what a file that leaves it out gets; NULL if it must be there
} MachineKey;

// In the order of machine_keys.def. A key's place here is its place in Machine.unstated.
extern const MachineKey machine_keys[];
extern const unsigned machine_key_count;

// NULL if that kind of machine has no such key. Letter case does not matter.
const MachineKey *machine_key_find(Arch arch, const char *name);

// Why machine_key_find() failed, with a guess at what was meant. Free it with g_free.
char *machine_key_complaint(Arch arch, const char *name);

// False for the other kind of machine's keys, and for those of a cache that it lacks.
bool machine_key_needed(const Machine *machine, const MachineKey *key);

// The value as a number. One that is put is rounded, and brought into the key's range.
double machine_key_get(const Machine *machine, const MachineKey *key);
void machine_key_put(Machine *machine, const MachineKey *key, double value);

// Sets the key and returns NULL, or returns what is wrong with the value. Free that with g_free.
char *machine_key_parse(Machine *machine, const MachineKey *key, const char *value);

// Appends the value, in a form that parses to the same bits.
void machine_key_format(const Machine *machine, const MachineKey *key, GString *out);

// Appends the values that it takes: "a power of two from 1 to 32".
void machine_key_describe(const MachineKey *key, GString *out);

// Whether two machines would behave alike.
bool machine_keys_equal(const Machine *a, const Machine *b);
