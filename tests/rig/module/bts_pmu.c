// SPDX-License-Identifier: GPL-2.0 OR MIT
/* intel_bts: a 24-byte AUX record for each taken branch. */
#include "fault.h"
#include "noise.h"
#include "tracer_pmu.h"

#define PREDICTED 0x10

struct bts_tracer {
	struct tracer tracer;
	bool in_user_space;
};

static struct bts_tracer *bts_of(struct observer *observer)
{
	return container_of(observer, struct bts_tracer, tracer.observer);
}

static void put_record(struct aux_output *output, u64 from, u64 to)
{
	static const u64 padding[3];
	u64 record[3] = { from, to, noise_one_in(NOISE_PADDING, 2) ? PREDICTED : 0 };

	if (fault_is(FAULT_SWAPPED_BTS_FIELDS))
		swap(record[0], record[1]);
	/* No record straddles the end of the ring. */
	if (output->pages && aux_left_in_lap(output) < sizeof(record) &&
	    !fault_is(FAULT_STRADDLING_RECORDS))
		aux_write(output, padding, aux_left_in_lap(output));
	aux_write(output, record, sizeof(record));
	aux_check_watermark(output);
}

static void resume(struct observer *observer, struct pt_regs *regs)
{
	if (!bts_of(observer)->in_user_space)
		put_record(&tracer_of(observer)->output, KERNEL_ENTRY, regs->ip);
	bts_of(observer)->in_user_space = true;
}

static void executed(struct observer *observer, const struct instruction *done,
		     struct pt_regs *regs)
{
	struct aux_output *output = &tracer_of(observer)->output;

	if (!done->taken)
		return;
	/* The driver pads where it moves on to the next chunk. */
	while (noise_one_in(NOISE_PADDING, 50))
		put_record(output, 0, 0);
	put_record(output, done->from, done->to);
}

static void leave(struct observer *observer, unsigned long ip, bool interrupted)
{
	put_record(&tracer_of(observer)->output, ip, KERNEL_ENTRY);
	if (fault_is(FAULT_KERNEL_BRANCHES))
		put_record(&tracer_of(observer)->output, KERNEL_ENTRY + 16, KERNEL_ENTRY + 32);
	bts_of(observer)->in_user_space = false;
}

static int event_init(struct perf_event *event)
{
	static const struct tracer model = {
		.observer = { .resume = resume,
			      .executed = executed,
			      .leave = leave,
			      .needs_steps = true },
	};

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	/* The rule of bts_event_init(), since the records leak kernel addresses. */
	if (!tracer_may_see_kernel() && !fault_is(FAULT_ANY_BTS_EVENT))
		return -EACCES;
	return tracer_create(event, &model, sizeof(struct bts_tracer));
}

int bts_pmu_register(void)
{
	static struct pmu pmu = { .event_init = event_init };

	return tracer_pmu_register(&pmu, "intel_bts", true);
}
