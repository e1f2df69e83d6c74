#!/usr/bin/env bash
# A calibration gives a profile that loads, and the examples load by name. No figure is judged.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

refuses '--rounds: "0" is not a whole number from 1' calibrate --rounds 0
refuses "cannot write a file" calibrate --out missing/here.yaml
refuses "cannot write a file" calibrate --out tmp
refuses "cannot write a file" calibrate --out ""
refuses "unexpected argument" calibrate here.yaml

works calibrate --rounds 1 --out here.yaml --json
holds '.rounds == 1 and .figures.clock_ns.value > 0 and .figures.time_slice_ns.value > 0'
holds '.figures | all(.low <= .value and .value <= .high) and has("task_ns")'
cores=$(jq .cores out)
grep -qx 'costs: measured' here.yaml || fail "the profile is not marked as measured"
[[ -z $(ls tmp) ]] || fail "a temporary file is left"

works sim fib:n=10 --machine here.yaml --json
holds ".cores == $cores and .costs == \"measured\" and .beyond_calibration == false"
works sim fib:n=10 --machine here.yaml --cores $((cores + 62)) --json
holds '.beyond_calibration'

# On one CPU of the mask there is no other to wake.
first_cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
taskset -c "$first_cpu" "$TASKLAB" calibrate --rounds 1 >out 2>err || fail "on one CPU"
prints "calibrated_cores: 1"
prints "#   wake_latency_ns"

for example in "$SOURCE_ROOT"/sim/machine/examples/*.yaml; do
    name=$(basename "$example" .yaml)
    costs=$(sed -n 's/^costs: //p' "$example")
    works sim requests:tasks=200,block=50us --machine "$name" --mirror --json
    holds ".machine == \"$name\" and .costs == \"$costs\" and .tasks == 200"
    works list
    grep -q "^ *$name .*costs $costs" out || fail "list lacks $name"
done
refuses "generic, ideal, cloud" sim fib:n=3 --machine lapdog
