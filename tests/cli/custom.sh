#!/usr/bin/env bash
# A user's own strategy, sound and broken.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

for slot in $("$TASKLAB" list --json | jq -r '.strategies | keys[]'); do
    works new "$slot" "my-$slot"
    flags+=("--$slot" "./my-$slot.c")
done
works sim fib:n=8 "${flags[@]}" --json
holds '.strategies | to_entries | all(.value.name == "my-" + .key)'
refuses 'cannot create my-queue.c' new queue my-queue
refuses 'unknown queue "stael"' new queue other --from stael
refuses 'will not do as a name' new queue 'a"b'
refuses 'it lacks tl_idle_strategy' sim fib --idle ./my-queue.c
refuses 'absent.c: no such file' sim fib --queue absent.c

grep -q '^tl_task \*tl_queue_pop' my-queue.c || fail "a new queue has no pop to change"
mkdir 'two words'
works new queue 'two words/mine' --from fifo
prints "tasklab compare --queue 'fifo,two words/mine.c'"

# A copy is the strategy itself, down to the schedule.
works new queue thief --from steal
works sim fib:n=12 --queue steal --json
digest=$(jq .digest out)
works sim fib:n=12 --queue thief.c --json
holds ".digest == $digest"

# What tasklab's own headers keep from the simulator is not held against a copy.
for slot in $("$TASKLAB" list --json | jq -r '.strategies | keys[]'); do
    for name in $(strategies_of "$slot"); do
        works new "$slot" "copy-$slot-$name" --from "$name"
        refuses 'unknown setting' check "--$slot" "copy-$slot-$name.c" --set "$slot.absent=1"
    done
done

write_queue typo.c 'return undeclared_name;'
exits 2 sim fib --queue typo.c
says 'cannot compile typo.c'
grep -q '^typo.c:12:[0-9]*: error: .*undeclared_name' err || fail "the compiler's words are missing"

write_queue lock.c 'static pthread_mutex_t lock; pthread_mutex_lock(&lock);'
refuses 'calls pthread_mutex_lock, which the simulator cannot see; use tl_mutex' sim fib --queue lock.c
write_queue clock.c 'struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now);'
refuses tl_host_now_ns run fib --queue clock.c
write_queue dice.c 'seat->index += (unsigned)rand();'
refuses tl_random_below compare fib --queue fifo,dice.c

# C11's own atomics would cost nothing in the simulator, however they are written.
while IFS='|' read -r statement equivalent; do
    write_queue atomic.c "$statement;"
    refuses "cannot see; use $equivalent" sim fib:n=3 --queue atomic.c
    says 'atomic.c:12 has '
done <<'ATOMICS'
static _Atomic int shared; seat->index += atomic_load(&shared)|tl_load
static _Atomic int shared; shared = 1; (void)&shared|tl_store
static _Atomic long shared; shared++|tl_fetch_add
static int plain; __atomic_exchange_n(&plain, 1, __ATOMIC_RELAXED)|tl_exchange
static int plain; __sync_bool_compare_and_swap(&plain, 0, 1)|tl_compare_exchange
static atomic_flag flag; atomic_flag_test_and_set(&flag)|tl_exchange
atomic_thread_fence(memory_order_seq_cst)|accesses that are TL_SEQ_CST
ATOMICS
write_queue local.c 'static _Thread_local unsigned pops; seat->index += pops++ / ~0U;'
refuses 'local.c:12 uses a thread-local variable' sim fib:n=3 --queue local.c

sed 's/^void tl_queue_rekey/void rekey/' my-queue.c >partial.c
refuses 'partial.c lacks tl_queue_rekey, which <tasklab/slot/queue.h> asks for' sim fib --queue partial.c
exits 2 check --queue partial.c --json
holds '.verdict == "compile-error"'

# Near misses.
refuses 'for the file here, write thief.c' sim fib --queue thief
refuses 'as in --queue thief.c' check thief.c
cp "$SOURCE_ROOT/docs/lessons/graham.yaml" .
refuses 'for the file here, write graham.yaml' sim graham
refuses 'graham.yaml is a workload, and no experiment' sweep graham.yaml --out swept

# Its own printing spoils no result, and a change to its header is seen.
write_queue chatty.c 'printf("{popping ");'
works sim fib:n=3 --cores 1 --queue chatty.c --json
holds '.strategies.queue.name == "sound"'
says '{popping'
sed -i 's/"sound"/"edited"/' sound.h
works sim fib:n=3 --cores 1 --queue chatty.c --json
holds '.strategies.queue.name == "edited"'

# Workers that are pinned to one CPU, with two to use, wait for it whatever else the machine does.
if (($(nproc) > 1)); then
    write_queue huddle.c 'tl_host_pin(0);'
    works run requests:tasks=20,mean=10ms,service=constant,arrivals=at-once --cores 2 --queue huddle.c
    says 'the workers often waited for a CPU'
fi

write_queue crash.c 'abort();'
exits 1 sim fib:n=3 --queue crash.c
says 'to look for the cause: tasklab check --queue crash.c'
write_queue hang.c 'for (volatile int forever = 1; forever;) {}'
write_queue hog.c 'for (int i = 0; i < 1000; i++) { void *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); } for (volatile int forever = 1; forever;) {}'
exits 1 sim fib:n=3 --queue hog.c --memory 200M
says 'over 200 MiB'
write_queue mute.c 'fclose(stdout); fclose(stderr); for (volatile int forever = 1; forever;) {}'
timeout 100 "$TASKLAB" sim fib:n=3 --queue mute.c --timeout 0.5s 2>err && fail "a hang counted as done"
says 'stopped after 0.5 s'
exits 1 compare fib:n=3 --queue crash.c,hang.c,fifo --cores 1 --repeats 1 --timeout 2s --out broken
says 'crashed (Aborted)'
runs_hold broken 'map({(.label): .status}) | add == {"crash.c": "crashed", "hang.c": "timeout", "fifo": "ok"}'
[[ -s broken/report.html ]] || fail "the other runs got no report"
