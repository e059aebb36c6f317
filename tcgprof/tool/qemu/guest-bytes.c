/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest-bytes.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_machine.h"

#include "base/names.h"
#include "qemu/program.h"
#include "qemu/target.h"
#include "valgrind/core.h"

enum {
    LONGEST_INSN_BYTES = 16,
    FRAME_WORDS = 64,
    RAM_ALIGNMENT_BITS = 16,
    SMALLEST_PAGE_BYTES = 1024,
    NAMED_PAGE_BYTES = 4096,
};

#define NO_PAGE (~0ULL)

/* The RAMBlock that held the last TB: where it is on the host, and its host address less its
 * ram_addr_t. */
static Range block;
static Addr block_bias;
static Range main_ram;

/* Bit N is set while the Nth word of tb_gen_code's frame may be its variable host_pc. */
static ULong possible_words = ~0ULL;

static Addr pages[2]; /* Unicorn's, or 0 */

void guest_bytes_forget_pages(void)
{
    pages[0] = pages[1] = 0;
}

void guest_bytes_note_page(Addr host)
{
    pages[pages[0] != 0] = host;
}

static Bool is_ram(const NSegment *segment)
{
    return segment && segment->hasR && !segment->hasX &&
           (segment->kind == SkAnonC || segment->kind == SkFileC || segment->kind == SkShmC);
}

/*
 * tb_gen_code passes on the address of host_pc, so that is in its frame, which is still whole. It
 * is a whole number of pages from the TB's page_addr[0]. QEMU aligns both ends of that distance far
 * more than that, which tells it from a word that fits by chance. The later of two such words is
 * taken, since the earlier may be left from a callee's frame.
 */
void guest_bytes_find_ram(ThreadId tid, const TbContents *contents)
{
    const Addr *frame = (const Addr *)VG_(get_SP)(tid) - FRAME_WORDS;
    ULong fitting = 0;
    Int best_alignment = 0;

    block = (Range){0, 0};
    if (contents->page_addr[0] == NO_PAGE ||
        !core_readable((Addr)frame, FRAME_WORDS * sizeof *frame)) {
        return;
    }
    for (UInt i = 0; i < FRAME_WORDS; i++) {
        Addr bias = frame[i] - contents->page_addr[0];
        const NSegment *segment =
            possible_words >> i & 1 && bias && VG_IS_PAGE_ALIGNED(bias) && frame[i] != contents->pc
                ? VG_(am_find_nsegment)(frame[i])
                : NULL;

        if (!is_ram(segment)) {
            continue;
        }
        fitting |= 1ULL << i;
        if (__builtin_ctzl(bias) >= best_alignment) {
            best_alignment = MIN(__builtin_ctzl(bias), RAM_ALIGNMENT_BITS);
            block = (Range){segment->start, segment->end + 1};
            block_bias = bias;
        }
    }
    possible_words = fitting ? fitting : possible_words;
    if (range_holds(block, block_bias)) {
        main_ram = (Range){block_bias, block.end};
    }
}

/* Where the TB's second page begins. The size of a page is the guest's, but a TB is shorter than
 * one, so the page begins at the roundest address within it. */
static UInt first_page_bytes(const TbContents *contents)
{
    ULong first = contents->page_addr[0];
    ULong last = first + contents->guest_bytes - 1;

    if (contents->page_addr[1] == NO_PAGE || (first ^ last) < SMALLEST_PAGE_BYTES) {
        return contents->guest_bytes;
    }

    UInt bits = 63 - __builtin_clzll(first ^ last);

    return (last >> bits << bits) - first;
}

/* Zero if it is not known. */
static Addr in_ram(const TbContents *contents, UInt offset)
{
    UInt split = first_page_bytes(contents);

    if (program.library) {
        return !pages[offset >= split] ? 0
               : offset < split        ? pages[0] + offset
                                       : pages[1] + (offset - split);
    }
    Addr host = block_bias + (offset < split ? contents->page_addr[0] + offset
                                             : contents->page_addr[1] + (offset - split));

    return contents->page_addr[0] != NO_PAGE && range_holds(block, host) ? host : 0;
}

const HChar *guest_bytes_of(const TbContents *contents, UInt index, Addr base)
{
    static const HChar digits[] = "0123456789abcdef";
    Bool is_user = program.mode == QEMU_USER;
    UInt start = contents->insns[index].guest_offset;
    UInt end = index + 1 < contents->insn_count ? contents->insns[index + 1].guest_offset
                                                : contents->guest_bytes;
    HChar text[2 * LONGEST_INSN_BYTES + 1];
    HChar *next = text;

    if (end <= start || end - start > LONGEST_INSN_BYTES ||
        (is_user && !core_readable(base + contents->pc + start, end - start))) {
        return NULL;
    }
    for (UInt offset = start; offset < end; offset++) {
        const UChar *byte =
            (const UChar *)(is_user ? base + contents->pc + offset : in_ram(contents, offset));

        if (!byte) {
            return NULL;
        }
        *next++ = digits[*byte >> 4];
        *next++ = digits[*byte & 15];
    }
    *next = '\0';
    return name_printf("%s %s", target_mode(contents), text);
}

Int guest_bytes_find_hint(const TbContents *contents, Addr base, const HChar **hint)
{
    Bool is_user = program.mode == QEMU_USER;
    Addr start = is_user ? base + contents->pc : in_ram(contents, 0);
    UInt split = is_user ? contents->guest_bytes : first_page_bytes(contents);

    if (!start || (is_user && !core_readable(start, split))) {
        return -1;
    }
    for (UInt i = 0; i < contents->insn_count; i++) {
        UInt offset = contents->insns[i].guest_offset;
        UInt end = i + 1 < contents->insn_count ? contents->insns[i + 1].guest_offset
                                                : contents->guest_bytes;
        Addr bytes = end <= split                  ? start + offset
                     : offset >= split && !is_user ? in_ram(contents, offset)
                                                   : 0;

        if (bytes && (*hint = target_spin_hint((const UChar *)bytes, end - offset))) {
            return (Int)i;
        }
    }
    return -1;
}

/* cli/names/guest-pages.c works out the same digest from a file. */
const HChar *guest_bytes_page_name(const TbContents *contents)
{
    const ULong *words = (const ULong *)VG_ROUNDDN(in_ram(contents, 0), NAMED_PAGE_BYTES);
    ULong digest = HASH_START;

    for (UInt i = 0; words && i < NAMED_PAGE_BYTES / sizeof *words; i++) {
        digest = hash_word(digest, words[i]);
    }
    return words ? name_printf(GUEST_PAGE_PREFIX "%016llx]", digest) : NULL;
}

Bool guest_bytes_are_from_device(const TbContents *contents)
{
    return program.mode == QEMU_SYSTEM && contents->page_addr[0] == NO_PAGE;
}

Range guest_bytes_main_ram(void)
{
    return main_ram;
}
