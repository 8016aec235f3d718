/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The freedoms that the architecture gives a CPU. Writing a seed other than 0 to
 * /sys/module/soft_trace/parameters/noise picks some of them, and when they are taken.
 */
#ifndef SOFT_TRACE_NOISE_H
#define SOFT_TRACE_NOISE_H

#include <linux/types.h>

enum noise {
	NOISE_PADDING,
	NOISE_LONG_TNT,
	NOISE_DEFERRED_TIP,
	NOISE_WIDE_IP,
	NOISE_EARLY_PSB,
	NOISE_STATUS_PACKETS,
	NOISE_INTERRUPTS,
	NOISE_OVERFLOW,
	NOISE_BDM70,
	NOISE_REGION_ENDS,
};

bool noise_has(enum noise noise);
bool noise_one_in(enum noise noise, unsigned int chances);
unsigned int noise_below(unsigned int limit);

#endif
