#!/usr/bin/env bash
# Public workflows give their known figures through the command.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

workloads=$PUBLIC_WORKLOADS
[[ -d $workloads ]] || skip "the public workloads are not here"

files=0
while IFS=, read -r file tasks edges work path _; do
    works info "$workloads/$file" --json
    holds ".tasks == $tasks and .edges == $edges and (.work_ns / 1e9 - $work | fabs) < 0.001 and
        (.critical_path_ns / 1e9 - $path | fabs) < 0.001"
    files=$((files + 1))
done < <(grep '^wfformat/' "$workloads/expected.csv")
((files > 0)) || fail "no file was read"

montage=$workloads/wfformat/v1.5-montage-chameleon-dss-125d-001.json
works info "$montage" --json
mv out size
works compare "$montage" --queue fifo,heap,steal --priority static,critical-path \
    --cores 1,4,16,64,1024 --machine ideal --repeats 1 --out montage
# shellcheck disable=SC2016 # The variables are jq's.
runs_hold montage 'length == 20 and all(.configuration.cores as $cores | .result.makespan_ns |
    . >= $size.work_ns / $cores and . >= $size.critical_path_ns and
    . <= ($size.work_ns - $size.critical_path_ns) / $cores + $size.critical_path_ns and
    ($cores < 1024 or . == $size.critical_path_ns))' --argjson size "$(cat size)"
works run "$montage" --time-scale 0.000005 --json
holds ".tasks == $(jq .tasks size)"
