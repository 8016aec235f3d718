// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "profile.h"

#include <linux/moduleparam.h>
#include <linux/string.h>

#define SKYLAKE_FEATURES                                                                         \
	.max_subleaf = 1, .psb_cyc = 1, .ip_filtering = 1, .mtc = 1, .topa_multiple_entries = 1, \
	.single_range_output = 1, .num_address_ranges = 2, .mtc_periods = 0x249,                 \
	.cycle_thresholds = 0x3fff, .psb_periods = 0x3f

static const struct profile profiles[] = {
	{ .name = "skylake", SKYLAKE_FEATURES },
	{ .name = "broadwell", .branches_always_on = true },
	/* No real CPU has all of these together. */
	{ .name = "ptwrite",
	  SKYLAKE_FEATURES,
	  .ptwrite = 1,
	  .power_event_trace = 1,
	  .event_trace = 1,
	  .tnt_disable = 1,
	  .pebs_via_pt = true,
	  .hybrid = true },
};

const struct profile *profile = profiles;

static int choose(const char *name, const struct kernel_param *parameter)
{
	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++)
		if (sysfs_streq(name, profiles[i].name)) {
			profile = &profiles[i];
			return 0;
		}
	return -EINVAL;
}

static const struct kernel_param_ops profile_ops = { .set = choose };
module_param_cb(profile, &profile_ops, NULL, 0);
