// SPDX-License-Identifier: GPL-2.0 OR MIT
/* intel_pt: the configurations and filters that it accepts, by the real driver's rules. */
#include "fault.h"
#include "profile.h"
#include "pt_encoder.h"
#include "pt_sysfs.h"
#include "tracer_pmu.h"

#include <linux/bitfield.h>

#define PASSTHROUGH BIT_ULL(0)
#define CYC BIT_ULL(1)
#define POWER_EVENTS BIT_ULL(4)
#define FUP_ON_PTW BIT_ULL(5)
#define MTC BIT_ULL(9)
#define TSC BIT_ULL(10)
#define NO_RETCOMP BIT_ULL(11)
#define PTW BIT_ULL(12)
#define BRANCHES BIT_ULL(13)
#define MTC_PERIOD GENMASK_ULL(17, 14)
#define CYC_THRESHOLD GENMASK_ULL(22, 19)
#define PSB_PERIOD GENMASK_ULL(27, 24)
#define EVENTS BIT_ULL(31)
#define NO_TNT BIT_ULL(55)

struct pt_tracer {
	struct tracer tracer;
	struct pt_encoder encoder;
};

static struct pmu pt_pmu;

static struct pt_encoder *encoder_of(struct observer *observer)
{
	return &container_of(observer, struct pt_tracer, tracer.observer)->encoder;
}

static void started(struct tracer *tracer)
{
	perf_event_addr_filters_sync(tracer->output.event);
	pt_encode_start(encoder_of(&tracer->observer));
}

static void stopping(struct tracer *tracer)
{
	pt_encode_stop(encoder_of(&tracer->observer));
}

static void set_paused(struct tracer *tracer, bool paused)
{
	struct pt_encoder *encoder = encoder_of(&tracer->observer);

	if (fault_is(FAULT_IGNORED_PAUSE))
		return;
	stepper_sync();
	encoder->paused = paused;
	if (!paused)
		pt_encode_start(encoder);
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

static void idle(struct observer *observer, bool sleeps)
{
	pt_encode_idle(encoder_of(observer), sleeps);
}

bool is_pt_event(struct perf_event *event)
{
	return event->pmu == &pt_pmu;
}

void pt_write_pebs(struct perf_event *leader, unsigned long ip)
{
	pt_encode_pebs(encoder_of(leader->pmu_private), ip);
}

static long snapshot_aux(struct perf_event *event, struct perf_output_handle *sample,
			 unsigned long size)
{
	struct tracer *tracer = event->pmu_private;

	stepper_sync();
	return aux_sample(&tracer->output, sample, size);
}

static bool is_legal(unsigned int encoding, unsigned int bitmap)
{
	return !encoding || bitmap & BIT(encoding);
}

static bool config_is_valid(u64 config)
{
	u64 allowed = PASSTHROUGH | TSC | NO_RETCOMP | BRANCHES;

	allowed |= profile->psb_cyc ? CYC | CYC_THRESHOLD | PSB_PERIOD : 0;
	allowed |= profile->mtc ? MTC | MTC_PERIOD : 0;
	allowed |= profile->ptwrite && config & PTW ? PTW | FUP_ON_PTW : 0;
	allowed |= profile->power_event_trace ? POWER_EVENTS : 0;
	allowed |= profile->event_trace ? EVENTS : 0;
	allowed |= profile->tnt_disable ? NO_TNT : 0;
	if (config & ~allowed || !is_legal(FIELD_GET(PSB_PERIOD, config), profile->psb_periods) ||
	    !is_legal(FIELD_GET(CYC_THRESHOLD, config), profile->cycle_thresholds) ||
	    !is_legal(FIELD_GET(MTC_PERIOD, config), profile->mtc_periods))
		return false;
	if (config & PASSTHROUGH)
		return config & BRANCHES || !profile->branches_always_on;
	return !(config & BRANCHES);
}

/* The settings that are accepted but then have no effect. */
static u64 ignored_settings(void)
{
	if (fault_is(FAULT_LYING_CAPS))
		return CYC | MTC | EVENTS | NO_TNT | PTW;
	if (fault_is(FAULT_IGNORED_NORETCOMP))
		return NO_RETCOMP;
	if (fault_is(FAULT_IGNORED_PSB_PERIOD))
		return PSB_PERIOD;
	return fault_is(FAULT_IGNORED_BRANCH_OFF) ? PASSTHROUGH : 0;
}

static void configure(struct pt_tracer *pt, struct perf_event *event)
{
	u64 config = event->attr.config & ~ignored_settings();

	pt->encoder.settings = (struct pt_settings){
		.branches = !(config & PASSTHROUGH) || config & BRANCHES,
		.kernel = !event->attr.exclude_kernel && !fault_is(FAULT_KERNEL_UNTRACED),
		.timestamps = config & TSC,
		.compress_returns = !(config & (NO_RETCOMP | NO_TNT)),
		.tnt = !(config & NO_TNT),
		.events = config & EVENTS,
		.power = config & POWER_EVENTS,
		.ptwrite = config & PTW,
		.ptwrite_ip = config & FUP_ON_PTW,
		.psb_period = 2048UL << FIELD_GET(PSB_PERIOD, config),
	};
	pt->encoder.writer = (struct pt_writer){ .output = &pt->tracer.output,
						 .mtc = config & MTC,
						 .cyc = config & CYC };
	pt->tracer.observer.needs_steps = pt->encoder.settings.branches;
#ifdef PERF_EF_PAUSE
	pt->encoder.paused = event->attr.aux_start_paused && !fault_is(FAULT_IGNORED_PAUSE);
#endif
}

static int event_init(struct perf_event *event)
{
	static const struct tracer model = {
		.observer = { .resume = resume,
			      .executed = executed,
			      .leave = leave,
			      .idle = idle },
		.started = started,
		.stopping = stopping,
		.set_paused = set_paused,
	};
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (!config_is_valid(event->attr.config) && !fault_is(FAULT_ANY_CONFIG))
		return -EINVAL;
	err = tracer_create(event, &model, sizeof(struct pt_tracer));
	if (!err)
		configure(event->pmu_private, event);
	return err;
}

static int validate_filters(struct list_head *filters)
{
	struct perf_addr_filter *filter;
	unsigned int count = 0;

	list_for_each_entry(filter, filters, entry) {
		if (filter->action == PERF_ADDR_FILTER_ACTION_START && fault_is(FAULT_ANY_FILTER))
			continue;
		if (!filter->size || filter->action == PERF_ADDR_FILTER_ACTION_START ||
		    ++count > profile->num_address_ranges)
			return -EOPNOTSUPP;
	}
	return 0;
}

static void sync_filters(struct perf_event *event)
{
	struct pt_settings *settings = &encoder_of(event->pmu_private)->settings;
	struct perf_addr_filter *filter;

	settings->range_count = 0;
	list_for_each_entry(filter, &perf_event_addr_filters(event)->list, entry) {
		const struct perf_addr_filter_range *range =
			&event->addr_filter_ranges[settings->range_count];

		settings->ranges[settings->range_count++] =
			(struct pt_range){ range->start, range->size,
					   filter->action == PERF_ADDR_FILTER_ACTION_STOP };
	}
}

int pt_pmu_register(void)
{
	pt_pmu = (struct pmu){
		.event_init = event_init,
		.attr_groups = pt_sysfs_groups,
		.snapshot_aux = snapshot_aux,
		.nr_addr_filters = profile->num_address_ranges,
		.addr_filters_validate = validate_filters,
		.addr_filters_sync = sync_filters,
#ifdef PERF_EF_PAUSE
		.capabilities = PERF_PMU_CAP_AUX_PAUSE,
#endif
	};
	return tracer_pmu_register(&pt_pmu, "intel_pt", true);
}
