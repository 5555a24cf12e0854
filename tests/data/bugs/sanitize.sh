#!/bin/sh
# sanitize.sh [FOLDER [GPUSIM]]
# Runs each seeded bug and its mended twin on a real card, plainly and under each tool of
# compute-sanitizer, and prints a Markdown table. All output is kept in FOLDER (default: sanitized).
# It needs only nvcc and compute-sanitizer. Given the path of gpusim, it adds a column for --check.
set -eu
source=$(dirname "$0")/bugs.cu
folder=${1-sanitized}
gpusim=${2-}
tools='memcheck memcheck+ racecheck initcheck synccheck'
limit_s=${LIMIT_S-20} # a misplaced barrier can make a kernel wait for ever
workers=${WORKERS-8}

for program in nvcc compute-sanitizer; do
    command -v $program >/dev/null || { echo "sanitize.sh: $program is not on the PATH" >&2 && exit 4; }
done
mkdir -p -- "$folder"
nvcc -arch=native -lineinfo "$source" -o "$folder/bugs"
[ -z "$gpusim" ] || "$gpusim" cc "$source" -o "$folder/simulated"
if [ "$("$folder/bugs" no_guard mended)" != cudaSuccess ]; then
    echo "sanitize.sh: this machine has no card that can run a correct program" >&2
    exit 4
fi

# run LOG COMMAND...: sets $status.
run() {
    log=$1
    shift
    status=0
    timeout -k 2 "$limit_s" "$@" >"$log" 2>&1 || status=$?
}

# Prints how the last run ended, or else the argument.
ending() {
    case $status in
    124 | 137) echo "hangs" ;;
    129 | 1[3-5]?) echo "signal $((status - 128))" ;;
    *) echo "$1" ;;
    esac
}

plain() {
    run "$folder/$1$2.plain" "$folder/bugs" "$1" ${2:+mended}
    ending "$(tail -n 1 "$log")"
}

# The count in the tool's summary: "ERROR SUMMARY: 2 errors", or "RACECHECK SUMMARY: 2 hazards".
sanitized() {
    case $3 in
    memcheck+) options='--leak-check full --padding 512 --track-stream-ordered-races all' ;;
    initcheck) options=$initcheck_options ;;
    *) options= ;;
    esac
    # shellcheck disable=SC2086 # one word for each option
    run "$folder/$1$2.$3" compute-sanitizer --tool "${3%+}" $options "$folder/bugs" "$1" ${2:+mended}
    count=$(sed -n -E 's/^=+ (ERROR|RACECHECK) SUMMARY: ([0-9]+) .*/\2/p' "$log" | head -n 1)
    [ -z "$count" ] || status=0
    ending "${count:-no summary}"
}

simulated() {
    run "$folder/$1$2.gpusim" env GPUSIM_FLAGS='--check --json' "$folder/simulated" "$1" ${2:+mended}
    kind=$(sed -n '/"diagnostics"/,/"notes"/s/.*"kind": *"\([a-z-]*\)".*/\1/p' "$log" | head -n 1)
    echo "${kind:-nothing}"
}

row() {
    printf '| %s | %s / %s |' "\`$1\`" "$(plain "$1" '')" "$(plain "$1" -mended)"
    for tool in $tools; do
        printf ' %s / %s |' "$(sanitized "$1" '' "$tool")" "$(sanitized "$1" -mended "$tool")"
    done
    [ -z "$gpusim" ] || printf ' %s / %s |' "$(simulated "$1" '')" "$(simulated "$1" -mended)"
    echo
}

# Only later releases can look for uninitialised shared memory.
initcheck_options=
if compute-sanitizer --help | grep -q -e --initcheck-address-space; then
    initcheck_options='--initcheck-address-space all'
fi

compute-sanitizer --version | tail -n 1
echo
echo "Each cell is the bug's result, then its twin's. A number counts errors or hazards."
echo
echo "| Bug | plain | memcheck | with options | racecheck | initcheck | synccheck |${gpusim:+ gpusim --check |}"
echo "|---|---|---|---|---|---|---|${gpusim:+---|}"

# Rows take a while, so each of several workers does every so many.
bugs=$("$folder/bugs" --list)
for worker in $(seq "$workers"); do
    for bug in $(echo "$bugs" | awk "NR % $workers == $worker - 1"); do
        row "$bug" >"$folder/$bug.row"
    done &
done
wait
for bug in $bugs; do
    cat "$folder/$bug.row"
done
