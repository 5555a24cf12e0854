// Crashes of host code and Ctrl-C, where the program has no handler of its own.
#include "cudart/check/guard.h"
#include "cudart/session.h"
#include "front/interrupt.h"

#include <signal.h>
#include <unistd.h>

enum { CRASH_REPORT_SECONDS = 10 };

static bool is_for_protected_page(const siginfo_t *info) {
#ifdef __APPLE__
    return info->si_signo == SIGBUS;
#else
    return info->si_signo == SIGSEGV && info->si_code == SEGV_ACCERR;
#endif
}

// Nothing here is safe in a signal handler, but the program is lost anyway. The alarm ends a
// report that waits for a lock which the crashed code holds.
static void report_at_crash(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    if (is_for_protected_page(info) && guard_admit(info->si_addr))
        return;
    signal(signal_number, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    alarm(CRASH_REPORT_SECONDS);
    if (g_rec_mutex_trylock(runtime_lock()))
        session_report_crash(signal_number, info->si_addr);
    raise(signal_number);
}

static bool is_unhandled(int signal_number) {
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

bool session_catches_faults(void) {
    struct sigaction action;
    return sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_sigaction == report_at_crash;
}

void session_watch_signals(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action = {.sa_sigaction = report_at_crash, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        if (is_unhandled(crashes[i]))
            sigaction(crashes[i], &action, NULL);
    interrupt_set_mode(INTERRUPT_SILENT);
    if (is_unhandled(SIGINT))
        interrupt_install(false);
}
