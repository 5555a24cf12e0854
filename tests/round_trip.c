#include "tests/round_trip.h"

#include "isa/ptx/write.h"
#include "sim/run/live.h"
#include "tests/test.h"

#include <glib/gstdio.h>
#include <string.h>

enum { SPACING = 1 << 24 };

// The program's arrays, and then the module's copies of its constant ones.
typedef struct {
    const RoundTrip *how;
    const Job *job;
    Live *live;
    GPtrArray *storage;
    Diagnostics *diagnostics;
} Copy;

static uint64_t address_of(unsigned mapping) {
    return (uint64_t)SPACING * (mapping + 1);
}

static void map_copy_of(Copy *copy, unsigned index) {
    Array array = copy->job->program->arrays[index];
    const void *initial = copy->job->initial[index];
    void *data = initial ? g_memdup2(initial, array_bytes(&array)) : g_malloc0(array_bytes(&array));
    array.address = address_of(copy->storage->len);
    array.formula = NULL;
    array.values = NULL;
    live_map(copy->live, &array, data);
    g_ptr_array_add(copy->storage, data);
}

static uint64_t *map_arrays(Copy *copy) {
    const Program *program = copy->job->program;
    uint64_t *addresses = g_new0(uint64_t, ptx_variable_count(copy->how->ptx) + 1);
    for (unsigned i = 0; i < program->array_count; i++)
        map_copy_of(copy, i);
    for (unsigned i = 0; i < program->array_count; i++) {
        g_autofree char *name = ptx_constant_name(program, i);
        if (!name)
            continue;
        addresses[ptx_find_variable(copy->how->ptx, 0, name)] = address_of(copy->storage->len);
        map_copy_of(copy, i);
    }
    return addresses;
}

static uint64_t parameter_value(const Program *program, const Launch *launch,
                                PtxParameter parameter) {
    if (parameter.kind == PTX_CLEAR)
        return 1;
    if (parameter.kind == PTX_SCALAR)
        return launch->constants[parameter.index];
    unsigned array = (unsigned)launch_array(program, launch, parameter.index);
    return parameter.kind == PTX_POINTER ? address_of(array)
                                         : type_bytes(program->arrays[array].type);
}

static unsigned entry_of(const Copy *copy, const Kernel *kernel) {
    g_autofree char *name = ptx_kernel_name(kernel);
    return (unsigned)ptx_find_entry(copy->how->ptx, 0, name);
}

static void run_launch(Copy *copy, const Launch *original) {
    const Program *program = copy->job->program;
    const Kernel *written = &program->kernels[original->kernel];
    const Kernel *kernel = &live_program(copy->live)->kernels[original->kernel];
    const PtxEntry *entry = ptx_entry(copy->how->ptx, entry_of(copy, written));
    g_autoptr(GArray) parameters = ptx_parameters(written);
    g_autofree uint8_t *buffer = g_malloc0(entry->parameter_bytes);
    for (unsigned i = 0; i < parameters->len; i++) {
        uint64_t value =
            parameter_value(program, original, g_array_index(parameters, PtxParameter, i));
        memcpy(buffer + entry->parameters[i].offset, &value, entry->parameters[i].bytes);
    }
    Launch launch = {.kernel = original->kernel,
                     .grid = original->grid,
                     .block = original->block,
                     .constants = ptx_constants(kernel, &(PtxLaunch){.parameters = buffer})};
    if (live_launch(copy->live, &launch, copy->diagnostics))
        run_advance(live_run(copy->live), UINT64_MAX, copy->diagnostics);
}

static bool add_kernel(Copy *copy, const Kernel *written, const uint64_t *addresses) {
    const RoundTrip *how = copy->how;
    PtxOptions options = {.addresses = addresses,
                          .dynamic_shared_bytes = (unsigned)written->shared_bytes};
    unsigned entry = entry_of(copy, written);
    Kernel kernel;
    bool translated =
        how->sass ? sass_translate(how->sass, how->ptx, entry, &options, &kernel, copy->diagnostics)
                  : ptx_translate(how->ptx, entry, &options, &kernel, copy->diagnostics);
    if (translated)
        live_add_kernel(copy->live, &kernel);
    return translated;
}

GPtrArray *round_trip_run(const RoundTrip *how, const Job *job, const Machine *machine,
                          Diagnostics *diagnostics) {
    const Program *program = job->program;
    g_autoptr(Live) live = live_new(program->file, machine, &(RunOptions){.timing = how->timing});
    Copy copy = {how, job, live, g_ptr_array_new_with_free_func(g_free), diagnostics};
    g_autofree uint64_t *addresses = map_arrays(&copy);
    for (unsigned i = 0; i < program->kernel_count; i++)
        if (!add_kernel(&copy, &program->kernels[i], addresses))
            return copy.storage;
    for (unsigned i = 0; i < program->launch_count && !diagnostics->len; i++)
        run_launch(&copy, &program->launches[i]);
    return copy.storage;
}

bool has_sass_tools(void) {
    g_autofree char *assembler = g_find_program_in_path("ptxas");
    g_autofree char *disassembler = g_find_program_in_path("nvdisasm");
    if (!assembler || !disassembler)
        test_skip("ptxas or nvdisasm is missing");
    return assembler && disassembler;
}

static bool run_tool(const char *folder, const char **words, char **out) {
    int status;
    return g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, out, NULL,
                        &status, NULL) &&
           status == 0;
}

char *sass_text_of(const char *ptx) {
    g_autofree char *folder = g_dir_make_tmp("gpusim-sass-XXXXXX", NULL);
    REQUIRE(folder);
    g_autofree char *source = g_build_filename(folder, "code.ptx", NULL);
    g_autofree char *cubin = g_build_filename(folder, "code.cubin", NULL);
    const char *assemble[] = {"ptxas", "-arch=sm_90", "-lineinfo", "code.ptx",
                              "-o",    "code.cubin",  NULL};
    const char *disassemble[] = {"nvdisasm", SASS_DISASSEMBLER_FLAGS, "code.cubin", NULL};
    char *text = NULL;
    bool made = g_file_set_contents(source, ptx, -1, NULL) && run_tool(folder, assemble, NULL) &&
                run_tool(folder, disassemble, &text);
    g_remove(source);
    g_remove(cubin);
    g_rmdir(folder);
    REQUIRE(made);
    return text;
}
