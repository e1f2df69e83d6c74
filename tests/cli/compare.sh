#!/usr/bin/env bash
# What a comparison runs, and what it leaves in its folder.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

write_workflow diamond.json
works compare diamond.json --queue fifo,heap --priority static,critical-path --cores 1,4 \
    --repeats 2 --seed 7 --out graph
prints 'heap + critical-path'
says 'priority has no effect where the queue fifo ignores priorities'
runs_hold graph '[.[].label] | unique == ["fifo", "heap + critical-path", "heap + static"]'
runs_hold graph 'map(.run) | sort == [range(12)]'
runs_hold graph 'all(.seed == 7 + .repeat and .status == "ok")'
runs_hold graph 'all((.label == "fifo") == (.no_effect | map(.choice) == ["priority"]))'
[[ -s graph/report.html && $(wc -l <graph/results.csv) == 13 ]] || fail "the folder is incomplete"
compgen -G 'graph/figures/*.svg' >/dev/null || fail "there are no figures"

# A run of a comparison is the run that sim makes.
works sim diamond.json --queue heap --priority static --cores 4 --seed 8 --json
runs_hold graph "map(select(.run == 9))[0].result.digest == $(jq .digest out)"

# Only the predictions for more cores than were calibrated are marked.
printf 'version: 1\ncosts: measured\ncalibrated_cores: 2\n' >two.yaml
works compare diamond.json --queue fifo,heap --machine two.yaml --cores 2,4 --repeats 1 --out two
prints '4 cores†'
prints 'The costs of two.yaml were measured on 2 cores'
grep -q 'beyond calibration' two/report.html || fail "the page does not mark the prediction"
works report two --json
holds '[.cases[].beyond_calibration] == [false, true]'

# The same from a file, whose paths start at its own folder, with lists of every kind.
setting=queue.block
mkdir study
mv diamond.json study
cat >study/experiment.yaml <<EXPERIMENT
version: 1
workloads:
  - diamond.json
  - generator: requests
    parameters: {load: [0.5, 0.9], tasks: 100}
queue: [fifo, steal]
set:
  $setting: [2, 4]
cores: 4
threads: [2, 4]
repeats: 9
EXPERIMENT
works sweep study/experiment.yaml --repeats 1 --out lists --json
holds '.report == "lists/report.html"'
runs_hold lists "length == 18 and ([.[].label] | unique ==
    [\"fifo\", \"steal + $setting=2\", \"steal + $setting=4\"])"
runs_hold lists "all(.label == \"fifo\" or
    .configuration.settings[\"$setting\"] == .result.strategies.queue.parameters.${setting#queue.})"
runs_hold lists '[.[].configuration | select(.workload_family == "requests:tasks=100") |
    .workload_parameters.load] | unique == ["0.5", "0.9"]'

# Measured runs follow the simulated ones, a round of all configurations at a time.
works compare fib:n=5,6 --cores 1,1024 --measured-cores 1 --repeats 3 --native --out both
runs_hold both 'map(select(.mode == "measured") | .repeat) == [0, 0, 1, 1, 2, 2]'
runs_hold both '.[12:] | all(.mode == "measured" and .result.cores == 1)'

exits 2 compare fib:n=5 --trace absent/trace.json --out untraced
says 'cannot write absent/trace.json'

works compare fib:n=5 --repeats 1 --trace first.json --out traced
[[ -s first.json ]] || fail "there is no trace"
works compare fib:n=5 --repeats 1 --trace second.json --out traced
says '--trace writes nothing'

# Jobs that have no run to make take no share of the memory.
works compare layered:layers=1000,width=1000 --cores 2 --repeats 1 --jobs 4096 --out roomy

# Names stay text.
name=$'=1+1,"`touch pwned`$(touch pwned)<script>_\n.json'
cp study/diamond.json "$name"
works compare "$name" --cores 2 --repeats 1 --title "$name" --out "$name.out"
# shellcheck disable=SC2016 # $name is jq's.
runs_hold "$name.out" '.[0].configuration.workload == $name' --arg name "$name"
grep -qF "\"'=1+1,\"\"\`touch" "$name.out/results.csv" || fail "the table holds a formula"
! grep -qF '<script>_' "$name.out/report.html" || fail "the page holds markup from a name"
eval "$(jq -r .command "$name.out/experiment.json" | sed '1s/^tasklab/works/')"
says 'already holds all 1 runs'
[[ -z $(find . -name pwned) ]] || fail "a name was run as a command"
[[ -z $(ls tmp) ]] || fail "temporary files were left"

# The built-in comparison has to show what it is there for.
works compare --cores 16 --repeats 1 --out built-in
# shellcheck disable=SC2016 # The variables are jq's.
runs_hold built-in 'def result($workload; $queue):
        first(.[] | select(.label == $queue and (.configuration.workload | test($workload)))).result;
    result("fib"; "hybrid").throughput_per_s > 2 * result("fib"; "fifo").throughput_per_s and
    result("load=0.8"; "partitioned").response_ns.p99 > 2 * result("load=0.8"; "hybrid").response_ns.p99'
