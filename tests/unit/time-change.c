/* The statistics of `check --time`, on fixed numbers. */
#include "unit.h"

#include <math.h>

#include "check/time-change.h"

static TimePairs pairs_of(const double *logarithms, guint count)
{
    TimePairs pairs = {0};

    for (guint i = 0; i < count; i++) {
        time_pairs_add(&pairs, 2 + i, (2 + i) * exp(logarithms[i]));
    }
    return pairs;
}

/* The mean is 0.1 and its standard error 0.01 / sqrt(2). Tables give t = 2.776. */
static void test_interval(void)
{
    TimePairs pairs = pairs_of((const double[]){0.08, 0.09, 0.10, 0.11, 0.12}, 5);
    TimeChange change = time_pairs_change(&pairs);

    g_assert_cmpfloat_with_epsilon(change.percent, 10.517, 0.001);
    g_assert_cmpfloat_with_epsilon(change.low, 8.369, 0.002);
    g_assert_cmpfloat_with_epsilon(change.high, 12.708, 0.002);
    g_assert_false(time_pairs_suffice(&pairs));
}

static void test_findings(void)
{
    g_assert_cmpstr(time_change_finding((TimeChange){3, 1, 5}), ==, "slower");
    g_assert_cmpstr(time_change_finding((TimeChange){-3, -5, -1}), ==, "faster");
    g_assert_cmpstr(time_change_finding((TimeChange){3, -1, 7}), ==, "cannot tell");
    g_assert_cmpstr(time_change_finding((TimeChange){0.3, 0.2, 0.4}), ==, "cannot tell");
}

/* How many of 1,000 trials find a change, when each run is up to 20% longer by chance. */
static guint count_findings(double ratio)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    guint found = 0;

    for (guint trial = 0; trial < 1000; trial++) {
        TimePairs pairs = {0};

        while (pairs.count < 40 && !time_pairs_suffice(&pairs)) {
            double old = g_rand_double_range(chance, 1, 1.2);

            time_pairs_add(&pairs, old, ratio * g_rand_double_range(chance, 1, 1.2));
        }
        found += !g_str_equal(time_change_finding(time_pairs_change(&pairs)), "cannot tell");
    }
    return found;
}

static void test_noise(void)
{
    g_assert_cmpuint(count_findings(1), <=, 50);
    g_assert_cmpuint(count_findings(1.1), >=, 990);
}

void add_time_change_tests(void)
{
    g_test_add_func("/time/the-interval-is-students", test_interval);
    g_test_add_func("/time/a-finding-needs-the-whole-interval", test_findings);
    g_test_add_func("/time/noise-is-seldom-a-change-and-a-tenth-nearly-always", test_noise);
}
