/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/observer.h"

/* FunctionCode has a bit for each. */
#define MOST_OBSERVERS 8

const Observer *observers[MOST_OBSERVERS + 1];

void observer_add(const Observer *observer)
{
    static UInt count;

    tl_assert(count < MOST_OBSERVERS);
    observers[count++] = observer;
}
