# The value of hexadecimal digits, which not every awk can read.
function hex(text,    i, value) {
    for (i = 1; i <= length(text); i++) {
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    }
    return value
}
