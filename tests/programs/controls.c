/* Three stages with known costs, for the options and requests that say when to count. */
#include <valgrind/callgrind.h>
#include <unistd.h>

#include "program.h"
#include "spin.h"

static NAMED void set_up(void)
{
    spin_100();
    NO_TAIL_CALL();
}

/* Calls itself once, and so runs spin_2000 twice. */
static NAMED void work(int again)
{
    if (again) {
        work(0);
    }
    spin_2000();
    NO_TAIL_CALL();
}

static NAMED void tear_down(void)
{
    spin_30000();
    NO_TAIL_CALL();
}

/* Tells the test that it is waiting, and waits for a byte. */
static void wait_for_test(void)
{
    char byte;

    printf("%d\n", getpid());
    fflush(stdout);
    if (read(0, &byte, 1) != 1) {
        _exit(1);
    }
}

static void request(char letter)
{
    switch (letter) {
    case 'd':
        CALLGRIND_DUMP_STATS;
        break;
    case 'l':
        CALLGRIND_DUMP_STATS_AT("a label\nevents: Xx");
        break;
    case 'z':
        CALLGRIND_ZERO_STATS;
        break;
    case 't':
        CALLGRIND_TOGGLE_COLLECT;
        break;
    case '+':
        CALLGRIND_START_INSTRUMENTATION;
        break;
    case '-':
        CALLGRIND_STOP_INSTRUMENTATION;
        break;
    case 'w':
        wait_for_test();
        break;
    default:
        break;
    }
}

/* The argument's two letters are what to do before and after work(). */
int main(int argc, char **argv)
{
    const char *letters = argc > 1 ? argv[1] : "..";

    set_up();
    request(letters[0]);
    work(1);
    request(letters[1]);
    tear_down();
    return 0;
}
