/* Usage: seeded SOURCE... Takes a seed from each source, and prints it and the work it leads to. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

static uint64_t from_clock(void)
{
    return now(CLOCK_REALTIME);
}

static uint64_t from_old_clocks(void)
{
    struct timeval day;

    CHECK(gettimeofday(&day, NULL) == 0);
    return day.tv_usec + time(NULL);
}

static uint64_t from_cpu_time(void)
{
    struct rusage usage;
    struct tms ticks;

    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_utime.tv_usec + times(&ticks) + now(CLOCK_THREAD_CPUTIME_ID) + clock();
}

static uint64_t from_getrandom(void)
{
    uint64_t seed;

    CHECK(getrandom(&seed, sizeof seed, 0) == sizeof seed);
    return seed;
}

static uint64_t from_descriptor(int fd)
{
    uint64_t seed = 0;
    unsigned char bytes[256];
    ssize_t size = read(fd, bytes, sizeof bytes);

    CHECK(size > 0);
    for (ssize_t i = 0; i < size; i++) {
        seed = seed * 31 + bytes[i];
    }
    return seed;
}

static uint64_t from_urandom(void)
{
    return from_descriptor(open("/dev/urandom", O_RDONLY));
}

static uint64_t from_uptime(void)
{
    return from_descriptor(open("/proc/uptime", O_RDONLY));
}

static uint64_t from_stdin(void)
{
    return from_descriptor(0);
}

static uint64_t from_auxv(void)
{
    uint64_t seed;

    memcpy(&seed, (const void *)getauxval(AT_RANDOM), sizeof seed);
    return seed;
}

static uint64_t from_pid(void)
{
    return getpid();
}

static uint64_t from_cpus(void)
{
    cpu_set_t cpus;

    CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    CHECK(CPU_COUNT(&cpus) == get_nprocs());
    return CPU_COUNT(&cpus);
}

static uint64_t from_memory(void)
{
    return get_phys_pages() * getpagesize();
}

static void print_seed(const char *name, uint64_t seed)
{
    printf("%s %llu %llu\n", name, (unsigned long long)seed, (unsigned long long)work(seed));
    fflush(stdout);
}

static uint64_t from_child(void)
{
    pid_t child = fork();

    if (child == 0) {
        print_seed("child-pid", getpid());
        print_seed("child-parent", getppid());
        print_seed("child-getrandom", from_getrandom());
        _exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    return child;
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    signals += number;
}

static uint64_t from_raise(void)
{
    signal(SIGUSR1, count_signal);
    raise(SIGUSR1);
    return signals;
}

static uint64_t from_timer(void)
{
    uint64_t spins = 0;

    signal(SIGALRM, count_signal);
    ualarm(20000, 0);
    while (!signals) {
        spins++;
    }
    return spins;
}

/* Sleeps for an hour, then polls the clock for 5 ms. Gives the number of polls. */
static uint64_t from_long_sleep(void)
{
    int64_t start = now(CLOCK_MONOTONIC);
    uint64_t polls = 0;

    CHECK(sleep_for(3600 * SECOND) == 0);
    CHECK(now(CLOCK_MONOTONIC) - start >= 3600 * SECOND);
    while (now(CLOCK_MONOTONIC) - start < 3600 * SECOND + 5 * MS) {
        polls++;
    }
    return polls;
}

#ifdef __x86_64__
static uint64_t from_rdtsc(void)
{
    return __builtin_ia32_rdtsc();
}

static uint64_t from_rdrand(void)
{
    uint64_t seed;

    __asm__ volatile("1: rdrand %0; jnc 1b" : "=r"(seed) : : "cc");
    return seed;
}
#endif

static const struct {
    const char *name;
    uint64_t (*read)(void);
} sources[] = {
    {"clock", from_clock},
    {"old-clocks", from_old_clocks},
    {"cpu-time", from_cpu_time},
    {"getrandom", from_getrandom},
    {"urandom", from_urandom},
    {"uptime", from_uptime},
    {"stdin", from_stdin},
    {"auxv", from_auxv},
    {"pid", from_pid},
    {"cpus", from_cpus},
    {"memory", from_memory},
    {"child", from_child},
    {"raise", from_raise},
    {"timer", from_timer},
    {"long-sleep", from_long_sleep},
#ifdef __x86_64__
    {"rdtsc", from_rdtsc},
    {"rdrand", from_rdrand},
#endif
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        size_t source = 0;

        while (strcmp(sources[source].name, argv[i]) != 0) {
            source++;
            CHECK(source < sizeof sources / sizeof *sources);
        }
        print_seed(argv[i], sources[source].read());
    }
    return 0;
}
