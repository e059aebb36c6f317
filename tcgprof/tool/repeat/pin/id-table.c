/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/id-table.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "valgrind/core.h"

/* For a million processes. Only the pages that are used take memory. */
#define MOST_BYTES (48UL << 20)
#define LIMIT_OF_FILE_SIZE 1 /* RLIMIT_FSIZE */

/* A process has a row from its parent, one from itself, and one when it ends. */
typedef struct {
    IdPair ids;
    ULong ended_ns;
} Row;

typedef struct {
    ULong latest_clock_ns;
    Long taken; /* it goes on past the capacity */
    Row rows[];
} Table;

static Int descriptor = -1;
static Table *table;
static Long capacity;
static Long first_living; /* no process before this row is */

/* Takes `fd`, and puts it where the program does not see it. */
static void adopt(Int fd)
{
    struct vg_stat status;

    descriptor = core_hide_descriptor(fd);
    if (VG_(fstat)(descriptor, &status) == 0 && status.size >= (Long)sizeof *table) {
        table = core_map_shared(descriptor, status.size);
        capacity = (Long)((status.size - sizeof *table) / sizeof(Row));
    }
}

Bool id_table_inherit(const Inherited *inherited)
{
    if (inherited->id_table) {
        adopt((Int)inherited->id_table);
    }
    first_living = (Long)inherited->first_living;
    return table != NULL;
}

void id_table_hand_down(Inherited *inherited)
{
    if (table) {
        core_keep_across_exec(descriptor);
        inherited->id_table = descriptor;
        inherited->first_living = first_living;
    }
}

void id_table_create(const XArray *pairs)
{
    struct vki_rlimit limit = {0};

    if (descriptor >= 0) {
        return;
    }
    /* A file past that limit would raise SIGXFSZ. */
    core_syscall(__NR_getrlimit, LIMIT_OF_FILE_SIZE, (UWord)&limit, 0, 0, 0, 0);
    Long fd = core_syscall(__NR_memfd_create, (UWord) "tcgprof", 0, 0, 0, 0, 0);
    if (fd >= 0) {
        core_syscall(__NR_ftruncate, fd, MIN(MOST_BYTES, limit.rlim_cur), 0, 0, 0, 0);
        adopt((Int)fd);
    }
    for (first_living = 0; first_living < array_size(pairs); first_living++) {
        id_table_add(*(const IdPair *)VG_(indexXA)(pairs, first_living));
    }
}

static Long row_count(void)
{
    return table ? MIN(table->taken, capacity) : 0;
}

void id_table_note_end(IdPair pair, ULong clock_ns)
{
    Long index = table ? __sync_fetch_and_add(&table->taken, 1) : 0;

    if (table && index < capacity) {
        table->rows[index] = (Row){pair, clock_ns};
    }
}

void id_table_add(IdPair pair)
{
    id_table_note_end(pair, 0);
}

Bool id_table_find(Int id, Bool is_real, IdPair *found)
{
    for (Long i = row_count() - 1; i >= 0; i--) {
        IdPair pair = table->rows[i].ids;

        if (id == (is_real ? pair.real : pair.virtual) && pair.real && pair.virtual) {
            *found = pair;
            return True;
        }
    }
    return False;
}

ULong id_table_end_of(Int virtual_id)
{
    for (Long i = row_count() - 1; i >= 0; i--) {
        if (table->rows[i].ids.virtual == virtual_id && table->rows[i].ended_ns) {
            return table->rows[i].ended_ns;
        }
    }
    return 0;
}

Bool id_table_has_living(void)
{
    for (; first_living < row_count(); first_living++) {
        /* A row that is taken but still empty is being written by a living process. */
        Int real = table->rows[first_living].ids.real;

        if (!real || core_syscall(__NR_kill, real, 0, 0, 0, 0, 0) != -VKI_ESRCH) {
            return True;
        }
    }
    return False;
}

ULong id_table_share_clock(ULong clock_ns)
{
    ULong latest = table ? table->latest_clock_ns : clock_ns;

    while (latest < clock_ns &&
           !__sync_bool_compare_and_swap(&table->latest_clock_ns, latest, clock_ns)) {
        latest = table->latest_clock_ns;
    }
    return MAX(latest, clock_ns);
}
