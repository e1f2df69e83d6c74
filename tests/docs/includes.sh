#!/usr/bin/env bash
# Includes run one way, as docs/architecture.md says.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

# never_includes FOLDER OTHERS: a pattern of the folders that it may not name.
never_includes() {
    [[ -d $SOURCE_ROOT/$1 ]] || fail "there is no $1"
    grep -rnE --include='*.[ch]' --include='*.[ch]pp' "^#include [\"<](\.\./)*($2)/" "$SOURCE_ROOT/$1" >>err || true
}

never_includes runtime 'strategies|containers|sim|bench|tests'
never_includes runtime/include 'runtime|core|trace'
never_includes runtime/host '(runtime/)?(core|trace)'
never_includes strategies 'runtime|sim|bench|tests'
never_includes sim 'bench|tests'
never_includes sim/input 'runtime|sim/(workload|machine|runner|check)'
never_includes sim/machine 'sim/(input|workload|runner|check)'
never_includes sim/workload 'runtime|sim/(runner|check)'
never_includes bench 'runtime|tests'

# Each of these may use only those before it.
above='experiment|report|calibrate|speed|tune|validate|cli'
while [[ $above == *'|'* ]]; do
    folder=${above%%|*}
    above=${above#*|}
    never_includes "bench/$folder" "bench/($above)"
done
[[ ! -s err ]] || fail "these includes run the wrong way"
