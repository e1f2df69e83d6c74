#!/usr/bin/env bash
# Programs build against the installed library, through each pkg-config file.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
# shellcheck source=tests/package/uses.sh
source "$SOURCE_ROOT/tests/package/uses.sh"

meson install -C "$BUILD_ROOT" --no-rebuild --quiet --destdir "$scratch/staged"
# The files are not at the prefix that they were built for, so this also shows that it can be moved.
PKG_CONFIG_LIBDIR=$(find "$scratch/staged" -name pkgconfig)
export PKG_CONFIG_LIBDIR

links_with cc
if command -v clang >/dev/null; then
    links_with clang
fi
