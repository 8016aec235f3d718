/* bts.*: what only GDB's route to BTS promises. */
#include "suites/judge.h"
#include "suites/table.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void run_targets(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	if (!recording_has_targets(&recording)) {
		check_note_symptom(ctx, SYMPTOM_NOT_RECORDED);
		check_fail(ctx, "the period-1 event opens, but gives no sample with a target: it "
				"is not BTS");
	}
	judge_recording(&recording);
}

/* Once the event has shown itself to be BTS. Returns it closed. */
static union perf_attr proven_bts_attr(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	perf_unmap(&recording.mapping);
	close(recording.fd);
	return recording.event.attr;
}

static void run_refusals(struct check_ctx *ctx)
{
	union perf_attr precise = proven_bts_attr(ctx), kernel = precise;
	int fd;

	precise.fields.precise_ip = 1;
	if (perf_open(&precise, PERF_THIS_THREAD) != -EOPNOTSUPP)
		check_fail(ctx, "a precise BTS event does not give EOPNOTSUPP");
	kernel.fields.exclude_kernel = 0;
	fd = perf_open(&kernel, PERF_THIS_THREAD);
	if (fd != -EOPNOTSUPP && fd != -EACCES)
		check_fail(ctx, "a BTS event that includes the kernel does not give EOPNOTSUPP");
	check_pass(ctx, "BTS is refused with precise_ip, and for kernel code");
}

/* The event is never enabled, which is when an unfixed kernel would crash. */
static void run_period(struct check_ctx *ctx)
{
	union perf_attr attr = proven_bts_attr(ctx);
	uint64_t one = 1;
	int fd;

	attr.fields.sample_period = 100003;
	fd = perf_open(&attr, PERF_THIS_THREAD);
	if (fd < 0)
		check_broken(ctx, fd, "opening an ordinary branch event");
	if (!ioctl(fd, PERF_EVENT_IOC_PERIOD, &one))
		check_meets(ctx, &defect_bts_period);
	check_pass(ctx, "changing the period to 1 gives: %s", strerror(errno));
}

const struct check bts_checks[] = {
	{ CHECK("bts.targets", NEED_BTS, run_targets,
		"The period-1 event is BTS, and not ordinary sampling") },
	{ CHECK("bts.user-only", NEED_BTS, run_plain,
		"System calls leak no kernel address into the samples"),
	  .workload = &workload_syscall },
	{ CHECK("bts.signals", NEED_BTS, run_plain,
		"A signal handler's branches are recorded in their place"),
	  .workload = &workload_signal },
	{ CHECK("bts.refusals", NEED_BTS, run_refusals,
		"BTS is refused where it cannot keep the event's promise") },
	{ CHECK("bts.period", NEED_BTS, run_period,
		"An ordinary branch event cannot be turned into BTS afterwards"),
	  .dangerous = true, .suspect = &defect_bts_period },
	{ 0 },
};
