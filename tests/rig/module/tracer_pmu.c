// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tracer_pmu.h"

#include "fault.h"

#include <linux/module.h>
#include <linux/slab.h>

static void destroy(struct perf_event *event)
{
	kfree(event->pmu_private);
}

int tracer_create(struct perf_event *event, const struct tracer *model, size_t size)
{
	struct tracer *tracer;

	if (fault_is(FAULT_BUSY))
		return -EBUSY;
	tracer = kzalloc(size, GFP_KERNEL);
	if (!tracer)
		return -ENOMEM;
	*tracer = *model;
	tracer->output.event = event;
	event->pmu_private = tracer;
	event->destroy = destroy;
	return 0;
}

static void start(struct perf_event *event, int flags)
{
	struct tracer *tracer = event->pmu_private;

	if (!event->hw.state || (has_aux(event) && !aux_begin(&tracer->output)))
		return;
	/* What perf_event_itrace_started() does; it is not exported. */
	event->attach_state |= PERF_ATTACH_ITRACE;
	event->hw.state = 0;
	if (tracer->started)
		tracer->started(tracer);
	if (!event->attr.exclude_user)
		stepper_attach(&tracer->observer);
}

static void stop(struct perf_event *event, int flags)
{
	struct tracer *tracer = event->pmu_private;

	if (event->hw.state)
		return;
	event->hw.state = PERF_HES_STOPPED;
	if (!event->attr.exclude_user)
		stepper_detach(&tracer->observer);
	aux_end(&tracer->output);
}

static int add(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
	if (!(flags & PERF_EF_START))
		return 0;
	start(event, 0);
	return event->hw.state ? -EINVAL : 0;
}

static void read_nothing(struct perf_event *event)
{
}

int tracer_pmu_register(struct pmu *pmu, const char *name, bool has_aux)
{
	pmu->module = THIS_MODULE;
	pmu->task_ctx_nr = perf_sw_context;
	pmu->add = add;
	pmu->del = stop;
	pmu->start = start;
	pmu->stop = stop;
	pmu->read = read_nothing;
	if (has_aux) {
		pmu->capabilities = PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_ITRACE;
		pmu->setup_aux = aux_pages_setup;
		pmu->free_aux = aux_pages_free;
	}
	return perf_pmu_register(pmu, name, -1);
}
