#include "suites/runner.h"

#include "base/child.h"
#include "base/text.h"

#include <string.h>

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

/* Returns whether another attempt could end better. */
static bool attempt(const struct check *check, const struct facts *facts, unsigned int deadline_ms,
		    struct check_result *result)
{
	struct check_ctx ctx = { .check = check, .facts = facts, .seed = ++result->attempts };
	struct check_reply reply = { 0 };
	struct child_end end = child_run(run_in_child, &ctx, &reply, sizeof(reply), deadline_ms);

	if (!reply.given || end.how != CHILD_EXITED) {
		reply = (struct check_reply){ .status = CHECK_BROKEN };
		result->message = describe_silence(facts->arena, end, deadline_ms);
	} else {
		result->message = text_clean(facts->arena, reply.message);
	}
	result->status = reply.status;
	if (reply.status != CHECK_FAIL && reply.status != CHECK_KNOWN)
		reply.symptom = SYMPTOM_NONE;
	result->symptom = reply.symptom;
	result->branches = reply.branches;
	return reply.retry && reply.status != CHECK_PASS;
}

struct check_result check_run(const struct check *check, const struct facts *facts,
			      unsigned int deadline_ms)
{
	struct check_result result = {
		.id = check->id,
		.promise = check->promise,
		.facility = need_facility(check->need),
		.status = CHECK_SKIP,
		.message = need_unmet(facts, check->need),
	};

	if (result.message)
		return result;
	while (attempt(check, facts, deadline_ms, &result))
		if (result.attempts == CHECK_ATTEMPTS) {
			result.message = arena_printf(facts->arena, "%s (tried %d times)",
						      result.message, CHECK_ATTEMPTS);
			break;
		}
	return result;
}
