/* Four threads share a work queue. Prints the sum of the results, then who did each job. */
#include <pthread.h>

#include "work.h"

#define THREADS 4
#define JOBS 120
#define ROOM 16

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_job = PTHREAD_COND_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER;
static int added;
static int taken;
static uint64_t sum;
static char done_by[JOBS + 1];

static void *worker(void *name)
{
    pthread_mutex_lock(&lock);
    while (taken < JOBS) {
        if (taken == added) {
            struct timespec limit = timespec_of(now(CLOCK_REALTIME) + MS);

            pthread_cond_timedwait(&has_job, &lock, &limit);
            continue;
        }

        int job = taken++;

        pthread_cond_signal(&has_room);
        pthread_mutex_unlock(&lock);

        uint64_t result = work(job);

        pthread_mutex_lock(&lock);
        sum += work(result);
        done_by[job] = *(const char *)name;
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void)
{
    static char names[] = "abcd";
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, worker, &names[i]) == 0);
    }
    for (int job = 0; job < JOBS; job++) {
        pthread_mutex_lock(&lock);
        while (added - taken == ROOM) {
            pthread_cond_wait(&has_room, &lock);
        }
        added++;
        pthread_cond_broadcast(&has_job);
        pthread_mutex_unlock(&lock);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    printf("%llu\n%s\n", (unsigned long long)sum, done_by);
    return 0;
}
