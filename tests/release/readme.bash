# readme_works PREFIX...
# Runs the README's commands that profile /bin/true as they are written, and then builds and runs the
# ready suite, all in a new folder and under PREFIX, which makes an installation visible.
readme_works() (
    mkdir "$BATS_TEST_TMPDIR/user"
    cd "$BATS_TEST_TMPDIR/user" || exit
    sed -nE 's/^    ((tcgprof|valgrind) .*)/\1/p' "$SRC/README" >commands
    grep -q '^tcgprof record' commands
    cat >>commands <<'END'
tcgprof check --init perf x86_64
tcgprof check perf/suite.csv --baseline baseline.csv --update --only sort
END
    "$@" sh -ex commands
    grep -q jit:quicksort baseline.csv
)
