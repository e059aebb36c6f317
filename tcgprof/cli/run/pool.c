/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/pool.h"

#include "run/interrupt.h"
#include "table/terminal.h"

gboolean pool_run(const Pool *pool)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new(); /* the number of each run */
    gboolean goes_on = TRUE;

    g_assert(pool->n_at_once > 0);
    for (guint next = 0; goes_on && (next < pool->n_jobs || runs->len > 0);) {
        if (next < pool->n_jobs && runs->len < pool->n_at_once) {
            g_autoptr(GError) error = NULL;
            Run *run = pool->start(pool->data, next, &error);
            if (run) {
                g_ptr_array_add(runs, run);
                g_ptr_array_add(jobs, GUINT_TO_POINTER(next));
            }
            goes_on = run || pool->finish(pool->data, next, NULL, error);
            next++;
            continue;
        }
        pool->show(pool->data, GPOINTER_TO_UINT(jobs->pdata[0]));
        int index = run_wait_any((Run *const *)runs->pdata, runs->len, PROGRESS_INTERVAL_MS);
        goes_on = !interrupt_signal();
        if (goes_on && index >= 0) {
            guint job = GPOINTER_TO_UINT(g_ptr_array_steal_index(jobs, index));
            goes_on = pool->finish(pool->data, job, g_ptr_array_steal_index(runs, index), NULL);
        }
    }
    progress_clear();
    return goes_on;
}
