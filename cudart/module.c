#include "cudart/module.h"

#include "cudart/fatbin.h"
#include "cudart/pages.h"
#include "cudart/session.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SHARED_BYTES = 48 << 10 }; // a block needs cudaFuncSetAttribute() for more

typedef struct Binary {
    void *wrapper;
    Fatbin fatbin;
    int first_unit;
    MachineCode *machine_code; // from its first use
} Binary;

typedef struct {
    Binary *binary;
    const char *name; // mangled
    enum { IS_FUNCTION, IS_VARIABLE, IS_MANAGED } kind;
    Function *function; // from its first use
} Registration;

static struct {
    GPtrArray *binaries;
    GHashTable *registrations; // by the address that host code uses
    unsigned binaries_read;
    bool has_news;
    PtxModule *ptx;
    GArray *addresses; // of the variables
    uintptr_t shadows, shadows_end;
} module;

void **__cudaRegisterFatBinary(void *wrapper) {
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(runtime_lock());
    if (!module.binaries) {
        module.binaries = g_ptr_array_new();
        module.registrations = g_hash_table_new(NULL, NULL);
        module.addresses = g_array_new(false, false, sizeof(uint64_t));
    }
    Binary *binary = g_memdup2(&(Binary){.wrapper = wrapper}, sizeof(Binary));
    g_ptr_array_add(module.binaries, binary);
    return &binary->wrapper;
}

static void enrol(void **binary, const void *host, const char *name, unsigned kind) {
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(runtime_lock());
    Registration registration = {.binary = (Binary *)binary, .name = name, .kind = kind};
    // Several files may each have an instance of one template.
    if (!g_hash_table_contains(module.registrations, host))
        g_hash_table_insert(module.registrations, (void *)host,
                            g_memdup2(&registration, sizeof registration));
    module.has_news = true;
}

// Callers pass more arguments, which say nothing that the PTX does not.
void __cudaRegisterFunction(void **binary, const void *host, const char *unused, const char *name) {
    (void)unused;
    enrol(binary, host, name, IS_FUNCTION);
}

void __cudaRegisterManagedVar(void **binary, void **pointer, const char *unused, const char *name) {
    (void)unused;
    enrol(binary, pointer, name, IS_MANAGED);
}

// clang has no __managed__, so our headers gather the host's copies of such variables here.
void __gpusimManagedShadows(void *begin, void *end) {
    module.shadows = (uintptr_t)begin;
    module.shadows_end = (uintptr_t)end;
}

void __cudaRegisterFatBinaryEnd(void **binary) {
    (void)binary;
}

void __cudaUnregisterFatBinary(void **binary) {
    (void)binary;
}

// Host code calls this before it first uses a __managed__ variable.
char __cudaInitModule(void **binary) {
    (void)binary;
    API_CALL;
    return 1;
}

// The .cu files come before any header, so that the report is named after one, and a kernel's
// launch is found even if its code is elsewhere.
static void add_main_sources(const char *text) {
    while ((text = strstr(text, ".file"))) {
        g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
        g_auto(GStrv) parts = g_strsplit(line, "\"", -1);
        if (g_strv_length(parts) == 3 && g_str_has_suffix(parts[1], ".cu"))
            sources_add(runtime.sources, parts[1], NULL);
        text += strlen(line);
    }
}

static void read_binary(Binary *binary, Diagnostics *diagnostics) {
    binary->fatbin = fatbin_read(binary->wrapper);
    for (unsigned i = 0; i < binary->fatbin.texts->len; i++) {
        const char *text = binary->fatbin.texts->pdata[i];
        int unit =
            ptx_module_read(module.ptx, "the program's PTX", text, strlen(text), diagnostics);
        if (unit < 0)
            session_stop(diagnostics);
        binary->first_unit = unit - (int)i;
        add_main_sources(text);
    }
}

static Allocation *variable_memory(unsigned variable) {
    return allocation_at((void *)g_array_index(module.addresses, uint64_t, variable));
}

// -1 if the binary has none of that name.
static int find(const Registration *registration,
                int (*in_unit)(const PtxModule *module, int unit, const char *name)) {
    const Binary *binary = registration->binary;
    int found = -1;
    for (unsigned i = 0; found < 0 && i < binary->fatbin.texts->len; i++)
        found = in_unit(module.ptx, binary->first_unit + (int)i, registration->name);
    return found;
}

static void place_variable(const PtxVariable *variable) {
    // The compilers' own names for the texts of printf and assert mean nothing to a student.
    bool is_text = g_regex_match_simple("^(_\\$_|\\$)str|^__(PRETTY_FUNCTION_|unnamed)_",
                                        variable->name, 0, 0);
    g_autofree char *name = is_text ? g_strdup_printf("text %u", module.addresses->len + 1)
                                    : signature_plain_name(variable->name);
    size_t bytes = MAX(variable->bytes, 1);
    MemoryKind kind = variable->space == SPACE_CONST ? MEMORY_CONSTANT : MEMORY_DEVICE;
    Allocation *memory = allocation_new(variable->managed ? MEMORY_MANAGED : kind, bytes, name);
    if (!memory) {
        Diagnostics *diagnostics = diagnostics_new();
        diagnostics_add(diagnostics, DIAG_LIMIT, NULL, NOWHERE, "there is no room for %s", name);
        session_stop(diagnostics);
    }
    memory->is_variable = true;
    g_array_append_vals(module.addresses, &(uint64_t){(uintptr_t)memory->address}, 1);
}

static void fill_variables(unsigned first) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    for (unsigned i = first; i < module.addresses->len; i++) {
        Allocation *memory = variable_memory(i);
        if (!ptx_variable_contents(module.ptx, i, module_addresses(), memory->data, diagnostics))
            session_stop(diagnostics);
        pages_copied(memory, 0, memory->bytes);
    }
}

static void point_to_managed(void *host, void *value, void *unused) {
    (void)unused;
    const Registration *registration = value;
    int variable = registration->kind == IS_MANAGED ? find(registration, ptx_find_variable) : -1;
    if (variable >= 0)
        *(void **)host = variable_memory(variable)->address;
}

void module_load(void) {
    if (!module.has_news)
        return;
    module.has_news = false;
    if (!module.ptx)
        module.ptx = ptx_module_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    while (module.binaries_read < module.binaries->len)
        read_binary(module.binaries->pdata[module.binaries_read++], diagnostics);
    unsigned first = module.addresses->len;
    for (unsigned i = first; i < ptx_variable_count(module.ptx); i++)
        place_variable(ptx_variable(module.ptx, i));
    fill_variables(first);
    g_hash_table_foreach(module.registrations, point_to_managed, NULL);
}

static void reset_attributes(Function *function) {
    uint64_t most = MIN(DEFAULT_SHARED_BYTES, runtime.machine.gpu.shared_block_kib << 10);
    function->max_dynamic_shared_bytes = (int)(most - MIN(function->static_shared_bytes, most));
    function->carveout_percent = cudaSharedmemCarveoutDefault;
}

static void reset_function(void *host, void *value, void *unused) {
    (void)host, (void)unused;
    const Registration *registration = value;
    if (registration->function)
        reset_attributes(registration->function);
}

void module_reset(void) {
    if (!module.ptx)
        return;
    for (unsigned i = 0; i < module.addresses->len; i++)
        allocation_fill(variable_memory(i), 0, 0, variable_memory(i)->bytes);
    fill_variables(0);
    g_hash_table_foreach(module.registrations, reset_function, NULL);
}

static Registration *registered(const void *host) {
    return module.ptx ? g_hash_table_lookup(module.registrations, host) : NULL;
}

static void refuse_if_unreadable(const Registration *registration) {
    if (registration->binary->fatbin.unreadable)
        session_refuse("the program has no uncompressed PTX for %s; build it with 'gpusim cc'",
                       signature_plain_name(registration->name));
}

Allocation *module_variable(const void *host) {
    const Registration *registration = registered(host);
    if (!registration || registration->kind == IS_FUNCTION) {
        Allocation *managed = allocation_at(host);
        bool is_one = managed && managed->is_variable && managed->kind == MEMORY_MANAGED;
        return is_one && managed->address == host ? managed : NULL;
    }
    int variable = find(registration, ptx_find_variable);
    if (variable < 0)
        refuse_if_unreadable(registration);
    return variable < 0 ? NULL : variable_memory(variable);
}

// Host code may read such a variable before it makes any call, so it moves at once.
static void move_to_shadow(void *shadow) {
    API_CALL;
    int variable = find(registered(shadow), ptx_find_variable);
    Allocation *old = variable < 0 ? NULL : variable_memory(variable);
    Allocation *moved = old ? allocation_register(shadow, old->bytes, old->name) : NULL;
    if (!moved)
        return;
    moved->is_variable = true;
    allocation_free(old);
    g_array_index(module.addresses, uint64_t, variable) = (uintptr_t)shadow;
    fill_variables(0);
}

void __cudaRegisterVar(void **binary, void *host, const char *unused, const char *name) {
    (void)unused;
    enrol(binary, host, name, IS_VARIABLE);
    if ((uintptr_t)host >= module.shadows && (uintptr_t)host < module.shadows_end)
        move_to_shadow(host);
}

static unsigned architecture_of(const char *text) {
    const char *target = strstr(text, ".target sm_");
    return target ? (unsigned)strtoul(target + strlen(".target sm_"), NULL, 10) : 0;
}

static Function *function_new(const Registration *registration) {
    const Fatbin *fatbin = &registration->binary->fatbin;
    int entry = find(registration, ptx_find_entry);
    if (entry < 0) {
        refuse_if_unreadable(registration);
        return NULL;
    }
    Function *function = g_new(Function, 1);
    *function = (Function){
        .entry = g_memdup2(ptx_entry(module.ptx, entry), sizeof(PtxEntry)),
        .number = entry,
        .binary = registration->binary,
        .registers = GPOINTER_TO_UINT(g_hash_table_lookup(fatbin->registers, registration->name)),
        .architecture = architecture_of(fatbin->texts->pdata[0]),
        .kernels = g_hash_table_new(NULL, NULL)};
    function->static_shared_bytes = function_plain_kernel(function)->shared_bytes;
    reset_attributes(function);
    return function;
}

Function *module_function(const void *host) {
    Registration *registration = registered(host);
    if (registration && registration->kind == IS_FUNCTION && !registration->function)
        registration->function = function_new(registration);
    return registration ? registration->function : NULL;
}

void *function_pointer(const Function *function, const uint8_t *parameters, unsigned index) {
    PtxField field = function->entry->parameters[index];
    void *pointer = NULL;
    if (field.bytes == sizeof pointer)
        memcpy(&pointer, parameters + field.offset, sizeof pointer);
    return pointer;
}

// Where a program has no cubin for the card, the driver assembles its PTX, and so does this.
const MachineCode *module_machine_code(Binary *binary) {
    const Fatbin *fatbin = &binary->fatbin;
    if (!binary->machine_code)
        binary->machine_code = fatbin->cubin.bytes
                                   ? machine_code_of_cubin(fatbin->cubin.data, fatbin->cubin.bytes)
                                   : machine_code_of_ptx(fatbin->texts->pdata[0]);
    Diagnostics *trouble = binary->machine_code->trouble;
    if (runtime.code_is_demanded && diagnostics_status(trouble) == STATUS_MISSING)
        session_stop(trouble);
    return binary->machine_code;
}

const PtxModule *module_ptx(void) {
    return module.ptx;
}

const uint64_t *module_addresses(void) {
    return (const uint64_t *)module.addresses->data;
}
