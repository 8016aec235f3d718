// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "fault.h"

#include <linux/moduleparam.h>
#include <linux/string.h>

#define STRIKE_INTERVAL 41

static const char *const names[] = {
#define X(name) #name,
	FOR_EACH_FAULT(X)
#undef X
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
