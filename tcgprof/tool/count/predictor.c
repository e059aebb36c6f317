/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/predictor.h"

Predictor predictor;

const PredictorRules predictor_rules = {.is_miss = {{0, 0, 1, 1}, {1, 1, 0, 0}},
                                        .next_counter = {{0, 0, 1, 2}, {1, 2, 3, 3}}};
