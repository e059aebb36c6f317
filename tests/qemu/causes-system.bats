#!/usr/bin/env bats
# Causes in system mode, on guests that do a known number of each thing.

load causes

# pc [OPTION...]: profiles causes/pc.S, with the options in qemu_options.
pc() {
    local image status=0
    image=$(guest x86_64 causes/pc -m32 -nostdlib -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    profile --deterministic=full --causes=yes --guest-image="$image" "$@" \
        "$(part qemu-11.1-debug)/qemu-system-x86_64" -nodefaults -display none -m 16 -no-reboot \
        -device isa-debug-exit,iobase=0xf4,iosize=1 -bios rom "${qemu_options[@]}" || status=$?
    equal $status 67
}

# What both guests do. A function's last look-up is its return.
has_common_causes() {
    caused tlb-fill <<<"walks: page walk, load 10
        walks: page walk, store 20
        victims: page walk, load 2
        victims: victim hit, load 30
        far_calls: page walk, fetch 1
        rewrite: page with code, store 11
        beside_code: page with code, store 12"
    IGNORED='walk' caused tlb-fill <<<"mmio: MMIO, load 50
        mmio: MMIO, store 60
        mmio: MMIO in mid-TB, restarted 110"
    caused invalidation <<<"rewrite: store to a page with code 11"
    equal "$(cell_sum calls invalidation .)" 11
    IGNORED='cache miss|not chained|no TB' caused exit <<<"far_calls: jump across pages 40
        far_calls: indirect jump or return 1
        far_away: indirect jump or return 40
        states: change of state 13
        states: indirect jump or return 1
        calls: exception, halt or restart 14
        calls: indirect jump or return 1
        requests: exception, halt or restart 22
        requests: exit request 21
        requests: indirect jump or return 1"
    # The first call, and the first return, find nothing translated.
    equal "$(cell_sum calls exit 'far_away: (jump cache miss|look-up found no TB)')" 3
}

has_pc_causes() {
    has_common_causes
    caused device <<<"mmio: apic-msi, read 50
        mmio: apic-msi, write 60
        ports: ioport80, read 70
        ports: ioport80, write 80"
    caused interrupt <<<"calls: int 0x40 14
        faults: exception 0x06 #UD 15
        irqs: IRQ vector 0x50 16"
    caused tlb-flush <<<"flushes: full, CR3 write 17
        flushes: page, invlpg 18
        flushes: page widened to full, invlpg 19
        remap: full, memory map change 2"
}

@test "a PC guest's causes equal a count by hand" {
    pc
    has_pc_causes
    equal "$(cell_sum cost interrupt .)" "$(inclusive do_interrupt_all Ir)"
    equal "$(cell_sum cost tlb-flush ': full')" "$(inclusive tlb_flush_by_mmuidx_async_work Ir)"
}

@test "they do so with split-wx=on and a small tb-size, and when contexts are merged" {
    qemu_options=(-accel "tcg,split-wx=on,tb-size=1")
    pc --max-contexts=100
    record contexts-merged | grep -q .
    has_pc_causes
}

@test "an aarch64 guest's causes equal a count by hand" {
    image=$(guest aarch64 causes/virt -nostdlib -Wl,-Ttext=0x40230000,--build-id=none)
    profile --deterministic=full --causes=yes --guest-image="$image" \
        "$(part qemu-11.1-debug)/qemu-system-aarch64" -M virt -cpu cortex-a57 -nodefaults \
        -display none -m 16 -kernel "$image"
    has_common_causes
    caused device <<<"mmio: pl011, read 50
        mmio: pl011, write 60"
    caused interrupt <<<"calls: exception 2 SWI 14
        faults: exception 1 UDEF 15
        irqs: exception 5 IRQ 16"
    caused tlb-flush <<<"flushes: full, tlbi_aa64_vmalle1_write 17
        flushes: page, tlbi_aa64_vae1_write 18
        flushes: full, broadcast 19"
}

@test "in system mode too, translation hangs below the guest function that it is for" {
    pc --guest-stacks=yes
    for function in rewrite far_away mmio; do
        (($(calls jit:$function tb_gen_code) > 0))
        equal "$(calls jit:$function tb_gen_code)" "$(lookup translated jit:$function calls)"
    done
}

@test "in system mode causes change no count, and both engines write them alike" {
    pc --engine=vex
    mv profile vex
    pc --engine=direct
    cmp vex profile
    pc --causes=no
    alike "$(without_causes vex)" "$(without_causes profile)"
}

# Each of these 19 flushes clears 256 entries of 32 bytes, with a rep in memset.
@test "a cause's cost has each pass of a rep only if asked, under both engines" {
    pc
    once=$(cell_sum Ir tlb-flush 'flushes: page widened')
    pc --count-rep=pass --engine=vex
    mv profile vex
    pc --count-rep=pass --engine=direct
    cmp vex profile
    equal $(($(cell_sum Ir tlb-flush 'flushes: page widened') - once)) $((19 * 256 * 32))
}
