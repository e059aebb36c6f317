# Run on the Markdown pages of the current folder. Prints each link that leads nowhere, and then the
# number of links.

FNR == 1 {
    page = FILENAME
    sub(/^\.\//, "", page)
}

/^```/ {
    in_block = !in_block
}

in_block {
    next
}

# An anchor is its heading in lower case, without punctuation, and with a hyphen for each space.
/^#+ / {
    anchor = tolower($0)
    sub(/^#+ /, "", anchor)
    gsub(/[^a-z0-9 _-]/, "", anchor)
    gsub(/ /, "-", anchor)
    anchors[page "#" anchor]
}

{
    for (rest = $0; match(rest, /\]\([^):]+\)/); rest = substr(rest, RSTART + RLENGTH)) {
        link = substr(rest, RSTART + 2, RLENGTH - 3)
        links[++n_links] = link ~ /^#/ ? page link : link
        places[n_links] = page ":" FNR
    }
}

END {
    for (i = 1; i <= n_links; i++) {
        if (links[i] ~ /#/ ? !(links[i] in anchors) : (getline line <links[i]) < 0) {
            print places[i] ": " links[i] " leads nowhere"
        }
    }
    print n_links " links"
}
