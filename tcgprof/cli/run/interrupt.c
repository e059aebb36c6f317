/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/interrupt.h"

#include <signal.h>

#include "table/terminal.h"

/* `timeout`, for one, sends its signal both to us and to our group. */
#define SAME_INTERRUPTION_US (G_USEC_PER_SEC / 4)

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction usual_actions[G_N_ELEMENTS(signals)];
static gboolean is_catching;

static volatile sig_atomic_t last_signal;
static volatile sig_atomic_t n_caught;
static volatile sig_atomic_t is_from_terminal;

static void note_signal(int signal, siginfo_t *information, void *context G_GNUC_UNUSED)
{
    last_signal = signal;
    is_from_terminal = signal == SIGINT && information->si_code == SI_KERNEL;
    n_caught++;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    for (guint i = 0; !is_catching && i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], NULL, &usual_actions[i]);
        if (usual_actions[i].sa_handler != SIG_IGN) { /* as under nohup */
            sigaction(signals[i], &action, NULL);
        }
    }
    is_catching = TRUE;
}

void interrupt_release(void)
{
    for (guint i = 0; is_catching && i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &usual_actions[i], NULL);
    }
    is_catching = FALSE;
}

int interrupt_signal(void)
{
    return last_signal;
}

const RunResult *run_finish(Run *run)
{
    gint64 start = g_get_monotonic_time();
    gint64 interrupted = 0;
    sig_atomic_t n_handled = n_caught;

    while (run_wait_any(&run, 1, PROGRESS_INTERVAL_MS) < 0) {
        gint64 now = g_get_monotonic_time();
        if (n_caught != n_handled && !interrupted) {
            interrupted = now;
            if (!is_from_terminal) { /* which has told the command itself */
                run_signal(run, last_signal);
            }
        } else if (n_caught != n_handled && now - interrupted > SAME_INTERRUPTION_US) {
            run_signal(run, SIGKILL);
        }
        n_handled = n_caught;
        if (interrupted) {
            progress_show("[stopping; interrupt again to kill]");
        } else if (now - start >= G_USEC_PER_SEC) {
            progress_show("[recording: %d s]", (int)((now - start) / G_USEC_PER_SEC));
        }
    }
    progress_clear();
    return &run->result;
}
