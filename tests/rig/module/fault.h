/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Defects to inject, chosen by name in /sys/module/soft_trace/parameters/fault. */
#ifndef SOFT_TRACE_FAULT_H
#define SOFT_TRACE_FAULT_H

#include <linux/types.h>

/* tests/lib/Faults.pm says what each does, and which checks catch it. */
#define FOR_EACH_FAULT(X)       \
	X(NONE)                 \
	X(BUSY)                 \
	X(NO_DATA)              \
	X(VMX_ON)               \
	X(OVERFLOW)             \
	X(FLIPPED_CONDITION)    \
	X(DROPPED_CONDITION)    \
	X(WRONG_TARGET)         \
	X(LOST_RETURN)          \
	X(WRONG_SOURCE)         \
	X(IGNORED_NORETCOMP)    \
	X(ENDLESS_CALL_STACK)   \
	X(NO_PGD_AT_SYSCALL)    \
	X(HANDLER_UNTRACED)     \
	X(KERNEL_IP_IN_PGD)     \
	X(KERNEL_UNTRACED)      \
	X(OTHER_THREAD_SILENT)  \
	X(ALWAYS_INHERIT)       \
	X(NEVER_INHERIT)        \
	X(CPU_1_SILENT)         \
	X(IGNORED_CPU)          \
	X(NO_ITRACE_START)      \
	X(LOST_AT_WRAP)         \
	X(REPEATED_AT_WRAP)     \
	X(STALE_HEAD)           \
	X(HIGH_PAGES_LOST)      \
	X(SNAPSHOT_RESTARTS)    \
	X(IGNORED_WATERMARK)    \
	X(AUX_GAP)              \
	X(ALWAYS_TRUNCATED)     \
	X(NO_TRUNCATED)         \
	X(FULL_LOOKS_EMPTY)     \
	X(DEAD_AFTER_TRUNCATED) \
	X(NOT_DISABLED)         \
	X(UNASKED_TSC)          \
	X(TIME_BACKWARDS)       \
	X(TIME_AHEAD)           \
	X(LYING_CAPS)           \
	X(IGNORED_PSB_PERIOD)   \
	X(IGNORED_BRANCH_OFF)   \
	X(NO_SLEEP_PACKET)      \
	X(ANY_CONFIG)           \
	X(NOT_EXCLUSIVE)        \
	X(WRONG_PTW_PAYLOAD)    \
	X(WRONG_PTW_IP)         \
	X(UNASKED_PTW)          \
	X(IGNORED_FILTER)       \
	X(ANY_FILTER)           \
	X(STALE_SAMPLE)         \
	X(IGNORED_PAUSE)        \
	X(WRONG_PEBS_IP)        \
	X(SWAPPED_BTS_FIELDS)   \
	X(ORDINARY_SAMPLING)    \
	X(KERNEL_BRANCHES)      \
	X(ANY_BTS_EVENT)        \
	X(STRADDLING_RECORDS)

enum fault {
#define X(name) FAULT_##name,
	FOR_EACH_FAULT(X)
#undef X
};

bool fault_is(enum fault fault);
/* True at every 41st call while @fault is chosen, so a check must give it that many chances. */
bool fault_strikes(enum fault fault);

#endif
