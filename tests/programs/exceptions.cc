// Throws 20 exceptions through six frames. Builds for any target.
#include <cstdio>

#include "program.h"

namespace shapes
{
volatile int destroyed;

struct Guard {
    NAMED ~Guard()
    {
        destroyed = destroyed + 1;
    }
};

template <typename T> NAMED void thrower(T depth)
{
    Guard guard;

    if (depth == 0) {
        throw 1;
    }
    thrower(depth - 1);
}

NAMED int afterwards(int caught)
{
    return std::printf("caught %d, destroyed %d\n", caught, destroyed);
}
} // namespace shapes

int main()
{
    int caught = 0;

    for (int i = 0; i < 20; i++) {
        try {
            shapes::thrower(5);
        } catch (int value) {
            caught += value;
        }
    }
    return shapes::afterwards(caught) < 0;
}
