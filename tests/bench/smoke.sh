#!/usr/bin/env bash
# Every shape runs, very small, on every library that was found. Nothing here rests on a time.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

refuses 'unknown shape "fbi"' bench --shapes fbi
refuses '--repeats' bench --repeats 0
refuses '--scale' bench --scale 1000
refuses '--cores takes one number' bench --cores 1,2
refuses 'unknown queue' bench --queue stael
[[ ! -e tasklab-bench ]] || fail "a refused command made its folder"

works bench --peers --scale 0.001 --repeats 1 --json --out results \
    --shapes core,uneven,stencil,wake,memory,crowded,features,simulator,start
holds '.mode == "measured" and [.benchmarks[:8][].shape] ==
    ["fib", "flat", "chain", "wavefront", "rerun", "priority", "exclusive", "loop"]'
holds '[.benchmarks[], .own_benchmarks[]] | length == 37 and all(.libraries[0] |
    .library == "tasklab" and
    ((.samples | length) == 1 or (.no_result | test("rank error|one thread"))))'
holds '.benchmarks[] | select(.shape == "wake") | .best_peer == "futex"'
holds '.benchmarks[] | select(.shape == "stencil") | .libraries[0].curve | length > 5'
holds '.benchmarks[] | select(.shape == "memory") | all(.libraries[]; .library != "libgomp")'

# The best peer is the quickest that kept the rules, and the speed-up is its time over ours.
# shellcheck disable=SC2016 # jq's variables.
holds '.benchmarks[] | select(.shape == "flat") |
    (.libraries[1:] | map(select(.no_result == null)) | min_by(.median)) as $best |
    .best_peer == $best.library and
    (.speedup * .libraries[0].median / $best.median - 1 | fabs) < 1e-4 and
    all(.libraries[]; .caller_share + (.worker_shares | add) - 1 | fabs < 1e-4)'

# Each verdict follows from the figures beside it.
holds '[.benchmarks[], .own_benchmarks[]] | map(select(.target.speedup and .speedup)) |
    length > 9 and all((.target.verdict != "missed") == (.speedup >= .target.speedup and
        (.libraries[0].idle_cpu // 0) < (.target.idle_cpu // 1)))'
holds '.own_benchmarks[] | select(.shape == "start") |
    (.target.verdict == "reached") == (.libraries[0].median <= .target.limit)'

for figure in core uneven crowded features simulator speedup efficiency wake; do
    grep -q Measured "results/$figure.svg" || fail "$figure.svg does not say that it is measured"
done
grep -q '^| flat | .* | 2x, aim 4x | ' results/bench.md || fail "bench.md lacks the row of flat"
cmp <(jq -S . out) <(jq -S . results/bench.json) || fail "bench.json is not what was printed"

works bench --peers --thorough --scale 0.001 --repeats 3 --shapes tree --json
holds '.benchmarks[0].libraries | all(.no_result or (.samples | length) == 3)'

works bench --scale 0.001 --repeats 2 --shapes fib --workers 3 --allocator system --out results
prints 'system, 3 workers'
prints '1 not measured without --peers'
[[ ! -e results/speedup.svg ]] || fail "a figure of the earlier run was left"

# A tool that fails is no fault of the user's.
mkdir tools
ln -s "$(type -P false)" tools/gnuplot
PATH=$PWD/tools:$PATH exits 1 bench --scale 0.001 --repeats 1 --shapes fib
says 'gnuplot failed'
