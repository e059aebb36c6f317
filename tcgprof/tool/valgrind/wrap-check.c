/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/wrap-check.h"

#include "valgrind/wraps.h"

/* From the linker. */
extern const Wrapper first_wrapper[] __asm__("__start_tcgprof_wrappers");
extern const Wrapper wrappers_end[] __asm__("__stop_tcgprof_wrappers");
extern const UChar code_start[] __asm__("__executable_start");
extern const UChar code_end[] __asm__("etext");

#define MOST_WRAPPERS 64

/* Whether the opcode before a 32-bit distance is a call, a jump or a conditional jump. */
static Bool is_transfer(const UChar *distance)
{
    return (distance[-1] & 0xfe) == 0xe8 || ((distance[-1] & 0xf0) == 0x80 && distance[-2] == 0x0f);
}

const HChar *wraps_find_unreached(void)
{
    Word count = wrappers_end - first_wrapper;
    Bool reached[MOST_WRAPPERS] = {False};
    Range span = {~0ULL, 0};

    tl_assert(count <= MOST_WRAPPERS);
    for (Word i = 0; i < count; i++) {
        span.start = MIN(span.start, (Addr)first_wrapper[i].function);
        span.end = MAX(span.end, (Addr)first_wrapper[i].function + 1);
    }
    for (const UChar *at = code_start + 2; at + sizeof(Int) <= code_end; at++) {
        Int distance;

        __builtin_memcpy(&distance, at, sizeof distance);

        Addr target = (Addr)at + sizeof distance + distance;

        if (target - span.start < span.end - span.start && is_transfer(at)) {
            for (Word i = 0; i < count; i++) {
                reached[i] |= target == (Addr)first_wrapper[i].function;
            }
        }
    }
    for (Word i = 0; i < count; i++) {
        if (!reached[i]) {
            return first_wrapper[i].name;
        }
    }
    return NULL;
}
