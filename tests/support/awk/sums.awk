# After read.awk: fails, and says why, unless one profile of ours is whole and adds up.

function add(what,    i) {
    for (i = 1; i <= events; i++) {
        sum[what, i] += cost[i]
    }
}

function same(what, a, b) {
    if (a + 0 != b + 0) {
        complain(what ": " (a + 0) " is not " (b + 0))
    }
}

kind ~ /^(translator-)?context$/ { take_costs(9) }
kind == "phase" { take_costs(5); phases++ }

kind ~ /^(self|call|summary|totals|context|translator-context|phase)$/ {
    if (cost_fields != events || $0 ~ / $|  | -[0-9]/) {
        complain("line " FNR " does not have one unsigned number per event")
    }
    add(kind)
}

kind == "self" {
    functions[name_id] = name
    add("self " name_id)
    if (cost[1] && (object == "[jit]") != (name ~ /^jit:/)) {
        complain(name " is in the object " object)
    }
    if (object == "[jit]") {
        add("jit")
    }
}

kind == "call" {
    functions[callee_id] = callee
    add("into " callee_id)
    if (name == "(root)") {
        add("root")
    }
    if (count == 0) {
        complain("line " FNR " follows calls=0")
    }
}

kind == "context" {
    if ($4 != ++contexts || $5 >= $4) {
        complain("context " $4 " is out of order")
    }
    is_guest[$4] = functions[$6] ~ /^jit:/
    add($7 == "translate" && is_guest[$5] ? "lent" : "context " $6)
}

kind == "translator-context" { add("context " $6) }

kind == "phase" && $4 == "jit" { add("jit phase") }
kind == "contexts-merged" { merged = 1 }
kind == "qemu" { qemu = 1 }
kind == "ended" { ended++ }
kind == "guest-insn" { guest_insns++; executions += $9; generated += $10 }
kind == "block" { same("the exits of block " $4, $13 + $14 + $15, $12) }

function check_event(i,    event, total, id) {
    event = event_name[i]
    total = sum["totals", i]
    same(event " in the summary", sum["summary", i], total)
    same(event " of the self lines", sum["self", i], total)
    same(event " of the contexts", sum["context", i], total)
    same(event " within the translator", sum["translator-context", i], sum["lent", i])
    same(event " below (root)", sum["root", i], total)
    if (qemu) {
        same(event " of the phases", sum["phase", i], total)
    }
    if (qemu && !merged) {
        same(event " of the phase jit", sum["jit phase", i], sum["jit", i])
    }
    for (id in functions) {
        if (sum["into " id, i] > total) {
            complain("the inclusive " event " of " functions[id] " is above the total")
        }
        if (!merged) {
            same(event " of the contexts of " functions[id], sum["context " id, i], sum["self " id, i])
        }
        if (!merged && sum["into " id, i] < sum["self " id, i]) {
            complain("the inclusive " event " of " functions[id] " is below its own")
        }
    }
}

END {
    if (kind != "totals") {
        complain("the last line is not totals:")
        exit 1
    }
    same("ended records", ended, 1)
    same("phase records", phases, qemu ? 7 : 0)
    for (event = 1; event <= events; event++) {
        check_event(event)
    }
    if (guest_insns && "Gi" in column) {
        same("Gi of the guest instructions", executions, sum["totals", column["Gi"]])
        same("Ir of the guest instructions", generated, sum["jit", 1])
    }
    exit failed
}
