/* bts-aux.*: what only the intel_bts PMU promises. */
#include "decode/bts.h"
#include "suites/judge.h"
#include "suites/privilege.h"
#include "suites/table.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* 8192 bytes leave 8 over, where the usual buffer leaves 16. */
static void run_remainder(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	size_t size, usable;

	recording.event.layout = (struct perf_layout){ 1, 2, true };
	recording.burst_steps = 2;
	recording_open(&recording);
	size = recording.ring.size;
	usable = size - size % BTS_RECORD_SIZE;
	while (recording.written < 3 * size) {
		recording_run(&recording, 1);
		if (ring_head(&recording.ring) % size % BTS_RECORD_SIZE)
			check_fail(ctx, "the head is at %" PRIu64 ", which is inside a record",
				   ring_head(&recording.ring));
	}
	for (size_t at = usable; at < size; at++)
		if (recording.ring.base[at])
			check_fail(ctx, "byte %zu, past the last whole record, was written", at);
	judge_recording(&recording);
}

/* The crossings leak one kernel address each, which is why the driver asks for privilege. */
static void run_user_only(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	struct ring_copy trace;
	size_t crossings = 0;

	if (fact_true(ctx->facts, FACT_CPUID_DTS) && fact_false(ctx->facts, FACT_CPUID_DS_CPL))
		check_skip(ctx, "the CPU cannot filter BTS by privilege level");
	recording_run(&recording, 4);
	trace = recording_trace(&recording);
	for (size_t at = 0;
	     at + BTS_RECORD_SIZE <= trace.size && at + BTS_RECORD_SIZE <= recording.ring.size;
	     at += BTS_RECORD_SIZE) {
		uint64_t ends[2];

		memcpy(ends, trace.bytes + at, sizeof(ends));
		if (is_kernel_address(ends[0]) && is_kernel_address(ends[1]))
			check_fail(ctx, "the record at byte %#zx is of a branch inside the kernel",
				   at);
		crossings += is_kernel_address(ends[0]) || is_kernel_address(ends[1]);
	}
	check_pass(ctx,
		   "beside %zu right branches, %zu records have one kernel end and none has two",
		   judge_branches(&recording), crossings);
}

static void run_paranoid(struct check_ctx *ctx)
{
	union perf_attr nothing = perf_attr_user(PERF_TYPE_NONE);
	bool must_refuse = fact_at_least(ctx->facts, FACT_PERF_PARANOID, 2);
	struct recording recording = recording_plan(ctx);
	int fd;

	privilege_drop(ctx);
	if (!fact_known(ctx->facts, FACT_PERF_PARANOID) ||
	    perf_open(&nothing, PERF_THIS_THREAD) == -EACCES)
		check_skip(ctx, "this kernel refuses all perf events to ordinary users");
	fd = perf_open(&recording.event.attr, recording.place);
	if (must_refuse && fd != -EACCES)
		check_fail(ctx, "an ordinary user is not denied intel_bts, although it leaks "
				"kernel addresses");
	if (!must_refuse && fd < 0)
		check_skip(
			ctx,
			"something other than paranoia keeps intel_bts from an ordinary user: %s",
			strerror(-fd));
	check_pass(ctx, "an ordinary user is %s intel_bts", must_refuse ? "denied" : "allowed");
}

const struct check bts_aux_checks[] = {
	{ CHECK("bts-aux.wrap.remainder", NEED_BTS_AUX, run_remainder,
		"No record straddles the end: each lap leaves size % 24 bytes unused"),
	  .draws_ring = true },
	{ CHECK("bts-aux.user-only", NEED_BTS_AUX, run_user_only,
		"With exclude_kernel, no branch inside the kernel is recorded"),
	  .workload = &workload_syscall },
	{ CHECK("bts-aux.paranoid", NEED_BTS_AUX_PMU, run_paranoid,
		"Ordinary users get intel_bts only with perf_event_paranoid below 2") },
	{ 0 },
};
