/* pt.*, bts.* and bts-aux.*: the same six promises, kept by each route. */
#include "suites/judge.h"
#include "suites/table.h"
#include "suites/workload.h"

#define PLAIN_BURSTS 16

static void run_plain(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	for (int i = 0; i < PLAIN_BURSTS; i++)
		recording_burst(&recording, recording.route->burst_steps);
	judge_recording(&recording);
}

static void run_wrap_consumer(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	recording_fill(&recording, recording.ring.size * 5 / 2);
	judge_recording(&recording);
}

/* Ends with most of the ring's data after the head, where a reader must not overlook it. */
static void run_wrap_overwrite(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, true);

	recording_fill(&recording, recording.ring.size * 9 / 4);
	judge_recording(&recording);
}

/* Creeps over the end, after which a wrapping head looks like that of an almost empty ring. */
static void run_wrap_near_zero(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, true);
	size_t size = recording.ring.size;

	recording_fill(&recording, size * 3 / 4);
	while (recording.written <= size)
		recording_burst(&recording, 1);
	if (recording.written > size + size / 16) {
		check_allow_retry(ctx);
		check_skip(ctx, "the head could not be stopped just after the wrap");
	}
	judge_recording(&recording);
}

/* clang-format off */
#define ROUTE_CHECKS(prefix, need)                                                           \
	{ prefix ".branches.conditional", "Conditional branches are recorded as they went",  \
	  need, run_plain, &workload_ladder },                                               \
	{ prefix ".branches.indirect", "Indirect jumps and calls are recorded with their targets", \
	  need, run_plain, &workload_dispatch },                                             \
	{ prefix ".branches.calls", "Nested calls and their returns are recorded",           \
	  need, run_plain, &workload_nest },                                                 \
	{ prefix ".wrap.consumer", "A buffer that is drained loses no branch when it wraps", \
	  need, run_wrap_consumer, &workload_mixed },                                        \
	{ prefix ".wrap.overwrite", "An overwritten buffer is full of the newest branches",  \
	  need, run_wrap_overwrite, &workload_mixed },                                       \
	{ prefix ".wrap.near-zero", "A buffer that has only just wrapped is still full of branches", \
	  need, run_wrap_near_zero, &workload_mixed }
/* clang-format on */

const struct check trace_checks[] = {
	ROUTE_CHECKS("pt", NEED_PT),
	ROUTE_CHECKS("bts", NEED_BTS),
	ROUTE_CHECKS("bts-aux", NEED_BTS_AUX),
	{ 0 },
};
