# After hex.awk: counts a trace's instructions per function, and compares them with a profile's. The files are:
#
#   1. the program's symbols, as symbols.awk prints them, in order of address
#   2. the trace: QEMU's, from -d exec,nochain,strace, or one hexadecimal address a line
#   3. the profile's counts: a function, a tab and a number on each line
#
# It prints each function that differs, and last "INSTRUCTIONS FUNCTIONS DIFFERING". Aliases are one
# function, and so is all code without a symbol. `only` is a pattern for the functions to compare.

BEGIN {
    CONVFMT = OFMT = "%.0f"
}

function group(name) {
    while (name in alias) {
        name = alias[name]
    }
    return name
}

function function_at(address,    low, high, middle, i) {
    low = 0
    high = symbols
    while (low < high) {
        middle = int((low + high + 1) / 2)
        if (start[middle] <= address) {
            low = middle
        } else {
            high = middle - 1
        }
    }
    # A label inside a function gives way to the function.
    for (i = low; i > 0 && i > low - 100; i--) {
        if (address < start[i] + size[i]) {
            return group(symbol[i])
        }
    }
    return low && !size[low] && is_code[low] && low < symbols ? group(symbol[low]) : "(no symbol)"
}

FNR == 1 { part++ }

# ARM and RISC-V mark stretches of code with $x and the like.
part == 1 && NF >= 3 && $NF !~ /^(\$[adtx]($|\.|rv)|\.L)/ && $(NF - 1) !~ /[aAN]/ {
    name = $NF
    address = hex($1)
    if (address != start[symbols]) {
        start[++symbols] = address
    }
    if ($(NF - 1) ~ /[tTwWi]/) {
        known[name]
        if (!is_code[symbols]++) {
            symbol[symbols] = name
        } else if (group(name) != group(symbol[symbols])) {
            alias[group(name)] = group(symbol[symbols])
        }
        if (NF == 4 && hex($2) > size[symbols]) {
            size[symbols] = hex($2)
        }
    }
}

part == 2 && /^[0-9a-f]+$/ { runs[$1]++ }
part == 2 && /Trace [0-9]+: / { split($0, fields, "/"); runs[last = fields[2]]++ }
part == 2 && /^(Stopped execution of TB chain|--- SIGSEGV)/ { runs[last]-- }

part == 3 {
    split($0, fields, "\t")
    sub(/^jit:/, "", fields[1])
    # The trace adds up static functions of one name.
    sub(/ \([^()]*\)$/, "", fields[1])
    name = fields[1] in known ? group(fields[1]) : "(no symbol)"
    counted[name] += fields[2]
    functions[name]
}

END {
    for (address in runs) {
        name = function_at(hex(address))
        traced[name] += runs[address]
        functions[name]
    }
    for (name in functions) {
        if (name ~ only) {
            compared++
            instructions += traced[name]
            if (traced[name] != counted[name]) {
                print name ": " (traced[name] + 0) " in the trace, " (counted[name] + 0) " in the profile"
                differing++
            }
        }
    }
    print instructions + 0, compared + 0, differing + 0
    exit differing || !instructions
}
