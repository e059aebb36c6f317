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

kind == "phase" { take_costs(5) }

kind ~ /^(self|call|summary|totals|phase)$/ {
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

kind == "stack" && ($2 != ++stacks || $3 >= $2) { complain("stack " $2 " is out of order") }

# A row's stack ends in its own path or, if it has none, in that of its table.
kind == "under" {
    take_costs(4)
    add("context")
    add("context " stack_function[$2 ? $2 : table_field])
    add("stacks in " stack_phase[$2 ? $2 : table_field])
}

kind == "timed" {
    take_costs(5)
    add("timeline")
}

kind == "phase" { phases[$4]; add("phase " $4) }
kind == "translated" { translation += $4 }
kind == "contexts-merged" { merged = 1 }
kind == "qemu" { qemu = 1 }
kind == "ended" { ended++ }
kind == "guest-insn" { guest_insns++; executions += $9; generated += $10 }
kind == "block" { same("the exits of block " $4, $13 + $14 + $15, $12) }

function check_event(i,    event, total, id, phase) {
    event = event_name[i]
    total = sum["totals", i]
    same(event " in the summary", sum["summary", i], total)
    same(event " of the self lines", sum["self", i], total)
    same(event " of the contexts", sum["context", i], total)
    same(event " below (root)", sum["root", i], total)
    same(event " of the phases", sum["phase", i], total)
    same(event " of the timeline", sum["timeline", i], total)
    for (phase in phases) {
        same(event " of the stacks in " phase, sum["stacks in " phase, i], sum["phase " phase, i])
    }
    if (qemu && !merged) {
        same(event " of the phase jit", sum["phase jit", i], sum["jit", i])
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
    if (translation > sum["totals", 1]) {
        complain("translation costs more than the total")
    }
    for (event = 1; event <= events; event++) {
        check_event(event)
    }
    if (guest_insns && "Gi" in column) {
        same("Gi of the guest instructions", executions, sum["totals", column["Gi"]])
        same("Ir of the guest instructions", generated, sum["jit", 1])
    }
    exit failed
}
