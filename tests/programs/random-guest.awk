# Prints a random C program for any target, with branches, loops, calls, faults that resume, and
# code that is rewritten. A function calls only those before it, so the program ends.

function expression() {
    return sprintf(pick("x*%d+y y^(x>>3)^%d (x<<5)-y+%d x+sink+%d (y|1)*(x&%d)"), 3 + random(999))
}

function statement(depth, caller,    kind) {
    kind = random(depth < 2 ? 10 : 7)
    if (kind == 0 && caller > 0) {
        print "x += f" random(caller) "(y);"
    } else if (kind == 1 && caller > 1) {
        print "y ^= (x & 4 ? f" random(caller) " : f" random(caller) ")(x);"
    } else if (kind == 2) {
        print "guard(); sink = x; guarded[y & 63] = " expression() "; y += guarded[x & 63];"
    } else if (kind == 3) {
        print "x += rewrite_and_call(y);"
    } else if (kind < 7) {
        print pick("x y sink") " = " expression() ";"
    } else if (kind < 9) {
        print "if (" pick("x y") " & " 2 ^ random(8) ") {"
        block(depth + 1, caller)
        print "} else {"
        block(depth + 1, caller)
        print "}"
    } else {
        print "for (uint32_t i = 0, n = 1 + (x & 3); i < n; i++) {"
        block(depth + 1, caller)
        print "}"
    }
}

function block(depth, caller,    left) {
    for (left = 1 + random(depth ? 3 : 6); left > 0; left--) {
        statement(depth, caller)
    }
}

BEGIN {
    print "#include \"rewrite.h\"\nstatic volatile uint32_t sink, fuel = 400;"
    for (f = 0; f < 24; f++) {
        print "static NAMED uint32_t f" f "(uint32_t x) {\nuint32_t y = " random(9999) ";"
        print "if (fuel == 0) { return x; }\nfuel--;"
        block(0, f)
        print "return x + y;\n}"
    }
    print "int main(void) {\nuint32_t x = 1;\ncatch_faults();"
    for (f = 0; f < 24; f++) {
        print "x = f" f "(x);"
    }
    print "print_hex(x);\nprint_hex(faults);\nreturn 0;\n}"
}
