#include "decode/bts.h"
#include "tests/support/unit.h"

#include <errno.h>

#define KERNEL 0xffffffff81000000
#define UNUSED 0xdead

static void expect_sources(const uint64_t *words, size_t size, size_t ring_offset, size_t ring_size,
			   uint64_t first, uint64_t second)
{
	struct branch_list decoded = { 0 };
	struct decode_error error;

	assert_int_equal(
		bts_decode((const uint8_t *)words, size, ring_offset, ring_size, &decoded, &error),
		0);
	assert_int_equal(decoded.count, 2);
	assert_int_equal(decoded.items[0].from, first);
	assert_int_equal(decoded.items[0].to, first + 1);
	assert_int_equal(decoded.items[1].from, second);
	branch_list_release(&decoded);
}

TEST(skips_the_unused_end_of_each_lap)
{
	static const uint64_t words[] = { 10, 11, 0, UNUSED, UNUSED, 20, 21, 0 };

	expect_sources(words, sizeof(words), 4096 - 16 - 24, 4096, 10, 20);
}

TEST(drops_kernel_ends_and_half_erased_padding)
{
	static const uint64_t words[] = { 10, 11, 0x10, 12, KERNEL, 0,	KERNEL, 12,
					  0,  0,  99,	0,  20,	    21, 0 };

	expect_sources(words, sizeof(words), 0, 4096, 10, 20);
}

TEST(refuses_a_cut_record)
{
	struct branch_list decoded = { 0 };
	static const uint8_t bytes[40];
	struct decode_error error;

	assert_int_equal(bts_decode(bytes, sizeof(bytes), 0, 4096, &decoded, &error), -EBADMSG);
	assert_int_equal(error.offset, 24);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(skips_the_unused_end_of_each_lap),
		cmocka_unit_test(drops_kernel_ends_and_half_erased_padding),
		cmocka_unit_test(refuses_a_cut_record),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
