#!/usr/bin/env bash
# run.sh NAME PROGRAM: the example prints what NAME.txt holds.
here=$(realpath "$(dirname "$0")")
program=$(realpath "$2")
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"

case $1 in
first)
    (($(wc -l <"$here/../../runtime/examples/first.c") < 20)) || fail "it has grown"
    "$program" >out
    ;;
checksum)
    touch empty
    printf Wikipedia >word
    seq 500000 >numbers
    "$program" empty word numbers >out
    ! "$program" word absent >>out 2>err || fail "a missing file went unnoticed"
    says 'absent: No such file'
    ;;
fanout)
    printf '5000\n500\n50\n5' | "$program" | sort --numeric-sort >out
    ;;
*)
    "$program" >out
    ;;
esac
diff "$here/$1.txt" out || fail "the output differs"
