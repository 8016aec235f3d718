// SPDX-License-Identifier: GPL-2.0 OR MIT
/* intel_bts: a 24-byte AUX record for each taken branch. */
#include "tracer_pmu.h"

#include <linux/fs.h>

/* Where the hardware's records of interrupts and system calls seem to lead. */
#define KERNEL_ENTRY 0xffffffff81e00000UL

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
	u64 record[3] = { from, to, 0 };

	/* No record straddles the end of the ring. */
	if (output->pages && aux_left_in_lap(output) < sizeof(record))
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
	if (done->taken)
		put_record(&tracer_of(observer)->output, done->from, done->to);
}

static void leave(struct observer *observer, unsigned long ip, bool interrupted)
{
	put_record(&tracer_of(observer)->output, ip, KERNEL_ENTRY);
	bts_of(observer)->in_user_space = false;
}

/* perf_allow_kernel(), whose sysctl Linux 6.1 does not export. */
static bool may_see_kernel(void)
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

static int event_init(struct perf_event *event)
{
	static const struct tracer model = {
		.observer = { .resume = resume, .executed = executed, .leave = leave },
	};

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	/* The rule of bts_event_init(), since the records leak kernel addresses. */
	if (!may_see_kernel())
		return -EACCES;
	return tracer_create(event, &model, sizeof(struct bts_tracer));
}

int bts_pmu_register(void)
{
	static struct pmu pmu = { .event_init = event_init };

	return tracer_pmu_register(&pmu, "intel_bts", true);
}
