#!/usr/bin/env bash
# list, info, sim and run, and the runners behind them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

works list --json
holds '.strategies.queue[0] == "hybrid" and (.strategies.priority | index("critical-path"))'
holds '.slots.queue[] | select(.name == "heap") | .properties | index("honours-priorities")'
holds '[.generators[].name, .machines[].name] | contains(["fib", "requests", "ideal", "generic"])'
setting=priority.step_ns
works list
prints "$setting="

write_workflow diamond.json
works info diamond.json --json
holds '[.tasks, .edges, .work_ns, .critical_path_ns] == [4, 4, 10e9, 8e9]'
works sim diamond.json --machine ideal --cores 1 --json
holds '.mode == "simulated" and .tasks == 4 and .makespan_ns == 10e9'
holds '[.wait_ns, .response_ns] | all(keys == ["max", "mean", "p50", "p99", "p999"])'
works sim diamond.json --machine ideal --cores 1024 --time-scale 0.5 --json
holds '.makespan_ns == 4e9'
works sim diamond.json --trace trace.json
prints 'Simulated on generic'
jq -e '.traceEvents | length >= 4' trace.json >/dev/null || fail "the trace lacks the tasks"

# A profile that takes away every cost but one.
printf 'version: 1\nbase: ideal\ncores: 3\ntask_ns: 1ms\n' >slow.yaml
works sim diamond.json --machine slow.yaml --json
holds '.cores == 3 and .machine == "slow.yaml" and .makespan_ns >= 8.002e9'
holds '.costs == "assumed" and .beyond_calibration == null'

# Cores at half speed, and a prediction for more of them than were measured.
printf 'version: 1\nbase: ideal\ncosts: measured\ncalibrated_cores: 2\ncore_speeds_percent: [50]\n' >half.yaml
works sim diamond.json --machine half.yaml --cores 2 --json
holds '.makespan_ns == 16e9 and .costs == "measured" and .beyond_calibration == false'
works sim diamond.json --machine half.yaml --cores 3
prints 'Beyond calibration'
printf 'version: 1\ncosts: measured\n' >vague.yaml
refuses 'measured costs need calibrated_cores' sim diamond.json --machine vague.yaml

# Commands that start at once, on an empty cache, all give the same bytes.
shared_cache=$XDG_CACHE_HOME
export XDG_CACHE_HOME=$scratch/cache
requests=(sim requests:tasks=2000 --cores 4 --queue fifo --json)
processes=()
for copy in 1 2 3; do
    "$TASKLAB" "${requests[@]}" >"copy$copy" &
    processes+=($!)
done
for process in "${processes[@]}"; do
    wait "$process" || fail "a concurrent command failed"
done
cmp copy1 copy2 || fail "the same seed gave other bytes"
cmp copy1 copy3 || fail "the same seed gave other bytes"
works "${requests[@]}" --seed 2
holds ".digest != $(jq .digest copy1)"

# That made one runner, which has fifo's source in it and no other queue's.
runners=(cache/tasklab/*/*-runner*)
((${#runners[@]} == 1)) || fail "the cache holds ${runners[*]}"
readelf --syms --wide "${runners[0]}" | awk '$4 == "FILE" {print $8}' >sources
grep -qx fifo.c sources || fail "the runner lacks its queue"
for other in $(strategies_of queue | grep -vx fifo) critical-path; do
    ! grep -qx "$other.c" sources || fail "the runner holds $other"
done
PATH=/nowhere "$TASKLAB" "${requests[@]}" | cmp - copy1 || fail "a cached runner needed the compiler"
export XDG_CACHE_HOME=$shared_cache

works sim fib:n=5 --set "$setting=3us" --json
holds ".strategies.priority.parameters.step_ns == 3000"
refuses 'aging takes 1 ns to 2 s, and not -1' sim fib:n=5 --set "$setting=-1"
works sim diamond.json --queue fifo --priority critical-path
says 'the choice of priority has no effect where the queue fifo ignores priorities'
works sim diamond.json --queue heap --priority critical-path
[[ ! -s err ]] || fail "a choice that matters was said not to"

works run diamond.json --time-scale 0.001 --threads 2 --json
holds '.mode == "measured" and .tasks == 4 and .threads == 2 and .work.requested_ns == 10e6'
! grep -q 'will take' err || fail "a short run was announced"
exits 1 run chain:tasks=100,mean=60s --timeout 0.2s
head -n 1 err | grep -q 'will take .* --time-scale' || fail "a long run was not announced first"
says 'stopped after 0.2 s'

# A load is a share of the measured cores, whatever is simulated beside them.
exits 1 compare requests:load=0.01,mean=10ms,tasks=100,arrivals=even --cores 64 --measured-cores 1 \
    --native --repeats 1 --timeout 0.2s --out sparse
says 'on real threads this will take'

# Names do not command the terminal.
printf 'version: 1\nclasses: {"a\\a": {compute: 1us}, b: {compute: 1us}}\n' >bell.yaml
printf 'sources: [{class: "a\\a", tasks: 1}, {class: b, tasks: 1}]\n' >>bell.yaml
cp slow.yaml $'\e[2J.yaml'
works sim bell.yaml --machine $'\e[2J.yaml'
prints 'Simulated on \u001b[2J.yaml'
prints '  a\u0007'

works sim fib:n=5 --preset pool --idle spin --json
holds '[.strategies.queue.name, .strategies.idle.name] == ["fifo", "spin"]'
works sim diamond.json --preset permits --json
holds '.strategies.queue.name == "steal" and .play == "permits"'

# Tasks that mostly block call for more threads than cores, up to the limit.
blocking=(sim 'requests:tasks=3000,rate=10000,mean=50us,block=5ms' --cores 2 --tuner demand --json)
works "${blocking[@]}"
holds '.threads == 2 and ([.pool.sizes[][1]] | max) == 16'
works "${blocking[@]}" --min-threads 3 --max-threads 5
holds '.threads == 3 and ([.pool.sizes[][1]] | max) == 5'
refuses 'do not lie between' "${blocking[@]}" --threads 6 --max-threads 5
