#!/usr/bin/env bats
# The manual's commands run, and its links lead somewhere. The commands are taken from the pages, so a
# new example needs no change here. If it names a new file, add a stand-in to manual/inputs.bash. If
# it cannot be run, add it to manual/not-run. `manual/run PAGE` tries one page.
# shellcheck disable=SC2016 # the backquotes are Markdown's

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$SRC" || return
    PAGES=(README docs/*.md docs/tcgprof.1)
}

@test "every command that the manual shows runs, and prints the tables that are shown for it" {
    # One more page has two mistakes, to show that they would be found.
    printf '%s\n' '```sh' "tcgprof top --by \\" '    nothing | cat   # a comment' '```' \
        '```console' '$ tcgprof top --by phase' '#  %  Ir  stage' '```' >"$BATS_TEST_TMPDIR/wrong.md"
    run -1 tests/cli/manual/run "${PAGES[@]}" "$BATS_TEST_TMPDIR/wrong.md"
    alike 'wrong.md: `tcgprof top --by nothing | cat` ended with status 2
wrong.md: `tcgprof top --by phase` prints no table with the heading: #  %  Ir  stage' \
        "$(grep -vE '^    |^[0-9]+ commands ran$' <<<"$output")"
    ((${lines[-1]%% *} > 100))
}

@test "each pattern of the commands that are not run matches one in the manual" {
    local pattern
    awk -f tests/cli/manual/commands.awk "${PAGES[@]}" | cut -f 2- >"$BATS_TEST_TMPDIR/shown"
    while read -r pattern; do
        echo "$pattern"
        grep -qxP -- "\\Q${pattern//\*/\\E.*\\Q}\\E" "$BATS_TEST_TMPDIR/shown"
    done < <(grep '^[^#]' tests/cli/manual/not-run | cut -f 1)
}

@test "a command in the running text has only options and keys that exist" {
    local command text n_words=0
    text=$(cat "${PAGES[@]}" | tr '\n' ' ')
    cd "$BATS_TEST_TMPDIR"
    for command in $("$TCGPROF" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'); do
        "$TCGPROF" "$command" --help | sed -nE 's/^  (-., | {4})?(--[a-z-]+|[a-z-]+ ).*/\2/p' | tr -d ' ' >known
        # What follows -t is the tool's, and what follows -- is the program's.
        grep -oE "\`(tcgprof )?$command -[^\`]*\`" <<<"$text" | sed -E 's/ -t [^ ]+//g; s/ -- .*//' |
            grep -oE -- '--by [a-z-]+|--[a-z-]+' | sed 's/^--by //' | sort -u >used
        echo "$command"
        run -1 grep -vxFf known used
        n_words=$((n_words + $(wc -l <used)))
    done
    ((n_words > 20))
}

@test "every link leads to a file or a heading, and the README lists every page" {
    cd docs
    alike "$(printf '%s\n' *.md | sort)" "$(sed -n 's/^| docs\/\([^ ]*\) .*/\1/p' ../README | sort)"
    run -0 awk -f ../tests/cli/manual/links.awk ./*.md
    [[ $output =~ ^[0-9]{3,}\ links$ ]]
}
