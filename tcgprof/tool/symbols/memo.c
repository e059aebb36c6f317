/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/memo.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "valgrind/core.h"

enum {
    QUESTIONS = 1 << 21,
    MOST_PROBES = 32,
    ANSWER_BYTES = 120 << 20,
    RECENT_NAMES = 1024,
    MEMFD_CLOSE_ON_EXEC = 1,
    RLIMIT_FILE_SIZE = 1,
};

typedef struct {
    ULong question; /* 0 in an empty entry */
    ULong answer;   /* an offset, or 0 until there is one */
} Entry;

typedef struct {
    ULong used;
    Entry entries[QUESTIONS];
    HChar answers[ANSWER_BYTES];
} Memo;

static Memo *memo;
static Int descriptor = -1;

void memo_start(void)
{
    if (options.inherited.memo) {
        descriptor = core_hide_descriptor((Int)options.inherited.memo);
        memo = descriptor < 0 ? NULL : core_map_shared(descriptor, sizeof *memo);
    }
}

void memo_make(void)
{
    struct vki_rlimit file_size = {0};

    if (descriptor >= 0) {
        return;
    }
    /* To grow the file past the program's limit would raise SIGXFSZ. */
    core_syscall(__NR_getrlimit, RLIMIT_FILE_SIZE, (UWord)&file_size, 0, 0, 0, 0);
    if (file_size.rlim_cur < sizeof *memo) {
        return;
    }
    Long fd = core_syscall(__NR_memfd_create, (UWord) "tcgprof", MEMFD_CLOSE_ON_EXEC, 0, 0, 0, 0);
    descriptor = fd < 0 ? -1 : core_hide_descriptor((Int)fd);
    if (descriptor >= 0 &&
        core_syscall(__NR_ftruncate, descriptor, sizeof *memo, 0, 0, 0, 0) == 0) {
        memo = core_map_shared(descriptor, sizeof *memo);
    }
}

void memo_before_exec(Inherited *inherited)
{
    if (memo) {
        core_keep_across_exec(descriptor);
        inherited->memo = descriptor;
    }
}

void *memo_find(ULong question, SizeT size)
{
    question |= 1;
    size = VG_ROUNDUP(size, sizeof(ULong));
    for (UInt i = 0; memo && i < MOST_PROBES; i++) {
        Entry *entry = &memo->entries[((question >> 32) + i) % QUESTIONS];

        if (!entry->question) {
            __sync_bool_compare_and_swap(&entry->question, 0, question);
        }
        if (entry->question == question && !entry->answer) {
            __sync_bool_compare_and_swap(&entry->answer, 0,
                                         __sync_fetch_and_add(&memo->used, size) + sizeof(ULong));
        }
        if (entry->question == question) {
            ULong answer = entry->answer;

            return answer < ANSWER_BYTES - size ? memo->answers + answer : NULL;
        }
    }
    return NULL;
}

typedef struct {
    const HChar *name;
    UInt number;
} Recent;

UInt memo_number_of(const HChar *name)
{
    static Recent recents[RECENT_NAMES];
    Recent *recent = &recents[hash_word(0, (UWord)name) % RECENT_NAMES];

    if (recent->name != name) {
        SizeT size = name ? VG_(strlen)(name) + 1 : 0;
        HChar *copy =
            name ? memo_find(hash_word(hash_bytes(HASH_START, name, size), 0), size) : NULL;

        *recent = (Recent){name, copy ? (HChar *)VG_(memcpy)(copy, name, size) - memo->answers : 0};
    }
    return recent->number;
}

const HChar *memo_name(UInt number)
{
    static Recent recents[RECENT_NAMES];
    Recent *recent = &recents[number / sizeof(ULong) % RECENT_NAMES];

    if (recent->number != number) {
        const HChar *text = memo->answers + MIN(number, ANSWER_BYTES);
        SizeT length = 0;

        while (text + length < memo->answers + ANSWER_BYTES && text[length]) {
            length++;
        }
        *recent = (Recent){number ? name_prefix(text, length) : NULL, number};
    }
    return recent->name;
}
