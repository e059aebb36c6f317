# After read.awk: prints each cell as its kind, guest function, label, calls and cost, with tabs.

kind == "cause" {
    label = $0
    sub(/^# tcgprof: cause [^ ]+ [0-9]+ [0-9]+ [0-9]+ /, "", label)
    print $4 "\t" ($5 ? names["function", $5] : "-") "\t" label "\t" $6 "\t" $7
}

END { exit failed }
