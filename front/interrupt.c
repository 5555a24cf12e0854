#include "front/interrupt.h"

#include "front/reply.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

// A double press must not cut short the report of the first.
enum { GRACE_SECONDS = 2 };
enum { TERMINATION_SECONDS = 3 }; // enough for a child that has to be killed

// Atomic, since the handler may run on any of the simulator's threads.
static atomic_int current_mode;
static atomic_llong noted_at; // in seconds since 1970; 0 until the first
static atomic_bool terminated;

static LastWords last_words;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    long long now = time(NULL);
    if (!noted_at && current_mode == INTERRUPT_DEFERRED)
        noted_at = now;
    if (now - noted_at < GRACE_SECONDS)
        return;
    if (current_mode != INTERRUPT_SILENT)
        last_words_send(&last_words);
    _exit(STATUS_INTERRUPTED);
}

static void end_by_termination(int signal_number) {
    (void)signal_number;
    signal(SIGTERM, SIG_DFL);
    raise(SIGTERM);
}

// The alarm keeps SIGTERM's promise where the work never looks up.
static void on_termination(int signal_number) {
    if (current_mode != INTERRUPT_DEFERRED) {
        end_by_termination(signal_number);
    } else if (!atomic_exchange(&terminated, true)) {
        noted_at = time(NULL);
        signal(SIGALRM, end_by_termination);
        alarm(TERMINATION_SECONDS);
    }
}

void interrupt_on_termination(void) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_termination, .sa_flags = SA_RESTART},
              NULL);
}

void interrupt_end_if_terminated(void) {
    if (terminated)
        end_by_termination(SIGTERM);
}

void interrupt_install(bool json) {
    last_words = reply_prepare(reply_of_error(DIAG_INTERRUPTED, "interrupted", json));
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
              NULL);
}

InterruptMode interrupt_set_mode(InterruptMode mode) {
    return atomic_exchange(&current_mode, mode);
}

bool interrupt_noted(void) {
    return noted_at != 0;
}

bool interrupt_forget(void) {
    if (!terminated)
        noted_at = 0;
    return !terminated;
}
