# shellcheck shell=bash
# What the project's scripts share: their messages, the packages, and the build folder.
# They source it from the top of the checkout.

# shellcheck disable=SC2034 # The scripts that source this file use the lists.
command_packages=(
    gcc libc6-dev binutils meson ninja-build pkgconf gnuplot-nox
    libboost-context-dev libcsv-dev libglib2.0-dev libgraphviz-dev libgsl-dev libhwloc-dev
    libjansson-dev libjemalloc-dev libyaml-dev
)
test_packages=(libcmocka-dev jq procps)
benchmark_packages=(g++ libbenchmark-dev libsimgrid-dev libtbb-dev libuv1-dev)

say() {
    printf '%s: %s\n' "$0" "$*" >&2
}

# Ends the script, for bad usage.
refuse() {
    say "$*"
    exit 2
}

# Installs those of the Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this system has no apt-get, so nothing is installed for you."
        say "the build needs its equivalents of these Debian packages: $*"
        return
    fi

    local package missing=()
    for package in "$@"; do
        if ! dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi

    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

is_configured() {
    [[ -f $1/build.ninja ]]
}

# configure FOLDER OPTION...: sets up a build folder, or changes those options in one that exists.
# Meson's long account is shown only if it fails.
configure() {
    local folder=$1 again=() account
    shift
    if is_configured "$folder"; then
        again=(--reconfigure)
    fi
    say "configuring $folder/"
    if ! account=$(meson setup "${again[@]}" "$@" "$folder" 2>&1); then
        printf '%s\n' "$account" >&2
        return 1
    fi
}

# build_command: builds build/bench/tasklab, and keeps standard output clear.
build_command() {
    is_configured build || configure build -Dtests=disabled -Dbenchmarks=disabled
    ninja -C build bench/tasklab >&2
}
