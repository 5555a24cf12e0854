// The program's life as a run of gpusim: its options, what is said on the way, and the report.
#pragma once

#include "cudart/runtime.h"

// Reads GPUSIM_FLAGS, and fills in the runtime's machine, run and reply.
void session_begin(void);

// Runs the launch that live_launch() has accepted. False if it did not finish.
bool session_simulate(Diagnostics *diagnostics);

// Tells the diagnostics, then reports and ends the program with the status of the first.
G_GNUC_NORETURN void session_stop(Diagnostics *diagnostics);

// Stops the program over something that gpusim lacks.
G_GNUC_NORETURN void session_refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Says why a signal has ended host code, and reports. The caller holds the lock.
void session_report_crash(int signal_number, const void *address);

// tell.c

// Prints the diagnostics at once, but none twice, keeps them for the report, and empties the list.
void session_tell(Diagnostics *diagnostics);

// Tells one diagnostic, at a line of the program or at 0.
void session_diagnose(DiagnosticKind kind, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

void session_note_repeats(Reply *reply);

// signals.c

void session_watch_signals(void);

// False if the program handles SIGSEGV itself.
bool session_catches_faults(void);
