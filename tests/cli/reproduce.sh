#!/usr/bin/env bash
# A results folder stands alone, and reproduce and diff judge it.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

mkdir work
write_workflow work/diamond.json
write_queue work/mine.c ''
printf 'version: 1\ncores: 3\nwake_latency_ns: 20us\n' >work/box.yaml
printf 'rule touch\n  command = touch %s\nbuild a: touch\nbuild b: touch a\n' "\$out" >work/build.ninja
ninja -C work >/dev/null
printf '# ninja log v5\n0\t40\t0\ta\t1\n40\t90\t0\tb\t2\n' >work/.ninja_log
comparison=(compare work/diamond.json work --queue 'fifo,work/mine.c' --machine work/box.yaml
    --repeats 2 --out first)
works "${comparison[@]}"

echo '/* Another strategy now. */' >>work/sound.h
refuses 'sound.h has changed' "${comparison[@]}"

rm -r work
mv first 'moved here'
exits 2 reproduce 'moved here' </dev/null
says 'C source, which would run as you: moved here/inputs/3/mine.c'
says 'nothing was compiled'
XDG_CACHE_HOME=$scratch/cache exits 2 reproduce 'moved here' <<<n
[[ ! -e cache ]] || fail "something was compiled without leave"
works reproduce 'moved here' --out again --json <<<y
holds '.verdict == "held"'
same_results 'moved here' again
refuses 'another folder' reproduce 'moved here' --out './moved here/' --yes

rm -r again/figures again/report.html again/results.csv
sleep 1 # A date in a figure would now differ.
works report again
[[ -s again/report.html ]] || fail "the report was not remade"
for figure in again/figures/*; do
    # Past PDF 1.5, cairo compresses the date out of reach.
    if [[ $(head -c 8 "$figure") != %PDF-1.[67] ]]; then
        cmp "$figure" "moved here/${figure#again/}" || fail "$figure differs"
    fi
done
same_results 'moved here' again

rm again/results.csv
mkdir again/results.csv
exits 1 report again
says results.csv
rmdir again/results.csv
works report again

refuses 'it is a file; give its folder, again' reproduce again/experiment.json
refuses 'scripts/reproduce forks reruns it' reproduce "$SOURCE_ROOT/results/1-queues/forks/"

# A check that compared nothing, or an interrupted rerun, does not pass.
works compare fib:n=5 --queue fifo --repeats 1 --out other
exits 2 diff again other
says 'nothing could be compared'
cp -r again half
rm half/results.csv
sed -i '$d' half/results.jsonl
exits 2 diff again half --json
holds '.counts.held > 0 and .verdict == "inconclusive"'
says 'the new results are unfinished'

# What the verdicts do not cover is said.
works reproduce half --yes
prints 'The old folder is unfinished: 1 of its 8 runs'
cp -r again retouched
sed -i '3s/$/0/' retouched/results.csv
works reproduce retouched --yes
prints 'The old results.csv disagrees with the results.jsonl that was judged, first on line 3.'
[[ -z $(ls tmp) ]] || fail "temporary folders were left, though all held: $(ls tmp)"

works diff 'moved here' again --json
holds '.caveats == []'
sed -i '1s/"makespan_ns":/&1/' again/results.jsonl
exits 1 diff 'moved here' again --json
holds '.verdict == "failed"'
exits 1 reproduce again --yes
compgen -G 'tmp/tasklab-reproduced-*/results.jsonl' >/dev/null || fail "the evidence was not kept"

echo ' ' >>again/inputs/0/diamond.json
refuses 'diamond.json has changed' reproduce again --yes

# A folder cannot have a file from elsewhere compiled.
cp 'moved here/inputs/3/'* .
jq '.inputs |= map(select(.kind != "strategy"))' 'moved here/experiment.json' >edited
jq '(.inputs[] | select(.kind == "strategy") | .copy) = "../mine.c"' 'moved here/experiment.json' >outside
for record in edited outside; do
    cp "$record" 'moved here/experiment.json'
    refuses 'lacks its copy of work/mine.c' reproduce 'moved here' --yes
done
