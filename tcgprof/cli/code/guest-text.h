/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The text of guest instructions, as they were when QEMU translated them. The guest's file is used
 * where it has the same bytes, since it can name operands; elsewhere, the bytes in the profile.
 */
#ifndef TCGPROF_CODE_GUEST_TEXT_H
#define TCGPROF_CODE_GUEST_TEXT_H

#include "format/profile.h"

/*
 * A text in `strings`, or NULL, for each of `insns` (GuestInsn). The caller frees the array.
 * Without `with_operands` it is much faster, but only the mnemonics are right. Why a text is
 * missing is added to `warnings`.
 */
const char **guest_texts(const Profile *profile, const GPtrArray *insns, gboolean with_operands,
                         GStringChunk *strings, GPtrArray *warnings);

#endif
