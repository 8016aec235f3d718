// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tracer_pmu.h"

#include "fault.h"

#include <linux/fs.h>
#include <linux/module.h>
#include <linux/slab.h>

/* Linux 6.1 does not export the sysctl. */
bool tracer_may_see_kernel(void)
{
	struct file *sysctl = filp_open("/proc/sys/kernel/perf_event_paranoid", O_RDONLY, 0);
	char text[16] = "";
	int paranoid;

	if (!IS_ERR(sysctl)) {
		kernel_read(sysctl, text, sizeof(text) - 1, &(loff_t){ 0 });
		filp_close(sysctl, NULL);
	}
	return perfmon_capable() || (!kstrtoint(text, 10, &paranoid) && paranoid <= 1);
}

/* Faults in what the core takes from the event after the driver has seen it. */
static void misconfigure(struct perf_event *event)
{
	if (fault_is(FAULT_ALWAYS_INHERIT) || fault_is(FAULT_NEVER_INHERIT))
		event->attr.inherit = fault_is(FAULT_ALWAYS_INHERIT) && event->cpu >= 0;
	if (fault_is(FAULT_IGNORED_CPU))
		event->cpu = -1;
	if (fault_is(FAULT_NO_ITRACE_START))
		event->attach_state |= PERF_ATTACH_ITRACE;
	if (fault_is(FAULT_IGNORED_WATERMARK))
		event->attr.aux_watermark = 0;
	if (fault_is(FAULT_NOT_EXCLUSIVE))
		event->pmu->capabilities &= ~PERF_PMU_CAP_EXCLUSIVE;
	else if (has_aux(event))
		event->pmu->capabilities |= PERF_PMU_CAP_EXCLUSIVE;
}

/* Returns whether @flags ask only for that. */
static bool pause_or_resume(struct tracer *tracer, int flags)
{
#ifdef PERF_EF_PAUSE
	if (flags & (PERF_EF_PAUSE | PERF_EF_RESUME)) {
		tracer->set_paused(tracer, flags & PERF_EF_PAUSE);
		return true;
	}
#endif
	return false;
}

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
	misconfigure(event);
	return 0;
}

static void start(struct perf_event *event, int flags)
{
	struct tracer *tracer = event->pmu_private;

	if (pause_or_resume(tracer, flags) || !event->hw.state ||
	    (has_aux(event) && !aux_begin(&tracer->output)))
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

	if (pause_or_resume(tracer, flags) || event->hw.state)
		return;
	event->hw.state = PERF_HES_STOPPED;
	if (!event->attr.exclude_user)
		stepper_detach(&tracer->observer);
	if (tracer->stopping)
		tracer->stopping(tracer);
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
		pmu->capabilities |= PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_ITRACE;
		pmu->setup_aux = aux_pages_setup;
		pmu->free_aux = aux_pages_free;
	}
	return perf_pmu_register(pmu, name, pmu->type ?: -1);
}
