# Prints what a page of the manual shows, one item a line, after its kind and a tab.
#
#   command   a line of a ```sh block, or a line of any block that begins with "$ " or "tcgprof ".
#             In the README a block is indented, and in the man page it is between .nf and .fi.
#             A block that is a whole file, and names it in a first comment, is "file NAME".
#   heading   the heading of a table in the output that is shown for the last command

function end_block() {
    language = pending = ""
    has_prompt = in_file = 0
}

function add_command(line) {
    sub(/^ +/, "", line)
    pending = pending line
    if (sub(/\\$/, "", pending) || sub(/\|$/, "| ", pending)) {
        return
    }
    sub(/  +# .*/, "", pending)
    print "command\t" pending
    pending = ""
}

function read_line(line) {
    if (++n_lines == 1 && line ~ /^# [^ ]+\.(sh|yml)/) {
        split(line, words, " ")
        print "command\tfile " words[2]
        in_file = 1
    }
    if (in_file || line == "") {
        return
    }
    if (pending != "") {
        add_command(line)
    } else if (line ~ /^\$ /) {
        has_prompt = 1
        add_command(substr(line, 3))
    } else if (has_prompt) {
        if (line ~ /[^ ]  +[^ ]/ && line !~ /(^| )[-+]?[0-9]/) {
            print "heading\t" line
        }
    } else if ((language == "sh" && line !~ /^#/) || line ~ /^tcgprof /) {
        add_command(line)
    }
}

FILENAME ~ /README$/ {
    if (sub(/^    /, "")) {
        language = "sh"
        read_line($0)
    } else if ($0 != "") {
        end_block()
    }
    next
}

/^(```|\.nf$|\.fi$)/ {
    end_block()
    in_block = !in_block
    language = substr($0, 4)
    n_lines = 0
    next
}

in_block {
    if (FILENAME ~ /\.1$/) {
        gsub(/\\-/, "-")
    }
    read_line($0)
}
