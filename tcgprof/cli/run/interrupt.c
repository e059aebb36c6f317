/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/interrupt.h"

#include <signal.h>

#include "table/terminal.h"

/* `timeout`, for one, sends its signal both to us and to our group. */
#define SAME_INTERRUPTION_US (G_USEC_PER_SEC / 4)

#define PATIENCE_US (2 * G_USEC_PER_SEC)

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

/* Says once what is being waited for, when that has taken a while. */
static void explain_wait(gint64 since, const char *text, gboolean *has_said)
{
    if (!*has_said && g_get_monotonic_time() - since > PATIENCE_US) {
        progress_clear();
        print_note("%s", text);
        *has_said = TRUE;
    }
}

const RunResult *run_finish(Run *run)
{
    gint64 start = g_get_monotonic_time();
    gint64 interrupted = 0;
    gint64 first_ended = 0;
    gboolean has_said[2] = {FALSE, FALSE};
    sig_atomic_t n_handled = n_caught;

    while (run_wait_any(&run, 1, PROGRESS_INTERVAL_MS) < 0) {
        gint64 now = g_get_monotonic_time();
        if (n_caught != n_handled && !interrupted) {
            interrupted = now;
            run_signal(run,
                       is_from_terminal ? 0 : last_signal); /* which tells the command itself */
        } else if (n_caught != n_handled && now - interrupted > SAME_INTERRUPTION_US) {
            run_signal(run, SIGKILL);
        }
        n_handled = n_caught;
        first_ended = run->result.has_survivors && !first_ended ? now : first_ended;
        if (interrupted) {
            explain_wait(interrupted,
                         "the command has been told to end, and is still running; interrupt again "
                         "to kill it, which loses the counts of the processes that are left",
                         &has_said[0]);
            progress_show("[stopping; interrupt again to kill]");
            continue;
        }
        if (first_ended) {
            explain_wait(first_ended,
                         "the command has ended, but processes that it started have not; waiting "
                         "for them, or for an interrupt",
                         &has_said[1]);
        }
        if (now - start >= G_USEC_PER_SEC) {
            progress_show("[recording: %d s]", (int)((now - start) / G_USEC_PER_SEC));
        }
    }
    progress_clear();
    return &run->result;
}
