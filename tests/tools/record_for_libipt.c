/*
 * Records a workload as the product does, and lets libipt decode it. If that gives the predicted
 * branches, the rig's PT is real PT, and not just a dialect that the bundled decoder shares.
 */
#include "probes/probe.h"
#include "suites/comparison.h"
#include "suites/recording.h"
#include "suites/runner.h"
#include "suites/workload.h"
#include "tests/support/libipt_flow.h"

static void run(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	struct code_map code = workload_code();
	struct branch_list decoded = { 0 };
	struct comparison comparison = { &code, &recording.expected, &decoded, 0, false };
	const char *problem;

	recording_fill(&recording, recording.ring.size * 3 / 2);
	problem = libipt_flow_decode(recording.consumed.bytes, recording.consumed.size, &decoded);
	if (!problem)
		problem = comparison_difference(ctx->facts->arena, &comparison);
	if (problem)
		check_fail(ctx, "%s", problem);
	check_pass(ctx, "%zu branches", decoded.count);
}

int main(void)
{
	static const struct check check = { "libipt", "", NEED_PT, run, &workload_mixed };
	struct source source = source_live();
	struct check_result result;
	struct arena arena = { 0 };
	struct facts facts;

	facts_init(&facts, &arena);
	probe_machine(&source, &facts);
	result = check_run(&check, &facts, CHECK_DEADLINE_MS);
	printf("%s: %s\n", check_status_name(result.status), result.message);
	facts_release(&facts);
	arena_release(&arena);
	return 0;
}
