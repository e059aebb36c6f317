# After read.awk: adds up the events in `show` by the key that `by` names, over all the files, and
# prints a row for each key that has a cost: the key, a tab, and the sums. The event "calls" is the
# number of calls. Files and objects go by their base names.

BEGIN {
    shown = split(show, wanted, " ")
}

function base(path) {
    sub(/.*\//, "", path)
    return path
}

function path(id,    text) {
    for (; id; id = stack_parent[id]) {
        text = names["function", stack_function[id]] (text == "" ? "" : " > ") text
    }
    return text
}

function add(key,    i, value) {
    for (i = 1; i <= shown; i++) {
        if (wanted[i] != "calls" && !(wanted[i] in column)) {
            complain("there is no event " wanted[i])
            exit
        }
        value = wanted[i] == "calls" ? count : cost[column[wanted[i]]]
        if (value) {
            keys[key]
            sums[key, i] += value
        }
    }
}

kind == "totals" && by == "total" { add("total") }
kind == "self" && by == "function" { add(name) }
kind == "self" && by == "object" { add(base(object)) }
kind == "self" && by == "object:function" { add(base(object) ":" name) }
kind == "self" && by == "file:function" { add(base(source) ":" name) }
kind == "self" && by == "file:line" { add(base(source) ":" position) }
kind == "self" && by == "object:address" { add(base(object) ":" position) }
kind == "call" && by == "callee" { add(callee) }
kind == "call" && by == "call" { add(name " > " callee) }
kind == "phase" && by == "phase" { take_costs(5); add($4) }

kind == "under" && by == "stack" {
    count = $3
    take_costs(4)
    add(path(table_field) (table_field && $2 ? " > " : "") path($2))
}

kind == "translated" && by == "translated" {
    count = $3
    cost[column["Ir"]] = $4
    add(names["function", $2])
}

END {
    if (failed) {
        exit 1
    }
    for (key in keys) {
        row = key
        for (i = 1; i <= shown; i++) {
            row = row (i == 1 ? "\t" : " ") (sums[key, i] + 0)
        }
        print row
    }
}
