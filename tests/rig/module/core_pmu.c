// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The core PMU, with one event: branch instructions. With period 1 it is GDB's route to BTS; with
 * another it samples a branch stack, or writes PEBS into a PT trace.
 */
#include "fault.h"
#include "profile.h"
#include "pt_sysfs.h"
#include "tracer_pmu.h"

#include <linux/sched/task_stack.h>
#include <linux/version.h>

#define SAMPLES_IN_GDB_RING (65536 / 24)
#define STACK_DEPTH 16

struct core_tracer {
	struct tracer tracer;
	struct {
		u64 nr, hw_idx;
		struct perf_branch_entry entries[STACK_DEPTH];
	} stack; /* laid out like struct perf_branch_stack, newest first */
};

/* The only one, or a hybrid's P-core and E-core PMUs. */
static struct pmu pmus[2];

/* perf_event_overflow() is not exported, and would throttle. */
static void write_bts_sample(struct perf_event *event, u64 from, u64 to, struct pt_regs *regs)
{
	struct perf_sample_data sample;
	struct pt_regs at_source = *regs;

	if (fault_is(FAULT_SWAPPED_BTS_FIELDS))
		swap(from, to);
	perf_sample_data_init(&sample, fault_is(FAULT_ORDINARY_SAMPLING) ? 0 : to, 1);
	at_source.ip = from;
	event->overflow_handler(event, &sample, &at_source);
}

static void write_stack_sample(struct core_tracer *core, struct pt_regs *regs)
{
	struct perf_event *event = core->tracer.output.event;
	struct perf_sample_data sample;

	perf_sample_data_init(&sample, 0, event->attr.sample_period);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0)
	perf_sample_save_brstack(&sample, event, (void *)&core->stack, NULL);
#else
	sample.br_stack = (void *)&core->stack;
	sample.sample_flags |= PERF_SAMPLE_BRANCH_STACK;
#endif
	event->overflow_handler(event, &sample, regs);
}

static void push_branch(struct core_tracer *core, const struct instruction *done)
{
	memmove(core->stack.entries + 1, core->stack.entries,
		sizeof(core->stack.entries) - sizeof(core->stack.entries[0]));
	core->stack.entries[0] = (struct perf_branch_entry){ .from = done->from, .to = done->to };
	core->stack.nr = min_t(u64, core->stack.nr + 1, STACK_DEPTH);
}

static void executed(struct observer *observer, const struct instruction *done,
		     struct pt_regs *regs)
{
	struct core_tracer *core = container_of(observer, struct core_tracer, tracer.observer);
	struct perf_event *event = core->tracer.output.event;
	u64 count;

	if (!done->taken || fault_is(FAULT_NO_DATA) ||
	    (profile->hybrid && event->pmu != &pmus[smp_processor_id()]))
		return;
	count = local64_inc_return(&event->count);
	if (has_branch_stack(event))
		push_branch(core, done);
	if (!event->attr.sample_period || count % event->attr.sample_period)
		return;
	if (event->attr.aux_output)
		pt_write_pebs(event->aux_event, done->from);
	else if (has_branch_stack(event))
		write_stack_sample(core, regs);
	else if (!fault_is(FAULT_LOST_AT_WRAP) || count % (SAMPLES_IN_GDB_RING + 1))
		write_bts_sample(event, done->from, done->to, regs);
}

static void leave(struct observer *observer, unsigned long ip, bool interrupted)
{
	if (fault_is(FAULT_KERNEL_BRANCHES))
		write_bts_sample(tracer_of(observer)->output.event, ip, KERNEL_ENTRY,
				 task_pt_regs(current));
}

static int event_init(struct perf_event *event)
{
	static const struct tracer model = {
		.observer = { .executed = executed, .leave = leave, .needs_steps = true }
	};
	const struct perf_event_attr *attr = &event->attr;

	if (attr->type != PERF_TYPE_HARDWARE ||
	    (u32)attr->config != PERF_COUNT_HW_BRANCH_INSTRUCTIONS || attr->freq)
		return -ENOENT;
	/* The rules of intel_pmu_bts_config(). */
	if (attr->sample_period == 1 && (!attr->exclude_kernel || attr->precise_ip) &&
	    !fault_is(FAULT_ANY_BTS_EVENT))
		return -EOPNOTSUPP;
	return tracer_create(event, &model, sizeof(struct core_tracer));
}

static int check_period(struct perf_event *event, u64 period)
{
	return period == 1 && !fault_is(FAULT_ANY_BTS_EVENT) ? -EINVAL : 0;
}

static int aux_output_match(struct perf_event *leader)
{
	return profile->pebs_via_pt && is_pt_event(leader);
}

static const struct attribute_group caps = {
	.name = "caps",
	.attrs = (struct attribute *[]){ TEXT_FILE(branches, __stringify(STACK_DEPTH)), NULL }
};
static const struct attribute_group on_cpu_0 = { .attrs = (struct attribute *[]){
							 TEXT_FILE(cpus, "0"), NULL } };
static const struct attribute_group on_cpu_1 = { .attrs = (struct attribute *[]){
							 TEXT_FILE(cpus, "1"), NULL } };

static int register_one(struct pmu *pmu, const char *name, const struct attribute_group **groups)
{
	*pmu = (struct pmu){
		/* As on a real machine, an event that names no PMU goes to the P-cores. */
		.type = pmu == &pmus[0] ? PERF_TYPE_RAW : 0,
		.event_init = event_init,
		.check_period = check_period,
		.aux_output_match = aux_output_match,
		.capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE | PERF_PMU_CAP_AUX_OUTPUT,
		.attr_groups = groups,
	};
	return tracer_pmu_register(pmu, name, false);
}

int core_pmus_register(void)
{
	static const struct attribute_group *plain[] = { &caps, NULL };
	static const struct attribute_group *p_core[] = { &caps, &on_cpu_0, NULL };
	static const struct attribute_group *e_core[] = { &caps, &on_cpu_1, NULL };

	if (!profile->hybrid)
		return register_one(&pmus[0], "cpu", plain);
	return register_one(&pmus[1], "cpu_atom", e_core)
		       ?: register_one(&pmus[0], "cpu_core", p_core);
}
