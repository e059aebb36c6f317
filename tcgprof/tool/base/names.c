/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/names.h"

#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_seqmatch.h"

const HChar *name_intern(const HChar *text)
{
    static DedupPoolAlloc *pool;

    if (!pool) {
        pool = VG_(newDedupPA)(64000, 1, VG_(malloc), "tcgprof.names", VG_(free));
    }
    return VG_(allocEltDedupPA)(pool, VG_(strlen)(text) + 1, text);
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

const HChar *name_prefix(const HChar *text, SizeT length)
{
    XArray *copy = array_new("tcgprof.text", 1);

    VG_(addBytesToXA)(copy, text, (Word)length);
    return intern_and_free(copy);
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
