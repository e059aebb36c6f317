/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a profile in the format of docs/profile-format.md. It must have been read with sites. */
#ifndef TCGPROF_FORMAT_WRITE_H
#define TCGPROF_FORMAT_WRITE_H

#include "format/profile.h"

GString *profile_to_text(const Profile *profile);

#endif
