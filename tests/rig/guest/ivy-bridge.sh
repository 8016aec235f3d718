# shellcheck shell=dash
insmod /soft_trace.ko
inject wrong-source
check wrong-source hwtrace-check --only 'bts*.branches.calls'
inject wrong-target
check wrong-target hwtrace-check --only 'bts*.branches.indirect'
