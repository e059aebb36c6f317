/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof watch: where is it going right now? */
#include "commands/arguments.h"

#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "report/live.h"
#include "run/interrupt.h"
#include "run/snapshot.h"
#include "table/screen.h"

#define TICK_MS 50
#define SHORTEST_INTERVAL_SECONDS 0.1
#define PATIENCE_SECONDS 2 /* for a snapshot, before the view says that it is waiting */
#define GRACE_SECONDS 10   /* for the command to end when asked, before it is killed */
#define LINES_WITHOUT_SCREEN 22

static const Syntax syntax = {
    .operands = "-- COMMAND...",
    .summary =
        "Show the phases and the costliest functions while a command runs, and save its profile\n"
        "when it ends. Keys: f host functions, h helpers, g guest functions, w the whole run\n"
        "or the last interval, q stop. The command has no input, and its output is shown at\n"
        "the end. Without a terminal, each view is printed after the last.",
    .examples =
        "  tcgprof watch -- qemu-x86_64 ./prog\n"
        "  tcgprof watch --by guest --interval 0.5 --duration 30 -- qemu-aarch64 ./server\n",
    .takes = TAKES_RUN,
};

static const char *const view_names[] = {"function", "helper", "guest"};
static const Key *const view_groups[] = {BY_FUNCTION, BY_HELPER, BY_GUEST};

typedef struct Watch {
    RunSpec spec;
    double interval_seconds;
    double duration_seconds; /* 0 for no end */
    Run *run;
    Run *request; /* for a snapshot, or NULL */
    GTimer *timer;
    double asked_seconds; /* when the last request began or was answered */
    gboolean is_stopping;
    double stopped_seconds;
    Screen screen;
    LiveView view;
    gboolean is_stale;
} Watch;

static double now(const Watch *watch)
{
    return g_timer_elapsed(watch->timer, NULL);
}

/* The first time politely, so that the tool writes its profile. */
static void stop(Watch *watch)
{
    run_signal(watch->run, watch->is_stopping ? SIGKILL : SIGTERM);
    watch->is_stopping = TRUE;
    watch->stopped_seconds = now(watch);
}

static void take_keys(Watch *watch)
{
    for (char key; (key = screen_key(&watch->screen));) {
        for (guint i = 0; i < G_N_ELEMENTS(view_names); i++) {
            watch->view.by = key == view_names[i][0] ? view_groups[i] : watch->view.by;
        }
        watch->view.is_whole_run ^= key == 'w';
        if (key == 'q' || key == KEY_CONTROL_C) {
            stop(watch);
        }
        watch->is_stale = TRUE;
    }
}

static void take_snapshot(Watch *watch)
{
    LiveView *view = &watch->view;
    Profile *profile = snapshot_read(watch->run);

    g_clear_pointer(&watch->request, run_free);
    watch->asked_seconds = now(watch);
    if (profile) {
        g_clear_pointer(&view->earlier, profile_free);
        view->earlier = view->latest;
        view->earlier_seconds = view->latest_seconds;
        view->latest = profile;
        view->latest_seconds = now(watch);
        watch->is_stale = TRUE;
    }
}

static const char *describe_state(const Watch *watch)
{
    if (watch->is_stopping) {
        return "stopping (q again kills it, and loses the profile)";
    }
    if (watch->request && now(watch) - watch->asked_seconds > PATIENCE_SECONDS) {
        return "blocked or starting";
    }
    return watch->view.latest ? "running" : "starting";
}

static void draw(Watch *watch)
{
    Screen *screen = &watch->screen;
    const char *state = describe_state(watch);

    watch->is_stale |= screen_resized(screen) || (screen->is_open && state != watch->view.state);
    watch->view.state = state;
    if (watch->is_stale) {
        screen_begin(screen);
        live_write(&watch->view, screen->is_open ? screen->n_rows - 1 : LINES_WITHOUT_SCREEN,
                   stdout);
        screen_end(screen);
        watch->is_stale = FALSE;
    }
}

static gboolean is_time_to_stop(const Watch *watch)
{
    if (watch->is_stopping) {
        return now(watch) - watch->stopped_seconds > GRACE_SECONDS;
    }
    return interrupt_signal() || (watch->duration_seconds && now(watch) >= watch->duration_seconds);
}

/* Until the command has ended, or vgdb cannot be started. */
static gboolean follow(Watch *watch, GError **error)
{
    while (!watch->run->is_finished) {
        if (!watch->request && !watch->is_stopping &&
            now(watch) - watch->asked_seconds >= watch->interval_seconds) {
            watch->asked_seconds = now(watch);
            watch->request = snapshot_request(watch->run, &watch->spec, error);
            if (!watch->request) {
                return FALSE;
            }
        }
        draw(watch);
        if (run_wait_any((Run *[]){watch->run, watch->request}, 2, TICK_MS) == 1) {
            take_snapshot(watch);
        }
        take_keys(watch);
        if (is_time_to_stop(watch)) {
            stop(watch);
        }
    }
    return TRUE;
}

static int save(const Watch *watch, const char *path)
{
    const RunResult *result = &watch->run->result;
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = NULL;

    if (!run_save_somewhere(watch->run, path, NULL, &profile, &error)) {
        int status = report_error(error);
        return !profile && result->signal ? STATUS_COMMAND_FAILED : status;
    }
    run_show_output(watch->run, stdout);
    g_autofree char *count = count_to_text(profile_total(profile, "Ir"));
    print_note("%ssaved %s: %s instructions", watch->is_stopping ? "stopped, and " : "", path,
               count);
    if (!watch->is_stopping) {
        note_noise(profile);
    }
    if (!watch->is_stopping && result->exit_status != 0 && run_lacks_room(watch->run)) {
        print_warning(RUN_LACKS_ROOM);
    }
    if (watch->is_stopping && profile_failed(profile)) {
        profile->ending = ENDING_DUMP; /* our own signal deserves no warning */
    }
    warn_about_profile(profile);
    return watch->is_stopping || result->exit_status == 0 ? STATUS_OK : STATUS_COMMAND_FAILED;
}

static int watch_command(Watch *watch, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GTimer) timer = g_timer_new();

    interrupt_catch();
    g_autoptr(Run) run = file_check_writable(path, &error) ? run_start(&watch->spec, &error) : NULL;
    if (!run) {
        return report_error(error);
    }
    watch->run = run;
    watch->timer = timer;
    if (screen_open(&watch->screen)) {
        watch->view.keys = "f functions   h helpers   g guest   w whole run or interval   q stop";
    }
    gboolean has_ended = follow(watch, &error);
    screen_close(&watch->screen);
    g_clear_pointer(&watch->request, run_free);
    g_clear_pointer(&watch->view.earlier, profile_free);
    g_clear_pointer(&watch->view.latest, profile_free);
    return has_ended ? save(watch, path) : report_error(error);
}

int command_watch(int argc, char **argv)
{
    Watch watch = {.interval_seconds = 1};
    const char *by = NULL;
    const char *output = NULL;
    const GOptionEntry entries[] = {
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &by,
         "Start with function (the default), helper or guest", "KEY"},
        {"whole", 0, 0, G_OPTION_ARG_NONE, &watch.view.is_whole_run,
         "Start with the whole run, not the last interval", NULL},
        {"interval", 'i', 0, G_OPTION_ARG_DOUBLE, &watch.interval_seconds, "Time between views (1)",
         "SECONDS"},
        {"duration", 'd', 0, G_OPTION_ARG_DOUBLE, &watch.duration_seconds,
         "Stop the command after so long", "SECONDS"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Where to save the profile (" DEFAULT_PROFILE ")", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    if (arguments.n_operands > 0 || !arguments.command[0]) {
        return report_usage(&arguments, "put -- before the command: tcgprof watch -- COMMAND...");
    }
    if (!(watch.interval_seconds >= SHORTEST_INTERVAL_SECONDS && watch.duration_seconds >= 0)) {
        return report_usage(&arguments,
                            "--interval takes %g seconds or more, and --duration 0 or more",
                            SHORTEST_INTERVAL_SECONDS);
    }
    int view = choice_parse("--by", by, CHOICES(view_names), &error);
    if (view < 0) {
        return report_error(error);
    }
    g_autofree char *command = g_strjoinv(" ", arguments.command);
    watch.view.command = command;
    watch.view.by = view_groups[view];
    watch.spec = arguments_run_spec(&arguments);
    watch.spec.output = RUN_OUTPUT_CAPTURE;
    watch.spec.vgdb = VGDB_OURS;
    return watch_command(&watch, output ? output : DEFAULT_PROFILE);
}
