// Each part is listed once, in a function that both writes and reads it.
#include "sim/run/capture.h"

#include "isa/variable.h"
#include "sim/host/sparse.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    FILE *file;
    bool reading, failed;
} Transfer;

#define FIELD(transfer, field) carry_bytes(transfer, &(field), sizeof(field))
#define LIST(transfer, items, count)                                                               \
    carry_list(transfer, (void **)&(items), (count) * sizeof *(items))

// After a failure, all reads as zeros, so that what has been read can be freed.
static void carry_bytes(Transfer *transfer, void *data, size_t bytes) {
    if (bytes && !transfer->failed)
        transfer->failed = !(transfer->reading ? fread(data, bytes, 1, transfer->file)
                                               : fwrite(data, bytes, 1, transfer->file));
    if (bytes && transfer->failed && transfer->reading)
        memset(data, 0, bytes);
}

static void carry_list(Transfer *transfer, void **items, size_t bytes) {
    if (transfer->reading)
        *items = g_malloc0(bytes);
    carry_bytes(transfer, *items, bytes);
}

static void carry_text(Transfer *transfer, char **text) {
    size_t bytes = !transfer->reading && *text ? strlen(*text) + 1 : 0;
    FIELD(transfer, bytes);
    LIST(transfer, *text, bytes);
}

static void carry_contents(Transfer *transfer, void **contents, size_t bytes) {
    if (!*contents)
        *contents = g_malloc0(bytes);
    for (size_t at = 0; at < bytes; at += SPARSE_STRETCH_BYTES) {
        uint8_t *stretch = (uint8_t *)*contents + at;
        size_t length = MIN(SPARSE_STRETCH_BYTES, bytes - at);
        bool has_data = !transfer->reading && !sparse_is_blank(stretch, length);
        FIELD(transfer, has_data);
        carry_bytes(transfer, stretch, has_data ? length : 0);
    }
}

static void carry_kernel(Transfer *transfer, Kernel *kernel) {
    carry_text(transfer, &kernel->name);
    LIST(transfer, kernel->code, kernel->length);
    carry_text(transfer, &kernel->fallback);
    LIST(transfer, kernel->ptx, kernel->ptx_count);
    for (unsigned i = 0; i < kernel->ptx_count; i++)
        carry_text(transfer, &kernel->ptx[i].text);
    LIST(transfer, kernel->slots, kernel->slot_count);
    LIST(transfer, kernel->symbols, kernel->symbol_count);
    for (unsigned i = 0; i < kernel->symbol_count; i++)
        carry_text(transfer, &kernel->symbols[i].name);
    LIST(transfer, kernel->variables, kernel->variable_count);
    for (unsigned i = 0; i < kernel->variable_count; i++)
        carry_text(transfer, &kernel->variables[i].name);
    if (!kernel->machine_code)
        return;
    LIST(transfer, kernel->tables, kernel->table_bytes);
    LIST(transfer, kernel->machine_code, kernel->length);
    for (unsigned pc = 0; pc < kernel->length; pc++)
        carry_text(transfer, &kernel->machine_code[pc].text);
}

static void carry_source(Transfer *transfer, Program *program) {
    carry_text(transfer, &program->file);
    FIELD(transfer, program->line_count);
    if (transfer->reading)
        program->lines = g_new0(char *, program->line_count + 1);
    for (unsigned i = 0; i < program->line_count; i++)
        carry_text(transfer, &program->lines[i]);
    FIELD(transfer, program->later_file_count);
    LIST(transfer, program->later_files, program->later_file_count);
    for (unsigned i = 0; i < program->later_file_count; i++)
        carry_text(transfer, &program->later_files[i].file);
}

static void carry_job(Transfer *transfer, Program *program, Job *job) {
    const size_t layout[] = {sizeof(Instruction), sizeof(Kernel), sizeof(Array), OPCODE_COUNT};
    size_t stated[G_N_ELEMENTS(layout)];
    memcpy(stated, layout, sizeof layout);
    FIELD(transfer, stated);
    transfer->failed |= memcmp(stated, layout, sizeof layout) != 0;
    carry_source(transfer, program);
    LIST(transfer, program->kernels, 1);
    carry_kernel(transfer, program->kernels);
    LIST(transfer, program->launches, 1);
    LIST(transfer, program->launches->constants, program->kernels->slot_count);
    FIELD(transfer, program->array_count);
    LIST(transfer, program->arrays, program->array_count);
    if (!job->program)
        *job = (Job){program, g_new0(void *, program->array_count + 1), program->array_count};
    for (unsigned i = 0; i < program->array_count; i++) {
        carry_text(transfer, &program->arrays[i].name);
        carry_contents(transfer, &job->initial[i], array_bytes(&program->arrays[i]));
    }
}

bool capture_save(const char *path, const Job *job, Diagnostics *diagnostics) {
    Transfer transfer = {.file = fopen(path, "wb")};
    if (transfer.file)
        carry_job(&transfer, (Program *)job->program, (Job *)job);
    if (transfer.file && fclose(transfer.file) == 0 && !transfer.failed)
        return true;
    diagnostics_add(diagnostics, DIAG_FILE, path, NOWHERE, "cannot save the launch: %s",
                    g_strerror(errno));
    return false;
}

Job *capture_load(const char *path, Program **program, Diagnostics *diagnostics) {
    Transfer transfer = {.file = fopen(path, "rb"), .reading = true};
    transfer.failed = !transfer.file;
    *program = g_memdup2(&(Program){.kernel_count = 1, .launch_count = 1}, sizeof(Program));
    Job *job = g_new0(Job, 1);
    carry_job(&transfer, *program, job);
    if (transfer.file)
        fclose(transfer.file);
    if (!transfer.failed)
        return job;
    job_free(job);
    g_clear_pointer(program, program_free);
    diagnostics_add(diagnostics, DIAG_FILE, path, NOWHERE,
                    "this is not a whole launch, as this build of gpusim saves them");
    return NULL;
}
