/* What the programs that are lists of cases share. */
#ifndef CASES_H
#define CASES_H

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "work.h"

typedef struct {
    const char *name;
    void (*run)(void);
} Case;

/* The sender of the last signal that was handled. */
static volatile pid_t sender;

static inline void note_sender(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    sender = info->si_pid;
}

static inline void handle(int number)
{
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO};

    CHECK(sigaction(number, &action, NULL) == 0);
}

static inline sigset_t only(int number)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static inline pthread_t start(void *(*function)(void *))
{
    pthread_t thread;

    CHECK(pthread_create(&thread, NULL, function, NULL) == 0);
    return thread;
}

static inline void join(pthread_t thread)
{
    CHECK(pthread_join(thread, NULL) == 0);
}

/* Runs the cases that the arguments name. The list ends in a null name. */
static inline int run_cases(const Case *cases, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const Case *found = cases;

        while (strcmp(found->name, argv[i]) != 0) {
            found++;
            CHECK(found->name);
        }
        found->run();
        printf("%s%s", found->name, i + 1 < argc ? " " : "\n");
        fflush(stdout);
    }
    return 0;
}

#endif
