/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes traces. One follows the way that branches usually go: back if they can, and else straight
 * on. */
#ifndef TCGPROF_ENGINE_DIRECT_TRANSLATE_H
#define TCGPROF_ENGINE_DIRECT_TRANSLATE_H

#include "engine/direct/traces.h"

/* Whether the engine runs the instruction at this origin. If not, VEX must. */
Bool translate_accepts(const Origin *origin);

/* Makes the trace for an origin that is accepted, with this door first in the code. */
Trace *translate(const Origin *origin, Door door);

#endif
