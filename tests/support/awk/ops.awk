# Prints a line with the ops of each TB, from a profile or from the log of `-d op_opt`. Each op has
# the number of its guest instruction.

# An exit_tb has the address of its TB, which differs between runs. The last digit says which exit.
function add(row, text) {
    if (text ~ /^exit_tb /) {
        text = "exit_tb " substr(text, length(text))
    }
    ops = ops row " " text "; "
}

function end_tb() {
    if (ops != "") {
        print ops
    }
    ops = ""
    insns = 0
}

/^OP after/ { is_log = 1 }
/^OP after/ || /^# tcgprof: host-code / { end_tb(); next }

/^# tcgprof: host-op / { add($5, $6 (NF > 6 ? " " $7 : "")) }

is_log && $1 == "----" { insns++; next }
is_log && NF { add(insns ? insns : 1, $1 (NF > 1 && $2 !~ /^(sync:|dead:|pref=)/ ? " " $2 : "")) }

END { end_tb() }
