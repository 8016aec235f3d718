#include "base/ranges.h"
#include "base/text.h"
#include "tests/support/unit.h"

#include <errno.h>

static struct arena arena;

TEST(printable_text_keeps_letters_and_spells_out_the_rest)
{
	static const char *const cases[][2] = {
		{ "B\xc3\xbcro \xf0\x9f\x99\x82 <a> \\n", "B\xc3\xbcro \xf0\x9f\x99\x82 <a> \\n" },
		{ "\033[2J\r\n\t\x7f", "\\x1b[2J\\x0d\\x0a\\x09\\x7f" },
		{ "\xff\xc3(", "\\xff\\xc3(" },
		{ "cut \xe2\x82", "cut \\xe2\\x82" },
		{ "\xc0\xaf \xed\xa0\x80", "\\xc0\\xaf \\xed\\xa0\\x80" }, /* overlong, surrogate */
		{ "\xc2\x9b \xe2\x80\xa8", "\\xc2\\x9b \\xe2\\x80\\xa8" }, /* CSI, line separator */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_string_equal(text_clean(&arena, cases[i][0]), cases[i][1]);
		assert_string_equal(text_clean(&arena, cases[i][1]), cases[i][1]);
	}
	assert_string_equal(text_excerpt(&arena, "a\0b", 3), "\"a\\x00b\"");
	assert_string_equal(text_excerpt(&arena, "0123456789012345678901234567890123", 34),
			    "\"01234567890123456789012345678901\"...");
}

TEST(words_and_fields_match_whole)
{
	assert_true(text_has_word("dtes64 dts", "dts"));
	assert_false(text_has_word("intel_bts btsx", "bts"));
	assert_string_equal(text_field(&arena, "model name\t: x\nmodel\t\t: 94\r\n", "model"),
			    "94");
	assert_null(text_field(&arena, "vmx flags : a\n", "flags"));
}

TEST(numbers_are_whole_and_in_range)
{
	static const char *const bad[] = { "", "1x", "1 2", "99999999999999999999" };
	int64_t number;

	assert_int_equal(text_to_number("-1", 10, &number), 0);
	assert_int_equal(number, -1);
	assert_int_equal(text_to_number("249", 16, &number), 0);
	assert_int_equal(number, 0x249);
	assert_int_equal(text_to_number("-1", 16, &number), -EINVAL);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(text_to_number(bad[i], 10, &number), -EINVAL);
}

TEST(ranges_are_read_and_written_as_the_kernel_does)
{
	static const char *const bad[] = {
		"3-1", "1,", ",1", "1-", "-1", "8192", "4294967296", "a"
	};
	struct ranges set;

	assert_int_equal(ranges_parse("0-3,8,63-64,8191", RANGES_LIMIT, &set), 0);
	assert_int_equal(ranges_count(&set), 8);
	assert_string_equal(ranges_format(&arena, &set), "0-3,8,63-64,8191");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(ranges_parse(bad[i], RANGES_LIMIT, &set), -EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(printable_text_keeps_letters_and_spells_out_the_rest),
		cmocka_unit_test(words_and_fields_match_whole),
		cmocka_unit_test(numbers_are_whole_and_in_range),
		cmocka_unit_test(ranges_are_read_and_written_as_the_kernel_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
