/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/names.h"

#include "pub_tool_seqmatch.h"

#include "base/arena.h"

#define FIRST_CAPACITY 4096

typedef struct {
    ULong hash;
    const HChar *name; /* NULL in an empty entry */
} Entry;

/* Open addressing, at most half full. The core's own pool of strings hashes similar names alike. */
static Entry *entries;
static SizeT capacity;
static SizeT count;

static Entry *entry_for(ULong hash, const HChar *text, SizeT length)
{
    for (SizeT i = hash >> 20;; i++) {
        Entry *entry = &entries[i & (capacity - 1)];

        if (!entry->name ||
            (text && entry->hash == hash && VG_(strncmp)(entry->name, text, length) == 0 &&
             !entry->name[length])) {
            return entry;
        }
    }
}

static void grow(void)
{
    Entry *old = entries;
    SizeT old_capacity = capacity;

    capacity = MAX(2 * capacity, FIRST_CAPACITY);
    entries = VG_(calloc)("tcgprof.names", capacity, sizeof *entries);
    for (SizeT i = 0; i < old_capacity; i++) {
        if (old[i].name) {
            *entry_for(old[i].hash, NULL, 0) = old[i];
        }
    }
    VG_(free)(old);
}

const HChar *name_prefix(const HChar *text, SizeT length)
{
    static Arena arena;
    ULong hash = hash_word(hash_bytes(HASH_START, text, length), 0);

    if (2 * count >= capacity) {
        grow();
    }
    Entry *entry = entry_for(hash, text, length);
    if (!entry->name) {
        HChar *name = arena_take(&arena, VG_ROUNDUP(length + 1, sizeof(UWord)));

        *entry = (Entry){hash, VG_(memcpy)(name, text, length)};
        count++;
    }
    return entry->name;
}

const HChar *name_intern(const HChar *text)
{
    return name_prefix(text, VG_(strlen)(text));
}

static void append_character(HChar character, void *text)
{
    VG_(addToXA)(text, &character);
}

static const HChar *intern_and_free(XArray *text)
{
    append_character('\0', text);

    const HChar *name = name_intern(VG_(indexXA)(text, 0));

    array_free(text);
    return name;
}

const HChar *name_vprintf(const HChar *format, va_list arguments)
{
    HChar short_text[128];
    va_list again;

    va_copy(again, arguments);
    UInt length = VG_(vsnprintf)(short_text, sizeof short_text, format, again);
    va_end(again);
    if (length + 1 < sizeof short_text) {
        return name_intern(short_text);
    }
    XArray *text = array_new("tcgprof.text", 1);
    VG_(vcbprintf)(append_character, text, format, arguments);
    return intern_and_free(text);
}

const HChar *name_printf(const HChar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const HChar *name = name_vprintf(format, arguments);

    va_end(arguments);
    return name;
}

Bool name_matches(const HChar *pattern, const HChar *function_name)
{
    const HChar *open = VG_(strrchr)(function_name, '(');
    const HChar *close = open ? VG_(strchr)(open, ')') : NULL;
    Bool has_source = starts_with(function_name, "jit:") && close && open[-1] == ' ' &&
                      (!close[1] || close[1] == '@');

    return VG_(string_match)(pattern, function_name) ||
           (has_source &&
            VG_(string_match)(
                pattern, name_printf("%s%s", name_prefix(function_name, open - 1 - function_name),
                                     close + 1)));
}

const HChar *name_unknown(void)
{
    static const HChar *unknown;

    if (!unknown) {
        unknown = name_intern("???");
    }
    return unknown;
}

const HChar *name_tidy_path(const HChar *folder, const HChar *file)
{
    folder = folder ? folder : "";

    HChar *joined = VG_(malloc)("tcgprof.path", VG_(strlen)(folder) + VG_(strlen)(file) + 2);
    Bool alone = file[0] == '/' || !folder[0];

    VG_(sprintf)(joined, "%s%s%s", alone ? "" : folder, alone ? "" : "/", file);

    XArray *parts = NULL;
    Bool absolute = joined[0] == '/';
    HChar *rest;

    for (HChar *part = VG_(strtok_r)(joined, "/", &rest); part;
         part = VG_(strtok_r)(NULL, "/", &rest)) {
        Word count = array_size(parts);

        if (VG_STREQ(part, "..") && count > 0 && VG_(strcmp)(list_at(parts, count - 1), "..")) {
            VG_(dropTailXA)(parts, 1);
        } else if (!VG_STREQ(part, ".")) {
            list_add(&parts, part);
        }
    }

    XArray *text = array_new("tcgprof.text", 1);

    for (Word i = 0; i < array_size(parts); i++) {
        VG_(xaprintf)(text, "%s%s", i > 0 || absolute ? "/" : "", (HChar *)list_at(parts, i));
    }
    array_free(parts);
    VG_(free)(joined);

    const HChar *path = intern_and_free(text);

    return path[0] ? path : name_unknown();
}

const HChar *path_base(const HChar *path)
{
    const HChar *slash = VG_(strrchr)(path, '/');

    return slash ? slash + 1 : path;
}
