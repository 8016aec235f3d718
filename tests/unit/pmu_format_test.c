#include "base/util.h"
#include "probes/pmu_format.h"
#include "tests/support/unit.h"

#include <errno.h>

static union perf_attr with_field(const char *format, uint64_t value, int status)
{
	union perf_attr attr = perf_attr_user(0);
	struct pmu_field field;

	assert_int_equal(pmu_field_parse(format, &field), 0);
	assert_int_equal(pmu_field_set(&field, value, &attr), status);
	return attr;
}

TEST(a_value_lands_on_the_bits_that_sysfs_names)
{
	assert_int_equal(with_field("config:10", 1, 0).fields.config, 0x400);
	assert_int_equal(with_field("config:55", 1, 0).fields.config, BIT(55));
	assert_int_equal(with_field("config:24-27", 5, 0).fields.config, 0x5000000);
	assert_int_equal(with_field("config:0-7,32-35", 0x1c4, 0).fields.config, 0x1000000c4);
	assert_int_equal(with_field("config1:0-63", UINT64_MAX, 0).fields.config1, UINT64_MAX);
	assert_int_equal(with_field("config2:32-63", 1, 0).fields.config2, BIT(32));
	assert_int_equal(with_field("config3:0-11", 7, 0).words[16], 7);
}

TEST(a_value_that_does_not_fit_changes_nothing)
{
	assert_int_equal(with_field("config:24-27", 17, -ERANGE).fields.config, 0);
}

TEST(other_text_is_no_format)
{
	static const char *const bad[] = { "",		"config",     "config:",    "config4:0",
					   "config:64", "config:3-1", "config:1 x", "10" };
	struct pmu_field field;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(pmu_field_parse(bad[i], &field), -EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_value_lands_on_the_bits_that_sysfs_names),
		cmocka_unit_test(a_value_that_does_not_fit_changes_nothing),
		cmocka_unit_test(other_text_is_no_format),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
