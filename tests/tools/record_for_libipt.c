/*
 * Records a workload as the product does, and lets libipt decode it. If that gives the predicted
 * branches, the rig's PT is real PT, and not just a dialect that the bundled decoder shares.
 */
#include "probes/probe.h"
#include "suites/comparison.h"
#include "suites/pt.h"
#include "suites/runner.h"
#include "suites/workload.h"
#include "tests/support/libipt_flow.h"

static void run(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	struct code_map code = workload_code();
	struct branch_list decoded = { 0 };
	struct comparison comparison = { .code = &code,
					 .expected = &recording.expected,
					 .decoded = &decoded };
	const char *problem;

	pt_set(&recording, "tsc", 1);
	pt_set(&recording, "mtc", pt_capability(ctx, "mtc"));
	pt_set(&recording, "cyc", pt_capability(ctx, "psb_cyc"));
	recording_open(&recording);
	recording_fill(&recording, recording.ring.size * 9 / 8);
	problem = libipt_flow_decode(recording.consumed.bytes, recording.consumed.size, &decoded);
	if (problem)
		check_fail(ctx, "libipt: %s", problem);
	pt_packets(&recording); /* after an overflow, which libipt has just accepted, tries again */
	problem = comparison_difference(ctx->facts->arena, &comparison);
	if (problem)
		check_fail(ctx, "%s", problem);
	check_pass(ctx, "%zu branches", decoded.count);
}

int main(void)
{
	static const struct check check = { CHECK("libipt", NEED_PT, run, "") };
	struct source source = source_live();
	struct check_result result;
	struct arena arena = { 0 };
	struct facts facts;

	facts_init(&facts, &arena);
	probe_machine(&source, &facts);
	result = check_run(&check, &facts, DEFAULT_RUN_PLAN);
	printf("%s: %s\n", check_status_name(result.status), result.message);
	facts_release(&facts);
	arena_release(&arena);
	return 0;
}
