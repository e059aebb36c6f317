# Prints a Callgrind file of about the size that the variable bytes gives, always the same one.
# Its functions have 60 lines, a third of them inlined from a header, and 3 calls, so ten times
# the size has ten times as many functions and files.

function random(limit) {
    seed = (seed * 16807) % 2147483647
    return seed % limit
}

function emit(text) {
    print text
    written += length(text) + 1
}

# An id, with its name at first use.
function named(space, id, name) {
    if ((space, id) in defined) {
        return "(" id ")"
    }
    defined[space, id] = 1
    return "(" id ") " name
}

function file_of(function_id,    id) {
    id = HEADERS + 1 + int(function_id / 25)
    return named("file", id, "/src/project/module_" id ".c")
}

function function_name(id) {
    return named("function", id, "generated_function_" id)
}

function cost_lines(first, count,    line, ir, bc, bi) {
    for (line = first; line < first + count; line++) {
        ir = 1 + random(100000); bc = int(ir / 7); bi = random(50)
        total_ir += ir; total_bc += bc; total_bi += bi
        emit(line " " ir " " bc " " bi)
    }
}

BEGIN {
    HEADERS = 50
    seed = 1
    emit("# callgrind format\nversion: 1\ncreator: large-profile.awk\ncmd: generated\npart: 1")
    emit("positions: line\nevents: Ir Bc Bi\n\nob=(1) /usr/bin/generated")
    for (id = 1; written < bytes; id++) {
        first = 1 + id % 25 * 50
        emit("\nfl=" file_of(id) "\nfn=" function_name(id))
        cost_lines(first, 40)
        for (call = 1; call <= 3 && id > 1; call++) {
            callee = 1 + random(id - 1)
            emit("cfi=" file_of(callee) "\ncfn=" function_name(callee))
            emit("calls=" (1 + random(1000)) " 1\n" (first + call) " " random(1000) " 0 0")
        }
        header = 1 + random(HEADERS)
        emit("fi=" named("file", header, "/src/project/header_" header ".h"))
        cost_lines(1 + random(200), 20)
    }
    printf "\ntotals: %.0f %.0f %.0f\n", total_ir, total_bc, total_bi
}
