#!/usr/bin/env bash
# tasklab tune -- COMMAND, on commands that print their scores, so that nothing is timed.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

# The law itself, with a peak at 10, after a line that an earlier match would take.
law='BEGIN { print "rate: 1"; printf "3 clients, rate: %f/s\n", 900 * n / (1 + 0.1 * (n - 1) + 0.009 * n * (n - 1)) }'
mkdir figures
echo mine >figures/time.dat
works tune --maximise 'rate:' --tolerance 0 --cores 1 --out figures --json -- awk -v 'n={threads}' "$law"
holds '.threads == 10 and .mode == "measured" and all(.curve[]; .runs == 5)'
holds '.scalability | (.contention - 0.1 | fabs) < 1e-4 and (.peak_threads - 10 | fabs) < 0.01'
grep -q 'Universal Scalability Law' figures/curve.svg || fail "the figure lacks the law"
grep -q mine figures/time.dat || fail "a file of the user's is gone"

cat >latency <<'SCRIPT'
#!/bin/sh
echo "$WORKERS" >>order
echo "took $((12 / WORKERS)),000.5 us" >&2
SCRIPT
chmod +x latency
WORKERS='{threads}' works tune --minimise 'took (\S+) us' --goal 'score<5000' --threads 3,1,2 --repeats 2 --json -- ./latency
holds '.threads == 3 and .curve[0].value == 12000.5 and .scalability == null'
[[ $(xargs <order) == '3 1 2 1 2 3 3 2 1' ]] || fail "no warm-up and interleaved rounds: $(xargs <order)"

# No shell reads the arguments, and tasklab does not read those after the two dashes.
works tune --threads 7 --repeats 1 -- touch -- '{threads}-{threads}; touch injected' --help '*'
[[ -f '7-7; touch injected' && -f ./--help && -f '*' && ! -f injected ]] || fail "the arguments changed"
prints 'wall time'

exits 1 tune --threads 1,2,3 -- sh -c 'echo {threads} >>tried; [ {threads} = 1 ] || { echo no licence >&2; exit 7; }'
says 'no licence'
says 'sh failed with {threads} = 2: it ended with status 7'
[[ $(xargs <tried) == '1 2' && ! -s out ]] || fail "a failure did not stop it"
exits 1 tune --timeout 100ms -- sleep '100{threads}'
says 'as if it hung'
exits 1 tune --maximise 'rate' -- echo '{threads}'
says 'printed no number'
exits 1 tune --maximise 'rate' -- echo 'rate -{threads}'
says 'its score is -1'

refuses 'holds {threads}' tune -- true
refuses 'no program "absent-program"' tune -- absent-program '{threads}'
refuses '--queue is for a workload' tune --queue fifo -- echo '{threads}'
refuses 'takes no workload' tune fib -- echo '{threads}'
refuses 'unknown goal "p99"' tune --goal p99 -- echo '{threads}'
refuses 'regular expression' tune --maximise '(' -- echo '{threads}'
refuses 'too few arguments' tune --
