/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs each layer's IR pass over a superblock, in order. */
#ifndef TCGPROF_ENGINE_VEX_INSTRUMENT_H
#define TCGPROF_ENGINE_VEX_INSTRUMENT_H

#include "base/support.h"

#include "pub_tool_tooliface.h"

/* Tells VEX to leave blocks as the passes need them. */
void instrument_configure(void);

IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *architecture, IRType guest_word,
                 IRType host_word);

#endif
