// The command line. An option means the same in every command that takes it.
#pragma once

#include "isa/diagnostic.h"

#include <stdint.h>

// id, name, one-letter name, what follows it (NULL for a switch), help.
// clang-format off
#define OPTIONS(X) \
    X(ARCH, "arch", 0, "cpu|gpu|both", "where to run (default: both; with --vs, gpu)") \
    X(CPU, "cpu", 0, "NAME|FILE", "the CPU (default: " DEFAULT_CPU ")") \
    X(GPU, "gpu", 0, "NAME|FILE", "the GPU (default: " DEFAULT_GPU ")") \
    X(SET, "set", 0, "KEY=VALUE", "change a key of a machine, as in gpu.sms=8") \
    X(DEFINE, "define", 'D', "NAME=VALUE", "change a .param or define a macro, as in -D N=512") \
    X(VS, "vs", 0, "FILE", "set a second program against the first") \
    X(IN, "in", 0, "ARRAY=FILE", "read an array from a table, .npy or .png") \
    X(OUT, "out", 0, "ARRAY=FILE", "write an array likewise; - is standard output") \
    X(CHECK, "check", 0, NULL, "also find races, uninitialised reads and the like") \
    X(TIMING, "timing", 0, "exact|auto|off", "auto, the default, estimates long runs") \
    X(CODE, "code", 0, "ptx|sass|written", "what kernels run from (a .cu file on h100: sass)") \
    X(SEED, "seed", 0, "N", "the seed of random data (default: 1)") \
    X(THREADS, "threads", 0, "N", "host threads (default: one for each core)") \
    X(MAX_INSTRUCTIONS, "max-instructions", 0, "N", "stop a run after this many (default: 1e10)") \
    X(PROFILE, "profile", 0, NULL, "list the source with each line's cycles and stalls") \
    X(PIPELINE, "pipeline", 0, NULL, "chart instructions against cycles") \
    X(TRACE, "trace", 0, NULL, "print every issue") \
    X(TRACE_FILE, "trace-file", 0, "FILE", "write every issue to a file; .json is for Perfetto") \
    X(ONLY, "only", 0, "KEY=VALUE", "narrow a trace, chart or view, as in sm=0 or line=12") \
    X(COMPILER, "compiler", 0, "nvcc|clang", "for a .cu file (default: nvcc if it is installed)") \
    X(ARG, "arg", 0, "TEXT", "an argument for it, like those after --") \
    X(CFLAGS, "cflags", 0, "'FLAGS'", "more flags and files for it, as for 'gpusim cc'") \
    X(KERNEL, "kernel", 0, "NAME", "of a CUDA program, the first launch of this kernel") \
    X(LAUNCH, "launch", 0, "N", "of a CUDA program or of --kernel, the Nth launch") \
    X(COMMANDS, "commands", 'x', "FILE", "take the debugger's commands from a file") \
    X(OPTIMISED, "optimised", 0, NULL, "debug a .cu file as 'run' builds it: no local variables") \
    X(CSV, "csv", 0, NULL, "print the table as CSV") \
    X(FEEDBACK, "feedback", 0, "FOLDER", "write a text there for each submission") \
    X(GRADESCOPE, "gradescope", 0, "FILE", "write one student's results.json for Gradescope") \
    X(PLOT, "plot", 0, "FILE", "draw it as .png, .svg or .pdf") \
    X(METRIC, "metric", 0, "NAME", "time (default), speedup, gflops, bandwidth or a counter") \
    X(VIEW, "view", 0, "NAME", "race (default), cpu, gpu, memory or charts") \
    X(AT, "at", 0, "CYCLE|PERCENT%", "where to start (default: 0%; for a snapshot, 50%)") \
    X(UNTIL, "until", 0, "CYCLE|PERCENT%", "play from there to here") \
    X(OVERLAY, "overlay", 0, "NAME", "lay blocks, warps, sms or numbers over the arrays") \
    X(SCENE, "scene", 0, "N[.STEP]", "where in a tour to start, or to take the snapshot") \
    X(SNAPSHOT, "snapshot", 0, "FILE", "draw a .png, .svg or .pdf instead of opening a window") \
    X(RECORD, "record", 0, "FILE", "film it as .mp4, .webm or .gif instead; needs ffmpeg") \
    X(SECONDS, "seconds", 0, "N", "how long the film plays (default: 10)") \
    X(THEME, "theme", 0, "light|dark", "a picture's colours (default: light)") \
    X(SIZE, "size", 0, "WIDTHxHEIGHT", "a picture's size in pixels (default: 1280x720)") \
    X(MEASURED, "measured", 0, "NAME|FILE", "use a recording, not the card that is present") \
    X(OUTPUT, "output", 'o', "FILE", "the file to write; - is standard output") \
    X(SAVE, "save", 0, "FILE", "add what the card measures to a recording") \
    X(PROGRAM, "program", 0, "NAME,...", "only these programs, CUDA cases or sets") \
    X(SIZES, "sizes", 0, "WHICH", "default, core (the usual choice) or all") \
    X(COUNTERS, "counters", 0, NULL, "on a card, also read the CUDA cases' counters with ncu") \
    X(AT_MOST, "at-most", 0, "KEY=VALUE", "fail if mean, long, worst or another is higher") \
    X(ENCODING, "encoding", 0, NULL, "show each instruction's bits") \
    X(PTX, "ptx", 0, NULL, "print the kernels as PTX, as a real card gets them") \
    X(JSON, "json", 0, NULL, "print one JSON object instead of text") \
    X(HELP, "help", 'h', NULL, "show this help") \
    X(VERSION, "version", 0, NULL, "show the version")
// clang-format on

#define DEFAULT_CPU "edu-cpu"
#define DEFAULT_GPU "edu-gpu"
#define GRADING_INSTRUCTIONS "2e7" // in a case, unless --max-instructions is given
enum { DEFAULT_SEED = 1 };

#define X(id, name, letter, value, help) OPTION_##id,
typedef enum { OPTIONS(X) OPTION_COUNT } Option;
#undef X

typedef uint64_t OptionSet;
#define TAKES(id) (UINT64_C(1) << OPTION_##id)
#define PICK_OPTIONS (TAKES(KERNEL) | TAKES(LAUNCH))
#define CUDA_PROGRAM_OPTIONS (TAKES(COMPILER) | TAKES(CFLAGS) | TAKES(ARG) | PICK_OPTIONS)
#define COMMON_OPTIONS (TAKES(JSON) | TAKES(HELP) | TAKES(VERSION))

typedef struct {
    OptionSet given;
    char **values[OPTION_COUNT]; // every value that each was given, in order; NULL for none
    GPtrArray *words;            // all that is not an option: the command, then its arguments
    char **arguments; // borrowed: what follows "--", for a CUDA program, or "cc"; may be NULL
} Options;

// Even after a failure, `given` tells whether JSON is wanted, and options_clear() is needed.
bool options_parse(Options *options, char **argv, Diagnostics *diagnostics);
void options_for_cc(Options *options, char **flags); // which are nvcc's, so it reads them itself
void options_clear(Options *options);

bool options_are_for(const Options *options, const char *command);

// Refuses the options that are not in `taken`.
bool options_allow(const Options *options, OptionSet taken, const char *command,
                   Diagnostics *diagnostics);

const char *option_spelling(Option option); // "--define"

// The last value given.
const char *option_text(const Options *options, Option option, const char *otherwise);

// The same as a whole number in a range. Leaves `value` alone if the option was not given.
bool option_number(const Options *options, Option option, uint64_t least, uint64_t most,
                   uint64_t *value, Diagnostics *diagnostics);

// Splits one of an option's values at its "=". Returns NULL after a diagnostic.
char **option_pair(Option option, const char *text, Diagnostics *diagnostics);

void options_write_help(OptionSet shown, GString *out);

// Adds a usage error. Always false.
bool refuse_usage(Diagnostics *diagnostics, const char *format, ...) G_GNUC_PRINTF(2, 3);
