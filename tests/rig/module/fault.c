// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "fault.h"

#include <linux/moduleparam.h>
#include <linux/string.h>

#define STRIKE_INTERVAL 97

static const char *const names[FAULT_COUNT] = {
	[FAULT_NONE] = "none",
	[FAULT_BUSY] = "busy",
	[FAULT_NO_DATA] = "no-data",
	[FAULT_VMX_ON] = "vmx-on",
	[FAULT_TRUNCATED] = "truncated",
	[FAULT_OVERFLOW] = "overflow",
	[FAULT_FLIPPED_CONDITION] = "flipped-condition",
	[FAULT_WRONG_TARGET] = "wrong-target",
	[FAULT_LOST_RETURN] = "lost-return",
	[FAULT_WRONG_SOURCE] = "wrong-source",
	[FAULT_LOST_AT_WRAP] = "lost-at-wrap",
	[FAULT_STALE_HEAD] = "stale-head",
	[FAULT_ORDINARY_SAMPLING] = "ordinary-sampling",
};

static enum fault chosen;
static unsigned int chances;

bool fault_is(enum fault fault)
{
	return chosen == fault;
}

bool fault_strikes(enum fault fault)
{
	return fault_is(fault) && ++chances % STRIKE_INTERVAL == 0;
}

static int choose(const char *name, const struct kernel_param *parameter)
{
	int index = sysfs_match_string(names, name);

	if (index < 0)
		return index;
	chosen = index;
	chances = 0;
	return 0;
}

static const struct kernel_param_ops fault_ops = { .set = choose };
module_param_cb(fault, &fault_ops, NULL, 0200);
