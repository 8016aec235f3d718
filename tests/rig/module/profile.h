/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which CPU is imitated: insmod soft_trace.ko profile=broadwell, skylake or ptwrite. */
#ifndef SOFT_TRACE_PROFILE_H
#define SOFT_TRACE_PROFILE_H

#include <linux/types.h>

/* Most are named after their files in intel_pt/caps. */
struct profile {
	const char *name;
	unsigned int max_subleaf, psb_cyc, ip_filtering, mtc, ptwrite, power_event_trace;
	unsigned int event_trace, tnt_disable, topa_multiple_entries, single_range_output;
	unsigned int num_address_ranges, mtc_periods, cycle_thresholds, psb_periods;
	bool branches_always_on; /* erratum BDM106 */
	bool pebs_via_pt;
	bool hybrid; /* CPU 0 is a P-core and CPU 1 an E-core */
};

extern const struct profile *profile;

#endif
