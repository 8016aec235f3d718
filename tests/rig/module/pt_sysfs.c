// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pt_sysfs.h"

#include "profile.h"

static void *argument_of(struct device_attribute *attribute)
{
	return container_of(attribute, struct dev_ext_attribute, attr)->var;
}

ssize_t sysfs_show_text(struct device *device, struct device_attribute *attribute, char *page)
{
	return sysfs_emit(page, "%s\n", (char *)argument_of(attribute));
}

static ssize_t show_capability(struct device *device, struct device_attribute *attribute,
			       char *page)
{
	return sysfs_emit(page, "%x\n",
			  *(unsigned int *)((char *)profile + (size_t)argument_of(attribute)));
}

#define CAPABILITY(name)                                                         \
	(&(struct dev_ext_attribute){ __ATTR(name, 0444, show_capability, NULL), \
				      (void *)offsetof(struct profile, name) }   \
		  .attr.attr)

/* As in the real driver, every format is listed whatever the capabilities are. */
static struct attribute *formats[] = {
	TEXT_FILE(pt, "config:0"),
	TEXT_FILE(cyc, "config:1"),
	TEXT_FILE(pwr_evt, "config:4"),
	TEXT_FILE(fup_on_ptw, "config:5"),
	TEXT_FILE(mtc, "config:9"),
	TEXT_FILE(tsc, "config:10"),
	TEXT_FILE(noretcomp, "config:11"),
	TEXT_FILE(ptw, "config:12"),
	TEXT_FILE(branch, "config:13"),
	TEXT_FILE(mtc_period, "config:14-17"),
	TEXT_FILE(cyc_thresh, "config:19-22"),
	TEXT_FILE(psb_period, "config:24-27"),
	TEXT_FILE(event, "config:31"),
	TEXT_FILE(notnt, "config:55"),
	NULL,
};

static struct attribute *capabilities[] = {
	CAPABILITY(max_subleaf),
	CAPABILITY(psb_cyc),
	CAPABILITY(ip_filtering),
	CAPABILITY(mtc),
	CAPABILITY(ptwrite),
	CAPABILITY(power_event_trace),
	CAPABILITY(event_trace),
	CAPABILITY(tnt_disable),
	CAPABILITY(topa_multiple_entries),
	CAPABILITY(single_range_output),
	CAPABILITY(num_address_ranges),
	CAPABILITY(mtc_periods),
	CAPABILITY(cycle_thresholds),
	CAPABILITY(psb_periods),
	TEXT_FILE(cr3_filtering, "1"),
	TEXT_FILE(topa_output, "1"),
	TEXT_FILE(output_subsys, "0"),
	TEXT_FILE(payloads_lip, "0"),
	NULL,
};

static struct attribute *timing[] = {
	TEXT_FILE(max_nonturbo_ratio, "30"),
	TEXT_FILE(tsc_art_ratio, "0:0"),
	NULL,
};

const struct attribute_group *pt_sysfs_groups[] = {
	&(struct attribute_group){ .name = "format", .attrs = formats },
	&(struct attribute_group){ .name = "caps", .attrs = capabilities },
	&(struct attribute_group){ .attrs = timing },
	NULL,
};
