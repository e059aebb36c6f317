/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/id-table.h"

#include "pub_tool_libcfile.h"

#include "valgrind/core.h"

#define PAIRS_PER_READ 128
#define LIMIT_OF_FILE_SIZE 1 /* RLIMIT_FSIZE */

static Int table = -1;
static Long first_living; /* no process before this index is */

/* Takes `fd`, and puts it where the program does not see it. */
static void adopt(Long fd)
{
    if (fd >= 0) {
        table = core_private_copy((Int)fd);
        VG_(close)((Int)fd);
    }
}

Bool id_table_inherit(const Inherited *inherited)
{
    adopt(inherited->id_table ? (Long)inherited->id_table : -1);
    first_living = (Long)inherited->first_living;
    return table >= 0;
}

void id_table_hand_down(Inherited *inherited)
{
    if (table >= 0 && core_traces_children()) {
        core_syscall(__NR_fcntl, table, VKI_F_SETFD, 0, 0, 0, 0);
        inherited->id_table = table;
        inherited->first_living = first_living;
    }
}

void id_table_create(const XArray *pairs)
{
    if (table >= 0) {
        return;
    }
    adopt(core_syscall(__NR_memfd_create, (UWord) "tcgprof", 0, 0, 0, 0, 0));
    core_syscall(__NR_fcntl, table, VKI_F_SETFL, VKI_O_APPEND, 0, 0, 0);
    for (first_living = 0; first_living < array_size(pairs); first_living++) {
        id_table_add(*(const IdPair *)VG_(indexXA)(pairs, first_living));
    }
}

void id_table_add(IdPair pair)
{
    struct vki_rlimit limit = {0};

    /* A write past that limit would raise SIGXFSZ. */
    core_syscall(__NR_getrlimit, LIMIT_OF_FILE_SIZE, (UWord)&limit, 0, 0, 0, 0);
    if (table >= 0 &&
        limit.rlim_cur > (UWord)core_syscall(__NR_lseek, table, 0, VKI_SEEK_END, 0, 0, 0)) {
        VG_(write)(table, &pair, sizeof pair);
    }
}

static Long read_pairs(IdPair *pairs, Long index, Long most)
{
    Long bytes = core_syscall(__NR_pread64, table, (UWord)pairs, most * sizeof *pairs,
                              index * sizeof *pairs, 0, 0);

    return MAX(bytes, 0) / (Long)sizeof *pairs;
}

Bool id_table_find(Int id, Bool is_real, IdPair *found)
{
    IdPair pairs[PAIRS_PER_READ] = {{0}};
    Bool is_found = False;

    for (Long at = 0, count; table >= 0 && (count = read_pairs(pairs, at, PAIRS_PER_READ));
         at += count) {
        for (Long i = 0; i < count; i++) {
            if (id == (is_real ? pairs[i].real : pairs[i].virtual)) {
                *found = pairs[i];
                is_found = True;
            }
        }
    }
    return is_found;
}

Bool id_table_has_living(void)
{
    for (IdPair pair = {0}; table >= 0 && read_pairs(&pair, first_living, 1); first_living++) {
        if (core_syscall(__NR_kill, pair.real, 0, 0, 0, 0, 0) != -VKI_ESRCH) {
            return True;
        }
    }
    return False;
}
