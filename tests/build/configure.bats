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
    run source/configure --host=aarch64-linux-gnu
    [ "$status" -eq 1 ]
    [[ $output == *"supports only amd64 (x86_64) Linux hosts, and this is aarch64"* ]]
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

@test "a Valgrind newer than is known is refused, unless configure is told to try" {
    another_valgrind 's/^Version:.*/Version: 3.28.0.GIT/'
    run source/configure PKG_CONFIG_PATH="$PWD"
    [ "$status" -eq 1 ]
    [[ $output == *"3.28.0.GIT is newer than tcgprof knows"*--enable-unknown-valgrind* ]]
    source/configure PKG_CONFIG_PATH="$PWD" --enable-unknown-valgrind
}

@test "a core that was left for link-time optimisation is compiled, or refused with the cure" {
    another_valgrind "s|^libdir=.*|libdir=$PWD|"
    mkdir valgrind
    echo 'int callee(void) { return 1; }' >callee.c
    echo 'int callee(void); int main(void) { return callee(); }' >main.c
    echo 'int __wrap_callee(void) { return 42; }' >wrapper.c
    gcc -O2 -flto -c callee.c main.c
    gcc-ar rcs valgrind/libcoregrind-amd64-linux.a callee.o main.o
    source/configure PKG_CONFIG_PATH="$PWD"
    grep -q '^VALGRIND_LIBS = -Lplain-valgrind ' Makefile
    gcc -fno-lto -fno-use-linker-plugin -Wl,--wrap=callee wrapper.c plain-valgrind/*.a
    run ./a.out
    [ "$status" -eq 42 ]

    run source/configure PKG_CONFIG_PATH="$PWD" CC=clang
    [ "$status" -eq 1 ]
    [[ $output == *"Set CC to the GCC that built it"* ]]
}

@test "a tool whose core goes round a wrapper refuses to start" {
    # make expands these.
    # shellcheck disable=SC2016
    make -s -C "$BUILD" --eval 'unwrapped: ; @$(CC) -o $(OUT) $(tool_objects) $(VALGRIND_LIBS) \
        $(subst --wrap=$(NAME),--defsym=__real_$(NAME)=$(NAME),$(tool_ldflags))' unwrapped \
        NAME=vgPlain_poll_signals OUT="$PWD/tcgprof-amd64-linux"
    cp -rsn "$TOOL_DIR"/* .
    run env VALGRIND_LIB="$PWD" timeout -s KILL 60 ./valgrind --tool=tcgprof true
    [ "$status" -eq 1 ]
    [[ $output == *"whose calls to vgPlain_poll_signals do not reach it"* ]]
}

@test "folders in which the command could not find the tool are refused" {
    run source/configure --libexecdir=/opt/elsewhere
    [ "$status" -eq 1 ]
    [[ $output == *"give --bindir and --libexecdir the same parent"* ]]
}
