#!/usr/bin/env bash
# The search copes with a user's strategy that keeps static state, and its reports show the lines
# that matter.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

# A fault that comes only once in a process is still a fault, though no seed replays it.
write_queue once.c 'static tl_tally pops;
    tl_tally_add(&pops, 1);
    if (tl_tally_read(&pops) == 3000) { abort(); }'
exits 1 check --queue once.c --json
holds '.verdict == "crash" and (.steps | length) > 0'
says 'the replay differs'

# The lesson's mistake is a load that comes before the lock, in each of two workers.
stack=$SOURCE_ROOT/docs/lessons/stack.c
line=$(grep -n 'tl_task \*task = tl_load' "$stack" | cut -d : -f 1)
exits 1 check --queue "$stack" --scenario spawn --json
holds "[.steps[] | select(.file == \"stack.c\" and .line == $line) | .thread] | unique | length >= 2"

# A mutex that stays locked is shown with its holder, the line that took it, and a line that waits.
sed '/^tl_task \*tl_queue_pop/,/^}/{/tl_mutex_unlock/d}' "$stack" >forgetful.c
exits 1 check --queue forgetful.c --scenario spawn --json
holds 'any(.steps[]; .file == "forgetful.c" and (.operation | test("^finds #[0-9]+ locked")))'
read -r holder since < <(sed -n 's/.*HELD by thread \([0-9]*\) since step \([0-9]*\).*/\1 \2/p' out) ||
    fail "no holder is named"
holds "[.steps[] | select(.thread == $holder and .step <= $since and .file == \"forgetful.c\")]
    | last.line == $((line + 2))"
