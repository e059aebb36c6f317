# After hex.awk: prints a program's symbols as nm does, from objdump -s -j .opd, objdump -h and
# nm --print-size in one stream. Each section's start is added, since a symbol without a size ends
# there. On big-endian ppc64 a function's symbol is on a descriptor in .opd, and is moved to its code.

BEGIN {
    CONVFMT = "%.0f"
}

/^ [0-9a-f]+ [0-9a-f]+ [0-9a-f]+ / {
    descriptors[hex($1)] = $2 $3
    descriptors[hex($1) + 8] = $4 $5
}

/ 2\*\*[0-9]+$/ { print $4, "d", "(section)" }

/^[0-9a-f]+ / {
    if (hex($1) in descriptors) {
        $1 = descriptors[hex($1)]
        $(NF - 1) = "T"
    }
    print
}
