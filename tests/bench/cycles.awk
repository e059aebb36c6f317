# Usage: awk -v ghz=3.5 -v predictors=yes,history [-v pull=0] -f cycles.awk COUNTS TIMES
#
# Fits weights to the counts and times that tests/bench/cycles collected, and judges them. A guest's
# runs are always predicted with weights that were fitted without that guest.
#
# The fit is least squares on the relative errors, with no weight below zero. Some events are too
# rare in these guests to show their price, so each weight is also pulled towards a nominal one: to
# double it costs as much as a squared error of `pull` in one run.

BEGIN {
    n_terms = split("Ir Bcm Bim I1mr D1mr,D1mw ILmr,DLmr,DLmw", events)
    split("0.25 15 15 10 5 100", nominal)
    pull = pull == "" ? 0.01 : pull
}

FNR == NR {
    count[$1 " " $2 " " $3, $4, $5] = $6
    next
}

{
    run = $1 " " $2 " " $3
    if (!(run in small)) {
        runs[++n_runs] = run
        release[run] = $1
        guest[run] = $3
        small[run] = $4
    }
    large[run] = $4
    if (!((run, $4) in seconds) || $5 + $6 < seconds[run, $4]) {
        seconds[run, $4] = $5 + $6
    }
}

function fail(message) {
    print "cycles: " message >"/dev/stderr"
    exit 2
}

function abs(x) {
    return x < 0 ? -x : x
}

# Sets share[RUN, TERM] to the term's events for each cycle that the run really took.
function load(predictor, run, term, names, i, simulation) {
    for (run in small) {
        for (term = 1; term <= n_terms; term++) {
            simulation = events[term] ~ /^B/ ? predictor : "cache"
            share[run, term] = 0
            for (i = split(events[term], names, ","); i > 0; i--) {
                if (!((run, simulation, names[i]) in count)) {
                    fail("no count of " names[i] " for " run " (" simulation "): run the step count")
                }
                share[run, term] += count[run, simulation, names[i]] / cycles[run]
            }
        }
    }
}

# The estimate over the truth.
function ratio(run, used, term, sum) {
    for (term = 1; term <= used; term++) {
        sum += weight[term] * share[run, term]
    }
    return sum
}

# Sets the first `used` weights, one at a time until they rest, from every guest but `left_out`.
function fit(used, left_out, pass, term, i, run, top, bottom, step, moved) {
    for (term = 1; term <= used; term++) {
        weight[term] = nominal[term]
    }
    do {
        moved = 0
        for (term = 1; term <= used; term++) {
            bottom = used > 1 ? pull / nominal[term] ^ 2 : 0
            top = bottom * (nominal[term] - weight[term])
            for (i = 1; i <= n_runs; i++) {
                if (guest[run = runs[i]] != left_out) {
                    top += share[run, term] * (1 - ratio(run, used))
                    bottom += share[run, term] ^ 2
                }
            }
            step = bottom ? top / bottom : 0
            step = step < -weight[term] ? -weight[term] : step
            weight[term] += step
            moved += abs(step) / nominal[term]
        }
    } while (moved > 1e-7 && ++pass < 2000)
}

function weights_text(used, term, names, n, i, text) {
    for (term = 1; term <= used; term++) {
        n = split(events[term], names, ",")
        for (i = 1; i <= n; i++) {
            text = text (text ? "," : "") sprintf("%s=%.3f", names[i], weight[term])
        }
    }
    return text
}

# Prints a row of errors. A change is from the first release to another, for one target and guest.
function judge(title, used, i, run, first, got, error, sum, worst, pairs, change_sum, change_worst,
               agreed, real) {
    for (i = 1; i <= n_runs; i++) {
        fit(used, guest[run = runs[i]])
        got[run] = ratio(run, used)
        detail[run] = detail[run] sprintf(" %+.1f%% |", 100 * (got[run] - 1))
        sum += error = abs(got[run] - 1)
        worst = error > worst ? error : worst
        first = release[runs[1]] substr(run, length(release[run]) + 1)
        if (first != run) {
            pairs++
            change_sum += error = abs(got[run] / got[first] - 1)
            change_worst = error > change_worst ? error : change_worst
            real = cycles[run] / cycles[first]
            agreed += (real > 1) == (real * got[run] / got[first] > 1)
        }
    }
    printf "| %s | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %d of %d |\n", title, 100 * sum / n_runs,
        100 * worst, pairs ? 100 * change_sum / pairs : 0, 100 * change_worst, agreed, pairs
    fit(used, "")
    fitted = fitted "\n" title ": " weights_text(used)
    titles = titles " " title " |"
    rule = rule "---|"
}

END {
    for (run in small) {
        cycles[run] = seconds[run, large[run]] - seconds[run, small[run]]
        if (cycles[run] <= 0) {
            fail(run " took no longer at its larger size: time it again")
        }
        cycles[run] *= ghz * 1e9 / (large[run] - small[run])
    }
    print "\nErrors against native CPU time, over " n_runs " runs:\n"
    print "| from | mean error | worst | of a change of release: mean | worst | right direction |"
    print "|---|---|---|---|---|---|"
    n = split(predictors, predictor_names, ",")
    load(predictor_names[1])
    judge("`Ir`", 1)
    for (p = 1; p <= n; p++) {
        load(predictor_names[p])
        judge("`CEst`, `--branch-sim=" predictor_names[p] "`", n_terms)
    }
    print "\n| run | Ir per cycle |" titles "\n|---|---|" rule
    for (p = 1; p <= n_runs; p++) {
        printf "| %s | %.2f |%s\n", runs[p], share[runs[p], 1], detail[runs[p]]
    }
    print "\nWeights fitted on every run, for --weights:" fitted
}
