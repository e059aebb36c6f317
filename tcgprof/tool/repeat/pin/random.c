/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/random.h"

#include "base/options.h"
#include "repeat/audit/descriptors.h"
#include "repeat/calls.h"
#include "repeat/pin/ids.h"

/* SplitMix64. */
static ULong state;

ULong random_word(void)
{
    ULong word = state += 0x9e3779b97f4a7c15ULL;

    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL;
    return word ^ (word >> 31);
}

void random_restart(void)
{
    state = hash_word(HASH_START, ids_process());
    state = hash_word(state, options.inherited.exec_count);
}

void random_first_translation(void)
{
    random_restart();
    state = hash_word(state, HASH_START);
}

void random_fill(void *buffer, SizeT size)
{
    for (SizeT done = 0; done < size; done += sizeof(ULong)) {
        ULong word = random_word();

        VG_(memcpy)((UChar *)buffer + done, &word, MIN(sizeof word, size - done));
    }
}

Bool random_before_syscall(Syscall *call)
{
    /* The kernel is left to refuse a bad buffer or an unknown flag. */
    if (syscall_info(call)->reads != READS_RANDOM || (UInt)call->args[2] > 7 ||
        !core_writable(call->args[0], call->args[1])) {
        return False;
    }
    random_fill((void *)call->args[0], call->args[1]);
    return call_answer(call, (Long)call->args[1]);
}

void random_after_syscall(const Syscall *call)
{
    const struct vki_iovec *part = (const void *)call_value(call, ARG_IOVEC);
    SizeT left = descriptor_read_by(call) == SOURCE_RANDOM ? MAX(call->result, 0) : 0;

    if (call_value(call, ARG_BUFFER)) {
        random_fill((void *)call_value(call, ARG_BUFFER), left);
    }
    for (; part && left > 0; part++) {
        SizeT size = MIN(left, part->iov_len);

        random_fill(part->iov_base, size);
        left -= size;
    }
}
