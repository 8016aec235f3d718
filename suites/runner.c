#include "suites/runner.h"

#include "base/child.h"
#include "base/program.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void run_in_child(const void *argument, void *reply)
{
	struct check_ctx ctx = *(const struct check_ctx *)argument;

	ctx.reply = reply;
	ctx.check->run(&ctx);
}

static const char *describe_silence(struct arena *arena, struct child_end end,
				    unsigned int deadline_ms)
{
	switch (end.how) {
	case CHILD_TIMED_OUT:
		return arena_printf(arena, "the check did not finish within %g s",
				    deadline_ms / 1000.0);
	case CHILD_SIGNALLED:
		return arena_printf(arena, "the check was killed by signal %d (%s)", end.code,
				    strsignal(end.code));
	case CHILD_NOT_STARTED:
		return arena_printf(arena, "starting the check: %s", strerror(end.code));
	default:
		return arena_printf(arena, "the check exited with status %d and no result",
				    end.code);
	}
}

/* What it takes to look into a failure. */
static void add_evidence(const struct check_ctx *ctx, const struct check_reply *reply,
			 struct check_result *result)
{
	const struct check *check = ctx->check;
	struct arena *arena = ctx->facts->arena;
	struct collector trace;

	result->rerun =
		arena_printf(arena, PROGRAM_NAME " --only %s --seed %" PRIu64 "%s", check->id,
			     result->seed, check->dangerous ? " --dangerous" : "");
	if (check->suspect && result->status != CHECK_KNOWN)
		result->message = arena_printf(
			arena, "%s. A known defect to rule out: %s (fixed in Linux %s by \"%s\")",
			result->message, check->suspect->symptom, check->suspect->fixed_in,
			check->suspect->fix);
	if (*reply->context)
		result->context = arena_printf(arena, "%s", reply->context);
	lseek(ctx->trace_file, 0, SEEK_SET);
	copy_stream(ctx->trace_file, collector_open(&trace), SIZE_MAX);
	result->trace = collector_close(&trace, arena);
	result->trace_size = trace.size;
}

/* Returns whether to try again. */
static bool attempt(struct check_ctx ctx, unsigned int deadline_ms, struct check_result *result)
{
	struct arena *arena = ctx.facts->arena;
	struct check_reply reply = { 0 };
	struct child_end end;
	bool again;

	/* Far from the seeds of further runs. */
	ctx.seed = result->seed + ((uint64_t)result->attempts++ << 32);
	ctx.trace_file = memfd_create("trace", MFD_CLOEXEC);
	end = child_run(run_in_child, &ctx, &reply, sizeof(reply), deadline_ms);
	if (!reply.given || end.how != CHILD_EXITED) {
		reply = (struct check_reply){ .status = CHECK_BROKEN };
		result->message = describe_silence(arena, end, deadline_ms);
	} else {
		result->message = text_clean(arena, reply.message);
	}
	result->status = reply.status;
	result->symptom = reply.status == CHECK_PASS ? SYMPTOM_NONE : reply.symptom;
	result->branches = reply.status == CHECK_PASS ? reply.branches : 0;
	if (ctx.check->draws_ring)
		result->ring = reply.ring;

	again = reply.retry && reply.status != CHECK_PASS;
	if (again && result->attempts == CHECK_ATTEMPTS) {
		result->message =
			arena_printf(arena, "%s (tried %d times)", result->message, CHECK_ATTEMPTS);
		again = false;
	}
	if (!again && reply.status != CHECK_PASS && reply.status != CHECK_SKIP)
		add_evidence(&ctx, &reply, result);
	close(ctx.trace_file);
	return again;
}

static const char *reason_to_skip(const struct check *check, const struct facts *facts,
				  struct run_plan plan)
{
	const char *unmet = need_unmet(facts, check->need);

	if (unmet)
		return unmet;
	if (check->capability) {
		const struct fact *capability = facts_find(facts, "pt.caps.%s", check->capability);

		if (capability->state != FACT_PRESENT)
			return arena_printf(facts->arena, "the kernel gives no intel_pt/caps/%s",
					    check->capability);
		if (!capability->number)
			return arena_printf(facts->arena, "the CPU lacks %s", check->capability);
	}
	if (check->dangerous && !plan.dangerous)
		return "it can crash an unfixed kernel, so it needs --dangerous";
	return NULL;
}

static int badness(enum check_status status)
{
	static const int ranks[CHECK_STATUS_COUNT] = { [CHECK_SKIP] = 0,
						       [CHECK_PASS] = 1,
						       [CHECK_KNOWN] = 2,
						       [CHECK_BROKEN] = 3,
						       [CHECK_FAIL] = 4 };

	return ranks[status];
}

struct check_result check_run(const struct check *check, const struct facts *facts,
			      struct run_plan plan)
{
	const struct check_result blank = {
		.id = check->id,
		.promise = check->promise,
		.capability = check->capability,
		.facility = need_facility(check->need),
		.route = need_route(check->need),
		.status = CHECK_SKIP,
		.message = reason_to_skip(check, facts, plan),
	};
	struct check_result worst = blank;
	unsigned int bad_runs = 0;

	if (blank.message)
		return blank;
	for (unsigned int run = 0; run < plan.repeat; run++) {
		struct check_result result = blank;

		result.seed = plan.seed + run;
		while (attempt((struct check_ctx){ .check = check, .facts = facts },
			       plan.deadline_ms, &result))
			continue;
		bad_runs += badness(result.status) >= badness(CHECK_BROKEN);
		if (!run || badness(result.status) > badness(worst.status))
			worst = result;
	}
	worst.runs = plan.repeat;
	worst.bad_runs = bad_runs;
	if (bad_runs && plan.repeat > 1)
		worst.message =
			arena_printf(facts->arena, "%u of %u runs went wrong; the first: %s",
				     bad_runs, plan.repeat, worst.message);
	return worst;
}
