#include "suites/runner.h"
#include "tests/support/unit.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect(void (*run)(struct check_ctx *), unsigned int deadline_ms,
		   enum check_status status, const char *message)
{
	struct check check = { "test", "", NEED_FACTS, run, NULL };
	struct check_result result;
	struct arena arena = { 0 };
	struct facts facts;

	facts_init(&facts, &arena);
	result = check_run(&check, &facts, deadline_ms);
	assert_string_equal(result.message, message);
	assert_int_equal(result.status, status);
	assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left */
	arena_release(&arena);
}

static void crash(struct check_ctx *ctx)
{
	(void)ctx;
	signal(SIGSEGV, SIG_DFL);
	raise(SIGSEGV);
}

static void hang(struct check_ctx *ctx)
{
	(void)ctx;
	for (;;)
		pause();
}

static void say_nothing(struct check_ctx *ctx)
{
	(void)ctx;
}

static void fail_to_set_up(struct check_ctx *ctx)
{
	check_broken(ctx, -EMFILE, "opening");
}

TEST(a_check_without_a_result_is_broken)
{
	expect(crash, CHECK_DEADLINE_MS, CHECK_BROKEN,
	       "the check was killed by signal 11 (Segmentation fault)");
	expect(hang, 50, CHECK_BROKEN, "the check did not finish within 0.05 s");
	expect(say_nothing, CHECK_DEADLINE_MS, CHECK_BROKEN,
	       "the check exited with status 0 and no result");
	expect(fail_to_set_up, CHECK_DEADLINE_MS, CHECK_BROKEN, "opening: Too many open files");
}

static void pass_on_third_attempt(struct check_ctx *ctx)
{
	check_allow_retry(ctx);
	if (ctx->seed < 3)
		check_fail(ctx, "not yet");
	check_pass(ctx, "seed %" PRIu64, ctx->seed);
}

static void fail_once(struct check_ctx *ctx)
{
	if (ctx->seed == 1)
		check_fail(ctx, "a\nb");
	check_pass(ctx, "retried");
}

static void always_disturbed(struct check_ctx *ctx)
{
	check_allow_retry(ctx);
	check_skip(ctx, "disturbed");
}

TEST(only_an_ending_that_allows_it_is_retried)
{
	expect(pass_on_third_attempt, CHECK_DEADLINE_MS, CHECK_PASS, "seed 3");
	expect(fail_once, CHECK_DEADLINE_MS, CHECK_FAIL, "a\\x0ab");
	expect(always_disturbed, CHECK_DEADLINE_MS, CHECK_SKIP, "disturbed (tried 5 times)");
}

TEST(results_arrive_although_sigchld_is_ignored)
{
	signal(SIGCHLD, SIG_IGN);
	expect(fail_once, CHECK_DEADLINE_MS, CHECK_FAIL, "a\\x0ab");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_check_without_a_result_is_broken),
		cmocka_unit_test(only_an_ending_that_allows_it_is_retried),
		cmocka_unit_test(results_arrive_although_sigchld_is_ignored),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
