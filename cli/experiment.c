#include "cli/experiment.h"

#include "cli/compile.h"
#include "cli/cuda/commands.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "front/code.h"
#include "sim/analysis/profile.h"
#include "sim/ini.h"

static bool read_arch(const Options *options, bool is_cuda, Arch *arch, Diagnostics *diagnostics) {
    static const Arch archs[] = {ARCH_CPU, ARCH_GPU, ARCH_BOTH};
    const char *text =
        is_cuda && !(options->given & TAKES(VS))
            ? cuda_arch(options)
            : option_text(options, OPTION_ARCH, options->given & TAKES(VS) ? "gpu" : "both");
    int choice = ini_choice(text, "cpu gpu both");
    if (choice < 0)
        return refuse_usage(diagnostics, "--arch must be cpu, gpu or both, not '%s'", text);
    *arch = archs[choice];
    return true;
}

// Someone who chose --arch is told of options for the other machine. Someone who left it to the
// default of --vs must have wanted that machine, and is refused.
static bool mind_idle_machine(Arch arch, const Options *options, Reply *reply) {
    if (arch == ARCH_BOTH)
        return true;
    Arch idle = ARCH_BOTH ^ arch;
    const char *name = option_text(options, idle == ARCH_CPU ? OPTION_CPU : OPTION_GPU, NULL);
    const char *setting = first_setting(idle, options);
    if (!name && !setting)
        return true;
    g_autofree char *option = setting ? g_strdup_printf("--set %s", setting)
                                      : g_strdup_printf("--%s %s", arch_name(idle), name);
    if (!(options->given & TAKES(ARCH)))
        return refuse_usage(reply->diagnostics,
                            "%s would have no effect, since --vs runs both programs on the GPU; "
                            "add --arch cpu or --arch both",
                            option);
    g_ptr_array_add(reply->notes, g_strdup_printf("the %s does not run under --arch %s, so %s %s",
                                                  arch_title(idle), arch_name(arch), option,
                                                  idle == ARCH_GPU ? "can change only the warp size"
                                                                   : "has no effect"));
    return true;
}

// With two of each, the first program runs on the CPU and the second on the GPU.
static void pair_up(Experiment *experiment, Arch arch) {
    experiment->runs[0] = (PlannedRun){0, arch & ARCH_CPU ? &experiment->cpu : &experiment->gpu};
    experiment->runs[1] = (PlannedRun){experiment->program_count - 1,
                                       arch & ARCH_GPU ? &experiment->gpu : &experiment->cpu};
    experiment->run_count = arch == ARCH_BOTH ? 2 : experiment->program_count;
}

static bool runs_are_possible(const Experiment *experiment, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < experiment->run_count; i++) {
        const Program *program = experiment->programs[experiment->runs[i].program].program;
        if (!claims_valid(program, diagnostics) ||
            !run_possible(program, experiment->runs[i].machine, diagnostics))
            return false;
    }
    return true;
}

// Files come first, since their shapes decide the sizes; formulas wait until all is possible.
static bool make_jobs(Experiment *experiment, const Options *options, uint64_t seed, Reply *reply) {
    GPtrArray *given[MAX_OUTCOMES] = {NULL};
    bool made =
        inputs_load(options, experiment->programs, experiment->program_count, given, reply) &&
        runs_are_possible(experiment, reply->diagnostics) &&
        outputs_possible(experiment, options, reply);
    for (unsigned i = 0; i < MAX_OUTCOMES; i++) {
        if (made && i < experiment->program_count && !experiment->jobs[i]) {
            experiment->jobs[i] =
                job_new_given(experiment->programs[i].program, seed,
                              given[i] ? given[i]->pdata : NULL, reply->diagnostics);
            made = experiment->jobs[i] != NULL;
        }
        g_clear_pointer(&given[i], g_ptr_array_unref);
    }
    return made;
}

// Where one of the experiment's programs runs; see pair_up().
static Arch arch_of(const Experiment *experiment, Arch arch, unsigned program) {
    if (arch != ARCH_BOTH || experiment->program_count == 1)
        return arch;
    return program ? ARCH_GPU : ARCH_CPU;
}

// A CUDA program's launch comes with its data.
static bool load_each(Experiment *experiment, const char *const *files, Arch arch,
                      const Options *options, Reply *reply) {
    for (unsigned i = 0; i < MAX_OUTCOMES && files[i]; i++) {
        LoadedProgram *loaded = &experiment->programs[i];
        unsigned count = is_cuda_source(files[i])
                             ? cuda_capture_for(arch_of(experiment, arch, i), files[i], options,
                                                loaded, &experiment->jobs[i], reply)
                             : load_programs(&files[i], 1, options, loaded, reply->diagnostics);
        if (!count)
            return false;
        experiment->program_count += count - 1;
    }
    return true;
}

// Leaves `code` alone unless --code is given.
static bool read_code(const Experiment *experiment, Arch arch, const Options *options, Code *code,
                      Diagnostics *diagnostics) {
    const char *text = option_text(options, OPTION_CODE, NULL);
    if (text && arch == ARCH_CPU && ini_choice(text, code_name(CODE_SASS)) == 0)
        return refuse_usage(diagnostics,
                            "--code sass is for a GPU, and none runs under --arch cpu");
    return !text || code_read(text, &experiment->gpu, code, diagnostics);
}

// This comes last, since --in may have a program assembled again. A CPU cannot run SASS.
static bool compile_each(Experiment *experiment, Arch arch, Code code, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < experiment->program_count; i++) {
        Program *program = experiment->programs[i].program;
        bool runs_it = code != CODE_SASS || arch_of(experiment, arch, i) == ARCH_GPU;
        if (!program_is_cuda(program) && runs_it &&
            !code_compile(program, code, &experiment->gpu, diagnostics))
            return false;
    }
    return true;
}

static bool load_all(Experiment *experiment, const char **files, bool is_cuda, Arch arch, Code code,
                     const Options *options, Reply *reply) {
    if (is_cuda)
        return load_each(experiment, files, arch, options, reply);
    if (code == CODE_SASS && arch == ARCH_BOTH && !files[1]) // one for each machine
        files[experiment->program_count++] = files[0];
    return load_programs(files, experiment->program_count, options, experiment->programs,
                         reply->diagnostics);
}

Experiment *experiment_new(const char *file, const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    const char *files[] = {file, option_text(options, OPTION_VS, NULL)};
    if (files[1] && options->values[OPTION_VS][1]) {
        refuse_usage(diagnostics, "--vs can be given only once");
        return NULL;
    }
    g_autoptr(Experiment) experiment = g_new0(Experiment, 1);
    experiment->program_count = files[1] ? 2 : 1;
    Arch arch = ARCH_BOTH;
    Code code = CODE_WRITTEN;
    uint64_t seed;
    bool is_cuda = is_cuda_source(file) || (files[1] && is_cuda_source(files[1]));
    if (!options_suit_files(file, files[1], options, diagnostics) ||
        !read_arch(options, is_cuda, &arch, diagnostics) ||
        !seed_read(options, &seed, diagnostics) ||
        !load_machine(ARCH_CPU, options, &experiment->cpu, diagnostics) ||
        !(is_cuda ? cuda_load_gpu(options, &experiment->gpu, diagnostics)
                  : load_machine(ARCH_GPU, options, &experiment->gpu, diagnostics)) ||
        !run_options_read(options, &experiment->run_options, diagnostics) ||
        !mind_idle_machine(arch, options, reply) ||
        !read_code(experiment, arch, options, &code, diagnostics) ||
        !load_all(experiment, files, is_cuda, arch, code, options, reply))
        return NULL;
    experiment->run_options.warp_size = experiment->gpu.gpu.warp_size;
    pair_up(experiment, arch);
    experiment->outputs = options->values[OPTION_OUT];
    return make_jobs(experiment, options, seed, reply) &&
                   compile_each(experiment, arch, code, diagnostics)
               ? g_steal_pointer(&experiment)
               : NULL;
}

Experiment *experiment_on_gpu(const char *file, const Machine *gpu, const Options *options,
                              Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    g_autoptr(Experiment) experiment = g_new0(Experiment, 1);
    experiment->program_count = 1;
    experiment->gpu = *gpu;
    Code code = code_to_compare(gpu, options->given & TAKES(CODE) ? NULL : reply);
    uint64_t seed;
    if (!seed_read(options, &seed, diagnostics) ||
        !run_options_read(options, &experiment->run_options, diagnostics) ||
        !read_code(experiment, ARCH_GPU, options, &code, diagnostics) ||
        !load_programs(&file, 1, options, experiment->programs, diagnostics))
        return NULL;
    pair_up(experiment, ARCH_GPU);
    return make_jobs(experiment, options, seed, reply) &&
                   compile_each(experiment, ARCH_GPU, code, diagnostics)
               ? g_steal_pointer(&experiment)
               : NULL;
}

Watch *experiment_watch(const Experiment *experiment, const Options *options, Reply *reply) {
    WatchedRun runs[MAX_OUTCOMES];
    for (unsigned i = 0; i < experiment->run_count; i++)
        runs[i] = (WatchedRun){experiment->programs[experiment->runs[i].program].program,
                               experiment->runs[i].machine};
    return watch_new(runs, experiment->run_count, &experiment->run_options, options, reply);
}

void experiment_free(Experiment *experiment) {
    for (unsigned i = 0; i < MAX_OUTCOMES; i++) {
        g_clear_pointer(&experiment->jobs[i], job_free);
        program_free(experiment->programs[i].program);
    }
    g_free(experiment);
}
