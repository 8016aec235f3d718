# shellcheck shell=dash
insmod /soft_trace.ko
check gdb hwtrace-check --only tool.gdb.bts
inject WRONG_SOURCE
check wrong-source hwtrace-check --only 'bts*.branches.calls'
inject WRONG_TARGET
check wrong-target hwtrace-check --only 'bts*.branches.indirect'
