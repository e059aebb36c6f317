/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/debug-info.h"

#include "pub_tool_options.h"

#include "base/names.h"
#include "valgrind/wraps.h"

#define ZLIB_HEADER_FLAG 1

/* A part of a file that the core has open. */
typedef struct {
    const void *image;
    ULong offset;
    ULong size;
} DiSlice;

typedef struct {
    VgHashNode node;
    const HChar *path;
} PathEntry;

WRAP(ULong, di_notify_mmap, Addr start, Bool allows_own_files, Int fd);
WRAP_LOCAL(void *, img_from_local_file, const HChar *path);
WRAP_LOCAL(void, img_done, void *image);
WRAP_LOCAL(void, read_callframe_info_dwarf3, DebugInfo *info, DiSlice frames, Addr address,
           Bool is_eh_frame);
/* These two have more parameters. */
WRAP_LOCAL(void, read_debuginfo_dwarf3, DebugInfo *info, DiSlice units);
WRAP_LOCAL(void, new_dwarf3_reader, DebugInfo *info);

extern SizeT tinfl_decompress_mem_to_mem(void *to, SizeT size, const void *from, SizeT from_size,
                                         Int flags);
extern SizeT ZSTD_decompress(void *to, SizeT size, const void *from, SizeT from_size)
    __attribute__((weak));

static VgHashTable *open_images; /* by their addresses */
static VgHashTable *debug_files; /* by their objects' names */

static void set_path(VgHashTable **table, const void *key, const HChar *path)
{
    if (!*table) {
        *table = VG_(HT_construct)("tcgprof.paths");
    }

    PathEntry *entry = VG_(HT_lookup)(*table, (UWord)key);

    if (!entry) {
        entry = VG_(malloc)("tcgprof.path-entry", sizeof *entry);
        entry->node.key = (UWord)key;
        VG_(HT_add_node)(*table, entry);
    }
    entry->path = path;
}

static const HChar *get_path(const VgHashTable *table, const void *key)
{
    const PathEntry *entry = table ? VG_(HT_lookup)(table, (UWord)key) : NULL;

    return entry ? entry->path : NULL;
}

/* The tool's own symbols serve only the stack trace of a failure. */
ULong wrap_di_notify_mmap(Addr start, Bool allows_own_files, Int fd)
{
    return real_di_notify_mmap(start, allows_own_files && VG_(clo_verbosity) > 1, fd);
}

void *wrap_img_from_local_file(const HChar *path)
{
    void *image = real_img_from_local_file(path);

    set_path(&open_images, image, name_intern(path));
    return image;
}

void wrap_img_done(void *image)
{
    set_path(&open_images, image, NULL);
    real_img_done(image);
}

void wrap_read_debuginfo_dwarf3(DebugInfo *info, DiSlice units)
{
    set_path(&debug_files, name_intern(VG_(DebugInfo_get_filename)(info)),
             get_path(open_images, units.image));
}

void wrap_new_dwarf3_reader(DebugInfo *info)
{
    (void)info;
}

/* Only the core's own stack traces need these, and without them all but the top frame is a guess.
 */
void wrap_read_callframe_info_dwarf3(DebugInfo *info, DiSlice frames, Addr address,
                                     Bool is_eh_frame)
{
    if (VG_(clo_verbosity) > 1) {
        real_read_callframe_info_dwarf3(info, frames, address, is_eh_frame);
    } else {
        VG_(clo_backtrace_size) = 1;
    }
}

const HChar *core_debug_file(const HChar *object)
{
    const HChar *path = get_path(debug_files, object);

    return path ? path : object;
}

Bool core_knows_compression(UInt compression)
{
    return compression == COMPRESSION_ZLIB || (compression == COMPRESSION_ZSTD && ZSTD_decompress);
}

Bool core_decompress(UInt compression, const void *from, SizeT from_size, void *to, SizeT size)
{
    if (compression == COMPRESSION_ZLIB) {
        return tinfl_decompress_mem_to_mem(to, size, from, from_size, ZLIB_HEADER_FLAG) == size;
    }
    return core_knows_compression(compression) &&
           ZSTD_decompress(to, size, from, from_size) == size;
}
