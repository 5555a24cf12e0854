#include "cudart/check/stray.h"

#include "cudart/check/naming.h"
#include "cudart/session.h"
#include "isa/ptx/library.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ADDRESS_BITS = 48,
    NULL_BYTES = 1 << 22,       // an address below this is an element of a NULL array
    NEAR_BYTES = 1 << 30,       // how far past a pointer an address may be one of its elements
    WRAPPED_ELEMENTS = 1 << 16, // how far below 0 an unsigned index is thought to have gone
    MALLOC_HEADER_BYTES = 16,   // what free() reads before the pointer that it is given
};

static struct {
    const Function *function;
    const uint8_t *parameters;
} running;

void stray_begin_launch(const Function *function, const uint8_t *parameters) {
    running.function = function;
    running.parameters = parameters;
}

// The pointer parameter that leads to no allocation and is nearest below an address, or NULL.
static const Parameter *parameter_behind(uint64_t address, uint64_t *offset) {
    const Function *function = running.function;
    const Parameter *nearest = NULL;
    *offset = NEAR_BYTES;
    for (unsigned i = 0; i < function->entry->parameter_count; i++) {
        const Parameter *parameter = &function->signature.parameters[i];
        const void *pointer = function_pointer(function, running.parameters, i);
        if (parameter->is_pointer && parameter->name && !allocation_at(pointer) &&
            address - (uintptr_t)pointer < *offset) {
            nearest = parameter;
            *offset = address - (uintptr_t)pointer;
        }
    }
    return nearest;
}

// threadIdx.x - 1 is unsigned, so for thread 0 it is an index just short of 2^32.
static bool explain_wrapped_index(uint64_t address, GString *out) {
    const Function *function = running.function;
    const Parameter *nearest = NULL;
    uint64_t least = WRAPPED_ELEMENTS;
    for (unsigned i = 0; i < function->entry->parameter_count; i++) {
        const Parameter *parameter = &function->signature.parameters[i];
        const void *pointer = function_pointer(function, running.parameters, i);
        if (!parameter->is_pointer || !parameter->name || !parameter->type ||
            !allocation_at(pointer))
            continue;
        uint64_t short_by =
            UINT32_MAX - (address - (uintptr_t)pointer) / type_bytes(parameter->type);
        if (short_by < least) {
            nearest = parameter;
            least = short_by;
        }
    }
    if (nearest)
        g_string_append_printf(out,
                               "%s[%u], which is -%u as an unsigned number; such an index is never "
                               "below 0, so test it before subtracting, or make it an int",
                               nearest->name, UINT32_MAX - (unsigned)least, (unsigned)least + 1);
    return nearest != NULL;
}

static bool is_host_memory(uint64_t address) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    return !address_is_ours((void *)address) &&
           msync((void *)(address / page * page), page, MS_ASYNC) == 0; // fails if unmapped
}

static void append_freed(const Allocation *freed, GString *out) {
    g_string_append_printf(out, ", but %s was allocated%s and freed%s; free it after its last use",
                           naming_allocation(freed).text,
                           naming_at(caller_line(freed->made_by)).text,
                           naming_at(caller_line(freed->freed_by)).text);
}

static const char *explain_free(uint64_t pointer, GString *out) {
    uint64_t header = pointer - sizeof(PtxHeapHeader);
    const Allocation *in = allocation_at((void *)header);
    PtxHeapHeader is = {0};
    if (in && in == runtime.heap && allocation_at((void *)(pointer - 1)))
        memcpy(&is, in->data + (header - (uintptr_t)in->address), sizeof is);
    bool twice = is.units && is.mark == (uint32_t)header;
    g_string_append(out, twice
                             ? " frees a block of the heap that is free already; free it only once"
                             : " frees a pointer that malloc in a kernel did not give; pass the "
                               "very pointer that it gave");
    return twice ? "double free" : "bad free";
}

const char *stray_in_kernel(const char *verb, uint64_t address, GString *out) {
    if (address - PTX_BAD_FREE < UINT64_C(1) << ADDRESS_BITS)
        return explain_free(address - PTX_BAD_FREE, out);
    g_string_append(out, verb);
    if (explain_wrapped_index(address, out))
        return "out of bounds";
    uint64_t offset;
    const Parameter *parameter = parameter_behind(address, &offset);
    const Allocation *freed = allocation_freed_at((void *)address);
    const char *pointer = parameter ? parameter->name : "the pointer";
    if (parameter && parameter->type)
        g_string_append_printf(out, "%s[%" G_GUINT64_FORMAT "]", pointer,
                               offset / type_bytes(parameter->type));
    else if (is_host_memory(address)) // whose addresses change from run to run
        g_string_append(out, "through a pointer");
    else
        g_string_append_printf(out, "address 0x%" G_GINT64_MODIFIER "x", address);
    if (freed) {
        append_freed(freed, out);
        return "use after free";
    }
    if (address < NULL_BYTES || (parameter && address == offset)) {
        g_string_append_printf(out,
                               ", but %s is NULL; allocate its memory with cudaMalloc, and "
                               "check that the call succeeds",
                               pointer);
        return "null pointer";
    }
    if (is_host_memory(address)) {
        g_string_append_printf(out,
                               ", but %s leads to the host's memory; copy the data to memory "
                               "from cudaMalloc, or use cudaMallocManaged",
                               pointer);
        return "host pointer";
    }
    g_string_append(out, ", which is in no memory of the GPU's");
    return "out of bounds";
}

// False if the address has nothing to do with CUDA's memory.
static bool explain_host_access(const uint8_t *address, GString *out) {
    const Allocation *freed = allocation_freed_at(address), *in = allocation_at(address);
    const Allocation *next = allocation_at(address + MALLOC_HEADER_BYTES);
    if (freed) {
        g_string_printf(out, "use after free: host code touches %s",
                        naming_element(freed, address - freed->address).text);
        append_freed(freed, out);
    } else if (in && !allocation_on_host(in)) {
        g_string_printf(out,
                        "device pointer: host code touches %s, which is in the GPU's memory, "
                        "allocated%s; copy it with cudaMemcpy, or use cudaMallocManaged",
                        naming_element(in, address - in->address).text,
                        naming_at(caller_line(in->made_by)).text);
    } else if (!in && next) {
        g_string_printf(out,
                        "host code touches the bytes just before %s, allocated%s, as free() "
                        "and delete do; this memory needs %s",
                        naming_allocation(next).text, naming_at(caller_line(next->made_by)).text,
                        allocation_is_pinned(next) ? "cudaFreeHost" : "cudaFree");
    }
    return out->len > 0;
}

void stray_diagnose_crash(int signal_number, const void *address) {
    g_autoptr(GString) message = g_string_new(NULL);
    if (signal_number != SIGSEGV || !explain_host_access(address, message))
        g_string_printf(message, "the host code was ended by signal %d (%s)", signal_number,
                        g_strsignal(signal_number));
    session_diagnose(DIAG_FAULT, caller_line(caller_now()), "%s", message->str);
}
