#include "front/cuda/machine_code.h"

#include "front/cuda/cache_folder.h"
#include "front/cuda/workspace.h"
#include "front/interrupt.h"

#include <string.h>

typedef struct {
    const char *bytes; // PTX, if there is a ptxas; else a cubin
    size_t length;
    const char *ptxas, *nvdisasm;
} Request;

// NVIDIA's installer leaves its programs off the PATH.
char *find_nvidia_program(const char *name) {
    const char *home = g_getenv("CUDA_HOME");
    char *found = g_find_program_in_path(name);
    g_autofree char *usual = g_build_filename(home ? home : "/usr/local/cuda", "bin", name, NULL);
    return found ? found : g_find_program_in_path(usual);
}

static char *find_tool(const char *name, Diagnostics *diagnostics) {
    char *path = find_nvidia_program(name);
    if (!path)
        diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                        "SASS needs NVIDIA's %s, which is not on the PATH or under $CUDA_HOME",
                        name);
    return path;
}

bool machine_code_has_tools(bool with_ptxas, Diagnostics *diagnostics) {
    g_autofree char *nvdisasm = find_tool("nvdisasm", diagnostics);
    g_autofree char *ptxas = nvdisasm && with_ptxas ? find_tool("ptxas", diagnostics) : NULL;
    return nvdisasm && (ptxas || !with_ptxas);
}

// The first line that it printed, without the name of a temporary file.
static char *complaint(const char *said, const GError *error) {
    g_autoptr(GRegex) preamble = g_regex_new("^.*?\\b(error|fatal) *: *", G_REGEX_RAW, 0, NULL);
    const char *text = said && *said ? said : error->message;
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    return g_regex_replace_literal(preamble, line, -1, 0, "", 0, NULL);
}

// Returns what it printed, or NULL after a diagnostic. This runs inside users' programs too, so
// unlike child_run() it must leave their signals alone.
static char *run_tool(Strings *argv, const char *name, Diagnostics *diagnostics) {
    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    g_ptr_array_add(argv, NULL);
    if (g_spawn_sync(NULL, (char **)argv->pdata, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err,
                     &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return g_steal_pointer(&out);
    g_autofree char *why = complaint(err, error);
    diagnostics_add(diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE, "%s failed: %s", name, why);
    return NULL;
}

static bool assemble_ptx(const Request *request, const char *ptx, const char *cubin,
                         Diagnostics *diagnostics) {
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, request->ptxas, "-lineinfo", ptx, "-o", cubin, NULL);
    strings_printf(argv, "-arch=sm_%d", SASS_CAPABILITY);
    for (const char *at = request->bytes; (at = strstr(at, PTXAS_FLAG_LINE));) {
        at += strlen(PTXAS_FLAG_LINE);
        strings_printf(argv, "%.*s", (int)strcspn(at, "\n"), at);
    }
    g_autofree char *said = run_tool(argv, "ptxas", diagnostics);
    return said != NULL;
}

static char *run_tools(const Request *request, Diagnostics *diagnostics) {
    g_autoptr(Workspace) workspace = workspace_new(diagnostics);
    if (!workspace)
        return NULL;
    const char *cubin = workspace_path(workspace, "code.cubin");
    const char *input = request->ptxas ? workspace_path(workspace, "code.ptx") : cubin;
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(input, request->bytes, (gssize)request->length,
                                  G_FILE_SET_CONTENTS_NONE, 0600, &error)) {
        diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "%s", error->message);
        return NULL;
    }
    if (request->ptxas && !assemble_ptx(request, input, cubin, diagnostics))
        return NULL;
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, request->nvdisasm, SASS_DISASSEMBLER_FLAGS, cubin, NULL);
    return run_tool(argv, "nvdisasm", diagnostics);
}

static char *listing_path(const Request *request) {
    static const char *const flags[] = {SASS_DISASSEMBLER_FLAGS};
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    cache_digest_tool(sum, request->ptxas);
    cache_digest_tool(sum, request->nvdisasm);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        cache_digest(sum, flags[i]);
    g_checksum_update(sum, (const guchar *)request->bytes, (gssize)request->length);
    return cache_path(g_checksum_get_string(sum), ".sass");
}

static char *find_listing(const char *bytes, size_t length, bool is_ptx, Diagnostics *diagnostics) {
    if (!machine_code_has_tools(is_ptx, diagnostics))
        return NULL;
    g_autofree char *ptxas = is_ptx ? find_nvidia_program("ptxas") : NULL;
    g_autofree char *nvdisasm = find_nvidia_program("nvdisasm");
    Request request = {bytes, length, ptxas, nvdisasm};
    g_autofree char *path = listing_path(&request);
    char *listing = NULL;
    if (g_file_get_contents(path, &listing, NULL, NULL)) {
        cache_touch(path);
        return listing;
    }
    listing = run_tools(&request, diagnostics);
    if (listing && cache_store(path, listing))
        cache_trim();
    return listing;
}

void machine_code_prepare(const char *bytes, size_t length, bool is_ptx) {
    g_autoptr(Diagnostics) trouble = diagnostics_new();
    g_free(find_listing(bytes, length, is_ptx, trouble));
}

static MachineCode *machine_code_new(const char *bytes, size_t length, bool is_ptx) {
    MachineCode *code = g_new(MachineCode, 1);
    *code = (MachineCode){.trouble = diagnostics_new()};
    InterruptMode mode = interrupt_set_mode(INTERRUPT_DEFERRED); // so that the workspace goes
    g_autofree char *listing = find_listing(bytes, length, is_ptx, code->trouble);
    interrupt_set_mode(mode);
    if (listing)
        code->module =
            sass_module_read("nvdisasm's listing", listing, strlen(listing), code->trouble);
    return code;
}

MachineCode *machine_code_of_cubin(const void *cubin, size_t bytes) {
    return machine_code_new(cubin, bytes, false);
}

MachineCode *machine_code_of_ptx(const char *text) {
    return machine_code_new(text, strlen(text), true);
}

void machine_code_free(MachineCode *code) {
    g_clear_pointer(&code->module, sass_module_free);
    g_ptr_array_unref(code->trouble);
    g_free(code);
}

void machine_code_take_over(const MachineCode *code, const PtxModule *ptx, unsigned entry,
                            const PtxOptions *options, Kernel *kernel) {
    g_autoptr(Diagnostics) refusal = diagnostics_new();
    Kernel from_sass;
    if (!code->module || !sass_translate(code->module, ptx, entry, options, &from_sass, refusal)) {
        const Diagnostic *why = (code->module ? refusal : code->trouble)->pdata[0];
        kernel->fallback = g_strdup(why->message);
        return;
    }
    from_sass.ptx = g_steal_pointer(&kernel->ptx);
    from_sass.ptx_count = kernel->ptx_count;
    kernel->ptx_count = 0;
    kernel_clear(kernel);
    *kernel = from_sass;
}
