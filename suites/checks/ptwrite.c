/* pt.ptwrite.*. They go by caps/ptwrite: format/ptw exists on every CPU. */
#include "suites/pt.h"
#include "suites/table.h"

#include <inttypes.h>

/* The driver reads its capabilities on one CPU, and on any other the instruction could fault. */
static struct recording plan_ptwrite(struct check_ctx *ctx)
{
	if (fact_true(ctx->facts, FACT_CPUID_PT) && !fact_true(ctx->facts, FACT_CPUID_PT_PTWRITE))
		check_skip(ctx, "CPUID does not show PTWRITE on every CPU");
	return recording_plan(ctx);
}

static struct packets record(struct recording *recording)
{
	recording->burst_steps = 16;
	recording_open(recording);
	recording_run(recording, 4);
	return pt_packets(recording);
}

static void expect_count(const struct packets *packets)
{
	size_t executed = 2 * packets->recording->steps;

	if (packets->of_kind[PT_PTW] != executed)
		check_fail(packets->recording->ctx,
			   "PTWRITE ran %zu times, but the trace has %zu PTW packets", executed,
			   packets->of_kind[PT_PTW]);
}

static void run_payloads(struct check_ctx *ctx)
{
	struct recording recording = plan_ptwrite(ctx);
	struct packets packets;
	size_t seen = 0;

	pt_set(&recording, "ptw", 1);
	packets = record(&recording);
	expect_count(&packets);
	for (const struct pt_item *at = packets.items; at < packets.items + packets.count; at++) {
		size_t width = seen % 2 ? 8 : 4;
		uint64_t written;

		if (at->kind != PT_PTW)
			continue;
		written = recording.pattern[seen++ / 2] * (uint64_t)PTWRITE_SPREAD;
		written = width == 4 ? (uint32_t)written : written;
		if (at->payload != written || at->size != 2 + width)
			pt_fail_at(&packets, at,
				   arena_printf(ctx->facts->arena,
						"PTWRITE number %zu wrote the %zu bytes %#" PRIx64
						", but its packet differs",
						seen, width, written));
	}
	judge_branches(&recording);
	check_pass(ctx, "all %zu payloads of 4 and 8 bytes arrived in order", seen);
}

static void run_addresses(struct check_ctx *ctx)
{
	struct recording recording = plan_ptwrite(ctx);
	const struct pt_item *waiting = NULL;
	struct packets packets;
	size_t located = 0;

	pt_set(&recording, "ptw", 1);
	pt_set(&recording, "fup_on_ptw", 1);
	packets = record(&recording);
	expect_count(&packets);
	for (const struct pt_item *at = packets.items; at < packets.items + packets.count; at++) {
		if (at->kind == PT_PTW && !at->owns_next_fup)
			pt_fail_at(&packets, at, "a PTW packet announces no FUP");
		if (waiting && pt_carries_ip(at->kind)) {
			if (at->kind != PT_FUP ||
			    at->ip !=
				    (uintptr_t)(located++ % 2 ? ptwrite_8_bytes : ptwrite_4_bytes))
				pt_fail_at(&packets, at,
					   "a PTW packet is not followed by the address of its "
					   "instruction");
			waiting = NULL;
		}
		waiting = at->kind == PT_PTW ? at : waiting;
	}
	judge_branches(&recording);
	check_pass(ctx, "all %zu PTW packets are followed by their instruction's address", located);
}

static void run_off(struct check_ctx *ctx)
{
	struct recording recording = plan_ptwrite(ctx);
	struct packets packets = record(&recording);

	pt_expect_none(&packets, BIT(PT_PTW), "without the ptw setting");
	judge_recording(&recording);
}

#define PTWRITE_CHECK(id, run, promise)                                         \
	{                                                                       \
		CHECK(id, NEED_PT, run, promise), .capability = "ptwrite",      \
						  .workload = &workload_ptwrite \
	}

const struct check ptwrite_checks[] = {
	PTWRITE_CHECK("pt.ptwrite.payloads", run_payloads,
		      "PTWRITE's 4- and 8-byte payloads arrive exactly and in order"),
	PTWRITE_CHECK("pt.ptwrite.addresses", run_addresses,
		      "With fup_on_ptw, each payload has the address of its instruction"),
	PTWRITE_CHECK("pt.ptwrite.off", run_off,
		      "Without ptw, PTWRITE leaves nothing in the trace"),
	{ 0 },
};
