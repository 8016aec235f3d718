/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef SOFT_TRACE_PT_SYSFS_H
#define SOFT_TRACE_PT_SYSFS_H

#include <linux/device.h>

/* The files of intel_pt. */
extern const struct attribute_group *pt_sysfs_groups[];

ssize_t sysfs_show_text(struct device *device, struct device_attribute *attribute, char *page);

#define TEXT_FILE(name, text) \
	(&(struct dev_ext_attribute){ __ATTR(name, 0444, sysfs_show_text, NULL), text }.attr.attr)

#endif
