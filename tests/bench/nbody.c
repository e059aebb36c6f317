/* Gravity between bodies in double precision: QEMU's floating-point helpers. SIZE is time steps. */
#include "bench.h"

#include <math.h>

enum {
    BODIES = 16,
    AXES = 3
};

typedef struct {
    double position[AXES];
    double velocity[AXES];
    double mass;
} Body;

static Body bodies[BODIES];
static const double TIME_STEP = 1e-4;
/* Keeps orbits smooth, so that targets which round differently do not drift apart. */
static const double SOFTENING = 4.0;

static NAMED void attract(Body *a, Body *b)
{
    double offset[AXES];
    double square = SOFTENING;

    for (int axis = 0; axis < AXES; axis++) {
        offset[axis] = b->position[axis] - a->position[axis];
        square += offset[axis] * offset[axis];
    }
    double pull = TIME_STEP / (square * sqrt(square));
    for (int axis = 0; axis < AXES; axis++) {
        a->velocity[axis] += offset[axis] * pull * b->mass;
        b->velocity[axis] -= offset[axis] * pull * a->mass;
    }
}

static NAMED void advance(void)
{
    for (int i = 0; i < BODIES; i++) {
        for (int j = i + 1; j < BODIES; j++) {
            attract(&bodies[i], &bodies[j]);
        }
        for (int axis = 0; axis < AXES; axis++) {
            bodies[i].position[axis] += bodies[i].velocity[axis] * TIME_STEP;
        }
    }
}

int main(int argc, char **argv)
{
    long steps = size_argument(argc, argv);
    uint32_t checksum = 0;

    for (int i = 0; i < BODIES; i++) {
        bodies[i].mass = 1 + next_random() % 8;
        for (int axis = 0; axis < AXES; axis++) {
            bodies[i].position[axis] = next_random() % 1024 / 128.0;
        }
    }
    for (long step = 0; step < steps; step++) {
        advance();
    }
    for (int i = 0; i < BODIES; i++) {
        checksum = mix(checksum, (uint32_t)lround(bodies[i].velocity[0] * 1e6));
    }
    return print_checksum(checksum);
}
