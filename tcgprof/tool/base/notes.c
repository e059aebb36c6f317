/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/notes.h"

#include "base/names.h"

static XArray *warnings;
static const HChar *incomplete;

void note_warning(const HChar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const HChar *text = name_vprintf(format, arguments);

    va_end(arguments);
    if (!warnings || !VG_(strIsMemberXA)(warnings, text)) {
        list_add(&warnings, text);
        VG_(umsg)("tcgprof: warning: %s\n", text);
    }
}

void note_incomplete(const HChar *format, ...)
{
    va_list arguments;

    if (incomplete) {
        return;
    }
    va_start(arguments, format);
    incomplete = name_vprintf(format, arguments);
    va_end(arguments);
    VG_(umsg)("tcgprof: the profile is incomplete: %s\n", incomplete);
}

const XArray *notes_warnings(void)
{
    return warnings;
}

const HChar *notes_incomplete(void)
{
    return incomplete;
}
