/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "table/screen.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The alternate screen, the cursor, and wrapping at the right edge. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[?7h\033[?25h\033[?1049l"
#define CLEAR "\033[H\033[J"

#define USUAL_ROWS 24

gboolean screen_open(Screen *screen)
{
    static char buffer[1 << 16]; /* a picture goes out in one write, so it does not flicker */

    if (!isatty(STDOUT_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0 ||
        tcgetattr(STDIN_FILENO, &screen->usual) != 0) {
        return FALSE;
    }
    struct termios raw = screen->usual;
    raw.c_lflag &= ~(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 0;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    g_unsetenv("COLUMNS"); /* tables would keep to it after a resize */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fputs(ENTER, stdout);
    screen->is_open = TRUE;
    screen_resized(screen);
    return TRUE;
}

void screen_close(Screen *screen)
{
    if (screen->is_open) {
        fputs(LEAVE, stdout);
        fflush(stdout);
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &screen->usual);
        screen->is_open = FALSE;
    }
}

gboolean screen_resized(Screen *screen)
{
    struct winsize size = {0};

    if (!screen->is_open) {
        return FALSE;
    }
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    guint n_rows = size.ws_row ? size.ws_row : USUAL_ROWS;
    gboolean differs = n_rows != screen->n_rows || size.ws_col != screen->n_columns;
    screen->n_rows = n_rows;
    screen->n_columns = size.ws_col;
    return differs;
}

char screen_key(const Screen *screen)
{
    char key;

    return screen->is_open && read(STDIN_FILENO, &key, 1) == 1 ? key : 0;
}

void screen_begin(const Screen *screen)
{
    fputs(screen->is_open ? CLEAR : "", stdout);
}

void screen_end(const Screen *screen)
{
    fputs(screen->is_open ? "" : "\n", stdout);
    fflush(stdout);
}
