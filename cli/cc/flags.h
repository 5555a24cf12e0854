// nvcc's command line, read into what it asks for, which either compiler can then be told.
#pragma once

#include "front/string_list.h"
#include "isa/diagnostic.h"

typedef enum {
    GOAL_PROGRAM,
    GOAL_OBJECT,       // -c
    GOAL_PTX,          // -ptx
    GOAL_PREPROCESSED, // -E
    GOAL_RULES,        // -M
    GOAL_DEVICE_LINK,  // -dlink
    GOAL_ARCHIVE,      // -lib
    GOAL_VERSION,      // --version
} Goal;

typedef enum {
    LIST_INPUTS,
    LIST_DEFINES,
    LIST_UNDEFINES,
    LIST_INCLUDE_FOLDERS,
    LIST_SYSTEM_FOLDERS,
    LIST_PRE_INCLUDES,
    LIST_HOST,   // for the host's compiler, when it compiles and when it links
    LIST_LINKER, // for it when it links
    LIST_PTXAS,
    LIST_NVCC,  // what only nvcc understands
    LIST_CLANG, // the same in clang's words, for its pass over the device code
    LIST_RUN_ARGUMENTS,
    LIST_COUNT,
} FlagList;

// Each is the last value given, "" for a switch, or NULL.
typedef enum {
    SETTING_COMPILER,
    SETTING_OUTPUT,
    SETTING_OUTPUT_FOLDER,
    SETTING_LANGUAGE,
    SETTING_STANDARD,
    SETTING_HOST_COMPILER,
    SETTING_RELOCATABLE,
    SETTING_DEVICE_DEBUG,
    SETTING_FAST_MATH,
    SETTING_RULES,      // make's rules are wanted...
    SETTING_USER_RULES, // ...without the system's headers
    SETTING_RULES_FILE,
    SETTING_RULES_TARGET,
    SETTING_PHONY_RULES,
    SETTING_VERBOSE,
    SETTING_RUN,
    SETTING_COUNT,
} FlagSetting;

// Compute capabilities, times ten.
enum { OLDEST_CAPABILITY = 75, USUAL_CAPABILITY = 90 };

typedef struct {
    Goal goal;
    Strings *lists[LIST_COUNT];
    char *settings[SETTING_COUNT];
    unsigned capability; // 0 unless -arch or -gencode names one
} Flags;

Flags *flags_new(void);
void flags_free(Flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

bool flags_read(Flags *flags, char *const *argv, Diagnostics *diagnostics);
void flags_set(Flags *flags, FlagSetting setting, const char *value);

// The capability to build for. One that nvcc has dropped counts as the oldest that it has kept.
unsigned flags_capability(const Flags *flags);

// The files libNAME.a that -l names in the folders of -L.
Strings *flags_archives(const Flags *flags);
