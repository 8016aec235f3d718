#include "suites/judge.h"

#include "suites/comparison.h"
#include "suites/workload.h"

#include <errno.h>
#include <string.h>

/*
 * How many of the oldest branches an overwritten ring may have lost. It is worked out from the
 * head's moves and not from what the reader returned, so a reader that misses data is caught.
 */
static size_t overwritten_branches(const struct recording *recording)
{
	size_t decodable = recording->ring.size - recording->route->undecodable_bytes;

	if (!recording->overwrite)
		return 0;
	for (size_t i = 0; i < recording->burst_count; i++)
		if (recording->written - recording->bursts[i].bytes_before <= decodable)
			return recording->bursts[i].branches_before;
	return recording->expected.count - 1;
}

/* Nehalem to Ivy Bridge. GDB refuses BTS on these for the same reason. */
static bool has_erratum_aaj122(const struct facts *facts)
{
	static const uint8_t models[] = {
		0x1a, 0x1e, 0x1f, 0x2e, 0x25, 0x2c, 0x2f, 0x2a, 0x2d, 0x3a
	};

	return fact_is(facts, FACT_CPU_VENDOR, "GenuineIntel") &&
	       facts->fixed[FACT_CPU_FAMILY].number == 6 &&
	       memchr(models, (int)facts->fixed[FACT_CPU_MODEL].number, sizeof(models));
}

static void decode(struct recording *recording, const struct comparison *comparison,
		   struct branch_list *decoded)
{
	const struct route *route = recording->route;
	struct check_ctx *ctx = recording->ctx;
	struct ring_copy trace =
		recording->overwrite ? route->snapshot(&recording->ring) : recording->consumed;
	struct decode_error error;
	int err = route->decode(&trace, recording->ring.size, decoded, &error);
	const char *wrong;

	if (!err)
		return;
	if (err == -EOVERFLOW) {
		check_allow_retry(ctx);
		check_skip(ctx, "%s, which it may do under load", error.reason);
	}
	/* One wrong bit sends the decoder astray, and it may only notice much later. */
	wrong = recording->overwrite ? NULL
				     : comparison_wrong_branch(ctx->facts->arena, comparison);
	check_fail(ctx, "%s%s%s (at byte %zu of %zu, after %zu branches)", wrong ? wrong : "",
		   wrong ? "; then " : "", error.reason, error.offset, trace.size, decoded->count);
}

static CHECK_ENDING void pass(struct recording *recording, size_t branches)
{
	struct check_ctx *ctx = recording->ctx;
	double laps = (double)recording->written / (double)recording->ring.size;

	ctx->reply->branches = branches;
	if (!recording->overwrite)
		check_pass(ctx, "all %zu branches match, over %.1f laps of the ring", branches,
			   laps);
	check_pass(ctx, "the newest %zu of %zu branches match, with the head at %zu of %zu bytes",
		   branches, recording->expected.count,
		   (size_t)ring_head(&recording->ring) % recording->ring.size,
		   recording->ring.size);
}

void judge_recording(struct recording *recording)
{
	struct check_ctx *ctx = recording->ctx;
	struct code_map code = workload_code();
	struct branch_list decoded = { 0 };
	struct comparison comparison = {
		.code = &code,
		.expected = &recording->expected,
		.decoded = &decoded,
		.may_lack = overwritten_branches(recording),
	};
	const char *difference;

	check_note_symptom(ctx, SYMPTOM_WRONG_TRACE);
	if (recording->overwrite && recording->route->overwrite_is_racy)
		check_allow_retry(ctx);
	decode(recording, &comparison, &decoded);
	difference = comparison_difference(ctx->facts->arena, &comparison);
	if (!difference)
		pass(recording, decoded.count);

	comparison.ignore_sources = true;
	if (recording->route->taken_only && has_erratum_aaj122(ctx->facts) &&
	    !comparison_difference(ctx->facts->arena, &comparison))
		check_known(ctx, "CPU erratum AAJ122 gives BTS records a wrong source: %s",
			    difference);
	check_fail(ctx, "%s", difference);
}
