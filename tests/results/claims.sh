#!/usr/bin/env bash
# The claims match the paper's, and scripts/reproduce notices data that contradict them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

cp -R "$SOURCE_ROOT"/{scripts,results,paper} .

# ends STATUS COMMAND...
ends() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "${*:2}: status $status, expected $1"
}

# edit FILE FILTER
edit() {
    jq "$2" "$1" >edited
    mv edited "$1"
}

diff <(grep -ohP '^claim\("\K[^"]+' results/*/claims.jq | sort) \
    <(grep -oP '<!--\K[a-z-]+(?=-->)' paper/paper.md | sort -u) >out ||
    fail "a claim is not in the paper, or the paper names one that does not exist"

ends 0 scripts/reproduce --stored --simulated
prints "held   narrow:"

ends 2 scripts/reproduce stael
says '"stael"'
ends 2 scripts/reproduce --quick --measured
ends 2 scripts/reproduce --out results/new

# Other stored data are noticed, and replaced only on request.
table=results/6-spinning/narrow/results.csv
echo changed >>$table
ends 1 scripts/reproduce narrow
prints "DIFFERS    6-spinning/narrow"
grep -q changed $table || fail "results/ was written"
ends 0 scripts/reproduce narrow --update
ends 0 scripts/reproduce narrow
prints "identical  6-spinning/narrow"

# A claim fails if the winners change places, and if its case is gone.
summary=results/6-spinning/narrow/summary.json
edit $summary '.cases[].ranking[].label |= ({block: "spin", spin: "block"}[.] // .)'
ends 1 scripts/reproduce --stored narrow
prints "FAILED narrow:"
edit $summary '.cases = []'
ends 1 scripts/reproduce --stored narrow
prints "there is no case"

# Data that cannot be read bear nothing out.
truncate --size 100 $summary
ends 1 scripts/reproduce --stored narrow
says "$summary"
: >$summary
ends 1 scripts/reproduce --stored narrow
prints "MISSING    6-spinning/narrow"

rm $summary
ends 1 paper/build
says "6-spinning/narrow has no data"
