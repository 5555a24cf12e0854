// The passes that do to a routine what ptxas would, in the order that translate.c runs them.
#pragma once

#include "isa/ptx/routine.h"

void routine_simplify_branches(Routine *routine);
void routine_survey_pointers(Routine *routine, Symbols *symbols); // of all, before any is aimed
void routine_aim_accesses(Routine *routine, Symbols *symbols);
void routine_fold(Routine *routine);
void routine_forward_copies(Routine *routine); // the first half of folding
void routine_remove_unused(Routine *routine);
void routine_merge_loads(Routine *routine, const Symbols *symbols);
void routine_pair_integers(Routine *routine);
void routine_schedule(Routine *routine);
void routine_allocate(Routine *routine, bool has_stack, Symbols *symbols);
void routine_predicate(Routine *routine);
