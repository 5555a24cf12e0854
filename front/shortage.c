#include "front/shortage.h"

#include "front/stream.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static void (*teller)(void);
static LastWords last_words;

Reply shortage_reply(bool json) {
    return reply_of_error(DIAG_LIMIT,
                          "this computer has too little memory; try smaller arrays, a smaller "
                          "machine or fewer --threads",
                          json);
}

static _Noreturn void give_up(void) {
    static atomic_flag begun = ATOMIC_FLAG_INIT;
    static _Thread_local bool telling;
    if (!telling) {
        telling = true;
        while (atomic_flag_test_and_set(&begun))
            pause(); // until the thread that was first has ended the process
        stream_abandon_all();
        teller();
    }
    _exit(STATUS_LIMIT);
}

static void on_error(const char *domain, GLogLevelFlags level, const char *message, void *unused) {
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread") ||
        strstr(message, "out of memory"))
        give_up();
    g_log_default_handler(domain, level, message, unused);
}

void shortage_on_memory(void (*tell)(void)) {
    GLogLevelFlags levels = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;
    teller = tell;
    g_log_set_handler("GLib", levels, on_error, NULL);
    g_log_set_handler(G_LOG_DOMAIN, levels, on_error, NULL);
    json_set_alloc_funcs(g_malloc, g_free); // Jansson would leave out what it has no room for
}

static void tell_prepared(void) {
    last_words_send(&last_words);
}

// With no room even for its message, GLib aborts at once.
static void on_abort(int signal_number) {
    (void)signal_number;
    if (errno == ENOMEM)
        give_up();
}

// Unlike SIG_IGN, a handler is not passed on to compilers and CUDA programs.
static void do_nothing(int signal_number) {
    (void)signal_number;
}

void shortage_install(bool json) {
    last_words = reply_prepare(shortage_reply(json));
    shortage_on_memory(tell_prepared);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}
