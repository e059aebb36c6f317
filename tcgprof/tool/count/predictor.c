/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/predictor.h"

Predictor predictor = {.next_counter = {0, 2, 0, 4, 2, 6, 4, 6},
                       .is_miss = {0, 1, 0, 1, 1, 0, 1, 0}};
