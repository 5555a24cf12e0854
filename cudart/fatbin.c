#include "cudart/fatbin.h"

#include "front/cuda/machine_code.h"

#include <stdlib.h>
#include <string.h>

#define CONTAINER_MAGIC "\x50\xed\x55\xba"
#define REGISTERS_LINE "\n// registers "

enum { LINKED_WRAPPER = 2, KIND_PTX = 1, KIND_CUBIN = 2, COMPRESSED = 0x2000 | 0x8000 };

typedef struct {
    uint32_t magic, version;
    const char *code;
    const char *const *parts; // that were linked into it, up to a NULL
} Wrapper;

typedef struct {
    char magic[4];
    uint16_t version, header_bytes;
    uint64_t bytes;
} Container;

typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t unused[3], architecture, name[2];
    uint64_t flags;
} Entry;

// .nv.info is a list of records. Those of one format carry data, of which one kind is a function's
// symbol and its registers.
static void read_cubin(Elf cubin, Fatbin *fatbin) {
    enum { FORMAT_SIZED = 4, ATTRIBUTE_REGISTERS = 0x2f };
    struct {
        uint8_t format, attribute;
        uint16_t bytes;
        uint32_t symbol, registers;
    } record;
    Elf info = elf_section(cubin, ".nv.info");
    ElfSymbols symbols = elf_symbols(cubin, ".symtab", ".strtab");
    for (size_t at = 0; at + sizeof record <= info.bytes;
         at += 4 + (record.format == FORMAT_SIZED ? record.bytes : 0)) {
        memcpy(&record, info.data + at, sizeof record);
        if (record.format == FORMAT_SIZED && record.attribute == ATTRIBUTE_REGISTERS)
            g_hash_table_insert(fatbin->registers,
                                g_strdup(elf_symbol_name(&symbols, record.symbol)),
                                GUINT_TO_POINTER(record.registers));
    }
}

static void read_plain(const char *text, Fatbin *fatbin) {
    g_ptr_array_add(fatbin->texts, (char *)text);
    while ((text = strstr(text, REGISTERS_LINE))) {
        text += strlen(REGISTERS_LINE);
        size_t length = strcspn(text, " \n");
        g_hash_table_insert(fatbin->registers, g_strndup(text, length),
                            GUINT_TO_POINTER(strtoul(text + length, NULL, 10)));
    }
}

// Returns its PTX for the newest architecture, or NULL.
static const char *read_container(const char *code, Fatbin *fatbin) {
    Container container;
    Entry entry;
    memcpy(&container, code, sizeof container);
    const char *text = NULL, *at = code + container.header_bytes, *end = at + container.bytes;
    for (unsigned newest = 0; at < end; at += entry.header_bytes + entry.bytes) {
        memcpy(&entry, at, sizeof entry);
        const char *contents = at + entry.header_bytes;
        if (entry.flags & COMPRESSED)
            continue;
        Elf cubin = {(const uint8_t *)contents, entry.bytes};
        if (entry.kind == KIND_CUBIN)
            read_cubin(cubin, fatbin);
        if (entry.kind == KIND_CUBIN && entry.architecture == SASS_CAPABILITY)
            fatbin->cubin = cubin;
        if (entry.kind == KIND_PTX && entry.architecture >= newest) {
            newest = entry.architecture;
            text = contents;
        }
    }
    return text;
}

static void read_code(const char *code, Fatbin *fatbin) {
    bool plain = !g_str_has_prefix(code, CONTAINER_MAGIC);
    const char *text = plain ? code : read_container(code, fatbin);
    if (text)
        read_plain(text, fatbin);
    fatbin->unreadable |= !text;
}

Fatbin fatbin_read(const void *wrapper) {
    const Wrapper *is = wrapper;
    Fatbin fatbin = {.texts = g_ptr_array_new(),
                     .registers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (is->version != LINKED_WRAPPER) {
        read_code(is->code, &fatbin);
        return fatbin;
    }
    for (const char *const *part = is->parts; *part; part++)
        read_code(*part, &fatbin);
    fatbin.cubin = (Elf){0};
    read_container(is->code, &fatbin); // for the registers and the code after linking
    return fatbin;
}
