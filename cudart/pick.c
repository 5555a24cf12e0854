#include "cudart/pick.h"

#include "cudart/launch.h"
#include "cudart/session.h"
#include "cudart/shape.h"
#include "front/cuda/hosted.h"
#include "sim/analysis/wording.h"
#include "sim/host/sparse.h"
#include "sim/run/capture.h"

#include <string.h>

static struct {
    const char *path, *kernel;
    uint64_t number, matches;
} pick = {.number = 1};

bool pick_read(const Options *options, Diagnostics *diagnostics) {
    pick.path = g_getenv(CAPTURE_VARIABLE);
    pick.kernel = option_text(options, OPTION_KERNEL, NULL);
    if (!pick.path && (options->given & (TAKES(KERNEL) | TAKES(LAUNCH))))
        return refuse_usage(diagnostics, "--kernel and --launch pick a launch for 'view', 'disasm' "
                                         "or --arch both; a report covers them all");
    return option_number(options, OPTION_LAUNCH, 1, UINT32_MAX, &pick.number, diagnostics);
}

bool pick_wanted(void) {
    return pick.path != NULL;
}

static void reach(GPtrArray *reached, uint64_t address) {
    Allocation *allocation = allocation_at((void *)address);
    if (allocation && !g_ptr_array_find(reached, allocation, NULL))
        g_ptr_array_add(reached, allocation);
}

static void reach_from(GPtrArray *reached, const uint8_t *data, size_t bytes) {
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data + at, sizeof word);
        if (address_is_ours((void *)word))
            reach(reached, word);
    }
}

static void reach_variables_above(GPtrArray *reached, const GArray *numbers, uint64_t high) {
    for (unsigned i = 0; i < numbers->len; i++) {
        uint64_t address = high | (uint32_t)g_array_index(numbers, uint64_t, i);
        const Allocation *allocation = allocation_at((void *)address);
        if (allocation && allocation->is_variable)
            reach(reached, address);
    }
}

// A variable's address stands in the code whole, or as two halves where it is a call's argument.
static void reach_from_code(GPtrArray *reached, const Kernel *kernel) {
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(uint64_t));
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
        for (const Operand *source = at->src; source < at->src + MAX_SOURCES; source++)
            if (source->kind == OPERAND_IMMEDIATE)
                g_array_append_vals(numbers, &(uint64_t){source->bits}, 1);
    uint64_t tried = 0;
    for (unsigned i = 0; i < numbers->len; i++) {
        uint64_t number = g_array_index(numbers, uint64_t, i);
        reach(reached, number);
        if (number != tried && address_is_ours((void *)(number << 32)))
            reach_variables_above(reached, numbers, (tried = number) << 32);
    }
}

static int lower_first(const void *a, const void *b) {
    const Allocation *first = *(Allocation *const *)a, *second = *(Allocation *const *)b;
    return (first->address > second->address) - (first->address < second->address);
}

// Whatever looks like a pointer is taken for one.
static GPtrArray *reachable(const Function *function, const Launch *launch,
                            const uint8_t *parameters) {
    const Kernel *kernel = &live_program(runtime.live)->kernels[launch->kernel];
    GPtrArray *reached = g_ptr_array_new();
    reach_from(reached, parameters, function->entry->parameter_bytes);
    for (unsigned i = 0; i < kernel->slot_count; i++)
        reach(reached, launch->constants[i]);
    reach_from_code(reached, kernel);
    for (unsigned i = 0; i < reached->len; i++) {
        const Allocation *allocation = reached->pdata[i];
        reach_from(reached, allocation->data, allocation->bytes);
    }
    g_ptr_array_sort(reached, lower_first);
    return reached;
}

static ArrayRole role_of(const Allocation *allocation, const void *before) {
    bool is_input = allocation->uploaded || !sparse_is_blank(before, allocation->bytes);
    if (allocation->kind == MEMORY_CONSTANT)
        return ARRAY_CONST;
    if (allocation == runtime.heap)
        return ARRAY_TMP;
    if (memcmp(before, allocation->data, allocation->bytes) == 0)
        return is_input ? ARRAY_IN : ARRAY_OUT;
    return is_input ? ARRAY_INOUT : ARRAY_OUT;
}

static void write_job(const char *path, Launch launch, Array *arrays, const GPtrArray *contents) {
    Program one = *live_program(runtime.live);
    one.kernels += launch.kernel;
    one.launches = &launch;
    one.arrays = arrays;
    one.kernel_count = one.launch_count = 1;
    one.array_count = contents->len;
    launch.kernel = 0;
    g_autoptr(Diagnostics) failure = diagnostics_new();
    if (!capture_save(path, &(Job){&one, contents->pdata, contents->len}, failure))
        session_stop(failure);
}

// The launch is run first, since only that tells its outputs from its inputs.
static bool save(const Function *function, const Launch *from_ptx, const uint8_t *parameters,
                 Diagnostics *faults) {
    g_autoptr(GPtrArray) reached = reachable(function, from_ptx, parameters);
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
    g_autofree Array *arrays = g_new(Array, reached->len);
    for (unsigned i = 0; i < reached->len; i++) {
        const Allocation *allocation = reached->pdata[i];
        void *copy = g_malloc0(allocation->bytes);
        g_ptr_array_add(contents, sparse_copy(copy, allocation->data, allocation->bytes));
    }
    bool finished = session_simulate(faults);
    if (diagnostics_status(faults) == STATUS_INTERRUPTED)
        session_stop(faults);
    g_autoptr(Diagnostics) overruns = diagnostics_new();
    run_take_remarks(live_run(runtime.live), runtime.printed, overruns);
    if ((!finished || overruns->len) && g_getenv(GO_ON_VARIABLE)) {
        launch_tell_remarks(overruns);
        return finished; // the program tells what went wrong, and a job would only repeat it
    }
    const Program *program = live_program(runtime.live);
    Launch launch = program->launches[program->launch_count - 1]; // as it ran
    for (unsigned i = 0; i < reached->len; i++) {
        arrays[i] = shape_guess(reached->pdata[i], function, &launch, parameters);
        arrays[i].role = role_of(reached->pdata[i], contents->pdata[i]);
    }
    const char *cpu_path = g_getenv(CPU_CAPTURE_VARIABLE);
    write_job(pick.path, launch, arrays, contents);
    if (cpu_path && *cpu_path && program->kernels[launch.kernel].machine_code)
        write_job(cpu_path, *from_ptx, arrays, contents);
    return finished;
}

bool pick_simulate(const Function *function, const Launch *from_ptx, const uint8_t *parameters,
                   Diagnostics *diagnostics) {
    bool matches = !pick.kernel || signature_answers_to(function->signature.name, pick.kernel);
    if (!pick.path || !matches || ++pick.matches != pick.number)
        return session_simulate(diagnostics);
    bool finished = save(function, from_ptx, parameters, diagnostics);
    if (g_getenv(GO_ON_VARIABLE))
        return finished;
    g_string_truncate(runtime.printed, 0);
    session_stop(diagnostics_new()); // the job will show its faults again
}

void pick_explain_miss(Diagnostics *diagnostics) {
    if (pick.matches >= pick.number || runtime.fault) // no launch runs after a fault
        return;
    const Program *program = live_program(runtime.live);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < program->launch_count; i++) {
        char *name = program->kernels[program->launches[i].kernel].name;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    if (!program->launch_count)
        refuse_usage(diagnostics, "%s ran no kernel", program->file);
    else if (!pick.matches)
        refuse_usage(diagnostics, "%s never launched '%s', only %s", program->file, pick.kernel,
                     list);
    else
        refuse_usage(diagnostics, "there is no launch %s: %s made only %s, of %s",
                     words_count(pick.number).text, program->file, words_count(pick.matches).text,
                     pick.kernel ? pick.kernel : list);
}
