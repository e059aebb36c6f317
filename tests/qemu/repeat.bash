# What the tests of repeatability share. TCGPROF_RUNS=100 gives them their full size.

# shellcheck source=tests/profile.bash
source "$(dirname "${BASH_SOURCE[0]}")/../profile.bash"

# shellcheck disable=SC2034 # the tests use it
FULL=--deterministic=full

# repeats [OPTION...] PROGRAM...
# Fails unless every run gives the same profiles and output, and says that it is reproducible.
repeats() {
    local run
    for ((run = 1; run <= ${TCGPROF_RUNS:-2}; run++)); do
        profile "$@" </dev/null || return
        equal "$(noise)" none || return
        # The names of children's profiles hold real pids.
        { cat stdout && sha1sum profile* | cut -c -40 | sort; } >this-run
        if ((run == 1)); then
            cp profile first-profile
            cp this-run first-run
        elif ! cmp first-run this-run; then
            diff first-profile profile | head -n 40
            return 1
        fi
    done
}

# noise: prints the kinds of noise, or "none". Fails if the verdict does not go with them.
noise() {
    local kinds verdict
    kinds=$(record noise | cut -d ' ' -f 1 | xargs)
    verdict=$(record reproducible)
    [[ $verdict == yes && -z $kinds || $verdict == no && -n $kinds ]] || return
    echo "${kinds:-none}"
}

# seed SOURCE: prints the seed that the program "seeded" took from there.
seed() {
    awk -v source="$1" '$1 == source { print $2 }' stdout
}
