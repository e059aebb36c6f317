/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading symbols from each kind of file. The tool's rules for text are in qemu/system-map.c. */
#include "code/symbols.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "code/image.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BZIMAGE_MAGIC "HdrS"
#define BZIMAGE_MAGIC_OFFSET 0x202

/* Text has no sizes, and a symbol must not name all that lies between a kernel and its modules. */
#define LONGEST_FUNCTION_BYTES 0x10000

#define LAST_RANK 100

/* With an empty name, it only ends the symbol before it. */
static void add(Symbols *symbols, const char *name, const char *source, Symbol symbol)
{
    symbol.name = g_string_chunk_insert_len(symbols->strings, name, (gssize)strcspn(name, "@"));
    symbol.source = source ? g_string_chunk_insert_const(symbols->strings, source) : NULL;
    symbol.rank += 2 * strspn(name, "_") + (source != NULL);
    g_array_append_val(symbols->list, symbol);
}

/* Mapping symbols and assemblers' local labels are not functions. */
static gboolean is_marker(const char *name)
{
    return *name == '$' || *name == '.';
}

/* "ADDRESS [SIZE] TYPE NAME", perhaps with "[MODULE]". Any other line is skipped, as a console's
 * is. */
static void read_line(Symbols *symbols, char *line)
{
    static const char blanks[] = " \t";
    char *rest;
    char *end;
    const char *address = strtok_r(line, blanks, &rest);
    const char *type = address ? strtok_r(NULL, blanks, &rest) : NULL;
    if (type && type[1] && !type[strspn(type, "0123456789abcdef")]) {
        type = strtok_r(NULL, blanks, &rest);
    }
    const char *name = type ? strtok_r(NULL, blanks, &rest) : NULL;
    const char *module = name ? strtok_r(NULL, " \t[]", &rest) : NULL;
    guint64 start = name ? g_ascii_strtoull(address, &end, 16) : 0;

    if (!name || type[1] || *end) {
        return;
    }
    gboolean is_code = strchr("tTwW", *type) && !is_marker(name) && !g_str_equal(name, "_etext") &&
                       !g_str_equal(name, "_einittext");
    const char *source = module ? module : "";
    /* Linux's linker script makes these, at the address of whichever function comes next. */
    gboolean bounds_section =
        g_str_has_suffix(name, "_text_start") || g_str_has_suffix(name, "_text_end");
    add(symbols, is_code ? name : "", *type == 't' ? source : NULL,
        (Symbol){.start = start,
                 .end = start + MIN(LONGEST_FUNCTION_BYTES, ~start),
                 .rank = bounds_section ? LAST_RANK : 0});
}

static gboolean read_text(Symbols *symbols, const char *path, char *text, GError **error)
{
    guint64 last = 0;

    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (char *line; (line = strsep(&text, "\r\n"));) {
        read_line(symbols, line);
    }
    symbols->code_start = G_MAXUINT64;
    FOREACH_ITEM (const Symbol, symbol, symbols->list) {
        last = MAX(last, symbol->start);
        symbols->code_start = MIN(symbols->code_start, *symbol->name ? symbol->start : G_MAXUINT64);
    }
    if (symbols->code_start == G_MAXUINT64) {
        return fail(error,
                    "%s is no ELF file, and lists no function as `ADDRESS T NAME`: give vmlinux, a "
                    "copy of /proc/kallsyms, or a System.map (Debian's true one is in "
                    "linux-image-*-dbg)",
                    path);
    }
    return last > 0 ||
           fail(error, "every address in %s is zero: copy /proc/kallsyms as root", path);
}

/* In a file that is not linked, such as a kernel's module, only .text has a known place. */
static gboolean is_code_section(Elf *elf, const GElf_Shdr *section, gboolean is_linked)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, section->sh_name) : NULL;

    return is_linked ? (section->sh_flags & SHF_EXECINSTR) || g_strcmp0(name, ".opd") == 0
                     : g_strcmp0(name, ".text") == 0;
}

static void read_table(Symbols *symbols, Dwfl_Module *module, const GElf_Ehdr *header)
{
    gboolean is_linked = header->e_type != ET_REL;
    guint64 mode_bit = header->e_machine == EM_ARM || header->e_machine == EM_MIPS;
    const char *source = "";

    for (int i = 1; i < dwfl_module_getsymtab(module); i++) {
        GElf_Sym entry;
        GElf_Addr address;
        GElf_Shdr section;
        Elf *elf;
        const char *name = dwfl_module_getsym_info(module, i, &entry, &address, NULL, &elf, NULL);
        guint type = name ? GELF_ST_TYPE(entry.st_info) : STT_OBJECT;

        source = type == STT_FILE ? text_basename(name) : source;
        symbols->is_stripped &= type != STT_FILE;
        if ((type != STT_FUNC && type != STT_GNU_IFUNC &&
             (type != STT_NOTYPE || is_marker(name))) ||
            !*name || !gelf_getshdr(elf_getscn(elf, entry.st_shndx), &section) ||
            !is_code_section(elf, &section, is_linked)) {
            continue;
        }
        guint64 start = (is_linked ? address : entry.st_value) & ~mode_bit;
        guint64 end = (is_linked ? section.sh_addr : 0) + section.sh_size;
        end = entry.st_size ? start + entry.st_size : end;
        if (start < end) {
            add(symbols, name, GELF_ST_BIND(entry.st_info) == STB_LOCAL ? source : NULL,
                (Symbol){.start = start, .end = end, .is_label = entry.st_size == 0});
        }
    }
}

static gboolean read_elf(Symbols *symbols, const char *path, const char *debug_dir, GError **error)
{
    g_autoptr(Image) image = image_open(path, error);
    GElf_Shdr header;

    if (!image) {
        return FALSE;
    }
    symbols->is_elf = symbols->is_stripped = TRUE;
    symbols->code_start = G_MAXUINT64;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header);) {
        symbols->is_stripped &= header.sh_type != SHT_SYMTAB;
        if ((header.sh_flags & SHF_EXECINSTR) && header.sh_size > 0) {
            symbols->code_start = MIN(symbols->code_start, header.sh_addr);
        }
    }
    DebugInfo info;
    debug_info_open(&info, path, debug_dir);
    read_table(symbols, info.module, &image->header);
    debug_info_close(&info);
    return symbols->list->len > 0 ||
           fail(error, "%s has no symbols: use a build that is not stripped", path);
}

gboolean symbols_read(Symbols *symbols, const char *path, const char *debug_dir, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *file = fopen(path, "re");
    char buffer[BUFSIZ];

    /* Text ends at the first zero, and so little of any other kind of file is read. */
    for (gsize got; file && (got = fread(buffer, 1, sizeof(buffer), file)) > 0;) {
        g_string_append_len(text, buffer, (gssize)got);
        if (memchr(buffer, '\0', got)) {
            break;
        }
    }
    int trouble = !file || ferror(file) ? errno : 0;
    if (file) {
        fclose(file);
    }
    if (trouble) {
        return fail(error, "cannot read %s: %s", path, g_strerror(trouble));
    }
    if (g_str_has_prefix(text->str, ELFMAG)) {
        return read_elf(symbols, path, debug_dir, error);
    }
    if (text->len > BZIMAGE_MAGIC_OFFSET &&
        g_str_has_prefix(text->str + BZIMAGE_MAGIC_OFFSET, BZIMAGE_MAGIC)) {
        return fail(
            error,
            "%s is a bzImage, which has no symbols: give its vmlinux or System.map, or boot "
            "it once with nokaslr and save /proc/kallsyms as root",
            path);
    }
    return read_text(symbols, path, text->str, error);
}
