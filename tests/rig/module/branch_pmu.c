// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * GDB's route to BTS: a sample for each taken branch. The guest has no core PMU, so the kernel
 * offers a hardware event to every PMU, and this one takes it.
 */
#include "fault.h"
#include "tracer_pmu.h"

#define SAMPLE_SIZE 24
#define GDB_RING_SIZE 65536

static void executed(struct observer *observer, const struct instruction *done,
		     struct pt_regs *regs)
{
	struct perf_event *event = tracer_of(observer)->output.event;
	struct pt_regs at_source = *regs;
	struct perf_sample_data sample;

	if (!done->taken || fault_is(FAULT_NO_DATA))
		return;
	if (local64_inc_return(&event->count) % (GDB_RING_SIZE / SAMPLE_SIZE + 1) == 0 &&
	    fault_is(FAULT_LOST_AT_WRAP))
		return;
	perf_sample_data_init(&sample, fault_is(FAULT_ORDINARY_SAMPLING) ? 0 : done->to, 1);
	at_source.ip = done->from;
	/* perf_event_overflow() is not exported, and would throttle. */
	event->overflow_handler(event, &sample, &at_source);
}

static int event_init(struct perf_event *event)
{
	static const struct tracer model = { .observer.executed = executed };
	const struct perf_event_attr *attr = &event->attr;

	if (attr->type != PERF_TYPE_HARDWARE || attr->config != PERF_COUNT_HW_BRANCH_INSTRUCTIONS ||
	    attr->freq || attr->sample_period != 1)
		return -ENOENT;
	/* The rules of intel_pmu_bts_config(). */
	if (!attr->exclude_kernel || attr->precise_ip)
		return -EOPNOTSUPP;
	return tracer_create(event, &model, sizeof(model));
}

int branch_pmu_register(void)
{
	static struct pmu pmu = { .event_init = event_init };

	return tracer_pmu_register(&pmu, "soft_branches", false);
}
