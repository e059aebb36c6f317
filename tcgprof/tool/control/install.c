/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/install.h"

#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "host/host.h"
#include "symbols/image.h"
#include "valgrind/core.h"

#define VERSION_PREFIX "valgrind-3."

/* Every tool holds the line that --version prints. NULL if there is none to read. */
static const HChar *version_in(const HChar *folder)
{
    const HChar *version = NULL;
    ElfSection constants;
    Elf elf;

    if (!elf_map(&elf, name_printf("%s/none-" HOST_PLATFORM, folder))) {
        return NULL;
    }
    if (elf_find_section(&elf, ".rodata", &constants)) {
        const UChar *found = bytes_find(constants.bytes, constants.bytes.data, VERSION_PREFIX);
        const HChar *text =
            found ? elf_string(constants.bytes, found - constants.bytes.data) : NULL;

        if (text) {
            text += sizeof VERSION_PREFIX - 1;
            version = name_printf("3.%s", name_prefix(text, VG_(strspn)(text, "0123456789")));
        }
    }
    elf_unmap(&elf);
    return version;
}

void install_check(void)
{
    const HChar *bin = name_prefix(core_launcher(), path_base(core_launcher()) - core_launcher());
    const HChar *folders[] = {VG_(libdir), name_printf("%s../libexec/valgrind", bin)};

    for (UInt i = 0; i < COUNT_OF(folders); i++) {
        const HChar *version = version_in(folders[i]);

        if (version && version != core_version()) {
            VG_(umsg)
            ("tcgprof: warning: this tcgprof was built for Valgrind %s, but Valgrind %s is running "
             "it. "
             "Build and install tcgprof again.\n",
             core_version(), version);
            return;
        }
    }
}
