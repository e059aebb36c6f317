/* A libFuzzer target for the tool's readers of guest files. tests/support/fuzz-elf runs it. */
#include <stdint.h>
#include <string.h>

#include "symbols/elf.h"
#include "symbols/unwind.h"

static volatile size_t sink;

/* Reads both ends, so that AddressSanitizer sees a result that reaches outside the file. */
static void touch(Bytes bytes)
{
    if (bytes.size > 0) {
        sink += bytes.data[0] + bytes.data[bytes.size - 1];
    }
}

static void touch_string(const HChar *text)
{
    sink += text ? strlen(text) : 0;
}

static void visit_symbol(void *elf, const ElfSymbol *symbol)
{
    touch_string(symbol->name);
    touch(elf_bytes_at(elf, symbol->address));
}

static void visit_bounds(void *elf, ULong address, ULong size)
{
    touch(elf_bytes_at(elf, address + size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Elf elf;
    ElfSection section;
    UInt checksum;

    if (!elf_open(&elf, (Bytes){data, size})) {
        return 0;
    }
    for (UInt i = 0; i < elf.segment_count; i++) {
        touch(elf_segment(&elf, i).bytes);
    }
    for (UInt i = 0; i < elf.section_count; i++) {
        section = elf_section(&elf, i);
        touch_string(section.name);
        touch(section.bytes);
    }
    if (elf_find_section(&elf, ".plt", &section)) {
        touch(section.bytes);
    }
    elf_each_function(&elf, &elf, visit_symbol, &elf);
    unwind_each_function(&elf, visit_bounds, &elf);
    touch(elf_build_id(&elf));
    touch_string(elf_debug_link(&elf, &checksum));
    return 0;
}
