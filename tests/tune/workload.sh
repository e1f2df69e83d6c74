#!/usr/bin/env bash
# tasklab tune WORKLOAD, on loads whose answers follow from arithmetic.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

exact=(--machine ideal --queue fifo --repeats 1)
batch=requests:arrivals=at-once,service=constant,tasks=600,mean=1ms

works tune "$batch" --cores 6 "${exact[@]}" --json
holds '.threads == 6 and .mode == "simulated" and .range[1] >= 12 and .beyond_calibration == false'

# A quarter of each task computes, so three cores need twelve threads.
works tune "$batch,block=3ms" --cores 3 "${exact[@]}" --out figures
prints 'Use 12 threads'
for file in curve.svg time.svg; do
    grep -q 'Simulated on ideal' "figures/$file" || fail "$file does not say that it is simulated"
done
cp figures/tune.json out
holds '.curve[] | select(.threads == 2) | .time_shares | (.work - 0.25 | fabs) + (.blocked - 0.75 | fabs) < 0.01'

works tune "$batch" --cores 6 "${exact[@]}" --goal 'makespan<=200ms' --least-cpu --json
holds '.threads == 3'
works tune "$batch" --cores 6 "${exact[@]}" --max-threads 4
prints 'still improves at 4 threads'
works tune "$batch" --cores 6 "${exact[@]}" --threads 9,2 --json
holds '[.curve[].threads] == [2, 9] and .threads == 9'

# One request a millisecond, each of 2.5 ms, needs 3 threads; at four times the rate, 10.
stream=requests:arrivals=even,rate=1000,service=constant,tasks=500,mean=2500us
works tune "$stream" --cores 16 "${exact[@]}" --goal 'p99<2.6ms' --json
holds '.threads == 3'
works tune "$stream" --cores 16 "${exact[@]}" --goal 'p99<2.6ms' --load 4.2 --json
holds '.threads == 11 and (.curve[] | select(.threads == 11) | .value | . > 2.48e6 and . < 2.52e6)'
# Ten threads would have the throughput, but nothing to spare.
works tune "$stream" --cores 16 "${exact[@]}" --load 4 --json
holds '.threads == 11'

exits 1 tune "$stream" --cores 16 "${exact[@]}" --goal 'p99<2ms'
prints 'No size meets the goal of p99 response under 2 ms'
exits 1 tune "$stream" --cores 2 "${exact[@]}" --goal 'p99<5ms' --json
holds '.threads == null and any(.caveats[]; contains("No size keeps up"))'

# A run that ends before a backlog shows. Its rate keeps 10 cores and 100 threads busy, and 2% more
# are to spare.
brief=requests:arrivals=even,rate=20000,service=constant,mean=500us,block=4500us
for tasks in 40 200 2000; do
    works tune "$brief,tasks=$tasks" --cores 16 "${exact[@]}" --goal 'p99<20ms' --json
    holds '.threads > 100 and .threads < 108 and .threads == ([.curve[] | select(.saturated | not)][0].threads)'
done
brief+=,tasks=200
works tune "$brief" --cores 16 "${exact[@]}" --goal 'p99<20ms'
prints 'The arrivals last only'
# A makespan is of this run alone.
works tune "$brief" --cores 16 "${exact[@]}" --goal 'makespan<101ms' --json
holds '.threads <= 11 and any(.caveats[]; contains("suits a batch"))'
# With a thread for each task nothing queues, but the cores are too few.
for goal in p99 'p99<1s'; do
    exits 1 tune "$brief" --cores 8 "${exact[@]}" --goal "$goal" --json
    holds '.threads == null and all(.curve[]; .saturated) and any(.caveats[]; test("needs 10.* cores"))'
done
exits 1 tune "$brief" --cores 16 "${exact[@]}" --goal 'p99<1s' --max-threads 64
prints 'because all fall behind'
[[ $(tr -s ' \n' ' ' <out) == *'need over 100 threads'* ]] || fail "the threads needed are not named"
works tune "$brief" --cores 8 "${exact[@]}" --json
holds 'any(.caveats[]; contains("suits a batch"))'

# One thread ends the nth of 600 tasks after n ms.
for case in p90:540 p95:570 wait.p90:539 wait.p95:569; do
    works tune "$batch" --threads 1 "${exact[@]}" --goal "${case%:*}<1s" --json
    holds ".curve[0].value / ${case#*:}e6 - 1 | fabs < 0.005"
done

# One lock cannot feed many cores with short tasks.
works tune fib:n=14,mean=500ns --queue fifo --cores 32 --repeats 1 --json
holds '.threads < 16 and .range[1] < 32 and (.curve[-1].time_shares.lock_wait > 0.3)'

printf 'version: 1\ncosts: measured\ncalibrated_cores: 2\ncores: 2\n' >small.yaml
works tune "$batch" --machine small.yaml --cores 4 --threads 4 --repeats 1
prints 'beyond the calibrated cores'
works tune "$batch" --machine small.yaml --threads 2 --repeats 1 --json
holds '.beyond_calibration == false and .cores == 2'

works tune fib:n=5 --queue fifo --priority static --threads 1 --repeats 1
says 'the choice of priority has no effect'

# With one size the verdict does not rest on timing.
works tune fib:n=5 --native --cores 1 --threads 1 --repeats 2 --json
holds '.native | .mode == "measured" and .verdict == "confirmed" and .curve[0].runs == 2'

write_queue crash.c 'abort();'
exits 1 tune fib:n=5 --queue ./crash.c --cores 2
says 'crashed'

refuses 'unknown goal "p98"' tune fib --goal 'p98<1ms'
refuses '--goal: "2"' tune fib --goal 'p99<2'
refuses 'is there at the start' tune fib:n=5 --load 2
refuses 'tasklab compare takes other lists' tune fib:n=5 --cores 2,4
refuses 'chooses a fixed size' tune fib:n=5 --tuner climb
refuses 'cannot measure on 1024 cores' tune fib:n=5 --cores 1024 --native
refuses 'is above --max-threads' tune fib --min-threads 5 --max-threads 4
refuses '--repeats' tune fib --repeats 0
refuses '--tolerance' tune fib --tolerance 5
refuses 'a command follows --' tune make all
refuses TASKLAB_TRACE tune "$TASKLAB"
printf '#!/bin/sh\n' >script
chmod +x script
refuses 'tune -- COMMAND' tune ./script --goal p99
refuses missing.json tune missing.json
