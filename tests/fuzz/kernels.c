// The targets that read what compilers write: PTX, and nvdisasm's listing of machine code.
#include "isa/assemble.h"
#include "isa/disassemble.h"
#include "isa/ptx/write.h"
#include "isa/sass/module.h"
#include "sim/bundle.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { SMALL_BYTES = 1 << 20, FEW_ENTRIES = 8 };

static uint64_t *place_variables(const PtxModule *module, Diagnostics *diagnostics) {
    unsigned count = ptx_variable_count(module);
    uint64_t *addresses = g_new(uint64_t, count + 1);
    for (unsigned i = 0; i < count; i++)
        addresses[i] = (uint64_t)(i + 1) << 32;
    for (unsigned i = 0; i < count; i++) {
        uint64_t bytes = ptx_variable(module, i)->bytes;
        g_autofree void *contents = bytes <= SMALL_BYTES ? g_malloc0(bytes) : NULL;
        if (contents)
            ptx_variable_contents(module, i, addresses, contents, diagnostics);
    }
    return addresses;
}

static void translate(const PtxModule *module, const SassModule *sass, unsigned entry,
                      const PtxOptions *options, Diagnostics *diagnostics) {
    g_autoptr(Program) program = g_new0(Program, 1);
    Kernel *kernel = program->kernels = g_new(Kernel, 1);
    program->kernel_count = sass ? sass_translate(sass, module, entry, options, kernel, diagnostics)
                                 : ptx_translate(module, entry, options, kernel, diagnostics);
    if (!program->kernel_count)
        return;
    g_autofree void *parameters = g_malloc0(ptx_entry(module, entry)->parameter_bytes);
    g_free(ptx_constants(kernel, &(PtxLaunch){.parameters = parameters}));
    g_autoptr(GString) out = g_string_new(NULL);
    for (uint32_t pc = 0; pc < kernel->length; pc++)
        disassemble_instruction(kernel, pc, out);
}

// From the machine code, if there is any.
static bool translate_all(const PtxModule *module, const SassModule *sass,
                          Diagnostics *diagnostics) {
    g_autofree uint64_t *addresses = place_variables(module, diagnostics);
    PtxOptions options = {
        .addresses = addresses, .sms = 4, .clock_mhz = 1000, .keeps_variables = !sass};
    for (unsigned entry = 0; entry < MIN(ptx_entry_count(module), FEW_ENTRIES); entry++)
        if (!sass || sass_has_kernel(sass, ptx_entry(module, entry)->name))
            translate(module, sass, entry, &options, diagnostics);
    return diagnostics->len == 0;
}

static bool read_ptx(const char *bytes, size_t length, Diagnostics *diagnostics) {
    g_autoptr(PtxModule) module = ptx_module_new();
    return ptx_module_read(module, "fuzz.ptx", bytes, length, diagnostics) >= 0 &&
           translate_all(module, NULL, diagnostics);
}

// The bundled programs as gpusim writes them, and their twins as nvcc did, if it was there.
static void seed_ptx(GPtrArray *seeds) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_auto(GStrv) names = bundle_names(BUNDLE_PROGRAMS);
    for (char **name = names; *name; name++) {
        g_autoptr(Source) source = bundle_open(BUNDLE_PROGRAMS, *name);
        g_autoptr(Source) twin = bundle_open(BUNDLE_TWIN_PTX, *name);
        g_autoptr(Program) program = assemble(source->path, source->text, NULL, 0, diagnostics);
        GString *ptx = g_string_new(NULL);
        ptx_write(program, PTX_NEWEST_CAPABILITY, ptx);
        g_ptr_array_add(seeds, g_string_free_to_bytes(ptx));
        if (twin)
            g_ptr_array_add(seeds, g_bytes_new(twin->text, strlen(twin->text)));
    }
}

const FuzzTarget fuzz_ptx = {
    .name = "ptx",
    .read = read_ptx,
    .max_bytes = 8192,
    .tests = "tests/ptx_*_test.c",
    .frame = ".version 8.0\n.target sm_90\n.address_size 64\n"
             ".func (.param .b32 r) f(.param .b32 a) { st.param.b32 [r], 1; ret; }\n"
             ".entry test(.param .u64 out, .param .align 4 .b8 table[16]) {\n"
             ".reg .b16 %h<10>; .reg .b32 %r<10>, %i; .reg .b64 %d<10>, %out, %own;\n"
             ".reg .pred %p<10>; ld.param.u64 %out, [out];\n@@\n"
             "st.u32 [%out], %r0; st.u64 [%own], %d0; }\n",
    .parser = "isa/opcodes.def isa/type.[ch] isa/ptx/read/*.def isa/ptx/read/*.c isa/ptx/module.c "
              "isa/ptx/declaration.c isa/ptx/library.c isa/ptx/read/dwarf.c",
    .make_seeds = seed_ptx,
};

// An input with no section is taken for statements, as the tests write them, and laid out as a
// kernel.
static GString *listing_of(const char *bytes, size_t length) {
    GString *listing = g_string_new_len(bytes, (gssize)length);
    if (strstr(listing->str, ".section"))
        return listing;
    g_auto(GStrv) pieces = g_strsplit_set(listing->str, ";", 0);
    g_string_assign(listing, ".target sm_90\n.section .text.test,\"ax\",@progbits\ntest:\n");
    for (unsigned i = 0, address = 0; pieces[i] && *g_strstrip(pieces[i]); i++)
        if (g_str_has_suffix(pieces[i], ":"))
            g_string_append_printf(listing, "%s\n", pieces[i]);
        else
            g_string_append_printf(listing, "/*%04x*/ %s ;\n", 16 * address++, pieces[i]);
    return listing;
}

// The kernels that a listing may hold.
static PtxModule *known_kernels(Diagnostics *diagnostics) {
    static const char test[] = ".version 8.0\n.target sm_90\n.address_size 64\n"
                               ".entry test(.param .u64 out, .param .b8 table[16]) { ret; }\n";
    g_autoptr(GPtrArray) units = fuzz_read_files("tests/data/sass/*.ptx");
    g_ptr_array_add(units, g_bytes_new_static(test, sizeof test));
    PtxModule *module = ptx_module_new();
    for (unsigned i = 0; i < units->len; i++) {
        const char *text = g_bytes_get_data(units->pdata[i], NULL);
        g_assert(ptx_module_read(module, "known.ptx", text, strlen(text), diagnostics) >= 0);
    }
    return module;
}

static bool read_sass(const char *bytes, size_t length, Diagnostics *diagnostics) {
    static PtxModule *ptx;
    ptx = ptx ? ptx : known_kernels(diagnostics);
    g_autoptr(GString) text = listing_of(bytes, length);
    g_autoptr(SassModule) sass = sass_module_read("fuzz.sass", text->str, text->len, diagnostics);
    return sass && translate_all(ptx, sass, diagnostics);
}

const FuzzTarget fuzz_sass = {
    .name = "sass",
    .read = read_sass,
    .max_bytes = 65536,
    .files = "tests/data/sass/*.sass",
    .tests = "tests/sass_read_test.c",
    .frame = "S2R R0, SR_TID.X; LDC.64 R2, c[0x0][0x210]; @@ STG.E desc[UR4][R2.64], R4; EXIT;",
    .parser = "isa/sass/*.c isa/sass/*.def",
};
