# shellcheck shell=dash
check no-pmu hwtrace-check --require pt
insmod /soft_trace.ko profile=ptwrite
echo 2 >/proc/sys/kernel/perf_event_paranoid

keep whole time hwtrace-check --dangerous --require pt,bts,bts-aux,pt.ptwrite --output-dir /out/reports
check probe hwtrace-check probe --require pt,bts
check e-core taskset -c 1 hwtrace-check --only '*.branches.calls'
check safe hwtrace-check --only 'pt.filter.*'

# fake_gdb NAME MESSAGE
fake_gdb() {
	mkdir -p /fake
	printf '#!/bin/sh\necho "%s"\n' "$2" >/fake/gdb
	chmod +x /fake/gdb
	check "$1" env PATH=/fake:/bin hwtrace-check --only 'pt.branches.calls,tool.gdb.pt'
}
fake_gdb without-libipt 'Intel Processor Trace support was disabled at compile time.'
fake_gdb unknown-cpu 'Failed to configure the Intel Processor Trace decoder: unknown cpu.'
fake_gdb failing-gdb 'Failed to start recording: Invalid argument'

mkdir /small
mount -t tmpfs -o size=200k tmpfs /small
keep room hwtrace-check probe --output-dir /small
keep before md5sum /small/*
cat /dev/zero >/small/.filler 2>/dev/null
keep no-room hwtrace-check --only ring.order --output-dir /small
rm /small/.filler
keep after md5sum /small/*
keep left ls -A /small
