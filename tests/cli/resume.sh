#!/usr/bin/env bash
# A sweep that is stopped in any way resumes, and never spoils a folder.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

sweep=(compare fib:n=6 --queue 'fifo,heap' --cores '1,2' --repeats 40)
works "${sweep[@]}" --out whole

# A limit on the size of files cuts a line short, as a full disk does.
(
    ulimit -f 50
    exits 1 "${sweep[@]}" --out pieces
)
says 'the same command resumes'
[[ $(tail -c 1 pieces/results.jsonl) != '' ]] || fail "no line was cut short"
head -n -1 pieces/results.jsonl >kept

# With job control the sweep has a process group to itself, and hears Ctrl-C.
set -m
for signal in INT KILL; do
    "$TASKLAB" "${sweep[@]}" --jobs 1 --out pieces >out 2>err &
    await_lines pieces/results.jsonl $(($(wc -l <pieces/results.jsonl) + 5)) $!
    kill -STOP -- -$!
    "$TASKLAB" "${sweep[@]}" --out pieces 2>second && fail "two sweeps wrote one folder"
    grep -q 'another tasklab is writing' second || fail "the second sweep said: $(cat second)"
    kill "-$signal" -- -$!
    kill -CONT -- -$! 2>/dev/null || true
    wait $! && fail "the sweep ended before SIG$signal"
done
set +m
works "${sweep[@]}" --out pieces
says resuming
same_results whole pieces
cmp kept <(head -n "$(wc -l <kept)" pieces/results.jsonl) || fail "finished runs were rewritten"

# A scenario that is edited meanwhile does not reach the later runs.
printf 'version: 1\nclasses: {a: {compute: 1us}}\nsources: [{class: a, load: 0.5, tasks: 900}]\n' >edited.yaml
"$TASKLAB" compare edited.yaml --cores 1,2 --repeats 40 --jobs 1 --out edited >out 2>err &
await_lines edited/results.jsonl 2 $!
sed -i s/900/7/ edited.yaml
wait $! || fail "the sweep failed"
runs_hold edited 'length == 80 and all(.result.tasks == 900)'

before=$(cat whole/results.jsonl whole/experiment.json | cksum)
refuses 'holds another experiment (its "seed" differs)' "${sweep[@]}" --seed 2 --out whole
[[ $(cat whole/results.jsonl whole/experiment.json | cksum) == "$before" ]] || fail "it was changed"

mkdir precious
echo data >precious/results.csv
refuses 'already holds results.csv' "${sweep[@]}" --out precious
[[ $(ls precious) == results.csv ]] || fail "a stranger's folder was written to"

sed -i '3s/^/damage/' pieces/results.jsonl
refuses 'results.jsonl: line 3' "${sweep[@]}" --out pieces
sed -i 's/"format": 1/"format": 2/' pieces/experiment.json
refuses 'needs a newer tasklab' "${sweep[@]}" --out pieces
