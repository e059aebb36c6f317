# The tests' own reader of the Callgrind format, which shares nothing with the tcgprof command.
# Used before another awk file, it sets these for each line:
#
#   kind            "self" or "call" for a cost line, a record's kind, a header's key, or ""
#   cost[1..events] the costs of a cost line, or of "summary" or "totals"
#   object, file, name   the function; source is the file of the current line, which can be inlined
#   callee, count        for a call
#   position             the line number, or the address when there are addresses
#   table_field          for a row, whose kind is its table's: the field of the record that opened it

BEGIN {
    CONVFMT = OFMT = "%.0f"
}

function complain(text) {
    print FILENAME ": " text >"/dev/stderr"
    failed = 1
}

function expand(space,    text, id) {
    text = substr($0, index($0, "=") + 1)
    if (!match(text, /^\([0-9]+\)/)) {
        return text
    }
    id = substr(text, 2, RLENGTH - 2)
    if (length(text) > RLENGTH) {
        if ((space, id) in names) {
            complain("line " FNR " defines an id again")
        }
        names[space, id] = substr(text, RLENGTH + 2)
    } else if (!((space, id) in names)) {
        complain("line " FNR " uses an undefined id")
    }
    last_id = id
    return names[space, id]
}

function take_costs(first,    i) {
    for (i = 1; i <= events; i++) {
        cost[i] = $(first + i - 1) + 0
    }
    cost_fields = NF - first + 1
}

FNR == 1 {
    split("", names)
    split("", column)
    positions = 1
}

{ kind = "" }

/^[0-9]/ {
    kind = in_call ? "call" : in_jump ? "jump" : "self"
    in_call = in_jump = 0
    position = $1
    take_costs(positions + 1)
}

/^ob=/ { object = expand("object") }
/^cob=/ { expand("object") }
/^fl=/ { source = file = expand("file") }
/^f[ie]=/ { source = expand("file") }
/^j(ump|cnd)=/ { in_jump = 1 }
/^[cj]f[il]=/ { expand("file") }
/^fn=/ { name = expand("function"); name_id = last_id; source = file }
/^cfn=/ { callee = expand("function"); callee_id = last_id }
/^calls=/ { in_call = 1; count = substr($1, 7) + 0 }
/^# tcgprof: / { kind = $3 }
/^# tcgprof: (under|cause|translated|privilege|timed|timed-causes|guest-pages)( |$)/ { table = $3; table_field = $4; kind = "table" }
/^#=/ { kind = table }
/^#\+/ { kind = "stack"; stack_parent[$2] = $3; stack_function[$2] = $4; stack_phase[$2] = $5 }
/^# tcgprof: label / { label_kind[$4] = $5; label_text[$4] = substr($0, length($1 $2 $3 $4 $5) + 6) }
/^positions:/ { positions = NF - 1 }

/^events:/ {
    events = NF - 1
    for (i = 1; i <= events; i++) {
        event_name[i] = $(i + 1)
        column[$(i + 1)] = i
    }
}

/^(summary|totals):/ {
    kind = substr($1, 1, length($1) - 1)
    take_costs(2)
}
