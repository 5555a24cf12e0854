#include "cuda_ref/card_job.h"

#include "isa/bits.h"
#include "isa/ptx/write.h"

#include <math.h>
#include <string.h>

enum { SHARED_BYTES_WITHOUT_ASKING = 48 << 10 };

CuPointer card_job_allocate(const CardJob *loaded, unsigned array) {
    uint64_t bytes = array_bytes(&loaded->job->program->arrays[array]);
    return driver_allocate(&loaded->card->driver, round_up(bytes, CARD_UNIT_BYTES));
}

void card_job_upload(const CardJob *loaded, unsigned array, CuPointer to) {
    Driver *driver = &loaded->card->driver;
    uint64_t bytes = array_bytes(&loaded->job->program->arrays[array]);
    if (loaded->job->initial[array])
        DRIVER_CALL(driver, cuMemcpyHtoD, to, loaded->job->initial[array], bytes);
    else
        DRIVER_CALL(driver, cuMemsetD8, to, 0, bytes);
}

void card_job_launch(const CardJob *loaded, unsigned launch) {
    const Launch *at = &loaded->job->program->launches[launch];
    const CardKernel *kernel = &loaded->kernels[at->kernel];
    DRIVER_CALL(&loaded->card->driver, cuLaunchKernel, kernel->function, at->grid.x, at->grid.y,
                at->grid.z, at->block.x, at->block.y, at->block.z, kernel->shared_bytes, NULL,
                loaded->parameters[launch], NULL);
}

// The driver reads as many of a value's low bytes as its parameter has.
static void point_to_values(CardJob *loaded, unsigned launch) {
    GArray *values = loaded->values[launch];
    loaded->parameters[launch] = g_new0(void *, values->len + 1);
    for (unsigned i = 0; i < values->len; i++)
        loaded->parameters[launch][i] = &g_array_index(values, uint64_t, i);
}

static uint64_t translated_value(const CardJob *loaded, const Launch *launch,
                                 PtxParameter parameter) {
    if (parameter.kind == PTX_SCALAR)
        return launch->constants[parameter.index];
    const Program *program = loaded->job->program;
    int array = launch_array(program, launch, parameter.index);
    return parameter.kind == PTX_POINTER ? loaded->arrays[array]
                                         : type_bytes(program->arrays[array].type);
}

static void bind_translation(CardJob *loaded, unsigned index) {
    const Launch *launch = &loaded->job->program->launches[index];
    g_autoptr(GArray) parameters = ptx_parameters(&loaded->job->program->kernels[launch->kernel]);
    g_array_set_size(loaded->values[index], parameters->len);
    point_to_values(loaded, index);
    for (unsigned i = 0; i < parameters->len; i++) {
        PtxParameter parameter = g_array_index(parameters, PtxParameter, i);
        if (parameter.kind == PTX_CLEAR)
            loaded->parameters[index][i] = &loaded->clear;
        else
            g_array_index(loaded->values[index], uint64_t, i) =
                translated_value(loaded, launch, parameter);
    }
}

static void load_translated_kernel(CardJob *loaded, const Kernel *kernel, CardKernel *into) {
    Driver *driver = &loaded->card->driver;
    g_autofree char *name = ptx_kernel_name(kernel);
    *into = (CardKernel){driver_find_function(driver, loaded->module, name),
                         (unsigned)round_up(kernel->shared_bytes, MAX_ACCESS_BYTES)};
    if (into->shared_bytes > SHARED_BYTES_WITHOUT_ASKING)
        DRIVER_CALL(driver, cuFuncSetAttribute, into->function,
                    CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES, (int)into->shared_bytes);
}

static void load_translation(CardJob *loaded) {
    const Program *program = loaded->job->program;
    const CardProperties *card = &loaded->card->properties;
    Driver *driver = &loaded->card->driver;
    g_autoptr(GString) ptx = g_string_new(NULL);
    ptx_write(program, (unsigned)(10 * card->major + card->minor), ptx);
    loaded->module = driver_load_module(driver, ptx->str);
    for (unsigned i = 0; i < program->array_count; i++) {
        g_autofree char *name = ptx_constant_name(program, i);
        CuPointer address = 0;
        if (name && DRIVER_CALL(driver, cuModuleGetGlobal, &address, NULL, loaded->module, name))
            card_job_upload(loaded, i, address);
    }
    for (unsigned i = 0; i < program->launch_count; i++) {
        unsigned k = program->launches[i].kernel;
        if (!loaded->kernels[k].function)
            load_translated_kernel(loaded, &program->kernels[k], &loaded->kernels[k]);
        bind_translation(loaded, i);
    }
}

// An array's place and a NaN, or -1 and a number; a NaN too if nothing has the name.
static Argument look_up(const Program *program, const Launch *launch, const char *name) {
    const Kernel *kernel = &program->kernels[launch->kernel];
    for (unsigned i = 0; i < kernel->argument_count; i++)
        if (strcmp(kernel->symbols[i].name, name) == 0)
            return launch->arguments[i];
    int param = program_find_param(program, name);
    return (Argument){program_find_array(program, name),
                      param >= 0 ? program->params[param].value : NAN};
}

static bool bind_by_names(CardJob *loaded, unsigned index, const CardFunction *function,
                          Diagnostics *diagnostics) {
    const Program *program = loaded->job->program;
    const Launch *launch = &program->launches[index];
    g_auto(GStrv) names = g_strsplit(function->parameters, " ", -1);
    for (char **name = names; *name; name++) {
        Argument argument = look_up(program, launch, *name);
        if (argument.array < 0 &&
            (argument.value != floor(argument.value) || fabs(argument.value) > INT32_MAX)) {
            program_diagnose(
                program, diagnostics, DIAG_LAUNCH, (Place){launch->line, 0},
                "the function %s takes '%s', which is neither an array nor an int here",
                function->function, *name);
            return false;
        }
        uint64_t value = argument.array >= 0 ? loaded->arrays[argument.array]
                                             : (uint32_t)(int32_t)argument.value;
        g_array_append_val(loaded->values[index], value);
    }
    point_to_values(loaded, index);
    return true;
}

static const CardFunction *find_stand_in(const CardOptions *options, const Kernel *kernel) {
    for (unsigned i = 0; i < options->function_count; i++)
        if (strcmp(options->functions[i].kernel, kernel->name) == 0)
            return &options->functions[i];
    return NULL;
}

static bool load_image(CardJob *loaded, const CardOptions *options, Diagnostics *diagnostics) {
    const Program *program = loaded->job->program;
    Driver *driver = &loaded->card->driver;
    loaded->module = driver_load_module(driver, options->image);
    for (unsigned i = 0; i < program->launch_count; i++) {
        const Launch *launch = &program->launches[i];
        const Kernel *kernel = &program->kernels[launch->kernel];
        const CardFunction *function = find_stand_in(options, kernel);
        if (!function)
            program_diagnose(program, diagnostics, DIAG_LAUNCH, (Place){launch->line, 0},
                             "no hand-written function stands for the kernel %s", kernel->name);
        if (!function || !bind_by_names(loaded, i, function, diagnostics))
            return false;
        loaded->kernels[launch->kernel].function =
            driver_find_function(driver, loaded->module, function->function);
    }
    return true;
}

CardJob *card_job_new(Card *card, const Job *job, const CardOptions *options,
                      Diagnostics *diagnostics) {
    const Program *program = job->program;
    g_autoptr(CardJob) loaded = g_new(CardJob, 1);
    *loaded = (CardJob){.card = card,
                        .job = job,
                        .arrays = g_new0(CuPointer, program->array_count),
                        .kernels = g_new0(CardKernel, program->kernel_count),
                        .values = g_new0(GArray *, program->launch_count),
                        .parameters = g_new0(void **, program->launch_count),
                        .clear = true,
                        .is_translation = !options->image};
    for (unsigned i = 0; i < program->array_count; i++)
        loaded->arrays[i] = card_job_allocate(loaded, i);
    for (unsigned i = 0; i < program->launch_count; i++)
        loaded->values[i] = g_array_new(false, true, sizeof(uint64_t));
    if (loaded->is_translation)
        load_translation(loaded);
    bool bound = loaded->is_translation || load_image(loaded, options, diagnostics);
    return driver_check(&card->driver, diagnostics) && bound ? g_steal_pointer(&loaded) : NULL;
}

void card_job_free(CardJob *loaded) {
    const Program *program = loaded->job->program;
    Driver *driver = &loaded->card->driver;
    for (unsigned i = 0; i < program->array_count; i++)
        if (loaded->arrays[i])
            driver->cuMemFree(loaded->arrays[i]);
    for (unsigned i = 0; i < program->launch_count; i++) {
        g_array_unref(loaded->values[i]);
        g_free((void *)loaded->parameters[i]);
    }
    if (loaded->module)
        driver->cuModuleUnload(loaded->module);
    g_free(loaded->arrays);
    g_free(loaded->kernels);
    g_free((void *)loaded->values);
    g_free((void *)loaded->parameters);
    g_free(loaded);
}
