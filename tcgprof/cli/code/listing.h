/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of chosen instructions of one ELF file. */
#ifndef TCGPROF_CODE_LISTING_H
#define TCGPROF_CODE_LISTING_H

#include "code/image.h"

typedef struct Listing Listing;

Listing *listing_new(void);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* Says that an instruction starts at `address`. */
void listing_want(Listing *listing, guint64 address, gboolean is_thumb);

/* Disassembles what is wanted. With symbols it is slow unless the addresses are close together. */
gboolean listing_fill(Listing *listing, const Image *image, gboolean with_symbols, GError **error);

/* NULL if it is not known. */
const char *listing_text(const Listing *listing, guint64 address, gboolean is_thumb);

/* "add" of "add x0, x0, #1", and "lock xadd" of "lock xadd %eax,(%rdi)". The caller frees it. */
char *instruction_mnemonic(const char *text);

#endif
