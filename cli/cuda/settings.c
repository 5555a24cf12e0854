// What the options mean for a .cu file.
#include "cli/cuda/commands.h"

static bool mentions_cpu(const Options *options) {
    return options->given & TAKES(CPU) || first_setting(ARCH_CPU, options);
}

const char *cuda_arch(const Options *options) {
    return option_text(options, OPTION_ARCH, mentions_cpu(options) ? "both" : "gpu");
}

bool cuda_runs_whole(const char *file, const Options *options) {
    return is_cuda_source(file) && !(options->given & (PICK_OPTIONS | TAKES(VS))) &&
           g_ascii_strcasecmp(cuda_arch(options), "gpu") == 0;
}

bool options_suit_files(const char *first, const char *second, const Options *options,
                        Diagnostics *diagnostics) {
    second = second ? second : first;
    bool cuda = is_cuda_source(first) || is_cuda_source(second);
    OptionSet stray = options->given & (cuda ? TAKES(IN) | TAKES(OUT) | TAKES(SEED) |
                                                   TAKES(ENCODING) | TAKES(MEASURED) | TAKES(SAVE)
                                             : CUDA_PROGRAM_OPTIONS);
    return !stray || refuse_usage(diagnostics, "%s is for a %s file, which %s is not",
                                  option_spelling(__builtin_ctzll(stray)), cuda ? ".s" : ".cu",
                                  is_cuda_source(first) == cuda ? first : second);
}

bool cuda_settings_are_valid(const Options *options, Reply *reply) {
    Machine machine;
    RunOptions run_options;
    Code code;
    if (mentions_cpu(options))
        reply_note(reply, "the CPU does not run under --arch gpu, so its options have no effect");
    return hosted_settings(options, &machine, &code, &run_options, reply->diagnostics);
}
