#!/usr/bin/env bats
# What configure says when it cannot go on.

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    link_source
}

# pkg_config_without MODULE: prints the path of a pkg-config that does not know MODULE.
pkg_config_without() {
    printf '#!/bin/sh\ncase "$*" in *%s*) exit 1 ;; esac\nexec pkg-config "$@"\n' "$1" >pkg-config
    chmod +x pkg-config
    echo "$PWD/pkg-config"
}

@test "a missing module is named with its Debian package" {
    for pair in valgrind:valgrind glib-2.0:libglib2.0-dev jansson:libjansson-dev libdw:libdw-dev; do
        run source/configure PKG_CONFIG="$(pkg_config_without "${pair%:*}")"
        [ "$status" -eq 1 ]
        [[ $output == *"install the package ${pair#*:}."* ]]
    done
}

@test "a missing libcsv is named with its Debian package" {
    run source/configure ac_cv_header_csv_h=no
    [ "$status" -eq 1 ]
    [[ $output == *"install the package libcsv-dev."* ]]
}

@test "another host is told what is supported" {
    run source/configure --host=riscv64-linux-gnu
    [ "$status" -eq 1 ]
    [[ $output == *"supports only amd64 and arm64 Linux hosts, and this is riscv64"* ]]
}

@test "an old Valgrind is refused with the version needed" {
    printf 'Name: Valgrind\nDescription: old\nVersion: 3.15.0\n' >valgrind.pc
    run source/configure PKG_CONFIG_PATH="$PWD"
    [ "$status" -eq 1 ]
    [[ $output == *"Valgrind 3.15.0 is too old: tcgprof needs 3.19 or later"* ]]
}

# another_valgrind SED_SCRIPT: writes ./valgrind.pc, which is the real one with these changes.
another_valgrind() {
    sed "$1" "$(pkg-config --variable=pcfiledir valgrind)/valgrind.pc" >valgrind.pc
}

@test "a Valgrind newer than any that is tested is not refused for its number" {
    another_valgrind 's/^Version:.*/Version: 3.28.0/'
    run source/configure PKG_CONFIG_PATH="$PWD"
    [ "$status" -eq 0 ]
    [[ $output == *"for Valgrind 3.28.0 in"* ]]
}

@test "a core that was stripped of its code is refused with the cure" {
    another_valgrind "s|^libdir=.*|libdir=$PWD|"
    cp -r "$(pkg-config --variable=libdir valgrind)/valgrind" .
    strip --strip-all valgrind/libcoregrind-amd64-linux.a
    run source/configure PKG_CONFIG_PATH="$PWD"
    [ "$status" -eq 1 ]
    [[ $output == *"no tool can be linked"*"Build Valgrind from its release tarball"* ]]
}

@test "a core that was left for link-time optimisation is compiled, or refused with the cure" {
    another_valgrind "s|^libdir=.*|libdir=$PWD|"
    mkdir valgrind
    echo 'int callee(void) { return 1; }' >callee.c
    echo 'int callee(void); int main(void) { return callee(); }' >main.c
    echo 'int __wrap_callee(void) { return 42; }' >wrapper.c
    gcc -O2 -flto -c callee.c main.c
    gcc-ar rcs valgrind/libcoregrind-amd64-linux.a callee.o main.o
    source/configure PKG_CONFIG_PATH="$PWD" tcgprof_cv_core_links=yes
    grep -q '^VALGRIND_LIBS = -Lplain-valgrind ' Makefile
    gcc -fno-lto -fno-use-linker-plugin -Wl,--wrap=callee wrapper.c plain-valgrind/*.a
    run ./a.out
    [ "$status" -eq 42 ]

    run source/configure PKG_CONFIG_PATH="$PWD" CC=clang
    [ "$status" -eq 1 ]
    [[ $output == *"Set CC to the GCC that built it"* ]]
}

@test "a core whose calls go round a wrapper fails the build" {
    echo 'int callee(void) { return 1; } int caller(void) { return callee(); }' >whole.c
    gcc -c whole.c
    ar rcs core.a whole.o
    run sh "$SRC/build-aux/check-wraps.sh" core.a -Wl,--wrap=callee
    [ "$status" -eq 1 ]
    [[ $output == *"its calls to callee would not reach the tool"* ]]
}

@test "a tool that cannot change a system call fails the build" {
    # make expands these.
    # shellcheck disable=SC2016
    make -s -C "$BUILD" --eval 'unwrapped: ; @$(CC) -o $(OUT) $(tool_objects) $(VALGRIND_LIBS) \
        $(subst --wrap=$(NAME),--defsym=__real_$(NAME)=$(NAME),$(tool_ldflags))' unwrapped \
        NAME=vgPlain_client_syscall OUT="$PWD/tcgprof-amd64-linux"
    cp "$BUILD/check-core" .
    run sh "$SRC/build-aux/check-core.sh" "$TOOL_DIR" ./tcgprof-amd64-linux ./check-core
    [ "$status" -eq 1 ]
    [[ $output == *"does not work with this Valgrind"* ]]
}

@test "folders in which the command could not find the tool are refused" {
    run source/configure --libexecdir=/opt/elsewhere
    [ "$status" -eq 1 ]
    [[ $output == *"give --bindir and --libexecdir the same parent"* ]]
}
