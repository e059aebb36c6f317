#!/usr/bin/env bats
# The machine's own programs as guests of stock QEMU 11.1. They are dynamically linked, and spend
# most of their time in the translator and in code that runs once.

load real

# everyday LAST_LINE PROGRAM ARGUMENT...
everyday() {
    as_plain fixed "$(part qemu-11.1)/qemu-x86_64" "/usr/bin/$2" "${@:3}"
    equal "$(tail -n 1 first.output)" "$1"
    record noise first.profile
    [ -s repeated ]
}

@test "perl gives a plain run's output, and repeats" {
    # shellcheck disable=SC2016 # this is Perl
    everyday '1=1111 2=112 3=111' perl -e '$n{substr $_, 0, 1}++ for 1 .. 2000;
        print join(" ", map "$_=$n{$_}", (sort keys %n)[0 .. 2]), "\n"'
}

@test "sqlite3 does, on a database in a file" {
    HARMLESS_NOISE=file-time everyday '500|125250' sqlite3 -init /dev/null numbers.db 'pragma synchronous = off;
        create table t as with recursive c(n) as (select 1 union all select n + 1 from c limit 500)
        select n from c; create index i on t(n); select count(*), sum(n) from t'
}

@test "git does" {
    git init --quiet repository
    for lines in 10 25; do
        seq $lines >repository/numbers
        git -C repository add numbers
        git -C repository -c user.name=test -c user.email=test@localhost commit --quiet -m $lines
    done
    everyday ' 1 file changed, 15 insertions(+)' git -C ../repository log --reverse --shortstat
}

@test "make does, with the commands that it starts" {
    # make lists its file's folder, so that must be one that does not change.
    mkdir project
    printf '%s\n' 'all: a.txt b.txt; @cat $^' '%.txt:; echo made $* >$@' >project/Makefile
    # make warns of a file that is newer than the pinned clock.
    touch --date=2001-01-01 project/Makefile
    HARMLESS_NOISE=file-time everyday 'made b' make -f ../project/Makefile
}

@test "python3 does" {
    everyday '{"sum": 328350}' python3 -B -c 'import json
print(json.dumps({"sum": sum(n * n for n in range(100))}))'
}
