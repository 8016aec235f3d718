# shellcheck shell=dash
check no-pmu hwtrace-check --require pt
insmod /soft_trace.ko

keep whole hwtrace-check --require pt,bts,bts-aux,pt.psb_cyc --output-dir /out/reports
check probe hwtrace-check probe --require pt,bts
check no-ptwrite hwtrace-check probe --require pt.ptwrite
check second-cpu taskset -c 1 hwtrace-check --only '*.branches.calls'
keep libipt record_for_libipt

mkdir /small
mount -t tmpfs -o size=160k tmpfs /small
keep room hwtrace-check probe --output-dir /small
keep before md5sum /small/*
cat /dev/zero >/small/.filler 2>/dev/null
keep no-room hwtrace-check --only ring.order --output-dir /small
rm /small/.filler
keep after md5sum /small/*
keep left ls -A /small
