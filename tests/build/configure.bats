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

@test "folders in which the command could not find the tool are refused" {
    run source/configure --libexecdir=/opt/elsewhere
    [ "$status" -eq 1 ]
    [[ $output == *"give --bindir and --libexecdir the same parent"* ]]
}
