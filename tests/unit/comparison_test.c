#include "suites/comparison.h"
#include "tests/support/unit.h"

/* Each character is a branch from "site" to that address. */
static void expect(const char *ran, const char *decoded, size_t may_lack, const char *message)
{
	static const struct branch_site site = { 0x1000, 0x1002, 0, BRANCH_RETURN, "site" };
	static const struct code_map code = { 0x1000, &site, 1 };
	struct branch_list expected = { 0 }, found = { 0 };
	struct arena arena = { 0 };
	const char *difference;

	for (; *ran; ran++)
		branch_list_add(&expected, site.address, (uint64_t)*ran, true);
	for (; *decoded; decoded++)
		branch_list_add(&found, site.address, (uint64_t)*decoded, true);
	difference = comparison_difference(&arena, &(struct comparison){ .code = &code,
									 .expected = &expected,
									 .decoded = &found,
									 .may_lack = may_lack });
	assert_string_equal(difference ? difference : "", message);
	branch_list_release(&expected);
	branch_list_release(&found);
	arena_release(&arena);
}

TEST(a_whole_trace_must_have_every_branch_and_no_other)
{
	expect("abcd", "abcd", 0, "");
	expect("abcd", "abxd", 0, "branch 3 of 4 was site -> 0x63, but the trace has site -> 0x78");
	expect("abcd", "abc", 0, "4 branches ran, but the trace has 3");
	expect("abcd", "abcde", 0, "4 branches ran, but the trace has 5");
	expect("abcd", "", 0, "4 branches ran, but the trace has 0");
}

TEST(an_overwritten_trace_may_lack_only_the_oldest)
{
	expect("abcd", "cd", 2, "");
	expect("abcd", "bcd", 2, "");
	expect("abcd", "d", 2,
	       "the ring holds at least the newest 2 branches, but only 1 were read back");
	expect("abcd", "abc", 2, "branch 4 of 4 was site -> 0x64, but the trace has site -> 0x63");
	expect("abcd", "xabcd", 2, "4 branches ran, but the trace has 5");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_whole_trace_must_have_every_branch_and_no_other),
		cmocka_unit_test(an_overwritten_trace_may_lack_only_the_oldest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
