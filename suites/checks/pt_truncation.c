/* pt.truncated.*: what happens when a consumer's buffer fills up. */
#include "suites/pt.h"
#include "suites/table.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Five TIPs of at least three bytes each. */
#define LEAST_BYTES_PER_STEP 15

static size_t steps_to_overflow(const struct recording *recording)
{
	return recording->ring.size * 3 / 2 / LEAST_BYTES_PER_STEP;
}

static struct recording start_undrained(struct recording recording)
{
	recording.keeps_tail = recording.may_fill = recording.may_be_idle = true;
	recording_open(&recording);
	return recording;
}

static bool has_overflow(const struct ring_copy *trace)
{
	struct pt_reader reader = { .bytes = trace->bytes, .size = trace->size };
	struct pt_item packet;

	while (!pt_reader_next(&reader, &packet))
		if (packet.kind == PT_OVF)
			return true;
	return false;
}

static void expect_truncated(struct recording *recording)
{
	/* With single-entry ToPA, the driver pads the last region and then stops without a record.
	 */
	bool ends_silently = !pt_capability(recording->ctx, "topa_multiple_entries") &&
			     recording->written == recording->ring.size;

	recording_drain(recording);
	if (!(recording->sideband.aux_flags & PERF_AUX_FLAG_TRUNCATED) && !ends_silently) {
		/* Packets that the CPU dropped take no room. */
		if (has_overflow(&recording->consumed))
			judge_overflow(recording->ctx);
		check_fail(recording->ctx,
			   "more ran than %zu bytes can hold, but no AUX record has TRUNCATED",
			   recording->ring.size);
	}
	recording->sideband.aux_flags = 0;
}

static CHECK_ENDING void expect_oldest_kept(struct recording *recording)
{
	struct ring_copy trace;

	recording_burst(recording, steps_to_overflow(recording));
	expect_truncated(recording);
	if (!recording->written && recording->event.layout.aux_pages == 2)
		check_meets(recording->ctx, &defect_full_but_empty);
	/* The driver may stop early, but only at the end of a region, which is a page or more. */
	if (recording->written < page_size()) {
		check_allow_retry(recording->ctx);
		check_fail(recording->ctx, "the ring is said to be full after only %zu bytes",
			   (size_t)recording->written);
	}
	trace = recording_trace(recording);
	check_pass(recording->ctx,
		   "the trace was cut off after %zu bytes, which hold the oldest %zu branches",
		   trace.size,
		   judge_trace(recording, &trace, (struct allowance){ .newest = true }));
}

static void run_flag(struct check_ctx *ctx)
{
	struct recording recording = start_undrained(pt_plan_dense(ctx));

	expect_oldest_kept(&recording);
}

/* The interrupt and the stop then fall on the same region, so the head moves by a whole lap. */
static void run_smallest(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);

	recording.event.layout.aux_pages = 2;
	recording = start_undrained(recording);
	expect_oldest_kept(&recording);
}

/* No new PSB is promised, so only what follows the next one counts. */
static void run_recovery(struct check_ctx *ctx)
{
	struct recording recording = start_undrained(pt_plan_dense(ctx));
	size_t fresh_bytes = 3 * recording.route->undecodable_bytes / 2;
	struct allowance allowance = { 0 };
	struct ring_copy trace;

	recording_burst(&recording, steps_to_overflow(&recording));
	expect_truncated(&recording);
	free(recording.consumed.bytes);
	recording.consumed = (struct ring_copy){ 0 };
	recording.keeps_tail = recording.may_fill = recording.may_be_idle = false;
	recording_fill(&recording, recording.written + fresh_bytes);

	trace = recording_trace(&recording);
	allowance.oldest =
		branches_before_newest(&recording, trace.size - recording.route->undecodable_bytes);
	check_pass(ctx, "%zu branches match after draining and enabling again",
		   judge_trace(&recording, &trace, allowance));
}

/* Leaves the event as the kernel left it. The C library gets traced too, but nothing is decoded. */
static int run_and_stay_on(const struct workload *workload, int fd, const uint8_t *pattern,
			   size_t count)
{
	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		return -errno;
	workload_run(workload, -1, pattern, count);
	return 0;
}

/* On a slow machine, a short sleep can be over before the thread has been switched out. */
static void leave_the_cpu(void)
{
	struct rusage before, after;

	getrusage(RUSAGE_THREAD, &before);
	do {
		usleep(1000);
		getrusage(RUSAGE_THREAD, &after);
	} while (after.ru_nvcsw == before.ru_nvcsw);
}

static bool resumes_by_itself(struct recording recording, unsigned int cpu)
{
	uint64_t head;

	recording_move_to(&recording, cpu);
	recording = start_undrained(recording);
	recording_burst_with(&recording, steps_to_overflow(&recording), run_and_stay_on);
	expect_truncated(&recording);
	head = ring_head(&recording.ring);
	leave_the_cpu(); /* an event that is still enabled starts again with its thread */
	recording_run_unseen(&recording, -1);
	ioctl(recording.fd, PERF_EVENT_IOC_DISABLE, 0);
	return ring_head(&recording.ring) != head;
}

static void run_disables(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);
	unsigned int cpu = ranges_next(&recording.event.cpus, 1);

	if (cpu == RANGES_LIMIT)
		check_skip(ctx, "this process may use only CPU 0");
	if (resumes_by_itself(recording, cpu))
		check_fail(ctx, "on CPU %u, tracing resumed after TRUNCATED without being enabled",
			   cpu);
	check_pass(ctx, "on CPU %u, the event stayed off after TRUNCATED", cpu);
}

/* The defect stores the CPU's number in a flag. */
static void run_disables_cpu_0(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);

	if (!ranges_has(&recording.event.cpus, 0))
		check_skip(ctx, "this process may not use CPU 0");
	if (resumes_by_itself(recording, 0))
		check_meets(ctx, &defect_lost_disable);
	check_pass(ctx, "on CPU 0, the event stayed off after TRUNCATED");
}

const struct check pt_truncation_checks[] = {
	{ CHECK("pt.truncated.flag", NEED_PT, run_flag,
		"A full buffer keeps the oldest branches and says TRUNCATED") },
	{ CHECK("pt.truncated.smallest", NEED_PT, run_smallest,
		"The smallest consumer buffer does not look empty when it is full"),
	  .suspect = &defect_full_but_empty },
	{ CHECK("pt.truncated.recovery", NEED_PT, run_recovery,
		"After TRUNCATED, draining and enabling gives a right trace again") },
	{ CHECK("pt.truncated.disables", NEED_PT, run_disables,
		"TRUNCATED disables the event until the reader enables it") },
	{ CHECK("pt.truncated.cpu0", NEED_PT, run_disables_cpu_0,
		"TRUNCATED disables the event on CPU 0 too"),
	  .suspect = &defect_lost_disable },
	{ 0 },
};
