#include "suites/runner.h"
#include "tests/support/unit.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect(void (*run)(struct check_ctx *), struct run_plan plan, enum check_status status,
		   const char *message)
{
	struct check check = { CHECK("test", NEED_FACTS, run, "") };
	struct check_result result;
	struct arena arena = { 0 };
	struct facts facts;

	facts_init(&facts, &arena);
	result = check_run(&check, &facts, plan);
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
	expect(crash, DEFAULT_RUN_PLAN, CHECK_BROKEN,
	       "the check was killed by signal 11 (Segmentation fault)");
	expect(hang, (struct run_plan){ .repeat = 1, .deadline_ms = 50 }, CHECK_BROKEN,
	       "the check did not finish within 0.05 s");
	expect(say_nothing, DEFAULT_RUN_PLAN, CHECK_BROKEN,
	       "the check exited with status 0 and no result");
	expect(fail_to_set_up, DEFAULT_RUN_PLAN, CHECK_BROKEN, "opening: Too many open files");
}

static void pass_on_third_attempt(struct check_ctx *ctx)
{
	check_allow_retry(ctx);
	if (ctx->seed >> 32 < 2)
		check_fail(ctx, "not yet");
	check_pass(ctx, "seed %#" PRIx64, ctx->seed);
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
	expect(pass_on_third_attempt, DEFAULT_RUN_PLAN, CHECK_PASS, "seed 0x200000001");
	expect(fail_once, DEFAULT_RUN_PLAN, CHECK_FAIL, "a\\x0ab");
	expect(always_disturbed, DEFAULT_RUN_PLAN, CHECK_SKIP, "disturbed (tried 5 times)");
}

static void fail_on_even_seeds(struct check_ctx *ctx)
{
	if (ctx->seed % 2 == 0)
		check_fail(ctx, "seed %" PRIu64, ctx->seed);
	check_pass(ctx, "seed %" PRIu64, ctx->seed);
}

TEST(repeating_reports_the_first_bad_seed)
{
	expect(fail_on_even_seeds, (struct run_plan){ 7, 1, 60000, false }, CHECK_PASS, "seed 7");
	expect(fail_on_even_seeds, (struct run_plan){ 7, 5, 60000, false }, CHECK_FAIL,
	       "2 of 5 runs went wrong; the first: seed 8");
}

TEST(results_arrive_although_sigchld_is_ignored)
{
	signal(SIGCHLD, SIG_IGN);
	expect(fail_once, DEFAULT_RUN_PLAN, CHECK_FAIL, "a\\x0ab");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_check_without_a_result_is_broken),
		cmocka_unit_test(only_an_ending_that_allows_it_is_retried),
		cmocka_unit_test(repeating_reports_the_first_bad_seed),
		cmocka_unit_test(results_arrive_although_sigchld_is_ignored),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
