# shellcheck shell=dash
insmod /soft_trace.ko

inject FLIPPED_CONDITION
keep flipped hwtrace-check --only pt.branches.conditional,bts.branches.conditional --seed 7 \
	--output-dir /out/flipped
check rerun sh -c "$(sed -n 's/.*Rerun: //p' /out/flipped.out | head -n 1) \"\$@\"" sh
check repeated hwtrace-check --only pt.branches.conditional --repeat 3

for fault in WRONG_TARGET NO_DATA VMX_ON OVERFLOW BUSY; do
	inject $fault
	check $fault hwtrace-check --only '*.branches.indirect'
done
inject OVERFLOW
keep overflow-libipt record_for_libipt
inject LYING_CAPS
check LYING_CAPS hwtrace-check --only 'pt.branches.calls,pt.config.mtc'

inject NONE
check up-to-head env FAULT=reads-up-to-head faulty_check --only '*t*.wrap.overwrite' --skip 'ring.*'
check small-head env FAULT=trusts-small-head faulty_check --only '*t*.wrap.overwrite' --skip 'ring.*'
