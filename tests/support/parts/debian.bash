# Packages from Debian's archive, of any suite, unpacked and never installed.
#
# A SUITE is "own", for the machine's, or such a list as "trixie trixie-backports", where the newest
# version wins. Each has a private state folder, so the system's configuration is untouched.
# Packages are for amd64, or for the architecture in $architecture.

# debian_mirror
# Prints the machine's mirror of Debian's archive, or $TCGPROF_DEBIAN_MIRROR.
debian_mirror() {
    local mirror=${TCGPROF_DEBIAN_MIRROR-}
    if [[ -z $mirror ]]; then
        # shellcheck disable=SC2016 # apt expands this
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    fi
    if [[ -z $mirror ]]; then
        echo "apt knows no mirror of Debian: run 'apt-get update' as root, or on another" \
            "distribution set TCGPROF_DEBIAN_MIRROR to the URL of one" >&2
        return 1
    fi
    echo "$mirror"
}

sources_of() {
    local keys=/usr/share/keyrings/debian-archive-keyring.gpg mirror name
    if [[ $1 == own ]]; then
        # shellcheck disable=SC2016 # apt expands these
        apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE) $(COMPONENT)' \
            'Created-By: Packages' | sed -nE 's/^(Debian|Ubuntu) (.*)/deb \2\ndeb-src \2/p' |
            sort -u | grep . && return
        echo "apt knows no Debian or Ubuntu repository: run 'apt-get update' as root" >&2
        return 1
    fi
    mirror=$(debian_mirror)
    for name in $1; do
        printf "%s [signed-by=$keys] %s %s main\n" \
            deb "$mirror" "$name" deb-src "$mirror" "$name"
    done
}

# apt_in SUITE ARGUMENT...
# Runs apt-get as if on an empty machine that follows SUITE, with lists that are up to date.
apt_in() {
    need apt-get "this part comes from Debian's archive"
    local state=${cache:?}/apt-${1// /+}${architecture:+-$architecture}
    local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::Etc::Preferences=$state/preferences" -o Dir::Etc::PreferencesParts=/dev/null
        -o "Dir::State::Lists=$state/lists" -o Dir::State::status=/dev/null
        -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true
        -o Acquire::Retries=3 -o Acquire::Languages=none
        -o "APT::Architecture=${architecture:-amd64}" -o "APT::Architectures=${architecture:-amd64}")
    mkdir -p "$state/lists/partial" "$state/cache"
    (
        flock 8
        sources_of "$1" >"$state/sources.list"
        printf '%s\n' 'Package: *' 'Pin: release o=*' 'Pin-Priority: 500' >"$state/preferences"
        apt-get "${options[@]}" update
        apt-get "${options[@]}" "${@:2}"
    ) 8>"$state/lock"
}

unpack_into_root() {
    local package
    for package in ./*.deb; do
        dpkg-deb -x "$package" root
        rm "$package"
    done
}

# debian_packages SUITE PACKAGE...
# Unpacks the packages into ./root.
debian_packages() {
    apt_in "$1" download "${@:2}"
    unpack_into_root
}

# debian_closure SUITE PACKAGE...
# Unpacks the packages, and all that they depend on, into ./root.
debian_closure() {
    apt_in "$1" -o "Dir::Cache::Archives=$PWD" install --download-only --yes \
        --no-install-recommends "${@:2}"
    rm -rf partial lock
    unpack_into_root
}

# use_own_libraries PROGRAM...
# Makes programs in ./root load its libraries, C library included, in place of the machine's.
use_own_libraries() {
    need patchelf "install the package patchelf"
    local loaders=("$PWD"/root/usr/lib/*-linux-gnu/ld-linux-*)
    patchelf --set-interpreter "${loaders[0]}" --force-rpath --set-rpath "${loaders[0]%/*}" "$@"
}

# kernel_package PACKAGE
# Prints the package of Debian 13's that holds the kernel which PACKAGE stands for.
kernel_package() {
    apt_in trixie download "$1" >&2
    dpkg-deb --field "./$1"_*.deb Depends | cut -d ' ' -f 1
    rm "./$1"_*.deb
}

# debian_source SUITE PACKAGE
# Unpacks a source package into ./source.
debian_source() {
    need dpkg-source "install the package dpkg-dev"
    apt_in "$1" source --download-only "$2"
    dpkg-source --no-copy -x ./*.dsc source
    rm ./*.dsc ./*.tar.*
}

# is_release RELEASE TEXT
# A suite may move on to another release, which must not pass for the one that was asked for.
is_release() {
    if [[ $2 != *"$1".* ]]; then
        echo "Debian's archive now has '$2' where it had $1: update tests/support/parts" >&2
        return 1
    fi
}
