#include "cudart/elf.h"

#include <string.h>

// The format's records, since only systems that use it have <elf.h>.
typedef struct {
    uint8_t identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t bytes, segment_bytes, segment_count, section_bytes, section_count, names_section;
} Header;

typedef struct {
    uint32_t name, type;
    uint64_t flags, address, offset, bytes;
    uint32_t link, info;
    uint64_t alignment, entry_bytes;
} Section;

typedef struct {
    uint32_t name;
    uint8_t info, other;
    uint16_t section;
    uint64_t value, bytes;
} Symbol;

static Elf part(Elf whole, uint64_t offset, uint64_t bytes) {
    return offset <= whole.bytes && bytes <= whole.bytes - offset
               ? (Elf){whole.data + offset, bytes}
               : (Elf){0};
}

// What lies outside the file reads as zeros.
static void read_at(Elf file, uint64_t offset, void *to, size_t bytes) {
    Elf from = part(file, offset, bytes);
    memset(to, 0, bytes);
    if (from.data)
        memcpy(to, from.data, bytes);
}

static const char *string_at(Elf strings, size_t offset) {
    return offset < strings.bytes && !strings.data[strings.bytes - 1]
               ? (const char *)strings.data + offset
               : "";
}

Elf elf_section(Elf file, const char *name) {
    Header header;
    Section names, section;
    read_at(file, 0, &header, sizeof header);
    read_at(file, header.sections_offset + header.names_section * sizeof names, &names,
            sizeof names);
    for (size_t i = 0; i < header.section_count; i++) {
        read_at(file, header.sections_offset + i * sizeof section, &section, sizeof section);
        if (strcmp(string_at(part(file, names.offset, names.bytes), section.name), name) == 0)
            return part(file, section.offset, section.bytes);
    }
    return (Elf){0};
}

ElfSymbols elf_symbols(Elf file, const char *table, const char *strings) {
    Elf symbols = elf_section(file, table);
    return (ElfSymbols){symbols, elf_section(file, strings), symbols.bytes / sizeof(Symbol)};
}

const char *elf_symbol_name(const ElfSymbols *symbols, size_t index) {
    Symbol symbol;
    read_at(symbols->table, index * sizeof symbol, &symbol, sizeof symbol);
    return string_at(symbols->strings, symbol.name);
}
