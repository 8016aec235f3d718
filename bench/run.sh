#!/bin/bash
# run.sh PROGRAM
# Times the program beside the tools that people already run, and measures its memory.
set -euo pipefail
program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Where a folder named tests exists, perf looks for its own there and silently runs fewer.
cd "$work"

# median_ms COMMAND [HYPERFINE_OPTION]...
median_ms() {
	local command=$1
	shift
	hyperfine --shell=none --style=none --export-csv "$work/times.csv" "$@" "$command" 2>"$work/log" ||
		{ cat "$work/log" >&2 && exit 1; }
	awk -F, 'NR == 2 { print $(NF - 4) * 1000 }' "$work/times.csv"
}

# compare TITLE COMMAND REFERENCE TARGET_RATIO [HYPERFINE_OPTION]...
compare() {
	local title=$1 command=$2 reference=$3 target=$4 ours theirs
	shift 4
	ours=$(median_ms "$command" "$@")
	theirs=$(median_ms "$reference" "$@")
	awk -v title="$title" -v reference="$reference" -v ours="$ours" -v theirs="$theirs" -v target="$target" 'BEGIN {
		printf "%-16s %7.1f ms   %-21s %7.1f ms   %.2fx (target %sx: %s)\n", title, ours,
			reference, theirs, ours / theirs, target, ours <= theirs * target ? "met" : "MISSED"
	}'
}

"$program" probe >"$work/report"
sed -n 2p "$work/report"
perf test 'Intel PT' 2>&1 | sed 's/  */ /g; s/^/perf test:/'
echo 'Medians of wall time:'
compare probe "$program probe" lscpu 3 --warmup 20 --runs 200
compare run "$program" 'perf test "Intel PT"' 1 --warmup 5 --runs 50
# A second after the last event has closed, the next one waits for an RCU grace period.
compare 'run, after idle' "$program" 'perf test "Intel PT"' 1 --prepare 'sleep 1.5' --runs 9

command time --format %M --output "$work/memory" "$program" >/dev/null
awk '{ printf "Peak memory of any one process of a run: %.1f MiB (target 16 MiB: %s)\n", $1 / 1024,
	$1 < 16 * 1024 ? "met" : "MISSED" }' "$work/memory"
