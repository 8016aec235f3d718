# shellcheck shell=dash
insmod /soft_trace.ko

# with_fault FAULT CHECKS
with_fault() {
	inject "$1"
	check "$1" hwtrace-check --only "$2"
	inject none
}

with_fault flipped-condition '*.branches.conditional'
with_fault wrong-target '*.branches.indirect'
with_fault lost-return '*.branches.calls'
with_fault lost-at-wrap '*t*.wrap.consumer,*.branches.calls'
with_fault stale-head 'pt.wrap.near-zero,bts-aux.wrap.near-zero,*.branches.calls'
with_fault wrong-source 'bts*.branches.calls'
for fault in no-data vmx-on truncated overflow busy; do
	with_fault "$fault" '*.branches.calls'
done

for fault in reads-up-to-head trusts-small-head; do
	check "$fault" env FAULT="$fault" faulty_check --only '*.wrap.overwrite,*.wrap.near-zero' \
		--skip 'ring.*'
done
