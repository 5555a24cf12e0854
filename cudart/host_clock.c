#include "cudart/host_clock.h"

#include "cudart/elf.h"
#include "front/self.h"
#include "sim/analysis/wording.h"

#include <string.h>

static const char *clock_named(const char *symbol) {
    static const char *const clocks[] = {"gettimeofday",  "clock_gettime", "clock", "timespec_get",
                                         "omp_get_wtime", "MPI_Wtime",     "times", NULL};
    if (g_str_has_prefix(symbol, "_ZNSt6chrono") && g_str_has_suffix(symbol, "3nowEv"))
        return "std::chrono";
    return g_strv_contains(clocks, symbol) ? symbol : NULL;
}

static const char *imported_clock(Elf program) {
    ElfSymbols symbols = elf_symbols(program, ".dynsym", ".dynstr");
    for (size_t i = 0; i < symbols.count; i++) {
        const char *clock = clock_named(elf_symbol_name(&symbols, i));
        if (clock)
            return clock;
    }
    return NULL;
}

void host_clock_note(const Run *run, Reply *reply) {
    const RunResult *result = run_result(run);
    g_autoptr(GMappedFile) file = g_mapped_file_new(self_path(), false, NULL);
    if (!file || !result->launch_count)
        return;
    const char *clock = imported_clock(
        (Elf){(const uint8_t *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file)});
    Words simulated =
        words(", where %s takes %s", run_machine(run)->name,
              words_estimate(result->estimated, words_seconds(result->kernel_seconds)).text);
    if (clock)
        reply_note(reply,
                   "times that the program takes with %s measure this computer, which spent %s "
                   "simulating the kernels%s; cudaEventElapsedTime gives simulated time",
                   clock, words_seconds(result->host_seconds).text,
                   result->timed ? simulated.text : "");
}
