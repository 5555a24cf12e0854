// Checks a finished run against its program's .expect and .require lines, on the host, in double
// precision and apart from the executor.
#pragma once

#include "sim/run/run.h"

typedef enum { VERDICT_NOT_CHECKED, VERDICT_HELD, VERDICT_FAILED } Verdict;

// Refuses a .require that names no counter, so that it need not wait for the run.
bool claims_valid(const Program *program, Diagnostics *diagnostics);

// Refuses a .require that this machine would skip.
bool claims_all_counted(const Program *program, const Machine *machine, Diagnostics *diagnostics);

// Each adds a diagnostic for every line that fails. A .require is skipped on a machine that lacks
// one of its counters, and refused if the run was untimed and so did not count it.
Verdict claims_check_expects(const Run *run, Diagnostics *diagnostics);
Verdict claims_check_requirements(const Run *run, Diagnostics *diagnostics);

// As claims_check_expects(), but a failure also says which thread wrote the wrong element.
Verdict claims_explain_expects(const Run *run, Diagnostics *diagnostics);

// Whether two finished runs of one job left the same bytes, so that .expect cannot tell them apart.
bool claims_see_the_same(const Run *first, const Run *second);
