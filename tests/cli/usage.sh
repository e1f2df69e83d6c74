#!/usr/bin/env bash
# Bad usage and bad input give one line that names the cause, and status 2.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

write_workflow sound.json
write_workflow cyclic.json '"end"'
write_workflow orphan.json '"nobody"'
head -c 150 sound.json >truncated.json

for command in info sim run compare; do
    refuses missing.json "$command" missing.json
    refuses truncated.json "$command" truncated.json
    refuses cycle "$command" cyclic.json
    refuses nobody "$command" orphan.json
    refuses 'no flag --seeed; the nearest is --seed' "$command" sound.json --seeed 3
    refuses '--cores: "0"' "$command" sound.json --cores 0
done
refuses 'unknown queue "stael"; the queues are hybrid, ' sim fib --queue stael
refuses 'unknown queue "stael"' compare fib --queue fifo,stael
refuses 'unknown queue "two\nlines"' sim fib --queue $'two\nlines'
refuses 'unknown preset "poool"' sim fib --preset poool
refuses 'unknown machine "idael"' sim fib --machine idael
refuses 'unknown allocator "mimalloc"' run fib --allocator mimalloc
refuses 'unknown command "simulate"' simulate fib
refuses 'unknown slot "stack"' sim fib --set stack.depth=1
refuses 'unknown setting "queue.colour"' compare fib --set queue.colour=1,2
refuses 'NAME=VALUE' sim fib --set 4
refuses 'compare takes lists' sim fib --queue fifo,heap
refuses 'compare takes lists' sim fib:n=3,4
refuses '--time-scale: "-1"' run fib --time-scale=-1
refuses '--timeout: "soon"' run fib --timeout soon
refuses '--cores: "1025"' sim fib --cores 1025
refuses '--cores: a value is missing' compare fib --cores 1,,2
refuses 'cannot measure on 1024 cores' run fib --cores 1024
refuses 'the limit is 1000000' compare fib:n=3 --cores 1,2 --repeats 1000000
refuses 'too few arguments' sim
refuses 'unexpected argument "heap"' sim fib --queue fifo heap
refuses '-x: no such file' compare fib -- -x
refuses 'sound.json: once scaled' sim sound.json --time-scale 1e12
refuses '--repeats from its folder' validate --reuse earlier --repeats 3
mkdir taken
echo '{}' >taken/tuners.json
refuses already validate --tuning --tuners --simulate --out taken
refuses 'not a results folder' report .
refuses 'unknown place "mars"' compare fib --on mars
! compgen -G 'tasklab-results-*' >/dev/null || fail "a refused comparison left a folder"

printf 'version: 1\nworkloads: fib\nqueues: [fifo]\n' >typo.yaml
refuses 'typo.yaml: line 3: unknown key "queues"; the nearest is "queue"' sweep typo.yaml
printf 'version: 2\nworkloads: fib\nnovelty: 1\n' >newer.yaml
refuses 'needs a newer tasklab' sweep newer.yaml
printf 'version: 1\nworkloads: fib\ncores:\n  - 4\n  - many\n' >value.yaml
refuses 'line 5: cores: "many"' sweep value.yaml

works --help
mv out commands
for command in list info sim run compare sweep report reproduce diff calibrate validate tune check new bench; do
    grep -q "^  tasklab $command " commands || fail "the help lacks $command"
    works "$command" --help
    prints --json
done
if "$TASKLAB" list >/dev/full 2>err; then
    fail "output that was lost counted as success"
fi
