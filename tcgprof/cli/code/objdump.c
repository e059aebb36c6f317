/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/objdump.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

/* On RISC-V, the section that lists the extensions to decode. */
#define SHT_ATTRIBUTES 0x70000003

static const char section_names[] = "\0.text\0.shstrtab\0.riscv.attributes";
enum {
    NAME_TEXT = 1,
    NAME_NAMES = 7,
    NAME_ATTRIBUTES = 17
};

static const struct {
    guint machine;
    const char *triple;
} cross_tools[] = {
    {EM_AARCH64, "aarch64-linux-gnu"},   {EM_ALPHA, "alpha-linux-gnu"},
    {EM_ARM, "arm-linux-gnueabihf"},     {EM_ARM, "arm-linux-gnueabi"},
    {EM_PARISC, "hppa-linux-gnu"},       {EM_68K, "m68k-linux-gnu"},
    {EM_MIPS, "mips-linux-gnu"},         {EM_MIPS, "mipsel-linux-gnu"},
    {EM_MIPS, "mips64-linux-gnuabi64"},  {EM_MIPS, "mips64el-linux-gnuabi64"},
    {EM_PPC, "powerpc-linux-gnu"},       {EM_PPC64, "powerpc64-linux-gnu"},
    {EM_PPC64, "powerpc64le-linux-gnu"}, {EM_RISCV, "riscv64-linux-gnu"},
    {EM_S390, "s390x-linux-gnu"},        {EM_SH, "sh4-linux-gnu"},
    {EM_SPARCV9, "sparc64-linux-gnu"},   {EM_ARM, "arm-linux-gnu"},
    {EM_MIPS, "mips64-linux-gnu"},       {EM_SH, "sh-linux-gnu"},
    {EM_X86_64, "x86_64-linux-gnu"},     {EM_386, "x86_64-linux-gnu"},
};

static void instruction_clear(gpointer data)
{
    g_free(((Instruction *)data)->text);
}

static char *with_single_spaces(char *text)
{
    char *to = text;

    for (const char *from = g_strstrip(g_strdelimit(text, "\t", ' ')); *from; from++) {
        if (*from != ' ' || from[1] != ' ') {
            *to++ = *from;
        }
    }
    *to = '\0';
    return text_printable(text);
}

/* The lines that matter are "Disassembly of section NAME:" and "  ADDRESS:\tTEXT". */
static GArray *parse_listing(char *output)
{
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
    guint n_sections = 0;

    g_array_set_clear_func(instructions, instruction_clear);
    for (char *line; (line = strsep(&output, "\n"));) {
        char *end;
        guint64 address = g_ascii_strtoull(line, &end, 16);
        if (g_str_has_prefix(line, "Disassembly of section")) {
            n_sections++;
        } else if (n_sections > 0 && end > line && g_str_has_prefix(end, ":\t")) {
            Instruction instruction = {n_sections - 1, address, with_single_spaces(end + 2)};
            g_array_append_val(instructions, instruction);
        }
    }
    return instructions;
}

static GArray *try_objdump(const char *program, const char *const *arguments, gboolean is_thumb)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) environment = g_environ_setenv(
        g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS"), "LC_ALL", "C", TRUE);
    g_autofree char *output = NULL;
    int status;

    g_strv_builder_add_many(builder, program, "--disassemble", "--disassemble-zeroes", "--demangle",
                            "--no-show-raw-insn", is_thumb ? "-Mforce-thumb" : NULL, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!g_spawn_sync(NULL, argv, environment, flags, NULL, NULL, &output, NULL, &status, NULL) ||
        status != 0) {
        return NULL;
    }
    return parse_listing(output);
}

static GArray *run_objdump(const Image *image, const char *const *arguments, gboolean is_thumb,
                           GError **error)
{
    const char *what = image->path;
    const char *chosen = g_getenv("OBJDUMP");
    const char *triple = "TARGET";
    GArray *listing = try_objdump(chosen ? chosen : "objdump", arguments, is_thumb);

    if (!listing && chosen) {
        fail(error, "%s, which $OBJDUMP names, cannot disassemble %s", chosen, what);
        return NULL;
    }
    for (guint i = 0; !listing && i < G_N_ELEMENTS(cross_tools); i++) {
        if (cross_tools[i].machine == image->header.e_machine) {
            g_autofree char *program = g_strconcat(cross_tools[i].triple, "-objdump", NULL);
            triple = cross_tools[i].triple;
            listing = try_objdump(program, arguments, is_thumb);
        }
    }
    if (!listing) {
        fail(error,
             "no objdump here can disassemble %s: install binutils-multiarch on Debian, "
             "binutils-%s on Fedora or %s-binutils on Arch, or set OBJDUMP",
             what, triple, triple);
    }
    return listing;
}

static Elf_Scn *add_section(Elf *elf, GElf_Shdr header, const void *bytes, gsize length)
{
    Elf_Scn *section = elf_newscn(elf);
    Elf_Data *data = elf_newdata(section);

    if (data) {
        data->d_buf = (void *)bytes;
        data->d_size = length;
        data->d_align = 1;
        gelf_update_shdr(section, &header);
    }
    return section;
}

static void copy_attributes(Elf *elf, const Image *image)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_ATTRIBUTES) {
            continue;
        }
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (data) {
            add_section(elf, (GElf_Shdr){.sh_name = NAME_ATTRIBUTES, .sh_type = SHT_ATTRIBUTES},
                        data->d_buf, data->d_size);
        }
    }
}

static gboolean write_excerpt(int fd, const Image *image, const Chunk *chunks, guint n_chunks)
{
    GElf_Ehdr header = {
        .e_type = ET_REL,
        .e_machine = image->header.e_machine,
        .e_version = EV_CURRENT,
        .e_flags = image->header.e_flags,
    };

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);
    memcpy(header.e_ident, image->header.e_ident, EI_NIDENT);
    gelf_newehdr(elf, header.e_ident[EI_CLASS]);
    header.e_shstrndx =
        elf_ndxscn(add_section(elf, (GElf_Shdr){.sh_name = NAME_NAMES, .sh_type = SHT_STRTAB},
                               section_names, sizeof(section_names)));
    if (header.e_machine == EM_RISCV) {
        copy_attributes(elf, image);
    }
    for (guint i = 0; i < n_chunks; i++) {
        GElf_Shdr text = {
            .sh_name = NAME_TEXT,
            .sh_type = SHT_PROGBITS,
            .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
            .sh_addr = chunks[i].address,
        };
        add_section(elf, text, chunks[i].bytes, chunks[i].length);
    }
    gboolean is_written = gelf_update_ehdr(elf, &header) && elf_update(elf, ELF_C_WRITE) >= 0;
    elf_end(elf);
    return is_written;
}

GArray *objdump_chunks(const Image *image, const Chunk *chunks, guint n_chunks, gboolean is_thumb,
                       GError **error)
{
    GArray *listing = NULL;
    int fd = memfd_create("excerpt", 0);

    g_assert(n_chunks <= OBJDUMP_MAX_CHUNKS);
    if (fd < 0) {
        fail(error, "cannot make a file for objdump: %s", g_strerror(errno));
        return NULL;
    }
    if (write_excerpt(fd, image, chunks, n_chunks)) {
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
        listing = run_objdump(image, (const char *[]){path, image->dialect, NULL}, is_thumb, error);
    } else {
        fail(error, "cannot make a file for objdump: %s", elf_errmsg(-1));
    }
    close(fd);
    return listing;
}

GArray *objdump_range(const Image *image, guint64 start, guint64 end, gboolean is_thumb,
                      GError **error)
{
    g_autofree char *from = g_strdup_printf("--start-address=0x%" PRIx64, start);
    g_autofree char *to = g_strdup_printf("--stop-address=0x%" PRIx64, end);

    return run_objdump(image, (const char *[]){from, to, "--", image->path, NULL}, is_thumb, error);
}
