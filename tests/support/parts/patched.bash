# Builds of qemu-11.1-debug's qemu-x86_64 that each have one small patch.

# patched_qemu FOLDER SOURCE SED_SCRIPT
# Compiles a changed copy of one source file and links it in, so the tree itself stays as it was.
patched_qemu() {
    local tree object=libuser.a.p/${2//\//_}.o copy=$PWD/$1/${2##*/} compile link
    tree=$("${support:?}/part" qemu-11.1-debug)/source
    mkdir "$1"
    sed "$3" "$tree/$2" >"$copy"
    if cmp -s "$tree/$2" "$copy"; then
        echo "the patch changes nothing in $2" >&2
        return 1
    fi

    compile=$(ninja -C "$tree/build" -t commands "$object" | tail -n 1)
    compile="${compile%% -MD *} -iquote ../${2%/*} -o '$copy.o' -c '$copy'"
    link=$(ninja -C "$tree/build" -t commands qemu-x86_64 | tail -n 1)
    link=${link/-o qemu-x86_64/-o \'$PWD/$1/qemu-x86_64\'}
    (cd "$tree/build" && eval "$compile" && eval "${link/$object/\'$copy.o\'}")
}

# store/ writes a field for nothing at the start of each TB. unfolded/ keeps an extract of low bits
# even where the others are known to be zero. roomy/ allocates a larger jump cache.
build_qemu_patched() {
    need ninja "install the package ninja-build"
    patched_qemu store accel/tcg/translator.c '/ops->tb_start(db, cpu);/a\
    tcg_gen_st_i64(tcg_constant_i64(0), tcg_env,\
                   offsetof(CPUState, neg.plugin_mem_value_low) - sizeof(CPUState));'
    patched_qemu unfolded tcg/optimize.c '/^static bool fold_extract(/,/^}/ s/a_mask = .*/a_mask = -1;/'
    patched_qemu roomy accel/tcg/cpu-exec.c 's/g_new0(CPUJumpCache, 1)/g_new0(CPUJumpCache, 64)/'
}

# forgetful/ has a jump cache of one entry. thorough/ has a needless loop of three lines in the
# optimiser, which moves the lines below it.
build_qemu_planted() {
    need ninja "install the package ninja-build"
    patched_qemu forgetful accel/tcg/cpu-exec.c 's/tb_jmp_cache_hash_func(s\.pc)/0/'
    patched_qemu thorough tcg/optimize.c '/^void tcg_optimize(/,/^}/ s/.*QSIMPLEQ_INIT.*/&\
    for (i = 0; i < 1000; i++) {\
        asm volatile("nop; nop; nop; nop");\
    }/'
}
