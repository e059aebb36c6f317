#!/usr/bin/env bats
# The one Linux boot of the tests. Its causes are held to what QEMU itself says of the same run.

load causes

# Asks for `info jit` once the guest has ended, which only stops QEMU.
monitor() {
    echo '{"execute": "qmp_capabilities"}'
    until grep -qE '"event": "STOP"' replies 2>/dev/null || [[ -f ended ]]; do
        sleep 0.2
    done
    echo '{"execute": "human-monitor-command", "arguments": {"command-line": "info jit"}}'
    echo '{"execute": "quit"}'
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local linux qemu
    linux=$(part linux) qemu=$(part qemu-11.1-debug)/qemu-system-x86_64
    monitor | {
        timeout -s KILL 600 "$TCGPROF" record -q -o profile -- "$qemu" -nodefaults -display none \
            -no-reboot -no-shutdown -qmp stdio -serial file:console -kernel "$linux/vmlinuz" \
            -initrd "$linux/initrd.cpio" -append 'console=ttyS0 nokaslr quiet panic=-1' \
            -d 'int,trace:memory_region_ops_*' -D trace >replies || touch failed
        touch ended
    }
    [[ ! -f failed ]]
    # Reading so large a profile takes a while.
    sed -nE '/^# tcgprof: under /,/^# tcgprof: thread /d; /^(c?fn=\([0-9]+\) |#)/p' profile >causes
    grep -E '^# tcgprof: contexts-merged' profile >>causes || true
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# jit TEXT: prints the number that follows in `info jit`.
jit() {
    grep -oE "$1 +[0-9]+" replies | grep -oE '[0-9]+$'
}

tally() {
    LC_ALL=C sort | uniq -c | sed -E 's/^ *([0-9]+) (.*)/\2 \1/' | LC_ALL=C sort
}

@test "Linux boots as it does without tcgprof, and within the bound on contexts" {
    grep -q 'init: done' console
    lacks 'MP-BIOS|panic' console
    lacks 'tcgprof: (contexts-merged|warning)' causes
}

@test "a boot's flushes and invalidations equal info jit" {
    # QEMU counts the first 16 MMU indexes of a flush one by one, unless all were in use.
    indexes=$(($(jit 'TLB partial flushes') + $(jit 'TLB elided flushes')))
    equal "$(cell_sum calls tlb-flush ': full' causes)" $(($(jit 'TLB full flushes') + indexes / 16))
    flushes=$(cell_sum calls invalidation tb_flush causes)
    equal "$flushes" "$(jit 'TB flush count')"
    equal $(($(cell_sum calls invalidation . causes) - flushes)) "$(jit 'TB invalidate count')"
}

@test "a boot's interrupts and exceptions equal -d int" {
    # In real mode it logs only the first kind of line.
    awk '/^Servicing hardware INT/ { sub(/.*=/, ""); print "IRQ vector " $0; served = NR }
        / v=.* i=0 / && NR != served + 1 { print "exception 0x" substr($2, 3) }' trace | tally >logged
    (($(wc -l <logged) > 2))
    counts interrupt causes | sed -E '/^int /d; s/ #[A-Z]+//' | diff logged -
}

@test "a boot's accesses to each device equal QEMU's trace" {
    sed -nE "s/.*memory_region_ops_(read|write) .* name '(.*)'$/\2, \1/p" trace | tally >logged
    (($(wc -l <logged) > 20))
    counts device causes | diff logged -
}
