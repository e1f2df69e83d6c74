#!/usr/bin/env bash
# The installed command works from a prefix that has been moved, on its own files alone.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

meson install -C "$BUILD_ROOT" --no-rebuild --quiet --destdir "$scratch/staged"
for part in libtasklab.a tasklab.h tasklab.pc tasklab.1 library.md completions; do
    [[ -n $(find staged -name "$part" -not -path '*/kit/*') ]] || fail "$part was not installed"
done
"$SOURCE_ROOT/tests/docs/links.sh" "$(find "$scratch/staged" -path '*/doc/tasklab')" ||
    fail "the installed manual has dead links"
[[ -L $BUILD_ROOT/bench/kit ]] || fail "ninja -t clean could not remove the kit"
program=$(find staged -type f -name tasklab -executable)
mv staged 'another prefix'
TASKLAB="$scratch/another prefix/${program#staged/}"
export XDG_CACHE_HOME=$scratch/cache

# Every tool is given the paths of what it reads, so a wrapper sees whether the checkout is needed.
manifest=$(find 'another prefix' -name manifest.ini)
compiler=$(sed -n 's/^command=\([^;]*\).*/\1/p' "$manifest")
cat >spy <<SPY
#!/bin/sh
printf '%s\\n' "\$@" >>"$scratch/arguments"
exec "$compiler" "\$@"
SPY
chmod +x spy
sed -i "s|^command=[^;]*|command=$scratch/spy|" "$manifest"

works new queue mine --from heap
works sim fib:n=8 --queue ./mine.c --json
holds '.tasks == 67 and .strategies.queue.name == "mine"'
works run fib:n=8 --queue ./mine.c --json
holds '.tasks == 67 and .mode == "measured"'

grep -q 'another prefix/.*\.a$' arguments || fail "the prefix's libraries were not used"
! grep -F -e "$SOURCE_ROOT" -e "$BUILD_ROOT" arguments || fail "the checkout was used"
[[ -z $(find "$(dirname "$manifest")" -type l) ]] || fail "the installation holds links"
! grep -rlF '!<thin>' --include='*.a' 'another prefix' || fail "an archive points to the build"

if grep -q '^allocators=jemalloc' "$manifest"; then
    readelf --dynamic cache/tasklab/*/*-measured-runner | grep -q jemalloc || fail "no jemalloc"
    grep -q '^-flto' arguments || fail "the measured runner was not optimised as a whole"
fi

rm "$manifest"
exits 1 list
says 'this installation is incomplete'
