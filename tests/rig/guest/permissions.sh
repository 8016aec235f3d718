# shellcheck shell=dash
insmod /soft_trace.ko

# confined NAME CONFINEMENT...
confined() {
	local name="$1"
	shift
	check "$name" confine "$@" -- /bin/hwtrace-check --only 'ring.order,*.branches.calls'
}

# Runs the command that a kept report gives in its Nth remedy with sudo, as root.
apply_remedy() {
	sh -c "$(sed -n 's/.*"command": "sudo \(.*\)",/\1/p' "/out/$1.out" | sed -n "$2p")" >/dev/null
}

confined default nobody
keep default-page confine nobody -- /bin/hwtrace-check --format html
confined namespace-root nobody userns
apply_remedy default 1
confined first-remedy nobody
apply_remedy first-remedy 1
confined second-remedy nobody

confined filtered seccomp-eperm
touch /.dockerenv
confined filtered-container seccomp-kill
rm /.dockerenv

confined no-rlimit nobody no-memlock
echo 8 >/proc/sys/kernel/perf_event_mlock_kb
confined no-budget nobody no-memlock
confined no-quota nobody
