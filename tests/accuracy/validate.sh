#!/usr/bin/env bash
# A few cases from end to end, and again from their stored measurements. No figure is judged.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

refuses '--repeats: "1" is not a whole number from 2' validate --measured --repeats 1
refuses "no case or contest" validate --measured --only nonesuch
refuses "takes one number" validate --measured --cores 1,2
refuses "unknown machine" validate --measured --machine lapdog
refuses "is no validation" validate --measured --reuse tmp
refuses "from its folder" validate --measured --reuse tmp --seed 2

printf 'version: 1\nwake_latency_ns: 10us\n' >here.yaml
# The criteria that one case cannot test have not held.
exits 1 validate --measured --machine here.yaml --only "overload 4" --repeats 2 --cores 1 \
    --out first --json
holds '.measured.trials | length == 1 and (.[0].runs.measured | length == 2)'
holds '.measured.trials[0] | (.predicted / .measured - 1 - .error | fabs) < 1e-9'
cmp here.yaml first/machine.yaml || fail "the profile is not kept"
[[ -s first/accuracy.svg && -s first/accuracy-ideal.svg ]] || fail "a plot is missing"
grep -q UNTESTED first/validation.txt || fail "the tables are missing"
refuses "validation.json exists already" validate --measured --machine here.yaml --out first

before=$(jq -c '.trials[0]' first/validation.json)
exits 1 validate --measured --reuse first --json
holds ".measured.trials == [$before]"
printf 'version: 1\ntask_ns: 1ms\n' >slow.yaml
exits 1 validate --measured --reuse first --machine slow.yaml --json
holds ".measured.trials[0] | .measured == $before.measured and .predicted != $before.predicted"

# This seed draws a case with the definition of one of the contenders in "forks". Each keeps its own
# measurements, and the folder names its machine in place of a profile.
exits 1 validate --machine generic --only fork --repeats 2 --cores 1 --out forks --json
holds '[.measured.trials[].definition] | length > (unique | length)'
before=$(jq -c .measured.trials out)
exits 1 validate --reuse forks --json
holds ".measured | .machine == \"generic\" and .trials == $before"

mkdir changed
jq '.version = 2' first/validation.json >changed/validation.json
refuses "has version 2" validate --measured --reuse changed
jq '.trials[0].definition.queue = ["./mine.c"]' first/validation.json >changed/validation.json
refuses "has no measurements" validate --measured --reuse changed
