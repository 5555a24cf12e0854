// A lecturer's specification, made ready: the cases to run, with their data, and the checks that
// earn points. docs/grading.md has its format.
#pragma once

#include "front/load.h"
#include "front/reply.h"

// What a .grade or .case line may give, as the command line may.
#define CASE_OPTIONS                                                                               \
    (TAKES(ARCH) | TAKES(CPU) | TAKES(GPU) | TAKES(SET) | TAKES(DEFINE) | TAKES(IN) |              \
     TAKES(SEED) | TAKES(MAX_INSTRUCTIONS))

typedef struct {
    char *name;  // "large N=4096"
    char *group; // "large", for only=; may be NULL
    bool hidden;
    int line;
    Program *program; // the specification alone, at this case's sizes
    Job *job;
    Machine machine;
    RunOptions run_options;
} Case;

// The claims on some lines of the specification. It is passed if they all hold.
typedef struct {
    char *name;
    double points; // shared equally among the cases that it applies to
    int first_line, last_line;
    char **only; // the groups of cases; NULL for all
    unsigned case_count;
} Check;

typedef struct {
    char *file;
    GPtrArray *cases, *checks;
    bool keep_launches;
    double bug_credit;  // the share of its points that a case keeps despite a finding of --check
    double cpu_seconds; // for one submission, and for each step of compiling it
    double memory_mib;  // likewise
    char *compiler;     // NULL for whichever is installed
} Spec;

// Returns NULL after a diagnostic.
Spec *spec_load(const char *file, const Options *options, Reply *reply);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

// In check.c

bool check_has_line(const Check *check, int line);
bool check_has_claim(const Check *check, const Claim *claims, unsigned count);
bool check_applies(const Check *check, const Case *one);
double spec_points(const Spec *spec);

// For spec.c. The last takes in the claims that have no .points, and counts each check's cases.
Check *spec_add_check(Spec *spec, int first_line, int last_line);
void check_free(void *data);
void spec_complete_checks(Spec *spec);

// For spec.c, in case.c

// `layers` is the .grade lines' options, the command line's and the .case line's; later ones win.
enum { LAYER_GRADE, LAYER_COMMAND, LAYER_CASE, LAYER_COUNT };
bool spec_case_prepare(Case *one, const char *file, const Options *const layers[LAYER_COUNT],
                       Reply *reply);
void spec_case_free(void *data);
