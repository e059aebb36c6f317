# After read.awk: prints each row of a cause as its kind, guest function, label, calls and cost, with tabs.

kind == "cause" {
    print label_kind[table_field] "\t" ($2 ? names["function", $2] : "-") "\t" label_text[table_field] "\t" $3 "\t" $4
}

END { exit failed }
