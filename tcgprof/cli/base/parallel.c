/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/parallel.h"

typedef struct Loop {
    ParallelWork work;
    gpointer data;
    guint count;
    gint next;
} Loop;

static gpointer take_turns(gpointer data)
{
    Loop *loop = data;

    for (guint index; (index = (guint)g_atomic_int_add(&loop->next, 1)) < loop->count;) {
        loop->work(index, loop->data);
    }
    return NULL;
}

/* A GThreadPool would keep its threads, and one of them might take a signal or see a fork. */
void parallel_for(guint count, ParallelWork work, gpointer data)
{
    Loop loop = {work, data, count, 0};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    for (guint i = 1; i < MIN(count, g_get_num_processors()); i++) {
        g_ptr_array_add(threads, g_thread_new("worker", take_turns, &loop));
    }
    take_turns(&loop);
    while (threads->len > 0) {
        g_thread_join(g_ptr_array_steal_index(threads, threads->len - 1));
    }
}
