/* Finds a guest file's separate debug file, by build id or debug link, where gdb would look. */
#ifndef TCGPROF_QEMU_DEBUG_FILE_H
#define TCGPROF_QEMU_DEBUG_FILE_H

#include "base/image.h"

/* If it returns True, elf_unmap(debug) must follow. */
Bool debug_file_map(Elf *debug, Elf *elf, const HChar *path);

#endif
