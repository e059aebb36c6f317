# Prints one section's tables. A sample is a line of tab-separated fields: case, variant, round,
# user seconds, system seconds, peak kilobytes and instructions. The first variant is the subject.
# The variable ratios lists the columns, as NUMERATOR/DENOMINATOR.

{
    if (!($1 in rounds)) {
        cases[++case_count] = $1
    }
    if (NR == 1) {
        subject = $2
    }
    rounds[$1] = $3
    # GNU time counts hundredths, and a ratio cannot divide by zero.
    value["time", $1, $2, $3] = $4 + $5 > 0 ? $4 + $5 : 0.005
    value["memory", $1, $2, $3] = $6 / 1024
    if ($2 == subject) {
        instructions[$1] = $7
    }
}

# Sorts list[1..count] as well.
function median(list, count,    i, j, held) {
    for (i = 2; i <= count; i++) {
        for (j = i; j > 1 && list[j - 1] > list[j]; j--) {
            held = list[j]; list[j] = list[j - 1]; list[j - 1] = held
        }
    }
    return (list[int((count + 1) / 2)] + list[int(count / 2) + 1]) / 2
}

function spread(list, count,    middle) {
    middle = median(list, count)
    return sprintf("%.2f (%.2f-%.2f)", middle, list[1], list[count])
}

function cell(column, text,    width) {
    width = length(columns[column]) > 19 ? length(columns[column]) : 19
    printf "  %" width "s", text
}

function row(kind, name, logs,    list, round, column, pair) {
    for (round = 1; round <= rounds[name]; round++) {
        list[round] = value[kind, name, subject, round]
    }
    printf "%-20s %6s %10.2f", name,
        instructions[name] ? sprintf("%.2f", instructions[name] / 1e9) : "-", median(list, rounds[name])
    for (column = 1; column <= column_count; column++) {
        split(columns[column], pair, "/")
        for (round = 1; round <= rounds[name]; round++) {
            list[round] = value[kind, name, pair[1], round] / value[kind, name, pair[2], round]
            logs[column, round] += log(list[round])
        }
        cell(column, spread(list, rounds[name]))
    }
    print ""
}

function table(kind, title, unit,    logs, list, i, column, round) {
    printf "\n%-20s %6s %10s", title, "G Ir", subject " " unit
    for (column = 1; column <= column_count; column++) {
        cell(column, columns[column])
    }
    print ""
    split("", logs)
    for (i = 1; i <= case_count; i++) {
        row(kind, cases[i], logs)
    }
    if (case_count < 2 || column_count == 0) {
        return
    }
    printf "%-38s", "geometric mean"
    for (column = 1; column <= column_count; column++) {
        for (round = 1; round <= rounds[cases[1]]; round++) {
            list[round] = exp(logs[column, round] / case_count)
        }
        cell(column, spread(list, rounds[cases[1]]))
    }
    print ""
}

END {
    if (NR == 0) {
        print "\nNone of the chosen guests is in this section."
        exit
    }
    column_count = split(ratios, columns, " ")
    table("time", "CPU time", "s")
    table("memory", "peak memory", "MB")
}
