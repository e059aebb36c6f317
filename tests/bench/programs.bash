# The sections that measure `tcgprof record` on everyday programs.
# shellcheck disable=SC2154,SC2034 # shares its variables with run and measure.bash

# Each program_NAME sets $command.
program_perl() {
    # shellcheck disable=SC2016 # this is Perl
    command=(qemu-x86_64 /usr/bin/perl -e '$h{$_ * 7919 % 100003} .= "x" for 1 .. shift;
        print scalar(keys %h), "\n"' "$(scaled 200000)")
}

program_sqlite3() {
    command=(qemu-x86_64 /usr/bin/sqlite3 -init /dev/null :memory: "create table t as
        with recursive c(n) as (select 1 union all select n + 1 from c limit $(scaled 100000))
        select n, n * 7919 % 100003 as k from c; create index i on t(k); select sum(k) from t")
}

program_python3() {
    command=(qemu-x86_64 /usr/bin/python3 -I -c "import json
rows = [{'n': n, 's': str(n)} for n in range($(scaled 60000))]
print(len(json.loads(json.dumps(rows))))")
}

program_cc1() {
    gcc -E -o "$work/paths.i" "$here/paths.c"
    command=(qemu-x86_64 "$(gcc -print-prog-name=cc1)" -quiet -O2 "$work/paths.i" -o /dev/stdout)
}

program_boot() {
    local linux
    linux=$(part linux)
    command=(qemu-system-x86_64 -nographic -no-reboot -nic none -kernel "$linux/vmlinuz"
        -initrd "$linux/initrd.cpio" -append 'console=ttyS0 nokaslr quiet')
}

# The script is given QEMU's path, since record gives it a PATH of its own.
program_script() {
    command=(sh -c "for n in \$(seq $(scaled 100)); do \"\$0\" /bin/true; done"
        "$(command -v qemu-x86_64)")
}

# race_programs NAME...: one table, with its geometric mean.
race_programs() {
    local name
    for name; do
        "program_$name"
        expect "${command[@]}"
        race "$name" "${command[@]}"
    done
    report "${ratios[@]}"
    : >"$work/samples"
}

race_all_programs() {
    subject=record rivals=(alone) ratios=(record/alone)
    race_programs perl sqlite3 python3
    race_programs cc1
    race_programs script
}

section_programs() {
    begin "Everyday programs under record"
    race_all_programs
}

section_debug() {
    begin "Everyday programs under record, on QEMU with debug info"
    PATH=$(part qemu-11.1-debug):$PATH race_all_programs
}

section_simulations() {
    begin "With both simulations, under record"
    subject='record --cache-sim=yes --branch-sim=yes' rivals=(alone)
    ratios=(cache-sim=yes+branch-sim=yes/alone)
    race_programs sqlite3
}

section_detail() {
    begin "With -g and --detail, on QEMU with debug info"
    subject='record --guest-stacks --detail' rivals=(record) ratios=(guest-stacks+detail/record)
    PATH=$(part qemu-11.1-debug):$PATH race_programs perl sqlite3 python3
}

# The root's /tmp is missing, so make is told to do without.
section_build() {
    local support=$here/../support
    begin "A build in an arm64 chroot, under record"
    subject=record rivals=(alone) ratios=(record/alone)
    cp -r "$here/../programs/project" "$work/project"
    (
        cd "$work/project" || exit
        command=("$support/with-binfmt" "$(command -v qemu-aarch64)" "$support/in-arm64-root"
            "$(part arm64-root)" make --silent --always-make -j2 --jobserver-style=pipe)
        expect "${command[@]}"
        race make "${command[@]}"
    )
    report "${ratios[@]}"
}

section_processes() {
    local factor spawner
    begin "2,000 foreign processes, and a tenth of that, under record"
    spawner=$(guest aarch64 spawner)
    expected_status=0
    rm -f "$work/expected"
    for factor in 1 10; do
        sample_tool spawner "${factor}x" 1 record "--qemu-dir=$qemu" "$spawner" $(($(scaled 200) * factor))
        echo "The profile of ${factor}x has $(($(stat -c %s "$work/profile") / 1000)) kB."
    done
    report 10x/1x
}
