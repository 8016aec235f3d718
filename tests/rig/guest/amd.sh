# shellcheck shell=dash
check root hwtrace-check
check nobody confine nobody -- /bin/hwtrace-check

insmod /soft_trace.ko
check real-branches hwtrace-check --only '*.branches.calls'
inject ORDINARY_SAMPLING
check ordinary-sampling hwtrace-check --only 'bts.*' --dangerous
