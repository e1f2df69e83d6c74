#!/usr/bin/env bash
# The simulator against the exact results of theory. queueing.sh has the random ones.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

works validate --theory --only greedy --json
holds '.theory | .held and (.rows | length >= 5 and all(.simulated.high > 0))'
works validate --theory --only anomalies --json
holds '[.theory.rows[].simulated.value] == [12, 14, 16, 13, 15]'
works validate --theory --only optima --json
holds '[.theory.rows[].simulated] | length == 2 and all(.low == 1 and .value < 1.05) and any(.high > 1)'
works validate --theory --only dhall --out kept
prints 'agrees with theory'
cmp out kept/theory.txt || fail "the folder has another table"
jq -e '[.rows[].simulated.value] == [1, 0, 0, 0]' kept/theory.json >/dev/null || fail "wrong misses"
refuses 'already' validate --theory --only dhall --out kept
[[ -z $(ls tmp) ]] || fail "temporary files were left behind"

# The user's own graphs. A schedule that beats the optimum shows a fault.
mkdir graphs
echo 'digraph { a [weight=2]; b [weight=3]; c [weight=4]; a -> b }' >graphs/three.dot
printf 'file,cores,optimum\nthree.dot,2,5\ngraphs/three.dot,1,9\n' >graphs/optimal.csv
works validate --theory --only optima --graphs graphs --json
holds '.theory.rows | all(.simulated.high == 1) and map(.setting[-5:]) == ["m = 1", "m = 2"]'
echo 'three.dot,3,6' >>graphs/optimal.csv
exits 1 validate --theory --only optima --graphs graphs
prints 'DISAGREES'

echo 'absent.dot,2,5' >>graphs/optimal.csv
refuses 'line 5: there is no file "absent.dot"' validate --graphs graphs
printf 'file,cores,optimum\nthree.dot,0,5\n' >graphs/optimal.csv
refuses 'line 2: expected a file' validate --theory --graphs graphs
refuses 'optimal.csv' validate --theory --graphs nowhere
refuses 'add --theory' validate --measured --graphs graphs
refuses 'unknown result "little"' validate --theory --only little
refuses '--theory takes no' validate --theory --machine generic
