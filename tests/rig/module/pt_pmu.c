// SPDX-License-Identifier: GPL-2.0 OR MIT
/* intel_pt: its sysfs files and the configurations that it accepts. */
#include "pt_encoder.h"
#include "tracer_pmu.h"

#include <linux/bitfield.h>
#include <linux/device.h>

#define CONFIG_PASSTHROUGH BIT_ULL(0)
#define CONFIG_TIMESTAMPS BIT_ULL(10)
#define CONFIG_NO_RETCOMP BIT_ULL(11)
#define CONFIG_BRANCHES BIT_ULL(13)
#define CONFIG_PSB_PERIOD GENMASK_ULL(27, 24)
#define LONGEST_PSB_PERIOD 5

struct pt_tracer {
	struct tracer tracer;
	struct pt_encoder encoder;
};

static struct pt_encoder *encoder_of(struct observer *observer)
{
	return &container_of(observer, struct pt_tracer, tracer.observer)->encoder;
}

static void started(struct tracer *tracer)
{
	pt_encode_start(encoder_of(&tracer->observer));
}

static void resume(struct observer *observer, struct pt_regs *regs)
{
	pt_encode_resume(encoder_of(observer), regs);
	aux_check_watermark(&tracer_of(observer)->output);
}

static void executed(struct observer *observer, const struct instruction *done,
		     struct pt_regs *regs)
{
	pt_encode_instruction(encoder_of(observer), done);
}

static void leave(struct observer *observer, unsigned long ip, bool interrupted)
{
	pt_encode_leave(encoder_of(observer), ip, interrupted);
}

static bool config_is_valid(u64 config)
{
	u64 supported = CONFIG_PASSTHROUGH | CONFIG_TIMESTAMPS | CONFIG_NO_RETCOMP |
			CONFIG_BRANCHES | CONFIG_PSB_PERIOD;

	return !(config & ~supported) &&
	       FIELD_GET(CONFIG_PSB_PERIOD, config) <= LONGEST_PSB_PERIOD &&
	       (config & (CONFIG_PASSTHROUGH | CONFIG_BRANCHES)) != CONFIG_BRANCHES;
}

static int event_init(struct perf_event *event)
{
	static const struct tracer model = {
		.observer = { .resume = resume, .executed = executed, .leave = leave },
		.started = started,
	};
	u64 config = event->attr.config;
	struct pt_tracer *pt;
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (!config_is_valid(config))
		return -EINVAL;
	err = tracer_create(event, &model, sizeof(*pt));
	if (err)
		return err;
	pt = event->pmu_private;
	pt->encoder.output = &pt->tracer.output;
	pt->encoder.branches = !(config & CONFIG_PASSTHROUGH) || (config & CONFIG_BRANCHES);
	pt->encoder.timestamps = config & CONFIG_TIMESTAMPS;
	pt->encoder.compress_returns = !(config & CONFIG_NO_RETCOMP);
	pt->encoder.psb_period = 2048UL << FIELD_GET(CONFIG_PSB_PERIOD, config);
	return 0;
}

static ssize_t show_text(struct device *device, struct device_attribute *attribute, char *page)
{
	return sysfs_emit(page, "%s\n",
			  (char *)container_of(attribute, struct dev_ext_attribute, attr)->var);
}

#define TEXT_FILE(name, text) \
	(&(struct dev_ext_attribute){ __ATTR(name, 0444, show_text, NULL), text }.attr.attr)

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
	TEXT_FILE(max_subleaf, "1"),
	TEXT_FILE(cr3_filtering, "0"),
	TEXT_FILE(psb_cyc, "1"),
	TEXT_FILE(ip_filtering, "0"),
	TEXT_FILE(mtc, "0"),
	TEXT_FILE(ptwrite, "0"),
	TEXT_FILE(power_event_trace, "0"),
	TEXT_FILE(event_trace, "0"),
	TEXT_FILE(tnt_disable, "0"),
	TEXT_FILE(topa_output, "1"),
	TEXT_FILE(topa_multiple_entries, "1"),
	TEXT_FILE(single_range_output, "0"),
	TEXT_FILE(output_subsys, "0"),
	TEXT_FILE(payloads_lip, "0"),
	TEXT_FILE(num_address_ranges, "0"),
	TEXT_FILE(mtc_periods, "0"),
	TEXT_FILE(cycle_thresholds, "0"),
	TEXT_FILE(psb_periods, "3f"),
	NULL,
};

static struct attribute *timing[] = {
	TEXT_FILE(max_nonturbo_ratio, "30"),
	TEXT_FILE(tsc_art_ratio, "0:0"),
	NULL,
};

static const struct attribute_group *groups[] = {
	&(struct attribute_group){ .name = "format", .attrs = formats },
	&(struct attribute_group){ .name = "caps", .attrs = capabilities },
	&(struct attribute_group){ .attrs = timing },
	NULL,
};

int pt_pmu_register(void)
{
	static struct pmu pmu = { .event_init = event_init, .attr_groups = groups };

	return tracer_pmu_register(&pmu, "intel_pt", true);
}
