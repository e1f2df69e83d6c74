#!/usr/bin/env bash
# Every relative link in the manual leads to a file, and to a heading if it names one.
#
# usage: links.sh [FOLDER]    the source tree, or an installed manual
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
shopt -s globstar
root=${1:-$SOURCE_ROOT}

without_code() {
    awk '/^```/ { is_code = !is_code; next } !is_code' "$1"
}

anchors_of() {
    without_code "$1" | sed -n 's/^#\+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

links=0
for page in "$root"/{*.md,docs/**/*.md,results/*.md}; do
    while IFS='#' read -r path anchor; do
        links=$((links + 1))
        target=$(dirname "$page")/${path:-$(basename "$page")}
        if [[ ! -e $target ]]; then
            echo "$page: there is no $path" >>err
        elif [[ -n $anchor ]] && ! grep -qxF -- "$anchor" <(anchors_of "$target"); then
            echo "$page: there is no heading $path#$anchor" >>err
        fi
    done < <(without_code "$page" | grep -oP '\]\(\K(?![a-z]+:)[^)]+')
done
((links > 0)) || fail "no link was found"

for page in "$root"/docs/*.md; do
    grep -qF "(docs/$(basename "$page"))" "$root/README.md" ||
        echo "README.md has no link to $page" >>err
done
[[ ! -s err ]] || fail "links are broken"
