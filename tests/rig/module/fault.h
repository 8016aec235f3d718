/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Defects to inject, chosen by name in /sys/module/soft_trace/parameters/fault. */
#ifndef SOFT_TRACE_FAULT_H
#define SOFT_TRACE_FAULT_H

#include <linux/types.h>

enum fault {
	FAULT_NONE,
	FAULT_BUSY,		 /* no event opens */
	FAULT_NO_DATA,		 /* events open and stay empty */
	FAULT_VMX_ON,		 /* PT stays empty, with the PARTIAL flag */
	FAULT_TRUNCATED,	 /* AUX data is flagged as cut off although there is room */
	FAULT_OVERFLOW,		 /* PT reports OVF now and then */
	FAULT_FLIPPED_CONDITION, /* now and then a conditional branch is reported the other way */
	FAULT_WRONG_TARGET,	 /* now and then an indirect jump gets the previous one's target */
	FAULT_LOST_RETURN,	 /* now and then a return is not reported */
	FAULT_WRONG_SOURCE,	 /* now and then a BTS record has another source */
	FAULT_LOST_AT_WRAP,	 /* the first data of each new lap is dropped */
	FAULT_STALE_HEAD,	 /* an overwritten AUX ring's head lags */
	FAULT_ORDINARY_SAMPLING, /* the branch event has no targets, as on AMD */
	FAULT_COUNT,
};

bool fault_is(enum fault fault);
/* True at every so manyth call while @fault is chosen: often enough for the shortest check. */
bool fault_strikes(enum fault fault);

#endif
